"""The guided set-up, and bindings that were saved before there was one."""

import json
from contextlib import closing

import pytest

from game.saves.settings import SettingsFile
from game.saves.storage import Storage
from game.ui.prompts import control_name
from input.binding_capture import BindingCapture, rests_now
from input.bindings import DEFAULTS, Binding
from input.pad_setup import SKIP_AFTER_SECONDS, PadSetup

from .reported import CLONE, DUALSENSE, PEDALS, WHEEL, Desk, Hid, Reported


class SetupUser:
    """Goes through the guided set-up of the first pad, as a player would."""

    def __init__(self, desk):
        self.desk = desk
        self.setup = PadSetup(desk.pads.connected[0])
        self.wait(1)

    def wait(self, seconds=0.05):
        for _ in range(round(seconds * 60)):
            self.desk.frame()
            self.setup.update(self.desk.pads.connected, 1 / 60)

    def sweep(self, device, part, to):
        rest = device.hid.axes[part][2]
        for share in (0.1, 0.4, 0.7, 1, 0.7, 0.4, 0.25, 0.1, 0):
            if part in device.hid.buttons.split():
                device.set_button(device.hid.buttons.split().index(part), share > 0)
            device.move(part, rest + share * (to - rest))
            self.wait()

    def press(self, device, *labels):
        for label in labels:
            for down in (True, False):
                device.push(label, down)
                self.wait()


def remembered(setup, system, *devices):
    """The desk as it is at the game's next start, with what `setup` learnt saved."""
    with closing(Storage()) as storage:
        SettingsFile(storage).set(pads=setup.learnt())
    return reopened(system, *devices)


def reopened(system, *devices):
    with closing(Storage()) as storage:
        settings = SettingsFile(storage).value
    assert not storage.notices
    desk = Desk(system, *devices)
    desk.bindings = settings.bindings
    desk.pads.configure(settings.pads, settings.bindings)
    return desk


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_an_unlisted_pad_is_offered_it_once_and_then_drives(system):
    device = Reported(CLONE, system)
    desk = Desk(system, device)
    device.push("Cross")
    desk.frame()
    assert desk.pads.pad_needing_setup and not desk.devices.moves
    device.push("Cross", False)
    user = SetupUser(desk)
    user.press(device, "Cross")
    for part, to in (("lx", 0), ("lx", 1), ("R2", 1), ("L2", 1)):
        user.sweep(device, part, to)
    user.press(device, "Cross", "Cross", "Circle", "Options")  # The second Cross is ignored, as it is taken.
    assert not user.setup.finished
    user.wait(SKIP_AFTER_SECONDS + 0.1)
    assert user.setup.finished

    device = Reported(CLONE, system)
    desk = remembered(user.setup, system, device)
    for part, share in (("R2", 0.52), ("lx", 0), ("ry", 1), ("rx", 1)):
        device.move(part, share)
    device.push("Cross")
    device.point("down")
    assert desk.frame()[:4] == pytest.approx((0.5, 0, 1, 1), abs=0.01)
    assert sorted(desk.devices.moves) == ["accept", "down", "left"] and not desk.pads.pad_needing_setup


def test_a_wheel_with_pedals_on_their_own_plug():
    def plug():
        rim = WHEEL._replace(axes={"wheel": WHEEL.axes["wheel"]})
        return Reported(rim, "win32"), Reported(Hid((0x1234, 3), PEDALS, "", "joystick", name="Pedals"), "win32")

    wheel, pedals = plug()
    user = SetupUser(Desk("win32", wheel, pedals))
    user.press(wheel, "1")
    for device, part, to in ((wheel, "wheel", 0.25), (wheel, "wheel", 0.75), (pedals, "gas", 0), (pedals, "brake", 0)):
        user.sweep(device, part, to)
    user.press(wheel, *"123456")
    assert user.setup.finished

    wheel, pedals = plug()
    desk = remembered(user.setup, "win32", pedals, wheel)
    wheel.move("wheel", 0.25)
    pedals.move("gas", 0.48)
    wheel.push("5")
    controls = desk.frame()
    assert controls[:3] == pytest.approx((0.5, 0, 1), abs=0.01) and controls.shifts_up == 1
    wheel.move("wheel", 0.5125)
    assert desk.frame().steer == pytest.approx(-0.05, abs=0.001)  # no dead zone


def test_rebinding_finds_the_standard_control_and_else_the_raw_one():
    device = Reported(DUALSENSE, "win32")
    desk = Desk("win32", device)

    def captured(*acts):
        capture = BindingCapture(rests_now(desk.pads.connected))
        for act in acts:
            act()
            desk.frame()
            if found := capture.update(desk.pads.connected, 1 / 60):
                return found[1]
        return None

    assert captured(lambda: device.set_button(6, True), lambda: device.push("L2")) == Binding("pad", "left_trigger")
    stick = captured(lambda: device.move("rx", 1), lambda: device.move("rx", 0.5))
    assert stick == Binding("axis", "left_trigger", 0.502, 1.0, device.name)
    assert captured(lambda: device.push("Touch"), lambda: device.push("Touch", False)).name == "#13"


def saved_by_0_2_0(home, **slots):
    def binding(kind, name, rest=0.0, full=1.0, device=""):
        return {"kind": kind, "name": name, "rest": rest, "full": full, "device": device}

    home.mkdir()
    rebound = {action: [binding("key", "k"), None, binding(*slot)] for action, slot in slots.items()}
    (home / "settings.json").write_text(json.dumps({"format": 1, "rebound": rebound}))


def test_saved_bindings_keep_their_physical_controls_and_saved_defaults_are_mended(home):
    saved_by_0_2_0(
        home, throttle=("axis", "right_y", 1.0, -1.0), handbrake=("button", "face_y"), brake=("axis", "left_trigger")
    )
    device = Reported(DUALSENSE, "win32")
    desk = reopened("win32", device)
    device.move("ry", 1)
    device.move("rx", 1)
    assert not any(desk.frame())
    for label in ("R2", "L2", "Triangle"):
        device.push(label)
    assert desk.frame()[:4] == (1, 1, 0, 1) and desk.bindings["brake"][2] == DEFAULTS["brake"][2]
    names = [control_name(desk.bindings[action][2], str, desk.devices.last_pad) for action in ("throttle", "handbrake")]
    assert names == ["R2", "Triangle"]


def test_a_wheel_that_was_bound_by_hand_still_drives_and_is_not_asked_about(home):
    saved_by_0_2_0(
        home, left=("axis", "roll", 0.0, -1.0, WHEEL.name), right=("axis", "roll", -2.0, -1.0, WHEEL.name),
        brake=("axis", "yaw", -1.0, 1.0, WHEEL.name),
    )  # fmt: skip
    device = Reported(WHEEL, "win32")
    desk = reopened("win32", device)
    device.move("brake", 0)
    for share, steer in ((0, 1), (0.5, 0), (1, -1)):
        device.move("wheel", share)
        assert desk.frame()[:3] == pytest.approx((0, 1, steer), abs=1e-3) and not desk.pads.pad_needing_setup
