"""What cars leave behind and throw up: skid marks, smoke, dust, spray, sparks and debris."""

from collections.abc import Sequence
from math import hypot
from random import Random

import numpy as np
from panda3d.core import LVecBase3, NodePath, Vec3

from game.race.config import Entrant
from game.view.cameras.camera import rotation
from game.view.rendering.lighting import on_level_ground
from game.view.rendering.quality import Quality
from models.geometry.mesh import Array, mix, rgb
from models.scenery.themes import Theme
from physics.chassis import wheel_layout
from physics.snapshot import CarState
from physics.tyres import GRAVEL, SNOW, SURFACES, Surface

from .pools import Marks, ParticleKind, Particles, Tint

MARKS, PARTICLES = 900, 900  # the second at the full amount of smoke
MARK_LENGTH, MARK_WIDTH = 0.9, 0.28  # m
PUFFS_PER_SECOND, SPARKS_PER_SECOND = 30.0, 110.0
CRASH = 2.5  # m/s lost, from which a blow shows
SMOKE, DUST, SPRAY = (
    ParticleKind(0.35, 1.7, 1.7, -0.25),
    ParticleKind(0.4, 3.2, 2.6, -0.25),
    ParticleKind(0.3, 1.3, 0.65, 2.0),
)
CLOUD = ParticleKind(0.6, 2.4, 1.1)
SPARK, STONE, CHIP = (
    ParticleKind(0.022, 0.012, 0.55, 9.8, 0.014, 1.0),
    ParticleKind(0.04, 0.03, 0.7, 9.8, 0.0, 1.0),
    ParticleKind(0.1, 0.09, 1.2, 9.8, 0.0, 1.0),
)
HOT: Tint = (1.0, 0.8, 0.36, 1.0)


def ground_colour(theme: Theme, surface: Surface) -> Array:
    """Of what a tyre digs out of loose ground."""
    code = {GRAVEL: theme.gravel, SNOW: "#eef3fc"}.get(surface)
    return rgb(code)[:3] if code else mix(rgb(theme.verge), rgb(theme.gravel), 0.55 * (surface.name == "grass"))[:3]


def _tint(colour: Array, opacity: float) -> Tint:
    red, green, blue = colour.tolist()
    return red, green, blue, opacity


