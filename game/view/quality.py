"""The graphics presets."""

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

SIMPLER = {HIGH: MEDIUM, MEDIUM: LOW}


class Fault(NamedTuple):
    """Something that a graphics driver has failed to draw."""

    message: str
    rules_out: tuple[Quality, ...]


NO_MULTISAMPLING = Fault("The graphics driver could not smooth edges, so the quality is now medium.", (HIGH,))
NO_SHADOWS = Fault("The graphics driver could not cast shadows, so the quality is now low.", (HIGH, MEDIUM))
NO_SHADERS = Fault("The graphics driver could not run shaders, so colours are flat. Try updating it.", (HIGH, MEDIUM))
