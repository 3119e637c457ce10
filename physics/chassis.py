"""A car's rigid body and its BulletVehicle, and the measurements that they are built from."""

from math import degrees, pi
from operator import attrgetter
from struct import Struct

from panda3d.bullet import (
    BulletConvexHullShape,
    BulletRigidBodyNode,
    BulletVehicle,
    BulletWheel,
    BulletWheelRaycastInfo,
    BulletWorld,
    Z_up,
)
from panda3d.core import LVecBase3, NodePath, PandaNode, Point3, Quat, Vec3

from .motion import Motion
from .saving import Saved, plain_vector
from .settings import GRAVITY, VehicleSettings
from .world import LOOSE

REST_LENGTH = 0.4  # m of an unloaded spring; Panda3D fixes it
MOUNT_HEIGHT = 0.55  # m above the road. It must be inside the hull, or the wheel's ray hits its own car.
FLOOR_HEIGHT = 0.24  # m above the road: the suspension's travel before the hull bottoms out
KEEL_DEPTH = 0.08  # m by which the floor is higher at its sides than along its middle
MAX_WHEEL_LOAD = 24.0  # times a wheel's share of the weight
ROUNDING = 0.12  # m; round edges slide over the joints in a wall instead of catching
CHAMFER = 0.75  # share of the length, and of the width, at which the corners are cut
MAX_ALTITUDE = 60.0  # m
TOUCHING_GAP = 0.02  # m
# The tyres set the first, the bumps the second and the bump stops the rest.
CHANGING_WHEEL_SETTINGS = (
    "friction_slip", "wheel_radius", "suspension_stiffness", "wheels_damping_compression", "wheels_damping_relaxation",
)  # fmt: skip
_read_wheel_settings = attrgetter(*CHANGING_WHEEL_SETTINGS)
# Rewind keeps thousands of saved cars, and as Python floats these would be a tenth of each. Bullet's are 32-bit.
_SAVED_WHEEL = Struct(f"<{len(CHANGING_WHEEL_SETTINGS)}f")


def wheel_layout(car: VehicleSettings) -> list[tuple[float, float, float]]:
    """(x, y, share of the weight) for front left, front right, rear left and rear right."""
    shares = 0.5 * car.front_weight, 0.5 * (1.0 - car.front_weight)
    return [(side * car.track, y, share) for y, share in zip(car.axles, shares, strict=True) for side in (-0.5, 0.5)]


def resting_length(car: VehicleSettings) -> float:
    """m of each spring with the car standing still."""
    return REST_LENGTH - GRAVITY / (2.0 * pi * car.spring_frequency) ** 2


def inertia(car: VehicleSettings) -> Vec3:
    """About X, Y and Z. A car's mass sits nearer its middle than a solid box's."""
    width, length, height = car.size
    pitch, roll, yaw = length**2 + height**2, width**2 + height**2, width**2 + length**2
    return Vec3(0.9 * pitch, 1.1 * roll, 0.85 * yaw) * (car.mass / 12.0)


def roll_influence(car: VehicleSettings) -> float:
    """Less than usual for a car so tall, narrow and grippy that cornering would tip it over."""
    tipping = car.body.tipping_margin * 0.5 * car.track / (_highest_grip(car) * car.centre_height)
    return min(car.body.roll_influence, tipping)


def pitch_lever(car: VehicleSettings) -> float:
    """m below the centre of mass that drive and braking act: at the road, unless that would lift an axle."""
    return min(car.centre_height, car.body.wheelie_margin * min(map(abs, car.axles)) / _highest_grip(car))


def _highest_grip(car: VehicleSettings) -> float:
    return max(1.0, car.grip * max(1.0, car.rear_grip))


def side_reach(car: VehicleSettings, along: float, towards: float) -> float:
    """m from the centre of mass to the hull, towards a wall. The nose points `along` the wall and `towards` it."""
    x, y = 0.5 * car.size[0] - ROUNDING, 0.5 * car.size[1] - ROUNDING
    sides, ends = x * abs(along), y * abs(towards)
    return max(sides + CHAMFER * ends, CHAMFER * sides + ends) + car.body_centre * towards + ROUNDING


