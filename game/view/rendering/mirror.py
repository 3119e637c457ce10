"""A rear-view mirror at the top of a player's view."""

from panda3d.core import (
    BitMask32,
    Camera,
    ColorWriteAttrib,
    CullFaceAttrib,
    GraphicsOutput,
    NodePath,
    PerspectiveLens,
    Quat,
    RenderState,
    Vec3,
)

from game.view.cameras.camera import rotation
from physics.settings import VehicleSettings
from physics.snapshot import CarState

from .layers import MIRRORS
from .viewports import FAR, Area

TOP, HEIGHT, ASPECT = 0.03, 0.105, 4.0  # shares of the view's height; and its width over its own height
ANGLE = 52.0  # degrees from side to side
DETAIL = 0.5  # times as far as the view ahead shows it


def mirror_box(width: float, height: float) -> tuple[float, float, float, float]:
    """Its left, top, width and height, within a view of that size."""
    tall = HEIGHT * min(height, 0.6 * width)
    return 0.5 * (width - ASPECT * tall), TOP * height, ASPECT * tall, tall


class Mirror:
    def __init__(self, window: GraphicsOutput, scene: NodePath, viewport: int, area: Area) -> None:
        self._window, self._area = window, area
        lens = PerspectiveLens()
        lens.set_fov(ANGLE)
        lens.set_aspect_ratio(ASPECT)
        lens.set_near_far(0.3, FAR)
        camera = Camera("mirror", lens)
        camera.set_camera_mask(BitMask32.bit(MIRRORS + viewport))
        camera.set_lod_scale(DETAIL**-2)
        # Turned left for right, so the faces wind the other way; and what says "bloom" must not reach the window.
        camera.set_initial_state(
            RenderState.make(CullFaceAttrib.make_reverse(), ColorWriteAttrib.make(ColorWriteAttrib.C_rgb))
        )
        self._camera = scene.attach_new_node(camera)
        self._camera.set_sx(-1.0)
        self._region = window.make_display_region()
        self._region.set_sort(5)  # after the world, and before the HUD
        self._region.set_clear_depth_active(True)
        self._region.set_camera(self._camera)

    def update(self, car: CarState | None, build: VehicleSettings) -> None:
        self._region.set_active(bool(car))
        if not car:
            return
        (left, right, bottom, top), (across, down) = self._area, (max(1, pixels) for pixels in self._window.get_size())
        x, y, width, height = mirror_box((right - left) * across, (top - bottom) * down)
        self._region.set_dimensions(
            left + x / across, left + (x + width) / across, top - (y + height) / down, top - y / down
        )
        turned = rotation(car)
        tail = Vec3(0.0, build.body_centre - 0.5 * build.size[1], 0.85 * build.size[2] - build.centre_height)
        self._camera.set_pos_quat(Vec3(car.x, car.y, car.z) + turned.xform(tail), Quat(0.0, 0.0, 0.0, 1.0) * turned)

    def close(self) -> None:
        self._window.remove_display_region(self._region)
        self._camera.remove_node()
