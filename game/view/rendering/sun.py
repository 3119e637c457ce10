"""Cast shadows: maps of growing reach, which travel with the camera."""

from panda3d.core import (
    ColorWriteAttrib,
    CullFaceAttrib,
    DirectionalLight,
    GraphicsOutput,
    GraphicsStateGuardian,
    NodePath,
    Point3,
    RenderState,
    ShaderAttrib,
    Vec3,
)

from game.view.cameras.camera import Shot

from .layers import CASTS_SHADOW
from .quality import Quality
from .shaders import shader

DEPTH = 110.0  # m either way along the light, beyond a map's own reach
AHEAD = 0.62  # share of its reach that a map's middle is in front of the camera
LIFTS = (3.2, 1.7)  # texels off a surface that each map is asked: as far as its softening reaches


class Sun:
    """With two maps every face casts. With one, only those turned from the sun do, which is half the work."""

    def __init__(self, scene: NodePath, to_sun: Vec3, quality: Quality, camera: NodePath) -> None:
        self._scene, self._reaches, pixels = scene, quality.shadow_reaches, quality.shadow_map
        self._texels = [2.0 * reach / pixels for reach in self._reaches]
        every_face = len(self._reaches) > 1
        faces = CullFaceAttrib.make(CullFaceAttrib.M_cull_none) if every_face else CullFaceAttrib.make_reverse()
        depth_only = RenderState.make(ShaderAttrib.make(shader("depth"), 10), ColorWriteAttrib.make(0), faces, 10)
        self._lights = []
        for index, reach in enumerate(self._reaches):
            light = DirectionalLight("sun")
            light.set_shadow_caster(True, pixels, pixels)
            light.set_camera_mask(CASTS_SHADOW)
            light.set_priority(-index)  # which is the shaders' order
            light.set_lod_center(camera)
            light.get_lens().set_film_size(2.0 * reach, 2.0 * reach)
            light.get_lens().set_near_far(-DEPTH - reach, DEPTH + reach)
            light.set_initial_state(depth_only)
            self._lights.append(scene.attach_new_node(light))
            self._lights[-1].look_at(Point3(-to_sun))
            scene.set_light(self._lights[-1])
        self._axes = self._lights[0].get_quat()
        lifts = [lift * texel for lift, texel in zip(LIFTS, self._texels, strict=False)]
        scene.set_shader_input("shadow_lift", (lifts[0], lifts[1]) if every_face else (0.07, 0.0))

    @property
    def painted_from(self) -> tuple[float, float]:
        """m from the camera over which painted shadows take over."""
        return 1.25 * self._reaches[-1], 1.6 * self._reaches[-1]

    def follow(self, shot: Shot) -> None:
        for light, reach, texel in zip(self._lights, self._reaches, self._texels, strict=True):
            middle = self._axes.conjugate().xform(shot.position + shot.forward.normalized() * (AHEAD * reach))
            # Whole texels only, or every shadow's edge would crawl.
            light.set_pos(self._axes.xform(Vec3(*(round(value / texel) * texel for value in middle))))

    def works(self, driver: GraphicsStateGuardian) -> bool:
        """Once a frame or two have been drawn."""
        buffers = [light.node().get_shadow_buffer(driver) for light in self._lights]
        return all(isinstance(buffer, GraphicsOutput) and buffer.is_valid() for buffer in buffers)

    def close(self) -> None:
        for light in self._lights:
            self._scene.clear_light(light)
            light.node().set_shadow_caster(False)
            light.remove_node()
