"""A replay holds the road, the car and their names, and nothing else from their files."""

import zlib
from contextlib import closing
from dataclasses import replace

import pytest
from msgspec import structs

from game.replay.file import encode, load_replay
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from models.cars.spec import CARS, parse_car, shared_car_text
from models.catalogue import ROADS, find_road, load_track
from models.formats.files import Source
from models.tracks.circuit import Circuit, track_digest
from models.tracks.reading import parse_track
from models.tracks.schema import shared_track_text
from tests.helpers import FAULTS, TINY, car, drive, race_config

TABLE = FAULTS / "home-street.csv"
OLD_REPLAY = FAULTS / "home-street-0.3.0.tandem"
PRIVATE = (b"secret", b"front door", b"5318", b"48.000", b"lat,lon", b".csv", b"faults")
TRACKS = {
    "a table": lambda: load_track(str(TABLE)),
    "an old replay's table": lambda: load_replay(OLD_REPLAY).config().track,
    "a track file": lambda: Circuit(
        Source("/secret/secret.toml", f'# secret\ndescription = "secret"\ntime = "dusk"\nweather = "rain"\n{TINY}')
    ),
}


@pytest.mark.parametrize("kind", TRACKS)
def test_nothing_private_is_in_it_and_it_is_the_same_run(tmp_path, kind):
    own = car("rally")
    own = parse_car(Source("/secret/secret.toml", "# secret\n" + own.source.text.replace(own.description, "secret")))
    assert own.description == "secret"
    config = race_config()
    config = replace(config, track=TRACKS[kind](), entrants=[replace(config.entrants[0], car=own)])
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:
        drive(race, 2)
    (path := tmp_path / "run.tandem").write_bytes(encode(make_replay(recording)))

    content = zlib.decompress(path.read_bytes().partition(b"\n")[2])
    assert [word for word in PRIVATE if word in content] == []
    replay = load_replay(path)
    shared = replay.config()
    for part in ("name", "digest", "theme"):
        assert getattr(shared.track, part) == getattr(config.track, part)
    assert verify(replay, shared).holds


def test_an_old_replay_that_holds_a_table_is_on_the_same_road():
    assert load_replay(OLD_REPLAY).config().track.digest == load_track(str(TABLE)).digest


def test_every_road_is_shared_whole():
    for name in (*ROADS, "random:11", "stage:1", "stunt:1"):
        file = find_road(name)[1]
        shared = parse_track(Source("track.toml", shared_track_text(file)))[0]
        assert shared == structs.replace(file, description="", format=shared.format)
        assert track_digest(shared) == track_digest(file)


def test_every_car_is_shared_whole():
    for own in map(car, CARS):
        shared = parse_car(Source("car.toml", shared_car_text(own.source)))
        assert shared == replace(own, description="", source=shared.source)
