"""The clock-free core: one call advances the whole scene by one tick."""

from collections.abc import Mapping, Sequence
from math import dist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletRigidBodyNode
from panda3d.core import LVecBase3, NodePath, Point3, Vec3

from input.controls import NEUTRAL, Controls

from . import bullet_step
from .bodies import Bodies
from .bullet_step import BULLET_LOCK
from .car_slot import CarSlot
from .exchange import Exchange
from .field_props import make_props
from .ground_sensor import GroundSensor
from .impacts import ImpactSensor
from .motion import Motion
from .private_worlds import PrivateWorlds
from .props import SavedProps
from .publisher import PackedStates, Publisher, pack_states
from .saving import Saved
from .settings import DT, CarSetup, Place, Scene
from .slots import Slots
from .snapshot import CarState, Impact, WalkerState, state_fields
from .vehicle import Vehicle
from .walker import Walker
from .world import FIXED, build_world, empty_world, fixed_bodies, on_the_ground

KNOCK_CHECK_TICKS = 48  # in which `newly_knocked` checks every prop once
ATTACH_PROPS_TICKS = 8  # between searches for spread-out props that a car is nearing
DETACH_PROPS_TICKS = 120  # between searches for those that every car has left
PARKED = Controls(handbrake=1.0)


def make_exchange(scene: Scene) -> Exchange:
    """Buffers that fit `Simulation.advance` and `Simulation.write`."""
    return Exchange(np.zeros((len(scene.cars), len(Controls._fields))), np.zeros((), state_fields(scene)))


class SavedSimulation(NamedTuple):
    """All that a simulation's future depends on besides its scene, as plain data."""

    ticks: int
    cars: Saved
    walker: Saved | None
    props: Saved
    bodies: Saved
    packed: Saved  # PackedStates
    not_solid: Saved  # slots


