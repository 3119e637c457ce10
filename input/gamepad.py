"""Gamepads, wheels and pedals, as standard controls that stay silent until a person moves them."""

import sys
from collections.abc import Mapping
from dataclasses import replace

from panda3d.core import InputDeviceManager

from . import layouts
from .bindings import Binding, Bindings, Control
from .layouts import Sources
from .raw_device import RawDevice
from .unnamed_axis import UnnamedAxis

_NOT_FOR_DRIVING = {"keyboard", "mouse", "touch", "hmd", "digitizer", "spatial_mouse", "virtual_device"}
# A control is ignored until its reading has changed by this much, which is more than a worn stick's jitter.
WAKE_THRESHOLD = 0.08
# A stick or a trigger that acts as a button goes down and comes up at different points, so that it cannot chatter.
PRESS_THRESHOLD = 0.6  # share of the travel
RELEASE_THRESHOLD = 0.4  # share of the travel
USE_THRESHOLD = 0.25  # change in an axis's reading that shows that somebody is using the pad


class Pad:
    def __init__(self, raw: RawDevice, arrived: int = 0) -> None:
        self.raw = raw
        self.name = raw.name
        self.plugged_frame = arrived  # the frame in which it was plugged in
        self.unplugged_frame: int | None = None  # the frame in which it was unplugged
        self.known_layout = layouts.find_layout(raw)  # its layout in the table of known pads, if it is there
        self.layout = self.known_layout or layouts.guess_layout(raw)
        self.is_wheel = raw.device.device_class.name == "steering_wheel" or "wheel" in self.name.lower()
        self.readings: dict[Control, float] = {}
        """The standard and raw controls that have moved since the pad was plugged in."""
        self.rests: dict[Control, float] = {}
        """The first reading of each raw control."""
        self.presses: list[Control] = []
        """The controls that went down in this frame."""
        self.just_used = False
        """Whether a button was pressed or an axis moved far in this frame."""
        self._use_count = 0
        self._down: set[Control] = set()
        self._axes_at_last_use: dict[Control, float] = {}
        self._counters = layouts.known_counters(raw)
        self._unnamed = {axis: UnnamedAxis() for axis in raw.unnamed_axes if axis not in self._counters}
        self.learn({})
        self.poll(0.0)

    def learn(self, sources: Sources) -> None:
        """Use the `sources` that the guided set-up found. The rest come from the table, or from Panda3D's names."""
        learnt, usual = self._located(sources), self._located(self.layout.sources)
        self.sources = learnt | {
            control: source
            for control, source in usual.items()
            if control not in learnt and all(source.control != other.control for other in learnt.values())
        }
        self._guessed = set() if self.known_layout else self.sources.keys() - learnt.keys()
        self.readings = {control: value for control, value in self.readings.items() if control.kind != "pad"}

    def poll(self, dt: float) -> None:
        now, taps = self.raw.poll()
        # A tap counts only from a button that has been seen up.
        taps = [tap for tap in taps if tap in self.readings or self.rests.get(tap) == 0.0]
        for control, value in now.items():
            rest = self.rests.setdefault(control, value)
            if control in self.readings or control in taps or abs(value - rest) > WAKE_THRESHOLD:
                self.readings[control] = value
        self._drop_counters(now, dt)
        if self.layout.hat_from_one:
            self._correct_hat(now)
            taps = [tap for tap in taps if tap not in self._hat]
        for control, source in self.sources.items():
            if source.control in self.readings and not self._is_misnamed(control):
                self.readings[control] = source.travel(self.readings[source.control])
            taps += [control] * taps.count(source.control)
        before = self._down
        self._down = {
            control
            for control, value in self.readings.items()
            if control.kind != "axis" and value > (RELEASE_THRESHOLD if control in before else PRESS_THRESHOLD)
        }
        self.presses = taps + sorted(self._down - before - set(taps))
        self._note_use()

    @property
    def pressed(self) -> list[str]:
        """The standard controls that went down for this frame."""
        return [name for kind, name in self.presses if kind == "pad"]

    @property
    def held(self) -> set[str]:
        return {name for kind, name in self._down if kind == "pad"}

    def has(self, binding: Binding) -> bool:
        if binding.kind in ("key", "pad"):
            return binding.control in self.sources
        return binding.device == self.name if binding.device else self.raw.is_gamepad

    def level(self, binding: Binding) -> float:
        """How far the bound control is pushed, from 0 to 1. A tap shorter than a frame gives 1."""
        if not self.has(binding):
            return 0.0
        reading = binding.travel(self.readings.get(binding.control, binding.rest))
        return 1.0 if not reading and binding.control in self.presses else reading

    def _drop_counters(self, now: dict[Control, float], dt: float) -> None:
        """Hide the readings of report counters, which move by themselves, even if an action is bound to one."""
        for axis, unnamed in self._unnamed.items():
            if axis in now:
                unnamed.update(now[axis], dt)
        counters = self._counters + [axis for axis, unnamed in self._unnamed.items() if not unnamed.is_control]
        followers = [control for control, source in self.sources.items() if source.control in counters]
        for control in counters + followers:
            self.readings.pop(control, None)

    def _is_misnamed(self, control: Control) -> bool:
        """Panda3D takes many a pad's right stick for its triggers, which then rest half pulled."""
        source = self.sources[control]
        return control in self._guessed and abs(source.travel(self.rests[source.control]) - 0.5) < 0.1

    def _located(self, sources: Sources) -> dict[Control, Binding]:
        """Those of `sources` that this device has, under the names that it gives them."""
        found = {name: self.raw.find(source.control) for name, source in sources.items()}
        return {Control("pad", name): replace(sources[name], name=at.name) for name, at in found.items() if at}

    @property
    def _hat(self) -> list[Control]:
        return [self.raw.find(self.layout.sources[way].control) or Control("button", way) for way in layouts.DPAD]

    def _correct_hat(self, now: dict[Control, float]) -> None:
        hat = self._hat
        if any(direction in self.readings for direction in hat):
            held = layouts.corrected_hat([now[direction] > 0.0 for direction in hat])
            self.readings.update(zip(hat, map(float, held), strict=True))

    def _note_use(self) -> None:
        axes = {control: value for control, value in self.readings.items() if control.kind == "axis"}
        moved = any(
            abs(value - self._axes_at_last_use.get(axis, self.rests[axis])) > USE_THRESHOLD
            for axis, value in axes.items()
        )
        pushed = any(kind == "button" for kind, _ in self.presses)
        self.just_used = moved or pushed
        if self.just_used:
            self._axes_at_last_use = axes
            self._use_count += 2 if pushed else 1

    @property
    def in_use(self) -> bool:
        """It takes one press or two moves, since an axis of many wheels jumps once with the first report."""
        return self._use_count > 1


