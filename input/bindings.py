"""Which key, button or axis does what, and how a stick's travel becomes a request."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

ACTIONS = {
    "throttle": "Accelerate", "brake": "Brake, reverse", "left": "Steer left", "right": "Steer right",
    "handbrake": "Handbrake, hop", "reset": "Reset", "camera": "Camera", "look_back": "Look back",
    "shift_up": "Shift up", "shift_down": "Shift down", "jump": "Jump the car", "door": "Get out, get in",
    "walk_forward": "Run forward", "walk_back": "Run back", "rewind": "Rewind", "restart": "Restart",
    "map": "Town map", "pause": "Pause",
}  # fmt: skip
TRIGGER_DEAD_ZONE = 0.04  # share of the travel

PadControl = Literal[
    "stick_left", "stick_right", "stick_up", "stick_down", "left_trigger", "right_trigger",
    "face_a", "face_b", "face_x", "face_y", "lshoulder", "rshoulder", "back", "start", "lstick", "rstick",
    "dpad_up", "dpad_down", "dpad_left", "dpad_right",
]  # fmt: skip
"""The standard controls, named as on an Xbox pad. `layouts` finds them on others."""
ControlKind = Literal["key", "pad", "button", "axis"]


class Control(NamedTuple):
    kind: ControlKind
    name: str


@dataclass(frozen=True)
class Binding:
    kind: ControlKind  # "pad" is a standard control on any pad; "button" and "axis" are raw ones
    name: str  # a key's position on a US keyboard, a PadControl, Panda3D's name, or "#3" where it has none
    rest: float = 0.0  # an axis's reading when left alone
    full: float = 1.0  # an axis's reading when pushed all the way
    device: str = ""  # the name of a raw control's device; empty for whatever Panda3D calls a gamepad

    @property
    def control(self) -> Control:
        return Control(self.kind, self.name)

    def travel(self, reading: float) -> float:
        """0 at rest, 1 at full."""
        return min(1.0, max(0.0, (reading - self.rest) / (self.full - self.rest))) if self.full != self.rest else 0.0

    def overlaps(self, other: "Binding") -> bool:
        """Whether both are the same control, pushed the same way."""
        same = (self.kind, self.name, self.device) == (other.kind, other.name, other.device)
        return same and (self.full > self.rest) == (other.full > other.rest)


BindingSlots = tuple[Binding | None, Binding | None, Binding | None]
"""The left of the keyboard, the right of it, and a pad. Any slot takes any kind of control."""
Bindings = Mapping[str, BindingSlots]


def _slots(left: str, right: str, pad: PadControl) -> BindingSlots:
    first, second = (Binding("key", name) if name else None for name in (left, right))
    return first, second, Binding("pad", pad)


DEFAULTS: Bindings = {
    "throttle": _slots("w", "arrow_up", "right_trigger"),
    "brake": _slots("s", "arrow_down", "left_trigger"),
    "left": _slots("a", "arrow_left", "stick_left"),
    "right": _slots("d", "arrow_right", "stick_right"),
    "handbrake": _slots("space", "/", "face_a"),
    "reset": _slots("r", "backspace", "back"),
    "camera": _slots("c", ".", "dpad_up"),
    "look_back": _slots("q", ",", "face_b"),
    "shift_up": _slots("x", "'", "rshoulder"),
    "shift_down": _slots("z", ";", "lshoulder"),
    "jump": _slots("e", "l", "face_x"),
    "door": _slots("f", "", "face_y"),
    "walk_forward": _slots("", "", "stick_up"),
    "walk_back": _slots("", "", "stick_down"),
    "rewind": _slots("g", "m", "dpad_left"),
    "restart": _slots("t", "", "dpad_down"),
    "map": _slots("v", "n", "rstick"),
    "pause": _slots("escape", "p", "start"),
}


def conflicts(bindings: Bindings) -> dict[tuple[str, int], str]:
    """For each (action, slot) whose control also does something else, that other action."""
    bound = [
        (action, slot, binding) for action, slots in bindings.items() for slot, binding in enumerate(slots) if binding
    ]
    found = {}
    for (action, slot, binding), (other, other_slot, other_binding) in combinations(bound, 2):
        if action != other and binding.overlaps(other_binding):
            found[action, slot], found[other, other_slot] = other, action
    return found


@dataclass(frozen=True)
class Response:
    """The curve that turns a control's travel into a request, both from 0 to 1."""

    dead_zone: float = 0.1  # share of the travel
    sensitivity: float = 1.0  # above 1, full lock comes before the end of the travel
    curve: float = 1.3  # 1 is linear; more is gentler near the centre

    def __call__(self, travel: float) -> float:
        beyond = max(0.0, travel - self.dead_zone) / (1.0 - self.dead_zone)
        return min(1.0, self.sensitivity * float(beyond**self.curve))


PEDAL = Response(dead_zone=TRIGGER_DEAD_ZONE, sensitivity=1.0, curve=1.0)
