"""Cameras for watching rather than driving."""

from math import atan2, cos, degrees, sin

import numpy as np
from panda3d.core import Vec3

from models.geometry import curves
from models.tracks.road import Road
from physics.snapshot import CarState

from .camera import Shot, keep_clear
from .obstacles import Obstacles

POST_EVERY = 100.0  # m
FRAMED = 13.0  # m of the scene that the lens tries to hold
WIDEST_LENS, ORBIT_LENS = 50.0, 44.0  # degrees


class Trackside:
    """Posts above the outside barrier; the one nearest along the road pans and zooms with the car."""

    def __init__(self, road: Road) -> None:
        count = max(1, round(road.length / POST_EVERY))
        samples = ((np.arange(count) + 0.5) * len(road) / count).astype(int)
        turning_left = curves.blur(road.curvature, 10.0)[samples] > 0.0
        lateral = np.where(turning_left, 1.2 - road.barrier[1, samples], road.barrier[0, samples] - 1.2)
        self._posts = [Vec3(*post) for post in road.points(lateral, samples, 3.0 + np.arange(count) % 2).tolist()]
        self._spacing = road.length / count

    def watch(self, car: CarState, distance: float) -> Shot:
        post = self._posts[int(distance // self._spacing) % len(self._posts)]
        towards = Vec3(car.x, car.y, car.z + 0.4) - post
        lens = min(WIDEST_LENS, degrees(2.0 * atan2(0.5 * FRAMED, towards.length())))
        return Shot(post, towards, Vec3.up(), lens=lens)


def orbit(car: CarState, heading: float, clock: float, obstacles: Obstacles) -> Shot:
    """Swings from side to side round the car's nose, to show it off."""
    angle = heading + 1.15 * sin(0.35 * clock + 0.6)
    offset = Vec3(-sin(angle) * 6.6, cos(angle) * 6.6, 1.1)
    centre = Vec3(car.x, car.y, car.z + 0.5)
    position = keep_clear(obstacles, centre, centre + offset)
    return Shot(position, centre + Vec3(0, 0, 0.45) - position, Vec3.up(), lens=ORBIT_LENS)
