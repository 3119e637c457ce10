"""A built town: all that is needed to drive there, with no map and no network."""

from msgspec import Struct

from .buildings.building import Buildings
from .site import Site
from .streetscape.streetscape import NO_STREETSCAPE, Streetscape


class Town(Struct, frozen=True, eq=False, dict=True):
    name: str
    credits: tuple[str, ...]  # a line for each source, to be shown on screen
    left_out: tuple[str, ...]  # a sentence for each thing that could not be built as it was mapped
    centre: tuple[float, float] | None  # degrees of latitude and longitude; None for a made-up town
    site: Site
    buildings: Buildings
    streetscape: Streetscape = NO_STREETSCAPE
