"""Which half of the road a computer driver takes, to pass, to defend, or to leave room."""

from collections.abc import Callable
from math import sqrt

from physics.saving import Saveable

from .plan import Ahead, Plan
from .traffic import Way
from .view import RacerView

THINK_EVERY = 0.1  # s
SLOWEST = 5.0  # m/s that gaps are turned into seconds at, at least
IN_RANGE, IN_RANGE_SECONDS = 0.5, 2.5  # s behind a car, or s from catching it, at which a move is considered
FORESIGHT, FORESIGHT_STEP = 2.4, 0.3  # s; until a move would work within this long, it stays in the slipstream
PICK_UP = 2.0  # m/s^2 at which it expects either car to speed up
NOSE_IN, HOPE = 2.0, 2.5  # m of overlap that the most timid must foresee; and less for the boldest
HELD_THROTTLE, HELD_SPEED, HELD_FOR = 0.45, 0.8, 0.6  # shares of the pedal and of the speed that it could do; s
OUT_BRAKING = 0.16  # more of the grip that the boldest uses during a move
PRESSING = 0.03  # and while lining one up
MOST_PACE = 0.98  # of the grip, off the racing line
TOO_LATE = 1.5  # m/s over a lane's speed at which it can no longer move to it
PERSIST_FOR = 2.6  # s that a move is kept up without gaining or getting alongside
GAINING = 0.5  # m/s
SIZING_UP = 0.25  # share of each new look at the car ahead that goes into its idea of that car's pace
INSIDE_BONUS, CROSSING_COST = 2.0, 0.4  # m of overlap that the inside is worth; and less for each m to move across
THREAT = 0.45  # s behind at which a car is worth defending from
DEFEND_FROM = 2.5, 5.0  # s before the apex between which it may make its one move
DEFENDS, DEFEND_REST = 0.7, 12.0  # the chance that the boldest does; s before it thinks of it again
PRESSURE = 0.8  # s behind at which a car is felt
LEAVE_ROOM_FOR = 0.3  # s after the other car has gone
ABREAST_FOR = 1.3, 1.2  # s side by side after which the one behind gives way: the most timid, and more for the boldest
GIVING_WAY, GIVE_WAY_FOR = 0.2, 3.0  # of the grip and the throttle that it then gives up; s with no new move
COVERED = 1.0  # m to one side of the middle: a car there, and staying there, has shut that door


