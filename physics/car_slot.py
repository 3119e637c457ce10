"""One car in a simulation: when its forces are worked out, what hits it, and what a snapshot says of it.

Bullet does its part on every tick. Ours is Python, which holds the GIL, and the forces change slowly. So they are
worked out every UPDATE_TICKS and held in between, except when the controls change, in a crash, or when the vehicle
says that they are changing fast. Cars in different slots update on different ticks, so every tick costs the same.
"""

from copy import copy

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3

from input.controls import FIRST_COUNTER, NEUTRAL, Controls, PressCounter

from .chassis import resting_length
from .drivetrain import REST_SPEED
from .ground_sensor import GroundSensor
from .impacts import ImpactSensor, locate_impact
from .motion import Motion
from .saving import Saveable, Saved
from .settings import DT, UPDATE_TICKS, CarSetup, Place
from .snapshot import Impact
from .tyres import SURFACES
from .vehicle import Vehicle


class CarSlot(Saveable):
    """Call `before_step` and `after_step` around each Bullet step. Every method needs BULLET_LOCK."""

    VALUES = (
        "_plain_controls", "_phase", "_update_next_tick", "_ticks_unread", "_ticks_since_forces", "_front_turn",
        "_rear_turn",
    )  # fmt: skip
    PARTS = ("vehicle", "impact_sensor")

    def __init__(self, world: BulletWorld, index: int, setup: CarSetup, tick: int) -> None:
        self.index = index
        self.setup = setup
        self.plain_setup = setup.to_plain()
        self.new_impacts: list[Impact] = []  # for the simulation to take
        self.vehicle = Vehicle(world, setup.settings)
        self.impact_sensor = ImpactSensor(setup.settings.body.impact_threshold)
        self._resting_length = resting_length(setup.settings)
        self.controls = NEUTRAL
        """What the driver last asked for, sanitised."""
        self._applied = NEUTRAL  # the controls that the forces were worked out for
        self.raw_controls: Controls | None = None
        """The controls as they were last given. While the very same object comes, `take_controls` can be skipped."""
        self._presses: PressCounter | None = PressCounter()
        self._phase = (tick - index) % UPDATE_TICKS  # the motion is read after each tick at which this is 0
        self._update_next_tick = False
        self._ticks_unread = 0
        self._ticks_since_forces = 0  # up to the last reading
        self._front_turn = 0.0  # rad that the wheels had rolled when the forces were worked out
        self._rear_turn = 0.0
        self._wheels_are_stale = False
        self.place(setup.start)

    @property
    def _plain_controls(self) -> Saved:
        return tuple(self.controls), tuple(self._applied), self._presses and self._presses.seen

    @_plain_controls.setter
    def _plain_controls(self, values: Saved) -> None:
        controls, applied, presses = values
        self.controls, self._applied = Controls._make(controls), Controls._make(applied)
        self._presses = presses and PressCounter(presses)
        self.raw_controls = None

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self.new_impacts.clear()
        self._wheels_are_stale = True  # Until a step, Bullet's new wheels hold whatever was in their memory.

    def hand_over(self, controls: Controls) -> None:
        self._presses = PressCounter(controls.sanitised()[FIRST_COUNTER:])
        self.raw_controls = None

    def ignore_earlier_presses(self) -> None:
        """The first controls that it is given may count presses that were meant for the slot's last car."""
        self._presses = None

    def take_controls(self, asked: Controls) -> list[str]:
        """Returns the names of the counters that have a new press."""
        self.controls = controls = asked.sanitised()
        if controls.assists_off != self.vehicle.assists.off_bits:
            self.vehicle.switch_assists(controls.assists_off)
        self._presses = self._presses or PressCounter(controls[FIRST_COUNTER:])
        presses = self._presses.take(controls)
        self.raw_controls = None if presses else asked  # Presses come out one a tick, so more may be waiting.
        return presses

    def before_step(self, controls: Controls) -> None:
        """`controls` must be sanitised."""
        if not self._ticks_unread:
            self._update_forces(controls)
        elif controls is not self._applied and controls != self._applied:
            self.refresh()
            self._update_forces(controls)
        car = self.vehicle
        body = car.chassis.body
        body.apply_central_force(car.force)
        body.apply_torque(car.torque)

    def after_step(self, ground: GroundSensor | None) -> None:
        self._ticks_unread += 1
        self._wheels_are_stale = False
        if self._update_next_tick or not self._phase:
            self.refresh()
            if ground and not self._phase:
                ground.update(self.vehicle)
        self._phase = (self._phase + 1) % UPDATE_TICKS

    def refresh(self) -> None:
        """Bring the vehicle's attributes up to date. Its forces are then worked out afresh for the next step."""
        car, ticks = self.vehicle, self._ticks_unread
        self._ticks_unread = 0
        self._ticks_since_forces += ticks
        velocity_before = car.velocity
        car.read_motion(not self._wheels_are_stale)
        if self.impact_sensor.update(car, velocity_before, ticks):
            self.new_impacts.append(locate_impact(self.index, car, car.velocity - velocity_before))
        car.wall_normal = None

    def up_to_date_copy(self) -> Vehicle:
        """To read. A `refresh` would change when the forces are next worked out, and so the car's future."""
        twin = copy(self.vehicle)
        twin.read_motion(not self._wheels_are_stale)
        return twin

    def _update_forces(self, controls: Controls) -> None:
        car, ticks = self.vehicle, self._ticks_since_forces or 1
        self._ticks_since_forces = 0
        self._applied = controls
        dt, radius = ticks * DT, car.settings.wheel_radius
        self._front_turn += car.tyres[0].rolling_speed * dt / radius
        self._rear_turn += car.tyres[2].rolling_speed * dt / radius
        changing_fast = car.update_forces(controls, ticks)
        self._update_next_tick = changing_fast or self.impact_sensor.ticks_since_blow < UPDATE_TICKS

    def place(self, place: Place) -> None:
        self.vehicle.place(place)
        self.impact_sensor.end_crash()
        self._wheels_are_stale = False
        self.refresh()

    def push(self, change: LVecBase3) -> None:
        """Add to the velocity, without it counting as an impact."""
        self.refresh()
        self.vehicle.add_velocity(change)
        self.refresh()

    def set_motion(self, motion: Motion) -> None:
        """It is no impact and no teleport, and the forces are next worked out when they would have been."""
        car = self.vehicle
        # The impact sensor compares the next reading with this one, so this one must change by as much.
        car.velocity = car.velocity + (motion.velocity - car.chassis.body.get_linear_velocity())
        car.chassis.set_motion(motion)

    def teleport(self, motion: Motion) -> None:
        self.place(self.setup.start)
        self.set_motion(motion)
        self.refresh()

    def move_to_world(self, world: BulletWorld) -> None:
        """It carries on there as it was."""
        saved = self.save()
        self.vehicle.chassis.detach()
        self.vehicle.attach(world)
        self.restore(saved)

    def set_speed(self, speed: float) -> None:
        self.refresh()
        car = self.vehicle
        if abs(car.speed) < REST_SPEED:
            car.drivetrain.select_gear_for(speed)
        self.push(car.ahead * (speed - car.speed))

    def jump(self) -> None:
        if self.vehicle.grounded:
            self.vehicle.jumps += 1
            self.push(self.vehicle.up * self.vehicle.settings.body.jump_speed)

    def state_values(self) -> tuple[float, ...]:
        """CarState's fields in their order, since naming them would double the cost. The pose is of the last tick."""
        car, sensor = self.vehicle, self.impact_sensor
        front_left, front_right, rear_left, rear_right = car.tyres
        drivetrain, rack, velocity = car.drivetrain, car.rack, car.velocity
        position, rotation = car.chassis.path.get_pos(), car.chassis.path.get_quat()
        resting, lengths = self._resting_length, car.spring_lengths
        # The wheels have rolled on since the forces were worked out, by this many rad for each m/s.
        rolled = (self._ticks_since_forces + self._ticks_unread) * DT / car.settings.wheel_radius
        altitude = 0.0 if car.grounded else car.chassis.altitude(car.position)
        return (
            position[0], position[1], position[2], rotation[0], rotation[1], rotation[2], rotation[3],
            resting - lengths[0], resting - lengths[1], resting - lengths[2], resting - lengths[3],
            self._front_turn + rolled * front_left.rolling_speed, self._rear_turn + rolled * rear_left.rolling_speed,
            *rack.wheel_angles,
            velocity[0], velocity[1], velocity[2], car.speed, car.slip, altitude,
            rack.angle, car.assists.uncaught_slide,
            drivetrain.rpm, drivetrain.gear, drivetrain.throttle, drivetrain.brake, car.handbrake,
            front_left.skid, front_right.skid, rear_left.skid, rear_right.skid,
            SURFACES.index(rear_left.surface), SURFACES.index(rear_right.surface),
            car.grounded, car.teleports, drivetrain.shifts, sensor.crashes, sensor.crash_speed, 1.0,
        )  # fmt: skip
