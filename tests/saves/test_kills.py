"""The game is killed in the middle of saving, at each step of it. What was saved before is still whole."""

from contextlib import closing

import pytest

from game.saves.career import BestResult
from game.saves.profile import Profile
from models.catalogue import load_track
from tests.helpers import TINY, run_python, track

KILLED = 9  # the exit status of the script below when it dies
SAVING = """
import os, pathlib
from game.editor.model import edits
from game.editor.model.document import TrackDocument
from game.saves.career import BestResult
from game.saves.profile import Profile

def die(*_):
    os._exit({killed})

def half_written(file):
    os.ftruncate(file, os.fstat(file).st_size // 2)
    die()

def then_die(act):
    return lambda *arguments: (act(*arguments), die())

profile = Profile()
{kill}
{save}
profile.close()
"""
KILLS = {
    "in mid-write": "os.fsync = half_written",
    "before the rename": "pathlib.Path.replace = die",
    "after the rename": "pathlib.Path.replace = then_die(pathlib.Path.replace)",
}


def killed_while(save, moment):
    result = run_python(SAVING.format(killed=KILLED, kill=KILLS[moment], save=save))
    assert result.returncode == KILLED, result.stderr


@pytest.mark.parametrize("moment", KILLS)
def test_a_career(moment):
    with closing(Profile()) as profile:
        profile.career.change(lambda progress: progress.after("braking", BestResult(2, "0:30")))
    killed_while("profile.career.change(lambda progress: progress.after('line', BestResult(3, '0:20')))", moment)
    with closing(Profile()) as profile:
        assert profile.career.value.stars("braking") == 2
        assert profile.career.value.stars("line") == (3 if moment == "after the rename" else 0)
        profile.career.change(lambda progress: progress.after("jumping", BestResult(1, "0:40")))  # no lock is left held
    assert not profile.storage.notices and "jumping" in (profile.storage.data / "career.json").read_text()


@pytest.mark.parametrize("moment", KILLS)
def test_a_track(tmp_path, moment):
    (path := tmp_path / "own.toml").write_text(TINY)
    killed_while(
        f"document = TrackDocument.open(profile.storage, {str(path)!r})\n"
        "document.history.commit(edits.raised(document.draft.selecting('points', [1]), 2))\n"
        "document.save()",
        moment,
    )
    assert (load_track(str(path)).digest == track("tiny").digest) == (moment != "after the rename")


@pytest.mark.parametrize("moment", ["in mid-write", "after the rename"])
def test_a_new_track_is_there_whole_or_not_at_all(home, moment):
    killed_while("TrackDocument.open(profile.storage, 'coast').save()", moment)
    digests = [load_track(str(path)).digest for path in home.glob("tracks/*.toml")]
    assert digests == ([track("coast").digest] if moment == "after the rename" else [])
