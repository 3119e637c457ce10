from math import radians, tan
from unittest.mock import Mock

import pytest
from panda3d.core import NodePath, Vec3

from game.view.cameras.camera import CameraRig
from game.view.cameras.obstacles import Obstacles
from game.view.cameras.trackside import FRAMED_HEIGHT, Trackside, orbit
from game.view.rendering.quality import LOW
from game.view.rendering.viewports import Viewports
from tests import helpers

from .test_camera import STILL


def aimed(shot, field_of_view):
    """The real lens's degrees from top to bottom, and the scale of the distances that choose the detail."""
    viewports = Viewports(Mock(get_x_size=lambda: 1280, get_y_size=lambda: 720), NodePath("scene"), 1, LOW)
    viewports.aim(0, shot, field_of_view)
    camera = viewports.cameras[0].node()
    return camera.get_lens().get_vfov(), camera.get_lod_scale()


def from_a_post(metres_away):
    posts = Trackside(helpers.track("tiny").road)
    post = posts.watch(STILL, 0.0).position
    return posts.watch(STILL._replace(x=post.x + metres_away, y=post.y, z=post.z), 0.0)


@pytest.mark.parametrize("field_of_view", [36, 84])
def test_a_trackside_camera_zooms_to_hold_the_car_whatever_the_setting(field_of_view):
    for distance in (20, 50, 120):
        angle, _ = aimed(from_a_post(distance), field_of_view)
        assert 2 * distance * tan(radians(angle / 2)) == pytest.approx(FRAMED_HEIGHT, rel=0.01)


@pytest.mark.parametrize("field_of_view", [36, 84])
def test_a_car_that_looks_as_big_is_drawn_in_as_much_detail(field_of_view):
    near, far = (distance * aimed(from_a_post(distance), field_of_view)[1] ** 0.5 for distance in (50, 120))
    assert near == pytest.approx(far, rel=0.02) and far < 25


def test_only_the_drivers_cameras_follow_the_setting():
    nothing = Obstacles([])
    for shot in (orbit(STILL, 0.0, 0.0, nothing), from_a_post(3)):
        assert aimed(shot, 36) == aimed(shot, 84)
    chase = CameraRig(nothing).follow_car(STILL, 0.02, "chase", Vec3.zero())
    assert [aimed(chase, setting)[0] for setting in (36, 84)] == pytest.approx([36, 84])
