"""How `auto` chooses a preset: the best that keeps up while driving."""

from statistics import median

from .quality import HIGH, LOW, SIMPLER, ULTRA, Quality

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "gdi generic", "basic render")
MAX_FRAME_TIME = 1 / 48  # s; a preset with slower frames is not keeping up
MAX_DISPLAY_PERIOD = 1 / 23  # s; slower frames than this are never blamed on the display
# No preset can beat the display's period or the frame cap, so frames may take this many times as long as those.
PERIOD_TOLERANCE = 1.25
SETTLE_SECONDS = 0.5  # Frames are ignored for this long after any change.
SAMPLE_SECONDS = 2.0  # Each decision is made on frames that span at least this long.
MIN_SAMPLE_FRAMES = 5
FIRST_RETRY_SECONDS = 15.0  # After keeping up for this long, it tries the next finer preset.
RETRY_BACKOFF = 4.0  # The wait before trying a preset is multiplied by this each time that it fails.
# Stepping down counts as having helped only if the frame time falls below this share of what it was.
WORTHWHILE_RATIO = 0.88
FINER = {simpler: finer for finer, simpler in SIMPLER.items()}


def is_software(renderer: str) -> bool:
    return any(name in renderer.lower() for name in SOFTWARE_RENDERERS)


class AutoQuality:
    """Under vsync a frame's time does not show how much room there is, so it steps up by trying."""

    def __init__(self, renderer: str, display_period: float = 0.0) -> None:
        software = is_software(renderer)
        self.quality = LOW if software else HIGH
        self._max_quality = LOW if software else ULTRA
        self._display_period = min(display_period, MAX_DISPLAY_PERIOD)
        self._retry_after = dict.fromkeys(SIMPLER, FIRST_RETRY_SECONDS)
        self._stepped_down_from: tuple[Quality, float] | None = None  # with its frame time
        self._kept_up_for = 0.0
        self._trying = False
        self.discard_frames()

    def discard_frames(self) -> None:
        """Call on each frame of loading or of a menu, and while the window is minimised or behind another."""
        self._frames: list[float] = []
        self._elapsed = -SETTLE_SECONDS

    def note_frame(self, seconds: float, cap: int) -> None:
        self._elapsed += seconds
        if self._elapsed > 0.0:
            self._frames.append(seconds)
        if self._elapsed >= SAMPLE_SECONDS and len(self._frames) >= MIN_SAMPLE_FRAMES:
            frame_time = median(self._frames)
            before = self.quality
            self._display_period = min(self._display_period, frame_time)
            shortest_possible = max(self._display_period, 1.0 / cap if cap else 0.0)
            if frame_time > max(MAX_FRAME_TIME, PERIOD_TOLERANCE * shortest_possible):
                self._step_down(frame_time)
            else:
                self._keep_up(self._elapsed)
            self._frames = []
            self._elapsed = 0.0 if self.quality is before else -SETTLE_SECONDS

    def _step_down(self, frame_time: float) -> None:
        if self._trying:
            self._retry_after[self.quality] *= RETRY_BACKOFF
        self._kept_up_for = 0.0
        self._trying = False
        self._stepped_down_from = self._stepped_down_from or (self.quality, frame_time)
        first, first_time = self._stepped_down_from
        if self.quality in SIMPLER:
            self.quality = SIMPLER[self.quality]
        elif WORTHWHILE_RATIO * first_time < frame_time <= min(first_time / WORTHWHILE_RATIO, MAX_DISPLAY_PERIOD):
            # The simplest preset is no quicker, so the graphics card is not the cause. The window has moved to a
            # slower display, or a laptop is saving its battery.
            self.quality = first
            self._display_period = frame_time
            self._stepped_down_from = None

    def _keep_up(self, seconds: float) -> None:
        self._kept_up_for += seconds
        self._stepped_down_from = None
        self._trying = False
        if self.quality is not self._max_quality and self._kept_up_for >= self._retry_after[FINER[self.quality]]:
            self.quality = FINER[self.quality]
            self._kept_up_for = 0.0
            self._trying = True
