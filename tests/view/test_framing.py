"""What a player can see of their own car, of the one ahead, and of the corner."""

from math import cos, radians, sin

import numpy as np
import pytest
from panda3d.core import NodePath, Vec3

from game.view.cameras.camera import CameraRig
from game.view.cameras.obstacles import Obstacles
from game.view.cars.car_view import CarView
from game.view.effects.dirt import Dirt
from game.view.rendering.quality import LOW
from game.view.rendering.viewports import half_height
from models.cars.body import build_model
from models.cars.cockpit import build_cockpit
from models.cars.shape import CarShape
from models.cars.spec import CARS, parse_car
from models.formats.files import Source
from models.geometry.mesh import merge
from models.scenery.themes import THEMES
from physics.tyres import GRAVEL, SURFACES
from tests import helpers

from .test_camera import STILL


@pytest.fixture(params=[*CARS, "tall"])
def car(request):
    if request.param != "tall":
        return helpers.car(request.param)
    return parse_car(Source("van.toml", helpers.car("hatchback").source.text.replace("1.42", "2.2")))


def parked(car, **changes):
    """A state with the middle of the car's body over the origin, which is where its model has it."""
    return STILL._replace(y=-car.settings.body_centre, z=car.settings.centre_height, **changes)


def shot_of(car, view="chase", traffic=(), shake=0.0, eye=Vec3(0.0), **changes):  # noqa: B008
    rig = CameraRig(Obstacles([], floor=True))
    rig.settings = car.settings
    rig.traffic = traffic
    return [rig.follow_car(parked(car, **changes), 0.05, view, eye, shake=shake) for _ in range(60)][-1]


def share_seen(mesh, eye, points):
    """The share of `points` that `mesh` does not hide. Rays stop at the 14 m limit of `Obstacles`, past the car."""
    solid = Obstacles([mesh.triangles])
    lines = [Vec3(*point) - eye for point in points]
    return np.mean([solid.clear_share(eye, eye + line * min(1.0, 13.9 / line.length())) == 1.0 for line in lines])


def body_of(car):
    model = build_model(CarShape(car), fine=False)
    return merge([model.shell, model.cabin, model.tail_lamps])


def test_the_chase_camera_sees_both_rear_tyres_meet_the_road(car):
    shape = CarShape(car)
    radius = car.settings.wheel_radius
    treads = [
        (side * shape.wheel_x + across, -0.5 * car.settings.wheelbase - radius * sin(angle), radius * (1 - cos(angle)))
        for side in (-1, 1)
        for across in (-0.1, 0.0, 0.1)
        for angle in (0.5, 0.8, 1.1)
    ]
    assert share_seen(body_of(car), shot_of(car).position, treads) > 0.9


@pytest.mark.parametrize("gap", [3.0, 6.0, 12.0])
def test_most_of_the_car_ahead_shows_over_the_roof(car, gap):
    tail = 0.5 * car.body.length_m + gap
    eye = shot_of(car, traffic=[parked(car)._replace(y=tail + 0.5 * car.body.length_m)]).position
    points = [(0.0, tail, z) for z in np.linspace(0.3, car.body.height_m, 10)]
    assert share_seen(body_of(car), eye, points) >= 0.7


@pytest.mark.parametrize("aspect", [0.75, 4 / 3, 16 / 9, 32 / 9])
def test_the_driver_sees_round_a_corner_in_any_shape_of_window(car, aspect):
    cockpit = build_cockpit(CarShape(car))
    eye = Vec3(*cockpit.eye)
    bearings = np.radians(np.arange(-40, 41, 2))
    road = [(eye.x - 25 * sin(bearing), eye.y + 25 * cos(bearing), 0.5) for bearing in bearings]
    assert share_seen(merge([cockpit.interior, cockpit.wheel.moved(*cockpit.wheel_at)]), eye, road) > 0.9
    shot = shot_of(car, "cockpit", speed=15.0, steer=car.settings.steering.lock(15.0))
    turned = np.arctan2(-shot.forward.x, shot.forward.y)
    half_width = np.arctan(half_height(52, aspect) * aspect)
    assert turned + half_width > radians(48)


def test_speed_widens_and_blurs_the_view_and_one_setting_stills_it():
    car = helpers.car("racer")
    brisk, flat_out, stilled = (
        shot_of(car, speed=speed, shake=shake) for speed, shake in ((40, 0.6), (70, 0.6), (70, 0))
    )
    assert flat_out.widening > 2 * brisk.widening and flat_out.blur > 3 * brisk.blur > 0
    assert stilled.blur == 0 and stilled.forward.x == 0 and flat_out.forward.x != 0


def test_the_needles_follow_the_revs_and_the_speed():
    car = helpers.car("muscle")
    view = CarView(NodePath("bodies"), NodePath("shadows"), car, "#ff0000", LOW)
    view.set_view(1, "cockpit")
    angles = []
    for rpm, speed in ((800, 0), (6000, 0), (6000, 50)):
        view.inside.update(STILL._replace(rpm=rpm, speed=speed))
        angles.append([needle.get_r() for needle in view.inside.needles])
    assert (np.diff(angles, axis=0) > 100).tolist() == [[True, False], [False, True]]


def test_dirt_gathers_only_on_loose_ground():
    dirt = Dirt(NodePath("car"), THEMES["forest"])
    driving = STILL._replace(speed=20.0)
    dirt.gather(driving, 10.0)
    assert dirt.amount == 0
    dirt.gather(driving._replace(left_surface=SURFACES.index(GRAVEL)), 10.0)
    assert 0.1 < dirt.amount < 0.5
