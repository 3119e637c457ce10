"""Cast shadows: a shadow map that travels with the camera."""

from panda3d.core import (
    ColorWriteAttrib,
    CullFaceAttrib,
    DirectionalLight,
    GraphicsOutput,
    GraphicsStateGuardian,
    NodePath,
    Point3,
    RenderState,
    Shader,
    ShaderAttrib,
    Vec3,
)

from .camera import Shot
from .materials import CASTS_SHADOW

RANGE = 62.0  # m from the middle of the map to its edge
DEPTH = 130.0  # m either way along the light
FINE_ENOUGH_FOR_CARS = 4096  # pixels; in a coarser map their shadows are blotchy
_VERTEX = "#version 120\nuniform mat4 p3d_ModelViewProjectionMatrix; attribute vec4 p3d_Vertex;\n"
_VERTEX += "void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }"
_FRAGMENT = "#version 120\nvoid main() { gl_FragColor = vec4(1.0); }"


class Sun:
    def __init__(self, scene: NodePath, to_sun: Vec3, pixels: int) -> None:
        self._scene, self._texel = scene, 2.0 * RANGE / pixels
        light = DirectionalLight("sun")
        light.set_shadow_caster(True, pixels, pixels)
        light.set_camera_mask(CASTS_SHADOW)
        light.get_lens().set_film_size(2.0 * RANGE, 2.0 * RANGE)
        light.get_lens().set_near_far(-DEPTH, DEPTH)
        self._shader = Shader.make(Shader.SL_GLSL, _VERTEX, _FRAGMENT)
        depth_only = ShaderAttrib.make(self._shader, 10)
        # Only faces turned from the sun are drawn, so a sunlit one never shadows itself.
        light.set_initial_state(
            RenderState.make(depth_only, ColorWriteAttrib.make(0), CullFaceAttrib.make_reverse(), 10)
        )
        self._light = scene.attach_new_node(light)
        self._light.look_at(Point3(-to_sun))
        self._axes = self._light.get_quat()
        scene.set_light(self._light)

    def follow(self, shot: Shot) -> None:
        middle = self._axes.conjugate().xform(shot.position + shot.forward.normalized() * (0.6 * RANGE))
        # Whole texels only, or every shadow's edge would crawl.
        snapped = Vec3(*(round(value / self._texel) * self._texel for value in middle))
        self._light.set_pos(self._axes.xform(snapped))

    def works(self, driver: GraphicsStateGuardian) -> bool:
        """Once a frame or two have been drawn."""
        buffer = self._light.node().get_shadow_buffer(driver)
        return isinstance(buffer, GraphicsOutput) and buffer.is_valid() and not self._shader.get_error_flag()

    def close(self) -> None:
        self._scene.clear_light(self._light)
        self._light.node().set_shadow_caster(False)
        self._light.remove_node()