class Effects:
    def __init__(self, parent: NodePath, theme: Theme, entrants: Sequence[Entrant], quality: Quality) -> None:
        self._marks = Marks(parent, MARKS)
        self._particles = Particles(parent, round(PARTICLES * quality.smoke))
        self._builds, self._raining = [entrant.car.settings for entrant in entrants], theme.raining
        self._patches = [[Vec3(x, y, -car.centre_height) for x, y, _ in wheel_layout(car)] for car in self._builds]
        self._mark_ends: dict[tuple[int, int], tuple[LVecBase3, LVecBase3, float]] = {}
        self._before: Sequence[CarState] = ()
        self._chance = Random(0).random
        light = np.minimum(on_level_ground(theme) + 0.1, 1.0)
        grounds = [ground_colour(theme, surface) if surface.loose else None for surface in SURFACES]
        self._smoke, self._spray = _tint(0.97 * light, 0.72), _tint(light * (0.92, 0.96, 1.0), 0.5)
        self._dust = [self._smoke if base is None else _tint(light * mix(base, 1.0, 0.3), 0.48) for base in grounds]
        self._dug = [
            _tint(np.array((0.05, 0.05, 0.08)) if base is None else light * base * 0.55, 1.0) for base in grounds
        ]
        self._chips = [_tint(light * rgb(entrant.paint)[:3], 1.0) for entrant in entrants]
        self.set_quality(quality)

    def set_quality(self, quality: Quality) -> None:
        self._amount = quality.smoke
        self._particles.layer.set_shader_input("biggest", 0.02 + 0.3 * quality.smoke**1.5)

    def update(
        self, cars: Sequence[CarState], close: Sequence[bool], scraping: Sequence[float], clock: float, dt: float
    ) -> None:
        self._particles.now, dt = clock, min(dt, 0.4)
        for index, (car, before) in enumerate(zip(cars, self._before or cars, strict=True)):
            if close[index] and dt:
                self._wheels(index, car, dt)
                if scraping[index] and abs(car.speed) > 4.0:
                    self._scrape(index, car, scraping[index], dt)
                if car.hit_since(before, CRASH) and car.teleports == before.teleports:
                    self._crash(index, car, before)
        self._before = cars
        self._marks.flush()
        self._particles.flush()

    def _times(self, expected: float) -> range:
        return range(int(expected + self._chance()))

    def _scatter(self, car: CarState, carried: float, spread: float, lift: float) -> tuple[float, float, float]:
        """A velocity: that share of the car's, up to `spread` m/s each way, and up to `lift` upwards."""
        chance = self._chance
        return (
            carried * car.vx + spread * (2.0 * chance() - 1.0),
            carried * car.vy + spread * (2.0 * chance() - 1.0),
            lift * (0.3 + 0.7 * chance()),
        )

    def _wheels(self, index: int, car: CarState, dt: float) -> None:
        turned, pace = None, abs(car.speed)
        skids = car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr
        lifts = car.lift_fl, car.lift_fr, car.lift_rl, car.lift_rr
        for wheel, skid in enumerate(skids):
            surface = int(car.right_surface if wheel % 2 else car.left_surface)
            loose, marking = SURFACES[surface].loose, skid >= 0.2 or self._amount == 1.0
            if wheel > 1 and (loose or self._raining):
                skid = max(skid, min(0.7, pace / 35.0))
            if skid < 0.2 or not car.grounded:
                self._mark_ends.pop((index, wheel), None)
                continue
            turned = turned or rotation(car)
            patch = Vec3(car.x, car.y, car.z) + turned.xform(self._patches[index][wheel] + Vec3(0.0, 0.0, lifts[wheel]))
            last, last_side, teleports = self._mark_ends.setdefault((index, wheel), (patch, Vec3.zero(), car.teleports))
            if (moved := (patch - last).length()) > MARK_LENGTH:
                side = (patch - last).cross(turned.get_up()) * (0.5 * MARK_WIDTH / moved)
                if marking and teleports == car.teleports and moved < 25.0 * max(dt, 0.3):
                    tint = (*self._dug[surface][:3], (0.2 if self._raining else 0.5) * skid)
                    self._marks.add(last - last_side, last + last_side, patch + side, patch - side, tint)
                self._mark_ends[index, wheel] = (patch, side, car.teleports)
            if wheel > 1 or (skid > 0.9 and not loose):
                self._throw_up(car, patch, surface, PUFFS_PER_SECOND * self._amount * skid * dt, dt)

    def _throw_up(self, car: CarState, patch: LVecBase3, surface: int, puffs: float, dt: float) -> None:
        loose, add = SURFACES[surface].loose, self._particles.add
        kind, tint = (SPRAY, self._spray) if self._raining else (DUST if loose else SMOKE, self._dust[surface])
        for _ in self._times(puffs):
            back = dt * self._chance()  # somewhere along the way that it came, so that a slow frame leaves no gaps
            at = patch + Vec3(-back * car.vx, -back * car.vy, 0.25)
            add(kind, at, tint, self._scatter(car, 0.6 if self._raining else 0.42, 0.9, 2.6 if self._raining else 1.3))
            if loose and self._amount > 0.5:
                add(STONE, at, self._dug[surface], self._scatter(car, 0.7, 2.0, 4.0))

    def _scrape(self, index: int, car: CarState, side: float, dt: float) -> None:
        turned, half_width = rotation(car), 0.5 * self._builds[index].size[0]
        for _ in self._times(SPARKS_PER_SECOND * min(dt, 0.1)):
            point = Vec3(car.x, car.y, car.z) + turned.xform(Vec3(-side * half_width, 2.4 * self._chance() - 1.0, 0.0))
            self._particles.add(SPARK, point, HOT, self._scatter(car, 0.8, 2.5, 4.5))

    def _crash(self, index: int, car: CarState, before: CarState) -> None:
        """On the side that it was going towards, until the blow."""
        x, y = before.vx - car.vx, before.vy - car.vy
        reach = 0.4 * self._builds[index].size[1] / max(hypot(x, y), 1.0)
        point, force = Vec3(car.x + x * reach, car.y + y * reach, car.z + 0.3), min(car.impact_speed, 20.0)
        for kind, tint, count, spread in (
            (SPARK, HOT, 3.0, 0.55),
            (CHIP, self._chips[index], 0.9, 0.3),
            (CHIP, self._dug[0], 0.6, 0.3),
            (CLOUD, self._smoke, 0.6 * self._amount, 0.15),
        ):
            for _ in self._times(count * force):
                self._particles.add(
                    kind, point, tint, self._scatter(car, 0.85, 1.0 + spread * force, 2.0 + 1.2 * spread * force)
                )
