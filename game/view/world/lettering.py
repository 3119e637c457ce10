"""Text on signs."""

from math import degrees

from panda3d.core import NodePath, Point3, TextFont, TextNode, Vec3, Vec4

from models.scenery.sign import Sign
from models.scenery.themes import Theme

NIGHT_BRIGHTNESS = 0.6


def add_text(parent: NodePath, sign: Sign, font: TextFont, theme: Theme) -> None:
    """Call it on the main task, which owns the font."""
    brightness = NIGHT_BRIGHTNESS if theme.time == "night" else 1.0
    text = TextNode("sign")
    text.font = font
    text.text = sign.text
    text.align = TextNode.A_center
    text.set_text_color(Vec4(Vec3(*sign.colour[:3]) * brightness, 1.0))
    size = min(sign.size, sign.max_width / max(text.get_width(), 1e-6))
    path = parent.attach_new_node(text.generate())
    path.set_pos_hpr_scale(Point3(sign.position) - (0, 0, 0.35 * size), (degrees(sign.heading), 0, 0), Vec3(size))
