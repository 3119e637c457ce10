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
from .road import UP, Road, Stunt
from .stunt_speeds import BOOST, BOOST_TOP, fastest_leap, stunt_window

USABLE_GRIP = 0.95  # of the tyres' peak, after load transfer
NO_RAIL = 0.88  # share of that used where running wide means falling off
IN_A_STUNT = 0.75  # and in the bends into and out of a stunt, at speeds where a slide is not caught
BRAKING_SHARE = 0.9  # of that, leaving some to steer with
LEAST_SPARE = 0.05  # square of the share of the grip left for the pedals at the cornering limit
CORNERING_TOLL = 0.8  # how much of that square cornering takes from drive
SHIFTING = 0.94  # share of the engine's pull that is left after changing gear
JUMP_SPEED = 36.0  # m/s
TOP_SPEED = 150.0  # m/s
PARKING = 4  # samples at the end of an open road
SLOWEST_ON_A_PAD = 14.0  # m/s


def braking_limit(car: VehicleSettings, friction: float) -> float:
    """m/s^2 in a straight line. An axle gives no more than its brakes do, nor than its tyres can take."""
    front, shift = car.front_weight, min(friction * pitch_lever(car) / car.wheelbase, 1.0 - car.front_weight)
    axles = ((car.front_brake, front + shift), (1.0 - car.front_brake, 1.0 - front - shift))
    return sum(min(share * car.brake_force / car.mass, friction * load * GRAVITY) for share, load in axles)


def speed_profile(
    road: Road, line: RacingLine, car: VehicleSettings, pace: ArrayLike = 1.0, braking: ArrayLike = 1.0
) -> Array:
    """The most m/s at each sample from which every corner ahead can be made.

    It uses `pace` of the grip, and of that `braking` to slow down. Either may differ from sample to sample.
    """
    peaks = [peak_friction(car, surface) * min(1.0, car.rear_grip) for surface in SURFACES]
    grip = curves.lowest_within(np.array(peaks)[road.surface], 2) * USABLE_GRIP * np.asarray(pace)
    grip = grip * np.where(curves.any_within(road.bridge & ~road.walled.all(axis=0), 20), NO_RAIL, 1.0)
    grip = grip * np.where(road.stunt == Stunt.NONE, 1.0, IN_A_STUNT)
    stopping = np.array([braking_limit(car, peak) / (peak * GRAVITY) for peak in peaks])[road.surface]
    stopping *= grip * BRAKING_SHARE * np.asarray(braking)
    stopping[in_flight(road) & (road.stunt != Stunt.GAP)] = 0
    brakes = BRAKING_SHARE * car.brake_force / car.mass * np.broadcast_to(braking, len(road))
    grade = _grade(road, line)
    bend, lean = np.abs(line.curvature), -road.side_slope * np.sign(line.curvature)
    # Load for each (m/s)^2: wings, dips and banking add to it, crests take from it.
    plain = (grade - curves.following(grade, -1)) / road.spacing + bend * lean
    pressing = car.downforce / car.mass + np.select(
        [road.stunt == Stunt.NONE, road.stunt == Stunt.GAP], [plain, 0.0], road.curl
    )
    weight = GRAVITY * road.axes[:, UP, 2]
    squared = np.maximum(grip * weight + GRAVITY * lean, 0.1 * GRAVITY) / np.maximum(bend - grip * pressing, 1e-6)
    limit = np.minimum(np.sqrt(squared), np.where(road.kicker > 0, JUMP_SPEED, TOP_SPEED))
    limit = np.minimum(limit, stunt_window(road, car.grip)[1])
    if road.seam:
        limit[road.seam - PARKING : road.seam + 1] = 0.01
    stopping[curves.any_within(road.leap, 3)] = 0.0
    stopping[(road.stunt != Stunt.NONE) & (road.stunt != Stunt.GAP)] *= 0.5  # the tyres have other work there

    speeds: list[float] = limit.tolist()
    columns = limit, stopping, brakes, pressing, weight, grade, road.boost, line.chords
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    slowest, leaps = int(limit.argmin()), dict(curves.runs(road.leap))
    for index in range(slowest - 1, slowest - len(road), -1):
        most, friction, most_braking, press, load, slope, boosted, metres = rows[index]
        speed = speeds[index + 1]
        spare = sqrt(max(LEAST_SPARE, 1.0 - (speed / most) ** 4))
        tyres = min(friction * max(load + press * speed**2, 0.0) * spare, most_braking)
        slowing = tyres + GRAVITY * slope + car.drag * speed**2 / car.mass
        if far_side := leaps.get(index % len(road)):
            lip = index % len(road)
            speeds[lip : far_side + 1] = [fastest_leap(road, lip, far_side, speeds)] * (far_side + 1 - lip)
        elif boosted and speed < BOOST_TOP:
            speeds[index] = min(most, sqrt(max(speed**2 + 2.0 * (slowing - BOOST) * metres, SLOWEST_ON_A_PAD**2)))
        else:
            speeds[index] = min(most, sqrt(speed**2 + 2.0 * max(slowing, 0.1) * metres))
    return np.array(speeds)


def expected_speeds(road: Road, line: RacingLine, profile: Array, car: VehicleSettings, throttle: float = 1.0) -> Array:
    """`profile`, lowered to what the engine and the driven tyres can reach: on a circuit, in a flying lap."""
    table = np.arange(TOP_SPEED + 1)
    pull = (SHIFTING * throttle * best_force(car, table) / car.mass).tolist()
    friction = np.array([peak_friction(car, surface) for surface in SURFACES])[road.surface]
    resistance = GRAVITY * (_grade(road, line) + np.array([surface.rolling for surface in SURFACES])[road.surface])
    columns = friction, np.abs(line.curvature), resistance - BOOST * road.boost, line.chords
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    driven, wings, drag = _driven_share(car, float(friction.mean())), car.downforce / car.mass, car.drag / car.mass
    speeds: list[float] = profile.tolist()
    if not road.closed:
        speeds[-1] = 1.0  # a standing start
    slowest = int(profile.argmin())
    for index in range(slowest + 1 - 2 * len(road), slowest):  # twice round, for a track with no slow corner
        index %= len(road)
        grip, bend, losses, metres = rows[index - 1]
        squared = speeds[index - 1] ** 2
        grip *= GRAVITY + wings * squared
        traction = driven * grip * sqrt(max(LEAST_SPARE, 1.0 - CORNERING_TOLL * (squared * bend / grip) ** 2))
        gain = min(pull[int(speeds[index - 1])], traction) - losses - drag * squared
        speeds[index] = min(speeds[index], sqrt(max(1.0, squared + 2.0 * gain * metres)))
    return np.array(speeds)


def lap_seconds(road: Road, line: RacingLine, speeds: Array) -> float:
    return float((line.chords / speeds)[road.timed].sum())


def _grade(road: Road, line: RacingLine) -> Array:
    # A line also climbs and drops across a banking, though the springs take up the sharpest of that.
    return road.slope(road.centre[:, 2] - road.kicker + curves.blur(line.points[:, 2] - road.centre[:, 2], 8.0))


def _driven_share(car: VehicleSettings, friction: float) -> float:
    """Of the car's weight that can be turned into drive, once some of it has shifted to the rear."""
    shift = friction * pitch_lever(car) / car.wheelbase
    front, rear = car.front_weight / (car.front_drive + shift), (1.0 - car.front_weight)
    return min(1.0, front, rear / max(1.0 - car.front_drive - shift, 1e-6))
