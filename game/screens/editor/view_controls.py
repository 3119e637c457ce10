"""Pans, orbits and zooms the editor's view, by held keys, the wheel and a pad."""

from collections.abc import Set

from game.editor.view.pointer import Pointer
from game.editor.view.workbench import PANEL_WIDTH, Workbench
from input.keyboard import COMMAND_KEYS

PAN_SPEED = 700.0  # canvas units a second
ORBIT_RATE = 1.6  # rad/s
KEY_ZOOM_RATE = 6.0  # mouse wheel notches a second
ZOOM_PER_NOTCH = 1.2  # magnification
# A pad's cursor pans the view when it is this close to the edge of the screen.
EDGE_PAN_MARGIN = 24.0  # canvas units


def move_view(bench: Workbench, held: Set[str], pointer: Pointer, dt: float) -> None:
    def axis(less: str, more: str) -> float:
        if held & COMMAND_KEYS or (less in held) == (more in held):
            return 0.0
        return dt if more in held else -dt

    right, up = PAN_SPEED * axis("a", "d"), PAN_SPEED * axis("s", "w")
    x, y = pointer.spot
    width, height = bench.camera.screen
    if not pointer.orbiting:
        if not EDGE_PAN_MARGIN < x < width - EDGE_PAN_MARGIN:
            right += pointer.push[0]
        if not 1.0 < y < height - EDGE_PAN_MARGIN:  # the top margin is thin, since the toolbar is there
            up -= pointer.push[1]
    if right or up:
        bench.camera = bench.camera.panned_on_screen(right, up)
    if turn := axis("e", "q"):
        bench.camera = bench.camera.orbited(ORBIT_RATE * turn, 0.0)
    if notches := pointer.zoom + KEY_ZOOM_RATE * axis("z", "x"):
        towards = pointer.spot if bench.is_in_view(pointer.spot) else (0.5 * (width - PANEL_WIDTH), 0.5 * height)
        bench.camera = bench.camera.zoomed(ZOOM_PER_NOTCH**notches, towards)