class Tactics(Saveable):
    VALUES = (
        "side", "extra_pace", "under_pressure", "_target", "_think_in", "_room_for", "_persist_for", "_held_for",
        "_abreast_for", "_rest_for", "_defend_in", "_their_share", "_defending",
    )  # fmt: skip

    def __init__(self, racer: RacerView, plan: Plan, aggression: float, chance: Callable[[], float]) -> None:
        self._racer, self._plan, self._aggression, self._chance = racer, plan, aggression, chance
        self.side = 0.0
        """A key of `Plan.lanes`."""
        self.extra_pace = 0.0
        self.under_pressure = False
        self._target: int | None = None  # the slot of the car that it is passing
        self._think_in = self._room_for = self._persist_for = self._held_for = 0.0
        self._abreast_for = self._rest_for = self._defend_in = 0.0
        self._their_share = 1.0  # of its own cornering speed, that the car ahead seems to keep to
        self._defending = -1  # a corner's number

    def update(self, way: Way, pace: float, dt: float) -> None:
        """`pace` is the share of the grip that it would use alone."""
        self._room_for = LEAVE_ROOM_FOR if way.beside else self._room_for - dt
        if way.beside:
            self.side, self._defending = -way.beside, -1
        self._think_in -= dt
        if self._think_in < 0.5 * dt:
            self._think_in = THINK_EVERY
            self._think(way, pace)

    def _think(self, way: Way, pace: float) -> None:
        racer, ahead = self._racer, way.ahead
        speed, corner = max(racer.road_speed, SLOWEST), self._plan.corners[self._plan.index(racer.distance)]
        chased_by = self._gap_to(way.behind) / speed if way.behind else PRESSURE
        self.under_pressure = chased_by < PRESSURE
        reach = max(IN_RANGE * speed + SLOWEST, IN_RANGE_SECONDS * (speed - ahead.road_speed)) if ahead else 0.0
        in_range = ahead if ahead and self._aggression and self._gap_to(ahead) < reach else None
        self._defend_in -= THINK_EVERY
        self._size_up(ahead, pace)
        # Held to another's speed where there is no need to slow, it has no closing speed to judge a move by.
        dawdling = speed < HELD_SPEED * self._plan.racing[self._plan.index(racer.distance)].speed * sqrt(pace)
        held = ahead and way.speed < speed + GAINING and racer.car.drivetrain.throttle < HELD_THROTTLE and dawdling
        self._held_for = self._held_for + THINK_EVERY if held else 0.0
        if self._target is not None and not self._still_on(racer.rival(self._target)):
            self._target = None
        # Two cars that stay abreast only slow each other, and block the road.
        self._abreast_for = self._abreast_for + THINK_EVERY if self._room_for > 0.0 else 0.0
        giving_way = way.trailing and self._abreast_for > ABREAST_FOR[0] + ABREAST_FOR[1] * self._aggression
        self._rest_for = GIVE_WAY_FOR if giving_way else self._rest_for - THINK_EVERY
        if giving_way:
            self._target, self.extra_pace = None, -GIVING_WAY * pace
            return
        if self._target is None and self._room_for <= 0.0:
            may_try = self._rest_for <= 0.0 and not racer.progress.sample.risky
            if in_range and may_try and (side := self._side_to_pass(in_range, pace, corner)):
                self._target = in_range.slot
                self.side = side
                self._persist_for = PERSIST_FOR
            else:
                self.side = self._side_to_hold(chased_by, corner, speed)
        if self._target is not None:
            self.extra_pace = self._aggression * OUT_BRAKING
        else:
            self.extra_pace = self._aggression * PRESSING if in_range else 0.0

    def _gap_to(self, other: RacerView) -> float:
        return abs(self._racer.lead_of(other)) - self._racer.half_along - other.half_along

    def _size_up(self, other: RacerView | None, pace: float) -> None:
        if not other:
            self._their_share = 1.0
        elif other.car.drivetrain.brake > 0.0:  # then it is going as fast as it dares
            own = self._plan.racing[self._plan.index(other.distance)].speed * sqrt(pace)
            self._their_share += SIZING_UP * (min(1.0, other.road_speed / own) - self._their_share)

    def _still_on(self, target: RacerView | None) -> bool:
        if not target:
            return False
        racer, gap = self._racer, self._gap_to(target)
        if racer.lead_of(target) < 0.0:
            return gap < 0.0
        in_the_way = abs(target.progress.lateral - racer.progress.lateral) < racer.half_across + target.half_across
        if gap < 0.0 or (racer.road_speed > target.road_speed + GAINING and not in_the_way):
            self._persist_for = max(self._persist_for, 0.5 * PERSIST_FOR)
        self._persist_for -= THINK_EVERY
        return self._persist_for > 0.0

    def _side_to_pass(self, other: RacerView, pace: float, corner: Ahead) -> float:
        """0 if no move would work yet."""
        racer, plan, gap = self._racer, self._plan, self._gap_to(other)
        index, bold = plan.index(racer.distance), sqrt(min(MOST_PACE, pace + OUT_BRAKING * self._aggression))
        scores = {}
        for side in (corner.side, -corner.side):
            lane = plan.lanes[side]
            if racer.road_speed > lane[index].speed * bold + TOO_LATE or self._is_shut(side, other):
                continue
            overlap = self._ground_gained(side, bold, other, sqrt(pace) * self._their_share) - gap
            if self._held_for > HELD_FOR or overlap > NOSE_IN - HOPE * self._aggression:
                across = abs(lane[index].lateral - racer.progress.lateral)
                scores[side] = overlap + INSIDE_BONUS * (side == corner.side) - CROSSING_COST * across
        return max(scores, key=scores.__getitem__, default=0.0)

    def _is_shut(self, side: float, other: RacerView) -> bool:
        plan, theirs = self._plan, other.progress.lateral
        soon = other.distance + other.road_speed  # in a second, by the racing line's swing
        swing = plan.racing[plan.index(soon)].lateral - plan.racing[plan.index(other.distance)].lateral
        return side * (theirs + 0.5 * swing) > COVERED

    def _ground_gained(self, side: float, own_scale: float, other: RacerView, their_scale: float) -> float:
        """The most m that it would make up on `other` in the next moments, in that lane."""
        plan, lane = self._plan, self._plan.lanes[side]
        here, speed, there, their_speed = self._racer.distance, self._racer.road_speed, other.distance, other.road_speed
        gained = most = 0.0
        for _ in range(round(FORESIGHT / FORESIGHT_STEP)):
            speed = min(speed + PICK_UP * FORESIGHT_STEP, lane[plan.index(here)].speed * own_scale)
            their_speed = min(
                their_speed + PICK_UP * FORESIGHT_STEP, plan.racing[plan.index(there)].speed * their_scale
            )
            here, there = here + speed * FORESIGHT_STEP, there + their_speed * FORESIGHT_STEP
            gained += (speed - their_speed) * FORESIGHT_STEP
            most = max(most, gained)
        return most

    def _side_to_hold(self, chased_by: float, corner: Ahead, speed: float) -> float:
        """The inside, from one move on the way to a corner until its apex; otherwise the racing line."""
        in_time = DEFEND_FROM[0] < corner.metres / speed < DEFEND_FROM[1]
        if chased_by < THREAT and in_time and self._defend_in <= 0.0:
            self._defend_in = DEFEND_REST
            self._defending = corner.number if self._chance() < DEFENDS * self._aggression**2 else -1
        if self._defending != corner.number:
            self._defending = -1
        return corner.side if self._defending >= 0 else 0.0