def hull_corners(car: VehicleSettings) -> list[Point3]:
    """In the car's frame, and ROUNDING inside its surface.

    The sides are upright, so that walls push the car sideways and never up. The nose and tail are raised, for ramps.
    The floor has a keel. Bullet finds one point of contact in a step, and a flat floor that bottomed out in a level
    landing would take the whole blow on one corner, which throws the car into a roll.
    """
    width, length, height = car.size
    x, y = 0.5 * width - ROUNDING, 0.5 * length - ROUNDING
    floor = FLOOR_HEIGHT + ROUNDING
    waist = MOUNT_HEIGHT + 0.1
    roof = max(height - ROUNDING, waist)
    front_right = (
        (0.0, CHAMFER * y, floor),
        (x, CHAMFER * y, floor + KEEL_DEPTH),
        (x, CHAMFER * y, waist),
        (0.0, y, floor + 0.1),
        (CHAMFER * x, y, floor + 0.1 + KEEL_DEPTH),
        (CHAMFER * x, y, waist),
        (0.7 * x, 0.3 * y, roof),
    )
    return [
        Point3(side * right, car.body_centre + end * ahead, up - car.centre_height)
        for right, ahead, up in front_right
        for side in ((1, -1) if right else (1,))
        for end in (1, -1)
    ]


class Chassis:
    """Every method needs BULLET_LOCK."""

    def __init__(self, world: BulletWorld, car: VehicleSettings) -> None:
        self.world = world
        self._car = car
        self.pitch_inertia, self.roll_inertia, self.yaw_inertia = inertia(car)
        self.body = _make_body(car)
        self.path = NodePath(self.body)
        world.attach(self.body)
        self._vehicle = BulletVehicle(world, self.body)
        self._vehicle.set_coordinate_system(Z_up)
        world.attach(self._vehicle)
        for x, y, share in wheel_layout(car):
            _fit_wheel(self._vehicle.create_wheel(), car, x, y, share)
        # The handle from `create_wheel` dangles once the next wheel is added, so they are fetched again.
        self.wheels = [self._vehicle.get_wheel(index) for index in range(4)]
        self._rays = [wheel.get_raycast_info() for wheel in self.wheels]
        self.guard_against_tipping(True)

    def guard_against_tipping(self, on: bool) -> None:
        """Whether the tyres get less leverage on a car that they could tip over. No built-in car is so tall."""
        car = self._car
        self.pitch_lever = pitch_lever(car) if on else car.centre_height
        for wheel in self.wheels:
            wheel.set_roll_influence(roll_influence(car) if on else car.body.roll_influence)

    def detach(self) -> None:
        """Take it out of the world. Whatever rests on it wakes, so as not to hang in the air."""
        touching = self.world.contact_test(self.body)  # It owns the contacts' memory, so it must outlive the loop.
        for contact in touching.get_contacts():
            for node in (contact.get_node0(), contact.get_node1()):
                if isinstance(node, BulletRigidBodyNode) and node.get_mass():
                    node.set_active(True)
                    node.set_deactivation_time(0.0)  # A body that has lain still would fall asleep at once.
        self.world.remove(self._vehicle)  # which removes the body too

    def steer(self, left: float, right: float) -> None:
        """rad of each front wheel."""
        self._vehicle.set_steering_value(degrees(left), 0)
        self._vehicle.set_steering_value(degrees(right), 1)

    def read_wheels(self) -> tuple[tuple[float, ...], tuple[float, ...], Vec3]:
        """N on each wheel, m of each spring, and the direction of the road's normal (in the air, the body's up)."""
        rays = self._rays
        return (
            (*map(BulletWheel.get_wheels_suspension_force, self.wheels),),
            (*map(BulletWheelRaycastInfo.get_suspension_length, rays),),
            rays[0].get_contact_normal_ws() + rays[3].get_contact_normal_ws(),
        )

    def contact_points(self) -> list[Point3]:
        """Where each wheel met the ground in the last step. It means nothing for a wheel that has no load."""
        return [*map(BulletWheelRaycastInfo.get_contact_point_ws, self._rays)]

    def altitude(self, centre: LVecBase3) -> float:
        """m that the car would fall before its wheels met the ground, with its centre of mass there."""
        hit = self.world.ray_test_closest(Point3(centre), Point3(centre) - Vec3.up() * MAX_ALTITUDE)
        return max(0.0, hit.get_hit_fraction() * MAX_ALTITUDE - self._car.centre_height)

    def touches_scenery(self) -> bool:
        """Whether the hull is against anything that is fixed, such as the ground."""
        touching = self.world.contact_test(self.body)  # It owns the contacts' memory, so it must outlive the loop.
        return any(
            contact.get_manifold_point().get_distance() < TOUCHING_GAP
            and (_is_fixed(contact.get_node0()) or _is_fixed(contact.get_node1()))
            for contact in touching.get_contacts()
        )

    def is_scraping(self) -> bool:
        """By the contacts of the last step. A fresh test misses a hull that slides along just clear of a surface."""
        return any(
            point.get_distance() < TOUCHING_GAP
            for manifold in self.world.get_manifolds()
            if self.body in (manifold.get_node0(), manifold.get_node1())
            for point in manifold.get_manifold_points()
        )

    def motion(self) -> Motion:
        path, body = self.path, self.body
        return Motion(path.get_pos(), path.get_quat(), body.get_linear_velocity(), body.get_angular_velocity())

    def set_motion(self, motion: Motion) -> None:
        """The wheels and their springs carry on as they were."""
        self.path.set_pos_quat(motion.position, motion.rotation)
        self.body.set_linear_velocity(motion.velocity)
        self.body.set_angular_velocity(motion.spin)

    def move_to(self, position: Point3, rotation: Quat, velocity: Vec3) -> None:
        self._start_afresh(position, rotation, velocity, Vec3.zero())
        for wheel in self.wheels:
            wheel.set_wheels_suspension_force(0.0)

    def save(self) -> Saved:
        rotation, body = self.path.get_quat(), self.body
        return (
            plain_vector(self.path.get_pos()),
            (rotation[0], rotation[1], rotation[2], rotation[3]),
            plain_vector(body.get_linear_velocity()),
            plain_vector(body.get_angular_velocity()),
            b"".join([_SAVED_WHEEL.pack(*_read_wheel_settings(wheel)) for wheel in self.wheels]),
        )

    def restore(self, saved: Saved) -> None:
        position, rotation, velocity, spin, wheels = saved
        for wheel, values in zip(self.wheels, _SAVED_WHEEL.iter_unpack(wheels), strict=True):
            for name, value in zip(CHANGING_WHEEL_SETTINGS, values, strict=True):
                setattr(wheel, name, value)
        self._start_afresh(Point3(*position), Quat(*rotation), Vec3(*velocity), Vec3(*spin))

    def _start_afresh(self, position: Point3, rotation: Quat, velocity: Vec3, spin: Vec3) -> None:
        self.set_motion(Motion(position, rotation, velocity, spin))
        self._vehicle.reset_suspension()


