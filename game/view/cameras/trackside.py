"""Cameras for watching rather than driving."""

from math import atan2, cos, degrees, sin

import numpy as np
from panda3d.core import Vec3

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.road import UP, Road
from physics.snapshot import CarState

from .camera import Shot, keep_clear
from .obstacles import Obstacles

POST_SPACING = 100.0  # m
STUNT_POST_DISTANCE = 24.0  # m to the side of a loop or a jump
FRAMED_HEIGHT = 13.0  # m of the scene, from top to bottom, that the zoom tries to keep in the picture
MAX_LENS_ANGLE = 50.0  # degrees
ORBIT_LENS_ANGLE = 44.0  # degrees


class Trackside:
    """Cameras on posts above the outside barrier. The nearest along the road pans and zooms with the car."""

    def __init__(self, road: Road) -> None:
        count = max(1, round(road.finish / POST_SPACING))
        apart = road.finish / count / road.spacing  # samples
        self._closed = road.closed
        samples = ((np.arange(count) + 0.5) * apart).astype(int)
        turning_left = curves.blur(road.curvature, 10.0)[samples] > 0.0
        lateral = np.where(turning_left, 1.2 - road.barrier[1, samples], road.barrier[0, samples] - 1.2)
        posts = road.points(lateral, samples, 3.0 + np.arange(count) % 2)
        nearest = np.minimum(np.arange(len(road)) / apart, count - 1).astype(int)
        self._by_sample = posts[nearest]
        self._spacing = road.spacing
        for first, end in curves.runs(road.curling | curves.any_within(road.jump_gap, 4)):
            stunt = np.arange(first, end) % len(road)
            self._by_sample[stunt] = _beside_stunt(road, stunt)

    def watch(self, car: CarState, distance: float) -> Shot:
        sample = int((distance if self._closed else max(0.0, distance)) / self._spacing) % len(self._by_sample)
        post = Vec3(*self._by_sample[sample])
        towards = Vec3(car.x, car.y, car.z + 0.4) - post
        lens = min(MAX_LENS_ANGLE, degrees(2.0 * atan2(0.5 * FRAMED_HEIGHT, towards.length())))
        return Shot(post, towards, Vec3.up(), lens=lens)


def _beside_stunt(road: Road, samples: Array) -> Array:
    """A place for a camera on the side that the stunt's surface faces. A post on the stunt would be upside down."""
    middle = samples[len(samples) // 2]
    faces = road.axes[samples, UP, :2].mean(axis=0)
    side = road.left[middle] * (-1.0 if faces @ road.left[middle] < 0.0 else 1.0)
    return np.asarray(
        road.centre[middle] * (1, 1, 0) + (*(STUNT_POST_DISTANCE * side), road.centre[samples, 2].mean() + 3.0)
    )


def orbit(car: CarState, heading: float, clock: float, obstacles: Obstacles) -> Shot:
    """Swings from side to side round the car's nose, to show it off."""
    angle = heading + 1.15 * sin(0.35 * clock + 0.6)
    offset = Vec3(-sin(angle) * 6.6, cos(angle) * 6.6, 1.1)
    centre = Vec3(car.x, car.y, car.z + 0.5)
    position = keep_clear(obstacles, centre, centre + offset)
    return Shot(position, centre + Vec3(0, 0, 0.45) - position, Vec3.up(), lens=ORBIT_LENS_ANGLE)
