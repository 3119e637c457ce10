"""Real places, from the files that people bring."""

import gzip
import json

import numpy as np
import polyline
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.cli.commands import main
from models.catalogue import load_track
from models.formats.files import FileError
from models.geometry import curves
from tests.helpers import FAULTS

from .rides import PACKED, WRITERS, blob, fit, furthest_from, gpx, imported, loaded, on_earth, ride, zipped


@pytest.mark.parametrize("name", WRITERS | PACKED)
def test_every_format_gives_the_same_lap_with_its_heights(tmp_path, name):
    built = imported(tmp_path, blob(), name)
    assert built.closed and built.length == pytest.approx(curves.distances(blob()[:, :2])[-1], rel=0.01)
    assert furthest_from(built, blob()) < 2 and built.relief == pytest.approx(50, abs=2)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(seed=st.integers(0, 99), laps=st.sampled_from([1.0, 1.03, 1.4, 3.2]), step=st.sampled_from([3.0, 12.0]))
def test_a_rough_recording_of_any_number_of_laps_gives_one(tmp_path_factory, seed, laps, step):
    rng = np.random.default_rng(seed)
    line = blob(laps, step)
    repeats = np.where(rng.random(len(line)) < 0.004, 40, 1)  # stops
    line = line.repeat(repeats, axis=0)
    line += rng.normal(0, (1.0, 1.0, 2.0), line.shape)
    line[len(line) // 3, :2] += 900  # one wild fix
    doubled_points = np.where(rng.random(len(line)) < 0.1, 2, 1)
    built = imported(tmp_path_factory.mktemp("ride"), line.repeat(doubled_points, axis=0))
    assert built.closed and built.length == pytest.approx(curves.distances(blob()[:, :2])[-1], rel=0.02)
    assert furthest_from(built, blob()) < 4 and np.abs(built.road.slope(built.road.centre[:, 2])).max() < 0.3


def test_an_open_line_is_a_stage_and_what_is_left_out_is_named(tmp_path):
    built = imported(tmp_path, ride(3000))
    assert not built.closed and built.length == pytest.approx(curves.distances(ride(3000)[:, :2])[-2], rel=0.01)
    assert furthest_from(built, ride(3000)) < 2 and "waypoints" in built.source.notes[0]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: ('\n<?xml version="1.0" encoding="ISO-8859-1"?>' + text).encode("latin-1"),
        lambda text: ('<?xml version="1.0" encoding="UTF-16"?>' + text).encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("</trkpt></trkseg></trk></gpx>", '</trkpt><trkpt lat="50.0'),
        lambda text: text.replace("</ele>", "</ele><time>noon</time><extensions><x:ele>9</x:ele></extensions>"),
        lambda text: text.replace("<", "<g:").replace("<g:/", "</g:"),
        lambda text: text.replace("<trkseg>", "").replace("</trkseg>", "").replace("trk", "rte"),
        lambda text: text.replace("</trkpt>", "</trkpt></trkseg><trkseg>", 50),
    ],
    ids=["latin-1", "utf-16", "bom", "cut short", "extensions", "prefixes", "route", "segments"],
)
def test_gpx_gives_the_same_road_whichever_program_wrote_it(tmp_path, change):
    text = gpx(ride(900)).replace("Ride", "Café &amp; back")
    plain, other = loaded(tmp_path, "plain.gpx", text), loaded(tmp_path, "other.gpx", change(text))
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


