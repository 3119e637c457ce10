"""One car: a BulletVehicle, with steering, tyres and a drivetrain on top.

Bullet casts the wheel rays, runs the springs, steers the wheels and applies each one's cornering
force. Its own tyre is on rails, so its friction is set to what the tyre model allows.
Drive and braking go to the chassis directly: Bullet would scale them down with that friction.

Bullet does its part on every tick. Ours is Python, which holds the GIL, and its forces change slowly. So they are
worked out once in a BEAT, and on any tick that needs it: when the controls change, while the steering swings, near a
wall, in a crash, in the air, on a steep road and on the bump stops.
"""

from math import atan2, copysign, cos, degrees, hypot, sin

from panda3d.bullet import BulletWheel, BulletWheelRaycastInfo, BulletWorld
from panda3d.core import LVecBase3, NodePath, Point3, Quat, Vec3, heads_up

from input import steering
from input.controls import NEUTRAL, Assists, Controls

from . import stability
from .bump_stops import BumpStops
from .bumps import Bumps
from .chassis import build_chassis, inertia, pitch_lever, resting_length, wheel_layout
from .drivetrain import AT_REST, Drivetrain
from .saving import Saveable, Saved
from .settings import BEAT, DT, GRAVITY, CarSetup, Place
from .snapshot import CarState
from .tyres import SURFACES, Tyre
from .wall_guard import WallGuard

JUMP_SPEED = 6.5  # m/s
HIGHEST_FLIGHT = 60.0  # m
IMPACT, NO_IMPACT = 0.5, 0.1  # m/s lost at once; and that much more for each tick, which the tyres could have done
IMPACT_TICKS = 48  # blows closer together than this are one impact
HOLD_RATE = 25.0  # 1/s at which a parked car's last motion dies
HILL_HOLD = 0.93  # cosine of the steepest slope that a car waits on with no pedal down
HANDBRAKE_RELEASE = 0.25  # s for locked wheels to spin back up
SHORT_SWING = 3 * BEAT * DT  # s of steering that are followed beat by beat
USABLE_DRIVE = 0.6  # share of the car's grip that two driven wheels have, about
STEEP = 0.85  # with less Z in the road's normal, as in a loop, walls stand on the road and not on the level
PRESSED_HARD = 2.0  # times its weight
A_HOP = 0.15  # s off such a road before the car counts as falling
VERTICAL, NO_TORQUE = Vec3.up(), Vec3.zero()
ONE_SIDE_DRAG = 0.8  # share of soft ground's drag that two wheels in it are enough for


