"""The window's 3D views: one camera for each player, drawn directly or through a buffer."""

from math import atan, degrees, radians, tan

from panda3d.core import AntialiasAttrib, BitMask32, Camera, GraphicsOutput, NodePath, PerspectiveLens, Point3

from game.view.cameras.camera import Shot

from .picture import Picture
from .quality import Quality

NEAR, FAR = 0.2, 14_000.0  # m
WIDEST = 2.9  # aspect beyond which the view gets no wider, only shorter
NARROWEST = 1.5  # and below which it gets no narrower, only taller
LONG_LENS = 40.0  # degrees; a narrower one brings far things close, so they need their detail

Area = tuple[float, float, float, float]  # left, right, bottom, top, as shares of the window


def split(players: int) -> list[Area]:
    if players <= 2:
        return [(0.0, 1.0, 0.0, 1.0)] if players == 1 else [(0.0, 1.0, 0.5, 1.0), (0.0, 1.0, 0.0, 0.5)]
    return [(0.0, 0.5, 0.5, 1.0), (0.5, 1.0, 0.5, 1.0), (0.0, 0.5, 0.0, 0.5), (0.5, 1.0, 0.0, 0.5)]


def half_height(angle: float, aspect: float) -> float:
    """Of a view of `angle` degrees, one metre from the eye."""
    return tan(radians(0.5 * angle)) * min(max(aspect, NARROWEST), WIDEST) / aspect


class Viewports:
    def __init__(self, window: GraphicsOutput, scene: NodePath, players: int, quality: Quality) -> None:
        self._window = window
        self.picture = Picture(window, quality.multisamples, players == 1) if quality.per_pixel else None
        self._buffer = self.picture.world if self.picture else None
        scene.set_antialias(AntialiasAttrib.M_multisample if quality.multisamples else AntialiasAttrib.M_none)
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
        if self.picture:
            self.picture.smear(shot.blur)
        return zoom

    def close(self) -> None:
        for region in self._regions:
            (self._buffer or self._window).remove_display_region(region)
        for camera in self.cameras:
            camera.remove_node()
        if self.picture:
            self.picture.close()
