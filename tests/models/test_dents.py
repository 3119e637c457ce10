"""The shape of a damaged car."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.race.blows import Blow
from game.race.damage import bodywork_of
from models.cars.body import build_model
from models.cars.crush import CrushField
from models.cars.damage import ALL_POINTS, HEADLAMPS, MAX_SCRATCH, UNDAMAGED, Damage, Part
from models.cars.dentable import DentableMesh
from models.cars.parts import breakable_parts, loose_parts
from models.cars.shape import TYRE_WIDTH, CarShape
from models.cars.spec import CARS, parse_car
from models.formats.files import Source
from models.geometry.cutting import subdivided
from models.geometry.material import Material
from models.geometry.mesh import MATERIAL, box, merge, rgb
from tests import helpers

RED = rgb("#ff0000", Material.PAINT)
WORST = Damage(bytes([150] * 18 + [80] * 36), bytes([MAX_SCRATCH] * ALL_POINTS))
# The limits of what a car's file allows: length, width, height, wheelbase, track and the wheels' radius.
EXTREMES = {"stubby": (2.5, 1.3, 2.2, 1.87, 1.1, 0.5), "long": (6.0, 2.4, 0.9, 1.6, 2.2, 0.22)}
KEYS = ("length_m", "width_m", "height_m", "wheelbase_m", "track_m", "radius_m")


@cache
def car(name):
    style, _, extreme = name.partition(" ")
    text = helpers.car(style).source.text
    for key, value in zip(KEYS, EXTREMES.get(extreme, ()), strict=False):
        text = text.replace(f"\n{key} = ", f"\n{key} = {value} #")
    return parse_car(Source("car.toml", text))


@cache
def body(name):
    shape = CarShape(car(name))
    model = build_model(shape, fine=False)
    mesh = merge([model.shell, model.cabin, model.tail_lamps])
    return mesh, DentableMesh(shape, loose_parts(car(name)), mesh, mesh.smooth_normals(0.7), 0.33, marked=True)


def dented(name, damage):
    mesh, dentable = body(name)
    untouched, patches = dentable.dented(damage, RED)
    return merge([mesh.only(untouched), *(patch.mesh for patch in patches)])


def made_of(mesh, material):
    return mesh.only(mesh.colours[:, 0, MATERIAL] == material)


def test_cutting_a_closed_mesh_finer_leaves_it_closed():
    triangles, _ = subdivided(box((1.7, 0.3, 0.9), (0, 0, 0), RED, 0.6).triangles, 0.25)
    corners = [[tuple(corner) for corner in triangle] for triangle in triangles.round(5).tolist()]
    edges = {(triangle[index - 1], triangle[index]) for triangle in corners for index in range(3)}
    assert edges == {(end, start) for start, end in edges}
    assert max(np.linalg.norm(np.subtract(*edge)) for edge in edges) < 0.251


def test_a_dent_is_where_the_blow_fell_and_about_as_deep_as_the_damage_says():
    shape = CarShape(car("muscle"))
    blow = (shape.width, car("muscle").settings.body_centre, 0.0), (-1.0, 0.0, 0.0)
    door = float(shape.side(0.0)), 0.0, 0.58 * float(shape.deck(0.0))
    field = CrushField(shape, np.array([door, np.multiply(door, (-1, 1, 1)), (0.5, shape.end, 0.6)]))
    for speed, depth in ((4, 0.07), (9, 0.2)):
        struck, far_door, nose = field.crushed(bodywork_of(car("muscle")).struck(UNDAMAGED, Blow(*blow, speed))).offsets
        assert -struck[0] == pytest.approx(depth, rel=0.35) and not far_door.any() and not nose.any()


@settings(max_examples=40)
@given(st.sampled_from(CARS), st.binary(min_size=ALL_POINTS, max_size=ALL_POINTS), st.booleans())
def test_no_dent_pushes_paintwork_into_a_tyre(name, dents, worst):
    damage = WORST._replace(dents=bytes(map(min, WORST.dents, WORST.dents if worst else dents)))
    shape, radius = CarShape(car(name)), car(name).settings.wheel_radius
    axle = 0.5 * shape.settings.wheelbase
    hubs = np.array([(x, y, radius) for x in (-shape.wheel_x, shape.wheel_x) for y in (-axle, axle)])
    points = subdivided(made_of(body(name)[0], Material.PAINT).triangles, 0.33)[0].reshape(-1, 3)

    def depth_in_tyres(points, hubs):
        x, y, z = (points[:, None] - hubs).T
        return np.minimum(radius - np.hypot(y, z), 0.5 * TYRE_WIDTH - np.abs(x)).max(axis=0)

    moved = points + CrushField(shape, points).crushed(damage).offsets
    after = depth_in_tyres(moved, hubs + CrushField(shape, hubs).wheel_offsets(damage) * (1, 1, 0))
    assert (after - np.maximum(depth_in_tyres(points, hubs), 0.0)).max() < 0.03


@pytest.mark.parametrize("name", [*CARS, *(f"{style} {size}" for style in ("sports", "kart") for size in EXTREMES)])
def test_every_car_can_be_wrecked_and_each_of_its_parts_shows_it(name):
    whole, dentable = body(name)
    assert dentable.dented(UNDAMAGED, RED).untouched.all()
    wreck = dented(name, WORST._replace(broken=sum(1 << part for part in breakable_parts(car(name)))))
    before, after = (np.ptp(mesh.triangles.reshape(-1, 3), axis=0) for mesh in (whole, wreck))
    assert 0.6 * before[1] < after[1] < before[1] - 0.3 and after[0] < before[0] + 0.1
    for part in breakable_parts(car(name)):
        assert not dentable.dented(UNDAMAGED._replace(broken=1 << part), RED).untouched.all(), part.name


@pytest.mark.parametrize("name", CARS)
def test_a_lost_part_fills_the_box_that_tumbles_for_it(name):
    _, dentable = body(name)
    for part, loose in loose_parts(car(name)).items():
        size = np.ptp(dentable.piece(part).triangles.reshape(-1, 3), axis=0)
        assert size == pytest.approx(loose.size, abs=0.2), part.name


@pytest.mark.parametrize("name", CARS)
def test_a_broken_lamp_no_longer_glows_and_its_twin_still_does(name):
    def glowing(damage):
        x, y, _ = made_of(dented(name, damage), Material.LAMP).centres().T
        return set(np.sign(x[y > 0.7 * CarShape(car(name)).end]).tolist())

    assert glowing(UNDAMAGED) == {-1, 1}
    assert glowing(UNDAMAGED._replace(broken=1 << Part.LEFT_HEADLAMP)) == {1}
    assert glowing(UNDAMAGED._replace(broken=sum(1 << part for part in HEADLAMPS))) == set()
