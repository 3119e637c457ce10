"""Real places, from the files that people bring."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.cli.commands import main
from models.catalogue import load_track
from models.formats.files import FileError
from models.geometry import curves
from tests.helpers import FAULTS

METRES_PER_DEGREE = 111_230.0  # of latitude, at 50 degrees north


def blob(laps=1.0, step=6.0):
    """A lap of 2.6 km over a hill."""
    turn = np.arange(0, laps * 2 * np.pi, step / 400)
    radius = 380 + 70 * np.sin(3 * turn)
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn), 200 + 25 * np.sin(turn)])


def ride(metres, step=8.0):
    along = np.arange(0, metres, step)
    return np.column_stack([along, 60 * np.sin(along / 170), 500 + 0.04 * along])


def on_earth(line):
    return [(50 + y / METRES_PER_DEGREE, 6 + x / 71_696.0, z) for x, y, z in line.tolist()]


def gpx(line):
    points = "".join(f'<trkpt lat="{lat}" lon="{lon}"><ele>{z}</ele></trkpt>' for lat, lon, z in on_earth(line))
    return f'<gpx version="1.1"><wpt lat="51" lon="7"/><trk><name>Ride</name><trkseg>{points}</trkseg></trk></gpx>'


def geojson(line):
    return json.dumps({"type": "LineString", "coordinates": [(lon, lat, z) for lat, lon, z in on_earth(line)]})


def logger(line):
    rows = "".join(f"{index},{lat},{lon},{z}\n" for index, (lat, lon, z) in enumerate(on_earth(line)))
    return "Session,Tuesday\n" * 9 + "Time,Latitude,Longitude,Altitude\ns,deg,deg,m\n,gps,gps,gps\n" + rows


def edges(line):
    half = np.pad(curves.tangents(line[:, :2])[:, ::-1] * (-5, 5), ((0, 0), (0, 1)))
    header = ",".join(f"{side}_bound_{axis}" for side in ("right", "left") for axis in "xyz")
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in np.hstack([line - half, line + half]))


WRITERS = {"a.gpx": gpx, "a.geojson": geojson, "logger.csv": logger, "edges.csv": edges}


def imported(folder, line, name="a.gpx"):
    (folder / name).write_text(WRITERS[name](line), encoding="utf-8")
    return load_track(str(folder / name))


def furthest_from(built, line):
    """m, once the two are laid over each other: an import keeps no place on Earth."""
    road, dense = built.road.centre[built.road.timed, :2], curves.evenly(line[:, :2], 3000, built.closed)
    road = road + 0.5 * (dense.min(0) + dense.max(0) - road.min(0) - road.max(0))
    return np.linalg.norm(road[::5, None] - dense, axis=2).min(axis=1).max()


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_lap_with_its_heights(tmp_path, name):
    built = imported(tmp_path, blob(), name)
    assert built.closed and built.length == pytest.approx(curves.distances(blob()[:, :2])[-1], rel=0.01)
    assert furthest_from(built, blob()) < 2 and built.relief == pytest.approx(50, abs=2)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(seed=st.integers(0, 99), laps=st.sampled_from([1.0, 1.03, 1.4, 3.2]), step=st.sampled_from([3.0, 12.0]))
def test_a_rough_recording_of_any_number_of_laps_gives_one(tmp_path_factory, seed, laps, step):
    rng, line = np.random.default_rng(seed), blob(laps, step)
    repeats = np.where(rng.random(len(line)) < 0.004, 40, 1)  # stops
    line = line.repeat(repeats, axis=0)
    line += rng.normal(0, (1.0, 1.0, 2.0), line.shape)
    line[len(line) // 3, :2] += 900  # one wild fix
    built = imported(tmp_path_factory.mktemp("ride"), line.repeat(1 + (rng.random(len(line)) < 0.1), axis=0))
    assert built.closed and built.length == pytest.approx(curves.distances(blob()[:, :2])[-1], rel=0.02)
    assert furthest_from(built, blob()) < 4 and np.abs(built.road.slope(built.road.centre[:, 2])).max() < 0.3


def test_an_open_line_is_a_stage_and_what_is_left_out_is_named(tmp_path):
    built = imported(tmp_path, ride(3000))
    assert not built.closed and built.length == pytest.approx(curves.distances(ride(3000)[:, :2])[-2], rel=0.01)
    assert furthest_from(built, ride(3000)) < 2 and "waypoints" in built.source.notes[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: '\n<?xml version="1.0" encoding="ISO-8859-1"?>' + text,
        lambda text: text.replace("</ele>", "</ele><time>noon</time><extensions><x:ele>9</x:ele></extensions>"),
        lambda text: text.replace("<", "<g:").replace("<g:/", "</g:"),
        lambda text: text.replace("<trkseg>", "").replace("</trkseg>", "").replace("trk", "rte"),
        lambda text: text.replace("</trkpt>", "</trkpt></trkseg><trkseg>", 50),
    ],
    ids=["declaration", "extensions", "prefixes", "route", "segments"],
)
def test_gpx_gives_the_same_road_whichever_program_wrote_it(tmp_path, change):
    text = gpx(ride(900)).replace("Ride", "Café &amp; back")
    for name, written in (("plain.gpx", text), ("other.gpx", change(text))):
        (tmp_path / name).write_text(written, encoding="utf-8")
    plain, other = (load_track(str(tmp_path / name)) for name in ("plain.gpx", "other.gpx"))
    assert (other.digest, other.name) == (plain.digest, "Café & back")


@pytest.mark.parametrize("gap", ["\N{NO-BREAK SPACE}", "\n      ", "\t", " \N{ZERO WIDTH SPACE} "])
def test_any_gap_in_a_name_is_one_space(tmp_path, gap):
    (tmp_path / "a.gpx").write_text(gpx(ride(900)).replace("Ride", f"Morning{gap}ride"), "utf-8")
    assert load_track(str(tmp_path / "a.gpx")).name == "Morning ride"


def test_geojson_may_have_numbers_as_text_and_places_with_no_fix(tmp_path):
    first, *rest = [[str(lon), str(lat), z] for lat, lon, z in on_earth(ride(900))]
    line = {"type": "LineString", "coordinates": [[None, 50.0], first, *rest, [6.0, None]]}
    (tmp_path / "b.geojson").write_text(json.dumps(line))
    assert load_track(str(tmp_path / "b.geojson")).digest == imported(tmp_path, ride(900), "a.geojson").digest


def test_a_street_corner_is_opened_out(tmp_path):
    streets = np.array([(0, 0, 0), (300, 0, 0), (300, 250, 0), (520, 250, 0), (520, 600, 0)], float)
    built = imported(tmp_path, streets, "a.geojson")
    assert np.abs(built.road.curvature).max() < 1 / 8 and furthest_from(built, streets) < 5
    assert built.length == pytest.approx(1120, rel=0.02)


def test_a_long_ride_is_refused_with_the_limit(tmp_path):
    with pytest.raises(FileError, match=r"8\d\.\d km long, and the limit is 30 km"):
        imported(tmp_path, ride(80_000, 40))


@pytest.mark.parametrize("name", ["oval.gpx", "oval.geojson"])
def test_the_ovals(name):
    assert load_track(str(FAULTS / name)).length == pytest.approx(2070, abs=10)


def test_tables_with_no_widths_with_banking_or_with_two_ends():
    bare, banked, stage = (
        load_track(str(FAULTS / f"{name}.csv")) for name in ("line-only", "banked-oval", "open-stage")
    )
    assert bare.road.edge == pytest.approx(6.0) and banked.road.tilt.min() < -0.25
    assert banked.closed and not stage.closed and stage.length < 1500


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.kml", "<kml/>", r"those are \.toml, \.gpx, \.geojson"),
        ("a.gpx", "<gpx", "not GPX"),
        ("a.gpx", '<gpx><wpt lat="1" lon="1"/></gpx>', "only waypoints"),
        ("a.gpx", '<!DOCTYPE a [<!ENTITY b "c">]><gpx/>', "entities"),
        ("a.gpx", '<gpx><rte>\n<rtept lat="1"/></rte></gpx>', "lacks its lat or its lon: line 2"),
        ("a.geojson", '{"type": "Point", "coordinates": [1, 2]}', "no LineString"),
        ("a.csv", "speed,rpm\n1,2\n", "latitude,longitude"),
    ],
)
def test_a_file_with_no_road_in_it_is_refused_with_the_cause(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match=said):
        load_track(str(tmp_path / name))


def test_import_scales_a_model_and_never_replaces_an_edited_track(tmp_path, capsys):
    model, out = str(FAULTS / "scale-model.csv"), tmp_path / "big.toml"
    assert main(["import", model, str(out)]) == 2 and "--scale 10" in capsys.readouterr().err and not out.exists()
    assert main(["import", model, str(out), "--scale", "10"]) == 0
    assert load_track(str(out)).length == pytest.approx(4500, rel=0.03)
    out.write_text(edited := out.read_text() + "# mine\n")
    assert main(["import", model, str(out), "--scale", "10"]) == 2 and out.read_text() == edited


def test_an_imported_file_has_the_same_records_as_its_original(tmp_path):
    original = imported(tmp_path, blob())
    assert main(["import", str(tmp_path / "a.gpx"), str(tmp_path / "a.toml")]) == 0
    assert load_track(str(tmp_path / "a.toml")).digest == original.digest
