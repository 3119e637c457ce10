"""A drive under way, and the order in which things happen in each of its ticks."""

from collections.abc import Callable
from typing import NamedTuple

from game.drivers.driver import Driver
from game.drivers.skill import COOL_DOWN, FLAT_OUT, RETIRED
from game.drivers.town.network import network_of
from game.drivers.town.right_of_way import RoadUser
from input.controls import NEUTRAL, Controls
from physics import bullet_step
from physics.debris import STEP_TICKS
from physics.saving import Saved
from physics.settings import DT, UPDATE_TICKS
from physics.simulation import SavedSimulation, Simulation

from .conditions import apply_slipstream
from .config import RaceConfig
from .damage import RaceDamage
from .entrant import Entrant
from .entry import Entry
from .field import Field, SlotChange
from .racer import Racer, RoadRacer
from .rescue import move_to_safety
from .start import RollingStart, StandingStart
from .traffic import TURN_TICKS, Traffic

UPDATE_SECONDS = UPDATE_TICKS * DT  # Each car is located at 60 Hz, on the ticks on which the physics reads it.
THINK_TICKS = 2 * UPDATE_TICKS  # Each driver thinks at 30 Hz.
FIND_NEIGHBOURS_TICKS = 24

AfterTick = Callable[["Race"], None]


class SavedRace(NamedTuple):
    """Plain data, which any race with the same config and the same kinds of driver can restore."""

    simulation: SavedSimulation
    field: Saved
    start: Saved
    damage: Saved