class Simulation:
    """The same controls on each tick give bit-identical states on one platform. Always `close` it.

    The scene fixes the number of slots. A car keeps its slot from `add_car` to `remove_car`, and everything that is
    said of cars, here and in the exchange, goes by slot.
    """

    def __init__(self, scene: Scene, step: bullet_step.Step = bullet_step.step) -> None:
        self.ticks = 0
        self.resets_asked: list[int] = []
        """The slots whose drivers pressed reset in the last tick."""
        self.impacts: list[Impact] = []
        """Those that were noticed in the last tick."""
        self._scene = scene
        self._step = step
        self._closed = False
        self._ground = GroundSensor(scene.meshes) if scene.has_surfaces else None
        self._bodies = Bodies(scene.bodies, scene.joints, len(scene.cars))
        self._slots = Slots(len(scene.cars), self._bodies)
        self.cars = self._slots.vehicles
        """By slot, with None for an empty one. Their attributes may be up to three ticks old."""
        with BULLET_LOCK:
            self._fixed = fixed_bodies(scene)
            self._world = build_world(self._fixed)
            self._private_worlds = PrivateWorlds(self._fixed)
            self._bodies.attach(self._world)
            for slot, setup in enumerate(scene.cars):
                if setup:
                    self.add_car(setup, slot)
            self._props = make_props(self._world, scene.props, scene.props_are_spread_out)
            self._walker = Walker(self._world) if scene.has_walker else None
            self._publisher = Publisher(self._props if scene.props else None, self._packed_states())

    def add_car(self, setup: CarSetup, slot: int | None = None) -> int:
        """Put a car into that slot, or else the first empty one, and return the slot. Raises ValueError."""
        with BULLET_LOCK:
            return self._slots.add(self._world, setup, slot, self.ticks)

    def remove_car(self, slot: int) -> None:
        """Its joints go too, and so does its driver, if on foot. Raises ValueError if the slot is empty."""
        with BULLET_LOCK:
            self._slots.remove(slot)
            self._private_worlds.close(slot)
            if self._walker and self._walker.car == slot:
                self._walker.get_in()

    def tick(self, controls: Sequence[Controls]) -> None:
        """Advance by DT, given Controls for each slot. Those for an empty one are ignored."""
        self.resets_asked.clear()
        self.impacts.clear()
        cars, walker = self._slots.occupied, self._walker
        with BULLET_LOCK:
            for slot, car in cars.items():
                if controls[slot] is not car.raw_controls:
                    for counter in car.take_controls(controls[slot]):
                        car.refresh()
                        self._act_on_press(car, counter)
                if walker and walker.car == slot:
                    walker.walk(car.controls.walk_x, car.controls.walk_y)
                    car.before_step(PARKED)
                else:
                    car.before_step(car.controls)
            if self.ticks % ATTACH_PROPS_TICKS == 0 and self._props.spread_out and self._scene.props:
                self._tend_props()
            self._step(self._world, DT)
            for world in self._private_worlds.by_slot.values():
                self._step(world, DT)
            for car in cars.values():
                car.after_step(self._ground)
                if car.new_impacts:
                    self._collect_impacts(car)
        self.ticks += 1

    def _act_on_press(self, car: CarSlot, counter: str) -> None:
        walker, vehicle = self._walker, car.vehicle
        on_foot = self.on_foot == car.index
        match counter:
            case "resets":
                self.resets_asked.append(car.index)
                if self._scene.reset_to_start:
                    self.place(car.index, car.setup.start)
            case "jumps" if self._scene.stunts and not on_foot:
                car.jump()
            case "hops" if walker and on_foot:
                walker.hop()
            case "doors" if walker:
                walker.use_door(car.index, vehicle)
            case "shifts_up" | "shifts_down" if not vehicle.assists.switches.automatic_gears:
                vehicle.drivetrain.shift(1 if counter == "shifts_up" else -1, vehicle.speed)

    def _tend_props(self) -> None:
        positions = [car.vehicle.position for car in self._slots.occupied.values()]
        for position in positions:
            self._props.attach_near(position)
        if self.ticks % DETACH_PROPS_TICKS == 0:
            self._props.detach_distant(positions)

    def _collect_impacts(self, car: CarSlot) -> None:
        self.impacts += car.new_impacts
        self._publisher.add_impacts(car.new_impacts)
        car.new_impacts.clear()

    def place(self, slot: int, place: Place) -> None:
        """Teleport a car, and with it its driver and whatever it tows."""
        with BULLET_LOCK:
            path = self.car(slot).chassis.path
            before = path.get_transform()
            self._slots[slot].place(place)
            self._bodies.follow_car(slot, before, path.get_transform())
            if self._walker and self._walker.car == slot:
                self._walker.stand_beside(self.car(slot))

    def push(self, slot: int, change: LVecBase3) -> None:
        """Add to a car's velocity, without it counting as an impact."""
        with BULLET_LOCK:
            self._slots[slot].push(change)

    def set_speed(self, slot: int, speed: float) -> None:
        """Change a car's forward speed at once. From rest, it takes the gear to suit."""
        with BULLET_LOCK:
            self._slots[slot].set_speed(speed)

    def motion(self, slot: int) -> Motion:
        """A car's, exact to the last tick."""
        with BULLET_LOCK:
            return self._slots[slot].vehicle.chassis.motion()

    def is_scraping(self, slot: int) -> bool:
        """Whether a car's hull was against anything in the last tick, the ground included."""
        with BULLET_LOCK:
            return self.car(slot).chassis.is_scraping()

    def set_motion(self, slot: int, motion: Motion) -> None:
        """Move a car's body alone. It is no impact, and frames blend across it, so it suits a small correction."""
        with BULLET_LOCK:
            self._slots[slot].set_motion(motion)

    def correct_motion(self, slot: int, motion: Motion) -> None:
        """Like `set_motion`, for a correction of any size: the next forces are worked out from the new motion."""
        with BULLET_LOCK:
            self._slots[slot].set_motion(motion)
            self.car(slot).read_motion()

    def teleport(self, slot: int, motion: Motion) -> None:
        """Like `place`, for a car that is to arrive in mid-motion. It brings nothing with it."""
        with BULLET_LOCK:
            self._slots[slot].teleport(motion)

    def set_solid(self, slot: int, solid: bool) -> None:
        """A car that is not solid meets only the ground and the walls. Make it solid only where nothing is in its way.

        Raises ValueError in a scene that has joints, since none can reach such a car.
        """
        if self._scene.joints:
            raise ValueError("in a scene with joints, every car is solid")
        with BULLET_LOCK:
            car, worlds = self._slots[slot], self._private_worlds
            if solid and slot in worlds.by_slot:
                car.move_to_world(self._world)
                worlds.close(slot)
            elif not solid and slot not in worlds.by_slot:
                car.move_to_world(worlds.open(slot))

    def hand_over(self, slot: int, controls: Controls = NEUTRAL) -> None:
        """A new driver takes a car. The presses that are already counted in `controls` are not acted on."""
        self._slots[slot].hand_over(controls)

    def get_out(self, slot: int) -> None:
        if not self._walker:
            raise ValueError("the scene has no walker")
        with BULLET_LOCK:
            self._walker.use_door(slot, self.car(slot))

    def car(self, slot: int) -> Vehicle:
        """Like `cars[slot]`, but raises ValueError if the slot is empty."""
        return self._slots[slot].vehicle

    def car_now(self, slot: int) -> Vehicle:
        """A copy to read, whose motion is exact to the last tick."""
        with BULLET_LOCK:
            return self._slots[slot].up_to_date_copy()

    def controls(self, slot: int) -> Controls:
        """What that car's driver last asked for, sanitised."""
        return self._slots[slot].controls

    def impact_sensor(self, slot: int) -> ImpactSensor:
        return self._slots[slot].impact_sensor

    def car_states(self) -> list[CarState]:
        """By slot, as a snapshot has them."""
        with BULLET_LOCK:  # a flying car's state casts a ray
            return [CarState._make(values) for values in self._slots.state_values()]

    @property
    def on_foot(self) -> int | None:
        """The slot whose driver is out of the car."""
        return self._walker.car if self._walker else None

    def walker_state(self) -> WalkerState:
        with BULLET_LOCK:
            return self._walker.state() if self._walker else WalkerState()

    @property
    def bodies(self) -> Mapping[str, "NodePath[BulletRigidBodyNode]"]:
        """The scene's own bodies, by name. Touch them only under BULLET_LOCK. A restore replaces them."""
        return self._bodies.paths

    @property
    def fixed_bodies(self) -> Sequence[BulletRigidBodyNode]:
        """The ground and the walls, for `Debris` to copy."""
        return self._fixed

    def is_clear(self, place: Place, radius: float, ignoring: int) -> bool:
        """Whether no prop, and no car but the one in the slot `ignoring`, is within `radius`."""
        with BULLET_LOCK:
            others = [car.vehicle.position for slot, car in self._slots.occupied.items() if slot != ignoring]
            return all(dist(position, place.position) > radius for position in others + self._props.positions())

    def can_see(self, eye: LVecBase3, point: LVecBase3) -> bool:
        """Whether no wall and no ground is between them."""
        with BULLET_LOCK:
            return not self._world.ray_test_closest(Point3(eye), Point3(point), FIXED).has_hit()

    def on_the_ground(self, place: Place) -> Place:
        """For a place whose height and slope are known only roughly."""
        with BULLET_LOCK:
            return on_the_ground(self._world, place)

    def prop_positions(self) -> list[Vec3]:
        """Of those that a car can now touch."""
        with BULLET_LOCK:
            return self._props.positions()

    def newly_knocked(self) -> list[Point3]:
        """Where props stood that have just been knocked away. Call it on every tick, as each call checks only some."""
        with BULLET_LOCK:
            return self._props.newly_knocked(slice(self.ticks % KNOCK_CHECK_TICKS, None, KNOCK_CHECK_TICKS))

    def awake_props(self) -> list[tuple[float, ...]]:
        """For each: its index, its position, and its rotation's quaternion."""
        with BULLET_LOCK:
            return self._props.awake()

    def keep_props_awake(self) -> None:
        """For a steady load to measure."""
        with BULLET_LOCK:
            self._props.keep_awake()

    def save(self) -> SavedSimulation:
        """It changes nothing."""
        with BULLET_LOCK:
            return SavedSimulation(
                ticks=self.ticks,
                cars=self._slots.save(),
                walker=tuple(self._walker.state()) if self._walker else None,
                props=self._props.save(),
                bodies=self._bodies.save(),
                packed=self._packed_states(),
                not_solid=tuple(self._private_worlds.by_slot),
            )

    def restore(self, saved: Saved) -> None:
        """What follows depends on the scene and `saved` alone, bit for bit, whichever simulation saved it.

        Bullet keeps contacts and an order of pairs that cannot be read or set, so its world is built afresh. The
        future is therefore very near to what followed the `save`, but not the same.
        """
        saved = SavedSimulation._make(saved)
        packed = PackedStates._make(saved.packed)
        states = packed.car_states()
        if len(states) != len(self.cars) or len(saved.bodies[0]) != len(self._scene.bodies):
            raise ValueError("that state was saved from another scene")
        self.ticks = saved.ticks
        self._publisher.continue_from(packed, saved.ticks)
        self.resets_asked.clear()
        self.impacts.clear()
        with BULLET_LOCK:
            self._private_worlds.close_all()
            empty_world(self._world)
            self._world = build_world(self._fixed)
            self._bodies.attach(self._world)
            self._slots.restore(self._world, saved.cars, states, saved.ticks)
            for slot in saved.not_solid:
                self.set_solid(slot, False)
            self._bodies.restore(saved.bodies)
            self._props.restore(self._world, SavedProps._make(saved.props))
            if self._walker and saved.walker:
                self._walker.attach(self._world)
                self._walker.restore(WalkerState._make(saved.walker))

    def advance(self, controls: NDArray[np.float64]) -> None:
        """`tick`, from the exchange's controls buffer."""
        self.tick([Controls._make(row) for row in controls.tolist()])

    def write(self, state: NDArray[Any]) -> None:
        """Fill the exchange's state buffer. What the last call wrote as current becomes the previous state."""
        with BULLET_LOCK:
            self._publisher.write(state, self._packed_states(), self.ticks)

    def write_saved(self, state: NDArray[Any], earlier: SavedSimulation, later: SavedSimulation) -> None:
        """Like `write`, with two saved moments as the previous and the current state. Nothing is restored."""
        self._publisher.write_saved_props(state, SavedProps._make(earlier.props), SavedProps._make(later.props))
        previous, current = PackedStates._make(earlier.packed), PackedStates._make(later.packed)
        self._publisher.write_pair(state, previous, current, later.ticks, apart=1)

    def _packed_states(self) -> PackedStates:
        walker = self._walker.state() if self._walker else None
        return pack_states(self._slots.state_values(), walker, self._bodies.poses())

    def close(self) -> None:
        """Safe to repeat."""
        if self._closed:
            return
        self._closed = True
        with BULLET_LOCK:
            self._private_worlds.close_all()
            empty_world(self._world)
            self._bodies.release()
            self._slots.release()
            self._props.release()
            if self._walker:
                self._walker.release()
            del self._world, self._fixed, self._private_worlds
