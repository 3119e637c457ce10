"""One player's share of the devices, read into Controls once a frame."""

from collections import Counter
from math import cos, hypot, sin

from .bindings import PEDAL, Binding, Bindings, Response
from .controls import Assists, Controls
from .devices import Devices
from .gamepad import Pad

# The action that each running count in `Controls` counts.
COUNTED_ACTIONS = {
    "resets": "reset",
    "jumps": "jump",
    "hops": "handbrake",
    "doors": "door",
    "shifts_up": "shift_up",
    "shifts_down": "shift_down",
}
STICK_ACTIONS = ("left", "right", "walk_forward", "walk_back")
AXIS_PRESS_THRESHOLD = 0.5  # share of a raw axis's travel at which it counts as a press


def _response_of(action: str, binding: Binding, pad: Pad, stick: Response) -> Response:
    if action not in STICK_ACTIONS:
        return PEDAL
    if pad.is_wheel and binding.kind == "pad":
        return Response(dead_zone=0.0, sensitivity=stick.sensitivity, curve=1.0)
    return stick


class PlayerInput:
    """Reads one `half` of the keyboard, or one `pad`. Given neither, it reads all the keys and pads together."""

    def __init__(self, devices: Devices, half: int | None = None, pad: Pad | None = None) -> None:
        self.devices = devices
        self.half = half
        self.pad = pad
        self.presses: Counter[str] = Counter()
        """How often each action was pressed in this frame."""
        self._totals: Counter[str] = Counter()
        self._levels: dict[str, float] = {}
        self._steer = 0.0
        self._axes_down: set[str] = set()

    @property
    def pads(self) -> list[Pad]:
        connected = self.devices.pads.connected
        return [] if self.half is not None else [pad for pad in connected if self.pad in (None, pad)]

    @property
    def active_pad(self) -> Pad | None:
        """The pad in the player's hands, if any."""
        return self.pad or (self.devices.last_pad if self.half is None else None)

    def bound(self, bindings: Bindings, action: str) -> list[Binding]:
        slots = bindings[action] if self.half is None else bindings[action][self.half : self.half + 1]
        return [binding for binding in slots if binding and not (self.pad and binding.kind == "key")]

    def restart(self) -> None:
        """A new simulation counts presses from zero."""
        self._totals.clear()

    def read(self, bindings: Bindings, response: Response) -> None:
        keyboard, pads = self.devices.keyboard, self.pads
        order = {key: rank for rank, key in enumerate(keyboard.held, 1)}
        latest: dict[str, int] = {}
        axes_down = set()
        self.presses.clear()
        for action in bindings:
            level = 0.0
            for binding in self.bound(bindings, action):
                if binding.kind == "key":
                    if binding.name in order:
                        level = 1.0
                        latest[action] = max(order[binding.name], latest.get(action, 0))
                        self.presses[action] += keyboard.pressed.count(binding.name)
                    continue
                for pad in pads:
                    travel = pad.level(binding)
                    if binding.kind != "axis" and travel:
                        self.presses[action] += pad.presses.count(binding.control)
                    elif travel > AXIS_PRESS_THRESHOLD:
                        axes_down.add(action)
                    level = max(level, _response_of(action, binding, pad, response)(travel))
            self._levels[action] = level
        self.presses.update(axes_down - self._axes_down)
        self._axes_down = axes_down
        left, right = latest.get("left", 0), latest.get("right", 0)
        # With both keys down the later press wins; any key wins over a stick.
        if left or right:
            self._steer = 1.0 if left > right else -1.0
        else:
            self._steer = self._levels["left"] - self._levels["right"]

    def level(self, action: str) -> float:
        return self._levels.get(action, 0.0)

    @property
    def steer(self) -> float:
        return self._steer

    def controls(self, assists: Assists, view_heading: float = 0.0) -> Controls:
        """Call once after each `read` that is meant for the simulation. On foot, forward is `view_heading`."""
        self._totals.update(self.presses)
        level = self.level
        ahead = max(level("throttle"), level("walk_forward")) - max(level("brake"), level("walk_back"))
        left = self._steer
        length = max(1.0, hypot(ahead, left))
        walk_x = -(ahead * sin(view_heading) + left * cos(view_heading)) / length
        walk_y = (ahead * cos(view_heading) - left * sin(view_heading)) / length
        held = level("throttle"), level("brake"), left, level("handbrake"), walk_x, walk_y
        return Controls._make(held + self.released(assists)[len(held) :])

    def released(self, assists: Assists) -> Controls:
        """Controls with nothing held, but with the counts of the presses so far."""
        return Controls(
            assists_off=assists.off_bits,
            **{counter: self._totals[action] for counter, action in COUNTED_ACTIONS.items()},
        )
