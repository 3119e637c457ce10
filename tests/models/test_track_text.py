from hypothesis import example, given
from hypothesis import strategies as st

from models.formats.files import Source
from models.tracks.reading import parse_track
from models.tracks.schema import ControlPoint, TrackFile, track_text


@given(st.text(max_size=200), st.floats(-15_000, 15_000))
@example("\x7f\x85\u2028\u2029", 1e-7)
def test_any_text_and_any_number_read_back(description, x):
    file = TrackFile(name="A", description=description, points=(ControlPoint(x, 0.0),))
    assert parse_track(Source("a.toml", track_text(file)))[0] == file
