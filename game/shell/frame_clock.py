"""Times the main task's frames, and tells a stall from a computer that is merely slow."""

from collections import deque

MAX_FRAME_SECONDS = 0.5  # After a stall, animation moves on by no more than this.
MIN_STALL_SECONDS = 2.0  # s
# To count as a stall, a frame must take this many times as long as the slowest of the recent frames.
STALL_RATIO = 4.0
RECENT_FRAMES = 10
EXCUSED_FRAMES = 3  # frames after `expect_long_frames` that never count as a stall


class FrameClock:
    def __init__(self, now: float) -> None:
        self.stalled = False
        """True only on the second frame after a stall, by when the keys pressed during it have all arrived."""
        self._last = now
        self._recent: deque[float] = deque(maxlen=RECENT_FRAMES)
        self._just_stalled = False
        self._excused = 0

    def tick(self, now: float) -> float:
        """Call as each frame begins. Returns the seconds by which to move things on."""
        seconds = now - self._last
        self._last = now
        limit = max(MIN_STALL_SECONDS, STALL_RATIO * max(self._recent, default=0.0))
        self.stalled = self._just_stalled
        self._just_stalled = seconds > limit and not self._excused
        self._excused = max(0, self._excused - 1)
        self._recent.append(seconds)
        return min(seconds, MAX_FRAME_SECONDS)

    def expect_long_frames(self) -> None:
        """The last frame and the next few do not count as a stall, however long they take."""
        self._just_stalled = False
        self._excused = EXCUSED_FRAMES
