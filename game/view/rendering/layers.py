"""The order in which things are drawn, and which cameras see them."""

from enum import IntEnum
from typing import Final

from panda3d.core import BitMask32, ColorBlendAttrib, CullBinManager, NodePath

from .shaders import use_program

# Camera masks. Bits 0 to 3 are the players' cameras, and bits 4 to 7 are their mirrors.
FIRST_MIRROR_BIT = 4
CASTS_SHADOW = BitMask32.bit(10)  # the mask of the shadow maps' cameras
EVERY_CAMERA = BitMask32.lower_on(16)


class Layer(IntEnum):
    """The layers that hide the most are drawn first.

    In a software renderer, a hidden pixel costs a seventh as much as a drawn one.
    """

    BODIES = 0
    ROAD = 1
    SCENERY = 2
    LAND = 3
    SKY = 4
    MARKINGS = 5
    STAINS = 6
    SHADOWS = 7
    GHOST = 8
    PARTICLES = 9


def place_in(path: NodePath, layer: Layer) -> None:
    _place(path, layer.name, 2 * layer, nearest_first=layer < Layer.SKY)


def place_after(path: NodePath, layer: Layer) -> None:
    _place(path, f"after {layer.name}", 2 * layer + 1, nearest_first=False)


def _place(path: NodePath, name: str, order: int, nearest_first: bool) -> None:
    bins = CullBinManager.get_global_ptr()
    if bins.find_bin(name) < 0:
        bins.add_bin(name, CullBinManager.BT_front_to_back if nearest_first else CullBinManager.BT_unsorted, order)
    path.set_bin(name, 0)


def add_layer(parent: NodePath, layer: Layer, program: str) -> NodePath:
    """`program` is as for `use_program`."""
    path = parent.attach_new_node(layer.name)
    place_in(path, layer)
    use_program(path, program)
    if layer >= Layer.SKY:
        path.hide(CASTS_SHADOW)
    if layer > Layer.SKY:
        path.set_depth_write(False)
    if layer > Layer.MARKINGS:
        make_transparent(path)
    return path


def make_transparent(path: NodePath) -> None:
    """Blends the node with what is behind it. It adds nothing to the frame's alpha, which holds the amount of bloom."""
    add: Final = ColorBlendAttrib.M_add
    remainder: Final = ColorBlendAttrib.O_one_minus_incoming_alpha
    path.set_attrib(
        ColorBlendAttrib.make(
            add, ColorBlendAttrib.O_incoming_alpha, remainder, add, ColorBlendAttrib.O_zero, remainder
        )
    )
