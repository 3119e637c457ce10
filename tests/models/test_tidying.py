"""Real rides stop, turn back, lap and lose their fix. Each must give its road, and say what was changed."""

import json
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.cli.commands import main
from game.drivers.skill import AUTOPILOT
from game.race.time_trial import drive_lap
from models.catalogue import load_track
from models.formats.files import FileError
from models.geometry import curves
from tests.helpers import FAULTS, car

from .rides import blob, furthest_from, gpx, imported, loaded, on_earth, ride

IMPORTS = FAULTS / "imports"
# Whether an imported road is closed.
CIRCUIT = True
STAGE = False


def said(built):
    return " ".join(built.source.notes)


def streets(*corners, step=7.0, height=100.0):
    """A level ride through those corners."""
    corners = np.pad(np.array(corners, float), ((0, 0), (0, 1)), constant_values=height)
    return curves.evenly(corners, round(curves.distances(corners)[-2] / step), closed=False)


def recorded(line, seed, drift=3.0):
    """As a receiver has it: off by a few metres, in a way that changes slowly, and jittery."""
    rng = np.random.default_rng(seed)
    wander = curves.blur(rng.normal(size=line.shape), 12.0)
    return line + drift * wander / wander.std() + rng.normal(0.0, 0.4, line.shape)


def length_of(line):
    return curves.distances(line[:, :2])[-2]


@pytest.mark.parametrize(
    ("name", "closed", "metres", "note"),
    [
        ("stacked-hairpins.gpx", STAGE, 637, ""),
        ("parked-at-the-end.gpx", CIRCUIT, 1580, "left out"),
        ("wrong-turn.gpx", STAGE, 606, r"Dead ends.* at 0\.3 km"),
        ("loop-with-a-spur.gpx", CIRCUIT, 3400, r"Dead ends.* 4\d\d m at 0\.5 km"),
        ("long-ride.gpx", STAGE, 30_000, r"35\.8 km long.* first 30 km"),
        ("long-out-and-back.gpx", STAGE, 30_000, r"68\.4 km long.* first 30 km"),
        ("garmin-route.gpx", STAGE, 1544, ""),
        ("firstwild.gpx", CIRCUIT, 2069, r"far off the line \(1\)"),
        ("sparse.gpx", STAGE, 1572, ""),
        ("unordered-ways.geojson", CIRCUIT, 3171, ""),
        ("overpass-answer.json", CIRCUIT, 3171, ""),
        ("flipped.geojson", CIRCUIT, 2069, ""),
        ("pit.geojson", CIRCUIT, 2069, "not part of the longest"),
        ("router-answer.json", STAGE, 1544, ""),
        ("three-bends.kml", STAGE, 1544, ""),
        ("zigzag-path.gpx", STAGE, 490, "file's line 562 m.* zigzags"),
        ("latin-1.gpx", CIRCUIT, 1584, ""),
        ("logger.csv", CIRCUIT, 2069, "not used: time, x, y, z"),
    ],
)
def test_files_that_people_bring(name, closed, metres, note):
    built = load_track(str(IMPORTS / name))
    assert (built.closed, built.length) == (closed, pytest.approx(metres, rel=0.015))
    assert re.search(note, said(built))


def test_stacked_hairpins_stay_hairpins_and_can_be_driven():
    built = load_track(str(IMPORTS / "stacked-hairpins.gpx"))
    turned = np.cumsum(built.road.curvature[built.road.timed]) * built.road.spacing
    assert np.ptp(turned) > 0.95 * np.pi and abs(turned[-1]) < 0.3
    assert drive_lap(built, car("hatchback"), AUTOPILOT, rolling=False).clean


def test_a_long_ride_gives_the_part_that_is_asked_for(tmp_path, capsys):
    line, out = ride(40_000, 40), tmp_path / "end.toml"
    line[line[:, 0] > 37_000, 1] += np.linspace(0.0, 900.0, (line[:, 0] > 37_000).sum())
    (tmp_path / "a.gpx").write_text(gpx(line))
    assert main(["import", str(tmp_path / "a.gpx"), str(out), "--from", "36"]) == 0
    assert furthest_from(load_track(str(out)), line[curves.distances(line[:, :2])[:-1] > 36_000]) < 20
    assert "36.0 km to 41." in capsys.readouterr().err
    assert main(["import", str(tmp_path / "a.gpx"), str(tmp_path / "none.toml"), "--from", "50"]) == 2
    assert re.search(r"it is 41\.\d km long", capsys.readouterr().err)
    assert main(["import", str(out), str(tmp_path / "none.toml"), "--from", "1"]) == 2


