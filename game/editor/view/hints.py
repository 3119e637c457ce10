"""The two rows of hints at the bottom of the editor, which name every control, and the advice for a new track."""

import sys

from game.editor.model.pieces import Piece
from game.shell.screen import Ui
from game.ui.prompts import pad_name

from .workbench import Tool, Workbench

Hints = list[list[tuple[str, str]]]
COMMAND_KEY = "Cmd" if sys.platform == "darwin" else "Ctrl"
TOOL_HINTS: dict[Tool, tuple[str, str]] = {
    "move": ("Drag", "a point, a stunt or the road"),
    "draw": ("Drag", "to draw, extend or redraw"),
    "points": ("Click", "to add a point"),
}


def hints(ui: Ui, bench: Workbench, on_pad: bool) -> Hints:
    return _pad_hints(ui, bench) if on_pad else _key_hints(ui, bench)


def advice(ui: Ui, bench: Workbench, on_pad: bool) -> str:
    """The next step towards a first drive, for a track that was begun from nothing."""
    if not len(bench.draft.places):
        return "" if bench.tool == "points" or bench.stroke else "Hold the button down, and draw a loop or a line"
    if not bench.is_new or bench.has_been_driven or bench.held or bench.world.mistakes:
        return ""
    if bench.features:
        return f"Press {pad_name('face_y', ui.devices.last_pad) if on_pad else 'Tab'} to drive it"
    if on_pad:
        return f"Press {pad_name('lstick', ui.devices.last_pad)} to pick up a stunt"
    return "Now drag a stunt on to the road"


def _main_hint(bench: Workbench) -> tuple[str, str]:
    if not bench.held:
        return TOOL_HINTS[bench.tool]
    if not isinstance(bench.held, Piece):
        return "Click", "to paste"
    if bench.held.placing == "paint":
        return "Drag", "along the road to paint it"
    return "Click", f"to put down the {bench.held.name}"


def _turns_things(bench: Workbench) -> bool:
    if isinstance(bench.held, Piece):
        return not bench.held.goes_on_the_road
    return bool(bench.draft.selected) and bench.draft.part != "points"


def _pad_hints(ui: Ui, bench: Workbench) -> Hints:
    def named(*controls: str) -> str:
        return " / ".join(pad_name(control, ui.devices.last_pad) for control in controls)

    first = [("Stick", "Point"), (named("face_a"), " ".join(_main_hint(bench)).removeprefix("Click "))]
    shoulders = (named("lshoulder", "rshoulder"), "Turn" if _turns_things(bench) else "Lower, raise")
    if bench.held:
        first += [("D-pad", "Another piece"), (named("lstick"), "Next shelf"), (named("face_b"), "Put it back")]
        first += [shoulders] if _turns_things(bench) else []
    else:
        first += [(named("lstick"), "Palette"), shoulders, ("D-pad", "Settings")]
        first += [(named("face_x"), "Delete"), (named("face_b"), "Undo")]
    return [
        first,
        [(named("face_y"), "Drive, and come back"), (named("left_trigger", "right_trigger"), "Zoom"),
         (f"{named('rstick')} + stick", "Orbit"), (named("back"), "From above"), (named("start"), "Menu")],
    ]  # fmt: skip


def _key_hints(ui: Ui, bench: Workbench) -> Hints:
    def keys(positions: str) -> str:
        return " ".join(ui.window.key_label(position).upper() for position in positions)

    first = [_main_hint(bench)]
    turn_or_raise = (keys("rf"), "Turn" if _turns_things(bench) else "Raise, lower")
    undo = (f"{COMMAND_KEY} Z, Y", "Undo, redo")
    menu = [] if bench.held else [("Esc", "Menu")]
    if bench.held:
        first += [("Arrows", "Another piece"), ("4-7", "Shelves"), ("Esc", "Put it back"), undo]
        first += [turn_or_raise] if _turns_things(bench) else []
    else:
        first += [("Shift", "Select more"), turn_or_raise, ("Arrows", "Settings"), ("Del", "Delete"), undo]
        first += [(f"{COMMAND_KEY} C, V", "Copy, paste"), (f"{COMMAND_KEY} S", "Save"), ("1-7", "Tools")]
    return [
        first,
        [("Tab", "Drive, and come back"), (f"Drag land, {keys('wasd')}", "Pan"),
         (f"Right or Alt drag, {keys('qe')}", "Orbit"), (f"Scroll, {keys('zx')}", "Zoom"),
         (keys("v"), "From above"), (keys("h"), "See all"), (keys("g"), "Snap"), (keys("l"), "Line"), *menu],
    ]  # fmt: skip
