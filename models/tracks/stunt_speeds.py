"""How fast a car must go for nothing but its speed to keep it on the road, or to carry it over a gap."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from physics.drivetrain import best_force
from physics.settings import GRAVITY, VehicleSettings

from .road import AHEAD, UP, Road, Stunt

BOOST, BOOST_TOP = 26.0, 48.0  # m/s^2 that a pad gives; and the m/s at which it gives no more
SPARE_LOAD = 0.45  # times its weight, still on the tyres at the worst place
SIDE_GRIP = 0.75  # share of the tyres' grip that may go on holding it up a wall
GENTLEST_CURL = 0.008  # 1/m
MOST_LOAD = 11.0  # times its weight, with the springs on their stops
CLEARING = 1.16  # times the speed that just reaches a gap's far side
HARDEST_LANDING = 8.0  # m/s into the road
RECOVERY = 8  # samples from touching down to braking
RAMP_SAMPLES = 3
PULL, TRACTION = 0.6, 3.5  # share of the engine's best that is counted on; and the most m/s^2
IN_A_STUNT = 0.3  # share of that, with the tyres barely loaded


def stunt_window(road: Road, grip: float) -> tuple[Array, Array]:
    """The least and the most m/s at each sample, for that sample's own sake."""
    short = np.abs(road.side_slope) / (SIDE_GRIP * grip) - road.axes[:, UP, 2] + SPARE_LOAD
    held = road.curl > GENTLEST_CURL
    radius = 1.0 / np.maximum(road.curl, GENTLEST_CURL)
    least = np.sqrt(GRAVITY * np.maximum(short, 0.0) * radius) * held
    most = np.where(held, np.sqrt(GRAVITY * (MOST_LOAD - 1.0) * radius), np.inf)
    for lip, landing in curves.runs(road.leap):
        ramp = slice(lip - RAMP_SAMPLES, lip + 1)
        least[ramp] = CLEARING * leap_speed(road, lip, landing)
    return least, most


def leap_speed(road: Road, lip: int, landing: int) -> float:
    """m/s at which a car leaving one sample just reaches the other."""
    (x, y, rise), sine = road.centre[landing] - road.centre[lip], road.axes[lip - 1, AHEAD, 2]
    across, cosine = sqrt(x * x + y * y), sqrt(1.0 - sine * sine)
    return across / cosine * sqrt(0.5 * GRAVITY / max(across * sine / cosine - rise, 0.1))


def fastest_leap(road: Road, lip: int, far_side: int, speeds: Sequence[float]) -> float:
    """m/s off the lip that still lands softly, on the straight, and in time to slow to the `speeds` beyond."""
    fastest, sine = (CLEARING + 0.04) * leap_speed(road, lip, far_side), road.axes[lip - 1, AHEAD, 2]
    for landing in range(far_side, len(road) - RECOVERY):
        speed, metres = leap_speed(road, lip, landing), (landing - lip) * road.spacing
        falling = GRAVITY * metres / speed - speed * (sine - road.axes[landing, AHEAD, 2])
        if road.stunt[landing] != Stunt.GAP or falling > HARDEST_LANDING or speed > speeds[landing + RECOVERY]:
            break
        fastest = max(fastest, speed)
    return fastest


def least_speeds(road: Road, car: VehicleSettings) -> Array:
    """The least m/s at each sample from which every stunt ahead can still be made. 0 where a car could start."""
    speeds: list[float] = stunt_window(road, car.grip)[0].tolist()
    if not any(speeds):
        return np.array(speeds)
    table = np.arange(200.0)
    pull = (np.minimum(PULL * best_force(car, table) / car.mass, TRACTION) - car.drag * table**2 / car.mass).tolist()
    flying = np.where(road.leap, 0.0, np.where(road.curling & (road.stunt != Stunt.NONE), IN_A_STUNT, 1.0))
    given = BOOST * road.boost - GRAVITY * road.slope(road.centre[:, 2])
    rows = list(zip(flying.tolist(), given.tolist(), strict=True))
    for index in [*range(len(road) - 1, -1, -1)] * (1 + road.closed):
        if speed := speeds[(index + 1) % len(road)]:
            share, gain = rows[index]
            gain += share * pull[min(int(speed), len(pull) - 1)]
            speeds[index] = max(speeds[index], sqrt(max(0.0, speed * speed - 2.0 * gain * road.spacing)))
    return np.array(speeds)
