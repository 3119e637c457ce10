"""Which cars can touch. Every machine applies the same rules to the cars as it sees them, so nobody can opt out."""

from collections.abc import Collection
from math import inf

from panda3d.core import Vec3

from game.race.race import Race
from game.race.racer import Racer, RoadRacer
from physics.settings import TICK_RATE
from physics.vehicle import Vehicle

CHECK_TICKS = 8
RESET_TICKS = 2 * TICK_RATE  # without contact, after a car is put somewhere else
STOPPED_SECONDS = 1.0  # before a stopped car loses contact
START_SECONDS = 4.0  # after the green light, in which a car that has yet to pull away is not counted as stopped
BACK_UP_TO_SPEED = 7.0  # m/s along the road, at which a car gets its contact back
WRONG_WAY_SPEED = -3.0  # m/s along the road
REACH = 12.0  # m; cars this near to a player's own that has no contact are made to pass through it
CLEARANCE = 0.3  # m all round a car that must be free before it is solid again


class Contact:
    """The player's `own` car always stays in the shared world, so that nothing here changes how it drives."""

    def __init__(self, race: Race, allowed: bool, own: int | None) -> None:
        self._race = race
        self._allowed = allowed
        self._own = own
        self._teleports = {racer: racer.car.teleports for racer in race.racers.values()}
        self._reset_ticks: dict[Racer, int] = {}
        self.harmless: frozenset[Racer] = frozenset()
        """The cars that have no contact by the rules. It is replaced, never changed, so any thread may read it."""

    def after_tick(self, silent: Collection[int]) -> None:
        """`silent` has the slots whose owners have not been heard from lately."""
        race = self._race
        tick, racers = race.simulation.ticks, race.racers.values()
        moved = [racer for racer in racers if racer.car.teleports != self._teleports.get(racer)]
        if moved:
            # A car that has only come into sight has not been reset, but it must show that it is up to speed.
            newcomers = {racer for racer in moved if racer not in self._teleports}
            self.harmless |= newcomers
            self._teleports = {racer: racer.car.teleports for racer in racers}
            self._reset_ticks = {racer: at for racer, at in self._reset_ticks.items() if racer in self._teleports}
            self._reset_ticks.update(dict.fromkeys(() if self._is_on_the_grid else set(moved) - newcomers, tick))
        elif tick % CHECK_TICKS != 1:
            return
        self.harmless = frozenset(racer for racer in racers if racer.slot in silent or self._is_harmless(racer))
        own = None if self._own is None else race.racers.get(self._own)
        for racer in racers:
            if racer is own:
                continue
            near_own = own in self.harmless and own and (racer.car.position - own.car.position).length() < REACH
            if racer in self.harmless or near_own:
                race.set_solid(racer.slot, False)
            elif not racer.solid and not any(
                within(CLEARANCE, racer.car, other.car) for other in racers if other.solid
            ):
                race.set_solid(racer.slot, True)

    @property
    def _is_on_the_grid(self) -> bool:
        """Each stand-in is moved there by its first state, which is no reset."""
        return self._race.time < 0.0 and self._race.config.mode.ranked

    def _is_harmless(self, racer: Racer) -> bool:
        race = self._race
        if not self._allowed or race.simulation.ticks < self._reset_ticks.get(racer, -inf) + RESET_TICKS:
            return True
        if not isinstance(racer, RoadRacer):
            return False  # In the lobby, a parked car is fair game.
        # Off the course, nothing says which way is the wrong one.
        if racer.finish or not racer.progress.on_course:
            return True
        if racer in self.harmless and race.time > START_SECONDS:
            return racer.road_speed < BACK_UP_TO_SPEED
        stopped = racer.stopped_for > STOPPED_SECONDS and race.time > START_SECONDS
        return stopped or racer.road_speed < WRONG_WAY_SPEED


def within(gap: float, car: Vehicle, other: Vehicle) -> bool:
    """Whether their boxes are no more than `gap` m apart along any of their six axes."""
    apart = other.position - car.position
    if apart.length() > car.settings.size[1] + other.settings.size[1]:
        return False
    edges = [*_half_edges(car), *_half_edges(other)]
    for axis in (edge.normalized() for edge in edges):
        if abs(apart.dot(axis)) > sum(abs(edge.dot(axis)) for edge in edges) + gap:
            return False
    return True


def _half_edges(car: Vehicle) -> list[Vec3]:
    axes = car.forward.cross(car.up), car.forward, car.up
    return [Vec3(axis) * (0.5 * length) for axis, length in zip(axes, car.settings.size, strict=True)]
