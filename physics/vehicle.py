"""One car's forces: steering, tyres and a drivetrain on top of a BulletVehicle.

Bullet casts the wheel rays, runs the springs, steers the wheels and applies each one's cornering force. Its own tyre
is on rails, so its friction is set to what the tyre model allows. Drive and braking go to the chassis directly,
because Bullet would scale them down with that friction.
"""

from math import atan2, copysign, cos, hypot, sin

from panda3d.bullet import BulletWorld
from panda3d.core import LVecBase3, Point3, Quat, Vec3, heads_up

from input.controls import Controls

from .air_control import AirControl
from .assists import AssistSystem, slide_angle
from .bump_stops import BumpStops
from .bumps import Bumps
from .chassis import Chassis, wheel_layout
from .drivetrain import REST_SPEED, Drivetrain
from .saving import Saveable, Saved
from .settings import DT, GRAVITY, Place, VehicleSettings
from .steering_rack import SteeringRack
from .suspension import barred_loads, camber_thrust
from .tyres import Tyre
from .wall_guard import WallGuard

STEEP_ROAD = 0.85  # Z of the road's normal. With less, as in a loop, walls stand on the road and not on the level.
HEAVY_LOAD = 2.0  # times the car's weight on its wheels, as where a stunt road curls or twists
MAX_HOP_SECONDS = 0.15  # off a steep road, before the car counts as falling
OVERTURNED_UP = 0.3  # Z of the car's up; with less, the body meets level ground before the wheels can
GRIPPING_SLIP = 0.8  # share of the rear tyres' peak slip angle at which a slide begins
# A quicker change of slide than this is a crash, or the slide fading out as the car turns right round.
MAX_DAMPED_SLIDE_RATE = 2.0  # rad/s
VERTICAL = Vec3.up()
NO_TORQUE = Vec3.zero()


