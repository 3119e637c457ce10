"""On the road."""

from dataclasses import replace
from math import ceil

from panda3d.core import NodePath

from game.audio.soundscape import Soundscape
from game.race.racer import standings
from game.replay.playback import Ghost
from game.replay.recording import Recording
from game.session.config import SessionConfig
from game.session.local import LocalSession
from game.session.player import Player
from game.session.reloading import Reloader
from game.session.timekeeper import Timekeeper
from game.shell.app import App, Screen
from game.ui.canvas import Pen
from game.ui.controls_card import draw_controls_card
from game.ui.hud import Hud
from game.ui.palette import INK
from game.view.ghost_view import GhostView
from game.view.guide import add_guide
from game.view.track_view import TrackView
from game.view.trackside import Trackside
from input.controls import Assists
from input.player_input import PlayerInput
from models.geometry.mesh import Point
from models.tracks.circuit import Circuit

from .intermission import PauseScreen, ResultsScreen
from .loading import LoadingScreen

WARM_UP_FRAMES = 3  # shaders compile in these, before the clock starts
CARD_SECONDS = 12.0
RESULTS_AFTER = 1.6  # s


def start(app: App, session_config: SessionConfig) -> None:
    app.switch(
        lambda: LoadingScreen(
            app, lambda: session_config.event.track, lambda track_view: DrivingScreen(app, track_view, session_config)
        )
    )


