import pytest

from game.shell import log
from game.shell.log import GameFailedError, logged
from models.formats.files import FileError
from tests.helpers import run_python


def test_a_crash_is_logged_and_named_but_a_players_mistake_is_not(home):
    with pytest.raises(GameFailedError, match=r"KeyError: 'wheel'\. The details are in .*tandem\.log$"), logged():
        raise KeyError("wheel")
    with pytest.raises(FileError, match=r"^no such track$"), logged():
        raise FileError("no such track")
    text = (home / "tandem.log").read_text("utf-8")
    assert text.count("Traceback") == 1 and text.count("Python 3.") == text.count("releases the GIL") == 2


def test_the_log_stays_small(home):
    for _ in range(5):
        with logged():
            log.log.info("x" * log.MAX_LOG_SIZE)
    assert sum(path.stat().st_size for path in home.iterdir()) < 2.1 * log.MAX_LOG_SIZE


def test_with_nowhere_to_write_it_the_game_runs_and_names_no_log(home):
    home.write_text("a file, where the folder should be")
    with pytest.raises(GameFailedError, match=r"^no window\.$"), logged():
        raise OSError("no window.")


def test_pandas_errors_reach_the_log_once_each(home):
    run_python("""
from panda3d.core import Texture
from game.shell.log import logged, panda_log
with logged():
    for _ in range(3):
        panda_log()
        Texture().read("picture.nonsense")
        panda_log().drain()
""")
    assert (home / "tandem.log").read_text("utf-8").count("couldn't read: picture.nonsense") == 1
