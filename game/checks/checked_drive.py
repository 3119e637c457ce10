"""Follows one run window by window: drives it again, compares, and keeps its true splits and offences."""

from collections.abc import Sequence
from copy import copy
from math import dist, inf
from typing import NamedTuple

from game.race.config import RaceConfig
from game.race.laps import SECTORS
from game.race.penalties import Offence
from game.race.racer import TIPPED_UP
from game.race.short_cuts import SHOVE_TICKS
from models.cars.top_speed import top_speed
from physics.motion import Motion
from physics.settings import DT, TICK_RATE, UPDATE_TICKS

from .comparison import TOLERANCE, Difference, alone, among_cars, among_things, is_crawling, shaking
from .evidence import SLIPSTREAM, WINDOW_TICKS, Declared, EvidenceWindow, is_usual_end
from .faults import Allowance, CheckFailedError
from .rerun import Rerun
from .surroundings import SeenCar, Surroundings, Traffic, reach_of
from .witness import SLOT
from .workings import take_phases, take_workings

MAX_MISSES = 10.0  # windows that are out of tolerance
MISS_RATE = 0.25  # of them a second, for ever
PARTIAL_MISS = 0.25  # for a gain that is the lesser part of a knock, as when a cone rattles under the car
MAX_UNEXPLAINED = 2.0  # m/s
UNEXPLAINED_RATE = 0.02  # m/s²
MAX_FROM_OUTSIDE = 100.0  # m/s
FROM_OUTSIDE_RATE = 2.0  # m/s²
SETTLING_WINDOWS = 2  # after a knock, in which the springs and tyres of the two cars may still differ
MIN_KNOCK = 0.05  # m/s
MOVING_SPEED = 1.0  # m/s; before the start, a slower car can have shoved nobody
MAX_RESCUE_ERROR = 2.5  # m/s, as a Difference
RUN_UP = 10_000  # ms before a lap that are checked with it, if the lap before is passed over
SPLIT_TOLERANCE = 3  # ms
GATE_TOLERANCE = 0.001  # m
DISTURBED_TICKS = 10 * TICK_RATE  # after a knock, in which the two judges may come to differ a little


class CheckedSplit(NamedTuple):
    time: int  # ms
    tolerance: int  # ms


class CheckedOffence(NamedTuple):
    offence: Offence  # with the penalty that it would have in a race
    disturbed: bool  # The car had lately been knocked.