def test_a_fit_file_gives_its_name_and_what_was_recorded_before_the_battery_died(tmp_path):
    whole = fit(ride(2000))
    built = loaded(tmp_path, "a.fit", whole[: len(whole) // 2])
    assert (built.name, built.length) == ("Ride", pytest.approx(1000, rel=0.05))
    assert "cut short" in " ".join(built.source.notes)


@pytest.mark.parametrize("north", [50.0, 1.0])
@pytest.mark.parametrize(
    "answer",
    [
        lambda places, metres: {"routes": [{"geometry": polyline.encode(places, 5), "distance": metres}]},
        lambda places, metres: {"routes": [{"geometry": polyline.encode(places, 6), "distance": metres}]},
        lambda places, _: {
            "legs": [{"polyline": {"points": polyline.encode(part)}} for part in (places[:9], places[8:])],
            "overview_polyline": {"points": polyline.encode([(lat + 0.002, lon) for lat, lon in places[::-1]])},
        },
        lambda places, _: {
            "trip": {
                "locations": [{"lat": lat, "lon": lon} for lat, lon in (places[0], places[-1])],
                "legs": [{"shape": polyline.encode(places, 6)}],
            }
        },
        lambda places, _: {
            "elements": [
                {"type": "way", "nodes": list(range(len(places)))},
                *({"type": "node", "id": n, "lat": lat, "lon": lon} for n, (lat, lon) in enumerate(places)),
            ]
        },
    ],
    ids=["five decimals", "six decimals", "google", "valhalla", "overpass"],
)
def test_a_routers_answer_gives_its_route(tmp_path, answer, north):
    places = [(north + 0.0005 * step, 6 + 0.0002 * np.sin(step / 2)) for step in range(20)]
    built = loaded(tmp_path, "a.json", json.dumps(answer(places, 1060)))
    assert built.length == pytest.approx(1060, rel=0.02) and np.ptp(built.road.centre[built.road.timed, 0]) > 20


def test_a_logger_may_lose_its_fix(tmp_path):
    rows = [f"{lat},{lon},{z}" for lat, lon, z in on_earth(ride(900))]
    plain = loaded(tmp_path, "a.csv", "\n".join(["lat,lon,alt", *rows]))
    gappy = loaded(tmp_path, "b.csv", "\n".join(["lat,lon,alt", ",,7", "0,0,0", *rows[:9], "NaN,NaN,", *rows[9:]]))
    assert gappy.digest == plain.digest


@pytest.mark.parametrize("sign", [1, -1])
def test_a_logger_may_name_the_hemisphere_and_the_unit_of_each_height(tmp_path, sign):
    places = on_earth(ride(900))
    plain = "".join(f"{lat},{-lon},{z}\n" for lat, lon, z in places)
    named = "".join(f"{lat},N,{sign * lon},W,{z} m,3 km/h\n" for lat, lon, z in places)
    built = loaded(tmp_path, "b.csv", "LATITUDE,N/S,LONGITUDE,E/W,HEIGHT,SPEED\n" + named)
    assert built.digest == loaded(tmp_path, "a.csv", "lat,lon,alt\n" + plain).digest


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("latitude,n/s,longitude,e/w,height", "{},{},{},{},{}"),
        ("latitude;n/s;longitude;e/w;height", '{};"{}";{}; {} ;{}'),
        ("LATITUDE N/S,LONGITUDE E/W,HEIGHT", "{}{},{}{},{}"),
    ],
)
def test_a_logger_may_cross_from_one_hemisphere_to_the_other(tmp_path, header, row):
    places = np.array(on_earth(ride(900)))
    places = (places - (*places[:, :2].mean(axis=0), 0)).round(7).tolist()
    plain = [f"{lat:.7f},{lon:.7f},{z}" for lat, lon, z in places]
    named = [
        row.format(f"{abs(lat):.7f}", "S" if lat < 0 else "N", f"{abs(lon):.7f}", "W" if lon < 0 else "E", z)
        for lat, lon, z in places
    ]
    built = loaded(tmp_path, "b.csv", "\r\n".join([header, *named]))
    assert built.digest == loaded(tmp_path, "a.csv", "\n".join(["lat,lon,alt", *plain])).digest


def test_a_table_with_widths_may_have_more_rows_than_a_track_has_points(tmp_path):
    line = blob(step=0.06)
    rows = "".join(f"{x:.2f},{y:.2f},5,5\n" for x, y, _ in line.tolist())
    built = loaded(tmp_path, "a.csv", "x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows)
    assert len(line) > 40_000 and built.closed and furthest_from(built, line) < 2
    assert built.road.edge == pytest.approx(5.0, abs=0.1)


def test_a_file_is_read_again_once_it_has_changed(tmp_path):
    assert imported(tmp_path, ride(1500)).length > imported(tmp_path, ride(900)).length + 500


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
        ("a.shp", "?", r"those are \.toml, \.gpx, \.fit"),
        ("a.kml", "<kml/>", "no path or track"),
        ("a.kml", "<kml><NetworkLink/></kml>", "only a link"),
        ("a.tcx", "<a><Trackpoint><Cadence>1</Cadence></Trackpoint></a>", "indoors"),
        ("a.fit", "<gpx/>", "not a FIT file"),
        ("a.kmz", "<kml/>", "cannot be unpacked"),
        ("a.zip", zipped({"a.gpx": "", "b.fit": ""}), "holds 2 recordings"),
        ("a.zip", zipped({"a.jpg": ""}), r"holds no \.gpx"),
        ("a.tar.gz", gzip.compress(b"a", mtime=0), r"holds no \.gpx"),
        ("a.gpx", "<gpx", "not GPX"),
        ("a.gpx", '<gpx><wpt lat="1" lon="1"/></gpx>', "only waypoints"),
        ("a.gpx", '<!DOCTYPE a [<!ENTITY b "c">]><gpx/>', "entities"),
        ("a.gpx", '<gpx><rte>\n<rtept lat="1"/></rte></gpx>', "lacks its lat or its lon: line 2"),
        ("a.geojson", '{"type": "Point", "coordinates": [1, 2]}', "no LineString"),
        ("a.csv", "speed,rpm\n1,2\n", "latitude,longitude"),
    ],
    ids=lambda value: "packed" if isinstance(value, bytes) else None,
)
def test_a_file_with_no_road_in_it_is_refused_with_the_cause(tmp_path, name, text, said):
    with pytest.raises(FileError, match=said):
        loaded(tmp_path, name, text)


def test_import_scales_a_model_and_never_replaces_an_edited_track(tmp_path, capsys):
    model = str(FAULTS / "scale-model.csv")
    out = tmp_path / "big.toml"
    assert main(["import", model, str(out)]) == 2 and "--scale 10" in capsys.readouterr().err and not out.exists()
    assert main(["import", model, str(out), "--scale", "10"]) == 0
    assert load_track(str(out)).length == pytest.approx(4500, rel=0.03)
    out.write_text(edited := out.read_text() + "# mine\n")
    assert main(["import", model, str(out), "--scale", "10"]) == 2 and out.read_text() == edited


def test_an_imported_file_has_the_same_records_as_its_original(tmp_path):
    original = imported(tmp_path, blob())
    assert main(["import", str(tmp_path / "a.gpx"), str(tmp_path / "a.toml")]) == 0
    assert load_track(str(tmp_path / "a.toml")).digest == original.digest
