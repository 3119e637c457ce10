"""The racer of a car that roams a town."""

from enum import IntEnum

from models.towns.hazards import Hazards
from physics.tyres import SAND
from physics.vehicle import Vehicle

from .racer import LEFT_BARRIER, RESCUE_SECONDS, RIGHT_BARRIER, Racer, RacerState
from .score import Score

EDGE_WARNING = 90.0  # m from the edge of the land, from which a car that is heading for it is warned
EDGE_LIMIT = 5.0  # m from the edge of the land, at which it is brought back at once
WATER_CHECK_UPDATES = 12  # between looks at the water, which are slow
SINKING_HURRY = 0.8  # s more that each second counts towards a rescue, in the water or in a fall
MIN_TRAVEL_SPEED = 3.0  # m/s forwards, from which a car is going somewhere


class Peril(IntEnum):
    """Why a car will soon be brought back. It is published as `RacerState.straying`."""

    NONE = 0
    OVERTURNED = 1
    WATER = 2
    EDGE = 3
    FALL = 4


PERIL_WARNINGS: dict[float, str] = {
    Peril.NONE: "",
    Peril.OVERTURNED: "OVERTURNED",
    Peril.WATER: "IN THE WATER",
    Peril.EDGE: "TURN BACK",
    Peril.FALL: "OFF THE MAP",
}


class TownRacer(Racer):
    VALUES = (*Racer.VALUES, "travel", "_peril", "_updates", "_in_water")

    def __init__(
        self, slot: int, number: int, car: Vehicle, score: Score | None, hazards: Hazards, is_traffic: bool
    ) -> None:
        super().__init__(slot, number, car, score)
        self._hazards = hazards
        self._is_traffic = is_traffic
        self.travel = car.forward[0], car.forward[1]
        """East and north of the way that it last drove. A spin, a stop or backing up does not change it."""
        self._peril = Peril.NONE.value
        self._updates = 0
        self._in_water = False

    def observe(self, time: float, dt: float) -> None:
        car = self.car
        if car.speed > MIN_TRAVEL_SPEED:
            self.travel = car.velocity[0], car.velocity[1]
        if wall := car.wall_guard.touched_normal:
            self.scraping = LEFT_BARRIER if wall.dot(car.right) > 0.0 else RIGHT_BARRIER
        else:
            self.scraping = 0
        if time < 0.0:
            return
        self._peril = self._find_peril().value
        self._note_trouble(bool(self._peril), dt)
        if self._peril in (Peril.WATER, Peril.FALL):
            self._lost_for += SINKING_HURRY * dt
        elif self._peril and self._from_the_edge() < EDGE_LIMIT:
            self._lost_for += RESCUE_SECONDS
        if self.score and self.score.over and not self.finish:
            self.finish = time

    def _find_peril(self) -> Peril:
        car = self.car
        x, y, z = car.position[0], car.position[1], car.position[2]
        self._updates += 1
        if self._updates % WATER_CHECK_UPDATES == 0:
            # The bed of any water is sand. A car that drives on anything else is in a tunnel, if it is below water.
            may_be_wet = not car.grounded or car.tyres[0].surface is SAND
            self._in_water = may_be_wet and self._hazards.is_below_water(x, y, z)
        if self._in_water:
            return Peril.WATER
        if (from_the_edge := self._from_the_edge()) < EDGE_WARNING:
            outwards = car.velocity[0] * x if abs(x) > abs(y) else car.velocity[1] * y
            if from_the_edge < EDGE_LIMIT or outwards > MIN_TRAVEL_SPEED * max(abs(x), abs(y)):
                return Peril.EDGE
        return Peril.FALL if z < self._hazards.lowest else Peril.NONE

    def _from_the_edge(self) -> float:
        position = self.car.position
        return self._hazards.edge - max(abs(position[0]), abs(position[1]))

    def rescued(self) -> None:
        super().rescued()
        self.travel = self.car.forward[0], self.car.forward[1]
        self._in_water = False

    def state(self) -> RacerState:
        if self._is_traffic:
            return RacerState(scraping=self.scraping, number=self.number, traffic=True)
        state = super().state()
        return state._replace(straying=self._peril or Peril.OVERTURNED) if state.straying else state
