"""What is made of a map's streets, outlines and coasts, and which square of it becomes the town."""

from itertools import count
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from models.formats.files import FileError
from models.towns.map import HORIZON_MARGIN, MARGIN, Way
from models.towns.sources.clipping import clip_line
from models.towns.sources.driving_side import drives_on_left
from models.towns.sources.features import SEA_TAGS
from models.towns.sources.naming import town_name, with_latin_name
from models.towns.sources.osm import read_map
from models.towns.sources.projection import Projection
from models.towns.sources.sea import sea_polygons

from .osm_files import CENTRE, OsmFile, square, village

SIZE = 400.0  # m
NO_LAND = np.zeros((0, 2))


@pytest.fixture
def read(tmp_path):
    def read(file, centre=CENTRE, size=SIZE):
        return read_map(file.write(tmp_path / "map.osm"), centre, size)

    return read


def ways_named(town_map, name):
    return [way for way in town_map.ways if way.tags.get("name") == name]


def covered_by(town_map, **tags):
    return shapely.union_all([area.polygon for area in town_map.areas if tags.items() <= area.tags.items()])


def test_a_street_that_leaves_and_returns_is_two_streets_whose_cut_ends_meet_nothing(read):
    file = village()
    file.way([(80, 80), (900, 80), (900, -80), (80, -80)], highway="primary", name="Loop")
    town_map = read(file)
    out, back = ways_named(town_map, "Loop")
    assert out.points == pytest.approx(np.array([[80, 80], [200, 80]]), abs=0.05)
    assert back.points == pytest.approx(np.array([[200, -80], [80, -80]]), abs=0.05)
    numbers = np.concatenate([way.nodes for way in town_map.ways]).tolist()
    assert [numbers.count(node) for node in (*out.nodes, *back.nodes)] == [3, 1, 1, 3]


def test_what_crosses_or_surrounds_the_square_is_kept_though_its_nodes_are_far_away(read):
    file = village()
    file.way([(-5000, 150), (5000, 150)], highway="motorway", name="Straight")
    file.way(square(0, 0, 9000), landuse="forest")
    town_map = read(file)
    assert ways_named(town_map, "Straight")[0].points[:, 0] == pytest.approx([-200, 200])
    assert covered_by(town_map, landuse="forest").area == pytest.approx((SIZE + 2 * MARGIN) ** 2)


@given(st.lists(st.tuples(st.integers(-30, 30), st.integers(-30, 30)), min_size=2, max_size=8))
def test_clipping_keeps_all_of_a_line_that_is_in_the_square_and_no_more(corners):
    points, box = np.array(corners, float), shapely.box(-10, -10, 10, 10)
    pieces = clip_line(points, np.arange(len(points)), 10.0, count(-1, -1))
    inside = sum((shapely.LineString(points[index : index + 2]) & box).length for index in range(len(points) - 1))
    assert sum(shapely.LineString(piece).length for piece, _ in pieces) == pytest.approx(inside, abs=0.1)
    for piece, nodes in pieces:
        assert np.abs(piece).max() <= 10.0
        assert np.array_equal(piece[nodes >= 0], points[nodes[nodes >= 0]])


def test_missing_nodes_break_a_street_spare_a_field_and_lose_a_building_which_is_named(read):
    file = village()
    file.way([(x, 120) for x in (-90, -50, 0, 50, 90)], highway="service", name="Gap")
    file.way([(1, 1), (2, 2)], highway="service", name="Gone")
    file.way([(3, 3)], highway="service", name="Gone")
    file.way(square(140, 0, 20), building="shed")
    file.way(square(-140, 0, 40), landuse="meadow")
    file.lacking = {(0, 120), (1, 1), (2, 2), (150, 10), (-120, 20)}
    town_map = read(file)
    assert [way.points[:, 0].round().tolist() for way in ways_named(town_map, "Gap")] == [[-90, -50], [50, 90]]
    assert not ways_named(town_map, "Gone")
    assert covered_by(town_map, building="shed").is_empty
    assert covered_by(town_map, landuse="meadow").area == pytest.approx(800, abs=2)
    assert town_map.left_out == ["1 building whose outline is broken in the map."]