def _is_fixed(node: PandaNode) -> bool:
    return isinstance(node, BulletRigidBodyNode) and node.is_static()


def _make_body(car: VehicleSettings) -> BulletRigidBodyNode:
    hull = BulletConvexHullShape()
    for corner in hull_corners(car):
        hull.add_point(corner)
    hull.set_margin(ROUNDING)
    body = BulletRigidBodyNode("car")
    body.add_shape(hull)
    body.set_mass(car.mass)
    body.set_inertia(inertia(car))
    body.set_into_collide_mask(LOOSE)
    body.set_friction(car.body.friction)
    body.set_restitution(car.body.restitution)
    body.set_deactivation_enabled(False)  # a sleeping chassis ignores the throttle
    return body


def _fit_wheel(wheel: BulletWheel, car: VehicleSettings, x: float, y: float, share: float) -> None:
    """`share` is of the car's weight."""
    wheel.set_chassis_connection_point_cs(Point3(x, y, MOUNT_HEIGHT - car.centre_height))
    wheel.set_wheel_direction_cs(Vec3.down())
    wheel.set_wheel_axle_cs(Vec3.right())
    wheel.set_front_wheel(y > 0.0)
    # To Bullet the radius only lengthens the ray, so it is what sets the ride height.
    wheel.set_wheel_radius(MOUNT_HEIGHT - resting_length(car))
    wheel.set_max_suspension_travel_cm(100.0 * REST_LENGTH)
    # Bullet multiplies the stiffness and the damping by the whole chassis mass.
    omega = 2.0 * pi * car.spring_frequency
    wheel.set_suspension_stiffness(share * omega**2)
    wheel.set_wheels_damping_compression(share * 2.0 * omega * car.damping_ratio * 0.9)
    wheel.set_wheels_damping_relaxation(share * 2.0 * omega * car.damping_ratio * 1.1)
    wheel.set_max_suspension_force(MAX_WHEEL_LOAD * share * car.mass * GRAVITY)
    wheel.set_friction_slip(0.0)
