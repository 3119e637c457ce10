import base64
import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from msgspec.structs import replace

from models.catalogue import build_track, find_track
from models.formats.files import FileError
from models.towns.file import parse_town, town_file_text, town_source
from models.towns.packing import pack, unpack
from models.towns.street import Level

from .maps import hamlet
from .survey import survey


def load(tmp_path, text, name="home.town", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return build_track(find_track(str(tmp_path / name)))


@given(
    arrays.arrays(np.float64, arrays.array_shapes(max_dims=3, min_side=0), elements=st.floats(-20_000, 20_000)),
    arrays.arrays(np.int32, arrays.array_shapes(max_dims=2), elements=st.integers(-(2**31) + 1, 2**31 - 1)),
)
def test_lengths_are_kept_to_the_millimetre_and_whole_numbers_exactly(lengths, numbers):
    kept_lengths, kept_numbers = unpack(pack((lengths, numbers)), tuple[np.ndarray, np.ndarray])
    assert kept_lengths.shape == lengths.shape
    assert np.abs(kept_lengths - lengths).max(initial=0.0) < 0.00051
    assert np.array_equal(kept_numbers, numbers)


def test_its_format_name_and_credits_can_be_read_in_the_file():
    source = town_source(replace(hamlet().town, name='Zoë\'s "End"', credits=("Map data © someone",)))
    table = tomllib.loads(source.text)
    assert (table["format"], table["name"], table["credits"]) == (1, 'Zoë\'s "End"', ["Map data © someone"])


def test_a_file_that_has_been_through_a_windows_editor_is_the_same_town(tmp_path):
    track = load(tmp_path, hamlet().source.text.replace("\n", "\r\n"), "HOME.TOWN", "utf-8-sig")
    assert track.digest == hamlet().digest


@pytest.mark.parametrize("kept_share", [0.0, 0.5, 0.999])
def test_a_town_that_is_cut_short_is_refused(tmp_path, kept_share):
    file = parse_town(hamlet().source)
    packed = base64.b64decode(file.data)
    data = base64.b64encode(packed[: int(kept_share * len(packed))]).decode()
    with pytest.raises(FileError, match="damaged"):
        load(tmp_path, town_file_text(replace(file, data=data)))


def test_a_later_format_is_refused(tmp_path):
    with pytest.raises(FileError, match="newer"):
        load(tmp_path, hamlet().source.text.replace("format = 1", "format = 2"))


def test_a_map_given_as_a_track_is_answered_with_the_command_that_makes_a_town_of_it(tmp_path):
    with pytest.raises(FileError, match="import MAP"):
        load(tmp_path, "<osm/>", "home.osm")


def test_the_built_in_town_is_made_up_and_has_something_of_everything():
    track = build_track(find_track("town"))
    town = track.town
    assert (track.name, town.centre, town.left_out) == ("Wynport", None, ())
    assert {street.level for street in town.site.streets} == set(Level)
    assert any(street.roundabout for street in town.site.streets)
    assert town.site.railways and town.site.sea_level is not None
    found = survey(town.site)
    assert (found.holes, found.blocked, found.low_roofs) == ([], [], [])
