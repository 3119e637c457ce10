"""One car's part in a drive: where it is, its times, and whether it needs rescuing."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import hypot, inf
from typing import ClassVar, NamedTuple

from game.course.progress import MIN_HEIGHT_OVER_SEA, Progress
from game.drivers.view import RacerView
from models.tracks.road import KERB_WIDTH
from physics.chassis import side_reach
from physics.saving import Names, Saveable, Saved
from physics.vehicle import Vehicle

from .judge import Judge
from .laps import SECTORS, LapTimer, lap_times
from .penalties import Offence, counted_laps, marked_laps, total_penalty
from .score import NO_TARGET, Score

TOUCH_GAP = 0.05  # m from a barrier that counts as touching it
# A fast car meets a wall up to a tick's travel short of it, and then bounces off.
SCRAPE_GAP = 0.5  # m from a barrier within which a touch goes on
NEAR_A_WALL = 4.0  # m from the car's centre; further off, no car can be touching it
NEW_HIT_SECONDS = 0.5  # clear of the walls, before another touch counts as a new hit
TIPPED_UP = 0.7  # Z of its up, below which a slow car is stuck on its side
TIPPED_SPEED = 3.0  # m/s
STRAYING_SECONDS = 0.3  # off the course or overturned, before the player is warned
RESCUE_SECONDS = 2.5  # off the course or overturned, before the car is put back
FALLING_HURRY = 1.2  # s more that each second counts towards a rescue, in a fall or in the sea
STOPPED_ROAD_SPEED = 1.0  # m/s along the road, below which other drivers take a car to have stopped
PULLING_AWAY_FACING = 0.9  # cosine of its heading to the road's
WRONG_WAY_FACING = -0.3  # cosine of its heading to the road's
WRONG_WAY_SECONDS = 1.0  # before the player is told
LEFT_BARRIER = 1
RIGHT_BARRIER = -1


class RacerState(NamedTuple):
    """Published with each snapshot. Times are in seconds since the start; 0 means none yet."""

    distance: float = 0.0
    sectors: float = 0.0  # finished so far
    split: float = 0.0  # when the latest sector ended
    lap_start: float = 0.0
    last_lap: float = 0.0
    best_lap: float = 0.0
    finish: float = 0.0  # when it crossed the line, whatever its penalty
    offences: float = 0.0  # offences so far
    penalty: float = 0.0  # s that they add to its result
    setback: float = 0.0  # m that they put it back in the order
    lap_marked: float = 0.0  # the kind of an offence in the lap under way
    latest_offence: float = 0.0  # its kind
    gap: float = 0.0  # behind whoever passed this point first
    wrong_way: float = 0.0
    scraping: float = 0.0  # along the LEFT_BARRIER or the RIGHT_BARRIER, as the driver sees it
    straying: float = 0.0  # it will soon be brought back
    score: float = 0.0
    chain: float = 0.0
    multiplier: float = 0.0
    trick: float = 0.0  # the chain's latest Trick
    trick_turns: float = 0.0
    gates: float = 0.0  # passed, in a challenge
    foul: float = 0.0  # a Foul, in a challenge
    seconds_lost: float = 0.0  # taken off a challenge's clock
    time_left: float = 0.0  # s, for a delivery
    target_street: float = -1.0  # a delivery's, if there is one
    target_along: float = 0.0  # m
    traffic: float = 0.0  # It is one of a town's own cars, and takes no part.
    out: float = 0.0  # it has been eliminated, at `finish`
    passable: float = 0.0  # Other cars pass through it.
    number: float = 0.0  # its entrant's, in the order of entering; -1 in an empty slot

    @property
    def laps(self) -> int:
        return int(self.sectors) // SECTORS

    @property
    def present(self) -> bool:
        return self.number >= 0


NO_RACER = RacerState(number=-1)


def timed_state(splits: list[int], offences: Sequence[Offence], laps: int | None) -> RacerState:
    """The fields that follow from a car's sector times and offences, in a race of `laps`."""
    times = lap_times(splits) or [0]
    split = splits[-1] / 1000 if splits else 0.0
    return RacerState(
        sectors=len(splits),
        split=split,
        lap_start=sum(times) / 1000,
        last_lap=times[-1] / 1000,
        best_lap=min(counted_laps(splits, offences, laps).values(), default=0) / 1000,
        finish=split if laps and len(splits) >= laps * SECTORS else 0.0,
        offences=len(offences),
        penalty=total_penalty(offences),
        setback=sum(offence.setback for offence in offences),
        lap_marked=marked_laps(offences).get(len(splits) // SECTORS, 0),
        latest_offence=offences[-1].kind if offences else 0,
    )


def standings(racers: Sequence[RacerState]) -> list[int]:
    """The slots that hold a car, but for traffic, the leader's first. A dead heat goes to the lower slot."""
    slots = [slot for slot, racer in enumerate(racers) if racer.number >= 0 and not racer.traffic]
    return sorted(slots, key=lambda slot: _rank(racers[slot]))


def _rank(racer: RacerState) -> tuple[float, float, float]:
    if racer.out:
        return 1.0, -racer.finish, 0.0
    if racer.finish:
        return -racer.score, racer.finish + racer.penalty, 0.0
    return -racer.score, inf, racer.setback - racer.distance


class Racer(Saveable, ABC):
    """It watches a car, and never acts on it."""

    VALUES: ClassVar[Names] = (
        "resets", "wall_hits", "scraping", "nearest_wall", "finish", "out", "gap", "solid",
        "_clear_of_walls_for", "_lost_for", "_backwards_for",
    )  # fmt: skip

    def __init__(self, slot: int, number: int, car: Vehicle, score: Score | None) -> None:
        self.slot = slot
        self.number = number
        self.car = car
        self.score = score
        self.resets = 0
        self.wall_hits = 0
        self.scraping = 0
        self.nearest_wall = inf  # m, the least so far
        self.finish = 0.0
        self.out = False
        self.gap = 0.0
        self.solid = True  # Other cars can touch it.
        self.splits: list[int] = []
        """ms at each sector's end. It is only ever appended to, so other threads may read it."""
        self._times = RacerState()
        self._clear_of_walls_for = inf  # s
        self._lost_for = 0.0  # s
        self._backwards_for = 0.0  # s

    @abstractmethod
    def observe(self, time: float, dt: float) -> None:
        """Each time that the physics has read the car."""

    @property
    def distance(self) -> float:
        """m from the start line, over all its laps."""
        return 0.0

    @property
    def offences(self) -> Sequence[Offence]:
        """Its offences so far."""
        return ()

    @property
    def needs_rescue(self) -> bool:
        return self._lost_for > RESCUE_SECONDS

    def rescued(self) -> None:
        self.resets += 1
        if self.score and not self.finish:
            self.score.note_reset()
        self._lost_for = 0.0

    def state(self) -> RacerState:
        times, score = self._times, self.score
        trick, trick_turns = score.trick if score else (0, 0)
        target_street, target_along = score.target if score else NO_TARGET
        return RacerState(
            distance=self.distance,
            sectors=times.sectors,
            split=times.split,
            lap_start=times.lap_start,
            last_lap=times.last_lap,
            best_lap=times.best_lap,
            finish=self.finish,
            offences=times.offences,
            penalty=times.penalty,
            setback=times.setback,
            lap_marked=times.lap_marked,
            latest_offence=times.latest_offence,
            gap=self.gap,
            wrong_way=self._backwards_for > WRONG_WAY_SECONDS,
            scraping=self.scraping,
            straying=self._lost_for > STRAYING_SECONDS,
            score=score.total if score else 0.0,
            chain=score.chain if score else 0.0,
            multiplier=score.multiplier if score else 0.0,
            trick=trick,
            trick_turns=trick_turns,
            gates=score.gates if score else 0.0,
            foul=score.foul if score else 0.0,
            seconds_lost=score.seconds_lost if score else 0.0,
            time_left=score.time_left if score else 0.0,
            target_street=target_street,
            target_along=target_along,
            out=self.out,
            passable=not self.solid,
            number=self.number,
        )

    def save(self) -> Saved:
        return super().save(), self.score and self.score.save()

    def restore(self, saved: Saved) -> None:
        own, score = saved
        super().restore(own)
        if self.score:
            self.score.restore(score)

    def _note_wall(self, gap: float, along: float, leftwards: float, side: int) -> None:
        """A wall is `gap` m from the car's centre, on that `side` of the way along it.

        `along` and `leftwards` are the parts of the nose's direction that point that way, and to the left of it.
        """
        clear = gap - side_reach(self.car.settings, along, leftwards * side)
        self.nearest_wall = min(self.nearest_wall, clear)
        if -SCRAPE_GAP < clear < (SCRAPE_GAP if self.car.wall_guard.touching_for else TOUCH_GAP):
            self.scraping = side if along > 0.0 else -side
        else:
            self.scraping = 0

    def _note_trouble(self, lost: bool, dt: float) -> None:
        car = self.car
        new_hit = bool(self.scraping) and self._clear_of_walls_for > NEW_HIT_SECONDS
        if new_hit:
            self.wall_hits += 1
        self._clear_of_walls_for = 0.0 if self.scraping else self._clear_of_walls_for + dt
        overturned = car.overturned or (car.up.z < TIPPED_UP and car.velocity.length() < TIPPED_SPEED)
        self._lost_for = self._lost_for + dt if lost or overturned else 0.0
        if self.score and not self.finish:
            self.score.update(car, new_hit, dt)


class ArenaRacer(Racer):
    def __init__(self, slot: int, number: int, car: Vehicle, score: Score | None, radius: float) -> None:
        """The arena's wall is a circle of that `radius` about the origin."""
        super().__init__(slot, number, car, score)
        self._radius = radius

    def observe(self, time: float, dt: float) -> None:
        x, y, _ = self.car.position
        from_centre = hypot(x, y)
        if from_centre > self._radius - NEAR_A_WALL:
            nose_x, nose_y, _ = self.car.forward
            anticlockwise = (nose_y * x - nose_x * y) / from_centre
            inwards = -(nose_x * x + nose_y * y) / from_centre
            self._note_wall(self._radius - from_centre, anticlockwise, inwards, RIGHT_BARRIER)
        else:
            self.scraping = 0
        if time >= 0.0:
            self._note_trouble(from_centre > self._radius, dt)
        if self.score and self.score.over and not self.finish:
            self.finish = time


class RoadRacer(Racer):
    """It is the `RacerView` that drivers see. `Pack` keeps and saves its neighbours."""

    VALUES = (
        *Racer.VALUES, "road_speed", "stopped_for", "off_road", "facing", "pointing_left", "half_across", "half_along",
    )  # fmt: skip
    PARTS = ("progress", "_timer")

    def __init__(
        self,
        slot: int,
        number: int,
        car: Vehicle,
        score: Score | None,
        progress: Progress,
        laps: int | None,
        field: Mapping[int, "RoadRacer"],
        judge: Judge | None,
    ) -> None:
        """With no `judge`, no rules apply to it."""
        super().__init__(slot, number, car, score)
        self.progress = progress
        self._laps = laps
        self._field = field
        self._judge = judge
        self.neighbours: list[RoadRacer] = []
        self.road_speed = 0.0
        self.stopped_for = 0.0
        self.off_road = 0.0  # s so far with its centre beyond the road and its kerbs
        self.facing = 1.0
        self.pointing_left = 0.0  # sine of its heading to the road's
        self.half_across = 0.5 * car.settings.size[0]
        self.half_along = 0.5 * car.settings.size[1]
        self._timer = LapTimer(progress.course.road.finish, progress.distance, self.splits)

    @property
    def distance(self) -> float:
        return self.progress.distance

    @property
    def offences(self) -> Sequence[Offence]:
        return self._judge.offences if self._judge else ()

    def save(self) -> Saved:
        return super().save(), self._judge and self._judge.save()

    def restore(self, saved: Saved) -> None:
        own, judge = saved
        super().restore(own)
        if self._judge:
            self._judge.restore(judge)
        self.splits = self._timer.splits
        self._times = timed_state(self.splits, self.offences, self._laps)

    @property
    def exact_split(self) -> float:
        """ms at the end of the latest sector, before it was rounded."""
        return self._timer.exact_split

    @property
    def pulling_away(self) -> bool:
        return self.car.drivetrain.force > 0.0 and self.facing > PULLING_AWAY_FACING

    def rival(self, slot: int) -> "RoadRacer | None":
        return self._field.get(slot)

    def lead_of(self, other: RacerView) -> float:
        return self.progress.course.lead(self.progress.distance, other.progress.distance)

    def observe(self, time: float, dt: float) -> None:
        car, progress = self.car, self.progress
        position, nose, velocity = car.position, car.forward, car.velocity
        z = position[2]  # Unpacking one of Panda3D's vectors takes three times as long as indexing it.
        progress.follow(position[0], position[1], z)
        here, lateral = progress.sample, progress.lateral
        (ahead_x, ahead_y, ahead_z), (left_x, left_y, left_z) = here.ahead, here.left
        nose_x, nose_y, nose_z = nose[0], nose[1], nose[2]
        self.facing = nose_x * ahead_x + nose_y * ahead_y + nose_z * ahead_z
        self.pointing_left = nose_x * left_x + nose_y * left_y + nose_z * left_z
        if lateral > 0.0:
            gap, walled, side = here.left_barrier - lateral, here.left_wall, LEFT_BARRIER
        else:
            gap, walled, side = here.right_barrier + lateral, here.right_wall, RIGHT_BARRIER
        if gap < NEAR_A_WALL and walled:
            self._note_wall(gap, self.facing, self.pointing_left, side)
        else:
            self.scraping = 0
        off_road = not -here.right_edge - KERB_WIDTH < lateral < here.left_edge + KERB_WIDTH
        if off_road:
            self.off_road += dt
        self._note_trouble(not progress.on_course, dt)
        if not progress.on_course and (here.deck or z < progress.course.sea_level + MIN_HEIGHT_OVER_SEA):
            self._lost_for += FALLING_HURRY * dt
        width, length, _ = car.settings.size
        along, across = 0.5 * abs(self.facing), 0.5 * abs(self.pointing_left)
        self.half_across = width * along + length * across
        self.half_along = length * along + width * across
        self.road_speed = velocity[0] * ahead_x + velocity[1] * ahead_y + velocity[2] * ahead_z
        self.stopped_for = self.stopped_for + dt if self.road_speed < STOPPED_ROAD_SPEED and time > 0.0 else 0.0
        self._backwards_for = self._backwards_for + dt if self.facing < WRONG_WAY_FACING else 0.0
        if not self.finish:
            self._keep_time(off_road, time, dt)

    def _keep_time(self, off_road: bool, time: float, dt: float) -> None:
        progress = self.progress
        if judge := self._judge:
            judge.update(self, off_road, self._timer.lap, progress.distance >= self._timer.lap_end, time, dt)
            if len(judge.offences) != self._times.offences:
                self._times = timed_state(self.splits, self.offences, self._laps)
        if self._timer.update(progress.distance, time):
            self._end_sector(time)

    def _end_sector(self, time: float) -> None:
        if self._judge and len(self.splits) % SECTORS == 0 and self._timer.lap != self._laps:
            self._judge.begin_lap(time, self._timer.lap, self.car.speed)
        self._times = timed_state(self.splits, self.offences, self._laps)
        self.finish = self._times.finish
