"""Virtual gamepads that Panda3D's own Linux device code reads, with no /dev/uinput and no root.

bus = PadBus(tmp_path)                       # needs a C compiler
game = subprocess.Popen([...], env={**os.environ, **bus.env})
pad = bus.plug()                             # before or after the start
pad.axis("right_trigger", 1.0); pad.button("a", True); pad.rumble(); pad.unplug()
"""

import os
import struct
import subprocess
from pathlib import Path

EV_SYN = 0x00
EV_KEY = 0x01
EV_ABS = 0x03
EV_FF = 0x15
FF_RUMBLE = 0x50

# name: (evdev code, minimum, maximum), as Linux's xpad driver reports an Xbox 360 pad.
AXES = {
    "left_x": (0x00, -32768, 32767),
    "left_y": (0x01, -32768, 32767),
    "left_trigger": (0x02, 0, 255),
    "right_x": (0x03, -32768, 32767),
    "right_y": (0x04, -32768, 32767),
    "right_trigger": (0x05, 0, 255),
    "dpad_x": (0x10, -1, 1),
    "dpad_y": (0x11, -1, 1),
}
BUTTONS = {
    "a": 0x130, "b": 0x131, "x": 0x133, "y": 0x134, "lshoulder": 0x136, "rshoulder": 0x137,
    "back": 0x13A, "start": 0x13B, "guide": 0x13C, "lstick": 0x13D, "rstick": 0x13E,
}  # fmt: skip


def _bits(codes) -> bytes:
    return sum(1 << code for code in codes).to_bytes(96, "little")


class Pad:
    """One plugged-in pad. Pass other `axes` to imitate a wheel or a pad with odd ranges."""

    def __init__(self, node: Path, axes, name, ids, buttons, resting) -> None:
        self._node, self._axes, self._buttons = node, axes, buttons
        self._replies = node.with_suffix(".d")
        self._replies.mkdir()
        replies = {  # by ioctl number
            0x02: struct.pack("4H", 3, *ids, 0x110),
            0x06: os.fsencode(name) + b"\0",
            0x18: _bits([]),
            0x20: _bits([EV_SYN, EV_KEY, EV_ABS, EV_FF]),
            0x20 + EV_KEY: _bits(buttons.values()),
            0x20 + EV_ABS: _bits(code for code, _, _ in axes.values()),
            0x20 + EV_FF: _bits([FF_RUMBLE]),
        }
        for axis, (code, low, high) in axes.items():
            replies[0x40 + code] = struct.pack("6i", round(resting.get(axis, 0) * high), low, high, 0, 0, 0)
        for number, reply in replies.items():
            (self._replies / f"{number:02x}").write_bytes(reply)
        os.mkfifo(node)
        self._fd = os.open(node, os.O_RDWR | os.O_NONBLOCK)

    def axis(self, name: str, value: float) -> None:
        """Sticks and the d-pad take -1..1, right and DOWN positive (evdev's way); triggers 0..1."""
        code, _, high = self._axes[name]
        self._send(EV_ABS, code, round(value * high))

    def button(self, name: str, pressed: bool) -> None:
        self._send(EV_KEY, self._buttons[name], int(pressed))

    def rumble(self) -> list[tuple[float, ...]]:
        """Every (strong, weak) level, 0..1, that the game has asked for so far."""
        log = self._replies / "rumble"
        lines = log.read_text().splitlines() if log.exists() else []
        return [tuple(int(level) / 0xFFFF for level in line.split()) for line in lines]

    def unplug(self) -> None:
        self._node.unlink()
        os.close(self._fd)

    def _send(self, kind: int, code: int, value: int) -> None:
        event = struct.Struct("llHHi")
        os.write(self._fd, event.pack(0, 0, kind, code, value) + event.pack(0, 0, EV_SYN, 0, 0))


class PadBus:
    """A stand-in for /dev/input, seen only by processes started with `env`."""

    def __init__(self, folder: Path) -> None:
        self._devices = folder / "input"
        self._devices.mkdir(parents=True)
        self._count = 0
        shim = folder / "evdev_shim.so"
        source = Path(__file__).with_name("evdev_shim.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-o", shim, source, "-ldl"], check=True)
        self.env = {"LD_PRELOAD": str(shim), "VIRTUAL_PAD_DIR": str(self._devices)}

    def plug(self, axes=AXES, name="Virtual X-Box 360 pad", ids=(0x045E, 0x028E), buttons=BUTTONS, **resting) -> Pad:
        """`resting` gives where axes are at first, as for `Pad.axis`. The name may be bytes."""
        self._count += 1
        return Pad(self._devices / f"event{self._count}", axes, name, ids, buttons, resting)
