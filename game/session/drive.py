"""A session with people at the screen, as the drive's view and its HUD know it."""

from collections.abc import Sequence

from game.race.race import AfterTick
from game.replay.recording import Recording
from input.controls import Assists
from input.devices import Devices
from input.player_input import PlayerInput

from .config import SessionConfig
from .local import LocalSession, Pacer
from .timekeeper import Timekeeper


class DriveSession(LocalSession):
    can_pause = True  # and rewind

    def __init__(
        self,
        plan: SessionConfig,
        devices: Devices,
        pacer: Pacer,
        recording: Recording | None,
        after_tick: AfterTick | None = None,
    ) -> None:
        super().__init__(plan.race, pacer, recording, after_tick)
        self.plan = plan
        self.inputs = {player.car: player.input or PlayerInput(devices) for player in plan.players}
        """By the car that each player follows."""
        for player_input in self.inputs.values():
            player_input.restart()
        self.timekeeper: Timekeeper | None = None

    def has_own_car(self, slot: int) -> bool:
        """Whether the car that a player started with is still there. What another does in its slot is not theirs."""
        return not self.snapshot or self.snapshot.entrants[slot] is self.config.entrants[slot]

    @property
    def time_left(self) -> float | None:
        """s for the players who have not finished, once there is a limit."""
        return None

    @property
    def lap_to_beat(self) -> float:
        """s; the player's best from before this drive, or 0 for none."""
        return self.timekeeper.record if self.timekeeper else 0.0

    def drive(self, assists: Assists, view_headings: Sequence[float]) -> None:
        """Send what the players hold. On foot, forward is the heading of each one's view."""
        headings = dict(zip(self.inputs, view_headings, strict=True))
        people = [self.inputs[car].controls(assists, headings[car]) for car in self.config.people]
        self.send(people, any(each.level("rewind") > 0.5 for each in self.inputs.values()))

    def release(self, assists: Assists) -> None:
        """Send that the players hold nothing."""
        self.send([self.inputs[car].released(assists) for car in self.config.people])
