"""Builds a car's rigid body and its BulletVehicle."""

from math import pi

from panda3d.bullet import BulletConvexHullShape, BulletRigidBodyNode, BulletVehicle, BulletWorld, Z_up
from panda3d.core import Point3, Vec3

from .settings import GRAVITY, VehicleSettings
from .world import LOOSE

REST_LENGTH = 0.4  # m of an unloaded spring; Panda3D fixes it
MOUNT_HEIGHT = 0.55  # m above the road. Inside the hull, or the wheel's ray hits its own car.
FLOOR_HEIGHT = 0.24  # m above the road: the suspension's travel before the hull bottoms out
MOST_LOAD = 24.0  # times its share of the weight, that a wheel can bear
ROUNDING = 0.12  # m; round edges slide over the joints in a wall instead of catching
CHAMFER = 0.75  # share of the length, and of the width, at which the corners are cut
ROLL_INFLUENCE = 0.5  # cornering acts this far from the centre of mass to the road: lean, no flip
TIPPING_MARGIN, WHEELIE_MARGIN = 0.45, 0.65  # shares of what would lift a side, and an axle, that the tyres may give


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
    """Less for a car so tall, narrow and grippy that cornering would tip it over."""
    return min(ROLL_INFLUENCE, TIPPING_MARGIN * 0.5 * car.track / (_most_grip(car) * car.centre_height))


def pitch_lever(car: VehicleSettings) -> float:
    """m below the centre of mass that drive and braking act: at the road, unless that would lift an axle."""
    return min(car.centre_height, WHEELIE_MARGIN * min(map(abs, car.axles)) / _most_grip(car))


def _most_grip(car: VehicleSettings) -> float:
    return max(1.0, car.grip * max(1.0, car.rear_grip))


def side_reach(car: VehicleSettings, along: float, towards: float) -> float:
    """m from the centre of mass to the hull, towards a wall. The nose points `along` it and `towards` it."""
    x, y = 0.5 * car.size[0] - ROUNDING, 0.5 * car.size[1] - ROUNDING
    sides, ends = x * abs(along), y * abs(towards)
    return max(sides + CHAMFER * ends, CHAMFER * sides + ends) + car.body_centre * towards + ROUNDING


def build_chassis(world: BulletWorld, car: VehicleSettings) -> tuple[BulletRigidBodyNode, BulletVehicle]:
    body = BulletRigidBodyNode("car")
    body.add_shape(_hull(car))
    body.set_mass(car.mass)
    body.set_inertia(inertia(car))
    body.set_into_collide_mask(LOOSE)
    body.set_friction(0.25)
    body.set_restitution(0.3)
    body.set_deactivation_enabled(False)  # a sleeping chassis ignores the throttle
    world.attach(body)

    vehicle = BulletVehicle(world, body)
    vehicle.set_coordinate_system(Z_up)
    world.attach(vehicle)
    omega = 2.0 * pi * car.spring_frequency
    for x, y, share in wheel_layout(car):
        wheel = vehicle.create_wheel()  # this handle dangles once the next wheel is added
        wheel.set_chassis_connection_point_cs(Point3(x, y, MOUNT_HEIGHT - car.centre_height))
        wheel.set_wheel_direction_cs(Vec3.down())
        wheel.set_wheel_axle_cs(Vec3.right())
        wheel.set_front_wheel(y > 0.0)
        # To Bullet the radius only lengthens the ray, so it is what sets the ride height.
        wheel.set_wheel_radius(MOUNT_HEIGHT - resting_length(car))
        wheel.set_max_suspension_travel_cm(100.0 * REST_LENGTH)
        # Bullet multiplies these by the whole chassis mass.
        wheel.set_suspension_stiffness(share * omega**2)
        wheel.set_wheels_damping_compression(share * 2.0 * omega * car.damping_ratio * 0.9)
        wheel.set_wheels_damping_relaxation(share * 2.0 * omega * car.damping_ratio * 1.1)
        wheel.set_max_suspension_force(MOST_LOAD * share * car.mass * GRAVITY)
        wheel.set_roll_influence(roll_influence(car))
        wheel.set_friction_slip(0.0)
    return body, vehicle


def _hull(car: VehicleSettings) -> BulletConvexHullShape:
    """Upright sides, so walls push it sideways and never up; a raised nose and tail, for ramps."""
    width, length, height = car.size
    x, y = 0.5 * width - ROUNDING, 0.5 * length - ROUNDING
    floor, waist = FLOOR_HEIGHT + ROUNDING, MOUNT_HEIGHT + 0.1
    roof = max(height - ROUNDING, waist)
    hull = BulletConvexHullShape()
    for right, ahead, up in (
        (x, CHAMFER * y, floor),
        (x, CHAMFER * y, waist),
        (CHAMFER * x, y, floor + 0.1),
        (CHAMFER * x, y, waist),
        (0.7 * x, 0.3 * y, roof),
    ):
        for side, end in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            hull.add_point(Point3(side * right, car.body_centre + end * ahead, up - car.centre_height))
    hull.set_margin(ROUNDING)
    return hull
