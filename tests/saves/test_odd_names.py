"""Files and folders whose names are not UTF-8, as an old archive or a memory stick can leave them."""

import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from panda3d.core import NodePath, TextNode

from game.editor.model import autopilot_run, edits
from game.editor.model.document import TrackDocument, drafts_folder
from game.replay.file import load_replay
from game.replay.recording import RecordedRace, Recording
from game.saves.profile import Profile
from game.ui.text import Label
from models.cars.spec import load_car
from models.catalogue import load_track
from physics.settings import DT
from tests.helpers import ROOT, TINY, car, drive, race_config, run_python

from .runs import change

ODD = "caf\udce9"
"""How Python holds the Latin-1 bytes of "café"."""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a file's name is always Unicode")
def test_everything_is_saved_and_found_again(tmp_path, monkeypatch):
    (home := tmp_path / ODD).mkdir()
    monkeypatch.setenv("TANDEM_HOME", str(home))
    (track_path := home / f"{ODD}.toml").write_text(TINY)
    (car_path := home / f"{ODD}-car.toml").write_text(car("rally").source.text, "utf-8")
    config = race_config(car_name=str(car_path))
    recording = Recording(replace(config, track=load_track(str(track_path))), [0])
    with closing(RecordedRace(recording)) as race:
        drive(race, 32 * DT)

    with closing(Profile()) as profile:
        profile.settings.set(track=str(track_path), car=str(car_path))
        profile.records.offer_lap(recording.config.track, load_car(str(car_path)), 12345)
        profile.records.save_replay(recording)
        document = TrackDocument.open(profile.storage, str(track_path))
        document.history.commit(edits.raised(document.draft.selecting("points", [1]), 2))
        document.close()
    assert [notice.split()[0] for notice in profile.storage.notices] == ["Saved"]

    with closing(Profile()) as profile:
        assert (profile.settings.value.track, profile.settings.value.car) == (str(track_path), str(car_path))
        assert [record.lap_ms for record in profile.records.all.values()] == [12345]
        assert load_replay(*profile.storage.replays.iterdir()).config().track.name == "Tiny"
        assert TrackDocument.recover(profile.storage, *drafts_folder(profile.storage).glob("*.json")).path == track_path
    assert not profile.storage.notices


def test_such_a_letter_where_no_name_belongs_is_reported(home):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"camera": ODD}))
    assert "damaged" in change(home)[1][0]


def test_the_editors_autopilot_drives_such_a_car():
    request = json.dumps([("draft.toml", TINY, []), (ODD, car("rally").source.text, [])])
    answer = subprocess.check_output([sys.executable, "-m", autopilot_run.__name__], input=request, text=True, cwd=ROOT)
    assert json.loads(answer)[0] > 10


def test_it_is_shown_with_a_mark_in_place_of_the_byte():
    node = TextNode("name")
    Label(NodePath(node), node).set(f"{ODD}\N{NO-BREAK SPACE}noir\x01")
    assert node.text == "caf? noir"


def test_it_is_printed_and_logged_even_by_panda3d(home):
    result = run_python(
        "from panda3d.core import Filename, TexturePool\n"
        "from game.cli.console import say\n"
        "from game.shell.log import log, logged, panda_log\n"
        "with logged():\n"
        f"    say({ODD!a})\n"
        f"    log.info({ODD!a})\n"
        "    panda_log()\n"
        "    TexturePool.load_texture(Filename(b'/caf\\xe9.png'))\n"
        "    panda_log().drain()\n"
    )
    assert (result.returncode, result.stdout) == (0, "caf?\n"), result.stderr
    assert all(name in (home / "tandem.log").read_text("utf-8") for name in (r"caf\udce9", r"caf\xe9.png"))