class Vehicle(Saveable):
    """Call `drive` before each Bullet step and `sense` after it, under BULLET_LOCK.

    The public attributes are plain values from less than a BEAT ago, safe to read without the lock.
    """

    VALUES = (
        "position forward up velocity _spin _loads grounded _normal _right _ahead speed sideways yaw_rate "
        "teleports impacts impact_speed _quiet_ticks head_on shelter power assists_off assists _drift_assists "
        "steer _steer_share wheel_angles handbrake _flying_for _uncaught_slide _front_turn _rear_turn "
        "_controls _force _torque _alert _swinging _beat _unseen _undriven _lengths"
    )
    PARTS = "drivetrain slide_help wall_guard _bumps"

    def __init__(self, world: BulletWorld, setup: CarSetup, index: int = 0) -> None:
        """Cars of different `index` keep different beats, so that every tick costs about the same."""
        self.settings = car = setup.settings
        self.steering = car.steering
        self.drivetrain = Drivetrain(car)
        self.tyres = [Tyre(car, x, y, share * car.mass * GRAVITY) for x, y, share in wheel_layout(car)]
        self.teleports = self.impacts = 0
        self.impact_speed = 0.0  # m/s lost in the latest impact
        self.shelter = 0.0  # share of the drag that a slipstream takes away
        self.power = 1.0  # share of the engine's that reaches the wheels
        self.head_on = 0.0  # m/s of forward speed lost to impacts, all told
        self.switch_assists(0)
        self._pitch_inertia, self._roll_inertia, self._yaw_inertia = inertia(car)
        self._resting_length, self._pitch_lever = resting_length(car), pitch_lever(car)
        self._pressed_hard = PRESSED_HARD * car.mass * GRAVITY
        self._front_turn = self._rear_turn = self._steer_share = 0.0
        self._beat = -index % BEAT  # it is looked at after ticks at which this is 0
        self._unseen = self._undriven = 0  # ticks since it was last looked at; and from its forces until then
        self._controls, self._alert, self._swinging = NEUTRAL, False, False
        self._force: LVecBase3 = Vec3.zero()
        self._torque: LVecBase3 = NO_TORQUE
        self._normal: Vec3 = VERTICAL
        self.join(world)
        self.place(setup.start)

    def join(self, world: BulletWorld) -> None:
        """Build its Bullet objects there. Then `place` or `restore` it."""
        car = self.settings
        self._body, self._bullet = build_chassis(world, car)
        self._world, self.wall_guard = world, WallGuard(world, car)
        self._path = NodePath(self._body)
        self._wheels = [self._bullet.get_wheel(index) for index in range(4)]
        self._rays = [wheel.get_raycast_info() for wheel in self._wheels]
        self._corners = [(index, tyre, self._wheels[index], tyre.x, tyre.y) for index, tyre in enumerate(self.tyres)]
        self._bumps, self._stops = Bumps(self._wheels, self.tyres), BumpStops(car, self._wheels)

    def save(self) -> Saved:
        path, body = self._path, self._body
        motion = Point3(path.get_pos()), Quat(path.get_quat()), body.get_linear_velocity(), body.get_angular_velocity()
        return super().save(), motion, *[tyre.save() for tyre in self.tyres]

    def restore(self, saved: Saved) -> None:
        own, (position, rotation, velocity, spin), *tyres = saved
        super().restore(own)
        for tyre, wheel, state in zip(self.tyres, self._wheels, tyres, strict=True):
            tyre.restore(state)
            wheel.set_friction_slip(tyre.cornering)
        self._path.set_pos_quat(position, rotation)
        self._body.set_linear_velocity(velocity)
        self._body.set_angular_velocity(spin)
        self._bullet.reset_suspension()
        self._just_restored = True
        for index, angle in enumerate(self.wheel_angles):
            self._bullet.set_steering_value(degrees(angle), index)

    def switch_assists(self, off_bits: float) -> None:
        self.assists_off = off_bits
        self.assists = Assists.without(off_bits)
        self._drift_assists = self.assists._replace(traction_control=False)

    def place(self, place: Place) -> None:
        """Stand the car still at `place`."""
        up, rotation = Vec3(*place.up).normalized(), Quat()
        level = Vec3(-sin(place.heading), cos(place.heading), 0.0)
        heads_up(rotation, level, up)
        self._path.set_pos_quat(Point3(*place.position) + up * self.settings.centre_height, rotation)
        self._body.set_linear_velocity(up * (GRAVITY * DT))  # the springs first act after a step, so stand in for them
        self._body.set_angular_velocity(Vec3.zero())
        self._bullet.reset_suspension()
        for wheel, tyre in zip(self._wheels, self.tyres, strict=True):
            wheel.set_wheels_suspension_force(0.0)
            tyre.rest()
        self.drivetrain.restart()
        self.wall_guard.forget()
        self.teleports += 1
        self.steer = 0.0  # rad: the driver's smoothed angle, before any help
        self.wheel_angles = (0.0, 0.0)  # rad: left and right, with help
        self.handbrake = self._flying_for = 0.0
        self.velocity = Vec3.zero()
        self.slide_help, self._uncaught_slide = stability.SlideHelp(), 0.0
        self._quiet_ticks, self._just_restored = IMPACT_TICKS, False
        self.look()

    def push(self, change: LVecBase3) -> None:
        """Add to the velocity, without it counting as an impact."""
        self.look()
        self.velocity = self.velocity + Vec3(change)
        self._body.set_linear_velocity(self.velocity)
        self.look()

    def set_speed(self, speed: float) -> None:
        """Change the forward speed at once. From rest, it takes the gear to suit."""
        self.look()
        if abs(self.speed) < AT_REST:
            self.drivetrain.select_for(speed)
        self.push(self._ahead * (speed - self.speed))

    def jump(self) -> None:
        if self.grounded:
            self.push(self.up * JUMP_SPEED)

    def sense(self) -> None:
        self._unseen += 1
        self._just_restored = False
        if self._beat:
            self._beat = (self._beat + 1) % BEAT
            if self._alert:
                self.look()
        else:
            self._beat = 1
            self.look()

    def look(self) -> None:
        """Bring the public attributes up to date. Its forces are then worked out afresh for the next step."""
        matrix, body, ticks = self._path.get_mat(), self._body, self._unseen
        self._unseen, self._undriven = 0, self._undriven + ticks
        self.position, self.forward, self.up = matrix.get_row3(3), matrix.get_row3(1), matrix.get_row3(2)
        velocity, self._spin = body.get_linear_velocity(), body.get_angular_velocity()
        if self._just_restored:  # until a step, Bullet's new wheels hold whatever was in their memory
            normal = Vec3(self._normal)
        else:
            self._loads = loads = [*map(BulletWheel.get_wheels_suspension_force, self._wheels)]
            self._lengths = [*map(BulletWheelRaycastInfo.get_suspension_length, self._rays)]
            self.grounded = any(loads)
            normal = self._rays[0].get_contact_normal_ws() + self._rays[3].get_contact_normal_ws()

        # The road's frame, not the leaning body's. A wheel in the air reports the body's up.
        right = self.forward.cross(normal)
        if not (normal.normalize() and right.normalize()):
            normal, right = Vec3(self.up), matrix.get_row3(0)
        self._normal, self._right, self._ahead = normal, right, normal.cross(right)
        self.speed = velocity.dot(self._ahead)  # m/s, negative in reverse
        self.sideways = velocity.dot(right)  # m/s to the right
        self.yaw_rate = self._spin.dot(normal)  # rad/s, left positive

        self._quiet_ticks += ticks
        if (blow := (velocity - self.velocity).length()) > IMPACT + NO_IMPACT * ticks:
            fresh = self._quiet_ticks > IMPACT_TICKS
            self.impacts += fresh
            self.impact_speed = blow if fresh else self.impact_speed + blow
            self._quiet_ticks = 0
            if self.velocity.dot(self._ahead) > 0.0:
                self.head_on += max(0.0, (self.velocity - velocity).dot(self._ahead))
        self.velocity = velocity

    @property
    def in_impact(self) -> bool:
        """Whether the latest impact is so recent that another blow would count as part of it."""
        return self._quiet_ticks < IMPACT_TICKS

    @property
    def heading(self) -> float:
        """rad left of +Y."""
        return atan2(-self.forward.x, self.forward.y)

    @property
    def slip(self) -> float:
        """rad that the travel points left of the car's length."""
        return atan2(-self.sideways, abs(self.speed)) if abs(self.sideways) + abs(self.speed) > 1.0 else 0.0

    def drive(self, controls: Controls) -> None:
        """Apply sanitised controls for the coming step."""
        if not self._unseen:
            self._work_out_forces(controls)
        elif controls is not self._controls and controls != self._controls:
            self.look()
            self._work_out_forces(controls)
        self._body.apply_central_force(self._force)
        self._body.apply_torque(self._torque)

    def _work_out_forces(self, controls: Controls) -> None:
        car, drivetrain, tyres, speed = self.settings, self.drivetrain, self.tyres, self.speed
        ticks, self._undriven, self._controls = self._undriven or 1, 0, controls
        dt, velocity = ticks * DT, self.velocity
        self._front_turn += tyres[0].rolling_speed * dt / car.wheel_radius
        self._rear_turn += tyres[2].rolling_speed * dt / car.wheel_radius
        easing = self.handbrake - dt / HANDBRAKE_RELEASE
        self.handbrake = controls.handbrake if controls.handbrake > easing else easing
        self._steer(controls, dt)
        driven = tyres[0] if car.front_drive > 0.5 else tyres[2]
        wheelspin = max(0.0, abs(driven.rolling_speed) - abs(speed)) if driven.skid else 0.0
        drivetrain.update(controls.throttle, controls.brake, speed, wheelspin, self.assists.automatic_gears, dt)
        if self.power < 1.0 and drivetrain.force > 0.0:
            # Of what the tyres could use, or a powerful car on gravel would not feel it.
            drivetrain.force = self.power * min(drivetrain.force, USABLE_DRIVE * driven.friction * car.mass * GRAVITY)
            drivetrain.throttle *= self.power
        load, steep = sum(self._loads), self._normal.z < STEEP
        if load > self._stops.from_load:
            self._stops.update()
        self._flying_for = 0.0 if load else self._flying_for + dt
        self._force = velocity * ((self.shelter - 1.0) * car.drag * velocity.length())
        if not load:
            self._torque = self._fly(controls)
        elif -AT_REST < speed < AT_REST and self._wants_to_stay():
            self._hold()
        else:
            self._roll(steep or load > self._pressed_hard, dt)
        up = self._normal if steep and self._flying_for < A_HOP else VERTICAL
        if deflection := self.wall_guard.deflect(self.position, self.forward, velocity, up, ticks):
            change, yaw_rate = deflection
            self._body.set_linear_velocity(velocity + change)
            if (yaw_rate - self.yaw_rate) * yaw_rate > 0.0:
                self._body.set_angular_velocity(self._spin + up * (yaw_rate - self.yaw_rate))
        jolted = self._stops.squashed or self._quiet_ticks < BEAT
        self._alert = self._swinging or steep or not load or jolted or self.wall_guard.close

    def _steer(self, controls: Controls, dt: float) -> None:
        rear, slide_help = self.tyres[2], self.slide_help
        slide = stability.slide_angle(self.sideways - self.yaw_rate * rear.y, self.speed, 0.8 * rear.peak_slip)
        slide_help.update(slide, controls, self.assists.traction_control, dt)
        helped = self.assists.counter_steer
        self._uncaught_slide = 0.0 if helped else slide
        lock = self.steering.lock(self.speed)
        angle = steering.aim(controls.steer, lock, self._uncaught_slide)
        to_go = abs(angle - self.steer) * steering.MAX_ANGLE / (steering.RATE * lock)  # s
        self._swinging = swinging = to_go > (DT if self._swinging else SHORT_SWING)
        if to_go > dt:
            angle = steering.advance(self.steer, controls.steer, DT if swinging else dt, lock, self._uncaught_slide)
        self.steer, self._steer_share = angle, angle / lock if -lock < angle < lock else copysign(1.0, angle)
        if helped and slide:
            angle += slide_help.counter_steer(self._steer_share, rear.surface.loose)
        self.wheel_angles = left, right = self.steering.wheel_angles(angle)
        self.tyres[0].steer(left)
        self.tyres[1].steer(right)
        self._bullet.set_steering_value(degrees(left), 0)
        self._bullet.set_steering_value(degrees(right), 1)

    def _roll(self, twisting: bool, dt: float) -> None:
        car, speed, sideways, yaw_rate = self.settings, self.speed, self.sideways, self.yaw_rate
        drive, brake = self.drivetrain.force, self.drivetrain.brake * car.brake_force
        loads, left, right = self._loads, self.tyres[2].surface, self.tyres[3].surface
        drifting = self.slide_help.drift > 0.5
        # In a drift, all-wheel drive sends more to the rear. Each axle's differential shares it out by load.
        front_drive = drive * (car.front_drive**2 if drifting and self.slide_help.slide else car.front_drive)
        at_front = front_drive / (loads[0] + loads[1] + 1.0), 0.0, self.assists
        rear_assists = self._drift_assists if drifting else self.assists
        at_rear = (drive - front_drive) / (loads[2] + loads[3] + 1.0), self.handbrake, rear_assists
        shares, to_right, to_front, yaw = loads, 0.0, 0.0, 0.0
        if twisting:
            # A twisting road loads one diagonal, and drive that followed the load would steer the car off it.
            shares = [0.5 * (loads[0] + loads[1])] * 2 + [0.5 * (loads[2] + loads[3])] * 2
            sideways -= car.centre_height * self._spin.dot(self._ahead)  # it rolls with the road, above the tyres
        for index, tyre, wheel, x, y in self._corners:
            drive, handbrake, assists = at_front if y > 0.0 else at_rear
            drive *= shares[index]
            tyre.update(loads[index], sideways - yaw_rate * y, speed + yaw_rate * x, drive, brake, handbrake, assists)
            wheel.set_friction_slip(tyre.cornering)
            across, along = -tyre.traction * tyre.sin, tyre.traction * tyre.cos
            to_right += across
            to_front += along
            yaw += x * along - y * across
        soft = left.drag or right.drag
        if (loose_road := left.loose and right.loose and not soft) or self.slide_help.slide:
            yaw += self._yaw_inertia * self._slide_yaw(loose_road)
        if soft:
            # It gives way to the brakes, or the verge would be the best place to use them.
            sunk = 1.0 if left.drag and right.drag else ONE_SIDE_DRAG
            to_front -= soft * sunk * speed * car.mass * (1.0 - self.drivetrain.brake)
        if self._bumps.riding or left.bumps or right.bumps:
            self._bumps.ride(speed * dt)
        down = car.downforce * speed * speed
        self._force += self._right * to_right + self._ahead * to_front - self._normal * down
        self._torque = self._normal * yaw + self._right * (to_front * self._pitch_lever)

    def _slide_yaw(self, loose_road: bool) -> float:
        slide_help, helped = self.slide_help, self.assists.counter_steer
        yaw = slide_help.swing(self._steer_share, self.speed) if helped and loose_road else 0.0
        if slide_help.slide:
            yaw += slide_help.damping() + (slide_help.guard(self._steer_share, loose_road) if helped else 0.0)
        return yaw

    def _wants_to_stay(self) -> bool:
        if abs(self.sideways) > AT_REST or abs(self.yaw_rate) > AT_REST:
            return False
        if self.handbrake > 0.5:
            return True
        return not self.drivetrain.throttle and bool(self.drivetrain.brake or self._normal.z > HILL_HOLD)

    def _hold(self) -> None:
        """Static friction. Bullet's brakes only resist motion, so they creep down any slope."""
        self._free_wheels()
        for tyre in self.tyres:
            tyre.rolling_speed = 0.0
        right = GRAVITY * self._right.z - HOLD_RATE * self.sideways
        ahead = GRAVITY * self._ahead.z - HOLD_RATE * self.speed
        grip = sum(tyre.friction * load for tyre, load in zip(self.tyres, self._loads, strict=True))
        mass = min(self.settings.mass, grip / (hypot(right, ahead) + 1e-9))
        self._force += (self._right * right + self._ahead * ahead) * mass
        self._torque = self._normal * (-HOLD_RATE * self.yaw_rate * self._yaw_inertia)

    def _fly(self, controls: Controls) -> LVecBase3:
        """Returns the torque."""
        self._free_wheels()
        if self.up.z < STEEP and self._flying_for < A_HOP:
            return NO_TORQUE
        pedal = self.drivetrain.throttle - self.drivetrain.brake
        wanted = stability.air_attitude(
            Vec3(self.up), Vec3(self.forward), self.velocity, self._spin, pedal, controls.steer
        )
        about_length = self.forward * wanted.dot(self.forward)
        return about_length * self._roll_inertia + (wanted - about_length) * self._pitch_inertia

    def _free_wheels(self) -> None:
        for _, tyre, wheel, _, _ in self._corners:
            tyre.rest()
            wheel.set_friction_slip(0.0)

    def _altitude(self) -> float:
        centre = Point3(self.position)
        hit = self._world.ray_test_closest(centre, centre - Vec3.up() * HIGHEST_FLIGHT)
        return max(0.0, hit.get_hit_fraction() * HIGHEST_FLIGHT - self.settings.centre_height)

    def state(self) -> CarState:
        return CarState._make(self.state_values())

    def state_values(self) -> tuple[float, ...]:
        """CarState's fields in their order, since naming them would double the cost. The pose is of the last tick."""
        (front_left, front_right, rear_left, rear_right), drivetrain = self.tyres, self.drivetrain
        place, rotation, velocity = self._path.get_pos(), self._path.get_quat(), self.velocity
        resting, lengths = self._resting_length, self._lengths
        rolled = (self._undriven + self._unseen) * DT / self.settings.wheel_radius
        return (
            place[0], place[1], place[2], rotation[0], rotation[1], rotation[2], rotation[3],
            resting - lengths[0], resting - lengths[1], resting - lengths[2], resting - lengths[3],
            self._front_turn + rolled * front_left.rolling_speed, self._rear_turn + rolled * rear_left.rolling_speed,
            *self.wheel_angles,
            velocity[0], velocity[1], velocity[2], self.speed, self.slip, 0.0 if self.grounded else self._altitude(),
            self.steer, self._uncaught_slide,
            drivetrain.rpm, drivetrain.gear, drivetrain.throttle, drivetrain.brake, self.handbrake,
            front_left.skid, front_right.skid, rear_left.skid, rear_right.skid,
            SURFACES.index(rear_left.surface), SURFACES.index(rear_right.surface),
            self.grounded, self.teleports, drivetrain.shifts, self.impacts, self.impact_speed,
        )  # fmt: skip

    def release(self) -> None:
        """Drop every Bullet object now, rather than on whichever thread collects this one."""
        del self._stops, self._corners
        del self._bumps, self._rays, self._wheels, self._bullet, self._path, self._body, self._world, self.wall_guard
