"""Windows gives Panda3D a pad's name in the code page of its own language."""

import locale

import pytest

from input.player_input import PlayerInput
from input.seating import reseat

from .reported import CLONE, Desk, Reported
from .test_pad_setup import SetupUser, remembered


def as_panda_gives(field):
    """A field that is decoded as UTF-8 on every read, as Panda3D's bindings do."""
    return property(lambda device: vars(device)[field].decode(), lambda device, raw: vars(device).update({field: raw}))


class CodePageDevice(Reported):
    name = as_panda_gives("name")
    serial_number = as_panda_gives("serial_number")


@pytest.mark.parametrize(
    ("code_page", "name"), [("cp1252", "Contrôleur de jeu"), ("cp1251", "Игровой"), ("cp932", "ゲーム パッド")]
)
def test_it_is_named_set_up_and_found_again(monkeypatch, code_page, name):
    monkeypatch.setattr(locale, "getencoding", lambda: code_page)

    def plug():
        return CodePageDevice(CLONE._replace(name=name.encode(code_page)), "win32", serial=name.encode(code_page))

    device = plug()
    user = SetupUser(Desk("win32", device))
    assert user.setup.pad.name == name
    user.press(device, "Cross")
    user.sweep(device, "R2", 1)  # as "steer left"

    desk = remembered(user.setup, "win32", plug())
    player = PlayerInput(desk.devices, pad=desk.pads.connected[0])
    desk.plugged[0] = device = plug()
    desk.frame()
    reseat([player], desk.pads.connected)
    device.move("R2", 1)
    assert desk.frame().steer == 1 and player.pads == desk.pads.connected
