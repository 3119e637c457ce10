"""An event under way: the simulation, with its drivers, timing and rescue, advanced one tick at a time."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.replay.recording import POSE_EVERY, Recording, most_ticks
from input.controls import NEUTRAL, Controls
from models.tracks.circuit import Circuit
from physics import bullet_step
from physics.exchange import Exchange
from physics.settings import DT
from physics.simulation import Simulation
from physics.snapshot import state_fields

from .ai.driver import AiDriver, target_speeds, waypoints
from .config import RaceConfig, Skill
from .progress import Course, Progress
from .racer import CircuitRacer, Racer, RacerState
from .score import StuntScore

TURNS = 4  # each car is looked at, and each driver decides, on every fourth tick: 60 Hz
SORT_EVERY = 24  # ticks
NEIGHBOURS_AHEAD, NEIGHBOURS_BEHIND = 4, 2
TIMING_POST = 20.0  # m between the points where gaps are taken
RESCUE_CLEARANCE = 5.5  # m from anything loose
RESCUE_STEP, RESCUE_ATTEMPTS = 2.5, 120  # m back each time; enough to clear the whole field
COOL_DOWN = Skill(0.7, 0.85)


def make_exchange(event: RaceConfig) -> Exchange:
    fields = [*state_fields(event.scene), ("racers", np.float64, (len(event.entrants), len(RacerState._fields)))]
    return Exchange(np.zeros((event.players, len(Controls._fields))), np.zeros((), fields))


class Race:
    """Deterministic, like the simulation it wraps. Always `close` it."""

    def __init__(
        self,
        event: RaceConfig,
        recording: Recording | None = None,
        after_tick: Callable[["Race"], None] | None = None,
        step: bullet_step.Step = bullet_step.step,
    ) -> None:
        self.event, self._recording, self._after_tick = event, recording, after_tick
        self.simulation = Simulation(event.scene, self._rescue, step)
        self._controls = [NEUTRAL] * len(event.entrants)
        self._drivers: list[AiDriver | None] = [None] * len(event.entrants)
        self._on_circuit: list[CircuitRacer] = []
        self._first_passed: list[float] = []  # when each timing post was first reached
        self._record_until = most_ticks(len(event.entrants)) if recording else -1
        track, cars = event.track, self.simulation.cars
        self.racers: Sequence[Racer]
        if isinstance(track, Circuit):
            course, self._line = Course(track), waypoints(track)
            self._speeds = cache(partial(target_speeds, track))
            splits = recording.splits if recording else [[] for _ in cars]
            self.racers = self._on_circuit = [
                CircuitRacer(car, Progress(course, *event.start_on(track.road, entrant)), event.laps, times)
                for car, entrant, times in zip(cars, event.entrants, splits, strict=True)
            ]
            self._drivers = [
                entrant.skill and self._driver(index, entrant.skill) for index, entrant in enumerate(event.entrants)
            ]
            self._by_position = list(self._on_circuit)
            for car in cars[: event.players] if event.laps else ():
                self._speeds(car.settings, COOL_DOWN.pace)  # now, rather than make the finishing tick late
        else:
            self.racers = [Racer(car, track.radius) for car in cars]
        if event.mode == "free":
            for racer in self.racers[: event.players]:
                racer.stunts = StuntScore()
        self._states = np.array([racer.state() for racer in self.racers], float)
        self._written = 0
        if recording:
            self._record_poses(recording)

    def _driver(self, index: int, skill: Skill) -> AiDriver:
        racer = self._on_circuit[index]
        return AiDriver(racer, self._line, self._speeds(racer.car.settings, skill.pace), skill)

    @property
    def time(self) -> float:
        """Seconds since the start; negative in the countdown."""
        return (self.simulation.ticks - self.event.countdown) * DT

    def tick(self, players: Sequence[Controls] = ()) -> None:
        """Advance one tick. With the autopilot on, only the assist switches count."""
        simulation, controls, recording = self.simulation, self._controls, self._recording
        tick = simulation.ticks
        for index, asked in enumerate(players):
            if not (driver := self._drivers[index]):
                controls[index] = asked
            elif self.event.entrants[index].skill:
                driver.assists_off = asked.assists_off
        if recording and tick < self._record_until:
            recording.add_controls(tick, players)
        if tick < self.event.countdown:
            simulation.tick([asked._replace(brake=0.0, handbrake=1.0) for asked in controls])
        else:
            simulation.tick(controls)

        if tick % SORT_EVERY == 0 and len(self._on_circuit) > 1:
            self._find_neighbours()
        time = self.time
        for index in range(tick % TURNS, len(controls), TURNS):
            self._take_turn(index, time)
        if recording and simulation.ticks % POSE_EVERY == 0 and tick < self._record_until:
            self._record_poses(recording)
        if self._after_tick:
            self._after_tick(self)

    def _take_turn(self, index: int, time: float) -> None:
        racer, driver = self.racers[index], self._drivers[index]
        racer.observe(time, TURNS * DT)
        if racer.needs_rescue and index != self.simulation.walker.car:
            self._rescue(index)
        if time < 0.0:
            return
        if self.event.laps and isinstance(racer, CircuitRacer):
            self._time_gap(racer, time)
        if racer.finish and not driver:
            driver = self._drivers[index] = self._driver(index, COOL_DOWN)
            self.simulation.hand_over(index)
        if driver:
            self._controls[index] = driver.decide(TURNS * DT)

    def _time_gap(self, racer: CircuitRacer, time: float) -> None:
        position, passed = racer.progress.distance / TIMING_POST, self._first_passed
        post = int(position)
        if position >= 0.0 and post >= len(passed):
            passed.append(time)
        if position >= 0.0 and not racer.finish:
            first, following = passed[post], passed[post + 1] if post + 1 < len(passed) else None
            racer.gap = 0.0 if following is None else time - first - (following - first) * (position - post)

    def _find_neighbours(self) -> None:
        order, length = self._by_position, self.event.track.length
        order.sort(key=lambda racer: racer.progress.distance % length)
        count = min(len(order) - 1, NEIGHBOURS_AHEAD + NEIGHBOURS_BEHIND)
        behind = min(NEIGHBOURS_BEHIND, count)
        ring = order[-behind:] + order + order[:count]
        for place, racer in enumerate(order):
            near = ring[place : place + behind] + ring[place + behind + 1 : place + count + 1]
            racer.neighbours = [other for other in near if -25.0 < racer.lead_of(other) < 40.0 + 3.0 * racer.car.speed]

    def _rescue(self, index: int) -> None:
        """Back onto the road at the nearest clear place that gains no ground."""
        if self.time < 0.0:
            return
        racer, track = self.racers[index], self.event.track
        for attempt in range(RESCUE_ATTEMPTS):
            if isinstance(track, Circuit):
                assert isinstance(racer, CircuitRacer)
                racer.progress.jump_to(racer.progress.distance - RESCUE_STEP, 0.0)
                place = track.road.place(racer.progress.distance, 0.0)
            else:
                place = track.start(attempt)
            if self.simulation.is_clear(place, RESCUE_CLEARANCE, ignoring=index):
                break
        self.simulation.place(index, place)
        racer.rescued()

    def _record_poses(self, recording: Recording) -> None:
        for racer in self._on_circuit:
            recording.add_pose(racer.car.state(), racer.progress.distance)
        recording.ticks = self.simulation.ticks

    def record_past_the_last_split(self) -> None:
        """Tick on, with the controls as they are, until a sector that has only just ended can be replayed."""
        recording, players = self._recording, self._controls[: self.event.players]
        for _ in range(2 * POSE_EVERY):
            if recording and recording.splits[0] and not recording.holds(recording.splits[0][-1], self.event.countdown):
                self.tick(players)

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
