"""The clock-free core: one call advances the whole scene by one tick."""

from collections.abc import Sequence
from math import dist
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import LVecBase3, Point3

from input.controls import FIRST_COUNTER, NEUTRAL, Controls, PressCounter

from . import bullet_step
from .bullet_step import BULLET_LOCK
from .car_slot import CarSlot
from .exchange import Exchange, raw_bytes
from .impacts import ImpactSensor
from .props import Props, SavedProps
from .saving import Saved
from .settings import DT, Place, Scene
from .snapshot import CarState, WalkerState, state_fields
from .vehicle import Vehicle
from .walker import Walker
from .world import build_world, empty_world, fixed_bodies

_pack_car = Struct(f"{len(CarState._fields)}d").pack
_pack_walker = Struct(f"{len(WalkerState._fields)}d").pack

KNOCK_CHECK_TICKS = 48  # in which `newly_knocked` checks every prop once
ATTACH_PROPS_TICKS = 8  # between searches for spread-out props that a car is nearing
DETACH_PROPS_TICKS = 120  # between searches for those that every car has left
# After more ticks than this with no `write`, a prop may have moved and fallen asleep again unseen.
MAX_WRITE_GAP = 24
PARKED = Controls(handbrake=1.0)


def make_exchange(scene: Scene) -> Exchange:
    """Buffers that fit `Simulation.advance` and `Simulation.write`."""
    return Exchange(np.zeros((len(scene.cars), len(Controls._fields))), np.zeros((), state_fields(scene)))


class SavedSimulation(NamedTuple):
    """All that a simulation's future depends on. It holds no Bullet object."""

    ticks: int
    cars: list[Saved]
    controls: list[Controls]
    presses: list[tuple[float, ...]]
    walker: WalkerState
    props: SavedProps
    looks: tuple[bytes, bytes]  # the cars and the walker, as `write` has them


