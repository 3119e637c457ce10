"""Skid marks, smoke, dust and sparks, in pools of fixed size that overwrite their oldest."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from panda3d.core import LVecBase3, NodePath, Vec3

from models.geometry.mesh import Array, mix, rgb
from models.scenery.themes import Theme
from physics.chassis import wheel_layout
from physics.settings import VehicleSettings
from physics.snapshot import CarState
from physics.tyres import GRAVEL, SNOW, SURFACES

from .camera import rotation
from .geometry import COLOURED, make_node, rewrite
from .materials import Layer, add_layer

MARKS, PARTICLES = 900, 260
MARK_LENGTH, MARK_WIDTH = 0.9, 0.26  # m
PUFFS_PER_SECOND, SPARKS_PER_SECOND = 26.0, 90.0
PARTICLE = np.dtype([*COLOURED.descr, ("motion", "f4", 4), ("shape", "f4", 4), ("corner", "f4", 2)])
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
SPARK = (255, 214, 110, 255)


class Mark(NamedTuple):
    corners: tuple[LVecBase3, LVecBase3, LVecBase3, LVecBase3]
    colour: tuple[float, ...]  # 0..255, with its opacity


class Particle(NamedTuple):
    position: LVecBase3
    colour: tuple[float, ...]
    velocity: tuple[float, float, float]
    first_size: float  # m
    last_size: float
    lifetime: float  # s
    gravity: float = 0.0  # m/s^2


class QuadPool:
    def __init__(self, parent: NodePath, size: int, layout: np.dtype) -> None:
        self._node, self._size, self._next = make_node(np.zeros((size, 6), layout), changing=True), size, 0
        parent.attach_new_node(self._node).set_two_sided(True)

    def add(self, quads: Array) -> None:
        quads = quads[: self._size]
        if self._next + len(quads) > self._size:
            self._next = 0
        rewrite(self._node, 6 * self._next, quads)
        self._next += len(quads)


class Effects:
    def __init__(self, parent: NodePath, theme: Theme, cars: Sequence[VehicleSettings]) -> None:
        self._marks = QuadPool(add_layer(parent, Layer.MARKINGS, "DECAL"), MARKS, COLOURED)
        self._air = add_layer(parent, Layer.PARTICLES, "PARTICLE")
        self._particles = QuadPool(self._air, PARTICLES, PARTICLE)
        self._cars = cars
        self.smoke = 1.0  # share of the full amount
        self._patches = [[Vec3(x, y, -car.centre_height) for x, y, _ in wheel_layout(car)] for car in cars]
        self._mark_ends: dict[tuple[int, int], tuple[LVecBase3, LVecBase3, float]] = {}
        self._chance = Random(0).random
        self._clock = 0.0
        self._air.set_shader_input("clock", 0.0)
        light = np.minimum(np.add(theme.skylight, 0.6 * np.array(theme.sunlight)), 1.0) * 255
        roads = {GRAVEL: theme.gravel, SNOW: "#dfe8f7"}
        bases = [rgb(roads.get(surface, theme.verge)) if surface.loose else None for surface in SURFACES]
        self._dust = [(*(light * (0.95 if base is None else mix(base[:3], 1.0, 0.35))).tolist(), 105) for base in bases]
        self._tracks = [(14, 14, 20) if base is None else tuple((light * base[:3] * 0.55).tolist()) for base in bases]

    def update(self, cars: Sequence[CarState], close: Sequence[bool], scraping: Sequence[float], dt: float) -> None:
        self._clock += dt
        self._air.set_shader_input("clock", self._clock)
        marks: list[Mark] = []
        particles: list[Particle] = []
        for index, car in enumerate(cars):
            if close[index] and dt:
                self._wheels(index, car, dt, marks, particles)
                if scraping[index] and abs(car.speed) > 4.0:
                    self._sparks(index, car, scraping[index], dt, particles)
        if marks:
            corners = np.array([[(*corner,) for corner in mark.corners] for mark in marks], np.float32)
            quads = np.empty((len(marks), 6), COLOURED)
            quads["vertex"], quads["color"] = corners[:, (0, 1, 2, 0, 2, 3)], [[mark.colour] for mark in marks]
            self._marks.add(quads)
        if particles:
            quads = np.empty((len(particles), 6), PARTICLE)
            quads["vertex"], quads["corner"] = [[(*each.position,)] for each in particles], CORNERS
            quads["color"] = [[each.colour] for each in particles]
            quads["motion"] = [[(*each.velocity, self._clock)] for each in particles]
            quads["shape"] = [[(each.first_size, each.last_size, each.lifetime, each.gravity)] for each in particles]
            self._particles.add(quads)

    def _wheels(self, index: int, car: CarState, dt: float, marks: list[Mark], particles: list[Particle]) -> None:
        turned = None
        skids, lifts = (
            (car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr),
            (car.lift_fl, car.lift_fr, car.lift_rl, car.lift_rr),
        )
        for wheel, skid in enumerate(skids):
            surface = int(car.right_surface if wheel % 2 else car.left_surface)
            marking = skid >= 0.2 or self.smoke == 1.0
            if wheel > 1 and SURFACES[surface].loose:
                skid = max(skid, min(0.5, abs(car.speed) / 45.0))
            if skid < 0.2 or not car.grounded:
                self._mark_ends.pop((index, wheel), None)
                continue
            turned = turned or rotation(car)
            patch = Vec3(car.x, car.y, car.z) + turned.xform(self._patches[index][wheel] + Vec3(0.0, 0.0, lifts[wheel]))
            last, last_side, teleports = self._mark_ends.setdefault((index, wheel), (patch, Vec3.zero(), car.teleports))
            if (moved := (patch - last).length()) > MARK_LENGTH:
                side = (patch - last).cross(turned.get_up()) * (0.5 * MARK_WIDTH / moved)
                if marking and teleports == car.teleports and moved < 8.0:
                    corners = last - last_side, last + last_side, patch + side, patch - side
                    marks.append(Mark(corners, (*self._tracks[surface], 120 * skid)))
                self._mark_ends[index, wheel] = (patch, side, car.teleports)
            if wheel > 1 and self._chance() < PUFFS_PER_SECOND * self.smoke * skid * dt:
                drift = (
                    0.45 * car.vx + self._chance() - 0.5,
                    0.45 * car.vy + self._chance() - 0.5,
                    0.7 + self._chance(),
                )
                particles.append(
                    Particle(
                        patch + Vec3(0.0, 0.0, 0.25),
                        self._dust[surface],
                        drift,
                        first_size=0.25,
                        last_size=1.0,
                        lifetime=0.9,
                    )
                )

    def _sparks(self, index: int, car: CarState, side: float, dt: float, particles: list[Particle]) -> None:
        turned, chance = rotation(car), self._chance
        for _ in range(int(SPARKS_PER_SECOND * min(dt, 0.1) + chance())):
            point = Vec3(car.x, car.y, car.z) + turned.xform(
                Vec3(-0.5 * side * self._cars[index].size[0], 2.4 * chance() - 1.0, 0.0)
            )
            spray = (0.85 * car.vx + 4 * chance() - 2, 0.85 * car.vy + 4 * chance() - 2, 1.0 + 3.0 * chance())
            particles.append(
                Particle(point, SPARK, spray, first_size=0.06, last_size=0.025, lifetime=0.45, gravity=9.8)
            )
