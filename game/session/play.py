"""A local session with people at the screen, which keeps their records and takes the result."""

from game.race.entrant import Entrant
from game.race.placing import Placing
from game.race.race import AfterTick
from game.replay.recording import Recording
from game.saves.medals import Medals
from game.saves.records import Records
from input.controls import Assists
from input.devices import Devices
from models.geometry.mesh import Point

from .config import SessionConfig
from .drive import DriveSession
from .local import Pacer
from .result import classify
from .session import Snapshot
from .timekeeper import Timekeeper

RESULTS_DELAY = 1.6  # s from the last player's finish
FINISHING_TIME = 30.0  # s that the other players have, once one has finished


class PlaySession(DriveSession):
    def __init__(
        self,
        plan: SessionConfig,
        devices: Devices,
        records: Records,
        medals: Medals,
        pacer: Pacer,
        after_tick: AfterTick | None = None,
    ) -> None:
        config = plan.race
        recording = Recording(config, plan.cameras) if config.mode.timed else None
        super().__init__(plan, devices, pacer, recording, after_tick)
        self._records = records
        self.timekeeper = Timekeeper(records, medals, recording, plan.ghost) if recording else None
        self.result: list[Placing] | None = None
        self.placed: list[Entrant] = []
        """The entrant of each line of `result`. By the time that it is shown, the slots may hold others."""
        self.beat_the_record = False
        """Whether this drive's score is a new record."""

    @property
    def finished(self) -> bool:
        """Whether every player's car has, but for any that has left."""
        finishes = self._finishes()
        return bool(finishes) and all(finishes)

    @property
    def time_left(self) -> float | None:
        """For the players who have not finished, once one has."""
        if not self.snapshot or self.finished or self.config.mode.extends_time or not any(self._finishes()):
            return None
        return min(filter(None, self._finishes())) + FINISHING_TIME - self.snapshot.time

    @property
    def can_restart(self) -> bool:
        """Not once a result that counts towards something is in."""
        return not (self.finished and self.plan.carry_on)

    def lone_place(self) -> Point | None:
        """Where the player is, if there is only one, and they are on their way along a road."""
        car, *others = self.inputs
        if others or self.finished or not self.snapshot or not self.has_own_car(car):
            return None
        state = self.snapshot.cars[car]
        under_way = self.snapshot.racers[car].distance > 0.0 or self.config.start_at is not None
        return (state.x, state.y, state.z) if under_way else None

    def pause(self, assists: Assists) -> None:
        self.physics.pause()
        self.release(assists)

    def poll(self, dt: float) -> Snapshot | None:
        if snapshot := super().poll(dt):
            if self.timekeeper:
                self.timekeeper.keep_records()
            left = self.time_left
            if (self.finished and snapshot.time > max(self._finishes()) + RESULTS_DELAY) or (left and left < 0.0):
                self.end_race()
        return snapshot

    def end_race(self) -> None:
        """Take the result as things stand, unless there already is one."""
        if self.snapshot and self.snapshot.order and not self.result:
            self.result = classify(self.config, self.snapshot)
            self.placed = [entrant for placing in self.result if (entrant := self.snapshot.entrants[placing.car])]
            self._keep_score()
            if self.plan.on_result:
                self.plan.on_result(self.result)

    def close(self) -> None:
        super().close()
        if self.timekeeper:
            self.timekeeper.keep_records()
        if self.finished:
            self.end_race()
        self._keep_score()

    def _keep_score(self) -> None:
        config, snapshot = self.config, self.snapshot
        if not (config.mode.scored and snapshot and len(config.people) == 1) or snapshot.rewinds or snapshot.rewinding:
            return
        (slot,) = config.people
        score = config.mode.final_score(snapshot.racers[slot])
        car = config.entrants[slot].car
        if self.has_own_car(slot) and self._records.offer_score(config.track, car, score, config.mode):
            self.beat_the_record = True

    def _finishes(self) -> list[float]:
        if not (snapshot := self.snapshot):
            return []
        return [snapshot.racers[car].finish for car in self.inputs if self.has_own_car(car)]
