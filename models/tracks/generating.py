"""What the generators share."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from .centre_line import LEAD_IN, RUN_OUT
from .walk import TRAIL_STEP, Walk

T = TypeVar("T")
W = TypeVar("W", bound=Walk)
ATTEMPTS_PER_SECTION = 6  # after this many fail to fit, the section before is removed too
MAX_HEADING_DRIFT = 200.0  # degrees from its first heading at which a road always turns back
HOME_STRAIGHT_LENGTH = 70.0  # m


def seeded_random(seed: str) -> Callable[[], float]:
    """A seeded source of numbers from 0 to 1. The seed need not be valid UTF-8.

    It offers only `random()`, since no other method is sure to give the same numbers in every Python version.
    """
    return random.Random(seed.encode(errors="surrogatepass")).random


class GeneratorRandom:
    def __init__(self, seed: str) -> None:
        self._random = seeded_random(seed)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._random()

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def side(self, walk: Walk) -> float:
        """1 for a left turn, or -1 for a right. The further the road has turned one way, the likelier is the other."""
        return 1.0 if self.between(-MAX_HEADING_DRIFT, MAX_HEADING_DRIFT) > walk.heading else -1.0


def seed_title(kind: str, seed: str) -> str:
    return f"{kind} {''.join(letter for letter in seed if letter.isalnum())[:24]}"


def grow(start: W, is_long_enough: Callable[[W], bool], add_section: Callable[[W], None], clearance: float) -> W:
    """Adds sections until the road is long enough, and then a finish. Its parts stay `clearance` m apart."""
    # The lead-in joins the trail, so that later sections keep clear of it too.
    start.trail[:0] = [(float(x), 0.0, start.z) for x in range(-round(LEAD_IN), 0, round(TRAIL_STEP))]

    def try_section(walk: W) -> bool:
        since = len(walk.trail)
        add_section(walk)
        is_last = is_long_enough(walk)
        room_needed = walk.copy().straight(HOME_STRAIGHT_LENGTH + RUN_OUT if is_last else HOME_STRAIGHT_LENGTH)
        return room_needed.keeps_clear(since, clearance)

    return fit_sections(start, is_long_enough, try_section).climbing(0).straight(HOME_STRAIGHT_LENGTH).mark()


def fit_sections(start: W, is_long_enough: Callable[[W], bool], try_section: Callable[[W], bool]) -> W:
    """Adds sections until the road is long enough. `try_section` adds to a walk, and returns whether that fits."""
    stack = [start]
    failures = 0
    while True:
        longer = stack[-1].copy()
        if try_section(longer):
            if is_long_enough(longer):
                return longer
            stack.append(longer)
            continue
        failures += 1
        if failures % ATTEMPTS_PER_SECTION == 0:
            # It backtracks further as the failures mount up, to get out of a dead end.
            sections_to_remove = 1 + failures // ATTEMPTS_PER_SECTION**2
            del stack[max(1, len(stack) - sections_to_remove) :]
