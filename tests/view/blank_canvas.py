"""A canvas with no window."""

from unittest.mock import Mock

from panda3d.core import NodePath

from game.ui.canvas import Canvas


def blank_canvas():
    canvas = Canvas(Mock(), Mock(get_top=lambda: NodePath("render2d")))
    canvas.resize((960, 720))
    return canvas
