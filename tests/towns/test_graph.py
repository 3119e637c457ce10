"""The street network: its parts, the nearest street, and shortest ways."""

from math import dist, inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.towns.graph import Leg, StreetGraph
from models.towns.ground import Cover
from models.towns.street import Level, Street, StreetKind

# A block, with a one-way south side and a cul-de-sac, and a bridge over it that joins nothing.
JUNCTIONS = [(0, 0, 0), (100, 0, 0), (100, 60, 0), (0, 60, 0), (150, 60, 0), (50, -40, 7), (50, 100, 7)]
ENDS = [(0, 1), (1, 2), (2, 3), (3, 0), (2, 4), (5, 6)]


def street(start, end):
    points = np.linspace(JUNCTIONS[start], JUNCTIONS[end], round(dist(JUNCTIONS[start], JUNCTIONS[end]) / 4) + 1)
    return Street(
        "", StreetKind.RESIDENTIAL, Level.GROUND, start, end, points, 6.0, 0.0, 2, start == 0, False, Cover.ASPHALT, 9.0
    )


GRAPH = StreetGraph([street(*ends) for ends in ENDS])


def test_a_bridge_that_joins_nothing_is_a_part_of_its_own():
    assert [sorted(part) for part in GRAPH.parts] == [[0, 1, 2, 3, 4], [5]]
    assert GRAPH.shortest_way(GRAPH.point_at(0, 10), GRAPH.point_at(5, 10)) is None


def test_nothing_follows_a_dead_end():
    assert GRAPH.onward(Leg(4, True)) == []
    assert GRAPH.onward(Leg(1, True)) == [Leg(2, True), Leg(4, True)]


def test_height_tells_a_bridge_from_the_street_under_it():
    assert GRAPH.nearest(52, 0.5, 7.5).street == 5
    assert GRAPH.nearest(50.5, 2, 0.5).street == 0
    assert GRAPH.nearest(20, 200, reach=50) is None
    assert StreetGraph([]).nearest(0, 0) is None


@settings(max_examples=40, derandomize=True)
@given(st.floats(-900, 900), st.floats(-900, 900))
def test_no_street_is_nearer_than_the_nearest(x, y):
    found = GRAPH.nearest(x, y)
    others = min(dist((x, y), point[:2]) for each in GRAPH.streets for point in each.points)
    assert dist((x, y), found.position[:2]) <= others + 1e-6
    assert GRAPH.point_at(found.street, found.along).position == pytest.approx(found.position)


def test_a_way_goes_round_the_block_when_it_may_not_go_back():
    start, goal = GRAPH.point_at(0, 70), GRAPH.point_at(0, 30)
    assert GRAPH.shortest_way(start, goal) == ([Leg(0, False)], pytest.approx(40))
    round_the_block = [Leg(index, True) for index in (0, 1, 2, 3, 0)], pytest.approx(280)
    assert GRAPH.shortest_way(start, goal, leg_cost=GRAPH.lawful) == round_the_block
    assert GRAPH.shortest_way(start, goal, forward=True) == round_the_block
    assert GRAPH.shortest_way(start, goal, forward=True, turn_cost=lambda before, after: inf) is None