class Vehicle(Saveable):
    """`read_motion` takes the body's state from Bullet, and `update_forces` works out `force` and `torque` from it.

    Its methods need BULLET_LOCK, so `Simulation` calls them. Its attributes are safe to read without the lock.
    """

    VALUES = (
        "speed", "sideways", "yaw_rate", "grounded", "wheel_loads", "spring_lengths", "handbrake", "drag_scale",
        "drag", "downforce", "teleports", "jumps", "overturned", "_air_time",
    )  # fmt: skip
    VECTORS = ("position", "forward", "up", "velocity", "spin", "normal", "right", "ahead", "force", "torque")
    PARTS = ("chassis", "rack", "drivetrain", "assists", "_air_control", "wall_guard", "bumps", "_bump_stops")

    def __init__(self, world: BulletWorld, settings: VehicleSettings) -> None:
        """Then `place` or `restore` it."""
        self.settings = settings
        self.steering = settings.steering
        self.rack = SteeringRack(self.steering)
        self.drivetrain = Drivetrain(settings)
        self.tyres = [Tyre(settings, x, y, share * settings.mass * GRAVITY) for x, y, share in wheel_layout(settings)]
        self.assists = AssistSystem(settings.assists)
        self.drag = settings.drag  # These two start as in the settings, and a program may change them.
        self.downforce = settings.downforce
        self._air_control = AirControl(settings.air_control)
        self.drag_scale = 1.0  # less in a slipstream
        self.overturned = False  # It is down on its roof, a side or an end, and no wheel has touched since.
        self.teleports = 0  # times that it has been placed
        self.jumps = 0  # times that the jump button has lifted it
        self.wall_normal: Vec3 | None = None  # of a wall that `update_forces` has just turned it away from
        self.force: LVecBase3 = Vec3.zero()
        self.torque: LVecBase3 = NO_TORQUE
        self.attach(world)

    def attach(self, world: BulletWorld) -> None:
        """Build its Bullet objects afresh, in that world."""
        self.chassis = Chassis(world, self.settings)
        self.wall_guard = WallGuard(world, self.settings)
        self.bumps = Bumps(self.chassis.wheels, self.tyres)
        self._bump_stops = BumpStops(self.settings, self.chassis.wheels)

    def release(self) -> None:
        """Drop every Bullet object now, rather than on whichever thread collects this one."""
        del self._bump_stops, self.bumps, self.wall_guard, self.chassis

    def save(self) -> Saved:
        return super().save(), *[tyre.save() for tyre in self.tyres]

    def restore(self, saved: Saved) -> None:
        own, *tyres = saved
        super().restore(own)
        for tyre, state in zip(self.tyres, tyres, strict=True):
            tyre.restore(state)
        self.chassis.steer(*self.rack.wheel_angles)
        self.switch_assists(self.assists.off_bits)

    def switch_assists(self, off_bits: float) -> None:
        self.assists.off_bits = off_bits
        self.chassis.guard_against_tipping(self.assists.switches.levelling)

    def place(self, place: Place) -> None:
        """Stand the car still at `place`."""
        up = Vec3(*place.up).normalized()
        rotation = Quat()
        heads_up(rotation, Vec3(-sin(place.heading), cos(place.heading), 0.0), up)
        # The springs first act after a step, so this velocity stands in for them during it.
        velocity = up * (GRAVITY * DT)
        self.chassis.move_to(Point3(*place.position) + up * self.settings.centre_height, rotation, velocity)
        for tyre in self.tyres:
            tyre.unload()
        self.drivetrain.reset()
        self.wall_guard.reset()
        self.assists.reset()
        self.rack.centre()
        self.teleports += 1
        self.handbrake = 0.0  # how far the rear wheels are locked
        self._end_flight()
        self.velocity = Vec3.zero()

    def add_velocity(self, change: LVecBase3) -> None:
        self.velocity = self.velocity + Vec3(change)
        self.chassis.body.set_linear_velocity(self.velocity)

    def read_motion(self, read_wheels: bool = True) -> None:
        chassis = self.chassis
        matrix = chassis.path.get_mat()
        self.position = matrix.get_row3(3)  # of the centre of mass
        self.forward = matrix.get_row3(1)
        self.up = matrix.get_row3(2)
        self.velocity = velocity = chassis.body.get_linear_velocity()
        self.spin = chassis.body.get_angular_velocity()
        if read_wheels:
            self.wheel_loads, self.spring_lengths, normal = chassis.read_wheels()
            self.grounded = any(self.wheel_loads)
        else:
            normal = Vec3(self.normal)

        # `normal`, `right` and `ahead` are the road's frame, which does not lean with the body.
        right = self.forward.cross(normal)
        if not (normal.normalize() and right.normalize()):
            normal, right = Vec3(self.up), matrix.get_row3(0)
        self.normal: Vec3 = normal
        self.right = right
        self.ahead = normal.cross(right)
        self.speed = velocity.dot(self.ahead)  # m/s, negative in reverse
        self.sideways = velocity.dot(right)  # m/s to the right
        self.yaw_rate = self.spin.dot(normal)  # rad/s, left positive

    @property
    def heading(self) -> float:
        """rad left of +Y."""
        return atan2(-self.forward.x, self.forward.y)

    @property
    def slip(self) -> float:
        """rad that the travel points left of the car's length."""
        return atan2(-self.sideways, abs(self.speed)) if abs(self.sideways) + abs(self.speed) > 1.0 else 0.0

    @property
    def steer(self) -> float:
        """rad: the driver's smoothed angle, before any help."""
        return self.rack.angle

    @property
    def wheel_angles(self) -> tuple[float, float]:
        """rad: left and right, with any help."""
        return self.rack.wheel_angles

    def update_forces(self, controls: Controls, ticks: int) -> bool:
        """`ticks` have passed since the last call. Returns whether the forces will be out of date after one tick."""
        car, speed, dt = self.settings, self.speed, ticks * DT
        self._steer(controls, dt)
        self._work_pedals(controls, dt)
        load = sum(self.wheel_loads)
        steep = self.normal.z < STEEP_ROAD
        if load > self._bump_stops.min_load or self._bump_stops.touching:
            self._bump_stops.update()
        if not load:
            self._air_time += dt
        elif self._air_time:
            self._end_flight()
        self.force = self.velocity * (-self.drag_scale * self.drag * self.velocity.length())
        if not load:
            self._fly(controls, dt)
        elif -REST_SPEED < speed < REST_SPEED and self._is_parked():
            self._hold_still()
        else:
            self._roll(steep or load > HEAVY_LOAD * car.mass * GRAVITY, dt)
        self._meet_walls(controls, self.normal if steep and self._air_time < MAX_HOP_SECONDS else VERTICAL, ticks)
        return self.rack.is_swinging or steep or not load or self._bump_stops.touching or self.wall_guard.is_close

    def _steer(self, controls: Controls, dt: float) -> None:
        rear = self.tyres[2]
        slide = slide_angle(self.sideways - self.yaw_rate * rear.y, self.speed, GRIPPING_SLIP * rear.peak_slip)
        self.assists.update(slide, controls, dt)
        self.rack.update(controls.steer, self.speed, self.assists, rear.surface.loose, dt)
        left, right = self.rack.wheel_angles
        self.tyres[0].steer(left)
        self.tyres[1].steer(right)
        self.chassis.steer(left, right)

    def _work_pedals(self, controls: Controls, dt: float) -> None:
        car, drivetrain = self.settings, self.drivetrain
        releasing = self.handbrake - dt / car.brakes.handbrake_release_time
        self.handbrake = controls.handbrake if controls.handbrake > releasing else releasing
        driven = self.tyres[0] if car.front_drive > 0.5 else self.tyres[2]
        wheelspin = max(0.0, abs(driven.rolling_speed) - abs(self.speed)) if driven.skid else 0.0
        speed = self.speed
        if self._air_control.engaged:
            # The wheels roll on whichever way a tumbling car points, so it lands in the gear that it needs.
            speed = copysign(self.velocity.length(), drivetrain.gear)
        automatic = self.assists.switches.automatic_gears
        drivetrain.update(controls.throttle, controls.brake, speed, wheelspin, automatic, dt)

    def _roll(self, twisting: bool, dt: float) -> None:
        """On its wheels, and moving."""
        speed = self.speed
        to_right, to_front, yaw = self._tyre_forces(twisting)
        left, right = self.tyres[2].surface, self.tyres[3].surface
        loose_road = left.loose and right.loose and not (left.ploughing or right.ploughing)
        if loose_road or self.assists.slide:
            yaw += self.chassis.yaw_inertia * self._slide_yaw(loose_road)
        if self.bumps.riding or left.bumps or right.bumps or self.tyres[0].surface.bumps or self.tyres[1].surface.bumps:
            self.bumps.ride(speed * dt)
        if self.settings.camber_share:
            to_right += camber_thrust(self.settings, self.tyres, self.wheel_loads, self.spring_lengths)
        downforce = self.downforce * speed * speed
        self.force += self.right * to_right + self.ahead * to_front - self.normal * downforce
        self.torque = self.normal * yaw + self.right * (to_front * self.chassis.pitch_lever)

    def _tyre_forces(self, twisting: bool) -> tuple[float, float, float]:
        """The drive and braking of all four: N to the right, N to the front, and N m of yaw."""
        car, assists, loads = self.settings, self.assists, self.wheel_loads
        if car.rear_bar:
            loads = barred_loads(loads, car.rear_bar)
        speed, sideways, yaw_rate = self.speed, self.sideways, self.yaw_rate
        brake = self.drivetrain.brake * car.brake_force
        # Each axle's differential shares its drive out by load.
        front_drive = self.drivetrain.force * assists.front_drive(car.front_drive)
        front_drive_per_load = front_drive / (loads[0] + loads[1] + 1.0)
        rear_drive_per_load = (self.drivetrain.force - front_drive) / (loads[2] + loads[3] + 1.0)
        drive_loads = loads
        if twisting:
            # A twisting road loads one diagonal, and drive that followed the load would steer the car off it.
            drive_loads = (0.5 * (loads[0] + loads[1]),) * 2 + (0.5 * (loads[2] + loads[3]),) * 2
            # The centre of mass is above the tyres, so it moves sideways as the car rolls with the road.
            sideways -= car.centre_height * self.spin.dot(self.ahead)
        to_right = to_front = yaw = 0.0
        wheels = self.chassis.wheels
        for index, tyre in enumerate(self.tyres):
            x, y = tyre.x, tyre.y
            if tyre.is_front:
                drive, locked = front_drive_per_load * drive_loads[index], 0.0
            else:
                drive, locked = rear_drive_per_load * drive_loads[index], self.handbrake
            tyre.update(loads[index], sideways - yaw_rate * y, speed + yaw_rate * x, drive, brake, locked, assists)
            wheels[index].set_friction_slip(tyre.cornering)
            across, along = -tyre.traction * tyre.sin, tyre.traction * tyre.cos
            to_right += across
            to_front += along
            yaw += x * along - y * across
        if car.rear_bar:
            # Bullet multiplies a wheel's friction by its spring's force, which leaves out the bar's.
            for wheel, tyre, load, sprung in zip(wheels, self.tyres, loads, self.wheel_loads, strict=True):
                wheel.set_friction_slip(tyre.cornering * load / sprung if sprung else 0.0)
        return to_right, to_front, yaw

    def _slide_yaw(self, loose_road: bool) -> float:
        """rad/s² from the scrub of sliding tyres, and from the assists."""
        assists, steering = self.assists, self.rack.share
        yaw = assists.loose_slide_yaw(steering, self.speed) if loose_road else 0.0
        if assists.slide:
            rate = max(-MAX_DAMPED_SLIDE_RATE, min(MAX_DAMPED_SLIDE_RATE, assists.slide_rate))
            yaw += self.settings.tyres.slide_damping * rate + assists.stability_yaw(steering, loose_road)
        return yaw

    def _is_parked(self) -> bool:
        if abs(self.sideways) > REST_SPEED or abs(self.yaw_rate) > REST_SPEED:
            return False
        if self.handbrake > 0.5:
            return True
        if self.drivetrain.throttle:
            return False
        too_level_to_roll = hypot(self.normal.x, self.normal.y) < self.tyres[2].surface.rolling
        return self.drivetrain.brake > 0.0 or too_level_to_roll or self.assists.holds_on_hill(self.normal.z)

    def _hold_still(self) -> None:
        """Static friction. Bullet's brakes only resist motion, so they creep down any slope."""
        self._free_wheels()
        for tyre in self.tyres:
            tyre.rolling_speed = 0.0
        rate = self.settings.brakes.parking_rate
        to_right = GRAVITY * self.right.z - rate * self.sideways  # m/s²
        to_front = GRAVITY * self.ahead.z - rate * self.speed
        grip = sum(tyre.friction * load for tyre, load in zip(self.tyres, self.wheel_loads, strict=True))
        held_mass = min(self.settings.mass, grip / (hypot(to_right, to_front) + 1e-9))
        self.force += (self.right * to_right + self.ahead * to_front) * held_mass
        self.torque = self.normal * (-rate * self.yaw_rate * self.chassis.yaw_inertia)

    def _fly(self, controls: Controls, dt: float) -> None:
        """With no wheel on the ground."""
        self._free_wheels()
        if self.up.z < OVERTURNED_UP and not self.overturned and self._air_time > MAX_HOP_SECONDS:
            self.overturned = self.chassis.touches_scenery()
        self.torque = self._levelling_torque(controls) if self.assists.switches.levelling else self._turn(controls, dt)

    def _end_flight(self) -> None:
        self._air_time = 0.0
        self.overturned = False
        self._air_control.reset()

    def _turn(self, controls: Controls, dt: float) -> LVecBase3:
        """The torque of the driver's own control in the air."""
        control, chassis = self._air_control, self.chassis
        control.engaged = control.engaged or chassis.altitude(self.position) > self.settings.air_control.min_altitude
        if not control.engaged:
            return NO_TORQUE
        pitch, roll, yaw = control.acceleration(controls, dt)
        return (
            self.forward.cross(self.up) * (pitch * chassis.pitch_inertia)
            + self.forward * (roll * chassis.roll_inertia)
            + self.up * (yaw * chassis.yaw_inertia)
        )

    def _levelling_torque(self, controls: Controls) -> LVecBase3:
        if self.up.z < STEEP_ROAD and self._air_time < MAX_HOP_SECONDS:
            return NO_TORQUE  # Levelling would turn the car off the loop that it is still driving.
        pedal = self.drivetrain.throttle - self.drivetrain.brake
        wanted = self.assists.level_in_air(
            Vec3(self.up), Vec3(self.forward), self.velocity, self.spin, pedal, controls.steer
        )
        roll = self.forward * wanted.dot(self.forward)
        return roll * self.chassis.roll_inertia + (wanted - roll) * self.chassis.pitch_inertia

    def _free_wheels(self) -> None:
        for tyre, wheel in zip(self.tyres, self.chassis.wheels, strict=True):
            tyre.unload()
            wheel.set_friction_slip(0.0)

    def _meet_walls(self, controls: Controls, up: Vec3, ticks: int) -> None:
        guard, body, yaw_rate = self.wall_guard, self.chassis.body, self.yaw_rate
        if deflection := guard.deflect(self.position, self.forward, self.velocity, yaw_rate, up, ticks):
            self.wall_normal = deflection.normal
            body.set_linear_velocity(self.velocity + deflection.velocity_change)
            yaw_rate += deflection.yaw_rate_change
        if guard.turn_to_clear and self.grounded and self.drivetrain.gear > 0:
            escape = self.assists.wall_escape_rate(guard.turn_to_clear, controls.steer, controls.throttle, self.speed)
            if (escape - yaw_rate) * escape > 0.0:
                yaw_rate = escape
        if yaw_rate != self.yaw_rate:
            body.set_angular_velocity(self.spin + up * (yaw_rate - self.yaw_rate))
