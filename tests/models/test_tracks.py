from functools import cache

import numpy as np
import pytest
from panda3d.core import Vec3

from game.view.cameras.obstacles import Obstacles
from models.cars.body import build_model
from models.cars.shape import CarShape
from models.cars.spec import CARS
from models.catalogue import CIRCUITS, FOLDER, GENERATORS, ROADS
from models.formats.files import digest
from models.geometry.mesh import merge
from models.tracks import random_track
from models.tracks.circuit import Circuit
from models.tracks.road import LEFT, RIGHT
from tests import helpers

from .layouts import AWKWARD


@pytest.fixture(params=[*CIRCUITS, *AWKWARD, "random:1"], scope="module")
def circuit(request):
    return AWKWARD[request.param]() if request.param in AWKWARD else helpers.track(request.param)


visuals = cache(lambda circuit: circuit.visuals(1.0, 3))


def across_the_road(road, count=9):
    lateral = -road.barrier[RIGHT] + np.linspace(0, 1, count)[:, None] * road.barrier.sum(axis=0)
    return road.points(lateral).reshape(-1, 3)


def test_every_built_in_file_is_listed():
    assert sorted(path.stem for path in FOLDER.glob("*.toml")) == sorted(ROADS)
    assert len({helpers.track(name).theme.sky for name in CIRCUITS}) == 7


def test_no_land_or_sea_pokes_through_the_road(circuit):
    points = across_the_road(circuit.road)
    assert (points[:, 2] - circuit.terrain.height(points[:, :2])).min() > 0.05
    assert points[:, 2].min() > circuit.terrain.sea_level + 0.5


def test_the_road_is_solid_and_nothing_stands_on_it(circuit):
    drawn = visuals(circuit)
    solid = Obstacles([mesh.triangles for mesh in circuit.meshes])
    everything = Obstacles([merge([drawn.road.mesh, *drawn.landmarks, *(mesh for mesh, _ in drawn.near)]).triangles])
    road = circuit.road
    for share in (-0.95, 0.1, 0.95):
        side = RIGHT if share < 0 else LEFT
        for point in road.points(share * road.edge[side])[::5]:
            above, below = Vec3(*point) + Vec3(0, 0, 4), Vec3(*point) - Vec3(0, 0, 1)
            assert solid.clear_share(above, below) == pytest.approx(0.8, abs=0.01)
            assert everything.clear_share(above, below) == pytest.approx(0.8, abs=0.01)


def test_no_barrier_stands_on_any_part_of_the_road(circuit):
    road = circuit.road
    feet = circuit.meshes[1].triangles[::4, 0]
    nearest, _ = road.locate(feet[:, :2])
    offset = feet - road.centre[nearest]
    lateral = (offset[:, :2] * road.left[nearest]).sum(axis=1)
    on_this_level = np.abs(offset[:, 2]) < 4
    side = np.where(lateral < 0, RIGHT, LEFT)
    assert (np.abs(lateral) > road.edge[side, nearest])[on_this_level].all()


def test_the_racing_line_stays_on_the_road_and_bends_less(circuit):
    road, line = circuit.road, circuit.route.line
    assert (line.lateral < road.edge[LEFT] - 1).all() and (-line.lateral < road.edge[RIGHT] - 1).all()
    assert (line.curvature**2).sum() < (road.curvature**2).sum()


def test_a_hairpin_that_is_too_tight_is_opened_out_where_it_is():
    road = AWKWARD["square corners and a narrow hairpin"]().road
    assert road.centre[:, 0].max() == pytest.approx(300, abs=6) and np.abs(road.curvature).max() < 1 / 9


@pytest.mark.parametrize("name", ["crossing", "shallow crossing"])
def test_a_crossing_gets_a_bridge_with_headroom(name):
    road = AWKWARD[name]().road
    heights = road.centre[np.hypot(*road.centre[:, :2].T) < 6, 2]
    assert road.bridge.any() and np.ptp(heights) > 6


def test_a_seed_always_gives_the_same_circuit_and_others_differ():
    assert random_track.generate("7") == random_track.generate("7")
    assert digest(random_track.generate("7").text) == "e4b9c40c095b6df1"  # every release must give this text
    assert len({Circuit(random_track.generate(str(seed))).digest for seed in range(60)}) == 60


@pytest.mark.parametrize("kind", GENERATORS)
def test_a_seed_need_not_be_utf_8(kind):
    assert GENERATORS[kind]("caf\udce9").text != GENERATORS[kind]("caf").text


def test_the_playground_has_its_crates():
    shapes = [prop.shape for prop in helpers.track("playground").props]
    assert shapes.count("crate") >= 500 and {"cone", "ball"} < set(shapes)


@pytest.mark.parametrize("name", CARS)
def test_a_body_is_the_size_its_file_says_at_every_distance(name):
    car = helpers.car(name)
    model = build_model(CarShape(car))
    for mesh in (merge([model.shell, model.cabin]), model.medium, model.distant):
        corners = mesh.triangles.reshape(-1, 3)
        assert (*np.ptp(corners[:, :2], axis=0), corners[:, 2].max()) == pytest.approx(car.settings.size, rel=0.13)
