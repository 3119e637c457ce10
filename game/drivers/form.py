"""How well a computer driver takes each corner: a little unevenly, and now and then badly."""

from collections.abc import Callable
from enum import Enum, auto

from physics.saving import Saveable, Saved

from .plan import NextCorner

# The spread and the chances are multiplied by the driver's nerves.
PACE_SPREAD = 0.06  # share of the grip by which its pace varies from corner to corner, either way
MISTAKE_CHANCE = 0.03  # at each corner
PRESSURED_MISTAKE_CHANCE = 0.12  # at each corner, with a car close behind

MISTAKE_LEAD_SECONDS = 1.0  # before the apex at which a mistake begins
WIDE_SHARE = 0.55  # of all mistakes
SLOW_EXIT_SHARE = 0.41  # of all mistakes; the rest are spins
WIDE_DISTANCE = 5.0  # m from its line that a car runs wide
WIDE_EXTRA_PACE = 0.08  # share of the grip added to its pace while it runs wide
WIDE_SECONDS = 2.2
SLOW_EXIT_THROTTLE = 0.15
SLOW_EXIT_SECONDS = 2.6
SPIN_SECONDS = 1.3
MAX_SPIN_SPEED = 27.0  # m/s, since a faster spin would end in the wall


class Mistake(Enum):
    RUNNING_WIDE = auto()
    SLOW_EXIT = auto()
    SPIN = auto()


DURATIONS = {Mistake.RUNNING_WIDE: WIDE_SECONDS, Mistake.SLOW_EXIT: SLOW_EXIT_SECONDS, Mistake.SPIN: SPIN_SECONDS}


class Form(Saveable):
    VALUES = ("pace", "side", "_mistake_names", "_corner", "_corner_decided", "_mistake_time_left")

    def __init__(self, nerves: float, chance: Callable[[], float]) -> None:
        self._nerves = nerves
        self._chance = chance
        self.pace = 0.0
        """To add to its usual share of the grip."""
        self.mistake: Mistake | None = None
        self.side = 0.0  # 1 if the latest mistake was at a left-hander, -1 at a right
        self.mistakes_made: list[Mistake] = []
        self._corner = -1
        self._corner_decided = False
        self._mistake_time_left = 0.0

    @property
    def _mistake_names(self) -> Saved:
        return self.mistake and self.mistake.name, tuple([mistake.name for mistake in self.mistakes_made])

    @_mistake_names.setter
    def _mistake_names(self, names: Saved) -> None:
        current, made = names
        self.mistake = current and Mistake[current]
        self.mistakes_made = [Mistake[name] for name in made]

    def update(self, corner: NextCorner, speed: float, under_pressure: bool, has_room: bool, dt: float) -> None:
        if corner.number != self._corner:
            self._corner = corner.number
            self._corner_decided = False
            self.pace = PACE_SPREAD * self._nerves * (2.0 * self._chance() - 1.0)
        self._mistake_time_left -= dt
        if self._mistake_time_left < 0.0:
            self.mistake = None
        if not self._corner_decided and corner.distance_to_apex < MISTAKE_LEAD_SECONDS * speed:
            self._corner_decided = True
            mistake_chance = PRESSURED_MISTAKE_CHANCE if under_pressure else MISTAKE_CHANCE
            makes_mistake = self._chance() < self._nerves * mistake_chance
            if makes_mistake and has_room and not self.mistake:  # two at once would put the car off the road
                self.begin(self._choose_mistake(speed), corner.side)

    def begin(self, mistake: Mistake, side: float) -> None:
        self.mistake = mistake
        self.side = side
        self._mistake_time_left = DURATIONS[mistake]
        self.mistakes_made.append(mistake)

    def _choose_mistake(self, speed: float) -> Mistake:
        roll = self._chance()
        if roll < WIDE_SHARE:
            return Mistake.RUNNING_WIDE
        return Mistake.SPIN if roll > WIDE_SHARE + SLOW_EXIT_SHARE and speed < MAX_SPIN_SPEED else Mistake.SLOW_EXIT
