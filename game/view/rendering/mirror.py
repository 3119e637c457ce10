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

from .layers import FIRST_MIRROR_BIT
from .viewports import FAR_PLANE, Area

TOP_MARGIN = 0.03  # share of the view's height
HEIGHT = 0.105  # share of the view's height
ASPECT = 4.0  # the mirror's width over its height
FIELD_OF_VIEW = 52.0  # degrees from side to side
DETAIL_RANGE_SCALE = 0.5  # In the mirror, things lose their detail at this share of the usual distance.


def mirror_box(width: float, height: float) -> tuple[float, float, float, float]:
    """Its left, top, width and height, within a view of that size."""
    tall = HEIGHT * min(height, 0.6 * width)
    return 0.5 * (width - ASPECT * tall), TOP_MARGIN * height, ASPECT * tall, tall


class Mirror:
    def __init__(self, window: GraphicsOutput, scene: NodePath, viewport: int, area: Area) -> None:
        self._window = window
        self._area = area
        lens = PerspectiveLens()
        lens.set_fov(FIELD_OF_VIEW)
        lens.set_aspect_ratio(ASPECT)
        lens.set_near_far(0.3, FAR_PLANE)
        camera = Camera("mirror", lens)
        camera.set_camera_mask(BitMask32.bit(FIRST_MIRROR_BIT + viewport))
        camera.set_lod_scale(DETAIL_RANGE_SCALE**-2)
        # The image is flipped, so faces wind the other way. Alpha holds the amount of bloom, and must not reach the
        # window.
        camera.set_initial_state(
            RenderState.make(CullFaceAttrib.make_reverse(), ColorWriteAttrib.make(ColorWriteAttrib.C_rgb))
        )
        self._camera = scene.attach_new_node(camera)
        self._camera.set_sx(-1.0)
        self._region = window.make_display_region()
        self._region.set_sort(5)  # after the world, and before the HUD
        self._region.set_clear_depth_active(True)
        self._region.set_camera(self._camera)

    def hide(self) -> None:
        self._region.set_active(False)

    def update(self, car: CarState, settings: VehicleSettings) -> None:
        self._region.set_active(True)
        left, right, bottom, top = self._area
        across, down = (max(1, pixels) for pixels in self._window.get_size())
        x, y, width, height = mirror_box((right - left) * across, (top - bottom) * down)
        self._region.set_dimensions(
            left + x / across, left + (x + width) / across, top - (y + height) / down, top - y / down
        )
        orientation = rotation(car)
        tail = Vec3(
            0.0, settings.body_centre - 0.5 * settings.size[1], 0.85 * settings.size[2] - settings.centre_height
        )
        half_turn = Quat(0.0, 0.0, 0.0, 1.0)
        self._camera.set_pos_quat(Vec3(car.x, car.y, car.z) + orientation.xform(tail), half_turn * orientation)

    def close(self) -> None:
        self._window.remove_display_region(self._region)
        self._camera.remove_node()
