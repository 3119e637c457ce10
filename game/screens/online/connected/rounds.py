"""Keeps a drive going for whichever round the server is in: it loads the track, and begins each run."""

from concurrent.futures import Future
from functools import partial

from game.drivers.skill import AUTOPILOT
from game.online.client import endings
from game.online.client.run import MAX_SECONDS_BEHIND, OWN_SLOT, Run
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import CarChoice, Retire
from game.race.penalties import counted_laps
from game.replay.recording import Recording
from game.shell.graphics import Graphics, freeze_gc
from game.shell.workshop import Workshop
from game.view.world.track_view import TrackView
from models.cars.spec import Car
from models.catalogue import build_track
from models.formats.files import FileError, Source
from physics.settings import TICK_RATE

from .drive import OnlineDrive
from .game import OnlineGame

MIN_RUN_SECONDS = 0.5  # before a restart, so that hammering the key does not rebuild the scene on every frame
MAX_LAG = 0.7 * MAX_SECONDS_BEHIND  # s
MAX_CARS_BUILT_AHEAD = 24  # models; with more, they would push each other out of the caches


def _car(choice: CarChoice) -> Car:
    return entrant_of("", choice).car


def _best_lap(recording: Recording) -> float:
    laps = counted_laps(recording.splits[OWN_SLOT].copy(), recording.offences[OWN_SLOT], recording.config.laps)
    return min(laps.values(), default=float("inf"))


class Rounds:
    """Always `close` it."""

    def __init__(self, game: OnlineGame, graphics: Graphics, autopilot: bool) -> None:
        self._game = game
        self._graphics = graphics
        self._skill = AUTOPILOT if autopilot else None
        self._workshop = Workshop(game.ui.mixer)
        self.drive: OnlineDrive | None = None
        """None while the round's track is being fetched or loaded."""
        self.last_lap = 0.0
        """s; the player's latest in this round, in any run."""
        self._track_view: TrackView | None = None
        self._lobby_view: TrackView | None = None  # It stays loaded, since everyone comes back to it after each round.
        self._loading: tuple[Source, Future[TrackView]] | None = None
        self._kept: Run | None = None  # the run whose replay is on offer
        self._restart_asked = False
        self._is_catching_up = False
        self._run_age = 0.0  # s
        self._members: object = None
        self._to_build: list[Car] = []

    def restart(self) -> None:
        self._restart_asked = self._game.round.kind != "race"

    @property
    def replay(self) -> Recording | None:
        """Of the latest race, or of the run with the best lap in the latest time attack."""
        run = self._worth_keeping()
        return run.recording if run else None

    def update(self, dt: float) -> None:
        game, drive = self._game, self.drive
        self._run_age += dt
        if drive and drive.run.round is not game.round:
            self._end_run()
            self.last_lap = 0.0
        if game.client.parting or game.view.round_is_over:
            return
        drive = self.drive
        if drive and drive.seconds_behind > MAX_LAG and not (self._is_catching_up or drive.session.finish):
            self._catch_up()
        if self._needs_a_run():
            # Both are asked, so that the track and the cars are built side by side.
            has_cars = all(map(self._is_built, self._starting_cars()))
            try:
                if (track_view := self._loaded_track()) and has_cars:
                    self._begin_run(track_view)
            except FileError as error:
                game.client.end(endings.unusable_track(error))
        else:
            self._build_ahead()
        if self.drive and self.drive.session.snapshot and self.drive.run.drives:
            self.last_lap = self.drive.session.snapshot.racers[OWN_SLOT].last_lap or self.last_lap

    def _catch_up(self) -> None:
        """A new run is on time. Falling any further behind would end the connection, and a host's whole game."""
        game = self._game
        self._is_catching_up = True
        if game.round.kind == "race" and game.view.drives:
            game.client.send(Retire(game.round.number))
            game.ui.notify("This computer cannot keep up, so you watch the rest. Try a lower quality in the settings.")
        else:
            self._restart_asked = True
            game.ui.notify("This computer cannot keep up. Try a lower quality in the settings.")

    def _needs_a_run(self) -> bool:
        if not (drive := self.drive):
            return True
        stage_is_over = drive.run.round.kind == "time-attack" and drive.is_past_the_finish
        stage_is_over = stage_is_over and drive.session.seconds_to_deadline != 0.0
        restart = self._restart_asked and self._run_age > MIN_RUN_SECONDS
        return restart or stage_is_over or not drive.run.is_current

    def _starting_cars(self) -> list[Car]:
        view = self._game.view
        return [_car(starter.car) for starter in self._game.round.grid or [view.members[view.me]]]

    def _is_built(self, car: Car) -> bool:
        quality = self.drive.view.scene.track_view.quality if self.drive else self._graphics.quality
        return self._workshop.has(car, quality)

    def _build_ahead(self) -> None:
        """Everyone's car, before it comes into sight."""
        view = self._game.view
        if view.members is not self._members:
            self._members = view.members
            self._to_build = list(dict.fromkeys(_car(member.car) for member in view.members.values()))
            del self._to_build[MAX_CARS_BUILT_AHEAD:]
        while self._to_build and self._is_built(self._to_build[-1]):
            self._to_build.pop()

    def _loaded_track(self) -> TrackView | None:
        """Raises FileError."""
        if not (source := self._game.view.track):
            return None
        for loaded in (self._track_view, self._lobby_view):
            if loaded and loaded.track.source == source and (self.drive or loaded.quality == self._graphics.quality):
                return loaded
        if not self._loading or self._loading[0] != source:
            if self._loading:
                self._loading[1].cancel()
            self._loading = source, self._graphics.load(partial(build_track, source))
        return self._loading[1].result() if self._loading[1].done() else None

    def _begin_run(self, track_view: TrackView) -> None:
        game = self._game
        is_new_round = not self.drive
        self._end_run()
        self._loading = None
        self._track_view = track_view
        if game.in_lobby:
            self._lobby_view = track_view
        if is_new_round:
            freeze_gc()
        run = Run(game.client, game.view, track_view.track, self._skill)
        self.drive = OnlineDrive(game, self._graphics, self._workshop, track_view, run)
        self._restart_asked = False
        self._is_catching_up = False
        self._run_age = 0.0

    def _end_run(self) -> None:
        if self.drive:
            self.drive.close()
            self._kept = self._worth_keeping()
            self.drive = None
        self._game.ui.screens.redraw()

    def _worth_keeping(self) -> Run | None:
        """The run under way, or the one kept from before."""
        kept, run = self._kept, self.drive.run if self.drive else None
        if not (run and run.recording and run.recording.ticks > max(0, run.config.countdown) + TICK_RATE):
            return kept
        if not (kept and kept.recording and kept.round is run.round):
            return run
        if run.round.kind == "race":
            return kept  # The player drove in that one, and has only watched since they retired.
        return run if _best_lap(run.recording) <= _best_lap(kept.recording) else kept

    def close(self) -> None:
        self._end_run()
        self._workshop.close()