class CheckedDrive:
    """Always `close` it."""

    def __init__(self, config: RaceConfig, member: int, first_tick: int, surroundings: Surroundings) -> None:
        """`config` is the player's, with their car alone. `first_tick` is the shared tick that it begins at."""
        self._rerun = Rerun(config)
        self._member = member
        self._first_tick = first_tick
        self._surroundings = surroundings
        self._racer = self._rerun.racer
        self.splits: list[CheckedSplit] = []
        self.offences: list[CheckedOffence] = []
        self.misses = Allowance(MAX_MISSES, MISS_RATE, "the car did not move as its controls would move it")
        self.unexplained = Allowance(MAX_UNEXPLAINED, UNEXPLAINED_RATE, "the car moved with nothing to move it")
        self.from_outside = Allowance(MAX_FROM_OUTSIDE, FROM_OUTSIDE_RATE, "the car gained too much from knocks")
        self._settling = 0  # windows
        self._had_prop = False
        self._knocked_at = -inf  # tick

    @property
    def milliseconds(self) -> float:
        """Since the start, up to which it has been checked."""
        return 1000.0 * self._rerun.time

    @property
    def allowance_used(self) -> float:
        """The nearest that it has come to being refused, as a share."""
        return max(self.misses.peak, self.unexplained.peak, self.from_outside.peak)

    def check(self, window: EvidenceWindow) -> None:
        """The next one. Raises CheckFailedError, and is then of no more use."""
        simulation, racer, declared = self._rerun.simulation, self._racer, window.declared
        start = simulation.motion(SLOT)
        was_on_its_side = self._is_on_its_side
        traffic = self._traffic(window, start)
        touching = traffic.touching if Declared.CAR_NEAR in declared else []
        if self._rerun.time < 0.0:
            touching = [velocity for velocity in touching if velocity.length() > MOVING_SPEED]
        self._had_prop = Declared.PROP_NEAR in declared and (
            self._had_prop or self._surroundings.may_have_a_prop(start.position)
        )
        shoved = traffic.followed and (bool(touching) or window.end - self._knocked_at < SHOVE_TICKS + WINDOW_TICKS)
        crowded = Declared.CROWDED in declared and (shoved or bool(traffic.pushing))
        may_be_knocked = bool(touching) or self._had_prop or window.end - self._knocked_at < SHOVE_TICKS
        self._rerun.drive(window, traffic.slipstream, crowded, may_be_knocked)

        checked = simulation.motion(SLOT)
        sensor = simulation.impact_sensor(SLOT)
        hit = bool(sensor.crashes) and sensor.ticks_since_blow < 2 * WINDOW_TICKS
        if Declared.RESCUED in declared:
            difference = self._after_a_rescue(checked, window.motion)
        elif touching:
            difference = among_cars(start, checked, window.motion, touching, traffic.pushing)
        elif self._rerun.time > 0.0 and (is_crawling(start, checked) or was_on_its_side or self._is_on_its_side):
            difference = shaking(start, checked, window.motion)
        elif self._rerun.time > 0.0 and (self._had_prop or hit or self._settling or self._is_on_its_body):
            difference = among_things(start, checked, window.motion)
        else:
            difference = alone(checked, window.motion)
        knocked = difference.size > MIN_KNOCK and (bool(touching) or self._had_prop)
        if knocked or hit:
            self._knocked_at = window.end

        simulation.correct_motion(SLOT, window.motion)
        take_phases(racer.car, window.workings)
        made_a_split = self._note_split(window, checked)
        # Each window has its tolerance, so a player must not be able to have more of them.
        if not (is_usual_end(window.end) or made_a_split or Declared.RESCUED in declared):
            self.misses.charge(1.0, 0.0)
        self._charge(window, difference, knocked)
        self._settling = SETTLING_WINDOWS if knocked else max(0, self._settling - 1)
        disturbed = window.end - self._knocked_at < DISTURBED_TICKS
        self.offences += [CheckedOffence(offence, disturbed) for offence in racer.offences[len(self.offences) :]]

    @property
    def _is_on_its_body(self) -> bool:
        return self._racer.car.overturned or self._rerun.scraped

    @property
    def _is_on_its_side(self) -> bool:
        """A low car can drive on like that, with two wheels on the ground, and so it is not `overturned`."""
        car = self._racer.car
        wheels_down = sum(load > 0.0 for load in car.wheel_loads)  # On a loop or a wall, all four are.
        return car.up.z < TIPPED_UP and 0 < wheels_down <= 2

    def _traffic(self, window: EvidenceWindow, start: Motion) -> Traffic:
        """It is looked at only if the player claims something of it."""
        progress, seconds = self._racer.progress, 0.5 * window.ticks * DT
        middle = start.position + start.velocity * seconds
        distance = progress.distance + self._racer.road_speed * seconds
        own = SeenCar(middle, [start.velocity], reach_of(self._racer.car.settings), distance, progress.lateral, 0.0)
        claimed = window.declared & (Declared.CAR_NEAR | Declared.CROWDED) or self._rerun.in_slipstream
        others: list[SeenCar] = []
        if claimed or any(change.channel == SLIPSTREAM for change in window.changes):
            tick = self._first_tick + window.end - window.ticks // 2
            others += self._surroundings.cars_near(middle, tick, progress.course, self._member)
        return Traffic(others, own, progress.course)

    def _after_a_rescue(self, checked: Motion, reported: Motion) -> Difference:
        """The player's machine says where the car was found to be, which is not quite where it was put."""
        size = alone(checked, reported).size
        if size > MAX_RESCUE_ERROR:
            raise CheckFailedError("a reset did not leave the car standing in its place")
        return Difference(size, 0.0, max(0.0, reported.velocity.length() - checked.velocity.length()), size)

    def _charge(self, window: EvidenceWindow, difference: Difference, knocked: bool) -> None:
        seconds, unexplained = window.ticks * DT, difference.unexplained
        excused = knocked or self._settling
        miss = 0.0
        if difference.doubtful > TOLERANCE and (self._had_prop or not self._settling):
            miss = 1.0 if difference.doubtful > 0.5 * difference.size else PARTIAL_MISS
        if difference.size > TOLERANCE:
            spared = take_workings(self._racer.car, window.workings)
            unexplained += 0.0 if excused else spared
        self.misses.charge(miss, seconds)
        self.unexplained.charge(max(0.0, unexplained - TOLERANCE), seconds)
        self.from_outside.charge(difference.from_outside, seconds)

    def _note_split(self, window: EvidenceWindow, checked: Motion) -> bool:
        """Returns whether it made one. A knock may carry only one of the two cars over a gate."""
        progress, made, index = self._racer.progress, self._racer.splits, len(self.splits)
        progress = copy(progress)  # Far off the road, each `follow` can change what the next one finds.
        rescued = Declared.RESCUED in window.declared
        if not rescued:
            progress.follow(*window.motion.position)
        beyond = progress.distance - (index + 1) * progress.course.road.finish / SECTORS
        # The car is located only every few ticks, so a split may be noticed in the window after its own.
        span = 1000.0 * (window.ticks + UPDATE_TICKS) * DT  # ms
        has_made = index < len(made) and made[index] > self.milliseconds - span - SPLIT_TOLERANCE
        if not (has_made if rescued else beyond > -GATE_TOLERANCE):
            return False
        pace = 1000.0 / max(MOVING_SPEED, min(window.motion.velocity.length(), checked.velocity.length()))  # ms/m
        doubt = 2.0 * (window.motion.position - checked.position).length() * pace
        if has_made:
            time = made[index]
        else:
            since = min(max(0.0, beyond) * pace, span)
            time, doubt = round(self.milliseconds - since), doubt + since
        self.splits.append(CheckedSplit(time, SPLIT_TOLERANCE + round(min(doubt, span))))
        return True

    def pass_over(self, windows: Sequence[EvidenceWindow], splits: Sequence[int]) -> None:
        """Take these next windows on trust, and with them the splits so far. The last must be `can_resume_from`."""
        for window in windows:
            self._rerun.follow_controls(window)
        self._rerun.jump_to(windows[-1], splits)
        take_workings(self._racer.car, windows[-1].workings)
        take_phases(self._racer.car, windows[-1].workings)
        self.splits += [CheckedSplit(split, 0) for split in splits[len(self.splits) :]]
        self._settling = SETTLING_WINDOWS
        self._knocked_at = windows[-1].end

    def can_resume_from(self, window: EvidenceWindow, splits: int) -> bool:
        """Only on the road in the sector that is claimed, and at a speed that the car can reach."""
        progress, (distance, _) = self._racer.progress, window.place
        if not (is_usual_end(window.end) and is_usual_end(self._rerun.simulation.ticks)):
            return False
        if distance // (progress.course.road.finish / SECTORS) != splits or len(self.splits) > splits:
            return False
        road = progress.course.sample_at(distance)
        on_the_road = dist(window.motion.position, (road.x, road.y, road.z)) < road.left_edge + road.right_edge
        on_the_road = on_the_road and abs(window.place[1]) < road.left_edge + road.right_edge
        return on_the_road and window.motion.velocity.length() < top_speed(self._racer.car.settings)

    def close(self) -> None:
        self._rerun.close()
