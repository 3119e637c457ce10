"""Who is in which slot of a race, as cars join and leave."""

from dataclasses import replace
from typing import NamedTuple

from game.course.progress import Progress, course_of
from game.drivers.town.driver import TrafficDriver
from game.drivers.town.network import network_of
from game.drivers.town.right_of_way import NOTICING_DISTANCE, RoadUser, unknown_road_user
from models.towns.hazards import hazards_of
from physics.saving import Saved
from physics.settings import UPDATE_TICKS
from physics.simulation import Simulation

from .config import RaceConfig
from .entrant import Entrant
from .entry import Entry
from .judge import Judge
from .pack import Pack
from .par import par_for
from .racer import ArenaRacer, Racer, RoadRacer
from .remote_racer import RemoteRacer
from .rescue import move_to_safety
from .town_racer import TownRacer

GRID_CLEARANCE = 4.5  # m from a place on the grid to the middle of any other car


class SlotChange(NamedTuple):
    tick: int  # it happens just before this one
    slot: int
    entrant: Entrant | None  # who joins; None when the car there leaves


class Field:
    """Each dictionary is by slot, in order, and has only the slots that hold a car."""

    def __init__(self, config: RaceConfig, simulation: Simulation, roster: dict[int, Entrant]) -> None:
        """Everyone who enters gets the next number, and is put in `roster` under it. Other threads may read that."""
        self._config = config
        self._simulation = simulation
        self._roster = roster
        route = config.track.route
        self._course = course_of(route, config.track.terrain.sea_level) if route else None
        self.entries: dict[int, Entry] = {}
        self.racers: dict[int, Racer] = {}
        self.on_road: dict[int, RoadRacer] = {}
        """The same racers, on a track that has a route."""
        self.pack = Pack(self.on_road)
        self.entries_by_update_tick: list[list[Entry]] = []
        """For each tick of UPDATE_TICKS, the entries whose cars the physics reads on it."""
        self.people: list[Entry] = []
        """The entries whose entrants are people."""
        self.traffic: dict[int, TrafficDriver] = {}
        """The drivers of a town's own cars."""
        self.requests: list[SlotChange] = []
        """The changes to make before the next tick."""
        self._latecomers: dict[int, Saved] = {}  # the entrant in each slot as plain data, unless it is the config's
        self._entered = len(config.entrants)
        self._arrange({slot: self._new_entry(slot, slot, each) for slot, each in enumerate(config.entrants)})

    def request_join(self, entrant: Entrant) -> int:
        self._config.check_joining(entrant.grid_slot)
        empty = sorted(set(range(self._config.slots)) - self._claimed_slots())
        if not empty:
            raise ValueError("every slot holds a car")
        self.requests.append(SlotChange(self._simulation.ticks, empty[0], entrant))
        return empty[0]

    def request_leave(self, slot: int) -> None:
        if not self._config.mode.allows_leaving:
            raise ValueError("no car can leave this kind of drive")
        if slot not in self._claimed_slots():
            raise ValueError(f"there is no car in slot {slot}")
        self.requests.append(SlotChange(self._simulation.ticks, slot, None))

    def _claimed_slots(self) -> set[int]:
        """Those that will hold a car once the requests are met."""
        claimed = set(self.entries)
        for request in self.requests:
            claimed ^= {request.slot}
        return claimed

    def apply(self, change: SlotChange) -> None:
        slot, entrant = change.slot, change.entrant
        if entrant:
            on_the_grid = entrant if entrant.remote else self._on_a_free_grid_slot(entrant, slot)
            self._simulation.add_car(self._config.car_setup(on_the_grid), slot)
            self._latecomers[slot] = on_the_grid.to_plain()
            self._arrange({**self.entries, slot: self._new_entry(slot, self._entered, on_the_grid)})
            self._entered += 1
            under_way = self._simulation.ticks > self._config.countdown
            if self.on_road and under_way and not entrant.remote:  # Traffic may be coming.
                move_to_safety(self.racers[slot], self.on_road.values(), self._config, self._simulation)
        else:
            self._simulation.remove_car(slot)
            self._latecomers.pop(slot, None)
            self._arrange({other: entry for other, entry in self.entries.items() if other != slot})
        self.pack.find_neighbours()

    def _on_a_free_grid_slot(self, entrant: Entrant, slot: int) -> Entrant:
        """Its own if that is free, or else the first that is."""
        for candidate in (entrant, *(replace(entrant, grid_slot=each) for each in range(self._config.max_cars))):
            if self._simulation.is_clear(self._config.car_setup(candidate).start, GRID_CLEARANCE, ignoring=slot):
                return candidate
        return entrant

    def _new_entry(self, slot: int, number: int, entrant: Entrant) -> Entry:
        config, simulation, site = self._config, self._simulation, self._config.roamed_site
        self._roster[number] = entrant
        car = simulation.car(slot)
        score = None if entrant.traffic else config.mode.new_score(simulation)
        racer: Racer
        if self._course:
            progress = Progress(self._course, *config.start_on(self._course.road, entrant))
            judge = None
            if config.mode.timed and not entrant.remote:
                par = par_for(self._course.route, car.settings)
                judge = Judge(par, simulation.impact_sensor(slot), config.offences_add_seconds)
            kind = RemoteRacer if entrant.remote else RoadRacer
            racer = kind(slot, number, car, score, progress, config.laps, self.on_road, judge)
        elif site:
            racer = TownRacer(slot, number, car, score, hazards_of(site), entrant.traffic)
        else:
            racer = ArenaRacer(slot, number, car, score, config.track.radius)
        entry = Entry(entrant, racer, config.track, simulation, among_cars=config.slots > 1)
        if site and entrant.traffic and entrant.skill:
            sensor, network = simulation.impact_sensor(slot), network_of(site)
            entry.set_driver(TrafficDriver(slot, car, sensor, entrant.skill, network, self.road_users_near))
        return entry

    def road_users_near(self, slot: int) -> list[RoadUser]:
        """The other cars, as a driver in a town sees them."""
        here = self.racers[slot].car.position
        return [
            self.traffic[other].road_user if other in self.traffic else unknown_road_user(other, racer.car)
            for other, racer in self.racers.items()
            if other != slot and racer.solid and (racer.car.position - here).length() < NOTICING_DISTANCE
        ]

    def _arrange(self, entries: dict[int, Entry]) -> None:
        self.entries = dict(sorted(entries.items()))
        self.racers = {slot: entry.racer for slot, entry in self.entries.items()}
        self.on_road.clear()  # Every racer holds this very dictionary.
        self.on_road.update({slot: racer for slot, racer in self.racers.items() if isinstance(racer, RoadRacer)})
        self.entries_by_update_tick = [
            [entry for slot, entry in self.entries.items() if slot % UPDATE_TICKS == tick]
            for tick in range(UPDATE_TICKS)
        ]
        self.people = [entry for entry in self.entries.values() if entry.entrant.is_local_person]
        drivers = {slot: entry.driver for slot, entry in self.entries.items() if entry.entrant.traffic}
        self.traffic = {slot: driver for slot, driver in drivers.items() if isinstance(driver, TrafficDriver)}
        self.pack.follow_field()

    def save(self) -> Saved:
        entries = [
            (slot, entry.racer.number, self._latecomers.get(slot), entry.save()) for slot, entry in self.entries.items()
        ]
        return self._entered, tuple(entries), self.pack.save()

    def restore(self, saved: Saved) -> None:
        """After the simulation has been restored."""
        self._entered, saved_entries, pack = saved
        entries = {}
        for slot, number, latecomer, _ in saved_entries:
            if self._still_holds(slot, number, latecomer):
                entries[slot] = self.entries[slot]
            else:
                entrant = Entrant.from_plain(latecomer) if latecomer else self._config.entrants[slot]
                entries[slot] = self._new_entry(slot, number, entrant)
        self._latecomers = {slot: latecomer for slot, _, latecomer, _ in saved_entries if latecomer}
        self._arrange(entries)
        for slot, _, _, state in saved_entries:
            entries[slot].restore(state)
        self.pack.restore(pack)
        self.requests.clear()

    def _still_holds(self, slot: int, number: int, latecomer: Saved | None) -> bool:
        racer = self.racers.get(slot)
        same_entrant = racer and racer.number == number and self._latecomers.get(slot) == latecomer
        return bool(same_entrant) and self.racers[slot].car is self._simulation.car(slot)
