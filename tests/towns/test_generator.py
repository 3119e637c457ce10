"""Made-up maps: that they are sound, have their sights, and depend on the seed alone."""

from collections import defaultdict
from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely

from models.towns.generator import generate_map
from models.towns.map import HORIZON_MARGIN, MARGIN

map_of = cache(generate_map)
SEEDS = ["1", *(pytest.param(str(seed), marks=pytest.mark.soak) for seed in range(2, 61))]


def streets_of(town):
    return [way for way in town.ways if "highway" in way.tags]


def reachable(steps, start):
    seen, waiting = {start}, [start]
    while waiting:
        fresh = steps[waiting.pop()] - seen
        seen |= fresh
        waiting += fresh
    return seen


@pytest.mark.parametrize("seed", SEEDS)
def test_every_place_can_be_reached_and_left_lawfully(seed):
    onward, back = defaultdict(set), defaultdict(set)
    for way in streets_of(map_of(seed)):
        for nodes in [way.nodes] if "oneway" in way.tags else [way.nodes, way.nodes[::-1]]:
            for here, there in zip(nodes.tolist(), nodes[1:].tolist(), strict=False):
                onward[here].add(there)
                back[there].add(here)
    everywhere = {*onward, *back}
    assert reachable(onward, 0) == reachable(back, 0) == everywhere


@pytest.mark.parametrize("seed", SEEDS)
def test_no_junction_is_acute(seed):
    arms = defaultdict(list)
    for way in streets_of(map_of(seed)):
        steps = np.diff(way.points @ [1, 1j])
        for start, end, step in zip(way.nodes, way.nodes[1:], steps, strict=False):
            arms[start].append(step)
            arms[end].append(-step)
    assert min(abs(np.angle(a / b, deg=True)) for arm in arms.values() for a, b in combinations(arm, 2)) > 40


@pytest.mark.parametrize("seed", SEEDS)
def test_ways_cross_only_at_a_junction_or_on_different_layers(seed):
    ways = map_of(seed).ways
    lines = [shapely.LineString(way.points) for way in ways]
    for first, second in shapely.STRtree(lines).query(lines, "intersects").T:
        a, b = ways[first], ways[second]
        if first < second and a.tags.get("layer") == b.tags.get("layer"):
            junctions = shapely.MultiPoint(a.points[np.isin(a.nodes, b.nodes)])
            assert (lines[first] & lines[second]).difference(junctions).is_empty


@pytest.mark.parametrize("seed", SEEDS)
def test_only_bridges_are_over_water_and_only_archways_go_through_buildings(seed):
    town = map_of(seed)
    buildings = shapely.STRtree([area.polygon for area in town.areas if "building" in area.tags])
    water = shapely.union_all([area.polygon for area in town.areas if area.tags.get("natural") == "water"])
    assert not len(buildings.query(water, "intersects"))
    for way in town.ways:
        surface = shapely.LineString(way.points).buffer(float(way.tags.get("width", 4)) / 2, cap_style="flat")
        assert "bridge" in way.tags or not surface.intersects(water)
        assert "tunnel" in way.tags or not len(buildings.query(surface, "intersects"))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_town_has_its_sights_and_keeps_to_its_square(seed):
    town = map_of(seed)
    tags = {pair for thing in (*town.ways, *town.areas, *town.spots) for pair in thing.tags.items()}
    assert tags >= {
        ("junction", "roundabout"), ("bridge", "yes"), ("tunnel", "yes"), ("tunnel", "building_passage"),
        ("surface", "sett"), ("railway", "rail"), ("building", "church"), ("building", "train_station"),
        ("building", "warehouse"), ("building", "detached"), ("place", "square"), ("leisure", "pitch"),
    }  # fmt: skip
    assert town.centre is None
    assert max(np.abs(way.points).max() for way in town.ways) < town.size / 2
    for area in town.areas:
        margin = HORIZON_MARGIN if area.tags.get("water") == "sea" else MARGIN
        assert area.polygon.is_valid
        assert np.abs(area.polygon.bounds).max() <= town.size / 2 + margin


def test_any_text_is_a_seed_of_its_own():
    odd, plain = generate_map("\udcff ünï/\n"), map_of("1")
    assert not np.array_equal(odd.ways[0].points[0], plain.ways[0].points[0])
