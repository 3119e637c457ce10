from functools import cache

import numpy as np
import pytest
import shapely

from models.geometry.squares import smallest_square_at
from models.towns.ground import CARRIAGEWAY
from models.towns.map import Spot, TownMap
from models.towns.streetscape.streetscape import LOOSE_KINDS, TREES, Kind, Paint

from .maps import block, hamlet, track_of, way


def high_street_map(drives_on_left=False):
    ways = [
        way((-140, 0), (0, 0), (140, 0), highway="primary", name="High Street"),
        way((0, 0), (0, 140), name="Side Street"),
    ]
    areas = [
        block(20, 9, 50, 24, **{"building": "apartments", "building:levels": "3"}),
        block(-90, -70, -20, -12, amenity="marketplace"),
    ]
    spots = [
        Spot({"shop": "bakery", "name": "Crumbs & Co"}, 24.0, 12.0),
        Spot({"amenity": "cafe", "name": "Café Zoë"}, 46.0, 12.0),
        Spot({"shop": "books", "name": "A name that is far too long for any sign"}, 35.0, 12.0),
        Spot({"amenity": "fountain"}, -55.0, -41.0),
        Spot({"natural": "tree"}, 80.0, 3.5),
        Spot({"highway": "street_lamp"}, 100.0, -2.0),
    ]
    return TownMap("Test", 300.0, ways, areas, spots, drives_on_left=drives_on_left)


@cache
def high_street():
    return track_of(high_street_map())


def feet_of(track, *kinds):
    streetscape = track.town.streetscape
    return np.concatenate([each.feet[np.isin(each.kinds, kinds)] for each in (streetscape.fixed, streetscape.loose)])


def signs_near(track, x, y):
    return track.visuals(1.0, 3).squares.props(smallest_square_at(x, y), set()).signs


@pytest.mark.parametrize("make", [hamlet, high_street])
def test_everything_stands_on_the_ground_and_nothing_on_a_street_or_in_a_building(make):
    town = make().town
    feet = feet_of(make(), *TREES, *LOOSE_KINDS)
    found = town.site.probe.at(feet[:, :2])
    assert len(feet) > 50
    assert not np.isin(found.covers, CARRIAGEWAY).any()
    assert np.abs(found.heights - feet[:, 2]).max() < 0.02
    assert not shapely.contains_xy(shapely.union_all(town.buildings.footprints()), feet[:, :2]).any()


def test_a_tree_or_a_lamp_mapped_within_a_guessed_width_is_moved_to_its_own_side():
    for kinds, x, side in ((TREES, 80.0, 1.0), ([Kind.LAMP], 100.0, -1.0)):
        feet = feet_of(high_street(), *kinds)
        assert np.hypot(feet[:, 0] - x, feet[:, 1] - 6.0 * side).min() < 1.0


def test_lines_are_painted_on_the_streets_and_nowhere_else():
    town = hamlet().town
    corners = town.streetscape.patches[town.streetscape.paints <= Paint.TUNNEL_LINE].reshape(-1, 3)
    found = town.site.probe.at(corners)
    assert len(corners) > 500
    assert np.isin(found.covers, CARRIAGEWAY).all()
    assert np.abs(found.heights - corners[:, 2]).max() < 0.02


def test_the_side_street_gives_way_with_a_sign_on_the_drivers_own_side():
    ((right_x, y, _),) = feet_of(high_street(), Kind.GIVE_WAY_SIGN)
    ((left_x, _, _),) = feet_of(track_of(high_street_map(drives_on_left=True)), Kind.GIVE_WAY_SIGN)
    assert right_x < -3.0 < 3.0 < left_x
    assert 5.0 < y < 20.0


def test_a_shops_name_is_over_its_own_window_and_faces_the_street():
    signs = {sign.text: sign for sign in signs_near(high_street(), 30.0, 9.0)}
    assert signs.keys() - {"High Street", "Side Street"} == {"Crumbs & Co", "Café Zoë"}
    for name, x in (("Crumbs & Co", 24.0), ("Café Zoë", 46.0)):
        assert signs[name].position[:2] == pytest.approx((x, 8.8), abs=3.0)
        assert signs[name].position[1] < 9.0
        assert signs[name].heading == pytest.approx(0.0, abs=0.01)


def test_a_market_has_stalls_round_its_fountain():
    (fountain,), stalls = feet_of(high_street(), Kind.FOUNTAIN), feet_of(high_street(), Kind.STALL)
    distances = np.hypot(*(stalls - fountain)[:, :2].T)
    assert len(stalls) > 20
    assert 4.0 < distances.min() < distances.max() < 30.0
