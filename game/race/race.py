"""A drive under way: the simulation, with its drivers, timing and rescue, advanced one tick at a time."""

from collections.abc import Callable, Sequence
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.course.progress import Course, Progress
from game.drivers.computer import ComputerDriver
from game.drivers.plan import plan_for
from game.drivers.practice import find_practised_line
from game.drivers.skill import COOL_DOWN, FLAT_OUT, RETIRED, Skill
from input.controls import FIRST_COUNTER, NEUTRAL, Controls
from models.tracks.track import Route
from physics import bullet_step
from physics.exchange import Exchange
from physics.saving import Saved
from physics.settings import DT, TICK_RATE, UPDATE_TICKS
from physics.simulation import SavedSimulation, Simulation
from physics.snapshot import state_fields

from . import rescue
from .challenges import SCORES
from .conditions import Stumble, apply_boost, apply_clearance, apply_slipstream, apply_surfaces
from .config import MAX_CARS, RaceConfig
from .pack import Pack
from .racer import ArenaRacer, Racer, RacerState, RoadRacer
from .rewind import SAVE_EVERY, History
from .score import Score, StuntScore
from .start import RunUp

TURNS = UPDATE_TICKS  # ticks: the rules are applied to each car on its beat, at 60 Hz
DECIDE_EVERY = 2 * TURNS  # and each computer driver decides at 30 Hz
TURN_SECONDS = TURNS * DT
SORT_EVERY = 24  # ticks
SLOWEST_PACE = 2.0  # m/s; whoever waits for a car to finish should give up on one that averages less

_RACER = Struct(f"{len(RacerState._fields)}d")  # several times as quick as giving numpy a row

AfterTick = Callable[["Race"], None]


def make_exchange(config: RaceConfig) -> Exchange:
    controls = [("people", np.float64, (len(config.people), len(Controls._fields))), ("rewind", np.int64, ())]
    state = [
        *state_fields(config.scene),
        ("racers", np.float64, (len(config.entrants), len(RacerState._fields))),
        ("rewinds", np.int64, ()),  # so far
        ("rewinding", np.float64, ()),  # if above 0, the two slots are saved moments, to be blended by this share
    ]
    return Exchange(np.zeros((), controls), np.zeros((), state))


class SavedRace(NamedTuple):
    simulation: SavedSimulation
    controls: list[Controls]
    drivers: list[tuple[int, ComputerDriver, Saved]]
    parts: list[Saved]
    racers: NDArray[np.float64]  # as `write` has them


