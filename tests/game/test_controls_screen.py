from unittest.mock import Mock

import pytest

from game.saves.settings import Settings
from game.screens.options.controls import ControlsScreen
from input.bindings import ACTIONS


@pytest.mark.parametrize("move", ["down", "up", "right"])
def test_a_move_in_the_frame_that_began_a_rebinding_does_not_change_what_is_rebound(move):
    ui = Mock()
    ui.devices.pads.connected = []
    ui.devices.last_pad = None
    screen = ControlsScreen(ui, Mock(value=Settings()))
    screen.focus = last_action = len(ACTIONS) - 1
    screen.move("accept")
    screen.move(move)
    assert (screen.focus, screen._column) == (last_action, 0)
