"""The window's 3D views: one camera for each player, drawn directly or through a multisampled buffer."""

from math import atan, degrees, radians, tan

import numpy as np
from panda3d.core import (
    AntialiasAttrib,
    BitMask32,
    Camera,
    CardMaker,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    OrthographicLens,
    PerspectiveLens,
    Point3,
    Texture,
    WindowProperties,
)

from .camera import Shot

NEAR, FAR = 0.2, 14_000.0  # m
WIDEST = 2.9  # aspect beyond which the view gets no wider, only shorter
NARROWEST = 1.5  # and below which it gets no narrower, only taller
LONG_LENS = 40.0  # degrees; a narrower one brings far things close, so they need their detail
# Where Panda3D falls back to another kind of buffer, the window can stop being drawn.
ONLY_FBO = GraphicsPipe.BF_refuse_window | GraphicsPipe.BF_refuse_parasite | GraphicsPipe.BF_size_track_host

Area = tuple[float, float, float, float]  # left, right, bottom, top, as shares of the window


def split(players: int) -> list[Area]:
    if players <= 2:
        return [(0.0, 1.0, 0.0, 1.0)] if players == 1 else [(0.0, 1.0, 0.5, 1.0), (0.0, 1.0, 0.0, 0.5)]
    return [(0.0, 0.5, 0.5, 1.0), (0.5, 1.0, 0.5, 1.0), (0.0, 0.5, 0.0, 0.5), (0.5, 1.0, 0.0, 0.5)]


def half_height(angle: float, aspect: float) -> float:
    """Of a view of `angle` degrees, one metre from the eye."""
    return tan(radians(0.5 * angle)) * min(max(aspect, NARROWEST), WIDEST) / aspect


class Viewports:
    def __init__(self, window: GraphicsOutput, scene: NodePath, players: int, multisamples: int) -> None:
        self._window = window
        self._buffer = self._multisampled(multisamples) if multisamples else None
        scene.set_antialias(AntialiasAttrib.M_multisample if self._buffer else AntialiasAttrib.M_none)
        self.areas = split(players)
        self.masks = [BitMask32.bit(index) for index in range(len(self.areas))]
        self.cameras, self._regions = [], []
        for area, mask in zip(self.areas, self.masks, strict=True):
            camera = Camera("player", PerspectiveLens())
            camera.get_lens().set_near_far(NEAR, FAR)
            camera.set_camera_mask(mask)
            self.cameras.append(scene.attach_new_node(camera))
            self._regions.append((self._buffer or window).make_display_region(*area))
            self._regions[-1].set_camera(self.cameras[-1])
            # Panda3D leaves the last region's scissor on as it resolves the samples, which blacks out the others.
            self._regions[-1].set_scissor_enabled(False)

    def _multisampled(self, samples: int) -> GraphicsOutput | None:
        """A buffer rather than a multisampled window, so that quality can change without reopening it."""
        wanted, picture = FrameBufferProperties(), Texture()
        # Before OpenGL 4.4, samples resolve only into the very same format. Panda3D keeps them as RGBA whatever is
        # asked, and leaves the depth's size to the driver unless there is a stencil.
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.set_depth_bits(24)
        wanted.set_stencil_bits(8)
        wanted.set_multisamples(samples)
        window, size = self._window, WindowProperties(size=(0, 0))
        buffer = window.get_engine().make_output(
            window.get_pipe(), "multisampled", window.get_child_sort(), wanted, size, ONLY_FBO, window.get_gsg(), window
        )
        if not buffer:
            return None
        buffer.add_render_texture(picture, GraphicsOutput.RTM_bind_or_copy)
        card = CardMaker("picture")
        card.set_frame_fullscreen_quad()
        screen = NodePath("screen")
        screen.attach_new_node(card.generate()).set_texture(picture)
        lens = OrthographicLens()
        lens.set_film_size(2, 2)
        lens.set_near_far(-1, 1)
        self._picture = self._window.make_display_region()
        self._picture.set_camera(screen.attach_new_node(Camera("screen", lens)))
        return buffer

    def buffer_works(self) -> bool:
        """Whether a picture has come through the multisampled buffer. It waits for the card, so ask seldom."""
        if not (self._buffer and self._buffer.is_valid()):
            return False
        picture = self._buffer.get_texture()
        if not self._window.get_engine().extract_texture_data(picture, self._window.get_gsg()):
            return False
        lit = bool(np.asarray(picture.get_ram_image_as("RGB")).any())
        picture.clear_ram_image()
        return lit

    def aim(self, index: int, shot: Shot, field_of_view: float, shift: float = 0.0) -> float:
        """`field_of_view` is the player's setting. `shift` moves the picture right by that share of its width.

        Returns the zoom: the share of its true distance at which a thing seems to be.
        """
        camera, (left, right, bottom, top) = self.cameras[index], self.areas[index]
        camera.set_pos(Point3(shot.position))
        camera.look_at(Point3(shot.position + shot.forward * 100.0), shot.up)
        aspect = (
            (right - left) * max(1, self._window.get_x_size()) / ((top - bottom) * max(1, self._window.get_y_size()))
        )
        height = half_height(shot.angle(field_of_view), aspect)
        lens = camera.node().get_lens()
        lens.set_fov(degrees(2.0 * atan(height * aspect)), degrees(2.0 * atan(height)))
        lens.set_film_offset(-shift * lens.get_film_size().x, 0.0)
        zoom = min(1.0, shot.angle(field_of_view) / LONG_LENS)
        camera.node().set_lod_scale(zoom**2)  # Panda3D scales the squared distance
        return zoom

    def close(self) -> None:
        for region in self._regions:
            (self._buffer or self._window).remove_display_region(region)
        for camera in self.cameras:
            camera.remove_node()
        if self._buffer:
            self._window.remove_display_region(self._picture)
            self._window.get_engine().remove_window(self._buffer)
