"""Tells a player whose car is stuck which control resets it."""

from collections.abc import Callable

from input.bindings import Bindings
from input.player_input import PlayerInput

from .canvas import Pen
from .palette import INK, PANEL, WHITE
from .prompts import control_for

HEIGHT = 0.4  # share of the view's height from its top
TEXT_SIZE = 26
GAP = 12.0  # canvas units on each side of the key's cap
PADDING = 22.0  # canvas units at each end


def reset_control(player: PlayerInput, bindings: Bindings, key_label: Callable[[str], str]) -> str:
    return control_for("reset", player, bindings, key_label)


class ResetHint:
    def __init__(self, pen: Pen) -> None:
        self._pen = pen.group(0.5 * pen.width, HEIGHT * pen.height)
        self._control: str | None = None

    @property
    def shown(self) -> bool:
        return self._control is not None

    def show(self, control: str | None) -> None:
        """`control` is as `reset_control` gives it, or None to hide the hint."""
        if control == self._control:
            return
        self._control = control
        self._pen.clear()
        if control is None:
            return
        row = self._pen.group()
        behind = row.group()
        if control:
            x = row.text("Stuck? Press", 0, 0, TEXT_SIZE).size[0] + GAP
            cap = row.group()
            cap_width = row.text(control, x + GAP, 0, TEXT_SIZE, INK, weight="Black").size[0] + 2 * GAP
            cap.box(x, -28, cap_width, 38, WHITE, 8)
            x += cap_width + GAP
            width = x + row.text("to reset", x, 0, TEXT_SIZE).size[0]
        else:
            width = row.text("Stuck? Pause, and choose a control for Reset in the settings", 0, 0, TEXT_SIZE).size[0]
        behind.box(-PADDING, -38, width + 2 * PADDING, 58, PANEL)
        row.move(round(-0.5 * width), 0)
