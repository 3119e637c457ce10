"""The settings, a page for each topic."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

from game.shell.app import App
from game.ui.canvas import Pen
from game.view.camera import CAMERAS
from game.view.quality import QualityName

from .controls import ControlsScreen, SteeringPreview
from .menu import Menu, Row, choice

TENTHS = [step / 10 for step in range(11)]


def _setting(
    app: App, label: str, name: str, options: Sequence[Any], text: Callable[[Any], str], note: str = ""
) -> Row:
    value = getattr(app.settings, name)
    ordered = isinstance(value, int | float) and not isinstance(value, bool)
    return choice(
        label, options, value, lambda new: app.change_settings(**{name: new}), text(value), note, wrap=not ordered
    )


def _switch(app: App, label: str, name: str, note: str = "", texts: tuple[str, str] = ("Off", "On")) -> Row:
    return _setting(app, label, name, (False, True), texts.__getitem__, note)


def _graphics(app: App) -> list[Row]:
    quality = f"Now {app.quality.name}. Shadows and smoothing change at once, scenery with the next track."
    return [
        _setting(app, "Quality", "quality", get_args(QualityName), str.title, quality),
        _switch(app, "Full screen", "full_screen", "F11 switches it too."),
        _switch(app, "Vsync", "vsync", "Takes effect at the next start."),
        _setting(app, "Frame cap", "frame_cap", (0, 30, 60, 75, 120, 144, 240), lambda cap: str(cap or "None")),
    ]


def _view(app: App) -> list[Row]:
    return [
        _setting(app, "Camera", "camera", CAMERAS, lambda name: "Far chase" if name == "far" else name.title()),
        _setting(
            app, "Field of view", "field_of_view", range(36, 86, 4), "{}\N{DEGREE SIGN}".format, "From top to bottom."
        ),
        _setting(app, "Camera shake", "shake", TENTHS, "{:.0%}".format),
        _switch(app, "Racing line", "racing_line", "Blue arrows show the line, orange bars where to brake."),
        _switch(app, "Units", "miles", texts=("km/h", "mph")),
    ]


def _sound(app: App) -> list[Row]:
    volumes = (("Volume", "volume"), ("Engines", "engine_volume"), ("Effects", "effects_volume"))
    return [_setting(app, label, name, TENTHS, "{:.0%}".format) for label, name in volumes]


def _assists(app: App) -> list[Row]:
    return [
        _switch(app, "ABS", "anti_lock", "Keeps the wheels turning, and steering, under the brakes."),
        _switch(
            app,
            "Traction control",
            "traction_control",
            "Stops wheelspin. It stands back while you hold a handbrake drift.",
        ),
        _switch(app, "Counter-steer help", "counter_steer", "Steers into slides and guards against spins."),
        _switch(app, "Gears", "automatic_gears", texts=("Manual", "Automatic")),
    ]


def _pad(app: App) -> list[Row]:
    return [
        _setting(
            app,
            "Dead zone",
            "dead_zone",
            [step / 50 for step in range(21)],
            "{:.0%}".format,
            "Raise it if the car steers by itself. Wheels need none.",
        ),
        _setting(
            app,
            "Sensitivity",
            "sensitivity",
            (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0),
            "{:.0%}".format,
            "Above 100%, full lock comes sooner.",
        ),
        _setting(
            app,
            "Response curve",
            "response_curve",
            (0.7, 1.0, 1.3, 1.6, 2.0, 2.5),
            "{:.1f}".format,
            "1.0 is linear; more is gentler near the centre.",
        ),
        _setting(app, "Rumble", "rumble", TENTHS, "{:.0%}".format),
    ]


class OptionsPage(Menu):
    width = 440.0

    def __init__(self, app: App, title: str, rows: Callable[[App], list[Row]]) -> None:
        super().__init__(app)
        self.title, self._make_rows = title, rows

    def rows(self) -> list[Row]:
        return self._make_rows(self.app)


class PadPage(OptionsPage):
    def __init__(self, app: App) -> None:
        super().__init__(app, "Stick and rumble", _pad)
        self._preview = SteeringPreview(app)

    def decorate(self, pen: Pen) -> None:
        self._preview.build(pen)
        self._preview.draw()

    def handle(self, dt: float) -> None:
        self._preview.update(dt)
        self._preview.draw()
        if self._preview.steering_by_stick:
            self.app.devices.moves.clear()  # or trying the stick would change the setting
        super().handle(dt)


class OptionsScreen(Menu):
    title, width = "Settings", 330.0

    def rows(self) -> list[Row]:
        app = self.app

        def page(title: str, rows: Callable[[App], list[Row]]) -> Row:
            return Row(title, lambda: app.push(OptionsPage(app, title, rows)))

        return [
            page("Graphics and window", _graphics),
            page("Camera and HUD", _view),
            page("Sound", _sound),
            page("Assists", _assists),
            Row("Controls", lambda: app.push(ControlsScreen(app))),
            Row("Stick and rumble", lambda: app.push(PadPage(app))),
        ]
