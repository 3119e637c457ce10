"""The few ways a thing is drawn, and the order in which they are."""

from enum import IntEnum
from functools import cache
from pathlib import Path

from panda3d.core import BitMask32, NodePath, Shader, TransparencyAttrib

CASTS_SHADOW = BitMask32.bit(10)  # the shadow camera's mask; bits 0 to 3 are the players' cameras


class Layer(IntEnum):
    """What hides most goes first. Decals go before cars, so a shadow never darkens the car that casts it."""

    ROAD = 0
    SCENERY = 1
    LAND = 2
    MARKINGS = 3
    SHADOWS = 4
    BODIES = 5
    SKY = 6
    GHOST = 7
    PARTICLES = 8


@cache
def shader(kind: str, shadows: bool = False) -> Shader:
    header = f"#version 120\n#define {kind}\n" + "#define SHADOWS\n" * shadows
    vertex, fragment = (
        header + Path(__file__).with_name(f"{stage}.glsl").read_text("utf-8") for stage in ("vertex", "fragment")
    )
    return Shader.make(Shader.SL_GLSL, vertex, fragment)


def add_layer(parent: NodePath, layer: Layer, kind: str, shadows: bool = False) -> NodePath:
    path = parent.attach_new_node(layer.name)
    path.set_bin("fixed", layer)
    path.set_shader(shader(kind, shadows))
    if kind in ("DECAL", "PARTICLE"):
        path.set_transparency(TransparencyAttrib.M_alpha)
    if kind in ("DECAL", "PARTICLE", "SKY"):
        path.set_depth_write(False)
        path.hide(CASTS_SHADOW)
    return path
