"""Walks a player through the controls of a pad or wheel that the game does not know."""

from msgspec.structs import replace

from game.saves.settings import SettingsFile
from game.shell.screen import Screen, Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE
from game.ui.prompts import draw_prompts, raw_name
from input.gamepad import Pad
from input.pad_setup import PadSetup

WIDTH = 620.0  # canvas units
ROW_HEIGHT = 34.0  # canvas units


class PadSetupScreen(Screen):
    """Only the keyboard and the mouse can skip a step or leave, since the new pad's buttons mean nothing yet."""

    def __init__(self, ui: Ui, settings: SettingsFile, pad: Pad) -> None:
        self._ui = ui
        self._settings = settings
        self._setup = PadSetup(pad)

    def build(self, pen: Pen) -> None:
        setup = self._setup
        height = 232 + ROW_HEIGHT * len(self._setup.steps)
        pen.box(-2, -2, pen.width + 4, pen.height + 4, (*INK[:3], 0.7), 0)
        pen = pen.group(0.5 * (pen.width - WIDTH), 0.5 * (pen.height - height))
        pen.box(0, 0, WIDTH, height, PANEL, 16)
        pen.text("Set up your " + ("wheel" if setup.pad.is_wheel else "pad"), 32, 56, 34, weight="BlackItalic")
        pen.text(setup.pad.name, 32, 84, 16, MUTED, weight="Medium", fit=WIDTH - 64)
        pen.text(self._instruction(), 32, 130, 20, ACCENT, fit=WIDTH - 64)
        for index, step in enumerate(setup.steps):
            y = 156 + ROW_HEIGHT * index
            current = bool(setup.capture) and index == len(setup.found)
            pen.box(22, y, WIDTH - 44, ROW_HEIGHT - 4, ACCENT if current else FAINT, 7)
            pen.text(step.label, 34, y + 21, 17, INK if current else WHITE)
            if index < len(setup.found):
                found = setup.found[index]
                pen.text(raw_name(found[1]) if found else "None", WIDTH - 34, y + 21, 16, MUTED, "right", "Medium")
        skip = [("Enter", "Skip this one")] if setup.capture else []
        draw_prompts(pen, 32, height - 28, [*skip, ("Esc", "Leave it as it is")])

    def handle(self, dt: float) -> None:
        ui = self._ui
        setup = self._setup
        before = self.status()
        keys = ui.devices.keyboard.pressed
        if "enter" in keys and setup.capture:
            setup.skip()
        elif ui.window.focused:
            setup.update(ui.devices.pads.connected, dt)
        if setup.finished:
            self._settings.change(lambda settings: replace(settings, pads=settings.pads | setup.learnt()))
            ui.notify("Ready to drive. You can do this again in Settings.")
        elif "escape" in keys or "mouse3" in ui.window.clicks:
            # An empty set-up is saved, so that the player is not asked about this pad again.
            self._settings.change(lambda settings: replace(settings, pads={setup.pad.raw.model: {}} | settings.pads))
        elif not setup.pad.unplugged_frame:
            if self.status() != before:
                ui.mixer.play("move")
                ui.screens.redraw()
            return
        ui.screens.pop()

    def status(self) -> Status:
        return {"steps_done": len(self._setup.found), "instruction": self._instruction()}

    def _instruction(self) -> str:
        setup = self._setup
        if not setup.capture:
            return "Let go of everything, then press any button."
        if setup.capture.measuring:
            return "As far as you want it to go, then let go."
        optional = not setup.finished and setup.steps[len(setup.found)].optional
        return "Press it, or wait to go without." if optional else "Press or move the control that you want for this."