class Pads:
    """Every connected device. An unplugged one is dropped at once: Panda3D leaves its last readings standing."""

    def __init__(self, manager: InputDeviceManager, system: str = sys.platform) -> None:
        self._manager = manager
        self._system = system
        self.connected: list[Pad] = []
        self.unplugged: list[Pad] = []
        """The pads that were unplugged during this frame."""
        self._seen: list[Pad] = []
        self._frames = 0
        self._learnt: Mapping[str, Sources] = {}
        self._bound_raw: list[Binding] = []

    def configure(self, learnt: Mapping[str, Sources], bindings: Bindings) -> None:
        """`learnt` has each model that has been through the guided set-up, even if it was skipped."""
        if learnt != self._learnt:
            self._learnt = learnt
            for pad in self.connected:
                pad.learn(learnt.get(pad.raw.model, {}))
        bound = [binding for slots in bindings.values() for binding in slots if binding]
        self._bound_raw = [binding for binding in bound if binding.kind in ("axis", "button")]

    def next_frame(self, dt: float) -> None:
        self._frames += 1
        devices = [device for device in self._manager.get_devices() if device.device_class.name not in _NOT_FOR_DRIVING]
        self.unplugged = [pad for pad in self.connected if pad.raw.device not in devices]
        for pad in self.unplugged:
            pad.unplugged_frame = self._frames
        self.connected = [pad for pad in self.connected if not pad.unplugged_frame]
        for pad in self.connected:
            pad.poll(dt)
        self._seen = [pad for pad in self._seen if pad.raw.device in devices]
        known = [pad.raw.device for pad in self._seen]
        for pad in [Pad(RawDevice(device, self._system), self._frames) for device in devices if device not in known]:
            self._seen.append(pad)
            if pad.raw.axes and not layouts.is_motion_sensor(pad.raw):
                pad.learn(self._learnt.get(pad.raw.model, {}))
                self.connected.append(pad)

    @property
    def pad_needing_setup(self) -> Pad | None:
        """A pad that is in use, but is not in the table, has not been set up and has no raw control bound."""
        unknown = (pad for pad in self.connected if not pad.known_layout and pad.raw.model not in self._learnt)
        for pad in unknown:
            # With no buttons it may be a laptop's tilt sensor. Loose pedals are set up along with their wheel.
            if pad.in_use and pad.raw.buttons and not any(map(pad.has, self._bound_raw)):
                return pad
        return None

    def stop_rumble(self) -> None:
        for pad in self.connected:
            pad.raw.rumble(0.0, 0.0)