def test_a_multipolygon_is_joined_from_pieces_and_keeps_its_island_and_the_pond_on_it(read):
    file, shore = village(), square(0, 150, 90)
    outer = [file.way(shore[:3]), file.way(shore[2:][::-1]), file.way(square(0, 150, 10))]
    file.multipolygon(outer, [file.way(square(0, 150, 40))], natural="water")
    assert covered_by(read(file), natural="water").area == pytest.approx(90**2 - 40**2 + 10**2, abs=5)


def test_a_multipolygon_s_distant_pieces_are_fetched_and_a_missing_piece_is_bridged(read):
    file = village()
    shore = [(-7000, 150), (7000, 150), (7000, 9000), (-7000, 9000)]
    file.multipolygon([file.way(shore[:2]), file.way(shore[1:3]), file.way(shore[2:]), 999], natural="water")
    reach = 0.5 * SIZE + MARGIN
    assert covered_by(read(file), natural="water").bounds == pytest.approx((-reach, 150, reach, reach), abs=0.1)


def test_an_outline_that_crosses_itself_becomes_valid_and_a_roundabout_is_no_area(read):
    file = village()
    file.way([(100, 100), (120, 120), (120, 100), (100, 120), (100, 100)], building="barn")
    file.way(square(-140, 0, 30), highway="primary", junction="roundabout", name="Circle")
    file.way(square(140, 0, 30), highway="pedestrian", area="yes", name="Market")
    town_map = read(file)
    assert covered_by(town_map, building="barn").area == pytest.approx(200, abs=1)
    assert ways_named(town_map, "Circle") and covered_by(town_map, name="Circle").is_empty
    assert not ways_named(town_map, "Market") and covered_by(town_map, name="Market").area == pytest.approx(900, abs=2)


def test_the_sea_lies_right_of_the_coastline_out_to_the_horizon(read):
    file, reach = village(), 0.5 * SIZE + HORIZON_MARGIN
    file.way([(-5000, -900), (0, -900)], natural="coastline")
    file.way([(0, -900), (5000, -900)], natural="coastline")
    file.way(square(0, -1300, 100), natural="coastline")
    sea = covered_by(read(file), **SEA_TAGS)
    assert sea.bounds == pytest.approx((-reach, -reach, reach, -900), abs=0.1)
    assert sea.area == pytest.approx(2 * reach * (reach - 900) - 100**2, rel=1e-4)


def test_a_coastline_drawn_backwards_does_not_drown_the_town(read):
    file = village()
    file.way([(5000, -150), (-5000, -150)], natural="coastline")
    town_map = read(file)
    assert covered_by(town_map, **SEA_TAGS).is_empty
    assert "coastline is broken" in town_map.left_out[0]


@pytest.mark.parametrize(
    ("coasts", "area"),
    [
        ([square(0, 0, 200)], 1000**2 - 200**2),
        ([[(-900, 0), (-20, 0)], [(20, 0), (900, 0)]], 1000 * 500),
        ([[(-300, 0), (300, 0)]], 1000 * 500),
        ([[(-900, 800), (900, 800)]], 0),
    ],
    ids=["an island", "a gap", "cut short by the extract", "out of sight"],
)
def test_the_sea_is_found_from_any_coast(coasts, area):
    sea, whole = sea_polygons([np.array(coast, float) for coast in coasts], 500.0, NO_LAND)
    assert whole and sum(part.area for part in sea) == pytest.approx(area)


