"""Files that are too large, nested too deeply or damaged are refused in words, and never crash or hang the game."""

import json
from contextlib import closing, suppress
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game.drivers.skill import AUTOPILOT
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.race import Race
from game.race.time_trial import time_trial
from models.formats.files import FileError, Source
from models.imports import fit, importer
from models.imports.survey import MAX_POINTS
from models.tracks.circuit import Circuit
from models.tracks.reading import parse_track
from models.tracks.schema import EdgeName, StuntName, track_text
from tests.helpers import SAMPLES, TINY, car
from tests.mangling import mangled

from .rides import PACKED, WRITERS, gpx, loaded, ride

DEEP = 100_000
EVERY_FIELD = (SAMPLES / "format-2" / "track.toml").read_text("utf-8")
TOO_MUCH = {
    "tags.gpx": lambda: gpx(ride(900)).replace("<trk>", f"<trk><extensions>{'<a>' * DEEP}{'</a>' * DEEP}</extensions>"),
    "lists.geojson": lambda: "[" * DEEP,
    "features.geojson": lambda: '{"features":' * 900 + "[]" + "}" * 900,
    "key.toml": lambda: "a." * DEEP + "a = 1",
    "quoted key.toml": lambda: 'b = """\\""""\n' + "\"a\" . 'b'." * DEEP + "a = 1",
    "table.toml": lambda: f"[{'a.' * DEEP}a]",
    "inline.toml": lambda: "a = " + "{ a = " * DEEP,
    "rows.csv": lambda: "x,y" + "\r1,2" * (MAX_POINTS + 1),
    "points.geojson": lambda: json.dumps({"type": "LineString", "coordinates": [(6, 50)] * (MAX_POINTS + 1)}),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_deep_or_too_many(tmp_path, name):
    with pytest.raises(FileError, match="limit of 1,000,000" if name[:4] in ("rows", "poin") else "nested too deeply"):
        loaded(tmp_path, name, TOO_MUCH[name]())


@pytest.mark.parametrize("name", WRITERS)
def test_too_large(tmp_path, monkeypatch, name):
    monkeypatch.setattr(importer, "MAX_BYTES", 1000)
    with pytest.raises(FileError, match="larger than the limit"):
        loaded(tmp_path, name, WRITERS[name](ride(900)))


def test_too_many_elements(tmp_path):
    with pytest.raises(FileError, match="limit of 1,300,000 XML elements"):
        loaded(tmp_path, "a.gpx", "<gpx>" + "<a/>" * 1_300_000)


def test_a_very_long_fit_file_gives_its_start_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "MAX_WORK", 1000)
    built = loaded(tmp_path, "a.fit", PACKED["a.FIT"](ride(3000)))
    assert 900 < built.length < 1300 and "Only its first" in " ".join(built.source.notes)


@pytest.mark.parametrize("name", ["a.kmz", "garmin.zip", "strava.tcx.gz"])
def test_too_large_once_unpacked(tmp_path, monkeypatch, name):
    packed = PACKED[name](np.zeros((2000, 3)))
    monkeypatch.setattr(importer, "MAX_BYTES", len(packed))
    with pytest.raises(FileError, match="unpacks to more than the limit"):
        loaded(tmp_path, name, packed)


@pytest.mark.parametrize("examples", [10, pytest.param(600, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", PACKED)
def test_a_damaged_binary_file_gives_a_whole_road_or_is_refused(tmp_path_factory, name, examples):
    whole = PACKED[name](ride(600, 40))

    @settings(max_examples=examples)
    @given(st.integers(0, len(whole)), st.integers(0, 4), st.binary(max_size=4))
    def damage(at, length, scrap):
        with suppress(FileError):
            built = loaded(tmp_path_factory.mktemp("damaged"), name, whole[:at] + scrap + whole[at + length :])
            assert np.isfinite(built.road.centre).all() and built.length > 100

    damage()


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_dots_in_text_are_no_nesting(tmp_path, quotes):
    dots = "a.b.c.d.e.f.g.h.i.j.........."
    opening = quotes if len(quotes) == 1 else quotes + "\n"
    text = f"# {dots}\ndescription = {opening}{dots}{quotes}\n{TINY}"
    assert loaded(tmp_path, "dots.toml", text).description == dots


@pytest.mark.parametrize("examples", [12, pytest.param(600, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", [*WRITERS, "stunts.toml"])
def test_a_damaged_file_gives_a_whole_road_or_is_refused(tmp_path, name, examples):
    @settings(max_examples=examples)
    @given(st.data())
    def damage(data):
        text = data.draw(mangled(WRITERS[name](ride(600, 40)) if name in WRITERS else EVERY_FIELD))
        with suppress(FileError):
            built = loaded(tmp_path, name, text)
            assert np.isfinite(built.road.centre).all() and built.length > 100

    damage()


POINT_SETTINGS = {
    "z": st.floats(-12, 12), "width": st.floats(6, 40), "bank": st.floats(-30, 90), "jump": st.floats(0, 2.5),
    "verge": st.floats(1.5, 20), "size": st.floats(8, 60), "radius": st.floats(10, 150),
    "stunt": st.sampled_from(get_args(StuntName)), "turn": st.just("right"),
    **dict.fromkeys(("edges", "left", "right"), st.sampled_from(get_args(EdgeName))),
    **dict.fromkeys(("raised", "tunnel", "trap", "boost", "checkpoint"), st.booleans()),
}  # fmt: skip
POINT_CHANGES = st.one_of(*(st.tuples(st.integers(0, 9), st.just(key), to) for key, to in POINT_SETTINGS.items()))


@pytest.mark.parametrize("examples", [6, pytest.param(300, marks=pytest.mark.soak)])
def test_any_mix_of_a_points_settings_gives_a_road_to_start_on_or_is_refused(examples):
    file, started = parse_track(Source("stunts.toml", EVERY_FIELD))[0], []

    @settings(max_examples=examples)
    @given(st.lists(POINT_CHANGES, max_size=5))
    def change(changes):
        points = list(file.points)
        for index, key, value in changes:
            points[index] = replace(points[index], **{key: value})
        with suppress(FileError):
            built = Circuit(Source("stunts.toml", track_text(replace(file, points=tuple(points)))))
            with closing(Race(time_trial(built, Entrant("Tester", car("rally"), "#ffffff", skill=AUTOPILOT)))) as race:
                run(race, 2.0 - race.time)
                assert race.racers[0].car.speed > 3.0
            started.append(changes)

    change()
    assert len(started) >= examples / 6
