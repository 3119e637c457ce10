"""Which half of the road a computer driver takes, to pass, to defend, or to leave room."""

from collections.abc import Callable
from math import sqrt

from physics.saving import Saveable

from .plan import NextCorner, Plan
from .traffic import Corridor
from .view import RacerView

DECISION_SECONDS = 0.1  # between decisions
MIN_GAP_SPEED = 5.0  # m/s; the lowest speed used to turn a distance into a time
MIN_CLOSING_SPEED = 0.5  # m/s that counts as gaining on a car

# It considers a pass when it is close behind a car, or is about to catch it.
ATTACK_GAP_SECONDS = 0.5
ATTACK_GAP_MARGIN = 5.0  # m added to that gap
ATTACK_CATCH_SECONDS = 2.5

# It stays in the slipstream until a short prediction says that a pass would get it alongside.
PREDICTION_SECONDS = 2.4
PREDICTION_STEP_SECONDS = 0.3
PREDICTED_ACCELERATION = 2.0  # m/s², of either car
REQUIRED_OVERLAP = 2.0  # m that the prediction must show, at no aggression
AGGRESSION_OVERLAP_DISCOUNT = 2.5  # m less, at full aggression
RIVAL_SPEED_SMOOTHING = 0.25  # weight of each new sample in its estimate of the car ahead's cornering speed

# A driver that is held up has no closing speed to predict from, so after a while it pulls out anyway.
HELD_UP_THROTTLE = 0.45  # share of the pedal
HELD_UP_SPEED_SHARE = 0.8  # of the speed that it would do alone
HELD_UP_SECONDS = 0.6

MAX_LANE_ENTRY_OVERSPEED = 1.5  # m/s over a lane's speed, beyond which it is too late to move there
BLOCKING_OFFSET = 1.0  # m from the centre of the road at which a car blocks that side
INSIDE_BONUS = 2.0  # m of overlap that the inside of the next corner is worth
CROSSING_COST = 0.4  # m of overlap that it gives up for each m that it must move across
PASS_TIMEOUT_SECONDS = 2.6  # without gaining or getting alongside
PASSING_EXTRA_PACE = 0.16  # share of the grip, at full aggression
CHASING_EXTRA_PACE = 0.03  # share of the grip, at full aggression, while it lines up a pass
MAX_OFF_LINE_PACE = 0.98  # share of the grip

PRESSURE_GAP_SECONDS = 0.8  # a car closer behind than this makes mistakes more likely
DEFEND_GAP_SECONDS = 0.45  # a car closer behind than this is worth defending from
DEFEND_EARLIEST_SECONDS = 5.0  # before the apex
DEFEND_LATEST_SECONDS = 2.5  # before the apex
DEFEND_CHANCE = 0.7  # at full aggression
DEFEND_COOLDOWN_SECONDS = 12.0
NO_CORNER = -1

LEAVE_ROOM_SECONDS = 0.3  # after the car alongside has gone
# Two cars that stay abreast slow each other and block the road, so the one behind yields.
YIELD_AFTER_SECONDS = 1.3  # side by side, at no aggression
AGGRESSION_YIELD_DELAY_SECONDS = 1.2  # longer, at full aggression
YIELD_PACE_LOSS = 0.2  # share of its pace
YIELD_COOLDOWN_SECONDS = 3.0  # before it tries another pass


