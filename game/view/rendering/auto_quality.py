"""How `auto` chooses a preset: the best that keeps up while driving."""

from statistics import median

from .quality import HIGH, LOW, SIMPLER, ULTRA, Quality

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "gdi generic", "basic render")
SLOWEST_FRAME = 1 / 48  # s
SLOWEST_DISPLAY = 1 / 23  # s
SLACK = 1.25  # times the period of the display or the frame cap, which no preset can beat
SETTLE, TRIAL = 0.5, 2.0  # s of frames passed over after any change; and behind each judgement
FIRST_RETRY, BACK_OFF = 15.0, 4.0  # s of keeping up before trying the next preset; and its growth at each failure
WORTHWHILE = 0.88  # share of the frame time that stepping down must get below
FINER = {simpler: finer for finer, simpler in SIMPLER.items()}


def is_software(renderer: str) -> bool:
    return any(name in renderer.lower() for name in SOFTWARE_RENDERERS)


class AutoQuality:
    """Under vsync a frame's time does not show how much room there is, so it steps up by trying."""

    def __init__(self, renderer: str, display_period: float = 0.0) -> None:
        self.quality, self._best = (LOW, LOW) if is_software(renderer) else (HIGH, ULTRA)
        self._floor = min(display_period, SLOWEST_DISPLAY)
        self._retry_after = dict.fromkeys(SIMPLER, FIRST_RETRY)
        self._stepped_down_from: tuple[Quality, float] | None = None  # with its frame time
        self._kept_up_for, self._trying = 0.0, False
        self.look_away()

    def look_away(self) -> None:
        """For each frame of loading, of a menu, or with the window minimised or behind another."""
        self._frames: list[float] = []
        self._elapsed = -SETTLE

    def note_frame(self, seconds: float, cap: int) -> None:
        self._elapsed += seconds
        if self._elapsed > 0.0:
            self._frames.append(seconds)
        if self._elapsed >= TRIAL and len(self._frames) >= 5:
            usual, before = median(self._frames), self.quality
            self._floor = min(self._floor, usual)
            if usual > max(SLOWEST_FRAME, SLACK * max(self._floor, 1.0 / cap if cap else 0.0)):
                self._step_down(usual)
            else:
                self._keep_up(self._elapsed)
            self._frames, self._elapsed = [], 0.0 if self.quality is before else -SETTLE

    def _step_down(self, usual: float) -> None:
        if self._trying:
            self._retry_after[self.quality] *= BACK_OFF
        self._kept_up_for, self._trying = 0.0, False
        first, first_time = self._stepped_down_from = self._stepped_down_from or (self.quality, usual)
        if self.quality in SIMPLER:
            self.quality = SIMPLER[self.quality]
        elif WORTHWHILE * first_time < usual <= min(first_time / WORTHWHILE, SLOWEST_DISPLAY):
            # No quicker, so the card is not the cause: it is another display, or a laptop saving its battery.
            self.quality, self._floor, self._stepped_down_from = first, usual, None

    def _keep_up(self, seconds: float) -> None:
        self._kept_up_for += seconds
        self._stepped_down_from, self._trying = None, False
        if self.quality is not self._best and self._kept_up_for >= self._retry_after[FINER[self.quality]]:
            self.quality, self._kept_up_for, self._trying = FINER[self.quality], 0.0, True
