"""Gamepads, wheels and pedals, through Panda3D's device code."""

from typing import Any

from panda3d.core import ButtonEvent, ButtonHandle, InputDevice, InputDeviceManager

from .bindings import Binding

_NOT_FOR_DRIVING = {"keyboard", "mouse", "touch", "hmd", "digitizer", "virtual_device"}
_VIBRATION: Any = InputDevice.Feature.vibration


class Pad:
    def __init__(self, device: InputDevice) -> None:
        self.device = device
        standard = device.device_class.name == "gamepad"
        self.kind = "" if standard else device.name
        """What a Binding's `device` must be to apply to this one."""
        self._axis_names = _unique([axis.axis.name for axis in device.axes])
        self._button_names = _unique([_button_name(button.handle) for button in device.buttons])
        self._signed_triggers: set[str] = set()
        self._rumble = (0.0, 0.0)
        self.axes: dict[str, float] = {}
        self.held: set[str] = set()
        self.pressed: list[str] = []
        self.poll()
        self.pressed = []

    def poll(self) -> None:
        device, before = self.device, self.held
        device.poll()
        self.axes = {name: axis.value for name, axis in zip(self._axis_names, device.axes, strict=False) if axis.known}
        for name in ("left_trigger", "right_trigger"):
            # Some drivers report triggers from -1 rather than from 0.
            if self.axes.get(name, 0.0) < -0.5:
                self._signed_triggers.add(name)
            if name in self._signed_triggers:
                self.axes[name] = 0.5 * (self.axes[name] + 1.0)
        self.held = {name for name, button in zip(self._button_names, device.buttons, strict=False) if button.pressed}
        # Events catch taps between two polls, but unnamed buttons have none.
        events = device.get_button_events().events if device.has_button_event() else ()
        self.pressed = [_button_name(event.button) for event in events if event.type == ButtonEvent.T_down]
        self.pressed += self.held - before - set(self.pressed)

    def level(self, binding: Binding) -> float:
        """0..1"""
        if binding.device != self.kind:
            return 0.0
        if binding.kind == "axis":
            return binding.travel(self.axes.get(binding.name, binding.rest))
        return float(binding.name in self.held or binding.name in self.pressed)

    def rumble(self, strong: float, weak: float) -> None:
        """It goes on until set to zero."""
        wanted = round(strong, 1), round(weak, 1)
        if wanted != self._rumble and self.device.connected and self.device.has_feature(_VIBRATION):
            self._rumble = wanted
            self.device.set_vibration(*wanted)


class Pads:
    """Every connected device. An unplugged one is dropped at once: Panda3D leaves its last readings standing."""

    def __init__(self, manager: InputDeviceManager) -> None:
        self._manager = manager
        self.connected: list[Pad] = []
        self.unplugged: list[Pad] = []
        """For this frame."""

    def next_frame(self) -> None:
        devices = [device for device in self._manager.get_devices() if device.device_class.name not in _NOT_FOR_DRIVING]
        self.unplugged = [pad for pad in self.connected if pad.device not in devices]
        self.connected = [pad for pad in self.connected if pad.device in devices]
        for pad in self.connected:
            pad.poll()
        known = [pad.device for pad in self.connected]
        self.connected += [Pad(device) for device in devices if device not in known]

    def stop_rumble(self) -> None:
        for pad in self.connected:
            pad.rumble(0.0, 0.0)


def _button_name(handle: ButtonHandle) -> str:
    return handle.name.replace("hat_", "dpad_")  # macOS calls the d-pad a hat


def _unique(names: list[str]) -> list[str]:
    return [f"#{index}" if name == "none" or name in names[:index] else name for index, name in enumerate(names)]
