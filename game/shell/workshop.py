"""Builds cars' models and engine notes on a worker thread, so that a car which joins a drive causes no long frame."""

from concurrent.futures import Future, ThreadPoolExecutor

from game.audio.mixer import Mixer
from game.audio.soundscape import rival_engine
from game.view.cars.car_view import build_parts
from game.view.cars.damage_kit import KEPT_MODELS, damage_kit
from game.view.rendering.quality import Quality
from models.cars.spec import Car


class Workshop:
    """It fills the caches that the scene and the sound draw on. It owns a thread, so always `close` it."""

    def __init__(self, mixer: Mixer) -> None:
        self._mixer = mixer
        self._worker = ThreadPoolExecutor(1, "workshop")
        self._job: Future[None] | None = None
        self._building: tuple[Car, bool] | None = None
        self._built: dict[tuple[Car, bool], None] = {}  # the oldest first

    def has(self, car: Car, quality: Quality) -> bool:
        """`quality` is the track's. If not, it starts on that car unless it is busy. So keep asking."""
        if self._job and self._building and self._job.done():
            self._job.result()
            self._built[self._building] = None
            self._job = None
            if len(self._built) > KEPT_MODELS:
                del self._built[next(iter(self._built))]
        model = car, quality.per_pixel
        if model in self._built:
            return True
        if not self._job:
            self._building = model
            self._job = self._worker.submit(self._build, *model)
        return False

    def _build(self, car: Car, fine: bool) -> None:
        build_parts(car, fine)
        damage_kit(car, fine)
        self._mixer.prepare_engine(*rival_engine(car), "loaded")

    def close(self) -> None:
        self._worker.shutdown()  # The job under way needs the mixer, which may be closed next.
