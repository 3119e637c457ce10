"""Runs a race with no window and no clock, as fast as it will go."""

from collections.abc import Callable

from physics.settings import TICK_RATE

from .config import RaceConfig
from .race import Race

MIN_AVERAGE_SPEED = 2.0  # m/s; a car that averages less is given up on


def give_up_time(config: RaceConfig) -> float:
    """s after the start at which to stop waiting for a car to finish."""
    driving = config.track.length * (config.laps or 1) / MIN_AVERAGE_SPEED
    # A challenge can run past its time limit, as when a long jump is still in the air.
    return max(driving, 2.0 * config.mode.time_limit)


def run(
    race: Race,
    seconds: float | None = None,
    until: Callable[[], object] = lambda: False,
    watch: Callable[[], object] | None = None,
    every: int = 1,
) -> bool:
    """Tick on for `seconds`, or else to the `give_up_time`, unless `until` is true first. Returns whether it was.

    After `every` ticks, and after the last, `watch` is called and then `until`. `until` is also asked at the outset.
    """
    if seconds is None:
        seconds = give_up_time(race.config) - race.time
    ticks_left = round(seconds * TICK_RATE)
    tick = race.tick
    while not until():
        if ticks_left <= 0:
            return False
        for _ in range(every if every < ticks_left else ticks_left):
            tick()
        ticks_left -= every
        if watch:
            watch()
    return True
