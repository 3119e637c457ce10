import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from models.formats.files import FileError
from models.towns.construction.builder import build_site
from models.towns.construction.network import plan_network
from models.towns.construction.style import MAX_WIDTH, MIN_WIDTH, style_of
from models.towns.ground import KERB_HEIGHT, Cover, Storey
from models.towns.map import Area, TownMap
from models.towns.street import HEADROOM, Level

from .maps import block, hamlet, hill, way
from .survey import survey

CROSS_STREET = way((0, -140), (0, 140), name="Cross Street")


def site_of(*ways, areas=(), heights=None):
    return build_site(TownMap("Test", 300.0, ways, areas, heights=heights))


def links_of(*ways, areas=()):
    return plan_network(TownMap("Test", 300.0, ways, areas))[0]


def through(first, last, **middle_tags):
    """A street from west to east, of which one stretch has those tags."""
    stretches = (((-140, 0), (first, 0)), {}), (((first, 0), (last, 0)), middle_tags), (((last, 0), (140, 0)), {})
    return [way(*points, name="Long Street", **tags) for points, tags in stretches]


def height_of(site, name, x, y):
    points = np.concatenate([street.points for street in (*site.streets, *site.railways) if street.name == name])
    return points[np.hypot(points[:, 0] - x, points[:, 1] - y).argmin(), 2]


def assert_open(site):
    found = survey(site)
    assert (found.holes, found.blocked, found.low_roofs) == ([], [], [])
    return found


@pytest.mark.parametrize("side", [-140, 140])
def test_a_gravel_track_does_not_spread_over_the_road_that_it_joins(side):
    road = way((-140, 0), (0, 0), (140, 0), highway="primary")
    site, _ = site_of(road, way((0, 0), (20, side), highway="track"))
    half_width = max(street.width for street in site.streets) / 2
    on_road = np.mgrid[-20:20:0.5, 0.3 - half_width : half_width - 0.3 : 0.5].reshape(2, -1).T
    corners = site.ground.vertices[site.ground.triangles[site.ground.covers == Cover.GRAVEL], :2]
    gravel = shapely.union_all(shapely.polygons(corners))
    assert not shapely.contains_xy(gravel, on_road).any()
    assert gravel.contains(shapely.Point(20 / 7, side / 7))


def tangle(seed):
    """Streets, bridges, tunnels and water thrown down anyhow on a steep hill, as no town would have them."""
    rng = np.random.default_rng(seed)
    corners = rng.integers(-140, 140, (12, 2))
    ways = [way((-140, -140), (-100, -140))]
    for _ in range(rng.integers(2, 14)):
        start, end = corners[rng.choice(len(corners), 2, replace=False)]
        points = np.linspace(start, end, 4).round()
        points[1:3] += rng.integers(-20, 20, (2, 2))
        kind = rng.choice(["primary", "residential", "service", "motorway", "track"])
        tags = {"railway": "rail"} if rng.random() < 0.1 else {"highway": kind, "lanes": str(rng.integers(0, 6))}
        middles = [
            {},
            {"bridge": "yes"},
            {"tunnel": "yes"},
            {"bridge": "yes", "layer": "2"},
            {"tunnel": "yes", "layer": "-2"},
        ]
        for index in range(3):
            structure = middles[rng.integers(len(middles))] if index == 1 or rng.random() < 0.2 else {}
            ways.append(way(*points[index : index + 2].clip(-150, 150), **tags, **structure))
    lake = Area(
        {"natural": "water", "water": rng.choice(["sea", "lake"])},
        shapely.Point(corners[0]).buffer(rng.uniform(10, 90)),
    )
    rise, phase = rng.uniform(0, 25), rng.uniform(0, 6)
    return TownMap(
        "Tangle", 300.0, ways, [lake], heights=hill(lambda x, y: rise * (1 + np.sin(x / 90 + phase) * np.cos(y / 70)))
    )


def test_every_street_of_a_town_is_open_and_smooth():
    found = assert_open(hamlet().town.site)
    assert found.steepest < 0.1
    assert found.sharpest_kink < 0.025


def test_the_ground_has_no_holes_and_streets_lie_a_kerb_below_their_pavements():
    site = hamlet().town.site
    anywhere = np.random.default_rng(0).uniform(-440, 170, (5000, 2))
    assert not np.isnan(site.probe.at(anywhere).heights).any()
    found = site.probe.at(np.array([(60, -120), (60, -123.45), (60, -124.5), (60, -140), (60, -60)]))
    assert found.covers.tolist() == [Cover.ASPHALT, Cover.KERB, Cover.PAVEMENT, Cover.GRASS, Cover.WATER]
    assert found.heights[2] - found.heights[0] == pytest.approx(KERB_HEIGHT, abs=0.01)
    assert found.heights[4] < found.heights[0] - 1.0


