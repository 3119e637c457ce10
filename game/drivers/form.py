"""How well a computer driver takes each corner: a little unevenly, and now and then badly."""

from collections.abc import Callable
from enum import Enum, auto

from physics.saving import Saveable

from .plan import Ahead

UNEVEN = 0.06  # of its pace, either way, for the most nervous
MISTAKES, PRESSURED_MISTAKES = 0.03, 0.12  # the chance at each corner, for the most nervous
WIDE_SHARE, SLOW_EXIT_SHARE = 0.55, 0.41  # of mistakes; the rest are spins
WIDE_BY, WIDE_PACE = 5.0, 0.08  # m from its line that it is carried, and the grip too much that takes it there
WIDE_FROM, WIDE_FOR = 1.0, 2.2  # s before the apex; s
SLOW_EXIT_THROTTLE, SLOW_EXIT_FOR = 0.15, 2.6  # s, most of it after the apex
SPIN_FOR, SPIN_BELOW = 1.3, 27.0  # s; m/s, since a faster spin would end in the wall


class Mistake(Enum):
    RUNNING_WIDE = auto()
    SLOW_EXIT = auto()
    SPIN = auto()


LASTS = {Mistake.RUNNING_WIDE: WIDE_FOR, Mistake.SLOW_EXIT: SLOW_EXIT_FOR, Mistake.SPIN: SPIN_FOR}


class Form(Saveable):
    VALUES = (
        "pace",
        "mistake",
        "side",
        "_corner",
        "_rolled",
        "_left",
    )
    LISTS = ("made",)

    def __init__(self, nerves: float, chance: Callable[[], float]) -> None:
        self._nerves, self._chance = nerves, chance
        self.pace = 0.0
        """To add to its usual share of the grip."""
        self.mistake: Mistake | None = None
        self.side = 0.0  # of the corner where it was made
        self.made: list[Mistake] = []
        self._corner, self._rolled, self._left = -1, False, 0.0

    def update(self, corner: Ahead, speed: float, under_pressure: bool, has_room: bool, dt: float) -> None:
        if corner.number != self._corner:
            self._corner, self._rolled = corner.number, False
            self.pace = UNEVEN * self._nerves * (2.0 * self._chance() - 1.0)
        self._left -= dt
        if self._left < 0.0:
            self.mistake = None
        if not self._rolled and corner.metres < WIDE_FROM * speed:
            self._rolled = True
            slips = self._chance() < self._nerves * (PRESSURED_MISTAKES if under_pressure else MISTAKES)
            if slips and has_room and not self.mistake:  # one on top of another would end off the road
                self.begin(self._choose_mistake(speed), corner.side)

    def begin(self, mistake: Mistake, side: float) -> None:
        self.mistake, self.side, self._left = mistake, side, LASTS[mistake]
        self.made.append(mistake)

    def _choose_mistake(self, speed: float) -> Mistake:
        kind = self._chance()
        if kind < WIDE_SHARE:
            return Mistake.RUNNING_WIDE
        return Mistake.SPIN if kind > WIDE_SHARE + SLOW_EXIT_SHARE and speed < SPIN_BELOW else Mistake.SLOW_EXIT
