"""A computer driver. It has the same Controls as a player, and nothing else."""

from math import inf, sqrt

from input.controls import NEUTRAL, Assists, Controls
from models.tracks.speeds import braking_limit

from . import controller, form
from .detour import Detour
from .driver import ThinkingDriver
from .form import Form, Mistake
from .plan import Plan
from .recovery import MAX_MANOEUVRING_SPEED, Recovery
from .seeded_random import SeededRandom
from .skill import Skill
from .tactics import MAX_OFF_LINE_PACE, Tactics
from .traffic import Corridor, find_corridor, stunt_speed
from .view import RacerView

LANE_CHANGE_RATE = 1.0  # m/s across the road, at rest
LANE_CHANGE_GAIN = 0.1  # m/s more for each m/s along the road
MAX_LANE_CHANGE_RATE = 3.5  # m/s
LANE_SETTLING_RATE = 2.5  # 1/s at which the remaining offset decays, as a lane change ends
OFF_LINE_TOLERANCE = 1.0  # m that the car may be off its lane before the driver slows
OFF_LINE_SLOWDOWN = 0.02  # share of its speed that it gives up for each m beyond the tolerance
MAX_OFF_LINE = 8.0  # m beyond which it slows no more
TURNING_ROUND_SPEED = 5.0  # m/s, while it faces the wrong way
LAUNCH_DISTANCE = 250.0  # m from the start over which even a gentle driver uses more throttle
ASTRAY_FACING = 0.7  # cosine of its heading to the road's
DETOUR_PACE = 0.6  # share of the grip, which leaves some for swerving and for the verge
REJOINED_DISTANCE = 1.0  # m from its line at which a detour ends
MANOEUVRING_DISTANCE = 14.0  # m from an obstacle, within which a slow car picks its way
SPIN_ASSISTS = Assists(anti_lock=False, traction_control=False, counter_steer=False)  # or a spin would be caught