class Race:
    """Deterministic, like the simulation that it wraps. Always `close` it."""

    def __init__(
        self,
        config: RaceConfig,
        after_tick: AfterTick | None = None,
        step: bullet_step.Step = bullet_step.step,
        roster: dict[int, Entrant] | None = None,
    ) -> None:
        self.config = config
        self.simulation = Simulation(config.scene, step)
        self._field = Field(config, self.simulation, {} if roster is None else roster)
        self.damage = RaceDamage(config, self.simulation, self._field, step)
        self.traffic: Traffic | None = None
        if config.roamed_site and config.traffic:
            self.traffic = Traffic(network_of(config.roamed_site), self.simulation, self._field, self.damage)
        self._after_tick = after_tick
        self._just_restored = False
        self._start = StandingStart()
        if run_up := config.run_up:
            self._start = RollingStart(run_up, self._field.entries[0].computer_driver(FLAT_OUT), self.simulation)
            self._start.update(self.on_road[0], UPDATE_SECONDS)
        config.mode.begin(self)

    def tick(self) -> None:
        simulation, field = self.simulation, self._field
        tick = simulation.ticks
        while field.requests:
            self._change_slot(field.requests.pop(0))

        asked = self._ask_drivers()
        if tick < self.config.countdown:
            simulation.tick(self._held_at_the_start(asked))
        else:
            simulation.tick(asked)
        if simulation.impacts or simulation.ticks % STEP_TICKS == 0:
            self.damage.update()
        if simulation.resets_asked and tick >= self.config.countdown:
            for slot in simulation.resets_asked:
                self._rescue(field.racers[slot])

        if tick % FIND_NEIGHBOURS_TICKS == 0:
            field.pack.find_neighbours()
        for entry in field.entries_by_update_tick[tick % UPDATE_TICKS]:
            self._update(entry, thinking=(tick - entry.racer.slot) % THINK_TICKS == 0)
        if self.traffic and tick % TURN_TICKS == 0 and tick >= self.config.countdown:
            self.traffic.update()
        self.config.mode.after_tick(self)
        if self._after_tick:
            self._after_tick(self)

    def _held_at_the_start(self, asked: list[Controls]) -> list[Controls]:
        """A remote car is held by its owner, whose countdown may not be this one."""
        held = self._start.controls(asked)
        for slot, entry in self._field.entries.items():
            if entry.entrant.remote:
                held[slot] = asked[slot]
        return held

    def _change_slot(self, change: SlotChange) -> None:
        self._field.apply(change)
        self.damage.change_slot(change.slot)
        if change.entrant and change.entrant.remote:
            # It stands on the grid until its first state moves it, and another car may be there.
            self.set_solid(change.slot, False)
            self._field.pack.find_neighbours()

    def _ask_drivers(self) -> list[Controls]:
        """By slot."""
        simulation, entries = self.simulation, self._field.entries
        tick = simulation.ticks - self.config.countdown
        asked = [NEUTRAL] * len(simulation.cars)
        for slot, entry in entries.items():
            asked[slot] = entry.driver.controls(tick)
        if self._just_restored:
            # Whatever people pressed in the time that was undone must not act now.
            self._just_restored = False
            for entry in self._field.people:
                if entry.is_driven_by_person:
                    simulation.hand_over(entry.racer.slot, asked[entry.racer.slot])
        return asked

    def _update(self, entry: Entry, thinking: bool) -> None:
        racer, time = entry.racer, self.time
        racer.observe(time, UPDATE_SECONDS)
        if entry.conditions:
            entry.conditions.apply(UPDATE_SECONDS)
        is_left_to_others = entry.entrant.remote or entry.entrant.traffic
        if racer.needs_rescue and racer.slot != self.simulation.on_foot and not is_left_to_others:
            self._rescue(racer)
        if isinstance(racer, RoadRacer):
            if time < 0.0:
                self._start.update(racer, UPDATE_SECONDS)
            elif racer.finish and entry.is_driven_by_person:
                entry.substitute(COOL_DOWN)
                thinking = True  # so that the car is never without controls
            if thinking and time >= 0.0 and self.config.slots > 1:
                apply_slipstream(racer)
                if self.config.laps or self.config.mode.ends_without_laps:
                    self._field.pack.update_gap(racer, time)
        if thinking and time >= 0.0:
            entry.driver.think(THINK_TICKS * DT)

    def _rescue(self, racer: Racer) -> None:
        in_the_way = [other for other in self.on_road.values() if other.solid]
        move_to_safety(racer, in_the_way, self.config, self.simulation)
        racer.rescued()

    @property
    def ticks_since_start(self) -> int:
        """Negative in the countdown."""
        return self.simulation.ticks - self.config.countdown

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return (self.simulation.ticks - self.config.countdown) * DT

    @property
    def racers(self) -> dict[int, Racer]:
        """By slot, in order. An empty slot is left out."""
        return self._field.racers

    @property
    def on_road(self) -> dict[int, RoadRacer]:
        """The same racers, on a track that has a route."""
        return self._field.on_road

    def road_users_near(self, slot: int) -> list[RoadUser]:
        """For a driver in a town to see."""
        return self._field.road_users_near(slot)

    def hold(self, slot: int, controls: Controls) -> None:
        """Say what the person in that slot is pressing from now on. It does nothing if another driver has the car."""
        if entry := self._field.entries.get(slot):
            entry.person.held = controls

    def set_driver(self, slot: int, driver: Driver) -> None:
        """In place of the person or the computer. A replay records what it does only if the entrant is a person.

        The driver leaves with the car. A restore to before that brings the car back with its usual driver.
        """
        self._field.entries[slot].set_driver(driver)

    def driver(self, slot: int) -> Driver:
        return self._field.entries[slot].driver

    def set_solid(self, slot: int, solid: bool) -> None:
        """Whether other cars can touch it, shelter behind it, and must steer round it. No replay records it."""
        racer = self._field.racers[slot]
        if racer.solid != solid:
            racer.solid = solid
            self.simulation.set_solid(slot, solid)

    def retire(self, slot: int) -> None:
        """For modes alone, since no replay records it. The computer takes the car over, and drops it back."""
        self._field.entries[slot].substitute(RETIRED)

    def join(self, entrant: Entrant) -> int:
        """Returns the slot that the car will have once the next tick has run. Raises ValueError if it cannot join.

        Until then it is only a request, which no save holds, and the slot can be given no controls and no driver.
        """
        return self._field.request_join(entrant)

    def leave(self, slot: int) -> None:
        """The car is gone from the next tick. Raises ValueError if it cannot leave."""
        self._field.request_leave(slot)

    def save(self) -> SavedRace:
        """It changes nothing."""
        return SavedRace(self.simulation.save(), self._field.save(), self._start.save(), self.damage.save())

    def restore(self, saved: Saved) -> None:
        simulation, field, start, damage = saved
        self.simulation.restore(simulation)
        self._field.restore(field)
        self._start.restore(start)
        self.damage.restore(damage)
        self._just_restored = True

    def close(self) -> None:
        self.damage.close()
        self.simulation.close()