@pytest.mark.parametrize("seed", range(3))
def test_a_ride_out_and_back_gives_the_way_out(tmp_path, seed):
    out = ride(2500)
    built = imported(tmp_path, recorded(np.vstack([out, out[::-1]]), seed))
    assert not built.closed and built.length == pytest.approx(length_of(out), rel=0.04)
    assert "same road again" in said(built)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (600, 0), (1000, 0), (1000, 500), (1500, 500), (1500, 0), (600, 0), (600, 500), (0, 500), (0, 0)],
        [(0, 0), (900, 0), (900, 500), (300, 500), (300, 0), (900, 0), (900, -500), (0, -500), (0, 0)],
    ],
    ids=["both ways", "the same way"],
)
def test_a_stretch_that_two_loops_share_is_laid_twice_and_both_loops_are_kept(tmp_path, corners, seed):
    line = streets(*corners)
    built = imported(tmp_path, recorded(line, seed))
    assert built.closed and built.length == pytest.approx(length_of(line), rel=0.03)
    assert "side by side" in said(built) and furthest_from(built, line) < 20


def test_a_ride_that_crosses_itself_again_and_again_is_kept_whole_on_bridges(tmp_path):
    across = [(x, y) for x in range(0, 241, 80) for y in (-150, 400)[:: -1 if x % 160 else 1]]
    along = [(x, y) for y in range(0, 241, 80) for x in (400, -150)[:: -1 if y % 160 else 1]]
    line = streets((0, -500), *across, (400, -150), *along, (800, 240))
    built = imported(tmp_path, line)
    assert built.length == pytest.approx(length_of(line), rel=0.03) and "bridge" in said(built)
    assert built.relief > 6 and built.road.bridge.any()


def test_laps_with_a_way_there_and_back_give_one_lap(tmp_path):
    laps = blob(3.0)
    way = streets((1100, 0), (laps[0, 0] + 8, 0), height=200.0)
    built = imported(tmp_path, recorded(np.vstack([way, laps, way[::-1]]), 0))
    assert built.closed and built.length == pytest.approx(length_of(blob()), rel=0.02)
    assert "goes round 3.0 times" in said(built)


@pytest.mark.parametrize("metres", [170, 390])
def test_a_short_street_is_enlarged_to_fit(tmp_path, metres):
    built = imported(tmp_path, ride(metres))
    assert not built.closed and built.length == pytest.approx(405, abs=8) and "enlarged" in said(built)


def test_a_walk_across_a_yard_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"is \d+ m long, and must be at least 150 m"):
        imported(tmp_path, ride(100))


def test_laps_of_a_running_track_are_enlarged_to_fit(tmp_path):
    turn = np.arange(0, 16 * np.pi, 0.06)
    built = imported(tmp_path, np.column_stack([75 * np.cos(turn), 45 * np.sin(turn), 0 * turn]))
    assert built.closed and built.length == pytest.approx(405, abs=5) and "enlarged" in said(built)


def test_a_pause_is_crossed_in_a_straight_line_and_a_train_journey_is_not(tmp_path):
    line = ride(6000)
    paused = imported(tmp_path, np.delete(line, slice(300, 400), axis=0))
    assert paused.length == pytest.approx(length_of(line), rel=0.01)
    assert re.search(r"no points: for 8\d\d m at 2\.5 km", said(paused))
    line[500:, :2] += 1000 * (line[499, :2] - line[498, :2])
    by_train = imported(tmp_path, line)
    assert by_train.length == pytest.approx(length_of(line[:500]), rel=0.01) and "broke off" in said(by_train)


@pytest.mark.parametrize("wild", [slice(0, 4), slice(100, 104), slice(-3, None)], ids=["first", "middle", "last"])
def test_a_run_of_wild_fixes_is_left_out(tmp_path, wild):
    line = ride(2000)
    line[wild, 1] += 700
    built = imported(tmp_path, line)
    assert built.length == pytest.approx(length_of(ride(2000)), rel=0.02) and "far off the line" in said(built)


