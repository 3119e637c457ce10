"""What cars leave behind and throw up: skid marks, smoke, dust, spray, sparks and debris."""

from collections.abc import Sequence
from math import hypot
from random import Random

import numpy as np
from panda3d.core import LVecBase3, NodePath, Vec3

from game.race.entrant import Entrant
from game.race.racer import RacerState
from game.view.cameras.camera import rotation
from game.view.rendering.lighting import ground_light
from game.view.rendering.quality import Quality
from models.cars.damage import TAIL_LAMPS, WINDOWS, Part
from models.geometry.mesh import Array, mix, rgb
from models.scenery.themes import Theme
from models.tracks.road_mesh import TRAP_COLOUR
from physics.chassis import wheel_layout
from physics.settings import VehicleSettings
from physics.snapshot import CarState
from physics.tyres import GRAVEL, GRAVEL_TRAP, SNOW, SURFACES, Surface

from .pools import Marks, ParticleKind, Particles, Tint

MAX_MARKS = 900
MAX_PARTICLES = 900  # at the quality's full amount of smoke
MARK_LENGTH = 0.9  # m
MARK_WIDTH = 0.28  # m
MIN_SKID = 0.2  # A tyre that skids less than this, out of 1, leaves nothing.
PUFFS_PER_SECOND = 30.0
SPARKS_PER_SECOND = 110.0
MIN_CRASH_SPEED = 2.5  # m/s lost in an impact, for it to throw up debris

SMOKE = ParticleKind(first_size=0.35, last_size=1.7, lifetime=1.7, gravity=-0.25)
DUST = ParticleKind(first_size=0.4, last_size=3.2, lifetime=2.6, gravity=-0.25)
SPRAY = ParticleKind(first_size=0.3, last_size=1.3, lifetime=0.65, gravity=2.0)
CLOUD = ParticleKind(first_size=0.6, last_size=2.4, lifetime=1.1)
SPARK = ParticleKind(first_size=0.022, last_size=0.012, lifetime=0.55, gravity=9.8, streak=0.014, hardness=1.0)
STONE = ParticleKind(first_size=0.04, last_size=0.03, lifetime=0.7, gravity=9.8, hardness=1.0)
CHIP = ParticleKind(first_size=0.1, last_size=0.09, lifetime=1.2, gravity=9.8, hardness=1.0)
SHARD = ParticleKind(first_size=0.035, last_size=0.03, lifetime=1.1, gravity=9.8, streak=0.003, hardness=1.0)
SPARK_TINT: Tint = (1.0, 0.8, 0.36, 1.0)
GLASS_TINT: Tint = (0.8, 0.92, 1.0, 1.0)
RED_GLASS_TINT: Tint = (1.0, 0.16, 0.12, 1.0)
SHARDS_PER_LAMP = 12
SHARDS_PER_WINDOW = 26
# Where each part that shatters is: shares of the way to the car's right side, to its nose and to its roof.
GLASS_PLACES = {
    Part.LEFT_HEADLAMP: (-0.7, 0.9, 0.5),
    Part.RIGHT_HEADLAMP: (0.7, 0.9, 0.5),
    Part.LEFT_TAIL_LAMP: (-0.7, -1.0, 0.55),
    Part.RIGHT_TAIL_LAMP: (0.7, -1.0, 0.55),
    Part.WINDSCREEN: (0.0, 0.3, 0.9),
    Part.REAR_WINDOW: (0.0, -0.6, 0.9),
    Part.LEFT_WINDOW: (-0.85, -0.1, 0.85),
    Part.RIGHT_WINDOW: (0.85, -0.1, 0.85),
    Part.LEFT_MIRROR: (-1.0, 0.3, 0.7),
    Part.RIGHT_MIRROR: (1.0, 0.3, 0.7),
}


def ground_colour(theme: Theme, surface: Surface) -> Array:
    """The colour of what a tyre digs out of loose ground."""
    if code := {GRAVEL: theme.gravel, SNOW: "#eef3fc", GRAVEL_TRAP: TRAP_COLOUR}.get(surface):
        return rgb(code)[:3]
    soil_share = 0.55 if surface.name == "grass" else 0.0
    return mix(rgb(theme.verge), rgb(theme.gravel), soil_share)[:3]


def _tint(colour: Array, opacity: float) -> Tint:
    red, green, blue = colour.tolist()
    return red, green, blue, opacity


