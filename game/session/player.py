"""One person at the wheel: their devices, camera and rumble."""

from math import exp

from game.saves.settings import Settings
from game.view.camera import CAMERAS, CameraName, CameraRig, Shot
from input.player_input import PlayerInput
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES

from .local import LocalSession


class Player:
    def __init__(self, index: int, player_input: PlayerInput, drive: LocalSession, view: CameraName) -> None:
        self.index, self.player_input, self._drive, self.view = index, player_input, drive, view
        self.rig = CameraRig(drive.show.track_view.obstacles)
        self._impacts = self._jolt = 0.0
        self._seated = ""
        player_input.restart()

    def next_view(self) -> None:
        self.view = CAMERAS[(CAMERAS.index(self.view) + 1) % len(CAMERAS)]

    def shot(self, dt: float, settings: Settings) -> Shot:
        drive, index = self._drive, self.index
        body, back = drive.show.cars[index], self.player_input.level("look_back") > 0.5
        on_foot = index == 0 and drive.walker.on_foot
        view = "chase" if on_foot or back else self.view
        if view != self._seated:
            self._seated = view
            body.seat(drive.show.viewports.masks[index], view)
        if on_foot:
            return self.rig.follow_walker(drive.walker)
        if view == "cockpit":
            body.turn_wheel(drive.steering(index)[0])
        return self.rig.follow_car(
            drive.cars[index], dt, view, body.eyes.get(view, body.eyes["bonnet"]), back, settings.shake
        )

    def rumble(self, car: CarState, scraping: float, dt: float, strength: float) -> None:
        """The heavy motor for impacts and kerbs, the light one for slides and loose ground."""
        self._jolt *= exp(-dt / 0.18)
        if car.impacts != self._impacts:
            self._impacts, self._jolt = car.impacts, min(1.0, 0.35 + 0.1 * car.impact_speed)
        pace = min(1.0, abs(car.speed) / 15.0) * car.grounded
        under = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
        heavy = max(self._jolt, 0.35 * pace * (KERB in under), 0.5 * pace * abs(scraping))
        light = pace * max(0.6 * car.skid_rl, 0.6 * car.skid_rr, 0.15 * (under[0].loose or under[1].loose))
        for pad in self.player_input.pads:
            held = strength * (pad is self.player_input.active_pad)
            pad.rumble(heavy * held, light * held)