class Tactics(Saveable):
    VALUES = (
        "side", "extra_pace", "under_pressure", "_target", "_next_decision_in", "_leave_room_for", "_pass_time_left",
        "_held_up_for", "_abreast_for", "_pass_cooldown", "_defend_cooldown", "_rival_speed_ratio", "_defended_corner",
    )  # fmt: skip

    def __init__(self, racer: RacerView, plan: Plan, aggression: float, chance: Callable[[], float]) -> None:
        self._racer = racer
        self._plan = plan
        self._aggression = aggression
        self._chance = chance
        self.side = 0.0
        """A key of `Plan.lanes`."""
        self.extra_pace = 0.0
        """To add to its usual share of the grip, and to its throttle."""
        self.under_pressure = False
        self._target: int | None = None  # the slot of the car that it is passing
        self._next_decision_in = 0.0  # s
        self._leave_room_for = 0.0  # s
        self._pass_time_left = 0.0  # s
        self._held_up_for = 0.0  # s
        self._abreast_for = 0.0  # s
        self._pass_cooldown = 0.0  # s
        self._defend_cooldown = 0.0  # s
        self._rival_speed_ratio = 1.0  # the car ahead's cornering speed over its own, as estimated
        self._defended_corner = NO_CORNER

    def update(self, corridor: Corridor, pace: float, dt: float) -> None:
        """`pace` is the share of the grip that it would use alone."""
        if corridor.alongside:
            self._leave_room_for = LEAVE_ROOM_SECONDS
            self.side = -corridor.alongside
            self._defended_corner = NO_CORNER
        else:
            self._leave_room_for -= dt
        self._next_decision_in -= dt
        if self._next_decision_in < 0.5 * dt:
            self._next_decision_in = DECISION_SECONDS
            self._decide(corridor, pace)

    def _decide(self, corridor: Corridor, pace: float) -> None:
        racer, ahead = self._racer, corridor.ahead
        speed = max(racer.road_speed, MIN_GAP_SPEED)
        corner = self._plan.corners[self._plan.index(racer.distance)]
        seconds_behind = self._gap_to(corridor.behind) / speed if corridor.behind else PRESSURE_GAP_SECONDS
        self.under_pressure = seconds_behind < PRESSURE_GAP_SECONDS
        in_range = ahead if ahead and self._is_in_attack_range(ahead, speed) else None
        self._defend_cooldown -= DECISION_SECONDS
        self._estimate_rival_speed(ahead, pace)
        held_up = ahead and self._is_held_up(corridor, speed, pace)
        self._held_up_for = self._held_up_for + DECISION_SECONDS if held_up else 0.0
        if self._target is not None and not self._keep_passing(racer.rival(self._target)):
            self._target = None

        self._abreast_for = self._abreast_for + DECISION_SECONDS if self._leave_room_for > 0.0 else 0.0
        yield_after = YIELD_AFTER_SECONDS + AGGRESSION_YIELD_DELAY_SECONDS * self._aggression
        if corridor.trailing and self._abreast_for > yield_after:
            self._pass_cooldown = YIELD_COOLDOWN_SECONDS
            self._target = None
            self.extra_pace = -YIELD_PACE_LOSS * pace
            return
        self._pass_cooldown -= DECISION_SECONDS

        if self._target is None and self._leave_room_for <= 0.0:
            may_pass = self._pass_cooldown <= 0.0 and not racer.progress.sample.risky
            if in_range and may_pass and (side := self._side_to_pass(in_range, pace, corner)):
                self._target = in_range.slot
                self.side = side
                self._pass_time_left = PASS_TIMEOUT_SECONDS
            else:
                self.side = self._side_to_defend(seconds_behind, corner, speed)
        if self._target is not None:
            self.extra_pace = self._aggression * PASSING_EXTRA_PACE
        else:
            self.extra_pace = self._aggression * CHASING_EXTRA_PACE if in_range else 0.0

    def _gap_to(self, other: RacerView) -> float:
        """Metres from nose to tail, which are negative if the cars overlap."""
        return abs(self._racer.lead_of(other)) - self._racer.half_along - other.half_along

    def _is_in_attack_range(self, other: RacerView, speed: float) -> bool:
        reach = max(ATTACK_GAP_SECONDS * speed + ATTACK_GAP_MARGIN, ATTACK_CATCH_SECONDS * (speed - other.road_speed))
        return self._aggression != 0.0 and self._gap_to(other) < reach

    def _is_held_up(self, corridor: Corridor, speed: float, pace: float) -> bool:
        racer, plan = self._racer, self._plan
        return (
            corridor.speed_limit < speed + MIN_CLOSING_SPEED
            and racer.car.drivetrain.throttle < HELD_UP_THROTTLE
            and speed < HELD_UP_SPEED_SHARE * plan.racing[plan.index(racer.distance)].speed * sqrt(pace)
        )

    def _estimate_rival_speed(self, other: RacerView | None, pace: float) -> None:
        if not other:
            self._rival_speed_ratio = 1.0
        elif other.car.drivetrain.brake > 0.0:  # a car that is braking is going as fast as its driver dares
            own_speed = self._plan.racing[self._plan.index(other.distance)].speed * sqrt(pace)
            ratio = min(1.0, other.road_speed / own_speed)
            self._rival_speed_ratio += RIVAL_SPEED_SMOOTHING * (ratio - self._rival_speed_ratio)

    def _keep_passing(self, target: RacerView | None) -> bool:
        """Runs down the pass's timer, and says whether the pass goes on."""
        if not target:
            return False
        racer = self._racer
        overlapping = self._gap_to(target) < 0.0
        if racer.lead_of(target) < 0.0:
            return overlapping
        in_path = abs(target.progress.lateral - racer.progress.lateral) < racer.half_across + target.half_across
        if overlapping or (racer.road_speed > target.road_speed + MIN_CLOSING_SPEED and not in_path):
            self._pass_time_left = max(self._pass_time_left, 0.5 * PASS_TIMEOUT_SECONDS)
        self._pass_time_left -= DECISION_SECONDS
        return self._pass_time_left > 0.0

    def _side_to_pass(self, other: RacerView, pace: float, corner: NextCorner) -> float:
        """1 for the left, -1 for the right, or 0 if no pass would work yet."""
        racer, plan = self._racer, self._plan
        gap = self._gap_to(other)
        index = plan.index(racer.distance)
        own_scale = sqrt(min(MAX_OFF_LINE_PACE, pace + PASSING_EXTRA_PACE * self._aggression))
        their_scale = sqrt(pace) * self._rival_speed_ratio
        required_overlap = REQUIRED_OVERLAP - AGGRESSION_OVERLAP_DISCOUNT * self._aggression
        scores = {}
        for side in (corner.side, -corner.side):
            waypoint = plan.lanes[side][index]
            too_fast = racer.road_speed > waypoint.speed * own_scale + MAX_LANE_ENTRY_OVERSPEED
            if too_fast or self._is_blocked(side, other):
                continue
            overlap = self._predicted_gain(side, own_scale, other, their_scale) - gap
            if self._held_up_for > HELD_UP_SECONDS or overlap > required_overlap:
                bonus = INSIDE_BONUS if side == corner.side else 0.0
                scores[side] = overlap + bonus - CROSSING_COST * abs(waypoint.lateral - racer.progress.lateral)
        return max(scores, key=scores.__getitem__, default=0.0)

    def _is_blocked(self, side: float, other: RacerView) -> bool:
        """Expects `other` to move across by half as much as the racing line does in the next second."""
        plan = self._plan
        in_a_second = other.distance + other.road_speed
        shift = plan.racing[plan.index(in_a_second)].lateral - plan.racing[plan.index(other.distance)].lateral
        return side * (other.progress.lateral + 0.5 * shift) > BLOCKING_OFFSET

    def _predicted_gain(self, side: float, own_scale: float, other: RacerView, their_scale: float) -> float:
        """The most metres that it would gain on `other` in that lane. Each scale multiplies a lane's speeds."""
        plan = self._plan
        lane = plan.lanes[side]
        distance, speed = self._racer.distance, self._racer.road_speed
        their_distance, their_speed = other.distance, other.road_speed
        speed_step = PREDICTED_ACCELERATION * PREDICTION_STEP_SECONDS
        gain = best_gain = 0.0
        for _ in range(round(PREDICTION_SECONDS / PREDICTION_STEP_SECONDS)):
            speed = min(speed + speed_step, lane[plan.index(distance)].speed * own_scale)
            their_speed = min(their_speed + speed_step, plan.racing[plan.index(their_distance)].speed * their_scale)
            distance += speed * PREDICTION_STEP_SECONDS
            their_distance += their_speed * PREDICTION_STEP_SECONDS
            gain += (speed - their_speed) * PREDICTION_STEP_SECONDS
            best_gain = max(best_gain, gain)
        return best_gain

    def _side_to_defend(self, seconds_behind: float, corner: NextCorner, speed: float) -> float:
        """The inside, from its one defensive move until that corner's apex; otherwise 0, the racing line."""
        in_time = DEFEND_LATEST_SECONDS < corner.distance_to_apex / speed < DEFEND_EARLIEST_SECONDS
        if seconds_behind < DEFEND_GAP_SECONDS and in_time and self._defend_cooldown <= 0.0:
            self._defend_cooldown = DEFEND_COOLDOWN_SECONDS
            defends = self._chance() < DEFEND_CHANCE * self._aggression**2
            self._defended_corner = corner.number if defends else NO_CORNER
        if self._defended_corner != corner.number:
            self._defended_corner = NO_CORNER
        return 0.0 if self._defended_corner == NO_CORNER else corner.side
