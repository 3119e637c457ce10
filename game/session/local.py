"""An event running on the physics thread, as the main task sees it: controls out, blended state in."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter

from panda3d.core import Vec3

from game.race.config import RaceConfig
from game.race.race import Race, make_exchange
from game.race.racer import RacerState
from game.replay.recording import Recording
from game.view.props_view import PropsView, WalkerView
from game.view.scene_view import SceneView
from input import steering
from input.controls import NEUTRAL, Controls
from models.arenas.arena import Arena
from physics.exchange import Exchange
from physics.settings import DT, TICK_RATE
from physics.snapshot import CarState, WalkerState, blend_cars, blend_props, blend_share, blend_walker
from physics.thread import PhysicsThread

Pacer = Callable[[Callable[..., Race], Exchange], PhysicsThread]


def on_own_thread(build: Callable[..., Race], exchange: Exchange) -> PhysicsThread:
    return PhysicsThread(build, exchange, TICK_RATE)


class LiveRace(Race):
    def close(self) -> None:
        """A player may leave on the very tick of a record lap, and must still get its ghost."""
        try:
            if not sys.exception():
                self.record_past_the_last_split()
        finally:
            super().close()


class LocalSession:
    """It starts paused. Always `close` it."""

    def __init__(
        self,
        event: RaceConfig,
        show: SceneView,
        pacer: Pacer,
        recording: Recording | None = None,
        after_tick: Callable[[Race], None] | None = None,
    ) -> None:
        self.event, self.show = event, show
        self.cars: list[CarState] = []
        self.racers: list[RacerState] = []
        self.walker = WalkerState()
        self.time = -event.countdown * DT
        self.drawn_prop_moves = -1
        self._controls = [NEUTRAL] * event.players
        self._ahead = 0.0
        self._extras = None
        if isinstance(event.track, Arena) and event.track.props:
            self._extras = (
                PropsView(show.bodies, show.crates, event.track.props),
                WalkerView(show.bodies, show.shadows, event.entrants[0].paint),
            )
        self._exchange = make_exchange(event)
        self._state = self._exchange.state.new_copy()
        self.physics = pacer(partial(LiveRace, event, recording, after_tick), self._exchange)
        self.physics.pause()
        self.physics.start()

    def send(self, controls: Sequence[Controls]) -> None:
        self._controls = list(controls)
        self._exchange.controls.back[:] = controls
        self._exchange.controls.publish(perf_counter())

    def receive(self, dt: float) -> bool:
        """Blend the latest snapshot. Returns False until there is one. Raises PhysicsError."""
        self.physics.check()
        state = self._state
        stamp = self._exchange.state.read(state)
        if not stamp.sequence:
            return False
        share = 1.0 if self.physics.paused else blend_share(perf_counter(), stamp.time)
        self._ahead = 0.0 if self.physics.paused else share * DT
        self.cars = blend_cars(state, share)
        self.racers = [RacerState._make(row) for row in state["racers"].tolist()]
        self.time = (int(state["tick"]) + share - 1.0 - self.event.countdown) * DT
        if self._extras:
            props, walker = self._extras
            if (moves := int(state["prop_moves"])) != self.drawn_prop_moves:
                self.drawn_prop_moves = moves
                props.update(blend_props(state, share))
            self.walker = feet = blend_walker(state, share)
            above = Vec3(feet.x, feet.y, feet.z + 0.5)
            drop = (
                10.0 * self.show.track_view.obstacles.clear_share(above, above - Vec3(0, 0, 10))
                if feet.on_foot
                else 0.0
            )
            walker.update(feet, dt, above[2] - drop)
        return True

    def steering(self, player: int) -> tuple[float, float]:
        """The angle at this frame's own time, by the same code as the physics thread, and the lock."""
        car, entrant = self.cars[player], self.event.entrants[player]
        lock = entrant.car.settings.steering.lock(car.speed)
        if entrant.skill or self.racers[player].finish or self.walker.on_foot:
            return car.steer, lock
        return steering.advance(car.steer, self._controls[player].steer, self._ahead, lock, car.slide), lock

    def close(self) -> None:
        self.physics.stop()
        self.show.close()
