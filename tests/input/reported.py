"""Devices as Panda3D 1.10.16 would report them on Windows and macOS, where no virtual pad can be plugged in.

`Hid` is what a pad's descriptor declares. `Reported` does to it what winRawInputDevice.cxx and ioKitInputDevice.cxx do,
faults and all. Neither knows anything of the game's table.
"""

from types import SimpleNamespace
from typing import NamedTuple

from panda3d.core import ButtonEvent

from input import keyboard
from input.bindings import DEFAULTS, Response
from input.controls import Assists
from input.devices import Devices
from input.gamepad import Pads
from input.player_input import PlayerInput


class ReportCounter(NamedTuple):
    """A value on a vendor's own page. Windows makes an axis of it, and macOS leaves it out."""

    place: int  # among the axes
    wraps_at: int
    highest: int  # as declared
    rate: int = 250  # reports a second


class Hid(NamedTuple):
    ids: tuple[int, int]
    axes: dict[str, tuple[str, int, float]]  # for each part: its usage, its highest value, and the share it rests at
    buttons: str  # what is printed on each, by usage; "-" for a gap
    usage: str = "gamepad"
    hat_from: int = 0  # the value that its d-pad gives for up
    name: str = "Controller"
    counter: ReportCounter | None = None


def sticks(highest, right):
    usages = {"lx": "X", "ly": "Y", "rx": right[0], "ry": right[1]}
    return {part: (usage, highest, 0.5) for part, usage in usages.items()}


SONY_AXES = sticks(255, ("Z", "Rz")) | {"L2": ("Rx", 255, 0), "R2": ("Ry", 255, 0)}
SONY_BUTTONS = "Square Cross Circle Triangle L1 R1 L2 R2 Share Options L3 R3 PS Touch"
DUALSHOCK_4 = Hid((0x054C, 0x09CC), SONY_AXES, SONY_BUTTONS, counter=ReportCounter(4, 64, 127))
DUALSENSE = Hid((0x054C, 0x0CE6), SONY_AXES, SONY_BUTTONS + " Mute", counter=ReportCounter(6, 256, 255))
XBOX_AXES = sticks(65535, ("Z", "Rz")) | {"LT": ("Brake", 1023, 0), "RT": ("Accelerator", 1023, 0)}
XBOX_SERIES = Hid((0x045E, 0x0B13), XBOX_AXES, "A B - X Y - LB RB - - View Menu Guide LS RS Share", hat_from=1)
XBOX_ONE = XBOX_SERIES._replace(ids=(0x045E, 0x02FD), buttons="A B - X Y - LB RB - - - Menu - LS RS View")
SWITCH_BUTTONS = "B A Y X L R ZL ZR \N{MINUS SIGN} + L_stick R_stick Home Capture - -"
SWITCH_BLUETOOTH = Hid((0x057E, 0x2009), sticks(65535, ("Rx", "Ry")), SWITCH_BUTTONS)
SWITCH_USB = Hid((0x057E, 0x2009), sticks(65535, ("Z", "Rz")), SWITCH_BUTTONS + " - -", "joystick")
CLONE = DUALSHOCK_4._replace(ids=(0x1234, 0x0001), name="Acme pad")
PEDALS = {"gas": ("Z", 65535, 1), "brake": ("Rz", 255, 1)}
WHEEL = Hid(
    (0x1234, 0x0002), {"wheel": ("X", 65535, 0.5)} | PEDALS, "1 2 3 4 5 6", "joystick", name="Acme Racing Wheel"
)

USAGES = ("X", "Y", "Z", "Rx", "Ry", "Rz")
AXIS_NAMES = {  # in the order of USAGES; a leading minus inverts the axis
    "gamepad": "left_x -left_y left_trigger right_x -right_y right_trigger",
    "dualshock": "left_x -left_y right_x left_trigger right_trigger -right_y",
    "flight_stick": "roll pitch throttle pitch -roll -yaw",
    "unknown": "x y z pitch roll -yaw",
}
BUTTON_NAMES = {
    "win32": "face_a face_b face_x face_y lshoulder rshoulder back start lstick rstick",
    "dualshock": "face_x face_a face_b face_y lshoulder rshoulder none none back start lstick rstick guide",
    "darwin": "face_a face_b face_x face_y lshoulder rshoulder lstick rstick start back guide "
    "dpad_up dpad_down dpad_left dpad_right",
    "flight_stick": "trigger " + " ".join(f"joystick{number}" for number in range(2, 33)),
    "unknown": "",
}
FROM_ZERO = ("left_trigger", "right_trigger", "throttle", "brake", "accelerator", "none")
WAYS = {"up": 0, "up right": 1, "right": 2, "down right": 3, "down": 4, "down left": 5, "left": 6, "up left": 7}


