"""On Windows a pad's report counter and a wheel's pedals all arrive as axes named `none`."""

import random
from math import cos, tau

import pytest
from hypothesis import given
from hypothesis import strategies as st

from input.binding_capture import BindingCapture, rests_now
from input.bindings import DEFAULTS, Binding

from .reported import CLONE, DUALSENSE, DUALSHOCK_4, WHEEL, Desk, ReportCounter, Reported
from .test_pad_setup import SetupUser, remembered

# The counter comes before the pedals, which are therefore "#2" and "#3".
UNNAMED_PEDALS = WHEEL._replace(
    axes={"wheel": WHEEL.axes["wheel"], "gas": ("Accelerator", 1023, 0), "brake": ("Brake", 255, 1)},
    counter=ReportCounter(1, 256, 255),
)
BOUND_PEDALS = DEFAULTS | {
    "throttle": (None, None, Binding("axis", "#2", 0.0, 1.0, WHEEL.name)),
    "brake": (None, None, Binding("axis", "#3", 1.0, 0.0, WHEEL.name)),
}
COUNTING = {
    "DualShock 4": DUALSHOCK_4,
    "DualSense": DUALSENSE,
    "unlisted": CLONE,
    "unlisted at 1000 Hz": CLONE._replace(counter=ReportCounter(4, 64, 127, rate=1000)),
    "unlisted at 60 Hz": CLONE._replace(counter=ReportCounter(4, 256, 255, rate=60)),
    "unlisted with sixteen bits": CLONE._replace(counter=ReportCounter(4, 65536, 65535, rate=1000)),
}


def with_the_counter_bound(device):
    """A desk with the counter bound both by rebinding and by the guided set-up, as version 0.3.0 could save it."""
    desk = Desk("win32", device)
    name = f"#{device.hid.counter.place}"
    desk.bindings = DEFAULTS | {"throttle": (None, None, Binding("axis", name, 0.0, 0.4, device.name))}
    desk.pads.connected[0].learn({"stick_left": Binding("axis", name, 0.0, 0.4)})
    return desk


def assert_nothing_happens(desk, frame_times):
    capture = BindingCapture(rests_now(desk.pads.connected))
    for dt in frame_times:
        assert not any(desk.frame(dt)) and not desk.devices.moves and not desk.pads.connected[0].just_used
        assert not capture.update(desk.pads.connected, dt) and not capture.measuring


@pytest.mark.parametrize("frame_rate", [4, 15, 60, 500])
@pytest.mark.parametrize("name", COUNTING)
def test_a_counter_is_never_captured_and_never_drives_or_takes_the_prompts(name, frame_rate):
    desk = with_the_counter_bound(Reported(COUNTING[name], "win32"))
    chance = random.Random(0)
    assert_nothing_happens(desk, [chance.uniform(0.9, 1.1) / frame_rate for _ in range(240)])
    assert not desk.devices.last_pad and not desk.pads.pad_needing_setup


@pytest.mark.parametrize(("hid", "frames_to_notice"), [(DUALSHOCK_4, 0), (DUALSENSE, 0), (CLONE, 60)])
def test_a_counter_that_starts_late_as_behind_a_wireless_adapter(hid, frames_to_notice):
    device = Reported(hid, "win32")
    device.reporting = False
    desk = with_the_counter_bound(device)
    assert_nothing_happens(desk, [1 / 60] * 30)
    device.reporting = True
    for _ in range(frames_to_notice):
        desk.frame()
    assert_nothing_happens(desk, [1 / 60] * 200)


def test_a_capture_lets_go_of_an_axis_that_proves_to_be_a_counter():
    device = Reported(CLONE, "win32")
    device.reporting = False
    desk = Desk("win32", device)
    for _ in range(30):
        desk.frame()
    device.reporting = True
    for _ in range(44):
        desk.frame()
    capture = BindingCapture({desk.pads.connected[0]: desk.pads.connected[0].rests}, raw=True)
    assert not capture.update(desk.pads.connected, 1 / 60) and capture.measuring
    for _ in range(10):
        desk.frame()
    assert not capture.update(desk.pads.connected, 1 / 60) and not capture.measuring


def test_the_guided_set_up_learns_unnamed_pedals_and_not_the_counter_beside_them():
    device = Reported(UNNAMED_PEDALS, "win32")
    user = SetupUser(Desk("win32", device))
    user.press(device, "1")
    user.wait(2)
    assert not user.setup.found
    for part, to in (("wheel", 0), ("wheel", 1), ("gas", 1), ("brake", 0)):
        user.sweep(device, part, to)
    assert [binding.name for _, binding in user.setup.found] == ["roll", "roll", "#2", "#3"]

    device = Reported(UNNAMED_PEDALS, "win32")
    desk = remembered(user.setup, "win32", device)
    assert_nothing_happens(desk, [1 / 60] * 30)
    device.move("gas", 0.52)
    device.move("brake", 0)
    assert desk.frame()[:3] == pytest.approx((0.5, 1, 0), abs=0.01)


def pump(desk, device, travel, dt):
    """Returns whether the throttle and the brake both followed."""
    device.move("gas", travel)
    device.move("brake", 1 - travel)
    desk.frame(dt)
    wanted = max(0.0, (travel - 0.04) / 0.96)
    return [desk.player.level("throttle"), desk.player.level("brake")] == pytest.approx([wanted] * 2, abs=0.05)


@given(st.floats(0.3, 10), st.floats(0.3, 3), st.floats(0.2, 0.8), st.sampled_from([10, 30, 60, 240]))
def test_unnamed_pedals_follow_however_they_are_pumped(pumps_a_second, force, pressing_share, frame_rate):
    device = Reported(UNNAMED_PEDALS, "win32")
    desk = Desk("win32", device)
    desk.bindings = BOUND_PEDALS
    for _ in range(10):
        desk.frame(0.03)
    for frame in range(60):
        phase = frame / frame_rate * pumps_a_second % 1
        stroke = min(phase / pressing_share, (1 - phase) / (1 - pressing_share))
        assert pump(desk, device, min(1.0, force * stroke), 1 / frame_rate)


def test_a_worn_pedal_that_never_keeps_one_reading_works():
    device = Reported(UNNAMED_PEDALS, "win32")
    chance = random.Random(0)
    desk = Desk("win32", device)
    desk.bindings = BOUND_PEDALS
    for _ in range(60):
        pump(desk, device, chance.uniform(0, 0.04), 1 / 30)
    assert pump(desk, device, 1, 1 / 30)


def test_pedals_that_are_pumped_from_the_moment_they_are_found_work_after_one_stroke():
    device = Reported(UNNAMED_PEDALS, "win32")
    desk = Desk("win32", device)
    desk.bindings = BOUND_PEDALS
    followed = [pump(desk, device, 0.5 - 0.5 * cos(tau * frame / 15), 1 / 60) for frame in range(120)]
    assert all(followed[15:])
