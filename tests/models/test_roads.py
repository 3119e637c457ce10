"""Stages, stunt courses, reversing and pace notes."""

import numpy as np
import pytest

from models.catalogue import CIRCUITS, STAGES, STUNTS, find_track, load_track
from models.formats.files import FileError
from models.tracks.pace_notes import pace_notes
from models.tracks.reading import parse_track
from models.tracks.road import UP, Stunt
from models.tracks.schema import track_text
from models.tracks.walk import Walk
from tests.helpers import FAULTS, REVERSED, SAMPLES, car, laid_out, track


@pytest.mark.parametrize("name", [*STAGES, *STUNTS])
def test_a_roads_axes_are_orthonormal_and_never_jump(name):
    road = track(name).road
    assert not road.closed
    dot_products = np.einsum("nak,nbk->nab", road.axes, road.axes)
    assert dot_products == pytest.approx(np.broadcast_to(np.eye(3), road.axes.shape), abs=1e-6)
    built = (road.timed & ~road.gap)[:-1] & ~road.gap[1:]
    assert np.linalg.norm(np.diff(road.axes, axis=0), axis=2)[built].max() < 0.4


def test_the_stunt_courses_have_every_piece_between_them():
    roads = [track(name).road for name in STUNTS]
    assert {kind for road in roads for kind in road.stunt} == set(Stunt)
    assert any(road.boost.any() for road in roads) and any(road.tunnel.any() for road in roads)
    up_z = np.concatenate([road.axes[road.stunt == Stunt.WALL_RIDE, UP, 2] for road in roads])
    assert up_z.min() < 0.05  # some wall ride is vertical


@pytest.mark.parametrize("name", [CIRCUITS[3], STAGES[3]])
def test_a_reversed_track_is_the_same_road_the_other_way_with_its_own_digest(name):
    forward, back = track(name), track(name + REVERSED)
    assert back.digest != forward.digest and back.length == pytest.approx(forward.length, abs=6)
    for sample in range(5, round(forward.length / forward.road.spacing) - 5, 23):
        twin = round(back.road.nearest(forward.road.centre[sample]) / back.road.spacing)
        assert np.linalg.norm((back.road.centre[twin] - forward.road.centre[sample])[:2]) < 1.7
        assert back.road.ahead[twin] @ forward.road.ahead[sample] < -0.95


@pytest.mark.parametrize("name", [*STUNTS, "stunt:3", "skidpad"])
def test_what_cannot_be_reversed_says_so(name):
    with pytest.raises(FileError, match=r"only one way|no direction"):
        find_track(name, reverse=True)


def test_a_boost_pad_does_not_stop_a_track_from_being_reversed():
    forward, back = (load_track(str(FAULTS / "one-boost-pad.toml"), reverse) for reverse in (False, True))
    pads = [road.centre[road.boost] for road in (forward.road, back.road)]
    assert back.road.ahead[back.road.boost][0] @ forward.road.ahead[forward.road.boost][0] < -0.95
    assert len(pads[0]) == len(pads[1]) and np.linalg.norm(pads[0][0] - pads[1][0]) < 3.0


@pytest.mark.parametrize(("name", "digest"), [("stage:1", "217df56b57bfe9d8"), ("stunt:1", "e381112bb8983984")])
def test_a_seed_always_gives_the_same_road(name, digest):
    assert load_track(name).road_digest == digest != load_track(name + "1").road_digest


@pytest.mark.parametrize("name", [*STAGES, *STUNTS, str(SAMPLES / "format-2" / "track.toml")])
def test_a_track_is_written_as_it_was_read(name):
    source = find_track(name)
    file, _ = parse_track(source)
    assert parse_track(source._replace(text=track_text(file)))[0] == file


def test_format_2_keeps_its_meaning():
    built = track(str(SAMPLES / "format-2" / "track.toml"))
    assert (built.road_digest, round(built.length)) == ("b59a4f22d08244f9", 1970)


def test_pace_notes_are_worked_out_from_the_road():
    walk = Walk(8).straight(150).corner(40, 150).straight(120).corner(-110, 45).straight(120)
    walk.holding(surface="gravel").mark().straight(120).corner(170, 18).straight(90).mark(jump=1.0).straight(200)
    notes = pace_notes(laid_out(walk).route, car("rally").settings)
    assert [(note.call, note.detail) for note in notes] == [
        ("EASY LEFT", ""),
        ("MEDIUM RIGHT", "long"),
        ("ONTO GRAVEL", ""),
        ("HAIRPIN LEFT", ""),
        ("JUMP", ""),
    ]
    assert notes[0].distance == pytest.approx(150, abs=15) and notes[1].angle == pytest.approx(-110, abs=8)


def test_a_plain_circuit_has_no_pace_notes_and_a_stunt_has_its_speed():
    assert pace_notes(track("coast").route, car("rally").settings) == []
    speeds = {note.call: note.speeds for note in pace_notes(track("launch").route, car("rally").settings)}
    assert 15 < speeds["GAP"][0] < speeds["GAP"][1] < 45 and 20 < speeds["LOOP"][0] < 35
