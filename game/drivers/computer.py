"""A computer driver. It has the same Controls as a player, and nothing else."""

from math import copysign, inf, sqrt

from input.controls import NEUTRAL, NO_ASSISTS, Controls
from models.tracks.speeds import braking_limit
from physics.saving import Saveable, Saved

from . import controller, form
from .driver import Driver
from .form import Form, Mistake
from .plan import Plan
from .recovery import Recovery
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
REVERSING_PEDAL = 0.7  # share of the brake pedal, which drives a stopped car backwards


class ComputerDriver(Saveable, Driver):
    VALUES = ("_plain_controls", "_lane_key", "_teleports", "_offset", "_offset_rate", "_friction", "_deceleration")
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
        self._friction = 0.0  # of the front tyres, when `_deceleration` was last worked out
        self._deceleration = 0.0  # m/s²

    @property
    def _plain_controls(self) -> Saved:
        return tuple(self._controls)

    @_plain_controls.setter
    def _plain_controls(self, values: Saved) -> None:
        self._controls = Controls._make(values)

    @property
    def _lane_key(self) -> float | None:
        return self._plan.key_of(self._lane)

    @_lane_key.setter
    def _lane_key(self, key: float | None) -> None:
        self._lane = self._plan.lane(key)

    def controls(self, tick: int) -> Controls:
        return self._controls

    def think(self, dt: float) -> None:
        self._controls = self._decide(dt)

    def _decide(self, dt: float) -> Controls:
        racer, skill, car = self._racer, self._skill, self._racer.car
        steering, limit = self._steering_and_speed_limit(dt)
        resets = self._recovery.resets
        assists_off = self._assists_off
        mistake = self.form.mistake
        parked = racer.finish and not racer.progress.course.road.closed
        if not parked and self._recovery.should_reverse(limit < controller.STOPPED_SPEED, dt):
            return Controls(
                brake=REVERSING_PEDAL, steer=-copysign(1.0, steering), assists_off=assists_off, resets=resets
            )
        if mistake is Mistake.SPIN:
            return Controls(1.0, 0.0, self.form.side, 1.0, assists_off=NO_ASSISTS.off_bits, resets=resets)
        launch_share = max(0.0, 1.0 - racer.distance / LAUNCH_DISTANCE)
        extra_throttle = self.tactics.extra_pace + launch_share * (1.0 - skill.throttle)
        max_throttle = (
            form.SLOW_EXIT_THROTTLE if mistake is Mistake.SLOW_EXIT else min(1.0, skill.throttle + extra_throttle)
        )
        waypoint = self._lane[self._plan.index(racer.distance)]
        if waypoint.min_speed:
            max_throttle = 1.0
        throttle, brake = controller.pedals(car.speed, limit, steering, max_throttle)
        handbrake = 1.0 if waypoint.handbrake and not racer.neighbours else 0.0
        return Controls(throttle, brake, steering, handbrake, assists_off=assists_off, resets=resets)

    def _steering_and_speed_limit(self, dt: float) -> tuple[float, float]:
        """The share of the lock that it wants, and its speed limit in m/s."""
        racer, plan, tactics = self._racer, self._plan, self.tactics
        index = plan.index(racer.distance)
        lateral = racer.progress.lateral
        if racer.car.teleports != self._teleports:
            self._teleports = racer.car.teleports
            self._offset = lateral - self._lane[index].lateral
        steering = self._steering.steer(self._lane, self._offset, self._offset_rate, dt)
        usual_pace = self._skill.pace + self.form.pace
        pace = min(usual_pace + tactics.extra_pace, MAX_OFF_LINE_PACE if tactics.side else 1.0)
        wanted = steering.lateral
        if self.form.mistake is Mistake.RUNNING_WIDE:
            pace += form.WIDE_EXTRA_PACE
            wanted = self._run_wide(wanted)
        limit = controller.lane_speed(self._lane, racer) * sqrt(pace)

        corridor = self._find_corridor(wanted) if racer.neighbours else Corridor(wanted, inf)
        tactics.update(corridor, usual_pace, dt)
        if self._skill.nerves:
            has_room = not (corridor.alongside or racer.progress.sample.risky)
            self.form.update(plan.corners[index], racer.car.speed, tactics.under_pressure, has_room, dt)
        self._move_across(corridor.lateral - steering.lateral, dt)
        lane = plan.lane(None if corridor.detouring else tactics.side)
        if lane is not self._lane:
            self._offset += self._lane[index].lateral - lane[index].lateral
            self._lane = lane
        off_line = min(MAX_OFF_LINE, max(0.0, abs(lateral - steering.lateral) - OFF_LINE_TOLERANCE))
        limit = TURNING_ROUND_SPEED if steering.backwards else limit * (1.0 - OFF_LINE_SLOWDOWN * off_line)
        limit = min(corridor.speed_limit, limit)
        if self._lane[index].min_speed and not steering.backwards:
            limit = stunt_speed(racer, self._lane[index], corridor, limit)
        return steering.share, limit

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
