"""The few ways a thing is drawn, and the order in which they are."""

from enum import IntEnum
from pathlib import Path

from panda3d.core import BitMask32, CullBinManager, NodePath, Shader, TransparencyAttrib

CASTS_SHADOW = BitMask32.bit(10)  # the shadow camera's mask; bits 0 to 3 are the players' cameras
EVERY_CAMERA = BitMask32.lower_on(16)


class Layer(IntEnum):
    """What hides most goes first: a hidden pixel costs a software renderer a seventh of a drawn one."""

    BODIES = 0
    ROAD = 1
    SCENERY = 2
    LAND = 3
    SKY = 4
    MARKINGS = 5
    SHADOWS = 6
    GHOST = 7
    PARTICLES = 8


def place_in(path: NodePath, layer: Layer) -> None:
    _place(path, layer.name, 2 * layer, nearest_first=layer < Layer.SKY)


def place_after(path: NodePath, layer: Layer) -> None:
    _place(path, f"after {layer.name}", 2 * layer + 1, nearest_first=False)


def _place(path: NodePath, name: str, order: int, nearest_first: bool) -> None:
    bins = CullBinManager.get_global_ptr()
    if bins.find_bin(name) < 0:
        bins.add_bin(name, CullBinManager.BT_front_to_back if nearest_first else CullBinManager.BT_unsorted, order)
    path.set_bin(name, 0)


_shaders: dict[tuple[str, bool], Shader] = {}


def shader(kind: str, shadows: bool = False) -> Shader:
    if (kind, shadows) not in _shaders:
        _shaders[kind, shadows] = _make_shader(kind, shadows)
    return _shaders[kind, shadows]


def shaders_work(shadows: bool) -> bool:
    """As far as the driver has been given them. Panda3D draws with the fixed pipeline in place of one that fails."""
    return not any(made.get_error_flag() for (_, cast), made in _shaders.copy().items() if cast == shadows)


def _make_shader(kind: str, shadows: bool) -> Shader:
    header = "#version 120\n" + "".join(f"#define {name}\n" for name in kind.split() + ["SHADOWS"] * shadows)
    vertex, fragment = (
        header + Path(__file__).with_name(f"{stage}.glsl").read_text("utf-8") for stage in ("vertex", "fragment")
    )
    return Shader.make(Shader.SL_GLSL, vertex, fragment)


def add_layer(parent: NodePath, layer: Layer, kind: str) -> NodePath:
    path = parent.attach_new_node(layer.name)
    place_in(path, layer)
    path.set_shader(shader(kind))
    if kind in ("DECAL", "PARTICLE"):
        path.set_transparency(TransparencyAttrib.M_alpha)
        path.set_depth_write(False)
    if kind in ("DECAL", "PARTICLE", "SKY"):
        path.hide(CASTS_SHADOW)
    return path
