"""What a driver may see of a race: its own car and the nearest ones. It acts only through its controls."""

from collections.abc import Sequence
from typing import Protocol

from game.course.progress import Progress
from physics.vehicle import Vehicle


class RacerView(Protocol):
    """One car on a road. Its place is found 60 times a second, so it may be up to three ticks old."""

    slot: int
    car: Vehicle
    progress: Progress
    road_speed: float  # m/s along the road
    facing: float  # cosine of its heading to the road's
    half_across: float  # m of the road's width that it covers on each side of its centre, however it is turned
    half_along: float  # m of the road's length, likewise
    stopped_for: float  # s for which it has hardly moved along the road, since the start
    finish: float  # s at which it finished; 0 until then
    resets: int

    @property
    def neighbours(self) -> Sequence["RacerView"]:
        """The nearest cars along the road, ahead and behind, and any that have stopped within sight."""

    @property
    def distance(self) -> float:
        """m from the start line, over all its laps."""

    @property
    def pulling_away(self) -> bool:
        """Whether it is under power, and pointing along the road."""

    def rival(self, slot: int) -> "RacerView | None":
        """The car in that slot, if it has not left. It is for keeping an eye on one that was a neighbour."""

    def lead_of(self, other: "RacerView") -> float:
        """m that `other` is ahead on the road, whatever lap it is on."""
