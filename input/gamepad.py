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
WAKE_THRESHOLD = 0.08  # of a reading; more than a worn stick trembles by
PRESS_THRESHOLD, RELEASE_THRESHOLD = 0.6, 0.4  # of the travel, for a stick or trigger that acts as a button
USE_THRESHOLD = 0.25  # of a reading, to count as being used


class Pad:
    def __init__(self, raw: RawDevice, arrived: int = 0) -> None:
        self.raw, self.name = raw, raw.name
        self.arrived = arrived  # the frame
        self.left: int | None = None
        self.listed = layouts.find_layout(raw)
        self.layout = self.listed or layouts.guess_layout(raw)
        self.is_wheel = raw.device.device_class.name == "steering_wheel" or "wheel" in self.name.lower()
        self.readings: dict[Control, float] = {}
        """Of standard and raw controls, but only those that have moved from where they were at first."""
        self.rests: dict[Control, float] = {}
        """Where that was."""
        self.presses: list[Control] = []
        """For this frame."""
        self.just_used = False
        """For this frame."""
        self._use_count = 0
        self._down: set[Control] = set()
        self._axes_at_last_use: dict[Control, float] = {}
        self._counters = layouts.known_counters(raw)
        self._unnamed = {axis: UnnamedAxis() for axis in raw.unnamed_axes if axis not in self._counters}
        self.learn({})
        self.poll(0.0)

    def learn(self, sources: Sources) -> None:
        """Take what the guided set-up found, over the table's layout or else Panda3D's guess."""
        learnt, usual = self._located(sources), self._located(self.layout.sources)
        self.sources = learnt | {
            control: source
            for control, source in usual.items()
            if control not in learnt and all(source.control != other.control for other in learnt.values())
        }
        self._guessed = set() if self.listed else self.sources.keys() - learnt.keys()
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
        """0..1"""
        if not self.has(binding):
            return 0.0
        reading = binding.travel(self.readings.get(binding.control, binding.rest))
        return 1.0 if not reading and binding.control in self.presses else reading

    def _drop_counters(self, now: dict[Control, float], dt: float) -> None:
        """Nothing may follow an axis that moves by itself, whatever has been bound to it."""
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
        found = {name: self.raw.find(source.control) for name, source in sources.items()}
        return {Control("pad", name): replace(sources[name], name=at.name) for name, at in found.items() if at}

    @property
    def _hat(self) -> list[Control]:
        return [self.raw.find(self.layout.sources[way].control) or Control("button", way) for way in layouts.DPAD]

    def _correct_hat(self, now: dict[Control, float]) -> None:
        hat = self._hat
        if any(way in self.readings for way in hat):
            self.readings.update(
                zip(hat, map(float, layouts.corrected_hat([now[way] > 0.0 for way in hat])), strict=True)
            )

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
        """One jump of an axis is not enough: many wheels make one with their first report."""
        return self._use_count > 1


class Pads:
    """Every connected device. An unplugged one is dropped at once: Panda3D leaves its last readings standing."""

    def __init__(self, manager: InputDeviceManager, system: str = sys.platform) -> None:
        self._manager, self._system = manager, system
        self.connected: list[Pad] = []
        self.unplugged: list[Pad] = []
        """For this frame."""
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
            pad.left = self._frames
        self.connected = [pad for pad in self.connected if not pad.left]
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
    def newcomer(self) -> Pad | None:
        """One that somebody has picked up, and that neither the table nor the player has said anything about."""
        unknown = (pad for pad in self.connected if not pad.listed and pad.raw.model not in self._learnt)
        # With no buttons it may be a laptop's tilt sensor. Loose pedals are set up along with their wheel.
        return next(
            (pad for pad in unknown if pad.in_use and pad.raw.buttons and not any(map(pad.has, self._bound_raw))), None
        )

    def stop_rumble(self) -> None:
        for pad in self.connected:
            pad.raw.rumble(0.0, 0.0)
