"""A drive under way: the simulation, with its drivers, timing and rescue, advanced one tick at a time."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from input.controls import FIRST_COUNTER, NEUTRAL, Controls
from models.tracks.track import Route
from physics import bullet_step
from physics.bullet_step import BULLET_LOCK
from physics.exchange import Exchange
from physics.settings import DT
from physics.simulation import Simulation
from physics.snapshot import state_fields

from . import rescue
from .ai.driver import AiDriver
from .ai.lessons import find_lesson
from .ai.plan import plan_for
from .ai.skill import COOL_DOWN, FLAT_OUT, Skill
from .conditions import Stumble, apply_boost, apply_clearance, apply_slipstream, apply_surfaces
from .config import MAX_CARS, RaceConfig
from .pack import Pack
from .progress import Course, Progress
from .racer import ArenaRacer, Racer, RacerState, RoadRacer
from .rolling_start import RunUp

TURNS = 4  # each car is looked at, and each driver decides, on every fourth tick: 60 Hz
SORT_EVERY = 24  # ticks
SLOWEST_PACE = 2.0  # m/s; whoever waits for a car to finish should give up on one that averages less

AfterTick = Callable[["Race"], None]


def make_exchange(config: RaceConfig) -> Exchange:
    fields = [*state_fields(config.scene), ("racers", np.float64, (len(config.entrants), len(RacerState._fields)))]
    return Exchange(np.zeros((len(config.people), len(Controls._fields))), np.zeros((), fields))


class Race:
    """Deterministic, like the simulation it wraps. Always `close` it."""

    def __init__(
        self, config: RaceConfig, after_tick: AfterTick | None = None, step: bullet_step.Step = bullet_step.step
    ) -> None:
        self.config, self._after_tick = config, after_tick
        self.simulation = Simulation(config.scene, step)
        self._controls = [NEUTRAL] * len(config.entrants)
        self._drivers: dict[int, AiDriver] = {}
        self.on_road: list[RoadRacer] = []
        """The same racers, on a track that has a route."""
        self.racers: Sequence[Racer]
        self._run_up = config.run_up
        if route := config.track.route:
            self._take_to_the_road(route)
        else:
            self.racers = [ArenaRacer(car, config.track, config.rules.scored) for car in self.simulation.cars]
        self._stumbles = [Stumble() for _ in self.on_road]
        self._pack = Pack(self.on_road)
        self._states = np.array([racer.state() for racer in self.racers], float)
        self._written = 0

    def _take_to_the_road(self, route: Route) -> None:
        config, course = self.config, Course(route, self.config.track.terrain.sea_level)
        self._route = route
        self.racers = self.on_road = [
            RoadRacer(car, Progress(course, *config.start_on(route.road, entrant)), config.laps, config.rules.scored)
            for car, entrant in zip(self.simulation.cars, config.entrants, strict=True)
        ]
        for index, entrant in enumerate(config.entrants):
            # For a person too, so that no tick is made late by planning the lap after the finish.
            driver = self._make_driver(index, entrant.skill or COOL_DOWN)
            if entrant.skill:
                self._drivers[index] = driver
        if self._run_up:
            self._pace_setter = self._make_driver(0, FLAT_OUT)
            self._bring_up(self._run_up)

    def _make_driver(self, index: int, skill: Skill) -> AiDriver:
        entrant = self.config.entrants[index]
        lesson = entrant.lesson or (find_lesson(self.config.track, entrant.car) if skill.practised else None)
        plan = plan_for(self._route, self.config.vehicles[index], lesson)
        if len(self.on_road) > 1:
            plan.prepare_for_traffic()
        return AiDriver(self.on_road[index], plan, skill, entrant.assists_off)

    def _bring_up(self, run_up: RunUp) -> None:
        self._paced = self._pace_setter.decide(TURNS * DT)
        with BULLET_LOCK:
            run_up.keep_to_schedule(self.on_road[0], self.simulation.ticks)

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return (self.simulation.ticks - self.config.countdown) * DT

    def tick(self, people: Sequence[Controls] = ()) -> None:
        """Advance one tick, given controls for each of `config.people`. With none, theirs stay as they were."""
        simulation, controls = self.simulation, self._controls
        tick = simulation.ticks
        for index, asked in zip(self.config.people, people, strict=False):
            if index not in self._drivers:
                controls[index] = asked
        if tick < self.config.countdown and self._run_up:
            # Presses still count, so that none is saved up for the line.
            simulation.tick([Controls._make(self._paced[:FIRST_COUNTER] + controls[0][FIRST_COUNTER:])])
        elif tick < self.config.countdown:
            simulation.tick([asked._replace(brake=0.0, handbrake=1.0) for asked in controls])
        else:
            simulation.tick(controls)
            for index in simulation.resets_asked:
                self._rescue(index)

        if tick % SORT_EVERY == 0:
            self._pack.find_neighbours()
        time = self.time
        for index in range(tick % TURNS, len(controls), TURNS):
            self._take_turn(index, time)
        if self.config.track.props and self.config.rules.scored:
            self._score_smashes()
        if self._after_tick:
            self._after_tick(self)

    def _take_turn(self, index: int, time: float) -> None:
        racer = self.racers[index]
        racer.observe(time, TURNS * DT)
        if self.on_road:
            apply_surfaces(self.on_road[index])
            apply_clearance(self.on_road[index], TURNS * DT)
            apply_boost(self.on_road[index], TURNS * DT)
            apply_slipstream(self.on_road[index])
            self._stumbles[index].apply(self.on_road[index], TURNS * DT)
        if racer.needs_rescue and index != self.simulation.walker.car:
            self._rescue(index)
        if time < 0.0:
            if self._run_up:
                self._bring_up(self._run_up)
            return
        if self.config.laps:
            self._pack.time_gap(self.on_road[index], time)
        if racer.finish and index not in self._drivers:
            self._drivers[index] = self._make_driver(index, COOL_DOWN)
            self.simulation.hand_over(index)
        if driver := self._drivers.get(index):
            self._controls[index] = driver.decide(TURNS * DT)

    def _score_smashes(self) -> None:
        for home in self.simulation.newly_knocked():
            distances = [(racer.car.position - home).length() for racer in self.racers]
            if stunts := self.racers[distances.index(min(distances))].stunts:
                stunts.smash()

    def _rescue(self, index: int) -> None:
        racer, track = self.racers[index], self.config.track
        if self.on_road:
            stranded = self.on_road[index]
            others = [other for other in self.on_road if other is not stranded]
            spot = next(rescue.spots(stranded, others), None) or rescue.last_resort(stranded, others)
            stranded.progress.jump_to(*spot)
            place = stranded.progress.course.road.place(*spot)
        else:
            starts = map(track.start, range(MAX_CARS))
            clear = (start for start in starts if self.simulation.is_clear(start, rescue.CLEARANCE, ignoring=index))
            place = next(clear, track.start(0))
        self.simulation.place(index, place)
        racer.rescued()

    def advance(self, controls: NDArray[np.float64]) -> None:
        self.tick([Controls._make(row) for row in controls.tolist()])

    def write(self, state: NDArray[Any]) -> None:
        self.simulation.write(state)
        ticks = self.simulation.ticks
        for tick in range(max(self._written, ticks - TURNS), ticks):  # only who had a turn has changed
            for index in range(tick % TURNS, len(self.racers), TURNS):
                self._states[index] = self.racers[index].state()
        self._written = ticks
        state["racers"] = self._states

    def close(self) -> None:
        self.simulation.close()
