"""A device that is merely plugged in does nothing."""

from hypothesis import given
from hypothesis import strategies as st

from input.bindings import DEFAULTS, Binding
from input.player_input import PlayerInput

from .reported import CLONE, DUALSENSE, WHEEL, XBOX_SERIES, Desk, Reported

SHARES = st.floats(0.02, 0.98)


@given(st.sampled_from([DUALSENSE, XBOX_SERIES, CLONE, WHEEL]), st.lists(SHARES, min_size=6, max_size=6), st.randoms())
def test_wherever_its_controls_rest_and_however_they_tremble(hid, rests, chance):
    resting = dict(zip(hid.axes, rests, strict=False))
    device = Reported(hid, "darwin", **resting)
    device.push(hid.buttons.split()[1])
    device.point("down")
    desk = Desk("darwin", device)
    desk.bindings = DEFAULTS | {"throttle": (Binding("axis", "z", 1, -1, WHEEL.name), None, DEFAULTS["throttle"][2])}
    for _ in range(40):
        for part, rest in resting.items():
            device.move(part, rest + chance.uniform(-0.02, 0.02))
        assert not any(desk.frame()) and not desk.devices.moves
    assert not desk.devices.last_pad and not desk.pads.pad_needing_setup


def test_each_control_wakes_by_itself_and_stays_awake():
    device = Reported(DUALSENSE, "win32", lx=1.0)
    desk = Desk("win32", device)
    device.push("R2")
    assert [desk.frame()[:3] for _ in range(100)][-1] == (1, 0, 0)
    desk.player = PlayerInput(desk.devices)  # a race begins with the trigger still held
    assert desk.frame().throttle == 1
    for share, steer in ((0.5, 0), (1.0, -1)):
        device.move("lx", share)
        assert desk.frame().steer == steer


def test_a_first_report_is_where_it_rests_and_a_jump_on_the_next_is_not_a_person():
    device = Reported(WHEEL, "win32", gas=0.5, brake=0.5)
    for state in (*device.axes, *device.buttons):
        state.known = False
    desk = Desk("win32", device)
    device.push("1")
    for state in (*device.axes, *device.buttons):
        state.known = True
    desk.frame()
    assert not desk.pads.connected[0].readings
    device.move("gas", 1)
    device.move("brake", 1)
    desk.frame()
    assert not desk.pads.pad_needing_setup
    device.move("gas", 0.3)
    desk.frame()
    assert desk.pads.pad_needing_setup


def test_an_unlisted_pads_right_stick_never_becomes_its_pedals():
    device = Reported(CLONE, "win32")
    desk = Desk("win32", device)
    for share in (1.0, 0.5):
        device.move("rx", share)
        device.move("ry", share)
        assert desk.frame()[:2] == (0, 0)
