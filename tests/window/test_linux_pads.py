"""Each listed pad, as its Linux driver presents it, read through Panda3D's real device code."""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import ROOT

# The codes that evdev gives to axes.
X = 0
Y = 1
Z = 2
RX = 3
RY = 4
RZ = 5
GAS = 9
BRAKE = 10
MINUS = "\N{MINUS SIGN}"


def axes(low, high, right, triggers):
    sticks = zip(("lx", "ly", "rx", "ry"), (X, Y, *right), strict=True)
    found = {part: (code, low, high) for part, code in sticks} | {"dpad_x": (0x10, -1, 1), "dpad_y": (0x11, -1, 1)}
    return found | {part: (code, 0, 255) for part, code in triggers.items()}


def buttons(labels):
    """From BTN_SOUTH on. A "-" is a code that the driver leaves out; a "?" is one that nothing is wanted from."""
    named = enumerate(labels.split(), 0x130)
    return {f"?{code}" if label == "?" else label.replace("_", " "): code for code, label in named if label != "-"}


DRIVERS = {
    "xpad": ((0x045E, 0x0B12), axes(-32768, 32767, (RX, RY), {"LT": Z, "RT": RZ}),
             buttons("A B - X Y - LB RB - - View Menu ? LS RS")),
    "Xbox over Bluetooth": ((0x045E, 0x0B13), axes(0, 65535, (Z, RZ), {"LT": BRAKE, "RT": GAS}),
                            buttons("A B ? X Y ? LB RB ? ? View Menu ? LS RS")),
    "hid-playstation": ((0x054C, 0x0CE6), axes(0, 255, (RX, RY), {"L2": Z, "R2": RZ}),
                        buttons("Cross Circle - Triangle Square - L1 R1 ? ? Share Options ? L3 R3")),
    "hid-sony": ((0x054C, 0x09CC), axes(0, 255, (RX, RY), {"L2": Z, "R2": RZ}),
                 buttons("Cross Circle - Triangle Square - L1 R1 ? ? Share Options ? L3 R3")),
    "DualSense with no driver": ((0x054C, 0x0CE6), axes(0, 255, (Z, RZ), {"L2": RX, "R2": RY}),
                                 buttons("Square Cross Circle Triangle L1 R1 ? ? Share Options L3 R3 ? ? ?")),
    "hid-nintendo": ((0x057E, 0x2009), axes(-32767, 32767, (RX, RY), {}),
                     buttons(f"B A - X Y ? L R ZL ZR {MINUS} + ? L_stick R_stick")),
    "Switch Pro with no driver": ((0x057E, 0x2009), axes(0, 65535, (RX, RY), {}),
                                  buttons(f"B A Y X L R ZL ZR {MINUS} + L_stick R_stick ? ? ? ?")),
}  # fmt: skip


@pytest.fixture
def read(bus):
    command = [sys.executable, "-m", "tests.window.read_pads"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | bus.env, **pipes) as reader:

        def read():
            print(file=reader.stdin, flush=True)
            return json.loads(reader.stdout.readline())

        yield read


def check(bus, read, ids, layout, labels):
    low = -1 if layout["lx"][1] < 0 else 0
    middle = (low + 1) / 2
    pad = bus.plug(layout, "Wireless Controller", ids, labels, lx=middle, ly=middle, rx=middle, ry=middle)
    assert read() == {"levels": {}, "pads": 1, "unknown": False}
    for label in labels:
        pad.button(label, True)
        assert read()["levels"] == ({} if label.startswith("?") else {label: 1})
        pad.button(label, False)
    moves = [
        ("lx", low, middle, {"Stick left": 1}), ("lx", (middle + 1) / 2, middle, {"Stick right": 0.5}),
        ("ly", low, middle, {"Stick up": 1}), ("ly", 1, middle, {"Stick down": 1}),
        ("rx", 1, middle, {}), ("ry", 1, middle, {}),
        ("dpad_x", -1, 0, {"D-pad left": 1}), ("dpad_y", 1, 0, {"D-pad down": 1}),
        *((trigger, 0.7, 0, {trigger: 0.7}) for trigger in list(layout)[6:]),
    ]  # fmt: skip
    for axis, value, rest, levels in moves:
        pad.axis(axis, value)
        assert read() == {"levels": levels, "pads": 1, "unknown": False}, axis
        pad.axis(axis, rest)
    pad.unplug()
    assert read()["pads"] == 0


def test_every_control_of_every_driver_has_its_printed_name(bus, read):
    read()
    for driver in DRIVERS.values():
        check(bus, read, *driver)


def test_a_pads_motion_sensors_are_no_pad(bus, read):
    sensors = {name: (code, -32768, 32768) for code, name in enumerate(["x", "y", "z", "rx", "ry", "rz"])}
    bus.plug(sensors, "DualSense Wireless Controller Motion Sensors", (0x054C, 0x0CE6), {})
    bus.plug()
    assert read()["pads"] == 1
