"""The graphics presets."""

from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    density: float  # of scenery
    detail_range: float  # m within which scenery is drawn in full
    smoke: float  # share of the full amount
    shadow_map: int = 0  # pixels across; 0 paints shadows on the ground instead
    shadow_reaches: tuple[float, ...] = ()  # m from the middle of each map to its edge
    wind: bool = False
    shiny_cars: bool = False  # lit for each pixel
    per_pixel: bool = False  # everything is, with patterns on its surfaces; and the picture gets bloom and blur
    multisamples: int = 0  # with none, the edges in such a picture are smoothed by a filter


LOW = Quality("low", 1.0, 130.0, 0.3)
MEDIUM = Quality("medium", 1.25, 180.0, 0.55, 1024, (62.0,), wind=True, shiny_cars=True)
HIGH = Quality("high", 2.2, 420.0, 1.0, 2048, (26.0, 190.0), wind=True, shiny_cars=True, per_pixel=True)
ULTRA = HIGH._replace(name="ultra", multisamples=4)
PRESETS = {quality.name: quality for quality in (LOW, MEDIUM, HIGH, ULTRA)}

SIMPLER = {ULTRA: HIGH, HIGH: MEDIUM, MEDIUM: LOW}


class Fault(NamedTuple):
    """Something that a graphics driver has failed to draw."""

    message: str
    rules_out: tuple[Quality, ...]


NO_MULTISAMPLING = Fault("The graphics driver could not multisample, so the quality is now high.", (ULTRA,))
NO_BUFFERS = Fault("The graphics driver could not smooth edges, so the quality is now medium.", (ULTRA, HIGH))
NO_SHADOWS = Fault(
    "The graphics driver could not cast shadows or light each pixel, so the quality is now low.", tuple(SIMPLER)
)
NO_SHADERS = Fault("The graphics driver could not run shaders, so colours are flat. Try updating it.", tuple(SIMPLER))
