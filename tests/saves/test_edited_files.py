import json
import shutil
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.saves.records import Records
from game.saves.settings import Settings
from game.saves.storage import Storage
from input.bindings import DEFAULTS, Binding
from tests.helpers import FAULTS, car, track

from .runs import change


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "settings.json"


def test_one_bad_value_is_named_and_defaulted_and_the_rest_are_kept(home, file):
    shutil.copy(FAULTS / "settings-fov90.json", file)
    settings, (notice,) = change(home, laps=5)
    assert settings == change(home)[0] == Settings(frame_cap=15, miles=True, has_driven=True, laps=5)
    assert "field_of_view must be a whole number from 35 to 85" in notice
    assert json.loads(file.read_text())["field_of_view"] == 90
    change(home, field_of_view=60)
    assert change(home) == (Settings(frame_cap=15, miles=True, has_driven=True, laps=5, field_of_view=60), [])
    assert list(home.glob("*.json")) == [file]


def test_unknown_keys_are_named_and_kept(home, file):
    shutil.copy(FAULTS / "settings-typos.json", file)
    given = json.loads(file.read_text())
    settings, (notice,) = change(home, rebound={"jump": (None, None, None)})
    assert (settings.volume, settings.quality, settings.laps, settings.paint) == (0.1, "low", 6, "#123456")
    assert notice.endswith("not known, but kept: fov, _note, rebound.accelerate.")
    saved = json.loads(file.read_text())
    assert (saved["fov"], saved["_note"], saved["volume"]) == (70, "my tweaks", 0.1) and "Volume" not in saved
    assert saved["rebound"] == given["rebound"] | {"jump": [None] * 3}


def test_an_unknown_action_is_named_in_a_file_that_is_otherwise_as_the_game_wrote_it(home, file):
    change(home, rebound={"jump": DEFAULTS["brake"]})
    file.write_text(file.read_text().replace('"jump"', '"leap"'))
    assert "rebound.leap" in change(home)[1][0]


def test_letter_case_is_ignored_except_in_paths(home, file):
    brake = [{"Kind": "KEY", "NAME": "k"}, None, None]
    given = {"Format": 1, "CAMERA": "Far", "track": "Alpine", "car": "My/Van.toml", "Rebound": {"Brake": brake}}
    file.write_text(json.dumps(given))
    rebound = {"brake": (Binding("key", "k"), None, None)}
    expected = Settings(camera="far", track="alpine", car="My/Van.toml", rebound=rebound, laps=2)
    assert change(home, laps=2) == change(home) == (expected, [])


@pytest.mark.parametrize("text", ['{"Laps": 9, "laps": 2}', '{"laps": 2, "Laps": 9}', '{"LAPS": 2, "Laps": 9}'])
def test_a_key_given_twice_counts_once_and_the_other_is_kept(home, file, text):
    file.write_text(text)
    settings, (notice,) = change(home, miles=True)
    assert settings.laps == 2 and "Laps" in notice and json.loads(file.read_text())["Laps"] == 9


def test_one_bad_binding_costs_only_its_own_slot(home, file):
    key, bad = {"kind": "key", "name": "k"}, {"kind": "pedal", "name": "left"}
    file.write_text(json.dumps({"rebound": {"brake": [key, bad, None], "jump": "j", "reset": [None, key, None]}}))
    settings, (notice,) = change(home, miles=True)
    assert settings.bindings == DEFAULTS | {
        "brake": (Binding("key", "k"), DEFAULTS["brake"][1], None),
        "reset": (None, Binding("key", "k"), None),
    }
    assert "rebound.brake #2.kind must be one of" in notice and "rebound.jump" in notice
    assert json.loads(file.read_text())["rebound"]["brake"][1] == bad
    mended = (Binding("key", "k"), Binding("key", "m"), None)
    change(home, rebound=settings.rebound | {"brake": mended})
    assert change(home)[0].bindings["brake"] == mended


def test_one_bad_record_among_many_costs_only_itself_and_stays_in_the_file(home):
    home.mkdir()
    good = {"track": "T", "car": "C", "lap_ms": 900, "lap_date": "2027-01-02", "score": 0}
    given = {"good": good, "undated": good | {"lap_date": "Monday"}, "nameless": {"lap_ms": 5}, "nothing": None}
    (home / "records.json").write_text(json.dumps({"records": given}))
    with closing(Storage()) as storage:
        records = Records(storage)
        assert {key: record.lap_ms for key, record in records.all.items()} == {"good": 900, "undated": 900}
        records.offer_lap(track("tiny"), car("rally"), 1234)
    (notice,) = storage.notices
    assert all(place in notice for place in ("undated.lap_date", "nameless", "nothing"))
    saved = json.loads((home / "records.json").read_text())["records"]
    assert len(saved) == 5 and saved["undated"]["lap_date"] == "Monday" and saved["nameless"] == given["nameless"]


WORDS = st.sampled_from(["kind", "Name", "name", "key", "brake", "rest", *Settings.__struct_fields__])
PLAIN = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.integers() | st.text() | WORDS
ANYTHING = st.recursive(PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3))


@given(st.dictionaries(WORDS.filter(lambda word: word != "format"), ANYTHING, max_size=3), ANYTHING)
def test_any_values_give_usable_settings_that_can_be_saved(home, content, binding):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps({"rebound": {"jump": [binding, None, None]}} | content))
    settings, notices = change(home, laps=7)
    assert 0 <= settings.response(0.7) <= 1 and settings.bindings.keys() == DEFAULTS.keys()
    assert change(home)[0] == settings and not any("damaged" in notice for notice in notices)
