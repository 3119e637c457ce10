from math import hypot, pi
from types import SimpleNamespace

import pytest

from input import keyboard
from input.bindings import DEFAULTS, Binding, Response, conflicts
from input.controls import Assists
from input.devices import Devices
from input.gamepad import Pads
from input.player_input import PlayerInput


@pytest.fixture
def devices(monkeypatch):
    monkeypatch.setattr(keyboard, "MIN_TAP_SECONDS", 0.0)
    return Devices(keyboard.Keyboard(), Pads(SimpleNamespace(get_devices=list)))


def frame(player_input, *events, heading=0.0):
    """Each event is a key's name, after "+" for a press or "-" for a release."""
    keys = player_input.devices.keyboard
    for event in events:
        if event[0] == "-":
            keys.release(event[1:])
        else:
            keys.press(event[1:])
    player_input.devices.next_frame(1 / 60)
    player_input.read(DEFAULTS, Response())
    return player_input.controls(Assists(), heading)


def test_the_later_key_wins_and_the_earlier_takes_over_again(devices):
    player_input = PlayerInput(devices)
    assert [frame(player_input, event).steer for event in ("+a", "+arrow_right", "-arrow_right", "-a")] == [1, -1, 1, 0]


def test_taps_shorter_than_a_frame_count(devices):
    player_input = PlayerInput(devices)
    tapped = frame(player_input, "+w", "-w", "+r", "-r", "+r", "-r")
    assert (tapped.throttle, tapped.resets) == (1, 2)
    assert (frame(player_input).throttle, frame(player_input).resets) == (0, 2)


def test_a_tap_outlasts_a_frame_that_is_shorter_than_a_tick(devices, monkeypatch):
    monkeypatch.setattr(keyboard, "MIN_TAP_SECONDS", 60.0)
    player_input = PlayerInput(devices)
    assert frame(player_input, "+w", "-w").throttle == frame(player_input).throttle == 1


def test_losing_focus_releases_everything(devices):
    player_input = PlayerInput(devices)
    frame(player_input, "+w", "+a")
    devices.keyboard.release_all()
    assert not any(frame(player_input))


def test_each_half_of_the_keyboard_drives_its_own_car(devices):
    left, right = PlayerInput(devices, half=0), PlayerInput(devices, half=1)
    assert frame(left, "+w", "+arrow_left")[:3] == (1, 0, 0) and frame(right)[:3] == (0, 0, 1)


def test_walking_is_relative_to_the_camera(devices):
    player_input = PlayerInput(devices)
    west = frame(player_input, "+w", heading=pi / 2)
    assert (west.walk_x, west.walk_y) == pytest.approx((-1, 0))
    diagonal = frame(player_input, "+d")
    assert diagonal.walk_x == pytest.approx(diagonal.walk_y)
    assert hypot(diagonal.walk_x, diagonal.walk_y) == pytest.approx(1)


def test_a_held_arrow_repeats_in_menus_but_enter_does_not(devices):
    devices.keyboard.press("arrow_down")
    devices.keyboard.press("enter")
    moves = []
    for _ in range(60):
        devices.next_frame(1 / 60)
        moves += devices.moves
    assert moves.count("accept") == 1 and 5 < moves.count("down") < 10


def test_alt_and_enter_select_nothing(devices):
    frame(PlayerInput(devices), "+lalt", "+enter")
    assert keyboard.ALT_ENTER in devices.keyboard.pressed and not devices.moves
    frame(PlayerInput(devices), "-lalt", "-enter", "+enter")
    assert devices.moves == ["accept"]


def test_the_dead_zone_hides_drift_and_costs_no_range():
    assert Response(0.1)(0.046) == 0 and Response(0.1)(1.0) == 1
    assert Response(0, 1, 2)(0.5) == 0.25 and Response(0, 2, 1)(0.5) == 1


def test_conflicts_are_found_and_the_defaults_have_none():
    assert conflicts(DEFAULTS) == {}
    clashing = {**DEFAULTS, "reset": (Binding("key", "w"), None, None)}
    assert conflicts(clashing) == {("reset", 0): "throttle", ("throttle", 0): "reset"}
