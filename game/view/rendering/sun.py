"""Cascaded shadow maps, which travel with the camera."""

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

DEPTH_MARGIN = 110.0  # m either way along the light, beyond a map's own reach
CENTRE_AHEAD = 0.62  # share of its reach that a map's middle is in front of the camera
# Each map is sampled as far off the surface as its filter reaches, so that no surface shadows itself.
NORMAL_OFFSETS = (3.2, 1.7)  # texels, for the near map and the far one
SINGLE_MAP_OFFSET = 0.07  # m


class Sun:
    """With two maps, every face casts a shadow. With one, only faces turned from the sun do, which is half the work."""

    def __init__(self, scene: NodePath, to_sun: Vec3, quality: Quality, camera: NodePath) -> None:
        self._scene = scene
        self._reaches = quality.shadow_reaches
        pixels = quality.shadow_map
        self._texels = [2.0 * reach / pixels for reach in self._reaches]
        every_face = len(self._reaches) > 1
        faces = CullFaceAttrib.make(CullFaceAttrib.M_cull_none) if every_face else CullFaceAttrib.make_reverse()
        depth_only = RenderState.make(ShaderAttrib.make(shader("depth"), 10), ColorWriteAttrib.make(0), faces, 10)
        self._lights = []
        for index, reach in enumerate(self._reaches):
            light = DirectionalLight("sun")
            light.set_shadow_caster(True, pixels, pixels)
            light.set_camera_mask(CASTS_SHADOW)
            light.set_priority(-index)  # Panda3D hands the lights to the shaders in order of priority.
            light.set_lod_center(camera)
            light.get_lens().set_film_size(2.0 * reach, 2.0 * reach)
            light.get_lens().set_near_far(-DEPTH_MARGIN - reach, DEPTH_MARGIN + reach)
            light.set_initial_state(depth_only)
            self._lights.append(scene.attach_new_node(light))
            self._lights[-1].look_at(Point3(-to_sun))
            scene.set_light(self._lights[-1])
        self._axes = self._lights[0].get_quat()
        offsets = [offset * texel for offset, texel in zip(NORMAL_OFFSETS, self._texels, strict=False)]
        scene.set_shader_input("shadow_offset", (offsets[0], offsets[1]) if every_face else (SINGLE_MAP_OFFSET, 0.0))

    @property
    def painted_fade_in(self) -> tuple[float, float]:
        """The distances from the camera, in m, between which shadows painted on the ground take over from the maps."""
        return 1.25 * self._reaches[-1], 1.6 * self._reaches[-1]

    def follow(self, shot: Shot) -> None:
        for light, reach, texel in zip(self._lights, self._reaches, self._texels, strict=True):
            middle = self._axes.conjugate().xform(shot.position + shot.forward.normalized() * (CENTRE_AHEAD * reach))
            # The map moves by whole texels only, or every shadow's edge would shimmer.
            light.set_pos(self._axes.xform(Vec3(*(round(value / texel) * texel for value in middle))))

    def works(self, driver: GraphicsStateGuardian) -> bool:
        """Whether the driver has made the maps' buffers. Ask only after a frame or two have been drawn."""
        buffers = [light.node().get_shadow_buffer(driver) for light in self._lights]
        return all(isinstance(buffer, GraphicsOutput) and buffer.is_valid() for buffer in buffers)

    def close(self) -> None:
        for light in self._lights:
            self._scene.clear_light(light)
            light.node().set_shadow_caster(False)
            light.remove_node()
