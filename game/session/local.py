"""A race on this machine's physics thread, as the main task sees it: controls out, snapshots in."""

import sys
from collections.abc import Callable, Sequence
from time import perf_counter

from game.race.config import RaceConfig
from game.race.core import RaceCore, make_exchange
from game.race.damage_state import DamageReader
from game.race.entrant import Entrant
from game.race.race import AfterTick, Race
from game.race.racer import RacerState, standings
from game.race.rewind import SAVE_TICKS
from game.replay.recording import RecordedRace, Recording
from input import steering
from input.controls import NEUTRAL, Controls
from physics import bullet_step
from physics.bullet_step import Step
from physics.exchange import Exchange
from physics.settings import DT, TICK_RATE
from physics.snapshot import WalkerState, blend_cars, blend_props, blend_share, blend_walker
from physics.thread import PhysicsThread

from .session import Snapshot

MAX_STEERING_LEAD = 1 / 30  # s; a frame is seen about a frame after it is put together
# When frames stop coming, the race runs on unseen for this many of them, and is then held until the next.
UNSEEN_FRAMES = 3
MIN_UNSEEN_SECONDS = 0.2  # so that an ordinary hitch does not slow time
MAX_UNSEEN_SECONDS = 0.5  # below two frames a second, time slows

Pacer = Callable[[Callable[..., RaceCore], Exchange], PhysicsThread]
"""Given a function that builds the core, which may be passed another `step`."""


def on_own_thread(build: Callable[..., RaceCore], exchange: Exchange) -> PhysicsThread:
    return PhysicsThread(build, exchange, TICK_RATE)


class LiveRace(RecordedRace):
    def close(self) -> None:
        """A player may leave on the very tick of a record lap, and must still get its ghost."""
        try:
            if not sys.exception():
                self.record_past_the_last_split()
        finally:
            super().close()


class LocalSession:
    """It owns the simulation and its thread, and starts paused. Always `close` it."""

    def __init__(
        self, config: RaceConfig, pacer: Pacer, recording: Recording | None = None, after_tick: AfterTick | None = None
    ) -> None:
        self.config = config
        self.recording = recording
        self.snapshot: Snapshot | None = None
        """From the last `poll`."""
        self.sent = dict.fromkeys(config.people, NEUTRAL)
        """The latest controls for each car that a person drives."""
        self._prop_moves = -1
        self._damage = DamageReader(config.slots)
        self._rolling_start = bool(config.run_up)
        self._steering = {car: config.vehicles[car].steering for car in config.people}
        self._exchange = make_exchange(config)
        self._state = self._exchange.state.new_copy()
        self._roster: dict[int, Entrant] = {}  # The physics thread adds each entrant before any snapshot has them.
        self._after_tick = after_tick
        self.physics = pacer(self._build_core, self._exchange)
        self.physics.pause()
        self.physics.start()

    def _build_core(self, step: Step = bullet_step.step) -> RaceCore:
        """On the physics thread."""
        if self.recording:
            return RaceCore(LiveRace(self.recording, self._after_tick, step, self._roster))
        return RaceCore(Race(self.config, self._after_tick, step, self._roster))

    @property
    def pace(self) -> float:
        return 0.0 if self.physics.paused else 1.0

    def send(self, people: Sequence[Controls], rewind: bool = False) -> None:
        """Controls for each of `config.people`."""
        self.sent = dict(zip(self.config.people, people, strict=True))
        if people:
            self._exchange.controls.back["people"] = people
        self._exchange.controls.back["rewind"] = rewind
        self._exchange.controls.publish(perf_counter())

    def poll(self, dt: float) -> Snapshot | None:
        """Call it every frame, or the race is held. Raises PhysicsError."""
        self.physics.check()
        self.physics.run_for(min(max(UNSEEN_FRAMES * dt, MIN_UNSEEN_SECONDS), MAX_UNSEEN_SECONDS))
        state, track = self._state, self.config.track
        stamp = self._exchange.state.read(state)
        if not stamp.sequence:
            return None
        share = 1.0 if self.physics.paused else blend_share(perf_counter(), stamp.time)
        rewinding = float(state["rewinding"])
        share, apart = (rewinding, SAVE_TICKS) if rewinding else (share, 1)
        racers = [RacerState._make(row) for row in state["racers"].tolist()]
        drawn_moves, self._prop_moves = self._prop_moves, int(state["prop_moves"])
        self._damage.read(state, share)
        self.snapshot = Snapshot(
            time=(int(state["tick"]) + (share - 1.0) * apart - self.config.countdown) * DT,
            entrants=[self._roster.get(int(racer.number)) for racer in racers],
            cars=blend_cars(state, share),
            racers=racers,
            order=standings(racers),
            walker=blend_walker(state, share) if track.stunts else WalkerState(),
            props=blend_props(state, share) if track.props and drawn_moves != self._prop_moves else None,
            rewinding=bool(rewinding),
            rewinds=int(state["rewinds"]),
            damage=self._damage.cars,
            debris=self._damage.debris,
        )
        if not (self.physics.paused or rewinding or (self._rolling_start and self.snapshot.time < 0.0)):
            self.snapshot = self._steer_ahead(self.snapshot, share * DT + min(dt, MAX_STEERING_LEAD))
        return self.snapshot

    def _steer_ahead(self, snapshot: Snapshot, seconds: float) -> Snapshot:
        """Carry people's steering on, by the same code as on the physics thread, so that a key shows at once."""
        cars = list(snapshot.cars)
        for index, asked in self.sent.items():
            racer = snapshot.racers[index]
            if racer.number == index and not (racer.finish or snapshot.walker.left(index)):
                car, settings = cars[index], self._steering[index]
                steer = steering.advance(car.steer, asked.steer, seconds, settings.lock(car.speed), car.slide)
                (left, right), (was_left, was_right) = map(settings.wheel_angles, (steer, car.steer))
                left, right = car.left_angle + left - was_left, car.right_angle + right - was_right
                cars[index] = car._replace(steer=steer, left_angle=left, right_angle=right)
        return snapshot._replace(cars=cars)

    def close(self) -> None:
        self.physics.stop()
