"""Each listed pad, fed as Panda3D would report it on Windows and macOS."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.prompts import pad_name
from input.layouts import DPAD, PANDA_NAMES

from . import reported
from .reported import WAYS, Desk, Device, Reported

ON_BOTH = ["DUALSHOCK_4", "DUALSENSE", "SWITCH_BLUETOOTH", "SWITCH_USB"]
LISTED = [*(("win32", name) for name in ON_BOTH), *(("darwin", name) for name in [*ON_BOTH, "XBOX_SERIES", "XBOX_ONE"])]
PRINTED = [control for control in PANDA_NAMES if not control.startswith(("stick", "dpad"))]


@pytest.fixture(params=LISTED, ids=" ".join)
def plugged(request):
    system, name = request.param
    device = Reported(getattr(reported, name), system)
    desk = Desk(system, device)
    return desk, device, desk.pads.connected[0]


def test_at_rest_it_does_nothing_even_after_everything_has_been_moved(plugged):
    desk, device, pad = plugged
    assert not any(desk.frame()) and not desk.devices.moves and not desk.devices.last_pad
    for part, (_, _, rest) in device.hid.axes.items():
        for share in (0, 1, rest):
            device.move(part, share)
            desk.frame()
    assert not any(desk.frame()[:6]) and not pad.held and not desk.pads.pad_needing_setup


def test_each_prompt_names_the_button_that_does_it(plugged):
    desk, device, pad = plugged
    for control in PRINTED:
        device.push(pad_name(control, pad))
        desk.frame()
        assert (pad.pressed, pad.held) == ([control], {control})
        device.push(pad_name(control, pad), False)
        desk.frame()


def test_the_d_pad_points_all_eight_ways_and_lets_go(plugged):
    desk, device, pad = plugged
    for way in WAYS:
        device.point(way)
        desk.frame()
        assert pad.held == set(pad.pressed) == {f"dpad_{part}" for part in way.split()}
        device.point(None)
        desk.frame()
        assert not pad.held and not pad.pressed


def test_the_left_stick_steers_in_proportion_and_the_right_does_nothing(plugged):
    desk, device, pad = plugged
    for share, steer in ((0, 1), (0.225, 0.5), (0.49, 0), (0.51, 0), (0.775, -0.5), (1, -1)):
        for part in ("lx", "rx", "ry"):
            device.move(part, share)
        assert desk.frame()[:3] == pytest.approx((0, 0, steer), abs=0.01)
    device.move("lx", 0.5)
    for share, way in ((0, "up"), (1, "down")):
        device.move("ly", share)
        desk.frame()
        assert pad.held == {f"stick_{way}"} and desk.devices.moves == [way]


@pytest.mark.parametrize(("system", "name"), [each for each in LISTED if "SWITCH" not in each[1]])
def test_the_triggers_drive_in_proportion(system, name):
    device = Reported(getattr(reported, name), system)
    desk = Desk(system, device)
    *_, left, right = device.hid.axes
    device.move(right, 0.52)
    device.move(left, 0.28)
    assert desk.frame()[:2] == pytest.approx((0.5, 0.25), abs=0.01)


@pytest.mark.parametrize(("system", "ids"), [("win32", (0x1234, 0x5678)), ("darwin", (0x045E, 0x028E))])
def test_xinput_and_a_wired_xbox_pad_keep_pandas_names(system, ids):
    axes = ["left_trigger", "right_trigger", "left_x", "left_y", "right_x", "right_y"]
    device = Device("Pad", ids, "gamepad", axes, [*DPAD, *(name for name in PRINTED if "trigger" not in name)])
    desk = Desk(system, device)
    device.axes[1].value, device.axes[2].value = 1.0, -1.0
    device.set_button(4, True)
    assert desk.frame()[:4] == (1, 0, 1, 1) and not desk.pads.pad_needing_setup


@given(st.lists(st.floats(0, 1), max_size=6), st.floats(0, 1))
def test_windows_sixteen_bit_axes_are_unwrapped(earlier, share):
    device = Reported(reported.SWITCH_USB, "win32")
    raw = Desk("win32", device).pads.connected[0].raw
    for each in (*earlier, share):
        for part in device.hid.axes:
            device.move(part, each)
        readings, _ = raw.poll()
    expected = [2 * share - 1, 2 * share - 1, share, 1 - 2 * share]
    assert [readings[axis] for axis in raw.axes] == pytest.approx(expected, abs=1e-4)


def test_a_signed_axis_is_not_mistaken_for_a_wrapped_one():
    device = Device("Stick", (1, 1), "flight_stick", ["throttle"], ["trigger"])
    raw = Desk("win32", device).pads.connected[0].raw
    for value in (-0.25 / 127, -1.0, -13107 / 65535):
        device.axes[0].value = value
        assert raw.poll()[0][raw.axes[0]] == value