def named(name, **fields):
    return SimpleNamespace(name=name, **fields)


class Device:
    """As much of an InputDevice as the game uses."""

    connected = True

    def __init__(self, name, ids, kind, axes, buttons, serial=""):
        self.name = name
        self.vendor_id, self.product_id = ids
        self.serial_number = serial
        self.device_class = named(kind)
        self._events = []
        self.axes = [SimpleNamespace(axis=named(axis), value=0.0, known=True) for axis in axes]
        self.buttons = [SimpleNamespace(handle=named(button), pressed=False, known=True) for button in buttons]

    def set_button(self, index, down):
        button = self.buttons[index]
        if down and not button.pressed and button.handle.name != "none":
            self._events.append(SimpleNamespace(button=button.handle, type=ButtonEvent.T_down))
        button.pressed = down

    def wait(self, seconds):
        pass

    def poll(self):
        pass

    def has_feature(self, _):
        return False

    def has_button_event(self):
        return bool(self._events)

    def get_button_events(self):
        events, self._events = self._events, []
        return SimpleNamespace(events=events)


class Reported(Device):
    """A `Hid` as Panda3D reports it on `system`."""

    def __init__(self, hid, system, serial="", **resting):
        self.hid = hid
        self._windows = system == "win32"
        joystick_kind = "flight_stick" if self._windows else "unknown"
        kind = "gamepad" if hid.usage == "gamepad" else joystick_kind
        preset = "dualshock" if self._windows and hid.ids == DUALSHOCK_4.ids else None
        by_usage = dict(zip(USAGES, AXIS_NAMES[preset or kind].split(), strict=True))
        self._names = [
            by_usage.get(usage, "none" if self._windows else usage.lower()) for usage, _, _ in hid.axes.values()
        ]
        self._parts = list(hid.axes)
        self._counter = hid.counter if self._windows else None
        self.reporting = True
        self._reports = 0.0
        if self._counter:
            self._names.insert(self._counter.place, "none")
            self._parts.insert(self._counter.place, "counter")
        count = len(hid.buttons.split())
        button_names = BUTTON_NAMES[preset or (system if kind == "gamepad" else kind)].split()
        buttons = (button_names + ["none"] * count)[:count]
        hat = "dpad" if self._windows and kind == "gamepad" else "hat"
        buttons += [f"{hat}_{way}" for way in ("left", "right", "down", "up")]
        super().__init__(hid.name, hid.ids, kind, [name.strip("-") for name in self._names], buttons, serial)
        for part, (_, _, rest) in hid.axes.items():
            self.move(part, resting.get(part, rest))
        self.point(None)

    def wait(self, seconds):
        if self._counter and self.reporting:
            place, wraps_at, highest, rate = self._counter
            self._reports += rate * seconds
            self.axes[place].value = int(self._reports) % wraps_at / highest

    def move(self, part, share):
        index = self._parts.index(part)
        name = self._names[index]
        _, highest, _ = self.hid.axes[part]
        raw = round(share * highest)
        if self._windows and raw & 0x8000:
            raw -= 0x10000
        centred = (2 * raw / highest - 1) * (-1 if name.startswith("-") else 1)
        self.axes[index].value = raw / highest if name in FROM_ZERO else centred

    def push(self, label, down=True):
        label = label.replace(" ", "_")
        if label in self.hid.axes:
            self.move(label, 1.0 if down else 0.0)
        if label in self.hid.buttons.split():
            self.set_button(self.hid.buttons.split().index(label), down)

    def point(self, way):
        """Points the d-pad one of the WAYS, or with None lets it go."""
        centred = 0 if self.hid.hat_from else 8
        value = WAYS[way] + self.hid.hat_from if way else centred
        if self._windows:
            value -= self.hid.hat_from
        for index, values in enumerate([(5, 6, 7), (1, 2, 3), (3, 4, 5), (7, 0, 1)], -4):
            self.set_button(index, value in values)


class Desk:
    """A computer with devices plugged in, and one player who has them all."""

    def __init__(self, system, *plugged):
        self.plugged = list(plugged)
        self.bindings = DEFAULTS
        self.devices = Devices(keyboard.Keyboard(), Pads(SimpleNamespace(get_devices=self.plugged.copy), system))
        self.pads = self.devices.pads
        self.player = PlayerInput(self.devices)
        self.frame()

    def frame(self, dt=1 / 60):
        for device in self.plugged:
            device.wait(dt)
        self.devices.next_frame(dt)
        self.player.read(self.bindings, Response(curve=1.0))
        return self.player.controls(Assists())
