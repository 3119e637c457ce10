"""A negative zero in a track or a car gives the same digest as a zero, and so shares its records."""

import pytest

from models.cars.spec import parse_car
from models.catalogue import find_road
from models.formats.files import Source
from models.tracks.circuit import road_digest
from models.tracks.reading import parse_track
from models.tracks.schema import track_text
from tests.helpers import FAULTS, TINY, car


def digest_of(name, text):
    return road_digest(parse_track(Source(name, text))[0])


def test_in_a_track_file():
    text = TINY.replace("x = 0, y = 0", "x = Z, y = Z, z = Z, bank = Z, jump = Z")
    text += 'props = [{ kind = "cone", x = Z, y = 9, heading = Z }]'
    assert digest_of("a.toml", text.replace("Z", "-0.0")) == digest_of("a.toml", text.replace("Z", "0"))


def test_in_a_table_and_its_import():
    table = Source("a.csv", (FAULTS / "minus-zero.csv").read_text("utf-8"))
    assert digest_of(*table[:2]) == digest_of("a.toml", track_text(parse_track(table)[0]))


def test_in_a_car():
    text = car("muscle").source.text
    assert (
        parse_car(Source("", text.replace("front_drive_share = 0", "front_drive_share = -0.0 # "))).digest
        == car("muscle").digest
    )


@pytest.mark.parametrize(("seed", "released"), [(11, "a329e8d15e404d96"), (25, "acc95c86b3e9bc43")])
def test_a_seeded_circuit_that_has_one_keeps_its_released_layout(seed, released):
    source, file = find_road(f"random:{seed}")
    assert "-0.0" in source.text and road_digest(file) == released
