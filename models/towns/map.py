"""What a map says of a place, before anything is guessed. An import and the generator both make one.

Positions are in metres east and north of the town's centre. Tags are OpenStreetMap's.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from shapely import Polygon

from models.geometry.mesh import Array

from .heights import HeightGrid

MIN_SIZE = 200.0  # m along each side
MAX_SIZE = 4000.0  # m along each side
MARGIN = 192.0  # m of open land round the square, on which a car can still drive
HORIZON_MARGIN = 1500.0  # m round the square, for which heights and the sea are worth having

Tags = Mapping[str, str]
Progress = Callable[[str, float], None]
"""It is told what is being done, and the share of the whole job that is finished. It may raise, to cancel the job."""


class Way(NamedTuple):
    """A street, a path, a railway, a stream or a fence. It is cut off at the edge of the square."""

    tags: Tags
    points: Array  # (n, 2), with n of 2 or more
    nodes: Array  # (n,) int; ways meet where they share a number, and nowhere else


class Area(NamedTuple):
    """A building, a lake, a park or a field. The sea has the tags `natural=water` and `water=sea`."""

    tags: Tags
    polygon: Polygon  # valid; the sea reaches to HORIZON_MARGIN, and any other area stays within MARGIN


class Spot(NamedTuple):
    """A tree, a lamp, a crossing, a shop or a sign."""

    tags: Tags
    x: float
    y: float


@dataclass(frozen=True)
class TownMap:
    name: str
    size: float  # m along each side of the square
    ways: Sequence[Way]
    areas: Sequence[Area] = ()
    spots: Sequence[Spot] = ()
    heights: HeightGrid | None = None  # None for level land
    centre: tuple[float, float] | None = None  # degrees of latitude and longitude; None for a made-up place
    drives_on_left: bool = False
    credits: Sequence[str] = ()  # a line for each source, to be shown on screen
    left_out: Sequence[str] = ()  # a sentence for each thing that could not be read
