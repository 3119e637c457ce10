"""One car's part in a drive: where it is, its times, and whether it needs rescuing."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import hypot, inf
from typing import ClassVar, NamedTuple

from game.course.progress import WADING, Progress
from game.drivers.view import RacerView
from models.tracks.road import KERB_WIDTH
from models.tracks.track import Track
from physics.chassis import side_reach
from physics.saving import Names, Saveable, Saved
from physics.vehicle import Vehicle

from .laps import SECTORS, LapTimer, lap_times
from .score import Score

TOUCHING, SCRAPING = 0.05, 0.25  # m from a barrier: that is a touch by itself, and that a touch goes on within
NEAR_A_WALL = 4.0  # m from the car's centre; further off, no car can be touching it
NEW_HIT_AFTER = 0.5  # s clear of it
OVERTURNED_UP, OVERTURNED_SPEED = 0.7, 3.0  # less Z in its up than this, at under this many m/s
STRAYING_AFTER, RESCUE_AFTER = 0.3, 2.5  # s off the course or overturned
FALLING = 1.2  # how much faster again that time passes in a fall, or in the sea
KNOCKED_POWER = 0.5  # with less, the player is told why
STRAIGHT_ENOUGH = 0.9  # cosine of its heading to the road's
WRONG_WAY_FACING, WRONG_WAY_AFTER = -0.3, 1.0  # cosine of its heading to the road's; s


class RacerState(NamedTuple):
    """Published with each snapshot. Times are in seconds since the start; 0 means none yet."""

    distance: float = 0.0
    sectors: float = 0.0  # finished so far
    split: float = 0.0  # when the latest ended
    lap_start: float = 0.0
    last_lap: float = 0.0
    best_lap: float = 0.0
    finish: float = 0.0
    gap: float = 0.0  # behind whoever passed this point first
    wrong_way: float = 0.0
    scraping: float = 0.0  # 1 along the left barrier, -1 along the right
    stumbling: float = 0.0  # its engine: 1 after a crash, and 2 after a short cut
    straying: float = 0.0  # it will soon be brought back
    score: float = 0.0
    chain: float = 0.0
    multiplier: float = 0.0
    gates: float = 0.0  # passed, in a challenge
    out: float = 0.0  # it has been eliminated, at `finish`

    @property
    def laps(self) -> int:
        return int(self.sectors) // SECTORS


def timed_state(splits: list[int], laps: int | None) -> RacerState:
    """The fields that follow from a car's sector times, in a race of `laps`."""
    times, split = lap_times(splits) or [0], splits[-1] / 1000 if splits else 0.0
    return RacerState(
        sectors=len(splits),
        split=split,
        lap_start=sum(times) / 1000,
        last_lap=times[-1] / 1000,
        best_lap=min(times) / 1000,
        finish=split if laps and len(splits) >= laps * SECTORS else 0.0,
    )


def standings(racers: Sequence[RacerState]) -> list[int]:
    """Car indices, the leader first. A dead heat goes to the one listed first, whatever they do after the line."""
    return sorted(range(len(racers)), key=lambda index: _rank(racers[index]))


def _rank(racer: RacerState) -> tuple[float, float, float]:
    if racer.out:
        return 1.0, -racer.finish, 0.0
    return (-racer.score, racer.finish, 0.0) if racer.finish else (-racer.score, inf, -racer.distance)


class Racer(Saveable, ABC):
    """It watches a car, and never acts on it."""

    VALUES: ClassVar[Names] = (
        "resets",
        "wall_hits",
        "scraping",
        "finish",
        "out",
        "paying_for_a_cut",
        "_times",
        "_clear_for",
        "_lost_for",
        "_backwards_for",
        "gap",
        "nearest_wall",
    )

    def __init__(self, car: Vehicle, score: Score | None) -> None:
        self.car = car
        self.resets = self.wall_hits = self.scraping = 0
        self.finish, self.out, self.paying_for_a_cut = 0.0, False, False
        self.splits: list[int] = []
        """ms at each sector's end. It is only ever appended to, so other threads may read it."""
        self.score = score
        self._times = RacerState()
        self._clear_for, self._lost_for, self._backwards_for = inf, 0.0, 0.0
        self.gap = 0.0
        self.nearest_wall = inf  # m, the least so far

    @abstractmethod
    def observe(self, time: float, dt: float) -> None:
        """Runs once for each of the car's turns."""

    @property
    def distance(self) -> float:
        """m from the start line, over all its laps."""
        return 0.0

    @property
    def needs_rescue(self) -> bool:
        return self._lost_for > RESCUE_AFTER

    def rescued(self) -> None:
        self.resets += 1
        self._lost_for = 0.0

    def state(self) -> RacerState:
        times, score = self._times, self.score
        return RacerState(
            distance=self.distance,
            sectors=times.sectors,
            split=times.split,
            lap_start=times.lap_start,
            last_lap=times.last_lap,
            best_lap=times.best_lap,
            finish=self.finish,
            gap=self.gap,
            wrong_way=self._backwards_for > WRONG_WAY_AFTER,
            scraping=self.scraping,
            stumbling=(self.car.drivetrain.power < KNOCKED_POWER) * (1 + self.paying_for_a_cut),
            straying=self._lost_for > STRAYING_AFTER,
            score=score.total if score else 0.0,
            chain=score.chain if score else 0.0,
            multiplier=score.multiplier if score else 0.0,
            gates=score.gates if score else 0.0,
            out=self.out,
        )

    def save(self) -> Saved:
        return super().save(), self.score and self.score.save()

    def restore(self, saved: Saved) -> None:
        super().restore(saved[0])
        if self.score:
            self.score.restore(saved[1])

    def _note_wall(self, gap: float, along: float, across: float, side: int) -> None:
        """The nose points `along` the wall, and `across` that way to the left."""
        clear = gap - side_reach(self.car.settings, along, across * side)
        self.nearest_wall = min(self.nearest_wall, clear)
        touching = -SCRAPING < clear < (SCRAPING if self.car.wall_guard.touching_for else TOUCHING)
        self.scraping = (side if along > 0.0 else -side) * touching

    def _note_trouble(self, lost: bool, dt: float) -> None:
        car = self.car
        hit = bool(self.scraping) and self._clear_for > NEW_HIT_AFTER
        self.wall_hits += hit
        self._clear_for = 0.0 if self.scraping else self._clear_for + dt
        overturned = car.up.z < OVERTURNED_UP and car.velocity.length() < OVERTURNED_SPEED
        self._lost_for = self._lost_for + dt if lost or overturned else 0.0
        if self.score and not self.finish:
            self.score.update(car, hit, dt)


