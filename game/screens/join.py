"""Players join a split-screen race on a pad or on half of the keyboard."""

from game.race.config import MAX_PLAYERS
from game.shell.app import App
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, MUTED, PANEL, WHITE
from input.player_input import Seat

from .demo import Demo
from .menu import Menu, Row
from .setup import SetupScreen


class JoinScreen(Menu):
    title, width = "Split screen", 330.0

    def __init__(self, app: App, demo: Demo) -> None:
        super().__init__(app)
        self._demo = demo
        self._seats: list[Seat] = []

    def rows(self) -> list[Row]:
        if len(self._seats) < 2:
            return [
                Row(
                    "Waiting for players",
                    note="Each player presses their accelerator to join, and their brake to leave.",
                )
            ]
        return [Row("Continue", lambda: self.app.push(SetupScreen(self.app, self._demo, "race", self._seats.copy())))]

    def _free_seats(self) -> list[Seat]:
        devices, taken = self.app.devices, {(seat.half, seat.pad) for seat in self._seats}
        offered = [(0, None), (1, None), *((None, pad) for pad in devices.pads.connected)]
        return [Seat(devices, half, pad) for half, pad in offered if (half, pad) not in taken]

    def handle(self, dt: float) -> None:
        app, before, free = self.app, self._seats.copy(), self._free_seats()
        for seat in (*self._seats, *free):
            seat.read(app.bindings, app.settings.response)
        self._seats = [seat for seat in self._seats if seat.level("brake") < 0.5 and (seat.pad is None or seat.pads)]
        joining = [seat for seat in free if seat.level("throttle") > 0.5 or (seat.pad and "face_a" in seat.pad.pressed)]
        self._seats = (self._seats + joining)[:MAX_PLAYERS]
        if self._seats != before:
            app.mixer.play("accept")
            app.redraw()
        else:
            super().handle(dt)

    def decorate(self, pen: Pen) -> None:
        app = self.app
        keys = [
            app.name_of(binding)
            for seat in self._free_seats()
            for binding in seat.bound(app.bindings, "throttle")
            if not seat.pad
        ]
        invitation = "Press " + ", ".join(keys) + ", or A on a pad" if keys else "Press A on a pad"
        for index in range(MAX_PLAYERS):
            card, seat = (
                pen.group(pen.width - 420, 150 + 104 * index),
                self._seats[index] if index < len(self._seats) else None,
            )
            card.box(0, 0, 380, 90, PANEL, 14)
            card.text(f"Player {index + 1}", 22, 38, 22, ACCENT if seat else MUTED, weight="BlackItalic")
            if seat is None:
                where = invitation
            elif seat.pad:
                where = seat.pad.device.name
            else:
                where = "  ".join(
                    app.name_of(binding)
                    for action in ("throttle", "left", "brake", "right")
                    for binding in seat.bound(app.bindings, action)
                )
            card.text(where, 22, 68, 17, WHITE if seat else MUTED, weight="Medium", fit=336)
