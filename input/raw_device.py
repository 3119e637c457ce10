"""One device's axes and buttons under Panda3D's own names, which are often wrong: see `layouts`."""

from typing import Any

from panda3d.core import ButtonEvent, InputDevice

from .bindings import Control
from .native_text import native_text

_VIBRATION: Any = InputDevice.Feature.vibration
_TRIGGERS = ("left_trigger", "right_trigger")
_CENTRED = {"x", "y", "z", "yaw", "pitch", "roll", "left_x", "left_y", "right_x", "right_y", "wheel", "rudder"}
_MAX_16_BIT = 65535
_ROUNDING_ERROR = 1e-5  # less than one step of a 16-bit axis


class RawDevice:
    def __init__(self, device: InputDevice, system: str) -> None:
        self.device = device
        self.system = system
        self.is_gamepad = device.device_class.name == "gamepad"
        self.name = native_text(lambda: device.name)
        self.model = f"{device.vendor_id:04x}:{device.product_id:04x} {self.name}"
        self.serial = native_text(lambda: device.serial_number)  # empty for most pads
        self._axis_handles = [axis.axis.name for axis in device.axes]
        button_handles = [button.handle.name for button in device.buttons]
        self.axes = [Control("axis", name) for name in _unique(self._axis_handles)]
        self.unnamed_axes = [axis for axis, name in zip(self.axes, self._axis_handles, strict=True) if name == "none"]
        # Panda3D calls the d-pad a hat on a device that is not a gamepad, and on every device on macOS.
        renamed = [name.replace("hat_", "dpad_") for name in button_handles]
        self.buttons = [Control("button", name) for name in _unique(renamed)]
        self._by_handle = dict(reversed(list(zip(button_handles, self.buttons, strict=True))))
        self._signed_triggers: set[str] = set()
        self._never_wraps: set[int] = set()
        self._rumble = (0.0, 0.0)

    def find(self, control: Control) -> Control | None:
        """The control as this device names it. It may be given by that name, by Panda3D's, or by index, as "#3"."""
        controls = self.axes if control.kind == "axis" else self.buttons
        if (number := control.name.removeprefix("#")) != control.name and number.isdecimal():
            return controls[int(number)] if int(number) < len(controls) else None
        if control in controls:
            return control
        return self._by_handle.get(control.name) if control.kind == "button" else None

    def poll(self) -> tuple[dict[Control, float], list[Control]]:
        """The known readings, and the named buttons that have gone down since the last poll, however briefly."""
        device = self.device
        device.poll()
        readings = {
            control: self._corrected(index, axis.value)
            for index, (control, axis) in enumerate(zip(self.axes, device.axes, strict=False))
            # On Linux, a trigger that is made from a button stays unknown until it is pulled.
            if axis.known or self.system == "linux"
        }
        buttons = zip(self.buttons, device.buttons, strict=False)
        readings |= {control: float(button.pressed) for control, button in buttons if button.known}
        events = device.get_button_events().events if device.has_button_event() else ()
        down = [event.button.name for event in events if event.type == ButtonEvent.T_down]
        return readings, [self._by_handle[name] for name in down if name in self._by_handle]

    def rumble(self, strong: float, weak: float) -> None:
        """The pad goes on rumbling until both are set to zero."""
        wanted = round(strong, 1), round(weak, 1)
        if wanted != self._rumble and self.device.connected and self.device.has_feature(_VIBRATION):
            self._rumble = wanted
            self.device.set_vibration(*wanted)

    def _corrected(self, index: int, value: float) -> float:
        name = self._axis_handles[index]
        if self.system == "win32":
            value = self._unwrapped(index, value)
        if name in _TRIGGERS and value < -0.5:  # some drivers report triggers from -1 rather than from 0
            self._signed_triggers.add(name)
        return 0.5 * (value + 1.0) if name in self._signed_triggers else value

    def _unwrapped(self, index: int, value: float) -> float:
        """On Windows, Panda3D takes the upper half of an axis of 0..65535 for negative numbers."""
        if abs(value) > 1.0 + _ROUNDING_ERROR:
            return value - 2.0 if value > 0.0 else value + 2.0
        if self._axis_handles[index] in _CENTRED:
            return value
        # The rest run from 0 to 1, and so wrap to -0.5..0, unless the device gives them a sign.
        steps = value * _MAX_16_BIT
        if abs(value) > 0.5 + _ROUNDING_ERROR or abs(steps - round(steps)) > 1e-4:
            self._never_wraps.add(index)
        return value + 1.0 if value < 0.0 and index not in self._never_wraps else value


def _unique(names: list[str]) -> list[str]:
    """Replaces each missing or repeated name with its index, as "#3"."""
    return [f"#{index}" if name == "none" or name in names[:index] else name for index, name in enumerate(names)]