class ComputerDriver(ThinkingDriver):
    VALUES = (
        "_plain_controls", "_lane_key", "_teleports", "_offset", "_offset_rate", "_friction", "_deceleration",
        "_detouring", "_in_a_tight_spot",
    )  # fmt: skip
    PARTS = ("tactics", "form", "_steering", "_recovery", "_random")

    def __init__(self, racer: RacerView, plan: Plan, skill: Skill, assists_off: int = 0) -> None:
        self._racer = racer
        self._plan = plan
        self._skill = skill
        self._assists_off = assists_off
        self._random = SeededRandom(skill.seed)
        self.tactics = Tactics(racer, plan, skill.aggression, self._random.random)
        self.form = Form(skill.nerves, self._random.random)
        self._steering = controller.SteeringController(racer)
        self._recovery = Recovery(racer)
        self._controls = NEUTRAL
        self._lane = plan.racing
        self._teleports = -1
        self._offset = 0.0  # m left of its lane
        self._offset_rate = 0.0  # m/s
        self._detouring = False  # from seeing an obstacle until it is back on its line
        self._in_a_tight_spot = False  # it is slow, and astray or beside an obstacle
        self._friction = 0.0  # of the front tyres, when `_deceleration` was last worked out
        self._deceleration = 0.0  # m/s²

    @property
    def _lane_key(self) -> float | None:
        return self._plan.key_of(self._lane)

    @_lane_key.setter
    def _lane_key(self, key: float | None) -> None:
        self._lane = self._plan.lane(key)

    def think(self, dt: float) -> None:
        self._controls = self._decide(dt)

    def _decide(self, dt: float) -> Controls:
        racer, car = self._racer, self._racer.car
        steering, limit, detour = self._steering_and_speed_limit(dt)
        waypoint = self._lane[self._plan.index(racer.distance)]
        max_throttle = 1.0 if waypoint.min_speed or self._in_a_tight_spot else self._usual_throttle()
        parked = racer.finish and not racer.progress.course.road.closed
        manoeuvre = None if parked else self._recovery.manoeuvre(steering, limit, max_throttle, detour, dt)
        resets, assists_off = self._recovery.resets, self._assists_off
        if manoeuvre:
            return manoeuvre._replace(assists_off=assists_off, resets=resets)
        if self.form.mistake is Mistake.SPIN:
            return Controls(1.0, 0.0, self.form.side, 1.0, assists_off=SPIN_ASSISTS.off_bits, resets=resets)
        throttle, brake = controller.pedals(car.speed, limit, steering, max_throttle)
        handbrake = 1.0 if waypoint.handbrake and not racer.neighbours else 0.0
        return Controls(throttle, brake, steering, handbrake, assists_off=assists_off, resets=resets)

    def _usual_throttle(self) -> float:
        if self.form.mistake is Mistake.SLOW_EXIT:
            return form.SLOW_EXIT_THROTTLE
        usual = self._skill.throttle
        launch_share = max(0.0, 1.0 - self._racer.distance / LAUNCH_DISTANCE)
        return min(1.0, usual + self.tactics.extra_pace + launch_share * (1.0 - usual))

    def _steering_and_speed_limit(self, dt: float) -> tuple[float, float, Detour | None]:
        """The share of the lock that it wants, its speed limit in m/s, and any detour to pick its way through."""
        racer, plan, tactics = self._racer, self._plan, self.tactics
        index = plan.index(racer.distance)
        lateral = racer.progress.lateral
        if racer.car.teleports != self._teleports:
            self._teleports = racer.car.teleports
            self._offset = lateral - self._lane[index].lateral
        steering = self._steering.steer(self._lane, self._offset, self._offset_rate, self._in_a_tight_spot, dt)
        usual_pace = self._skill.pace + self.form.pace
        pace = min(usual_pace + tactics.extra_pace, MAX_OFF_LINE_PACE if tactics.side else 1.0)
        wanted = plan.lane(tactics.side)[index].lateral if self._detouring else steering.lateral
        if self.form.mistake is Mistake.RUNNING_WIDE:
            pace += form.WIDE_EXTRA_PACE
            wanted = self._run_wide(wanted)
        if self._detouring and not self._lane[index].min_speed:
            pace = min(pace, DETOUR_PACE) * min(1.0, controller.radius_share(self._lane[index], self._offset))
        limit = controller.lane_speed(self._lane, racer) * sqrt(pace)

        corridor = self._find_corridor(wanted) if racer.neighbours else Corridor(wanted, inf)
        tactics.update(corridor, usual_pace, dt)
        if self._skill.nerves:
            has_room = not (corridor.alongside or corridor.detour or racer.progress.sample.risky)
            self.form.update(plan.corners[index], racer.car.speed, tactics.under_pressure, has_room, dt)
        close_detour = self._choose_path(corridor, index, steering.lateral, dt)
        off_line = min(MAX_OFF_LINE, max(0.0, abs(lateral - steering.lateral) - OFF_LINE_TOLERANCE))
        limit = TURNING_ROUND_SPEED if steering.backwards else limit * (1.0 - OFF_LINE_SLOWDOWN * off_line)
        limit = min(corridor.moving_limit if close_detour and not close_detour.shut else corridor.speed_limit, limit)
        if self._lane[index].min_speed and not steering.backwards:
            limit = stunt_speed(racer, self._lane[index], corridor, limit)
        return steering.share, limit, close_detour

    def _choose_path(self, corridor: Corridor, index: int, lane_lateral: float, dt: float) -> Detour | None:
        """Sets its lane and its offset from it. Returns the detour, if that is near enough to pick its way through."""
        racer, detour, lateral = self._racer, corridor.detour, self._racer.progress.lateral
        lane = self._plan.lane(self.tactics.side)
        # After a detour it moves back to its line before it follows it, since the line may be swinging towards a wall.
        rejoining = self._detouring and abs(lane[index].lateral - lateral) > REJOINED_DISTANCE
        self._detouring = detour is not None or rejoining
        slow = racer.car.speed < MAX_MANOEUVRING_SPEED
        close_detour = detour if slow and detour and racer.lead_of(detour.obstacles[0]) < MANOEUVRING_DISTANCE else None
        self._in_a_tight_spot = slow and (close_detour is not None or self._is_astray())
        if close_detour:
            self._offset, self._offset_rate = close_detour.lateral_from(lateral) - lane_lateral, 0.0
        else:
            self._move_across(corridor.lateral - lane_lateral, dt)
        if self._detouring:
            lane = self._plan.middle
        if lane is not self._lane:
            self._offset += self._lane[index].lateral - lane[index].lateral
            self._lane = lane
        return close_detour

    def _is_astray(self) -> bool:
        """Whether it points well away from the road's direction, or is off the road."""
        progress = self._racer.progress
        on_the_road = -progress.sample.right_edge < progress.lateral < progress.sample.left_edge
        return self._racer.facing < ASTRAY_FACING or not on_the_road

    def _find_corridor(self, wanted: float) -> Corridor:
        car = self._racer.car
        if car.tyres[0].friction != self._friction:
            self._friction = car.tyres[0].friction
            self._deceleration = braking_limit(car.settings, self._friction)
        return find_corridor(self._racer, self._plan, self._lane, wanted, self._deceleration)

    def _run_wide(self, lateral: float) -> float:
        here = self._racer.progress.sample
        return max(-here.right_edge, min(here.left_edge, lateral - self.form.side * form.WIDE_DISTANCE))

    def _move_across(self, offset: float, dt: float) -> None:
        max_rate = min(MAX_LANE_CHANGE_RATE, LANE_CHANGE_RATE + LANE_CHANGE_GAIN * abs(self._racer.car.speed))
        self._offset_rate = controller.clamp_magnitude(LANE_SETTLING_RATE * (offset - self._offset), max_rate)
        self._offset += self._offset_rate * dt