def test_a_junction_has_rounded_corners():
    kerb_corner = 3.6
    found = hamlet().town.site.probe.at(np.array([(-kerb_corner - 0.7,) * 2, (-kerb_corner - 2.3,) * 2]))
    assert found.covers.tolist() == [Cover.ASPHALT, Cover.PAVEMENT]


def test_a_street_widens_gradually_into_a_wider_one():
    site, _ = site_of(way((-140, 0), (0, 0), width="7"), way((0, 0), (140, 0), width="13"))
    found = site.probe.at(np.array([(-30, 4.5), (-10, 4.5), (-10, 6.0)]))
    assert found.covers.tolist() == [Cover.PAVEMENT, Cover.ASPHALT, Cover.PAVEMENT]


def test_a_street_along_a_hillside_is_level_from_side_to_side_and_tilts_to_meet_one_that_climbs():
    site, _ = site_of(
        way((-140, 0), (0, 0), (140, 0)), way((0, -140), (0, 0), (0, 140)), heights=hill(lambda x, y: 0.12 * y)
    )
    low, high = (site.probe.at(np.array([(0.0, y), (120.0, y)])).heights for y in (-3, 3))
    at_the_junction, away_from_it = (high - low) / 6
    assert at_the_junction > 0.07
    assert abs(away_from_it) < 0.01
    assert assert_open(site).sharpest_kink < 0.02


@pytest.mark.parametrize(("tags", "sign"), [({"bridge": "yes"}, 1), ({"tunnel": "yes"}, -1)])
def test_a_short_bridge_or_tunnel_clears_the_street_that_it_crosses(tags, sign):
    site, left_out = site_of(*through(-7, 7, **tags), CROSS_STREET)
    assert sign * (height_of(site, "Long Street", 0, 0) - height_of(site, "Cross Street", 0, 0)) > HEADROOM
    assert height_of(site, "Cross Street", 0, 0) == pytest.approx(0.0, abs=0.05)
    assert assert_open(site).steepest < 0.1
    assert left_out == []


def test_a_railway_bridge_clears_a_street():
    rails = [way((-150, 0), (-10, 0), railway="rail"), way((-10, 0), (10, 0), railway="rail", bridge="yes")]
    site, _ = site_of(*rails, way((10, 0), (150, 0), railway="rail"), CROSS_STREET)
    assert height_of(site, "", 0, 0) > HEADROOM
    assert len(site.streets) == 1
    assert_open(site)


def test_a_tunnel_goes_through_a_hill_and_not_over_it():
    site, _ = site_of(*through(-90, 90, tunnel="yes"), heights=hill(lambda x, y: 40 * np.exp(-((x / 45) ** 2))))
    assert site.probe.at(np.zeros((1, 2))).heights[0] - height_of(site, "Long Street", 0, 0) > 25
    assert assert_open(site).steepest < 0.1


def test_a_flyover_between_its_slip_roads_is_narrowed_rather_than_flattened():
    slip_roads = [way((-140, side), (0, side), (140, side), highway="primary", oneway="yes") for side in (-8, 8)]
    crossing = way((0, -140), (0, -8), (0, 8), (0, 140), name="Cross Street")
    site, left_out = site_of(*through(-30, 30, bridge="yes", lanes="2"), *slip_roads, crossing)
    assert height_of(site, "Long Street", 0, 0) - height_of(site, "Cross Street", 0, 0) > HEADROOM
    assert left_out == []
    assert_open(site)


def test_a_crossing_with_no_room_for_a_ramp_is_made_level_and_named():
    site, left_out = site_of(
        *through(-7, 7, bridge="yes"), way((0, -140), (0, 9), (0, 140), name="Cross Street"), way((0, 9), (-7, 0))
    )
    assert left_out == ["Cross Street crosses Long Street on the level: there is no room for a ramp."]
    assert_open(site)


def test_a_short_tunnel_under_no_street_is_an_archway():
    assert {link.style.level for link in links_of(*through(-10, 10, tunnel="yes"))} == {Level.GROUND, Level.ARCHWAY}


def test_the_way_into_an_underground_car_park_is_left_out_and_named():
    _, left_out = plan_network(
        TownMap("Test", 300.0, [CROSS_STREET, way((0, 140), (100, 140), highway="service", tunnel="yes")])
    )
    assert left_out == ["100 m of service roads are underground, at depths that no map gives."]


