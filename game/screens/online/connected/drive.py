"""One run on screen: its session, its picture and its HUD."""

from math import exp

from game.online.client.run import OWN_SLOT, Run
from game.screens.common.menu import SLIDE_TIME_CONSTANT
from game.screens.drive.overlay import DriveOverlay
from game.screens.drive.view import DriveView
from game.session.online import OnlineSession
from game.shell.graphics import Graphics
from game.shell.workshop import Workshop
from game.ui.canvas import Pen
from game.ui.name_tags import NameTags
from game.view.world.track_view import TrackView
from physics.settings import DT

from . import words
from .game import OnlineGame

AFTER_FINISH_SECONDS = 3.0  # in which to read the time, before watching the others or starting a stage again
MENU_SHIFT = 0.18  # share of the width by which the picture moves, so that the garage does not hide the car
RACE_TAG_REACH = 110.0  # m
LOBBY_TAG_REACH = 600.0  # m, so that friends can find each other


class OnlineDrive:
    """Always `close` it."""

    def __init__(
        self, game: OnlineGame, graphics: Graphics, workshop: Workshop, track_view: TrackView, run: Run
    ) -> None:
        ui, profile = game.ui, game.profile
        self._game = game
        self._stats = graphics.stats
        self._settings = profile.settings
        self.run = run
        self.session = OnlineSession(game.client, run, ui.devices, profile.records, profile.medals)
        self.view = DriveView(self.session, graphics, ui.mixer, track_view, profile.settings.value.camera, workshop)
        self._overlay = DriveOverlay(ui, profile.settings, self.session)
        self._tags: NameTags | None = None
        self._hud: Pen | None = None
        self._shift: float | None = None
        if not run.drives:
            self.session.watch(OWN_SLOT)
        ui.clock.expect_long_frames()

    @property
    def waits_for_the_start(self) -> bool:
        start = self._game.view.start
        if self.run.round.kind != "race":
            return False
        return start is None or self._game.client.seconds_until(start - self.run.config.countdown) > 0.0

    @property
    def is_past_the_finish(self) -> bool:
        snapshot, finish = self.session.snapshot, self.session.finish
        return bool(snapshot and finish and snapshot.time > finish + AFTER_FINISH_SECONDS)

    @property
    def seconds_behind(self) -> float:
        """By which this machine's ticks are late."""
        shared = self.run.shared
        return self._game.client.shared_time - shared.tick * DT if shared and shared.race.simulation.ticks else 0.0

    @property
    def followed_name(self) -> str:
        snapshot = self.session.snapshot
        entrant = snapshot.entrants[self.session.followed] if snapshot else None
        return entrant.name if entrant else ""

    def build_tags(self, pen: Pen) -> None:
        self._tags = NameTags(pen, LOBBY_TAG_REACH if self.run.round.kind == "lobby" else RACE_TAG_REACH)

    def build_hud(self, pen: Pen) -> None:
        self._hud = pen.group()
        self._hud.path.stash()  # until it has been given its first figures
        self._overlay.build(self._hud, self.view.scene.viewports.areas)

    def read_input(self) -> None:
        """Drive by it, or choose whom to watch."""
        session, settings = self.session, self._settings.value
        follower = self.view.followers[0]
        session.input.read(settings.bindings, settings.response)
        if session.input.presses["camera"]:
            follower.next_view()
            self._settings.set(camera=follower.view)
        if not session.is_watching:
            session.drive(settings.assists, [follower.rig.heading])
        elif step := session.input.presses["right"] - session.input.presses["left"]:
            self.watch_next(step)

    def release(self) -> None:
        self.session.release(self._settings.value.assists)

    def watch_next(self, step: int) -> None:
        """The car that many places behind the one being watched."""
        snapshot, followed = self.session.snapshot, self.session.followed
        if snapshot and snapshot.order:
            order = list(snapshot.order)
            self._watch(order[(order.index(followed) + step) % len(order) if followed in order else 0])

    def _watch(self, slot: int) -> None:
        self.session.watch(slot)
        self.view.follow(slot)
        self._game.ui.screens.redraw()

    def animate(self, dt: float, on_top: bool, in_the_garage: bool) -> None:
        """The HUD is drawn only while the drive is `on_top`."""
        session, view = self.session, self.view
        if not (snapshot := view.poll(dt)):
            return
        others_race_on = self.run.round.kind == "race" and not self._game.view.round_is_over
        if others_race_on and self.is_past_the_finish and not session.is_watching:
            self._watch(next((slot for slot in snapshot.order if not snapshot.racers[slot].finish), OWN_SLOT))
        elif session.is_watching and session.followed not in snapshot.order:
            self.watch_next(0)
        shift = MENU_SHIFT if in_the_garage else 0.0
        self._shift = shift if self._shift is None else shift + (self._shift - shift) * exp(-dt / SLIDE_TIME_CONSTANT)
        view.draw(snapshot, dt, self._settings.value, self._shift)
        view.scene.show_lettering(on_top)
        self._stats.update(dt, session.physics.timings)
        if self._game.ui.screens.stale:
            self._tags = self._hud = None
        if self._tags:
            seen = [
                slot for slot, car in view.scene.cars.items() if slot != session.followed and not car.root.is_hidden()
            ]
            self._tags.update(snapshot, seen, view.scene.viewports.cameras[0])
        if self._hud and on_top and not self.waits_for_the_start:
            if self._hud.path.is_stashed():
                self._hud.path.unstash()
            if (left := session.seconds_to_deadline) is not None and session.config.track.route:
                self._overlay.huds[session.followed].show_target("Time left", words.minutes_text(left))
            self._overlay.update(snapshot, dt, [view.followers[0].rig.heading], view.mirrors)

    def close(self) -> None:
        self.view.close()
