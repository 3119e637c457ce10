"""The fixed row of slots that cars join and leave."""

from collections.abc import Sequence

from panda3d.bullet import BulletWorld

from .bodies import Bodies
from .car_slot import CarSlot
from .saving import Saved
from .settings import CarSetup
from .snapshot import NO_CAR, CarState
from .vehicle import Vehicle


class Slots:
    """It tells `bodies` of each car that comes or goes, for their joints. Every method needs BULLET_LOCK."""

    def __init__(self, count: int, bodies: Bodies) -> None:
        self.occupied: dict[int, CarSlot] = {}
        """In the order of the slots."""
        self.vehicles: list[Vehicle | None] = [None] * count
        self._bodies = bodies
        self._last_states = [NO_CAR] * count  # what an empty slot shows: the last car in it, as it left

    def __getitem__(self, slot: int) -> CarSlot:
        if slot not in self.occupied:
            raise ValueError(f"there is no car in slot {slot}")
        return self.occupied[slot]

    def add(self, world: BulletWorld, setup: CarSetup, slot: int | None, tick: int) -> int:
        empty = [index for index, car in enumerate(self.vehicles) if not car]
        if slot is None and empty:
            slot = empty[0]
        if slot not in empty:
            raise ValueError("every slot holds a car" if slot is None else f"there is no empty slot {slot}")
        car = CarSlot(world, slot, setup, tick)
        # The count carries on from the slot's last car, so that no frame blends one car into the other.
        car.vehicle.teleports += int(self._last_states[slot].teleports)
        if tick:
            car.ignore_earlier_presses()
        try:
            self._occupy(car)
        except Exception:  # from a joint's function
            self.remove(slot)
            raise
        return slot

    def remove(self, slot: int) -> None:
        self._last_states[slot] = CarState._make(self[slot].state_values())._replace(present=0.0)
        self._bodies.remove_car(slot)
        vehicle = self.occupied.pop(slot).vehicle
        vehicle.chassis.detach()
        vehicle.release()
        self.vehicles[slot] = None

    def _occupy(self, car: CarSlot) -> None:
        self.occupied = dict(sorted({**self.occupied, car.index: car}.items()))
        self.vehicles[car.index] = car.vehicle
        self._bodies.add_car(car.index, car.vehicle.chassis.body)

    def state_values(self) -> list[tuple[float, ...]]:
        """CarState's fields, for every slot."""
        rows: list[tuple[float, ...]] = list(self._last_states)
        for slot, car in self.occupied.items():
            rows[slot] = car.state_values()
        return rows

    def save(self) -> Saved:
        return tuple([(slot, car.plain_setup, car.save()) for slot, car in self.occupied.items()])

    def restore(self, world: BulletWorld, saved: Saved, states: Sequence[CarState], tick: int) -> None:
        """Into a new world. `states` are every slot's at the time of the save."""
        earlier, self.occupied = self.occupied, {}
        self.vehicles[:] = [None] * len(states)
        self._last_states = list(states)
        for slot, setup, state in saved:
            # A car that is the saved one is kept, so that references to it stay good.
            if slot in earlier and earlier[slot].plain_setup == setup:
                car = earlier.pop(slot)
                car.vehicle.attach(world)
                car.vehicle.place(car.setup.start)  # where its joints were made
            else:
                car = CarSlot(world, slot, CarSetup.from_plain(setup), tick)
            self._occupy(car)
            car.restore(state)
        for car in earlier.values():
            car.vehicle.release()

    def release(self) -> None:
        for car in self.occupied.values():
            car.vehicle.release()
