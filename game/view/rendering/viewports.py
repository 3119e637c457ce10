"""The window's 3D views: one camera for each player, drawn directly or through a buffer."""

from math import atan, degrees, radians, tan

from panda3d.core import AntialiasAttrib, BitMask32, Camera, GraphicsOutput, NodePath, PerspectiveLens, Point3

from game.view.cameras.camera import Shot

from .picture import PostProcessor
from .quality import Quality

NEAR_PLANE = 0.2  # m
FAR_PLANE = 14_000.0  # m
MAX_ASPECT = 2.9  # A wider viewport shows less from top to bottom, rather than more from side to side.
MIN_ASPECT = 1.5  # A narrower viewport shows more from top to bottom, rather than less from side to side.
# A narrower field of view than this magnifies distant things, so they are drawn in more detail.
TELEPHOTO_ANGLE = 40.0  # degrees

Area = tuple[float, float, float, float]  # left, right, bottom, top, as shares of the window


def split(players: int) -> list[Area]:
    if players <= 2:
        return [(0.0, 1.0, 0.0, 1.0)] if players == 1 else [(0.0, 1.0, 0.5, 1.0), (0.0, 1.0, 0.0, 0.5)]
    return [(0.0, 0.5, 0.5, 1.0), (0.5, 1.0, 0.5, 1.0), (0.0, 0.5, 0.0, 0.5), (0.5, 1.0, 0.0, 0.5)]


def half_height(angle: float, aspect: float) -> float:
    """Half the height that a view of `angle` degrees shows, one metre from the eye."""
    return tan(radians(0.5 * angle)) * min(max(aspect, MIN_ASPECT), MAX_ASPECT) / aspect


class Viewports:
    def __init__(self, window: GraphicsOutput, scene: NodePath, players: int, quality: Quality) -> None:
        self._window = window
        self.post_processor = PostProcessor(window, quality.multisamples, players == 1) if quality.per_pixel else None
        self._buffer = self.post_processor.world if self.post_processor else None
        scene.set_antialias(AntialiasAttrib.M_multisample if quality.multisamples else AntialiasAttrib.M_none)
        self.areas = split(players)
        self.masks = [BitMask32.bit(index) for index in range(len(self.areas))]
        self.cameras = []
        self._regions = []
        for area, mask in zip(self.areas, self.masks, strict=True):
            camera = Camera("player", PerspectiveLens())
            camera.get_lens().set_near_far(NEAR_PLANE, FAR_PLANE)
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
        camera = self.cameras[index]
        left, right, bottom, top = self.areas[index]
        camera.set_pos(Point3(shot.position))
        camera.look_at(Point3(shot.position + shot.forward * 100.0), shot.up)
        pixels_across = (right - left) * max(1, self._window.get_x_size())
        pixels_down = (top - bottom) * max(1, self._window.get_y_size())
        aspect = pixels_across / pixels_down
        height = half_height(shot.angle(field_of_view), aspect)
        lens = camera.node().get_lens()
        lens.set_fov(degrees(2.0 * atan(height * aspect)), degrees(2.0 * atan(height)))
        lens.set_film_offset(-shift * lens.get_film_size().x, 0.0)
        zoom = min(1.0, shot.angle(field_of_view) / TELEPHOTO_ANGLE)
        camera.node().set_lod_scale(zoom**2)  # Panda3D scales the squared distance
        if self.post_processor:
            self.post_processor.set_motion_blur(shot.blur)
        return zoom

    def close(self) -> None:
        for region in self._regions:
            (self._buffer or self._window).remove_display_region(region)
        for camera in self.cameras:
            camera.remove_node()
        if self.post_processor:
            self.post_processor.close()
