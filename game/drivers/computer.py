"""A computer driver. It has the same Controls as a player, and nothing else."""

from math import copysign, inf, sqrt

from input.controls import NO_ASSISTS, Controls
from models.tracks.speeds import braking_limit
from physics.saving import Saveable

from . import controller, form
from .form import Form, Mistake
from .plan import Plan
from .recovery import Recovery
from .seeded_random import SeededRandom
from .skill import Skill
from .tactics import MOST_PACE, Tactics
from .traffic import Way, find_way, speed_for_a_stunt
from .view import RacerView

LANE_CHANGE = 1.0, 0.1, 3.5  # m/s across the road: at rest, more for each m/s along it, and at most
SETTLING = 2.5  # 1/s at which the last of a lane change is made
OFF_LINE_CAUTION, OFF_LINE_SLACK, FAR_OFF_LINE = 0.02, 1.0, 8.0  # of its speed for each m off its lane, past; up to
TURNING_SPEED = 5.0  # m/s, facing the wrong way
GETAWAY = 250.0  # m from the start
BACKING = 0.7  # of the pedal


class ComputerDriver(Saveable):
    VALUES = (
        "_lane",
        "_teleports",
        "_offset",
        "_offset_rate",
        "_braking",
        "_surface",
    )
    PARTS = (
        "tactics",
        "form",
        "_hands",
        "_recovery",
        "_dice",
    )

    def __init__(self, racer: RacerView, plan: Plan, skill: Skill, assists_off: int = 0) -> None:
        self._racer, self._plan, self._skill, self._assists_off = racer, plan, skill, assists_off
        self._dice = SeededRandom(skill.seed)
        chance = self._dice.roll
        self.tactics, self.form = Tactics(racer, plan, skill.aggression, chance), Form(skill.nerves, chance)
        self._hands, self._recovery = controller.SteeringController(racer), Recovery(racer)
        self._lane, self._teleports = plan.racing, -1
        self._offset = self._offset_rate = 0.0  # m left of its lane, and m/s
        self._braking = braking_limit(racer.car.settings, racer.car.tyres[0].friction)
        self._surface = racer.car.tyres[0].surface

    def decide(self, dt: float) -> Controls:
        racer, skill, car = self._racer, self._skill, self._racer.car
        steering, limit = self.choose_course(dt)
        resets, assists_off, mistake = self._recovery.resets, self._assists_off, self.form.mistake
        parked = racer.finish and not racer.progress.course.road.closed
        if not parked and self._recovery.is_backing(limit < controller.STOPPED, dt):
            return Controls(brake=BACKING, steer=-copysign(1.0, steering), assists_off=assists_off, resets=resets)
        if mistake is Mistake.SPIN:
            return Controls(1.0, 0.0, self.form.side, 1.0, assists_off=NO_ASSISTS.off_bits, resets=resets)
        # Anyone can floor it off the grid.
        keenness = self.tactics.extra_pace + max(0.0, 1.0 - racer.distance / GETAWAY) * (1.0 - skill.throttle)
        most = form.SLOW_EXIT_THROTTLE if mistake is Mistake.SLOW_EXIT else min(1.0, skill.throttle + keenness)
        waypoint = self._lane[self._plan.index(racer.distance)]
        if waypoint.least:
            most = 1.0
        throttle, brake = controller.pedals(car.speed, limit, steering, most)
        handbrake = float(waypoint.handbrake and not racer.neighbours)
        return Controls(throttle, brake, steering, handbrake, assists_off=assists_off, resets=resets)

    def choose_course(self, dt: float) -> tuple[float, float]:
        """The share of the lock that it wants, and the most m/s."""
        racer, plan, tactics = self._racer, self._plan, self.tactics
        index, lateral = plan.index(racer.distance), racer.progress.lateral
        if racer.car.teleports != self._teleports:
            self._teleports, self._offset = racer.car.teleports, lateral - self._lane[index].lateral
        steering = self._hands.steer(self._lane, self._offset, self._offset_rate, dt)
        usual_pace = self._skill.pace + self.form.pace
        pace = min(usual_pace + tactics.extra_pace, MOST_PACE if tactics.side else 1.0)
        wanted = steering.lateral
        if self.form.mistake is Mistake.RUNNING_WIDE:
            pace, wanted = pace + form.WIDE_PACE, self._run_wide(wanted)
        limit = controller.lane_speed(self._lane, racer) * sqrt(pace)

        way = self._find_way(wanted) if racer.neighbours else Way(wanted, inf)
        tactics.update(way, usual_pace, dt)
        if self._skill.nerves:
            has_room = not (way.beside or racer.progress.sample.risky)
            self.form.update(plan.corners[index], racer.car.speed, tactics.under_pressure, has_room, dt)
        self._move_across(way.lateral - steering.lateral, dt)
        lane = plan.middle if way.rounding else plan.lanes[tactics.side] if tactics.side else plan.racing
        if lane is not self._lane:
            self._offset += self._lane[index].lateral - lane[index].lateral
            self._lane = lane
        astray = min(FAR_OFF_LINE, max(0.0, abs(lateral - steering.lateral) - OFF_LINE_SLACK))
        limit = min(way.speed, TURNING_SPEED if steering.backwards else limit * (1.0 - OFF_LINE_CAUTION * astray))
        if self._lane[index].least and not steering.backwards:
            limit = speed_for_a_stunt(racer, self._lane[index], way, limit)
        return steering.share, limit

    def _find_way(self, wanted: float) -> Way:
        car = self._racer.car
        if car.tyres[0].surface is not self._surface:
            self._surface, self._braking = car.tyres[0].surface, braking_limit(car.settings, car.tyres[0].friction)
        return find_way(self._racer, self._plan, self._lane, wanted, self._braking)

    def _run_wide(self, lateral: float) -> float:
        here = self._racer.progress.sample
        return max(-here.right_edge, min(here.left_edge, lateral - self.form.side * form.WIDE_BY))

    def _move_across(self, offset: float, dt: float) -> None:
        at_rest, per_speed, most = LANE_CHANGE
        most = min(most, at_rest + per_speed * abs(self._racer.car.speed))
        self._offset_rate = controller.within(SETTLING * (offset - self._offset), most)
        self._offset += self._offset_rate * dt
