"""The graphics presets."""

from typing import NamedTuple


class Quality(NamedTuple):
    name: str
    density: float  # a factor on the amount of scenery
    detail_range: float  # m within which scenery is drawn in full
    smoke: float  # share of the full amount of particles
    shadow_map: int = 0  # pixels across; 0 paints shadows on the ground instead
    shadow_reaches: tuple[float, ...] = ()  # m from the middle of each shadow map to its edge
    wind: bool = False
    shiny_cars: bool = False  # whether cars are lit for each pixel
    per_pixel: bool = False  # whether everything is lit for each pixel, with surface patterns, bloom and motion blur
    multisamples: int = 0  # With 0, a `per_pixel` preset smooths edges with a filter instead.


LOW = Quality("low", density=1.0, detail_range=130.0, smoke=0.3)
MEDIUM = Quality(
    "medium",
    density=1.25,
    detail_range=180.0,
    smoke=0.55,
    shadow_map=1024,
    shadow_reaches=(62.0,),
    wind=True,
    shiny_cars=True,
)
HIGH = Quality(
    "high",
    density=2.2,
    detail_range=420.0,
    smoke=1.0,
    shadow_map=2048,
    shadow_reaches=(26.0, 190.0),
    wind=True,
    shiny_cars=True,
    per_pixel=True,
)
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
