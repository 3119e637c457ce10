"""The two rows of hints at the bottom of the editor, which name every control."""

import sys

from game.shell.screen import Ui
from game.ui.prompts import pad_name

from .workbench import Tool

Hints = list[list[tuple[str, str]]]
COMMAND_KEY = "Cmd" if sys.platform == "darwin" else "Ctrl"
TOOL_HINTS: dict[Tool, list[tuple[str, str]]] = {
    "move": [("Drag", "a point, or the road")],
    "draw": [("Drag", "to draw the road in one stroke")],
    "points": [("Click", "to add a point")],
    "props": [("Click", "to put down a prop")],
    "landmarks": [("Click", "to put up a landmark")],
}


def hints(ui: Ui, tool: Tool, on_pad: bool) -> Hints:
    if on_pad:

        def named(*controls: str) -> str:
            return " / ".join(pad_name(control, ui.devices.last_pad) for control in controls)

        (verb, what), *_ = TOOL_HINTS[tool]
        return [
            [("Stick", "Point"), (named("face_a"), f"{verb} {what}"), (named("lshoulder", "rshoulder"), "Lower, raise"),
             ("D-pad", "Settings"), (named("face_x"), "Delete"), (named("face_b"), "Undo")],
            [(named("face_y"), "Drive, and come back"), (named("left_trigger", "right_trigger"), "Zoom"),
             (f"{named('rstick')} + stick", "Orbit"), (named("back"), "From above"), (named("start"), "Menu")],
        ]  # fmt: skip

    def keys(positions: str) -> str:
        return " ".join(ui.window.key_label(position).upper() for position in positions)

    return [
        [*TOOL_HINTS[tool], ("Shift", "Select more"), (keys("rf"), "Raise, lower"), ("Arrows", "Settings"),
         ("Del", "Delete"), (f"{COMMAND_KEY} Z, Y", "Undo, redo"), (f"{COMMAND_KEY} A", "All"),
         (f"{COMMAND_KEY} S", "Save"), ("1-5", "Tools")],
        [("Tab", "Drive, and come back"), (f"Drag land, {keys('wasd')}", "Pan"),
         (f"Right or Alt drag, {keys('qe')}", "Orbit"), (f"Scroll, {keys('zx')}", "Zoom"),
         (keys("v"), "From above"), (keys("h"), "See all"), (keys("l"), "Line"), ("Esc", "Menu")],
    ]  # fmt: skip