class Effects:
    def __init__(self, parent: NodePath, theme: Theme, quality: Quality) -> None:
        self._marks = Marks(parent, MAX_MARKS)
        self._particles = Particles(parent, round(MAX_PARTICLES * quality.smoke))
        self._raining = theme.raining
        self._car_settings: dict[int, VehicleSettings] = {}
        self._contact_patches: dict[int, list[Vec3]] = {}
        self._chip_tints: dict[int, Tint] = {}
        # By car and wheel: where its mark ends, half the mark's width there, and the car's count of teleports.
        self._mark_ends: dict[tuple[int, int], tuple[LVecBase3, LVecBase3, float]] = {}
        self._previous: dict[int, CarState] = {}
        self._random = Random(0).random
        light = np.minimum(ground_light(theme) + 0.1, 1.0)
        self._light = light
        grounds = [ground_colour(theme, surface) if surface.loose else None for surface in SURFACES]
        self._smoke_tint = _tint(0.97 * light, 0.72)
        self._spray_tint = _tint(light * (0.92, 0.96, 1.0), 0.5)
        self._dust_tints = [
            self._smoke_tint if base is None else _tint(light * mix(base, 1.0, 0.3), 0.48) for base in grounds
        ]
        self._mark_tints = [
            _tint(np.array((0.05, 0.05, 0.08)) if base is None else light * base * 0.55, 1.0) for base in grounds
        ]
        self.set_quality(quality)

    def add_car(self, slot: int, entrant: Entrant) -> None:
        settings = entrant.car.settings
        self._car_settings[slot] = settings
        self._contact_patches[slot] = [Vec3(x, y, -settings.centre_height) for x, y, _ in wheel_layout(settings)]
        self._chip_tints[slot] = _tint(self._light * rgb(entrant.paint)[:3], 1.0)

    def remove_car(self, slot: int) -> None:
        """Forgets the car in that slot, and erases its marks and its smoke."""
        for wheel in range(len(self._contact_patches[slot])):
            self._mark_ends.pop((slot, wheel), None)
        del self._car_settings[slot]
        del self._contact_patches[slot]
        del self._chip_tints[slot]
        self._previous.pop(slot, None)
        self._marks.erase(slot)
        self._particles.erase(slot)

    def set_quality(self, quality: Quality) -> None:
        self._amount = quality.smoke
        self._particles.layer.set_shader_input("max_size", 0.02 + 0.3 * quality.smoke**1.5)

    def update(
        self, cars: Sequence[CarState], close: Sequence[bool], racers: Sequence[RacerState], clock: float, dt: float
    ) -> None:
        self._particles.now = clock
        dt = min(dt, 0.4)
        for index in self._car_settings:
            car = cars[index]
            if close[index] and dt:
                previous = self._previous.get(index, car)
                self._update_wheels(index, car, dt)
                if (side := racers[index].scraping) and abs(car.speed) > 4.0:
                    self._emit_sparks(index, car, side, dt)
                if car.hit_since(previous, MIN_CRASH_SPEED) and car.teleports == previous.teleports:
                    self._emit_debris(index, car, previous)
            self._previous[index] = car
        self._marks.flush()
        self._particles.flush()

    def emit_shards(self, index: int, car: CarState, parts: Sequence[Part]) -> None:
        settings = self._car_settings[index]
        width, length, height = settings.size
        for part in GLASS_PLACES.keys() & parts:
            across, along, up = GLASS_PLACES[part]
            place = Vec3(0.5 * width * across, 0.5 * length * along + settings.body_centre, height * up)
            point = Vec3(car.x, car.y, car.z) + rotation(car).xform(place - Vec3.up() * settings.centre_height)
            tint = RED_GLASS_TINT if part in TAIL_LAMPS else GLASS_TINT
            count = SHARDS_PER_WINDOW if part in WINDOWS else SHARDS_PER_LAMP
            for _ in self._repeats(count * (0.5 + 0.5 * self._amount)):
                self._particles.add(index, SHARD, point, tint, self._scatter(car, 0.85, 2.8, 4.5))

    def _repeats(self, expected: float) -> range:
        """Rounds up or down at random, so that the average is `expected`."""
        return range(int(expected + self._random()))

    def _scatter(self, car: CarState, carried: float, spread: float, lift: float) -> tuple[float, float, float]:
        """A random velocity: the share `carried` of the car's, plus up to `spread` m/s across and `lift` upwards."""
        chance = self._random
        return (
            carried * car.vx + spread * (2.0 * chance() - 1.0),
            carried * car.vy + spread * (2.0 * chance() - 1.0),
            lift * (0.3 + 0.7 * chance()),
        )

    def _update_wheels(self, index: int, car: CarState, dt: float) -> None:
        orientation = None
        speed = abs(car.speed)
        skids = car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr
        lifts = car.lift_fl, car.lift_fr, car.lift_rl, car.lift_rr
        for wheel, skid in enumerate(skids):
            surface = int(car.right_surface if wheel % 2 else car.left_surface)
            loose = SURFACES[surface].loose
            is_rear = wheel > 1
            # Only at the full amount of smoke does a tyre that is not skidding leave a mark.
            marking = skid >= MIN_SKID or self._amount == 1.0
            if is_rear and (loose or self._raining):
                skid = max(skid, min(0.7, speed / 35.0))
            if skid < MIN_SKID or not car.grounded:
                self._mark_ends.pop((index, wheel), None)
                continue
            orientation = orientation or rotation(car)
            patch = Vec3(car.x, car.y, car.z) + orientation.xform(
                self._contact_patches[index][wheel] + Vec3(0.0, 0.0, lifts[wheel])
            )
            last, last_side, teleports = self._mark_ends.setdefault((index, wheel), (patch, Vec3.zero(), car.teleports))
            if (moved := (patch - last).length()) > MARK_LENGTH:
                side = (patch - last).cross(orientation.get_up()) * (0.5 * MARK_WIDTH / moved)
                if marking and teleports == car.teleports and moved < 25.0 * max(dt, 0.3):
                    tint = (*self._mark_tints[surface][:3], (0.2 if self._raining else 0.5) * skid)
                    self._marks.add(index, last - last_side, last + last_side, patch + side, patch - side, tint)
                self._mark_ends[index, wheel] = (patch, side, car.teleports)
            if is_rear or (skid > 0.9 and not loose):
                self._emit_from_tyre(index, car, patch, surface, PUFFS_PER_SECOND * self._amount * skid * dt, dt)

    def _emit_from_tyre(
        self, index: int, car: CarState, patch: LVecBase3, surface: int, puffs: float, dt: float
    ) -> None:
        loose = SURFACES[surface].loose
        add = self._particles.add
        kind, tint = (
            (SPRAY, self._spray_tint) if self._raining else (DUST if loose else SMOKE, self._dust_tints[surface])
        )
        carried = 0.6 if self._raining else 0.42
        lift = 2.6 if self._raining else 1.3
        for _ in self._repeats(puffs):
            # Puffs are spread along the path driven in this frame, so that a slow frame leaves no gaps.
            age = dt * self._random()
            at = patch + Vec3(-age * car.vx, -age * car.vy, 0.25)
            add(index, kind, at, tint, self._scatter(car, carried, 0.9, lift))
            if loose and self._amount > 0.5:
                add(index, STONE, at, self._mark_tints[surface], self._scatter(car, 0.7, 2.0, 4.0))

    def _emit_sparks(self, index: int, car: CarState, side: float, dt: float) -> None:
        orientation = rotation(car)
        half_width = 0.5 * self._car_settings[index].size[0]
        for _ in self._repeats(SPARKS_PER_SECOND * min(dt, 0.1)):
            point = Vec3(car.x, car.y, car.z) + orientation.xform(
                Vec3(-side * half_width, 2.4 * self._random() - 1.0, 0.0)
            )
            self._particles.add(index, SPARK, point, SPARK_TINT, self._scatter(car, 0.8, 2.5, 4.5))

    def _emit_debris(self, index: int, car: CarState, previous: CarState) -> None:
        """The debris comes from the side of the car that was hit, which the change of velocity shows."""
        x, y = previous.vx - car.vx, previous.vy - car.vy
        reach = 0.4 * self._car_settings[index].size[1] / max(hypot(x, y), 1.0)
        point = Vec3(car.x + x * reach, car.y + y * reach, car.z + 0.3)
        force = min(car.impact_speed, 20.0)
        for kind, tint, count, spread in (
            (SPARK, SPARK_TINT, 3.0, 0.55),
            (CHIP, self._chip_tints[index], 0.9, 0.3),
            (CHIP, self._mark_tints[0], 0.6, 0.3),
            (CLOUD, self._smoke_tint, 0.6 * self._amount, 0.15),
        ):
            for _ in self._repeats(count * force):
                self._particles.add(
                    index, kind, point, tint, self._scatter(car, 0.85, 1.0 + spread * force, 2.0 + 1.2 * spread * force)
                )
