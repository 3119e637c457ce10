"""Lets a software renderer shade the first layers on other cores while the main task still submits the rest.

Mesa's llvmpipe shades nothing until a flush, and Panda3D flushes only by showing the frame, so each would wait
for the other. A graphics card gains nothing from this, and a tiled one would lose.
"""

import ctypes
import sys

from panda3d.core import CallbackNode, NodePath, OmniBoundingVolume, PythonCallbackObject

from .layers import CASTS_SHADOW, Layer, place_after


def add_llvmpipe_flush(scene: NodePath, renderer: str) -> None:
    if "llvmpipe" not in renderer:
        return
    flush = ctypes.CDLL("opengl32" if sys.platform == "win32" else "libGL.so.1").glFlush
    # The flush after the last layer keeps the renderer busy while the next frame's Python runs. Keep the
    # `film` program out of that layer: if it is the last before a callback, the next frame's cars lose their normals.
    for layer in (Layer.ROAD, Layer.PARTICLES):
        node = CallbackNode("flush")
        node.set_draw_callback(PythonCallbackObject(lambda _: flush()))
        node.set_bounds(OmniBoundingVolume())
        path = scene.attach_new_node(node)
        path.hide(CASTS_SHADOW)
        place_after(path, layer)
