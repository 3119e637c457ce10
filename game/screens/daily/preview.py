"""A day's road as a screen shows it. What is slow to make comes from another thread, and appears when it is ready."""

from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from functools import lru_cache

from game.replay.contents import PHYSICS_VERSION
from game.saves.daily import DayResult, medal_rank
from game.saves.medals import medal_won
from game.saves.profile import Profile
from game.ui.pictures import track_picture
from models.cars.spec import load_car
from models.catalogue import build_track
from models.geometry.mesh import Array
from models.tracks.daily.generator import daily_source
from models.tracks.daily.schedule import plan_day
from models.tracks.track import Track


@lru_cache(maxsize=8)
def _track_and_picture(day: date) -> tuple[Track, Array]:
    source = daily_source(day)
    return build_track(source), track_picture(source)


def award_medal(profile: Profile, day: date, medals: dict[str, float]) -> None:
    """Gives the day's result the medal that it has earned. The times may be known only after the run."""
    result = profile.daily.value.on(day)
    if result and result.physics == PHYSICS_VERSION:
        medal = medal_won(medals, result.seconds) or ""
        if medal_rank(medal) > medal_rank(result.medal):
            profile.daily.change(lambda results: results.after(day, DayResult(medal=medal)))


class DayPreview:
    """It owns a thread, so always `close` it."""

    def __init__(self, profile: Profile, day: date) -> None:
        self._profile = profile
        self._worker = ThreadPoolExecutor(1, "daily road")
        self._loading: Future[tuple[Track, Array]] | None = None
        self.show(day)

    def show(self, day: date) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = None
        self.plan = plan_day(day)
        self.car = load_car(self.plan.car)
        self.track: Track | None = None
        self.picture: Array | None = None
        self.medals: dict[str, float] = {}

    @property
    def result(self) -> DayResult | None:
        return self._profile.daily.value.on(self.plan.day)

    def update(self) -> bool:
        """Returns whether there is more to show.

        Call it only for the top screen, since asking for one road's medals cancels the laps for any other's.
        """
        self._loading = self._loading or self._worker.submit(_track_and_picture, self.plan.day)
        if not self.track and self._loading.done():
            self.track, self.picture = self._loading.result()
            return True
        if self.track and not self.medals:
            self.medals = self._profile.medals.times(self.track, self.car, is_awaited=True)
            award_medal(self._profile, self.plan.day, self.medals)
            return bool(self.medals)
        return False

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
        self._profile.medals.stop_waiting()
