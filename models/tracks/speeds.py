"""How fast a given car can follow a line."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from models.geometry import curves
from models.geometry.mesh import Array
from physics.chassis import pitch_lever
from physics.drivetrain import best_force
from physics.settings import GRAVITY, VehicleSettings
from physics.tyres import SURFACES, peak_friction

from .racing_line import RacingLine, in_flight
from .road import SIGNS, UP, Road, Stunt
from .stunt_speeds import BOOST_ACCELERATION, MAX_BOOST_SPEED, max_takeoff_speed, stunt_speed_limits

USABLE_GRIP = 0.95  # share of the tyres' peak grip that is left after load transfer
NO_RAIL_GRIP_SHARE = 0.88  # share of the usable grip, where running wide means falling off
# Less grip is used in the bends into and out of a stunt, since a slide at those speeds cannot be caught.
STUNT_GRIP_SHARE = 0.75  # share of the usable grip
# On a cramped road a driver keeps some grip in hand: in a tight corner, where the wheels are slow to turn far enough,
# and where a barrier is too near to run wide. Each pair is where the least of the grip is used, and where all of it is.
CRAMPED_RADII = (7.0, 18.0)  # m
CRAMPED_CLEARANCES = (2.0, 3.0)  # m from the line to the nearer barrier
CRAMPED_GRIP_SHARE = 0.65  # share of the usable grip
BRAKING_SHARE = 0.9  # share of the grip and of the brakes' force, which leaves some grip to steer with
# Even at the cornering limit, a share of the grip is left for the pedals. This is the square of that share.
MIN_SPARE_GRIP_SQUARED = 0.05
# Cornering takes grip from drive as on a friction circle, but with its squared share scaled by this.
CORNERING_GRIP_WEIGHT = 0.8
SHIFT_EFFICIENCY = 0.94  # share of the engine's force that is left after the time lost in changing gear
MAX_JUMP_SPEED = 36.0  # m/s
MAX_SPEED = 150.0  # m/s
PARKING_SAMPLES = 4  # samples at the end of an open road, where a car must be at rest
MIN_BOOST_PAD_SPEED = 14.0  # m/s


def braking_limit(car: VehicleSettings, friction: float) -> float:
    """The best deceleration in a straight line, in m/s^2. Each axle is limited by both its brakes and its tyres."""
    front = car.front_weight
    shift = min(friction * pitch_lever(car) / car.wheelbase, 1.0 - car.front_weight)
    axles = ((car.front_brake, front + shift), (1.0 - car.front_brake, 1.0 - front - shift))
    return sum(min(share * car.brake_force / car.mass, friction * load * GRAVITY) for share, load in axles)


def speed_profile(
    road: Road, line: RacingLine, car: VehicleSettings, pace: ArrayLike = 1.0, braking: ArrayLike = 1.0
) -> Array:
    """The highest speed at each sample from which every corner ahead can be made, in m/s.

    `pace` is the share of the grip to use, and `braking` the share of that to slow down with.
    Either may differ from sample to sample.
    """
    peaks = [peak_friction(car, surface) * min(1.0, car.rear_grip) for surface in SURFACES]
    grip = curves.lowest_within(np.array(peaks)[road.surface], 2) * USABLE_GRIP * np.asarray(pace)
    grip = grip * np.where(curves.any_within(road.bridge & ~road.walled.all(axis=0), 20), NO_RAIL_GRIP_SHARE, 1.0)
    grip = grip * np.where(road.stunt == Stunt.NONE, 1.0, STUNT_GRIP_SHARE)
    stopping = np.array([braking_limit(car, peak) / (peak * GRAVITY) for peak in peaks])[road.surface]
    stopping *= grip * BRAKING_SHARE * np.asarray(braking)
    stopping[in_flight(road) & (road.stunt != Stunt.GAP)] = 0
    brakes = BRAKING_SHARE * car.brake_force / car.mass * np.broadcast_to(braking, len(road))
    grade = _grade(road, line)
    bend = np.abs(line.curvature)
    if road.cramped:
        grip = grip * _cramped_grip_shares(road, line)
    lean = -road.side_slope * np.sign(line.curvature)
    # The tyres' load changes with the square of the speed: wings, dips and banking add to it, and crests take from it.
    plain = (grade - curves.following(grade, -1)) / road.spacing + bend * lean
    load_gains = car.downforce / car.mass + np.select(
        [road.stunt == Stunt.NONE, road.stunt == Stunt.GAP], [plain, 0.0], road.curl
    )
    weight = GRAVITY * road.axes[:, UP, 2]
    squared = np.maximum(grip * weight + GRAVITY * lean, 0.1 * GRAVITY) / np.maximum(bend - grip * load_gains, 1e-6)
    limit = np.minimum(np.sqrt(squared), np.where(road.kicker > 0, MAX_JUMP_SPEED, MAX_SPEED))
    limit = np.minimum(limit, stunt_speed_limits(road, car.grip)[1])
    if road.seam:
        limit[road.seam - PARKING_SAMPLES : road.seam + 1] = 0.01
    stopping[curves.any_within(road.jump_gap, 3)] = 0.0
    stopping[(road.stunt != Stunt.NONE) & (road.stunt != Stunt.GAP)] *= 0.5  # the tyres have other work there

    speeds: list[float] = limit.tolist()
    columns = limit, stopping, brakes, load_gains, weight, grade, road.boost, line.chords
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    slowest = int(limit.argmin())
    gap_ends = dict(curves.runs(road.jump_gap))
    # Working backwards from the slowest sample, each speed is lowered to one from which the next can be braked for.
    for index in range(slowest - 1, slowest - len(road), -1):
        max_speed, friction, max_braking, load_gain, load, slope, boosted, metres = rows[index]
        speed = speeds[index + 1]
        spare = sqrt(max(MIN_SPARE_GRIP_SQUARED, 1.0 - (speed / max_speed) ** 4))
        tyres = min(friction * max(load + load_gain * speed**2, 0.0) * spare, max_braking)
        slowing = tyres + GRAVITY * slope + car.drag * speed**2 / car.mass
        if far_side := gap_ends.get(index % len(road)):
            lip = index % len(road)
            speeds[lip : far_side + 1] = [max_takeoff_speed(road, lip, far_side, speeds)] * (far_side + 1 - lip)
        elif boosted and speed < MAX_BOOST_SPEED:
            entry_squared = speed**2 + 2.0 * (slowing - BOOST_ACCELERATION) * metres
            speeds[index] = min(max_speed, sqrt(max(entry_squared, MIN_BOOST_PAD_SPEED**2)))
        else:
            speeds[index] = min(max_speed, sqrt(speed**2 + 2.0 * max(slowing, 0.1) * metres))
    return np.array(speeds)


def _cramped_grip_shares(road: Road, line: RacingLine) -> Array:
    radii = 1.0 / np.maximum(np.abs(line.curvature), 1e-6)
    clearances = (road.barrier - SIGNS * line.lateral).min(axis=0)
    shares = CRAMPED_GRIP_SHARE, 1.0
    least = np.minimum(np.interp(radii, CRAMPED_RADII, shares), np.interp(clearances, CRAMPED_CLEARANCES, shares))
    return curves.lowest_within(least, 1)


def expected_speeds(road: Road, line: RacingLine, profile: Array, car: VehicleSettings, throttle: float = 1.0) -> Array:
    """`profile`, lowered to what the engine and the driven tyres can reach. On a circuit, it is for a flying lap."""
    table_speeds = np.arange(MAX_SPEED + 1)
    pull = (SHIFT_EFFICIENCY * throttle * best_force(car, table_speeds) / car.mass).tolist()
    friction = np.array([peak_friction(car, surface) for surface in SURFACES])[road.surface]
    resistance = GRAVITY * (_grade(road, line) + np.array([surface.rolling for surface in SURFACES])[road.surface])
    columns = friction, np.abs(line.curvature), resistance - BOOST_ACCELERATION * road.boost, line.chords
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    driven = _driven_share(car, float(friction.mean()))
    wings = car.downforce / car.mass
    drag = car.drag / car.mass
    speeds: list[float] = profile.tolist()
    if not road.closed:
        speeds[-1] = 1.0  # a standing start
    slowest = int(profile.argmin())
    for index in range(slowest + 1 - 2 * len(road), slowest):  # twice round, for a track with no slow corner
        index %= len(road)
        grip, bend, losses, metres = rows[index - 1]
        squared = speeds[index - 1] ** 2
        grip *= GRAVITY + wings * squared
        traction = (
            driven
            * grip
            * sqrt(max(MIN_SPARE_GRIP_SQUARED, 1.0 - CORNERING_GRIP_WEIGHT * (squared * bend / grip) ** 2))
        )
        gain = min(pull[int(speeds[index - 1])], traction) - losses - drag * squared
        speeds[index] = min(speeds[index], sqrt(max(1.0, squared + 2.0 * gain * metres)))
    return np.array(speeds)


def lap_seconds(road: Road, line: RacingLine, speeds: Array) -> float:
    return float((line.chords / speeds)[road.timed].sum())


def _grade(road: Road, line: RacingLine) -> Array:
    # A line also climbs and drops across a banking, though the springs take up the sharpest of that.
    return road.slope(road.centre[:, 2] - road.kicker + curves.blur(line.points[:, 2] - road.centre[:, 2], 8.0))


def _driven_share(car: VehicleSettings, friction: float) -> float:
    """The share of the car's weight that can be turned into drive, once some of it has shifted to the rear."""
    shift = friction * pitch_lever(car) / car.wheelbase
    front_limit = car.front_weight / (car.front_drive + shift)
    rear_limit = (1.0 - car.front_weight) / max(1.0 - car.front_drive - shift, 1e-6)
    return min(1.0, front_limit, rear_limit)
