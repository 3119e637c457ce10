"""The parts that have come off the cars. Nothing here acts on a car."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from random import Random

from panda3d.core import Vec3

from models.cars.damage import Damage, Part, Strip
from models.cars.parts import loose_parts
from models.cars.spec import Car
from physics.bullet_step import BULLET_LOCK, Step
from physics.debris import NO_DEBRIS, Debris, pose_rows
from physics.saving import Saved
from physics.simulation import Simulation
from physics.vehicle import Vehicle

from .racer import Racer

MAX_RECOIL = 8.0  # m/s of a blow that a part does not share, so that it carries on as the car stops
THROW_SPEED = 2.0  # m/s away from the middle of the car
THROW_LIFT = 2.5  # m/s upwards
LIFT_PER_RECOIL = 0.4  # m/s upwards for each m/s of recoil
SCATTER_SPEED = 1.5  # m/s at random, each way
MAX_SPIN = 9.0  # rad/s at random, about each axis
CELL_SIZE = 4.0  # m; a car can reach only the parts that are in its cell of the grid, or the next
MIN_KICK_SPEED = 3.0  # m/s of a car, for it to knock a part aside
MAX_KICKED_SPEED = 2.0  # m/s; a quicker part is still on its way from the last knock
KICK_SHARE = 0.55  # of the car's velocity
KICK_LIFT = 0.12  # m/s upwards for each m/s of the car's speed
MAX_KICK_LIFT = 4.0  # m/s
NOTHING_SAVED = NO_DEBRIS, (NO_DEBRIS, ())

Cell = tuple[float, float]


def part_key(slot: int, part: Part) -> int:
    """By which the debris knows that car's part."""
    return slot * len(Part) + part


def slot_and_part(key: int) -> tuple[int, Part]:
    slot, part = divmod(key, len(Part))
    return slot, Part(part)


class Wreckage:
    """It runs one step ahead of the cars, so that a frame can blend between `poses` and `next_poses`."""

    def __init__(self, simulation: Simulation, step: Step) -> None:
        self._simulation = simulation
        with BULLET_LOCK:
            self._debris = Debris(simulation.fixed_bodies, step)
        self.poses = NO_DEBRIS
        """As `Debris.poses`, at the last `advance`."""
        self.is_empty = True
        """While it is, neither `advance` nor `kick` need be called."""
        self._cells: dict[Cell, list[tuple[int, Vec3]]] | None = None  # made from `poses` when it is needed

    @property
    def next_poses(self) -> bytes:
        return self._debris.poses

    def tear_off(self, slot: int, car: Car, part: Part, damage: Damage, blow: Vec3) -> None:
        """Just before `advance`. `blow` is the change in the car's velocity that broke it."""
        loose = loose_parts(car)[part]
        x, y, z = loose.centre
        # A bumper starts from where the crash has pushed it, which is clear of whatever the car hit.
        if part == Part.FRONT_BUMPER:
            y -= damage.depth(Strip.FRONT)
        elif part == Part.REAR_BUMPER:
            y += damage.depth(Strip.REAR)
        chance = Random(self._simulation.ticks + part_key(slot, part))
        recoil = min(blow.length(), MAX_RECOIL)
        with BULLET_LOCK:
            vehicle = self._simulation.car_now(slot)
            rotation = vehicle.chassis.path.get_quat()
            offset = rotation.xform(Vec3(x, y + car.settings.body_centre, z - car.settings.centre_height))
            velocity = vehicle.velocity - blow.normalized() * recoil + offset.normalized() * THROW_SPEED
            velocity += Vec3.up() * (THROW_LIFT + LIFT_PER_RECOIL * recoil) + _random_vector(chance, SCATTER_SPEED)
            spin = _random_vector(chance, MAX_SPIN)
            self._debris.add(part_key(slot, part), loose.size, vehicle.position + offset, rotation, velocity, spin)
        self.is_empty = False

    def clear_slot(self, slot: int) -> None:
        with BULLET_LOCK:
            self._debris.remove(range(slot * len(Part), (slot + 1) * len(Part)))

    def advance(self) -> None:
        """Every `debris.STEP_TICKS`."""
        if self.poses is not self._debris.poses:
            self._take_poses(self._debris.poses)
        if self._debris.is_moving:
            with BULLET_LOCK:
                self._debris.step()

    def kick(self, racers: Iterable[Racer]) -> None:
        """Just after `advance`. Each car knocks aside the parts that it is driving over."""
        cells = self._cells or self._list_in_cells()
        for racer in racers:
            car = racer.car
            position = car.position
            if near := cells.get((position[0] // CELL_SIZE, position[1] // CELL_SIZE)):
                self._kick_from_under(car, near)

    def _kick_from_under(self, car: Vehicle, near: list[tuple[int, Vec3]]) -> None:
        if (speed := car.velocity.length()) < MIN_KICK_SPEED:
            return
        width, length, height = car.settings.size
        for key, position in near:
            offset = position - car.position
            across, along = offset.dot(car.right), offset.dot(car.ahead) - car.settings.body_centre
            if abs(across) < 0.5 * width and abs(along) < 0.5 * length and abs(offset.dot(car.normal)) < height:
                chance = Random(self._simulation.ticks + key)
                aside = car.right * (THROW_SPEED if across > 0.0 else -THROW_SPEED)
                lift = Vec3.up() * min(KICK_LIFT * speed, MAX_KICK_LIFT)
                velocity = car.velocity * KICK_SHARE + aside + lift
                with BULLET_LOCK:
                    self._debris.throw(key, velocity, _random_vector(chance, MAX_SPIN), MAX_KICKED_SPEED)

    def _list_in_cells(self) -> dict[Cell, list[tuple[int, Vec3]]]:
        cells = defaultdict[Cell, list[tuple[int, Vec3]]](list)
        for key, x, y, z in pose_rows(self.poses)[:, :4].tolist():
            if key >= 0:
                column, row = x // CELL_SIZE, y // CELL_SIZE
                piece = int(key), Vec3(x, y, z)
                for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                    cells[cell].append(piece)
        self._cells = cells
        return cells

    def _take_poses(self, poses: bytes) -> None:
        self.poses = poses
        self.is_empty = poses == self._debris.poses == NO_DEBRIS
        self._cells = None

    def save(self) -> Saved:
        if self.is_empty:
            return NOTHING_SAVED
        with BULLET_LOCK:
            return self.poses, self._debris.save()

    def restore(self, saved: Saved) -> None:
        poses, debris = saved
        with BULLET_LOCK:
            self._debris.restore(debris)
        self._take_poses(poses)

    def close(self) -> None:
        with BULLET_LOCK:
            self._debris.close()


def _random_vector(chance: Random, reach: float) -> Vec3:
    return Vec3(chance.uniform(-reach, reach), chance.uniform(-reach, reach), chance.uniform(-reach, reach))
