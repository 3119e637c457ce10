"""The graphics presets, and how `auto` chooses among them."""

from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    density: float  # of scenery
    detail_range: float  # m within which scenery is drawn in full
    smoke: float  # share of the full amount
    shadow_map: int  # pixels across; 0 paints shadows on the ground instead
    multisamples: int


LOW = Quality("low", 1.0, 130.0, 0.25, 0, 0)
MEDIUM = Quality("medium", 1.4, 200.0, 0.5, 1024, 0)
HIGH = Quality("high", 2.2, 520.0, 1.0, 4096, 4)
PRESETS = {quality.name: quality for quality in (LOW, MEDIUM, HIGH)}

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "gdi generic", "basic render")
SLOWEST_FRAME = 1 / 48  # s
TRIAL = 2.5  # s of frames behind each judgement


class AutoQuality:
    """Starts a graphics card on high, and steps down for as long as frames come too slowly."""

    def __init__(self, renderer: str) -> None:
        self.quality = LOW if any(name in renderer.lower() for name in SOFTWARE_RENDERERS) else HIGH
        self._frames: list[float] = []
        self._elapsed = 0.0

    def note_frame(self, seconds: float, cap: int) -> None:
        self._frames.append(seconds)
        self._elapsed += seconds
        if self._elapsed < TRIAL or len(self._frames) < 5:
            return
        if median(self._frames) > max(SLOWEST_FRAME, 1.25 / cap if cap else 0.0):
            self.quality = MEDIUM if self.quality is HIGH else LOW
        self._frames, self._elapsed = [], 0.0
