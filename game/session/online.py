"""A session around one run of an online round. Its time is the shared clock's, so it never pauses, rewinds or slows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

from numpy.typing import NDArray

from game.online.client.client import Client
from game.online.client.run import OWN_SLOT, Run
from game.race.core import RaceCore
from game.race.race import Race
from game.saves.medals import Medals
from game.saves.records import Records
from input.controls import Assists, Controls
from input.devices import Devices
from physics import bullet_step
from physics.exchange import Exchange
from physics.settings import TICK_RATE
from physics.thread import PhysicsThread

from .config import Player, SessionConfig
from .drive import DriveSession
from .local import MAX_UNSEEN_SECONDS
from .timekeeper import Timekeeper

# Below this, the brake pedal would put the car into reverse, so the handbrake holds it instead.
MIN_BRAKING_SPEED = 2.0  # m/s
LAST_CALL_SECONDS = 30.0  # before a race's deadline, from when it is counted down across the screen


class OnlineCore(RaceCore):
    """The shared clock cannot wait for a frame, so a car that nobody can see is brought to a stop."""

    def __init__(self, race: Race, is_unseen: Callable[[], bool]) -> None:
        super().__init__(race, can_rewind=False)
        self._is_unseen = is_unseen

    def advance(self, controls: NDArray[Any]) -> None:
        if self._people and self._is_unseen():
            controls = controls.copy()
            stopping = Controls._make(controls["people"][0])._replace(throttle=0.0, steer=0.0, walk_x=0.0, walk_y=0.0)
            if self.race.racers[OWN_SLOT].car.speed > MIN_BRAKING_SPEED:
                controls["people"][0] = stopping._replace(brake=1.0, handbrake=0.0)
            else:
                controls["people"][0] = stopping._replace(brake=0.0, handbrake=1.0)
        super().advance(controls)


class OnlineSession(DriveSession):
    """It runs from the moment that it is made. Always `close` it."""

    can_pause = False

    def __init__(self, client: Client, run: Run, devices: Devices, records: Records, medals: Medals) -> None:
        self.run = run
        self._client = client
        self._last_sent = perf_counter()
        super().__init__(SessionConfig(run.config), devices, self._on_shared_clock, run.recording)
        self.followed = OWN_SLOT
        self.input = self.inputs[OWN_SLOT]
        self.is_watching = not run.drives
        if run.recording and run.drives:
            self.timekeeper = Timekeeper(records, medals, run.recording, None, personal=False)
        self.physics.resume()

    def _on_shared_clock(self, build: Callable[..., RaceCore], exchange: Exchange) -> PhysicsThread:
        return PhysicsThread(build, exchange, TICK_RATE, schedule=self.run.next_tick_due)

    def _build_core(self, step: bullet_step.Step = bullet_step.step) -> RaceCore:
        return OnlineCore(self.run.build(step, self._roster), self._is_unseen)

    def _is_unseen(self) -> bool:
        return perf_counter() > self._last_sent + MAX_UNSEEN_SECONDS

    def send(self, people: Sequence[Controls], rewind: bool = False) -> None:
        """Call `drive` or `release` every frame, or the car brakes."""
        super().send(people)
        self._last_sent = perf_counter()

    def release(self, assists: Assists) -> None:
        self.send([self.input.released(assists) for _ in self.config.people])

    def watch(self, slot: int) -> None:
        """Follow that car. It is for a player who has none, or has finished, and who then drives no more."""
        self.is_watching = True
        self.timekeeper = None
        self.followed = slot
        self.inputs = {slot: self.input}
        self.plan = replace(self.plan, players=[Player(slot)])

    def has_own_car(self, slot: int) -> bool:
        return not self.is_watching and slot == OWN_SLOT

    @property
    def finish(self) -> float:
        """s after the start at which the player's own car finished, or 0."""
        return self.snapshot.racers[OWN_SLOT].finish if self.snapshot and self.run.drives else 0.0

    @property
    def seconds_to_deadline(self) -> float | None:
        view = self._client.view
        if not view or view.deadline is None or view.round is not self.run.round or view.round_is_over:
            return None
        return max(0.0, self._client.seconds_until(view.deadline))

    @property
    def time_left(self) -> float | None:
        left = self.seconds_to_deadline
        return left if left and left < LAST_CALL_SECONDS and self.run.round.kind == "race" else None

    @property
    def lap_to_beat(self) -> float:
        view = self._client.view
        return view.my_status.best_lap / 1000 if view and self.run.round.kind == "time-attack" else 0.0

    @property
    def has_lost_contact(self) -> bool:
        """Whether the player's car passes through others for now, in a round where cars can touch."""
        shared = self.run.shared
        if not shared or not self.run.round.contact or self.is_watching or self.finish:
            return False
        return any(racer.slot == OWN_SLOT for racer in shared.contact.harmless)