def test_ways_of_one_street_are_joined_and_a_one_way_street_keeps_its_direction():
    (link,) = links_of(
        way((0, 0), (50, 0), oneway="-1"), way((100, 0), (50, 0), oneway="yes"), way((0, 0), (50, 0), oneway="-1")
    )
    assert link.points[[0, -1]].tolist() == [[100, 0], [0, 0]]


def test_a_guessed_width_gives_way_to_the_buildings_beside_it():
    (open_street,) = links_of(CROSS_STREET)
    (tight_street,) = links_of(CROSS_STREET, areas=[block(4, -140, 20, 140)])
    assert MIN_WIDTH <= tight_street.style.width < 0.85 * open_street.style.width


def test_a_map_with_no_street_is_refused():
    with pytest.raises(FileError, match="no streets"):
        site_of(way((0, 0), (50, 0), highway="footway"))


@pytest.mark.parametrize("width", ["9", "9 m", "9,0", "9.0m", "29.53 ft", "9;7"])
def test_a_width_is_read_as_mappers_write_it(width):
    assert style_of({"highway": "residential", "width": width}).width == 9.0


@given(
    st.dictionaries(
        st.sampled_from(["width", "lanes", "layer", "maxspeed", "name"]),
        st.text() | st.from_regex(r"-?\d+", fullmatch=True),
    )
)
def test_any_tags_give_a_street_that_can_be_driven(tags):
    style = style_of({"highway": "primary", "bridge": "yes", **tags})
    assert MIN_WIDTH <= style.width <= MAX_WIDTH
    assert 2 <= style.lanes <= 8
    assert style.layer > 0
    assert style.speed_limit > 4.0


@settings(max_examples=4)
@given(st.integers(0, 10**6))
def test_no_tangle_of_streets_has_a_hole_or_a_wall_in_a_street(seed):
    assert_open(build_site(tangle(seed))[0])


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(400))
def test_no_tangle_of_many_has_a_hole_or_a_wall_in_a_street(seed):
    assert_open(build_site(tangle(seed))[0])


def test_land_that_the_map_leaves_blank_is_paved_round_a_harbour():
    areas = [
        block(40, -150, 300, 150, natural="water"),
        block(-30, -20, -10, 20),
        block(30, -5, 80, 5, man_made="pier"),
    ]
    site, _ = site_of(CROSS_STREET, areas=areas)
    assert site.probe.at(np.array([(25.0, 30.0), (-135.0, 30.0)])).covers.tolist() == [Cover.YARD, Cover.GRASS]


def test_a_tunnel_has_lamps_and_no_roof_or_floor_where_a_street_crosses_it_on_the_level():
    site, left_out = site_of(
        *through(-60, 60, tunnel="yes"),
        way((50, -140), (50, 9), (50, 140), name="Cross Street"),
        way((50, 9), (60, 0)),
    )
    assert "on the level" in left_out[0]
    ground = site.ground
    in_tunnel = shapely.polygons(ground.corners(ground.storeys == Storey.TUNNEL)[..., :2])
    assert shapely.contains_xy(in_tunnel, 0.3, 0.2).any()
    assert not shapely.contains_xy(in_tunnel, 50.3, 0.2).any()
    lamps = ground.corners(ground.covers == Cover.TUNNEL_LAMP).mean(axis=1)
    assert np.diff(np.sort(lamps[lamps[:, 0] < 40.0, 0]), prepend=-60.0, append=40.0).max() < 10.0
    assert_open(site)


@pytest.mark.parametrize(
    ("land", "sides"),
    [
        ({"heights": hill(lambda x, y: 300.0 - 0.35 * x)}, {1}),
        ({"heights": hill(lambda x, y: 400.0 - x)}, {-1, 1}),
        ({"areas": [block(-60, -150, -7, 150, natural="water")]}, {-1}),
        ({"heights": hill(lambda x, y: 100.0 - 0.1 * x)}, set()),
    ],
)
def test_a_wall_guards_the_side_of_a_street_with_a_drop_or_a_steep_bank(land, sides):
    site, _ = site_of(CROSS_STREET, **land)
    walls = site.ground.corners(site.ground.covers == Cover.PARAPET)
    walls = walls[np.abs(walls[..., 1]).max(axis=1) < 100.0]
    assert set(np.sign(walls[..., 0]).ravel()) == sides
    if sides:
        assert np.ptp(walls[..., 1]) > 180.0
        assert walls[..., 2].max() - height_of(site, "Cross Street", 0, 0) == pytest.approx(0.95, abs=0.2)
    assert_open(site)


@pytest.mark.parametrize(("references", "name"), [("7;15", "Road 7 / 15"), ("A 8", "A 8"), ("", "")])
def test_a_road_with_no_name_goes_by_its_numbers(references, name):
    assert style_of({"highway": "primary", "ref": references}).name == name