class ArenaRacer(Racer):
    def __init__(self, car: Vehicle, track: Track, score: Score | None) -> None:
        super().__init__(car, score)
        self._track = track

    def observe(self, time: float, dt: float) -> None:
        x, y, _ = self.car.position
        out, radius = hypot(x, y), self._track.radius
        if out > radius - NEAR_A_WALL:
            nose_x, nose_y, _ = self.car.forward
            self._note_wall(radius - out, (nose_y * x - nose_x * y) / out, -(nose_x * x + nose_y * y) / out, -1)
        else:
            self.scraping = 0
        if time >= 0.0:
            self._note_trouble(out > radius, dt)
        if self.score and self.score.over and not self.finish:
            self.finish = time


class RoadRacer(Racer):
    VALUES = (
        *Racer.VALUES,
        "neighbours",
        "within_reach",
        "road_speed",
        "off_road",
        "facing",
        "pointing_left",
        "half_across",
        "half_along",
    )
    PARTS = (
        "progress",
        "_timer",
    )

    def __init__(self, car: Vehicle, progress: Progress, laps: int | None, score: Score | None) -> None:
        super().__init__(car, score)
        self.progress, self._laps = progress, laps
        self.neighbours: list[RoadRacer] = []
        """The nearest cars along the road, both ways."""
        self.within_reach: list[RoadRacer] = []
        """Those of them that it could run into from behind before they are next sorted."""
        self.road_speed = 0.0  # m/s along the road
        self.off_road = 0.0  # s so far with its centre beyond the road and its kerbs
        self.facing = 1.0  # cosine of its heading to the road's
        self.pointing_left = 0.0  # and the sine
        self.half_across, self.half_along = 0.5 * car.settings.size[0], 0.5 * car.settings.size[1]
        """m of the road that it covers either side of its centre, however it is turned."""
        self._timer = LapTimer(progress.course.road.finish, progress.distance, self.splits)

    @property
    def distance(self) -> float:
        return self.progress.distance

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self.splits = self._timer.splits

    @property
    def pulling_away(self) -> bool:
        return self.car.drivetrain.force > 0.0 and self.facing > STRAIGHT_ENOUGH

    def lead_of(self, other: RacerView) -> float:
        """m that `other` is ahead on the road, whatever lap it is on."""
        return self.progress.course.lead(self.progress.distance, other.progress.distance)

    def observe(self, time: float, dt: float) -> None:
        car, progress = self.car, self.progress
        position, nose, going = car.position, car.forward, car.velocity
        z = position[2]  # unpacking one of Panda3D's vectors takes three times as long
        progress.follow(position[0], position[1], z)
        here, lateral = progress.sample, progress.lateral
        (ahead_x, ahead_y, ahead_z), (left_x, left_y, left_z) = here.ahead, here.left
        nose_x, nose_y, nose_z = nose[0], nose[1], nose[2]
        self.facing = nose_x * ahead_x + nose_y * ahead_y + nose_z * ahead_z
        self.pointing_left = nose_x * left_x + nose_y * left_y + nose_z * left_z
        gap, walled = (
            (here.left_barrier - lateral, here.left_wall)
            if lateral > 0.0
            else (here.right_barrier + lateral, here.right_wall)
        )
        if gap < NEAR_A_WALL and walled:
            self._note_wall(gap, self.facing, self.pointing_left, 1 if lateral > 0.0 else -1)
        else:
            self.scraping = 0
        if not -here.right_edge - KERB_WIDTH < lateral < here.left_edge + KERB_WIDTH:
            self.off_road += dt
        self._note_trouble(not progress.on_course, dt)
        if not progress.on_course and (here.deck or z < progress.course.sea_level + WADING):
            self._lost_for += FALLING * dt
        width, length, _ = car.settings.size
        along, across = 0.5 * abs(self.facing), 0.5 * abs(self.pointing_left)
        self.half_across, self.half_along = width * along + length * across, length * along + width * across
        self.road_speed = going[0] * ahead_x + going[1] * ahead_y + going[2] * ahead_z
        self._backwards_for = self._backwards_for + dt if self.facing < WRONG_WAY_FACING else 0.0
        if not self.finish and self._timer.update(progress.distance, time):
            self._times = timed_state(self.splits, self._laps)
            self.finish = self._times.finish