class Simulation:
    """The same controls on each tick give bit-identical states on one platform. Always `close` it."""

    def __init__(self, scene: Scene, step: bullet_step.Step = bullet_step.step) -> None:
        self.ticks = self._written_at = 0
        self._scene, self._step = scene, step
        self.resets_asked: list[int] = []
        """The cars whose drivers pressed reset in the last tick."""
        self._asked: list[Controls | None] = [None] * len(scene.cars)
        self.controls = [NEUTRAL] * len(scene.cars)
        """What each driver last asked for, sanitised."""
        self._presses = [PressCounter() for _ in scene.cars]
        with BULLET_LOCK:
            self._fixed = fixed_bodies(scene)
            self._world = build_world(self._fixed)
            self._slots = [CarSlot(self._world, index, setup, 0) for index, setup in enumerate(scene.cars)]
            self.cars = [slot.vehicle for slot in self._slots]
            self._props = Props(self._world, scene.props, scene.props_are_spread_out)
            self.walker = Walker(self._world)
            self._written = self._moving_states()

    def tick(self, controls: Sequence[Controls]) -> None:
        """Advance by DT, given one Controls for each car."""
        self.resets_asked.clear()
        with BULLET_LOCK:
            for index, slot in enumerate(self._slots):
                if controls[index] is not self._asked[index]:
                    self._take(index, controls[index])
                if index == self.walker.car:
                    self.walker.walk(self.controls[index].walk_x, self.controls[index].walk_y)
                    slot.before_step(PARKED)
                else:
                    slot.before_step(self.controls[index])
            if self.ticks % ATTACH_PROPS_TICKS == 0 and self._scene.props_are_spread_out and self._scene.props:
                self._tend_props()
            self._step(self._world, DT)
            for slot in self._slots:
                slot.after_step()
        self.ticks += 1

    def _take(self, index: int, asked: Controls) -> None:
        car = self.cars[index]
        self.controls[index] = clean = asked.sanitised()
        if clean.assists_off != car.assists.off_bits:
            car.assists.off_bits = clean.assists_off
        presses = self._presses[index].take(clean)
        for press in presses:
            self._slots[index].refresh()
            self._press(index, press)
        self._asked[index] = None if presses else asked  # more may be waiting

    def _tend_props(self) -> None:
        for car in self.cars:
            self._props.attach_near(car.position)
        if self.ticks % DETACH_PROPS_TICKS == 0:
            self._props.detach_distant([car.position for car in self.cars])

    def place(self, index: int, place: Place) -> None:
        """Teleport a car, and its driver with it."""
        with BULLET_LOCK:
            self._slots[index].place(place)
            if index == self.walker.car:
                self.walker.stand_beside(self.cars[index])

    def is_clear(self, place: Place, radius: float, ignoring: int) -> bool:
        """Whether no prop, and no car but the one at index `ignoring`, is within `radius`."""
        with BULLET_LOCK:
            others = [car.position for index, car in enumerate(self.cars) if index != ignoring]
            return all(dist(position, place.position) > radius for position in others + self._props.positions())

    def newly_knocked(self) -> list[Point3]:
        """Where props stood that have just been knocked away. Call it on every tick: each looks at a few in turn."""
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

    def car_states(self) -> list[CarState]:
        with BULLET_LOCK:  # a flying car's state casts a ray
            return [CarState._make(slot.state_values()) for slot in self._slots]

    def car_now(self, index: int) -> Vehicle:
        """A copy to read, exact to the last tick. The car's own attributes may be up to three ticks old."""
        with BULLET_LOCK:
            return self._slots[index].up_to_date_copy()

    def impact_sensor(self, index: int) -> ImpactSensor:
        return self._slots[index].impact_sensor

    def push(self, index: int, change: LVecBase3) -> None:
        """Add to a car's velocity, without it counting as an impact."""
        with BULLET_LOCK:
            self._slots[index].push(change)

    def set_speed(self, index: int, speed: float) -> None:
        """Change a car's forward speed at once. From rest, it takes the gear to suit."""
        with BULLET_LOCK:
            self._slots[index].set_speed(speed)

    def walker_state(self) -> WalkerState:
        with BULLET_LOCK:
            return self.walker.state()

    def hand_over(self, index: int, controls: Controls = NEUTRAL) -> None:
        """A new driver takes a car, whose presses so far are those in `controls`."""
        self._presses[index], self._asked[index] = PressCounter(controls.sanitised()[FIRST_COUNTER:]), None

    def get_out(self, index: int) -> None:
        with BULLET_LOCK:
            self.walker.use_door(index, self.cars[index])

    def save(self) -> SavedSimulation:
        """It changes nothing."""
        with BULLET_LOCK:
            return SavedSimulation(
                ticks=self.ticks,
                cars=[slot.save() for slot in self._slots],
                controls=self.controls.copy(),
                presses=[counter.seen for counter in self._presses],
                walker=self.walker.state(),
                props=self._props.save(),
                looks=self._moving_states(),
            )

    def restore(self, saved: SavedSimulation) -> None:
        """What follows depends on `saved` alone, bit for bit.

        Bullet keeps contacts and an order of pairs that cannot be read or set, so its world is built afresh. The
        future is therefore very near to what followed the `save`, but not the same.
        """
        with BULLET_LOCK:
            empty_world(self._world)
            self._world = world = build_world(self._fixed)
            for slot, state in zip(self._slots, saved.cars, strict=True):
                slot.vehicle.attach(world)
                slot.restore(state)
            self._props.restore(world, saved.props)
            self.walker.attach(world)
            self.walker.restore(saved.walker)
        self.ticks = self._written_at = saved.ticks
        self._asked, self.controls, self._written = [None] * len(self.cars), saved.controls.copy(), saved.looks
        self._presses = [PressCounter(seen) for seen in saved.presses]

    def write_saved(self, state: NDArray[Any], earlier: SavedSimulation, later: SavedSimulation) -> None:
        """Like `write`, with two saved moments as the previous and the current. Nothing is restored."""
        for field, before, after in zip(("cars", "walker"), earlier.looks, later.looks, strict=True):
            raw_bytes(state[field])[:] = before + after
        state["props"] = self._props.matrices_in(earlier.props), self._props.matrices_in(later.props)
        self._props.moves += 1
        state["tick"], state["apart"], state["prop_moves"] = later.ticks, 1, self._props.moves

    def _press(self, index: int, counter: str) -> None:
        car, on_foot = self.cars[index], index == self.walker.car
        match counter:
            case "resets":
                self.resets_asked.append(index)
                if self._scene.reset_to_start:
                    self.place(index, self._scene.cars[index].start)
            case "jumps" if self._scene.stunts and not on_foot:
                self._slots[index].jump()
            case "hops" if on_foot:
                self.walker.hop()
            case "doors" if self._scene.stunts:
                self.walker.use_door(index, car)
            case "shifts_up" | "shifts_down" if not car.assists.switches.automatic_gears:
                car.drivetrain.shift(1 if counter == "shifts_up" else -1, car.speed)

    def advance(self, controls: NDArray[np.float64]) -> None:
        """`tick`, from the exchange's controls buffer."""
        self.tick([Controls._make(row) for row in controls.tolist()])

    def write(self, state: NDArray[Any]) -> None:
        """Fill the exchange's state buffer. The previous slots get what the last call wrote as current."""
        apart = self.ticks - self._written_at
        with BULLET_LOCK:
            cars, walker = self._moving_states()
            if self._scene.props:
                self._props.write(state["props"], int(state["prop_moves"]), after_gap=apart > MAX_WRITE_GAP)
        raw_bytes(state["cars"])[:], raw_bytes(state["walker"])[:] = self._written[0] + cars, self._written[1] + walker
        self._written, self._written_at = (cars, walker), self.ticks
        state["tick"], state["apart"], state["prop_moves"] = self.ticks, apart or 1, self._props.moves

    def _moving_states(self) -> tuple[bytes, bytes]:
        # `struct` turns floats into memory several times faster than numpy does.
        cars = b"".join([_pack_car(*slot.state_values()) for slot in self._slots])
        return cars, _pack_walker(*self.walker.state())

    def close(self) -> None:
        with BULLET_LOCK:
            empty_world(self._world)
            for car in self.cars:
                car.release()
            self._props.release()
            self.walker.release()
            del self._world, self._fixed
