from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from models.catalogue import ROADS, find_track
from models.code_contents import CodeContents, contents_of
from models.formats.codes import CHAT_LENGTH, write_code
from models.formats.files import FileError, Source
from models.tracks.circuit import track_digest
from models.tracks.packing import Differences, PackedTrack, Plain, pack_track
from models.tracks.reading import parse_track
from models.tracks.schema import MAX_POINTS, ControlPoint, Landmark, LandmarkName, TrackFile
from tests.helpers import TINY

NO_TIME = msgspec.Raw(msgspec.msgpack.encode(None))
TINY_FILE = parse_track(Source("tiny.toml", TINY))[0]


def code_of(packed):
    return write_code(msgspec.msgpack.encode(CodeContents(packed, NO_TIME)))


def received(code):
    return parse_track(contents_of(code).track.source())[0]


@pytest.mark.parametrize("name", [*ROADS, *(f"random:{seed}" for seed in range(12)), "stage:1", "stunt:1"])
def test_a_road_fits_a_chat_message_and_keeps_its_records(name):
    file = parse_track(find_track(name))[0]
    code = code_of(pack_track(file))
    assert len(code) < CHAT_LENGTH / 2
    assert track_digest(received(code)) == track_digest(file)


coordinates = st.floats(-900, 900) | st.integers(-9000, 9000).map(lambda tenths: tenths / 10)
points = st.builds(
    ControlPoint,
    x=coordinates,
    y=coordinates,
    z=coordinates,
    radius=st.none() | st.floats(10, 200),
    surface=st.sampled_from([None, "gravel"]),
    raised=st.sampled_from([None, False, True]),
    stunt=st.sampled_from([None, "loop"]),
)
landmarks = st.builds(Landmark, kind=st.sampled_from(get_args(LandmarkName)), x=coordinates, y=coordinates)


@settings(max_examples=40)
@given(
    st.builds(
        TrackFile,
        format=st.integers(1, 2),
        name=st.sampled_from(['a" = 1 # \\', "Überführung \u2028"]),
        description=st.just("Round my house, 12 Elm Road"),
        closed=st.booleans(),
        width=st.floats(6, 40),
        points=st.lists(points, min_size=1, max_size=6).map(tuple),
        landmarks=st.lists(landmarks, max_size=3).map(tuple),
    )
)
def test_every_number_and_setting_arrives_exactly_and_the_description_stays_behind(file):
    arrived = received(code_of(pack_track(file)))
    assert arrived == replace(file, description="", format=arrived.format)
    assert track_digest(arrived) == track_digest(file)


def tiny_with(settings=None, **columns):
    packed = pack_track(TINY_FILE)
    return PackedTrack(packed.settings | (settings or {}), {"points": packed.lists["points"] | columns})


@pytest.mark.parametrize(
    "packed",
    [
        tiny_with({"width": 400}),
        tiny_with({"name": "two\nlines"}),
        tiny_with({"name": "x" * 41}),
        tiny_with({"colour": "red"}),
        tiny_with(x=Plain([0, 1, 2, 3, float("nan")])),
        tiny_with(x=Differences(0, [2**63] * 5)),
        tiny_with(z=Plain([1])),
        PackedTrack({"name": "Long"}, {"points": dict.fromkeys("xy", Differences(1, [1] * (MAX_POINTS + 1)))}),
        PackedTrack({"name": "Cones"}, tiny_with().lists | {"props": dict.fromkeys("xy", Plain([1] * 2001))}),
        "not a track",
    ],
)
def test_a_code_has_the_limits_of_a_file(packed):
    with pytest.raises(FileError, match="not made by Tandem, or is over its limits"):
        received(code_of(packed))


def test_a_track_from_a_later_release_says_so():
    with pytest.raises(FileError, match="needs a newer version"):
        received(code_of(tiny_with({"format": 99, "ice": True})))