def test_false_heights_make_no_cliffs(tmp_path):
    line = ride(2000)
    line[:30, 2], line[100:102, 2], line[150, 2] = 0.0, 900.0, 65_535.0
    built = imported(tmp_path, line)
    assert np.abs(built.road.slope(built.road.centre[:, 2])).max() < 0.06


def test_a_climb_with_a_maps_heights_goes_up_all_the_way_but_a_real_dip_stays(tmp_path):
    climb, dip = ride(3000), ride(3000)
    climb[:, 2] += 4.0 * np.sin(climb[:, 0] / 35)
    dip[:, 2] -= 9.0 * np.exp(-(((dip[:, 0] - 1500) / 70) ** 2))
    smoothed, kept = imported(tmp_path, climb), imported(tmp_path, dip, "a.geojson")
    assert smoothed.road.slope(smoothed.road.centre[:, 2])[smoothed.road.timed].min() > 0.0
    assert kept.road.slope(kept.road.centre[:, 2]).min() < -0.03 and "smoothed" in said(smoothed)


@settings(max_examples=10)
@given(order=st.permutations(range(7)), flipped=st.lists(st.booleans(), min_size=7, max_size=7))
def test_a_maps_ways_make_their_circuit_in_any_order_and_direction(tmp_path_factory, order, flipped):
    lap = curves.closed(blob(step=20.0))
    cuts = np.linspace(0, len(lap) - 1, 7).astype(int)
    ways = [lap[first : last + 1] for first, last in pairwise(cuts)]
    ways.append(lap[cuts[2]] + np.outer(np.arange(6), lap[cuts[2]] - lap[cuts[2] - 1]))  # an escape road, straight on
    lines = [[(lon, lat) for lat, lon, _ in on_earth(ways[way][:: -1 if flipped[way] else 1])] for way in order]
    text = json.dumps({"type": "MultiLineString", "coordinates": lines})
    built = loaded(tmp_path_factory.mktemp("ways"), "a.geojson", text)
    assert built.closed and built.length == pytest.approx(length_of(lap), rel=0.01)


def test_a_route_may_be_in_thousands_of_shuffled_ways(tmp_path):
    places = [(lon, lat) for lat, lon, _ in on_earth(ride(3000, 2.5))]
    ways = [places[start : start + 2] for start in np.random.default_rng(0).permutation(len(places) - 1)]
    built = loaded(tmp_path, "a.geojson", json.dumps({"type": "MultiLineString", "coordinates": ways}))
    assert built.length == pytest.approx(length_of(ride(3000)), rel=0.01)


def wandering(seed):
    """A ride through a hilly town by someone with nowhere to be: over its own tracks, and back on them."""
    rng = np.random.default_rng(seed)
    block, place, heading, corners = rng.uniform(50, 300), 0j, 1 + 0j, [(0.0, 0.0)]
    for _ in range(rng.integers(12, 60)):
        heading *= rng.choice([1, 1j, -1j, -1], p=[0.44, 0.25, 0.25, 0.06])
        place += block * heading
        corners.append((place.real + 0.3 * place.imag, place.imag))
    line = streets(*corners, step=rng.uniform(3, 15))
    line[:, 2] += rng.uniform(0, 40) * np.sin(line[:, 0] / 200) * np.cos(line[:, 1] / 300)
    return recorded(line, seed, rng.uniform(0, 5))


@pytest.mark.parametrize("examples", [8, pytest.param(300, marks=pytest.mark.soak)])
def test_any_wandering_gives_a_road_and_says_why_it_is_shorter(tmp_path_factory, examples):
    @settings(max_examples=examples)
    @given(st.integers(0, 10**6))
    def wander(seed):
        line = wandering(seed)
        built = imported(tmp_path_factory.mktemp("ride"), line)
        assert built.length > 0.2 * length_of(line)
        if built.length != pytest.approx(length_of(line), rel=0.02):
            assert re.search("left out|One lap|takes off|jitter|adds", said(built))

    wander()


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(30))
def test_the_autopilot_finishes_any_wandering(tmp_path, seed):
    assert drive_lap(imported(tmp_path, wandering(seed)), car("hatchback"), AUTOPILOT, rolling=False).seconds < np.inf
