"""What the generators of open roads share."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from .centre_line import LEAD_IN, RUN_OUT
from .walk import TRAIL_STEP, Walk

T = TypeVar("T")
TRIES = 6  # at a section, before the one before it is taken back too
WANDER = 200.0  # degrees from its first heading at which a road always turns back
HOME_STRAIGHT = 70.0  # m


def chance_from(seed: str) -> Callable[[], float]:
    """Only `random()` gives the same numbers in every Python version. A seed that is not UTF-8 is as good as any."""
    return random.Random(seed.encode(errors="surrogatepass")).random


class Dice:
    def __init__(self, seed: str) -> None:
        self._chance = chance_from(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._chance()

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._chance() * len(options))]

    def side(self, walk: Walk) -> float:
        """1 for left: the likelier, the further it has turned to the right."""
        return 1.0 if self.between(-WANDER, WANDER) > walk.heading else -1.0


def seed_title(kind: str, seed: str) -> str:
    return f"{kind} {''.join(letter for letter in seed if letter.isalnum())[:24]}"


def grow(start: Walk, metres: float, add_section: Callable[[Walk], None], apart: float) -> Walk:
    """Adds sections until it is that long, and then a finish. No part comes within `apart` m of another."""
    start.trail[:0] = [(float(x), 0.0, start.z) for x in range(-round(LEAD_IN), 0, round(TRAIL_STEP))]
    stack, failures = [start], 0
    while True:
        longer = stack[-1].copy()
        add_section(longer)
        last = longer.metres >= metres
        room_needed = longer.copy().straight(HOME_STRAIGHT + RUN_OUT * last)
        if room_needed.keeps_clear(len(stack[-1].trail), apart):
            if last:
                return longer.climbing(0).straight(HOME_STRAIGHT).mark()
            stack.append(longer)
        elif (failures := failures + 1) % TRIES == 0:
            del stack[max(1, len(stack) - 1 - failures // TRIES**2) :]
