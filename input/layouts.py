"""Where each model of pad has the standard controls, on each system.

Panda3D's names are right only for XInput, Linux's xpad driver and a few listed pads. For the rest, this table follows
what its 1.10.16 source makes of each pad's HID descriptor or Linux driver. Every standard control reads from 0 to 1.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .bindings import Binding, Control, PadControl
from .raw_device import RawDevice

Sources = dict[PadControl, Binding]
"""The raw control behind each standard one."""
Family = Literal["xbox", "playstation", "switch", "other"]


class PadLayout(NamedTuple):
    family: Family  # decides the names that prompts give its buttons
    sources: Sources
    hat_from_one: bool = False  # its d-pad numbers the eight directions from 1, where Panda3D expects 0


def _stick(x: str, y: str, up: float = 1.0) -> Sources:
    return {
        "stick_left": Binding("axis", x, 0.0, -1.0), "stick_right": Binding("axis", x, 0.0, 1.0),
        "stick_up": Binding("axis", y, 0.0, up), "stick_down": Binding("axis", y, 0.0, -up),
    }  # fmt: skip


def _triggers(left: str, right: str) -> Sources:
    return {"left_trigger": Binding("axis", left), "right_trigger": Binding("axis", right)}


def _buttons(controls: Sequence[PadControl | None], names: Sequence[str] = ()) -> Sources:
    """Finds each control by Panda3D's name for it in `names`, or with no `names` by its position."""
    names = names or [f"#{index}" for index in range(len(controls))]
    return {control: Binding("button", name) for control, name in zip(controls, names, strict=False) if control}


DPAD: tuple[PadControl, ...] = ("dpad_up", "dpad_right", "dpad_down", "dpad_left")
_FACE: tuple[PadControl, ...] = ("face_a", "face_b", "face_x", "face_y")
_OTHERS: tuple[PadControl, ...] = ("lshoulder", "rshoulder", "back", "start", "lstick", "rstick")
_NAMED_DPAD = _buttons(DPAD, DPAD)
_HAT = _buttons(DPAD, [name.replace("dpad", "hat") for name in DPAD])
_NAMED_BUTTONS = _buttons((*_FACE, *_OTHERS), (*_FACE, *_OTHERS)) | _NAMED_DPAD
_LEFT_STICK = _stick("left_x", "left_y")
PANDA_NAMES = _LEFT_STICK | _triggers("left_trigger", "right_trigger") | _NAMED_BUTTONS

# These list each family's buttons in the order of their HID usages, with None for those that the game does not use.
_SONY: Sequence[PadControl | None] = (
    "face_x", "face_a", "face_b", "face_y", "lshoulder", "rshoulder", None, None, "back", "start", "lstick", "rstick",
)  # fmt: skip
_XBOX: Sequence[PadControl | None] = (
    "face_a", "face_b", None, "face_x", "face_y", None, "lshoulder", "rshoulder", None, None, "back", "start", None,
    "lstick", "rstick",
)  # fmt: skip
_SWITCH: Sequence[PadControl | None] = (  # by their letters, so that A accepts as it does on a Switch
    "face_b", "face_a", "face_y", "face_x", "lshoulder", "rshoulder", "left_trigger", "right_trigger", "back", "start",
    "lstick", "rstick",
)  # fmt: skip
# What Panda3D calls the HID usages on macOS, in the same order.
_ON_MACOS = (
    "face_a", "face_b", "face_x", "face_y", "lshoulder", "rshoulder", "lstick", "rstick", "start", "back", "guide",
    "dpad_up", "dpad_down", "dpad_left", "dpad_right",
)  # fmt: skip

_SONY_AXES: Sources = _LEFT_STICK | {
    "left_trigger": Binding("axis", "right_x", -1.0, 1.0),
    "right_trigger": Binding("axis", "right_y", 1.0, -1.0),
}
_SONY_HID = _SONY_AXES | _buttons(_SONY) | _NAMED_DPAD
_PEDALS = _triggers("brake", "accelerator")
_XBOX_ON_MACOS = _LEFT_STICK | _PEDALS | _buttons(_XBOX, _ON_MACOS) | _HAT
_SWITCH_HID = _buttons(_SWITCH) | _NAMED_DPAD


def _swapped(one: PadControl, other: PadControl) -> Sources:
    return PANDA_NAMES | {one: PANDA_NAMES[other], other: PANDA_NAMES[one]}


# USB vendor IDs.
MICROSOFT = 0x045E
SONY = 0x054C
NINTENDO = 0x057E
VALVE = 0x28DE

# USB product IDs.
DUALSHOCK_4 = (0x05C4, 0x09CC, 0x0BA0)
DUALSENSE = (0x0CE6, 0x0DF2)
SWITCH_PRO = (0x2009,)
XBOX_BLUETOOTH = (0x0B13, 0x0B20, 0x0B22)
XBOX_FIRST_FIRMWARE = (0x02FD,)


class KnownPad(NamedTuple):
    system: str  # as in `sys.platform`
    vendor: int | None  # None for any XInput device
    products: Sequence[int]  # empty for any product
    layout: PadLayout
    marker_button: str = ""  # a button that only this row's driver reports


