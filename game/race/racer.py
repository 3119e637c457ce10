"""One car's part in an event: where it is, what it stands on, its times, and whether it needs rescuing."""

from collections.abc import Sequence
from math import hypot, inf
from typing import NamedTuple

from models.tracks.furniture import SECTORS
from physics.chassis import side_reach
from physics.vehicle import Vehicle

from .laps import LapTimer, lap_times
from .progress import Progress
from .score import StuntScore

TOUCHING = 0.1  # m from a barrier
NEW_HIT_AFTER = 0.5  # s clear of it
RESCUE_AFTER = 2.5  # s off the course or overturned
WRONG_WAY_AFTER = 1.0  # s
SLIPSTREAM = 30.0  # m behind a car
SLIPSTREAM_SHELTER = 0.35  # share of the drag saved right behind it


class RacerState(NamedTuple):
    """Published with each snapshot. Times are in seconds since the start; 0 means none yet."""

    distance: float
    sectors: float  # finished so far
    split: float  # when the latest ended
    lap_start: float
    last_lap: float
    best_lap: float
    finish: float
    gap: float  # behind whoever passed this point first
    wrong_way: float
    scraping: float  # 1 along the left barrier, -1 along the right
    score: float
    chain: float
    multiplier: float

    @property
    def laps(self) -> int:
        return int(self.sectors) // SECTORS


def standings(racers: Sequence[RacerState]) -> list[int]:
    """Car indices, the leader first."""
    return sorted(range(len(racers)), key=lambda index: (racers[index].finish or inf, -racers[index].distance))


class Racer:
    """In an arena. `observe` runs once for each of the car's turns."""

    def __init__(self, car: Vehicle, wall_radius: float = inf) -> None:
        self.car = car
        self.resets = self.wall_hits = self.scraping = 0
        self.finish = 0.0
        self.stunts: StuntScore | None = None
        self._wall_radius = wall_radius
        self._clear_for, self._lost_for = inf, 0.0

    @property
    def needs_rescue(self) -> bool:
        return self._lost_for > RESCUE_AFTER

    def rescued(self) -> None:
        self.resets += 1
        self._lost_for = 0.0

    def observe(self, time: float, dt: float) -> None:
        x, y, _ = self.car.position
        out = hypot(x, y)
        if out > self._wall_radius - 4.0:
            self._note_wall(self._wall_radius - out, -y / out, x / out, -1)
        else:
            self.scraping = 0
        self._note_trouble(out > self._wall_radius, dt)

    def _note_wall(self, gap: float, along_x: float, along_y: float, side: int) -> None:
        forward = self.car.forward
        along, across = forward.x * along_x + forward.y * along_y, forward.y * along_x - forward.x * along_y
        touching = abs(gap - side_reach(self.car.settings, along, across * side)) < TOUCHING
        self.scraping = (side if along > 0.0 else -side) * touching

    def _note_trouble(self, lost: bool, dt: float) -> None:
        car = self.car
        hit = bool(self.scraping) and self._clear_for > NEW_HIT_AFTER
        self.wall_hits += hit
        self._clear_for = 0.0 if self.scraping else self._clear_for + dt
        overturned = car.up.z < 0.3 and car.velocity.length() < 3.0
        self._lost_for = self._lost_for + dt if lost or overturned else 0.0
        if self.stunts:
            self.stunts.update(car, hit, dt)

    def state(self) -> RacerState:
        return RacerState(0, 0, 0, 0, 0, 0, 0, 0, 0, self.scraping, *self._score())

    def _score(self) -> tuple[float, float, float]:
        return (self.stunts.total, self.stunts.chain, self.stunts.multiplier) if self.stunts else (0, 0, 0)


class CircuitRacer(Racer):
    def __init__(self, car: Vehicle, progress: Progress, laps: int | None, splits: list[int]) -> None:
        super().__init__(car)
        self.progress = progress
        self.timer = LapTimer(progress.course.length, progress.distance, splits)
        self.gap = 0.0
        self.neighbours: list[CircuitRacer] = []
        """The nearest cars along the road, both ways."""
        self._last_sector = laps * SECTORS if laps else inf
        self._times = (0.0, 0.0, 0.0, 0.0, 0.0)
        self._backwards_for = 0.0

    def lead_of(self, other: "CircuitRacer") -> float:
        """m that `other` is ahead on the road, whatever lap it is on."""
        length = self.progress.course.length
        return (other.progress.distance - self.progress.distance + 0.5 * length) % length - 0.5 * length

    def observe(self, time: float, dt: float) -> None:
        car, progress = self.car, self.progress
        x, y, z = car.position
        progress.follow(x, y, z)
        here, lateral, tyres = progress.sample, progress.lateral, car.tyres
        for front in (0, 1):
            surface = progress.surface(-tyres[front].x)
            if surface is not tyres[front].surface:
                tyres[front].set_surface(surface)
                tyres[front + 2].set_surface(surface)

        gap = here.left_barrier - lateral if lateral > 0.0 else here.right_barrier + lateral
        if gap < 3.5:
            self._note_wall(gap, here.ahead_x, here.ahead_y, 1 if lateral > 0.0 else -1)
        else:
            self.scraping = 0
        self._note_trouble(not progress.on_course, dt)
        facing_back = car.forward.x * here.ahead_x + car.forward.y * here.ahead_y < -0.3
        self._backwards_for = self._backwards_for + dt if facing_back else 0.0

        car.shelter = 0.0
        for other in self.neighbours:
            if abs(other.progress.lateral - lateral) < 1.6 and 3.0 < (lead := self.lead_of(other)) < SLIPSTREAM:
                car.shelter = max(car.shelter, SLIPSTREAM_SHELTER * (1.0 - lead / SLIPSTREAM))
        if not self.finish and self.timer.update(progress.distance, time):
            self._note_split()

    def _note_split(self) -> None:
        splits = self.timer.splits
        laps = lap_times(splits) or [0]
        self._times = (len(splits), splits[-1] / 1000, sum(laps) / 1000, laps[-1] / 1000, min(laps) / 1000)
        if len(splits) >= self._last_sector:
            self.finish = splits[-1] / 1000

    def state(self) -> RacerState:
        wrong_way = self._backwards_for > WRONG_WAY_AFTER
        return RacerState._make(
            (self.progress.distance, *self._times, self.finish, self.gap, wrong_way, self.scraping, *self._score())
        )