class Race:
    """Deterministic, like the simulation it wraps. Always `close` it."""

    def __init__(
        self, config: RaceConfig, after_tick: AfterTick | None = None, step: bullet_step.Step = bullet_step.step
    ) -> None:
        self.config, self._after_tick = config, after_tick
        self.simulation = Simulation(config.scene, step)
        self._controls = [NEUTRAL] * len(config.entrants)
        self._drivers: dict[int, ComputerDriver] = {}
        self.on_road: list[RoadRacer] = []
        """The same racers, on a track that has a route."""
        self.racers: Sequence[Racer]
        self._run_up = config.run_up
        if route := config.track.route:
            self._take_to_the_road(route)
        else:
            self.racers = [ArenaRacer(car, config.track, self._new_score()) for car in self.simulation.cars if car]
        self._stumbles = [Stumble(self.simulation.impact_sensor(index)) for index in range(len(self.on_road))]
        self._pack = Pack(self.on_road)
        self._states = np.array([racer.state() for racer in self.racers], float)
        self._written = self._rewinds = 0
        self._history = History[SavedRace]() if len(config.people) == 1 else None
        self._resuming, self._scores_smashes = False, bool(config.track.props) and config.mode.scored
        self._turns = [range(turn, len(self.racers), TURNS) for turn in range(TURNS)]
        if config.track.challenge and config.track.challenge.on_foot:
            self.simulation.get_out(0)

    def _new_score(self) -> Score | None:
        if challenge := self.config.track.challenge:
            return SCORES[challenge.kind](challenge, self.simulation)
        return StuntScore() if self.config.mode.scored else None

    def _take_to_the_road(self, route: Route) -> None:
        config, course = self.config, Course(route, self.config.track.terrain.sea_level)
        self._route = route
        self.racers = self.on_road = [
            RoadRacer(car, Progress(course, *config.start_on(route.road, entrant)), config.laps, self._new_score())
            for car, entrant in zip(filter(None, self.simulation.cars), config.entrants, strict=True)
        ]
        for index, entrant in enumerate(config.entrants):
            # For a person too, so that no tick is made late by planning the lap after the finish.
            driver = self._make_driver(index, entrant.skill or COOL_DOWN)
            if entrant.skill:
                self._drivers[index] = driver
        if self._run_up:
            self._pace_setter = self._make_driver(0, FLAT_OUT)
            self._bring_up(self._run_up)

    def _make_driver(self, index: int, skill: Skill) -> ComputerDriver:
        entrant = self.config.entrants[index]
        lesson = entrant.line or (find_practised_line(self.config.track, entrant.car) if skill.practised else None)
        plan = plan_for(self._route, self.config.vehicles[index], lesson)
        if len(self.on_road) > 1:
            plan.prepare_for_traffic()
        return ComputerDriver(self.on_road[index], plan, skill, entrant.assists_off)

    def _bring_up(self, run_up: RunUp) -> None:
        self._paced = self._pace_setter.decide(TURN_SECONDS)
        run_up.keep_to_schedule(self.on_road[0], self.simulation)

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return (self.simulation.ticks - self.config.countdown) * DT

    def tick(self, people: Sequence[Controls] = ()) -> None:
        """Advance one tick, given controls for each of `config.people`. With none, theirs stay as they were."""
        simulation, controls, config = self.simulation, self._controls, self.config
        tick = simulation.ticks
        if people:
            self._take_controls(people)
        self._resuming = False
        if tick >= config.countdown:
            simulation.tick(controls)
            for index in simulation.resets_asked:
                self._rescue(index)
        elif self._run_up:
            # Presses still count, so that none is saved up for the line.
            simulation.tick([Controls._make(self._paced[:FIRST_COUNTER] + controls[0][FIRST_COUNTER:])])
        else:
            simulation.tick([asked._replace(brake=0.0, handbrake=1.0, walk_x=0.0, walk_y=0.0) for asked in controls])

        if tick % SORT_EVERY == 0:
            self._pack.find_neighbours()
        for index in self._turns[tick % TURNS]:
            self._take_turn(index, (tick + 1 - config.countdown) * DT, (tick - index) % DECIDE_EVERY == 0)
        if self._scores_smashes:
            self._score_smashes()
        if config.eliminate_every:
            self._eliminate()
        if self._after_tick:
            self._after_tick(self)

    def _take_controls(self, people: Sequence[Controls]) -> None:
        for index, asked in enumerate(people[: len(self.config.people)]):
            if (car := self.config.people[index]) not in self._drivers:
                self._controls[car] = asked
                if self._resuming:
                    self.simulation.hand_over(car, asked)

    def _take_turn(self, index: int, time: float, deciding: bool) -> None:
        racer = self.racers[index]
        racer.observe(time, TURN_SECONDS)
        if self.on_road:
            on_road = self.on_road[index]
            apply_surfaces(on_road)
            apply_clearance(on_road, TURN_SECONDS)
            apply_boost(on_road, self.simulation, index, TURN_SECONDS)
            self._stumbles[index].apply(on_road, TURN_SECONDS)
        if racer.needs_rescue and index != self.simulation.on_foot:
            self._rescue(index)
        if time < 0.0:
            if self._run_up:
                self._bring_up(self._run_up)
        elif self.on_road:
            if racer.finish and index not in self._drivers:
                self._drivers[index] = self._make_driver(index, COOL_DOWN)
                self.simulation.hand_over(index)
                deciding = True  # or the person's last controls would count as the new driver's presses
            if deciding:
                self._decide(index, time)

    def _decide(self, index: int, time: float) -> None:
        if len(self.on_road) > 1:
            apply_slipstream(self.on_road[index])
            if self.config.laps or self.config.eliminate_every:
                self._pack.time_gap(self.on_road[index], time)
        if driver := self._drivers.get(index):
            self._controls[index] = driver.decide(DECIDE_EVERY * DT)

    def _score_smashes(self) -> None:
        for home in self.simulation.newly_knocked():
            distances = [(racer.car.position - home).length() for racer in self.racers]
            nearest = self.racers[distances.index(min(distances))]
            if nearest.score and not nearest.finish:
                nearest.score.smash(home)

    def _eliminate(self) -> None:
        ticks = self.simulation.ticks - self.config.countdown
        if ticks <= 0 or ticks % (self.config.eliminate_every * TICK_RATE):
            return
        if running := sorted((racer for racer in self.racers if not racer.finish), key=lambda racer: racer.distance):
            last, index = running[0], self.racers.index(running[0])
            last.finish, last.out = self.time, True
            self._drivers[index] = self._make_driver(index, RETIRED)
            self._controls[index] = NEUTRAL
            self.simulation.hand_over(index)
            if len(running) == 2:
                running[1].finish = self.time

    def _rescue(self, index: int) -> None:
        racer, track = self.racers[index], self.config.track
        if self.on_road:
            stranded = self.on_road[index]
            others = [other for other in self.on_road if other is not stranded]
            spot = next(rescue.spots(stranded, others), None) or rescue.last_resort(stranded, others)
            stranded.progress.jump_to(*spot)
            place = stranded.progress.course.road.place(*spot)
        else:
            starts = map(track.start, range(track.max_cars or MAX_CARS))
            clear = (start for start in starts if self.simulation.is_clear(start, rescue.CLEARANCE, ignoring=index))
            place = next(clear, track.start(0))
        self.simulation.place(index, place)
        racer.rescued()

    def save(self) -> SavedRace:
        """It changes nothing."""
        return SavedRace(
            simulation=self.simulation.save(),
            controls=self._controls.copy(),
            drivers=[(index, driver, driver.save()) for index, driver in self._drivers.items()],
            parts=[part.save() for part in (*self.racers, *self._stumbles, self._pack)],
            racers=self._latest_states().copy(),
        )

    def restore(self, saved: SavedRace) -> None:
        """To a moment after the countdown. Whatever people have pressed since is forgotten."""
        self.simulation.restore(saved.simulation)
        self._drivers = {index: driver for index, driver, _ in saved.drivers}
        for _, driver, state in saved.drivers:
            driver.restore(state)
        for part, state in zip((*self.racers, *self._stumbles, self._pack), saved.parts, strict=True):
            part.restore(state)
        self._controls, self._states = saved.controls.copy(), saved.racers.copy()
        self._written, self._rewinds, self._resuming = self.simulation.ticks, self._rewinds + 1, True

    def advance(self, controls: NDArray[Any]) -> None:
        """`tick` from the exchange's buffer or, for a lone person who has not finished, run back through the past."""
        history = self._history
        if history:
            if controls["rewind"] and not self.racers[self.config.people[0]].finish and history.step_back():
                return
            if history.rewinding:
                self.restore(history.let_go())
        self.tick([Controls._make(row) for row in controls["people"].tolist()])
        if history and self.simulation.ticks % SAVE_EVERY == 0 and self.time > 0.0:
            history.keep(self.save())

    def write(self, state: NDArray[Any]) -> None:
        state["rewinds"] = self._rewinds
        if self._history and self._history.rewinding:
            earlier, later, state["rewinding"] = self._history.playhead()
            self.simulation.write_saved(state, earlier.simulation, later.simulation)
            state["racers"] = earlier.racers
        else:
            self.simulation.write(state)
            state["racers"], state["rewinding"] = self._latest_states(), 0.0

    def _latest_states(self) -> NDArray[np.float64]:
        ticks = self.simulation.ticks
        for tick in range(max(self._written, ticks - TURNS), ticks):  # only who had a turn has changed
            for index in self._turns[tick % TURNS]:
                _RACER.pack_into(self._states.data, index * _RACER.size, *self.racers[index].state())
        self._written = ticks
        return self._states

    def close(self) -> None:
        self.simulation.close()
