"""The settings, a page for each topic."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_args

from game.saves.choices import QualityName
from game.saves.settings import SettingsFile
from game.screens.common.menu import Menu, Row, choice
from game.shell.graphics import Graphics
from game.shell.screen import Ui
from game.ui.canvas import Pen
from game.view.cameras.camera import CAMERAS
from input.controls import PRESETS
from input.gamepad import Pad

from .controls import ControlsScreen, SteeringPreview
from .pad_setup import PadSetupScreen
from .services import ServicesScreen

TENTHS = [step / 10 for step in range(11)]
MIRROR_NAMES = {"off": "Off", "inside": "In the car", "always": "Always"}
DAMAGE_NAMES = {"off": "Off", "looks": "Looks only", "full": "Affects the car"}
DAMAGE_NOTES = {
    "off": "Cars stay as new.",
    "looks": "Cars dent and lose parts, but drive as new.",
    "full": "Crashes cost power and downforce, add drag and bend the steering, for rivals too.",
}
PRESET_NOTES = {
    "assisted": "The car looks after itself. Drift with the handbrake.",
    "sport": "The throttle can start a slide, and you get help to hold it.",
    "pro": "No help at all: wheels lock and spin, and the car can flip and roll.",
    "custom": "Your own mix of the switches under Settings, Assists.",
}


def _setting_row(
    settings: SettingsFile, label: str, name: str, options: Sequence[Any], text: Callable[[Any], str], note: str = ""
) -> Row:
    value = getattr(settings.value, name)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return choice(label, options, value, lambda new: settings.set(**{name: new}), text(value), note, wrap=not is_number)


def _toggle_row(
    settings: SettingsFile, label: str, name: str, note: str = "", texts: tuple[str, str] = ("Off", "On")
) -> Row:
    return _setting_row(settings, label, name, (False, True), texts.__getitem__, note)


def _graphics_rows(settings: SettingsFile, graphics: Graphics) -> list[Row]:
    quality = f"Now {graphics.quality.name}. Shadows and smoothing change at once, scenery with the next track."
    return [
        _setting_row(settings, "Quality", "quality", get_args(QualityName), str.title, quality),
        _toggle_row(settings, "Full screen", "full_screen", "F11 or Alt+Enter switches it too."),
        _toggle_row(settings, "Vsync", "vsync", "Takes effect at the next start."),
        _setting_row(
            settings, "Frame cap", "frame_cap", (0, 30, 60, 75, 120, 144, 240), lambda cap: str(cap or "None")
        ),
    ]


def _view_rows(settings: SettingsFile) -> list[Row]:
    return [
        _setting_row(
            settings, "Camera", "camera", CAMERAS, lambda name: "Far chase" if name == "far" else name.title()
        ),
        _setting_row(
            settings,
            "Field of view",
            "field_of_view",
            range(36, 86, 4),
            "{}\N{DEGREE SIGN}".format,
            "From top to bottom.",
        ),
        _setting_row(
            settings, "Shake and blur", "shake", TENTHS, "{:.0%}".format, "At 0% the picture is still and sharp."
        ),
        _setting_row(settings, "Mirror", "mirror", list(MIRROR_NAMES), MIRROR_NAMES.__getitem__),
        _toggle_row(settings, "Racing line", "racing_line", "Blue arrows show the line, orange bars where to brake."),
        _toggle_row(settings, "Units", "miles", texts=("km/h", "mph")),
    ]


def _sound_rows(settings: SettingsFile) -> list[Row]:
    volumes = (("Volume", "volume"), ("Engines", "engine_volume"), ("Effects", "effects_volume"))
    rows = [_setting_row(settings, label, name, TENTHS, "{:.0%}".format) for label, name in volumes]
    own = f"To hear your own instead, put the files in {settings.music_folder}"
    return [*rows, _setting_row(settings, "Music", "music_volume", TENTHS, "{:.0%}".format, own)]


def assist_preset_row(settings: SettingsFile) -> Row:
    preset = settings.value.assist_preset or "custom"
    return choice("Assists", list(PRESETS), preset, settings.set_assist_preset, preset.title(), PRESET_NOTES[preset])


def _assist_rows(settings: SettingsFile) -> list[Row]:
    return [
        assist_preset_row(settings),
        _toggle_row(settings, "ABS", "anti_lock", "Keeps the wheels turning, and steering, under the brakes."),
        _toggle_row(
            settings,
            "Traction control",
            "traction_control",
            "Stops wheelspin. It stands back while you hold a handbrake drift.",
        ),
        _toggle_row(settings, "Counter-steer help", "counter_steer", "Steers into slides and guards against spins."),
        _toggle_row(
            settings, "Levelling", "levelling", "Lands the car on its wheels. Turn it off for flips and barrel rolls."
        ),
        _toggle_row(settings, "Hill hold", "hill_hold", "Keeps a stopped car from rolling down a slope."),
        _toggle_row(settings, "Gears", "automatic_gears", texts=("Manual", "Automatic")),
    ]


def _damage_rows(settings: SettingsFile) -> list[Row]:
    note = f"{DAMAGE_NOTES[settings.value.damage]} A change takes effect at the next start or restart."
    return [_setting_row(settings, "Damage", "damage", list(DAMAGE_NAMES), DAMAGE_NAMES.__getitem__, note)]


def _pad_rows(settings: SettingsFile) -> list[Row]:
    return [
        _setting_row(
            settings,
            "Dead zone",
            "dead_zone",
            [step / 50 for step in range(21)],
            "{:.0%}".format,
            "Raise it if the car steers by itself.",
        ),
        _setting_row(
            settings,
            "Sensitivity",
            "sensitivity",
            (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0),
            "{:.0%}".format,
            "Above 100%, full lock comes sooner.",
        ),
        _setting_row(
            settings,
            "Response curve",
            "response_curve",
            (0.7, 1.0, 1.3, 1.6, 2.0, 2.5),
            "{:.1f}".format,
            "1.0 is linear; more is gentler near the centre.",
        ),
        _setting_row(settings, "Rumble", "rumble", TENTHS, "{:.0%}".format),
    ]


def _pad_setup_rows(ui: Ui, settings: SettingsFile) -> list[Row]:
    def set_up(pad: Pad) -> None:
        ui.screens.push(PadSetupScreen(ui, settings, pad))

    def forget() -> None:
        settings.set(pads={})
        ui.notify("Forgotten.")

    note = "The game knows this one already, so there is no need unless it misbehaves."
    pads = [pad for pad in ui.devices.pads.connected if pad.raw.buttons]
    rows = [Row(pad.name, partial(set_up, pad), note=note if pad.known_layout else "") for pad in pads]
    if not rows:
        rows.append(Row("None is plugged in"))
    if settings.value.pads:
        rows.append(Row("Forget every set-up", forget))
    return rows


class OptionsPage(Menu):
    width = 440.0

    def __init__(self, ui: Ui, title: str, rows: Callable[[], list[Row]]) -> None:
        super().__init__(ui)
        self.title = title
        self._make_rows = rows

    def rows(self) -> list[Row]:
        return self._make_rows()


class PadPage(OptionsPage):
    def __init__(self, ui: Ui, settings: SettingsFile) -> None:
        super().__init__(ui, "Stick and rumble", partial(_pad_rows, settings))
        self._preview = SteeringPreview(ui.devices, settings)

    def decorate(self, pen: Pen) -> None:
        self._preview.build(pen)
        self._preview.draw()

    def handle(self, dt: float) -> None:
        self._preview.update(dt)
        self._preview.draw()
        if self._preview.steering_by_stick:
            self.ui.devices.moves.clear()  # Trying out the stick must not change the setting.
        super().handle(dt)


class OptionsScreen(Menu):
    title = "Settings"
    width = 330.0

    def __init__(self, ui: Ui, settings: SettingsFile, graphics: Graphics) -> None:
        super().__init__(ui)
        self._settings = settings
        self._graphics = graphics

    def rows(self) -> list[Row]:
        ui = self.ui
        settings = self._settings
        push = self.ui.screens.push

        def page(title: str, rows: Callable[[], list[Row]]) -> Row:
            return Row(title, lambda: push(OptionsPage(ui, title, rows)))

        return [
            page("Graphics and window", partial(_graphics_rows, settings, self._graphics)),
            page("Camera and HUD", partial(_view_rows, settings)),
            page("Sound", partial(_sound_rows, settings)),
            page("Assists", partial(_assist_rows, settings)),
            page("Damage", partial(_damage_rows, settings)),
            Row("Controls", lambda: push(ControlsScreen(ui, settings))),
            Row("Stick and rumble", lambda: push(PadPage(ui, settings))),
            page("Set up a pad or wheel", partial(_pad_setup_rows, ui, settings)),
            Row("Map services", lambda: push(ServicesScreen(ui, settings)), note="Where a town is fetched from."),
        ]
