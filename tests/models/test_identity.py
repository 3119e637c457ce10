"""Tracks that share a digest share records, so a car must meet the same things on both."""

from typing import get_args

import pytest
from msgspec.structs import replace

from game.cli.built_in import built_in_track_name
from game.drivers.practice import line_key
from models.catalogue import find_road
from models.formats.files import Source
from models.scenery.themes import TimeOfDay
from models.tracks.circuit import Circuit, track_digest
from models.tracks.reading import parse_track
from models.tracks.schema import ControlPoint, Landmark, OriginalRoad, PlacedProp, ThemeName, TrackFile, track_text
from tests.helpers import TINY, car, track

UNFENCED = replace(parse_track(Source("tiny.toml", TINY))[0], edges="none")
LOOKS = {"format": 2, "name": "Other", "description": "Other", "time": "night"}
SOLID = {
    "theme": "speedway",
    "weather": "rain",
    "width": 13.0,
    "verge": 7.0,
    "surface": "gravel",
    "closed": False,
    "reverse": True,
    "edges": "rail",
    "raised": True,
    "points": (ControlPoint(1.0, 0.0), *UNFENCED.points[1:]),
    "props": (PlacedProp("cone", 0.0, 0.0),),
    "landmarks": (Landmark("tower", 0.0, -30.0),),
    "original": OriginalRoad.of(replace(UNFENCED, width=13.0)),
}


def built(file, **changes):
    return Circuit(Source("changed.toml", track_text(replace(file, **changes))))


def solids(circuit):
    return [mesh.triangles.tobytes() for mesh in circuit.meshes]


def test_a_built_in_road_in_another_theme_is_another_track_with_the_same_racing_line():
    ridges, other = track("ridges"), built(find_road("ridges")[1], theme="speedway")
    assert solids(other) != solids(ridges) and other.digest != ridges.digest
    assert built_in_track_name(ridges) == ridges.name and built_in_track_name(other) is None
    assert line_key(other, car("rally")) == line_key(ridges, car("rally"))


def test_every_theme_has_its_own_records():
    themes = get_args(ThemeName)
    assert len({track_digest(replace(UNFENCED, theme=theme)) for theme in themes}) == len(themes)


@pytest.mark.parametrize("setting", TrackFile.__struct_fields__)
def test_a_setting_changes_the_digest_unless_it_is_only_looks(setting):
    changed = replace(UNFENCED, **{setting: (LOOKS | SOLID)[setting]})
    assert (track_digest(changed) == track_digest(UNFENCED)) == (setting in LOOKS)


@pytest.mark.parametrize("time", get_args(TimeOfDay))
def test_looks_move_nothing_solid(time):
    plain, other = built(UNFENCED, theme="harbour"), built(UNFENCED, theme="harbour", **LOOKS | {"time": time})
    assert solids(other) == solids(plain) and other.props == plain.props
