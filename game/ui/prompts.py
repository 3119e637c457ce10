"""Names controls as the player sees them, on whichever device they last used."""

from collections.abc import Callable, Sequence

from input.bindings import Binding

from .canvas import Pen
from .palette import INK, MUTED, WHITE

_NAMES = {
    "face_a": "A", "face_b": "B", "face_x": "X", "face_y": "Y", "lshoulder": "LB", "rshoulder": "RB",
    "left_trigger": "LT", "right_trigger": "RT", "ltrigger": "LT", "rtrigger": "RT", "lstick": "L3", "rstick": "R3",
    "dpad_up": "D-pad up", "dpad_down": "D-pad down", "dpad_left": "D-pad left", "dpad_right": "D-pad right",
    "arrow_up": "Up", "arrow_down": "Down", "arrow_left": "Left", "arrow_right": "Right", "escape": "Esc",
}  # fmt: skip
_STICKS = {
    "left_x": ("Stick left", "Stick right"), "left_y": ("Stick down", "Stick up"),
    "right_x": ("R stick left", "R stick right"), "right_y": ("R stick down", "R stick up"),
}  # fmt: skip
MENU_KEYS = {
    "accept": ("Enter", "A"),
    "back": ("Esc", "B"),
    "adjust": ("Left / Right", "Left / Right"),
    "clear": ("Del", "X"),
}


def control_name(binding: Binding, key_label: Callable[[str], str]) -> str:
    name = binding.name
    if binding.kind == "axis" and name in _STICKS:
        return _STICKS[name][binding.full > binding.rest]
    if name in _NAMES:
        return _NAMES[name]
    if binding.kind == "key":
        return key_label(name).replace("_", " ").title()
    plain = f"{binding.kind.title()} {name[1:]}" if name.startswith("#") else name.replace("_", " ").capitalize()
    return plain + (" +" if binding.full > binding.rest else " \N{MINUS SIGN}") * (binding.kind == "axis")


def draw_prompts(pen: Pen, x: float, y: float, prompts: Sequence[tuple[str, str]]) -> float:
    """A row of key caps and what they do, on the baseline `y`. Returns where it ends."""
    for control, meaning in prompts:
        cap = pen.group()
        width = pen.text(control, x + 8, y - 1, 14, INK).size[0] + 16
        cap.box(x, y - 17, width, 23, WHITE, 6)
        x += width + 8
        x += pen.text(meaning, x, y, 16, MUTED, weight="Medium").size[0] + 22
    return x - 22
