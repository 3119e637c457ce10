"""Names controls as the player sees them, on whichever device they last used."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from input.bindings import Binding, Bindings, Control
from input.gamepad import Pad
from input.layouts import Family
from input.player_input import PlayerInput

from .canvas import Pen
from .palette import INK, MUTED, WHITE

_KEY_NAMES = {"arrow_up": "Up", "arrow_down": "Down", "arrow_left": "Left", "arrow_right": "Right", "escape": "Esc"}
_FAMILIES: tuple[Family, ...] = ("xbox", "playstation", "switch", "other")
# What is printed on each button, for each of _FAMILIES in turn.
_BUTTON_LABELS = {
    "face_a": ("A", "Cross", "A", "A"),
    "face_b": ("B", "Circle", "B", "B"),
    "face_x": ("X", "Square", "X", "X"),
    "face_y": ("Y", "Triangle", "Y", "Y"),
    "lshoulder": ("LB", "L1", "L", "LB"),
    "rshoulder": ("RB", "R1", "R", "RB"),
    "left_trigger": ("LT", "L2", "ZL", "LT"),
    "right_trigger": ("RT", "R2", "ZR", "RT"),
    "lstick": ("LS", "L3", "L stick", "L3"),
    "rstick": ("RS", "R3", "R stick", "R3"),
    "back": ("View", "Share", "\N{MINUS SIGN}", "Back"),
    "start": ("Menu", "Options", "+", "Start"),
}
_WHEEL_LABELS = {
    "stick_left": "Wheel left",
    "stick_right": "Wheel right",
    "right_trigger": "Pedal",
    "left_trigger": "Pedal",
}
_MENU_KEYS = {"accept": ("Enter", "face_a"), "back": ("Esc", "face_b"), "clear": ("Del", "face_x")}


def pad_name(control: str, pad: Pad | None) -> str:
    """The name of a standard control on this pad, or on an Xbox pad if `pad` is None."""
    if pad and pad.is_wheel and control in _WHEEL_LABELS:
        return _WHEEL_LABELS[control]
    source = pad.sources.get(Control("pad", control)) if pad and not pad.known_layout else None
    # An unlisted pad's labels are unknown, so its button goes by its raw name unless that is the standard one.
    if source and source.kind == "button" and source.name != control:
        return raw_name(source)
    if control in _BUTTON_LABELS:
        return _BUTTON_LABELS[control][_FAMILIES.index(pad.layout.family if pad else "xbox")]
    return control.replace("dpad_", "D-pad ").replace("_", " ").capitalize()


def raw_name(binding: Binding) -> str:
    name = binding.name
    plain = f"{binding.kind.title()} {name[1:]}" if name.startswith("#") else name.replace("_", " ").capitalize()
    if binding.kind != "axis":
        return plain
    return plain + (" +" if binding.full > binding.rest else " \N{MINUS SIGN}")


def control_name(binding: Binding, key_label: Callable[[str], str], pad: Pad | None) -> str:
    if binding.kind == "key":
        return _KEY_NAMES.get(binding.name) or key_label(binding.name).replace("_", " ").title()
    if binding.kind == "pad":
        return pad_name(binding.name, pad)
    if pad and pad.has(binding):
        for standard, source in pad.sources.items():
            if source.overlaps(replace(binding, device="")):
                return pad_name(standard.name, pad)
    return raw_name(binding)


def control_for(action: str, player: PlayerInput, bindings: Bindings, key_label: Callable[[str], str]) -> str:
    """The name of this player's control, on the device in their hands if that has one. Empty if they have none."""
    pad = player.active_pad
    bound = player.bound(bindings, action)
    on_the_pad = [binding for binding in bound if binding.kind != "key" and pad and pad.has(binding)]
    keys = [binding for binding in bound if binding.kind == "key"]
    usable = on_the_pad or keys
    return control_name(usable[0], key_label, pad) if usable else ""


def menu_key(move: str, pad: Pad | None) -> str:
    if move == "adjust":
        return "Left / Right"
    if move in ("left", "right"):
        return move.title()
    key, control = _MENU_KEYS[move]
    return pad_name(control, pad) if pad else key


def draw_prompts(pen: Pen, x: float, y: float, prompts: Sequence[tuple[str, str]]) -> float:
    """Draw a row of key caps and what they do, on the baseline `y`. Returns the x at which it ends."""
    for control, meaning in prompts:
        cap = pen.group()
        width = pen.text(control, x + 8, y - 1, 14, INK).size[0] + 16
        cap.box(x, y - 17, width, 23, WHITE, 6)
        x += width + 8
        x += pen.text(meaning, x, y, 16, MUTED, weight="Medium").size[0] + 22
    return x - 22
