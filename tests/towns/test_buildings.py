from math import isnan

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from panda3d.core import Point3

from models.geometry.squares import top_squares
from models.scenery.squares import Detail
from models.towns.build import build_site
from models.towns.buildings.building import Use
from models.towns.buildings.meshes import DrawnBuildings
from models.towns.buildings.planning import plan_buildings
from models.towns.buildings.solid import solid_triangles
from models.towns.buildings.tags import colour, metres
from models.towns.map import Area, TownMap
from models.towns.street import HEADROOM
from physics.settings import Scene, StaticMesh
from physics.world import build_world, empty_world, fixed_bodies

from .maps import block, hill, way

# The street is 7.2 m wide, and is an archway from X = -15 to 15.
WAYS = [way((-140, 0), (-15, 0)), way((-15, 0), (15, 0), tunnel="building_passage"), way((15, 0), (140, 0))]
SLOPE = 0.2  # northwards


@pytest.fixture(scope="module")
def site():
    return build_site(TownMap("Test", 300.0, WAYS, [], heights=hill(lambda x, y: 100.0 + SLOPE * y)))[0]


def planned(site, *areas):
    return plan_buildings(TownMap("Test", 300.0, WAYS, areas), site)


def hits(buildings, *rays):
    """For each ray from one point to another, the first point at which it meets a building, or None."""
    world = build_world(
        fixed_bodies(Scene(cars=[], meshes=[StaticMesh(solid_triangles(buildings))], ground_plane=False))
    )
    results = [world.ray_test_closest(Point3(*start), Point3(*end)) for start, end in rays]
    found = [tuple(result.hit_pos) if result.has_hit() else None for result in results]
    empty_world(world)
    return found


def assert_street_is_open(site, buildings):
    rays = [((-140, y, z), (140, y, z)) for y in np.arange(-3.5, 3.6, 0.25) for z in (100.5, 99.9 + HEADROOM)]
    assert set(hits(buildings, *rays)) == {None}


def test_a_building_is_solid_on_its_mapped_outline_and_as_tall_as_it_is_mapped(site):
    buildings, left_out = planned(
        site, block(40, 30, 60, 45, building="office", height="21 m", **{"roof:shape": "flat"})
    )
    assert left_out == []
    assert buildings.footprints()[0].equals(shapely.box(40, 30, 60, 45))
    assert buildings.eaves[0] - (100.0 + SLOPE * 37.5) == pytest.approx(21.0, abs=0.5)
    assert hits(buildings, ((50, 0, 107), (50, 40, 107))) == [pytest.approx((50, 30, 107), abs=0.01)]


def test_on_a_slope_the_walls_reach_the_ground_below_and_stand_clear_of_it_above(site):
    buildings, _ = planned(site, block(40, 30, 50, 70, building="bungalow", **{"building:levels": "1"}))
    low, high = site.probe.at(np.array([(45.0, 30.0), (45.0, 70.0)])).heights
    assert buildings.walls.bottoms.max() < low
    assert buildings.eaves[0] > high + 2.0


def test_unmapped_heights_are_guessed_from_what_a_building_is(site):
    areas = [block(40, 30, 43, 33), block(60, 30, 70, 40), block(-100, 30, -60, 45, building="apartments")]
    buildings, _ = planned(site, *areas)
    shed, house, flats = buildings.eaves - buildings.levels
    assert buildings.uses.tolist() == [Use.SHED, Use.HOUSE, Use.FLATS]
    assert 2.0 < shed < 4.0 and shed < house < 8.0 < flats < 20.0


def test_a_building_over_an_archway_has_a_passage_with_a_ceiling(site):
    buildings, _ = planned(site, block(-12, -20, 12, 20))
    assert_street_is_open(site, buildings)
    ceiling, side = hits(buildings, ((0, 0, 101), (0, 0, 120)), ((0, 0, 102), (0, 15, 102)))
    assert HEADROOM < ceiling[2] - 100.0 < HEADROOM + 1.0
    assert 3.6 < side[1] < 5.0


def test_a_tall_canopy_has_no_post_in_the_street_under_it(site):
    buildings, _ = planned(site, block(-12, -12, 12, 12, building="roof", height="18"))
    assert Use.POST in buildings.uses
    assert_street_is_open(site, buildings)


def test_a_building_gives_way_to_a_street_and_is_named_if_nothing_is_left(site):
    buildings, left_out = planned(site, block(40, 2, 60, 15), block(80, -2, 86, 2, building="kiosk", name="The Hut"))
    assert left_out == ["1 building is in the way of a street or a railway, including The Hut."]
    assert buildings.footprints()[0].bounds == pytest.approx((40, 4.5, 60, 15), abs=0.2)


corners = st.tuples(st.integers(-40, 40), st.integers(-25, 25))
building_tags = st.fixed_dictionaries(
    {"building": st.sampled_from(["yes", "house", "church", "roof", "industrial", "retail"])},
    optional={
        "roof:shape": st.sampled_from(["gabled", "hipped", "dome", "pyramidal", "mansard"]),
        "height": st.sampled_from(["3", "40", "0", "tall"]),
        "min_height": st.sampled_from(["2", "50"]),
        "building:levels": st.sampled_from(["1", "12", "-1"]),
    },
)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.lists(corners, min_size=3, max_size=8), building_tags), max_size=4))
def test_no_heap_of_buildings_blocks_a_street_or_fails_to_draw(site, outlines):
    shapes = [(shapely.make_valid(shapely.Polygon(ring), method="structure"), tags) for ring, tags in outlines]
    areas = [Area(tags, part) for shape, tags in shapes for part in shapely.get_parts(shape) if part.area > 0.0]
    buildings, _ = planned(site, block(100, 40, 110, 50), *areas)
    assert_street_is_open(site, buildings)
    drawn = DrawnBuildings(buildings, 384.0)
    for detail in (Detail.NEAR, Detail.FAR):
        faces = [faces for square in top_squares(384.0) for faces in drawn.within(square, detail).faces]
        assert np.isfinite(np.concatenate([each.corners.ravel() for each in faces])).all()


def test_some_of_the_buildings_are_just_as_they_were_among_the_rest(site):
    buildings, _ = planned(site, block(40, 30, 50, 40), block(-12, -20, 12, 20), block(-100, 30, -60, 45))
    parts = [buildings.only(np.array(numbers)) for numbers in ([1], [0, 2])]
    assert parts[0].footprints()[0].equals(buildings.footprints()[1])
    for faces_of in (solid_triangles, lambda each: each.panel_lines()[0]):
        assert sorted(np.concatenate([faces_of(part) for part in parts]).tolist()) == sorted(
            faces_of(buildings).tolist()
        )


@pytest.mark.parametrize(
    ("text", "length"), [("12", 12.0), ("12,5 m", 12.5), ("~12", 12.0), ("40 ft", 12.19), ("7'4\"", 2.24), ("3;4", 3.0)]
)
def test_a_height_is_read_as_mappers_write_it(text, length):
    assert metres(text) == pytest.approx(length, abs=0.01)


def test_a_colour_is_read_as_mappers_write_it():
    assert colour("#F00") == colour("ff0000") == (1.0, 0.0, 0.0)
    assert sum(colour("Light Grey")) > sum(colour("gray")) > sum(colour("dark_grey"))
    assert isnan(colour("nice")[0])
