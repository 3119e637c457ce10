"""Codes, through the real window and the real clipboard."""

import json
import textwrap

import pytest

from benchmarks.layouts import ring_file
from game.sharing.shared_track import SharedTrack, read_shared, time_of_record
from models.catalogue import find_track
from tests.helpers import wait_for

from .test_online_menus import copied, pasted

pytestmark = pytest.mark.soak


def test_an_authors_time_reaches_a_friend_who_beats_it_and_sends_the_ghost_back(play, tiny, tmp_path):
    author = play("edit", tiny, PROBE_BOT="8")
    author.until(lambda now: now["drivable"])
    author.press("Escape")
    author.choose("Share")
    author.choose("Drive it")
    author.on("ResultsScreen")
    author.choose("Share this track")
    author.showing("Code copied")
    sent = read_shared(pasted(author))
    author.stop()
    assert sent.time.path is None and 10 < sent.time.seconds < 30

    # The same stand-in drives for both, so the author's time is made a second slower.
    slower = sent._replace(time=time_of_record("Ann", sent.time.car(), sent.time.milliseconds + 1000)).code()
    friend = play(PROBE_BOT="8", TANDEM_HOME=str(tmp_path / "friend"))
    friend.choose("Garage")
    with copied(friend.env, "Try this\n" + textwrap.indent(textwrap.fill(slower, 40), "> ")):
        friend.press("ctrl+v")
        friend.showing("You beat it!")
    friend.choose("Share my best lap")
    friend.showing("Code copied")
    back = read_shared(pasted(friend))
    assert back.source == sent.source and back.time.path.splits[-1] == sent.time.milliseconds
    friend.press("Escape")
    friend.choose("Main menu")
    friend.choose("Share codes")
    friend.showing("Beaten")
    friend.stop()


def test_a_damaged_code_is_named_and_leaves_the_player_where_they_were(play):
    game = play()
    game.choose("Settings")
    for text, notice in ((SharedTrack(find_track("park")).code()[:-5], "is missing"), ("hello", "no share code")):
        with copied(game.env, text):
            game.press("ctrl+v")
            assert game.showing(notice)["screen"] == "OptionsScreen"
    game.stop()


def test_a_long_code_goes_as_a_file_that_a_friend_finds_among_their_downloads(play, home):
    (home / "tracks").mkdir(parents=True)
    ring = ring_file(home / "tracks", 2)
    (home / "settings.json").write_text(json.dumps({"track": ring}))
    game = play()
    game.choose("Race")
    game.showing("YOUR BEST")
    game.choose("Share this track")
    game.showing("too long for a chat message")
    game.choose("Save as a file")
    wait_for(lambda: list((home / "downloads").glob("*.tandemcode")))
    game.press("Escape", "Escape")
    game.choose("Share codes")
    game.choose("ring of 2 km")
    assert game.on("DrivingScreen")["length"] == pytest.approx(2000, rel=0.01)
    game.stop()
