"""In split screen a car belongs to its pad."""

import pytest

from input.player_input import PlayerInput
from input.seating import reseat

from .reported import DUALSENSE, DUALSHOCK_4, Desk, Reported


class SplitScreen:
    def __init__(self, *devices, seated=2):
        self.desk = Desk("win32", *devices)
        self.players = [PlayerInput(self.desk.devices, pad=pad) for pad in self.desk.pads.connected[:seated]]

    def now(self, *devices):
        """Each player's device, once just these are plugged in."""
        self.desk.plugged[:] = devices
        self.desk.frame()
        reseat(self.players, self.desk.pads.connected)
        return [next((pad.raw.device for pad in player.pads), None) for player in self.players]


def pad(hid=DUALSENSE, serial=""):
    return Reported(hid, "win32", serial)


@pytest.mark.parametrize("serial", ["", "0000"])
def test_an_idle_pad_never_takes_a_car_but_a_press_does(serial):
    one, two, spare, stranger = pad(serial=serial), pad(serial=serial), pad(serial=serial), pad()
    screen = SplitScreen(one, two, spare)
    assert screen.now(two, spare) == screen.now(two, spare, stranger) == [None, two]
    two.push("Cross")
    assert screen.now(two, spare, stranger) == [None, two]
    spare.push("Cross")
    assert screen.now(two, spare, stranger) == [spare, two]


def test_pads_that_come_back_in_another_order_are_known_by_their_serial_numbers():
    screen = SplitScreen(pad(serial="a"), pad(serial="b"))
    one, two = pad(serial="a"), pad(serial="b")
    assert [screen.now(), screen.now(two), screen.now(two, one)] == [[None, None], [None, two], [one, two]]


def test_pads_with_no_serial_numbers_are_known_by_their_models_once_pressed():
    screen = SplitScreen(pad(DUALSHOCK_4), pad())
    one, two = pad(DUALSHOCK_4), pad()
    assert screen.now() == screen.now(two, one) == [None, None]
    two.push("Cross")
    assert screen.now(two, one) == [None, two]
    one.push("R2")
    assert screen.now(two, one) == [one, two]