# A device gets the first row whose controls it has. That tells USB from Bluetooth, and one driver from another.
TABLE = [
    KnownPad("win32", None, (), PadLayout("xbox", PANDA_NAMES)),
    KnownPad("win32", SONY, DUALSHOCK_4, PadLayout("playstation", PANDA_NAMES)),
    KnownPad("win32", SONY, DUALSENSE, PadLayout("playstation", _SONY_HID)),
    KnownPad("win32", NINTENDO, SWITCH_PRO, PadLayout("switch", _LEFT_STICK | _SWITCH_HID)),
    KnownPad("win32", NINTENDO, SWITCH_PRO, PadLayout("switch", _stick("roll", "pitch", up=-1.0) | _SWITCH_HID)),
    KnownPad("darwin", MICROSOFT, XBOX_BLUETOOTH, PadLayout("xbox", _XBOX_ON_MACOS, hat_from_one=True)),
    KnownPad("darwin", MICROSOFT, XBOX_FIRST_FIRMWARE,
        PadLayout("xbox", {**_XBOX_ON_MACOS, "back": Binding("button", "#15")}, hat_from_one=True)),
    KnownPad("darwin", MICROSOFT, (0x028E, 0x0719, 0x02D1, 0x02DD, 0x02E3, 0x02EA), PadLayout("xbox", PANDA_NAMES)),
    KnownPad("darwin", SONY, DUALSHOCK_4 + DUALSENSE,
        PadLayout("playstation", _SONY_AXES | _buttons(_SONY, _ON_MACOS) | _HAT)),
    KnownPad("darwin", NINTENDO, SWITCH_PRO, PadLayout("switch", _LEFT_STICK | _buttons(_SWITCH, _ON_MACOS) | _HAT)),
    KnownPad("darwin", NINTENDO, SWITCH_PRO, PadLayout("switch", _stick("x", "y", up=-1.0) | _SWITCH_HID)),
    KnownPad("linux", MICROSOFT, (), PadLayout("xbox", PANDA_NAMES)),
    KnownPad("linux", MICROSOFT, XBOX_BLUETOOTH + XBOX_FIRST_FIRMWARE,
        PadLayout("xbox", _stick("x", "y", up=-1.0) | _PEDALS | _NAMED_BUTTONS)),
    KnownPad("linux", VALVE, (0x11FF,), PadLayout("xbox", PANDA_NAMES)),  # any pad, through Steam
    KnownPad("linux", SONY, DUALSHOCK_4 + DUALSENSE, PadLayout("playstation", _SONY_HID), marker_button="face_c"),
    KnownPad("linux", SONY, DUALSHOCK_4 + DUALSENSE, PadLayout("playstation", _swapped("face_x", "face_y"))),
    KnownPad("linux", NINTENDO, SWITCH_PRO, PadLayout("switch", _LEFT_STICK | _SWITCH_HID), marker_button="face_c"),
    KnownPad("linux", NINTENDO, SWITCH_PRO, PadLayout("switch", _swapped("face_a", "face_b"))),
]  # fmt: skip
_XINPUT_AXES = ["left_trigger", "right_trigger", "left_x", "left_y", "right_x", "right_y"]


def find_layout(raw: RawDevice) -> PadLayout | None:
    device = raw.device
    is_xinput = [axis.name for axis in raw.axes] == _XINPUT_AXES
    for row in TABLE:
        vendor_fits = is_xinput if row.vendor is None else row.vendor == device.vendor_id
        if row.system == raw.system and vendor_fits and (not row.products or device.product_id in row.products):
            needed = [source.control for source in row.layout.sources.values()]
            if row.marker_button:
                needed.append(Control("button", row.marker_button))
            if all(map(raw.find, needed)):
                return row.layout
    return None


def guess_layout(raw: RawDevice) -> PadLayout:
    """Panda3D's names, for a device that is not in the table."""
    hat = _HAT if raw.find(_HAT["dpad_up"].control) else {}
    return PadLayout("other", (PANDA_NAMES if raw.is_gamepad else {}) | hat)


def is_motion_sensor(raw: RawDevice) -> bool:
    """Linux lists a pad's gyroscope as a device of its own."""
    return raw.device.vendor_id in (SONY, NINTENDO) and not raw.buttons


def known_counters(raw: RawDevice) -> list[Control]:
    """The axes that only count reports. Panda3D names every real axis of a PlayStation pad."""
    is_playstation = raw.device.vendor_id == SONY and raw.device.product_id in DUALSHOCK_4 + DUALSENSE
    return raw.unnamed_axes if is_playstation else []


def corrected_hat(held: Sequence[bool]) -> list[bool]:
    """The directions in which a `hat_from_one` really points, given those that Panda3D reports, in DPAD's order."""

    def directions(position: int) -> list[bool]:
        """Positions 0 to 7 go clockwise from up, so the odd ones are diagonals. Any other is the centre."""
        return [0 <= position < 8 and (position - 2 * direction) % 8 in (7, 0, 1) for direction in range(4)]

    reported = next((position for position in range(9) if directions(position) == list(held)), 0)
    return directions(reported - 1)
