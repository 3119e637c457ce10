"""Follows one run window by window: drives it again, compares, and keeps its true splits and offences."""

from collections.abc import Sequence
from copy import copy
from math import inf
from typing import NamedTuple

from game.course.progress import Progress
from game.race.config import RaceConfig
from game.race.laps import SECTORS
from game.race.par import par_for
from game.race.penalties import Offence
from game.race.race import AfterTick
from game.race.racer import TIPPED_UP
from game.race.short_cuts import SHOVE_TICKS
from physics.motion import Motion
from physics.settings import DT, GRAVITY, TICK_RATE, UPDATE_TICKS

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
CLEAN_SPLIT_TOLERANCE = 0.6  # ms from the exact time, nearly all for its rounding, when the two cars agree at the gate
CLEAN_SPLIT_SPEED = 10.0  # m/s along the road; a slower car's time is less sure
GATE_TOLERANCE = 0.001  # m
DISTURBED_TICKS = 10 * TICK_RATE  # after the cars have differed, in which the two judges may come to differ a little
# A check can resume only from a state that gives no advantage over an honest lap.
RESUME_PACE = 1.02  # times the speed of a lap that uses all of the grip
RESUME_HEIGHT = 1.5  # m above the road, beyond which a car's height counts as the speed that it would fall to
RESUME_SPIN = 3.0  # rad/s


class CheckedSplit(NamedTuple):
    time: float  # ms
    tolerance: float  # ms


class CheckedOffence(NamedTuple):
    offence: Offence  # with the penalty that it would have in a race
    disturbed: bool  # The two cars had lately differed.


class CheckedDrive:
    """Always `close` it."""

    def __init__(self, config: RaceConfig, surroundings: Surroundings, after_tick: AfterTick | None = None) -> None:
        """`config` is the player's. `after_tick` is given the race in which their car is driven again."""
        self._rerun = Rerun(config, after_tick)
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
        self._differed_at = -inf  # tick
        self._last_error = 0.0  # m between the two cars after the last window; inf if it was out of tolerance

    @property
    def milliseconds(self) -> float:
        """Since the start, up to which it has been checked."""
        return 1000.0 * self._rerun.time

    @property
    def allowance_used(self) -> float:
        """The nearest that it has come to being refused, as a share."""
        return max(self.misses.peak, self.unexplained.peak, self.from_outside.peak)

    def check(self, window: EvidenceWindow) -> float:
        """The next one. Returns the size of its Difference. Raises CheckFailedError, and is then of no more use."""
        simulation, racer, declared = self._rerun.simulation, self._racer, window.declared
        start = simulation.motion(SLOT)
        was_on_its_side = self._is_on_its_side
        traffic = self._traffic(window, start)
        touching = traffic.touching if Declared.CAR_NEAR in declared else []
        if self._rerun.time < 0.0:
            touching = [velocity for velocity in touching if velocity.length() > MOVING_SPEED]
        self._had_prop = Declared.PROP_NEAR in declared and self._surroundings.may_have_a_prop(window, self._had_prop)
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
        elif self._rerun.is_under_way and (self._had_prop or hit or self._settling or self._is_on_its_body):
            difference = among_things(start, checked, window.motion)
        else:
            difference = alone(checked, window.motion)
        knocked = difference.size > MIN_KNOCK and (bool(touching) or self._had_prop)
        if knocked or hit:
            self._knocked_at = window.end
        if difference.size > MIN_KNOCK or touching:
            self._differed_at = window.end

        simulation.correct_motion(SLOT, window.motion)
        take_phases(racer.car, window.workings)
        agrees = difference.size <= TOLERANCE and Declared.RESCUED not in declared
        error = (window.motion.position - checked.position).length() if agrees else inf
        made_a_split = self._note_split(window, checked, max(error, self._last_error))
        self._last_error = error
        # Each window has its tolerance, so a player must not be able to have more of them.
        if not (is_usual_end(window.end) or made_a_split or Declared.RESCUED in declared):
            self.misses.charge(1.0, 0.0)
        self._charge(window, difference, knocked)
        self._settling = SETTLING_WINDOWS if knocked else max(0, self._settling - 1)
        disturbed = window.end - self._differed_at < DISTURBED_TICKS
        self.offences += [CheckedOffence(offence, disturbed) for offence in racer.offences[len(self.offences) :]]
        return difference.size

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
            others += self._surroundings.cars_near(middle, window.end - window.ticks // 2, progress.course)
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

    def _note_split(self, window: EvidenceWindow, checked: Motion, error: float) -> bool:
        """Returns whether it made one. A knock may carry only one of the two cars over a gate.

        `error` is the most m that they have been apart at the ends of this window and the last, if they have agreed.
        """
        progress, made, index = self._racer.progress, self._racer.splits, len(self.splits)
        progress = copy(progress)  # Far off the road, each `follow` can change what the next one finds.
        rescued = Declared.RESCUED in window.declared
        if not rescued:
            progress.follow(*window.motion.position)
        beyond = progress.distance - (index + 1) * progress.course.road.finish / SECTORS
        # The car is located only every few ticks, so a split may be noticed in the window after its own.
        span = 1000.0 * (window.ticks + UPDATE_TICKS) * DT  # ms
        has_made = index < len(made) and made[index] > self.milliseconds - span - SPLIT_TOLERANCE
        # While the two cars agree, the checker's own is the surer guide, since it was located when the player's was.
        if not (has_made if rescued else beyond > -GATE_TOLERANCE or (has_made and error < inf)):
            return False
        if has_made and error < inf and self._racer.road_speed > CLEAN_SPLIT_SPEED and index == len(made) - 1:
            doubt = 2000.0 * error / self._racer.road_speed
            self.splits.append(CheckedSplit(self._racer.exact_split, CLEAN_SPLIT_TOLERANCE + doubt))
            return True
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
        self._knocked_at = self._differed_at = windows[-1].end
        self._last_error = inf

    def can_resume_from(self, window: EvidenceWindow, splits: int, pace: float = RESUME_PACE) -> bool:
        """Only on the course in the sector that is claimed, and no faster than that `pace` would be there."""
        course, (position, _, velocity, spin) = self._racer.progress.course, window.motion
        sector = course.road.finish / SECTORS  # m
        if not is_usual_end(window.end) or len(self.splits) > splits or abs(window.place[0] / sector - splits) > 2.0:
            return False
        progress = Progress(course, *window.place)
        progress.follow(*position)
        in_its_place = progress.on_course and abs(progress.distance - window.place[0]) < course.spacing
        if not in_its_place or progress.distance // sector != splits or spin.length() > RESUME_SPIN:
            return False
        height = max(0.0, position.z - progress.sample.z - RESUME_HEIGHT)
        best_speed = par_for(course.route, self._racer.car.settings).best_speed_at(progress.distance)
        return velocity.length_squared() + 2.0 * GRAVITY * height < (pace * best_speed) ** 2

    def close(self) -> None:
        self._rerun.close()
