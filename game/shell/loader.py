"""Builds tracks and their meshes on a worker thread, so that the window keeps responding."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from game.view.rendering.quality import Quality
from game.view.world.track_view import TrackView
from models.tracks.track import Track


class Loader:
    def __init__(self) -> None:
        self.progress = 0.0
        """How much of the current job is done, from 0 to 1."""
        self._worker = ThreadPoolExecutor(1, "loading")
        self._latest: TrackView | None = None

    def load(self, find: Callable[[], Track], quality: Quality) -> Future[TrackView]:
        """The future raises whatever `find` does. The latest track is reused if nothing has changed."""
        return self._worker.submit(self._build, find, quality)

    def _build(self, find: Callable[[], Track], quality: Quality) -> TrackView:
        self.progress = 0.05
        track = find()
        if not (self._latest and self._latest.track.source == track.source and self._latest.quality == quality):
            self._latest = TrackView(track, quality, lambda share: setattr(self, "progress", share))
        self.progress = 0.9
        return self._latest

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