class DrivingScreen(Screen):
    uses_pointer = False

    def __init__(
        self, app: App, track_view: TrackView, session_config: SessionConfig, near: Point | None = None
    ) -> None:
        super().__init__(app)
        self.track_view, self.session_config = track_view, session_config
        self.event = event = session_config.event_on(track_view.track, near)
        timed = isinstance(event.track, Circuit) and event.mode != "free"
        self.recording = Recording(len(event.entrants), event.players) if timed else None
        self.drive = LocalSession(
            event, app.open_scene(track_view, event, event.players), app.pacer, self.recording, app.after_tick
        )
        self.players = [
            Player(index, player_input, self.drive, app.settings.camera)
            for index, player_input in enumerate(session_config.inputs or [PlayerInput(app.devices)])
        ]
        self.order = list(range(len(event.entrants)))
        self._timekeeper = Timekeeper(app, event, self.recording, session_config.ghost) if self.recording else None
        self._sound = Soundscape(app.mixer, event.entrants, event.players)
        ghost_car = (session_config.ghost.entrant if session_config.ghost else event.entrants[0]).car
        has_ghost = timed and (session_config.ghost or event.mode == "time-trial")
        self._ghost_view = GhostView(self.drive.show, ghost_car) if has_ghost else None
        # Three players leave a quarter of the window free, for following the leader.
        self._spare_view = (
            Trackside(event.track.road) if event.players == 3 and isinstance(event.track, Circuit) else None
        )
        self._guide: NodePath | None = None
        self._reloader = Reloader(app, session_config.track_name)
        self._huds: list[Hud] = []
        self._frames = self._beeps = 0
        self._finished_for = 0.0
        self._card_shown = not event.entrants[0].skill and (not app.settings.has_driven or event.stunts)
        self._camera_setting = app.settings.camera
        app.freeze_gc()

    @property
    def finished(self) -> bool:
        return bool(self.drive.racers) and all(racer.finish for racer in self.drive.racers[: self.event.players])

    def restart(self) -> None:
        self.app.switch(lambda: DrivingScreen(self.app, self.track_view, self.session_config))

    def build(self, pen: Pen) -> None:
        event, self._huds = self.event, []
        for index, (left, right, bottom, top) in enumerate(self.drive.show.viewports.areas):
            size = (right - left) * pen.width, (top - bottom) * pen.height
            area = pen.group(left * pen.width, (1.0 - top) * pen.height, 1.0 if event.players == 1 else 0.72, size)
            if index < event.players:
                self._huds.append(Hud(area, event, index, self.app.settings.miles))
        if event.players > 1:
            pen.box(-2, 0.5 * pen.height - 2, pen.width + 4, 4, INK, 0)
            if event.players > 2:
                pen.box(0.5 * pen.width - 2, -2, 4, pen.height + 4, INK, 0)
        self._card = pen.group()
        if self._card_shown and event.players == 1:
            draw_controls_card(
                self._card, self.app.bindings, self.app.name_of, self.players[0].player_input, event.stunts
            )

    def handle(self, dt: float) -> None:
        app, settings, drive = self.app, self.app.settings, self.drive
        for player in self.players:
            player.player_input.read(app.bindings, settings.response)
            if player.player_input.presses["camera"]:
                player.next_view()
                if len(self.players) == 1:
                    app.change_settings(camera=player.view)
        inputs = [player.player_input for player in self.players]
        unplugged = any(
            player_input.half is None and player_input.pad in (None, pad)
            for player_input in inputs
            for pad in app.devices.pads.unplugged
        )
        # Esc always works unless it is bound, so clearing the pause keys cannot trap anyone.
        escape = "escape" in app.devices.keyboard.pressed and not any(
            any(player_input.presses.values()) for player_input in inputs
        )
        left_while_loading = self._frames == WARM_UP_FRAMES and not app.window.focused
        away = app.window.lost_focus or left_while_loading
        if unplugged or escape or away or any(player_input.presses["pause"] for player_input in inputs):
            self._pause("A controller was unplugged." if unplugged else "")
        elif len(inputs) == 1 and inputs[0].presses["restart"] and not (self.finished and self.session_config.carry_on):
            self.restart()
        else:
            assists = Assists() if self.event.entrants[0].skill else settings.assists
            drive.send([player.player_input.controls(assists, player.rig.heading) for player in self.players])
            if self._frames >= WARM_UP_FRAMES:
                drive.physics.resume()
            if track_view := self._reloader.poll():
                self._move_to(track_view)

    def _pause(self, reason: str) -> None:
        self.drive.physics.pause()
        self.drive.send([player.player_input.released(self.app.settings.assists) for player in self.players])
        self.app.push(PauseScreen(self, reason))

    def _move_to(self, track_view: TrackView) -> None:
        """A lone player who is under way carries on from the same place."""
        drive, session_config = self.drive, self.session_config
        if track_view.track.digest != self.event.track.digest:
            session_config = replace(session_config, ghost=None)
        left_the_grid = drive.racers and (drive.racers[0].distance > 0.0 or self.event.start_at is not None)
        stays = left_the_grid and len(self.players) == 1 and not self.finished
        near = (drive.cars[0].x, drive.cars[0].y, drive.cars[0].z) if stays else None
        if near and self.event.mode != "free":
            self.app.notify("Reloaded as a free drive. Restart for the grid.")
        self.app.switch(lambda: DrivingScreen(self.app, track_view, session_config, near))

    def animate(self, dt: float) -> None:
        app, drive, settings = self.app, self.drive, self.app.settings
        if not drive.receive(dt):
            return
        self._frames += 1
        in_front, moving = app.screens[-1] is self, not drive.physics.paused
        self.order = standings(drive.racers)
        if settings.camera != self._camera_setting:
            self._camera_setting = self.players[0].view = settings.camera
        drive.show.set_quality(app.quality)
        shots = [player.shot(dt * moving, settings) for player in self.players]
        if self._spare_view:
            shots.append(self._spare_view.watch(drive.cars[self.order[0]], drive.racers[self.order[0]].distance))
        scraping = [racer.scraping for racer in drive.racers]
        drive.show.draw(drive.cars, scraping, shots, dt * moving, settings.field_of_view)
        self._sound.update(
            drive.cars, range(len(self.players)), scraping, drive.show.viewports.cameras[0], dt, float(moving)
        )
        self._draw_guide()
        app.stats.update(dt, drive.physics.timings)
        huds = self._huds if in_front else []
        if self._timekeeper:
            self._timekeeper.update(huds[0] if huds else None, drive.racers[0], drive.time)
            if self._ghost_view:
                self._draw_ghost(self._ghost_view, self._timekeeper.ghost)
        for player, hud in zip(self.players, huds, strict=False):
            angle, lock = drive.steering(player.index)
            record = self._timekeeper.record if self._timekeeper else 0.0
            hud.update(drive.cars, drive.racers, self.order, drive.time, dt, angle / lock, player.rig.heading, record)
            hud.show_dial(not drive.walker.on_foot)
            player.rumble(drive.cars[player.index], scraping[player.index], dt, settings.rumble * moving)
        if in_front:
            self._follow_progress(dt)

    def _follow_progress(self, dt: float) -> None:
        app, time = self.app, self.drive.time
        if self.event.countdown and self._frames > WARM_UP_FRAMES and (beeps := min(4, 4 - ceil(-time))) > self._beeps:
            self._beeps = beeps
            app.mixer.play("go" if beeps == 4 else "count")
        if self._card_shown and time > CARD_SECONDS * (2 if self.event.stunts else 1):
            self._card_shown = False
            self._card.show(False)
            app.change_settings(has_driven=True)
        if self.finished:
            if not self._finished_for and self.session_config.on_result:
                self.session_config.on_result(self.order)
            self._finished_for += dt + 1e-9
            if self._finished_for > RESULTS_AFTER:
                app.push(ResultsScreen(self))

    def _draw_guide(self) -> None:
        track = self.event.track
        if self.app.settings.racing_line and not self._guide and isinstance(track, Circuit):
            self._guide = add_guide(self.drive.show.root, track, self.event.entrants[0].car.settings)
        elif self._guide and not self.app.settings.racing_line:
            self._guide.remove_node()
            self._guide = None

    def _draw_ghost(self, view: GhostView, ghost: Ghost | None) -> None:
        me = self.drive.cars[0]
        if ghost:
            view.update(ghost.at(self.drive.time - self.drive.racers[0].lap_start), me)
        elif self._frames <= WARM_UP_FRAMES:
            view.update(me, me)  # wholly faded
        else:
            view.hide()

    def close(self) -> None:
        self.drive.close()
        self._sound.close()
        if self._timekeeper:
            self._timekeeper.keep_records()
        if self.finished and self.session_config.on_result:
            self.session_config.on_result(self.order)
        if self.event.mode == "free" and self.drive.racers and not self.event.entrants[0].skill:
            racer = self.drive.racers[0]
            self.app.records.offer_score(self.event.track, self.event.entrants[0].car, round(racer.score))