@pytest.mark.parametrize("centre", [(-16.8, 179.9998), (66.3, -180.0), (84.9, 15.0), (-77.85, 166.67), (0.0, 0.0)])
def test_a_town_keeps_its_shape_across_the_180th_meridian_and_near_the_poles(centre, read):
    for town_map in (read(village(centre=centre), centre), read(village(centre=centre), None, None)):
        assert [shapely.LineString(way.points).length for way in town_map.ways] == pytest.approx([160] * 6, abs=0.1)
        assert len(town_map.areas) == 4 and town_map.name == "Littleton"
        assert town_map.size <= SIZE


@pytest.mark.parametrize(
    ("latitude", "north", "east"), [(0, 110_574, 111_320), (45, 111_132, 78_847), (75, 111_618, 28_902)]
)
def test_a_degree_is_as_long_as_on_the_wgs_84_ellipsoid(latitude, north, east):
    steps = Projection(latitude, 20.0).to_metres(np.array([[latitude + 0.01, 20.0], [latitude, 20.01]]))
    assert 100 * steps == pytest.approx(np.array([[0, north], [east, 0]]), abs=1)


def test_the_square_is_the_file_s_own_bounds_if_a_town_can_be_that_large(read):
    file = village()
    file.way([(80, 0), (30_000, 0)], highway="trunk")
    file.bounds = 340
    town_map = read(file, None, None)
    assert (town_map.size, town_map.centre, town_map.left_out) == (700.0, CENTRE, [])


def test_of_a_large_map_the_densest_part_is_taken_and_the_player_is_told(read):
    file = village().grid(x=12_000, y=-7000, streets=9)
    town_map = read(file, None, None)
    assert file.projection.to_metres(np.array(town_map.centre)) == pytest.approx([12_000, -7000], abs=50)
    assert (town_map.size, len(town_map.ways)) == (2000.0, 18)
    assert "where its streets are densest" in town_map.left_out[0]


def test_a_swapped_centre_is_answered_with_where_the_map_lies(read):
    with pytest.raises(
        FileError, match=r"no streets in the 0\.4 km square at 24\.8300,61\.2100.*round 61\.2100,24\.83"
    ):
        read(village(), CENTRE[::-1])


def roundabout(clockwise, **tags):
    points = np.array(square(0, 0, 30), float)[:: -1 if clockwise else 1]
    return [Way({"junction": "roundabout", **tags}, points, np.arange(5))]


@pytest.mark.parametrize(
    ("ways", "centre", "country", "left"),
    [
        (roundabout(clockwise=True), (22.2, 113.55), "cn", True),  # Macau
        (roundabout(clockwise=False), (36.14, -5.35), "gb", False),  # Gibraltar
        (roundabout(clockwise=True, oneway="-1"), CENTRE, "", False),
        ([], (27.7, 85.3), "NP", True),
        ([], (51.5, -0.1), "", True),  # London
        ([], (35.7, 139.7), "", True),  # Tokyo
        ([], (-33.9, 151.2), "", True),  # Sydney
        ([], (17.71, -64.88), "", True),  # Frederiksted
        ([], (18.47, -66.1), "", False),  # San Juan
        ([], (50.95, 1.85), "", False),  # Calais
        ([], (35.1, 129.0), "", False),  # Busan
    ],
)
def test_the_driving_side_comes_from_roundabouts_then_the_country_then_the_position(ways, centre, country, left):
    assert drives_on_left(ways, centre, country) is left


def test_a_british_map_drives_on_the_left(read):
    assert read(OsmFile((53.8, -1.5)).grid(), None).drives_on_left


@pytest.mark.parametrize(
    ("file", "name"), [("san_marino-latest.osm.pbf", "San Marino"), ("map.osm", "My town"), ("McLean.OSM", "McLean")]
)
def test_a_town_with_no_named_place_is_named_after_its_file(file, name):
    assert town_name([], NO_LAND, SIZE, Path(file)) == name


def test_a_name_that_the_typeface_lacks_gives_way_to_a_latin_one():
    assert with_latin_name({"name": "銀座", "name:ja-Latn": "Ginza"})["name"] == "Ginza"
    assert with_latin_name({"name": "Łódź", "name:en": "Lodz"})["name"] == "Łódź"
