"""The career, the garage, rewind and photos, in the real window."""

import json

import pytest
from panda3d.core import Filename, PNMImage

from game.career.events import all_events
from game.replay.file import load_replay
from tests.helpers import SAMPLES, wait_for


def test_a_lesson_has_a_ghost_and_earns_stars_that_are_kept(play, home):
    game = play(PROBE_BOT="10")
    game.choose("Career")
    game.showing("0 / 132")
    game.press("Return")
    game.until(lambda now: now["ghost"])
    game.on("ResultsScreen")
    game.choose("Continue")
    game.showing("You have opened Mint paint!")
    game.choose("Career")
    assert game.showing("3 / 132")["rows"][game.last["focus"]] == "The Line"
    game.stop()
    assert json.loads((home / "career.json").read_text())["events"]["braking"]["stars"] == 3


def test_a_challenge_shows_the_score_for_its_next_star(play, home):
    home.mkdir(parents=True, exist_ok=True)
    (home / "career.json").write_text(json.dumps({"events": {"first-race": {"stars": 1}, "farm-lane": {"stars": 1}}}))
    game = play()
    game.choose("Career")
    game.showing("2 / 132")
    game.press("Return")
    (event,) = (event for event in all_events() if event.key == "wrecking-crew")
    assert f"{event.targets[0]:,.0f}" in game.showing("1 STAR")["texts"]
    game.stop()


def test_the_garage_keeps_a_set_up_which_a_drive_from_the_command_line_uses(play, home):
    game = play()
    game.choose("Garage")
    game.choose("Gearing", "Right")
    game.showing("Shorter 1")
    game.stop()
    assert [setup["gearing"] for setup in json.loads((home / "settings.json").read_text())["setups"].values()] == [1]
    game = play("--track", "coast", "--opponents", 1)
    game.until(lambda now: now["time"] > 1.2)
    game.press("Escape")
    game.choose("Save the replay")
    game.stop()
    (replay,) = home.glob("replays/*")
    assert [entrant.setup.gearing for entrant in load_replay(replay).config().entrants] == [1, 0]


def test_the_garage_can_be_left_while_the_saved_track_is_broken(play, tiny):
    tiny.write_text("points = [")
    game = play()
    game.choose("Garage")
    game.until(lambda now: now["demo_car"] == "Pip")
    game.choose("Car", "Right")
    game.until(lambda now: now["demo_car"] == "Marten")
    game.choose("Done")
    game.on("TitleScreen")
    game.stop()


@pytest.mark.soak
def test_a_restart_in_a_later_round_says_what_it_costs_first(play, home):
    home.mkdir(parents=True, exist_ok=True)
    won = {event.key: {"stars": 3} for event in all_events() if event.key != "rookie-cup"}
    (home / "career.json").write_text(json.dumps({"events": won}))
    game = play(PROBE_BOT="12")

    def finish_the_round():
        game.on("ResultsScreen", 240)
        game.choose("Continue")

    game.choose("Career")
    game.press("Return")
    for way in ("Back to round 1", "Restart this round"):
        finish_the_round()
        game.choose("Next round")
        game.on("DrivingScreen")
        game.press("t")
        assert game.showing("but not the third")["paused"]
        game.choose(way)
    finish_the_round()
    game.showing("The third star takes a drive with no restart.")
    game.stop()
    assert json.loads((home / "career.json").read_text())["events"]["rookie-cup"]["stars"] == 2


def test_a_held_key_rewinds_and_the_mirror_goes_with_the_inside_views(play):
    game = play("--track", "skidpad")
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    far = game.until(lambda now: now["time"] > 1.5)
    game.xdotool("keydown", "g")
    game.until(lambda now: now["rewinding"] and now["cars"][0]["y"] < 0.3 * far["cars"][0]["y"])
    game.xdotool("keyup", "g")
    assert game.until(lambda now: not now["rewinding"])["mirrors"] == [False]
    game.press("c", "c")
    game.until(lambda now: now["mirrors"] == [True] and now["cars"][0]["speed"] > 3)
    game.stop()


def test_a_friends_replay_can_be_photographed_and_raced(play, home):
    (home / "replays").mkdir(parents=True)
    (home / "replays" / "friend.tandem").write_bytes((SAMPLES / "format-1" / "race.tandem").read_bytes())
    game = play()
    game.choose("Replays")
    game.press("Return")
    game.showing("Photo")
    game.press("h")
    assert "Photo" not in game.settled()["texts"]
    game.press("p")
    start = game.on("PhotoScreen")["camera"]
    game.xdotool("keydown", "e")
    game.until(lambda now: now["camera"][2] > start[2] + 1)
    game.xdotool("keyup", "e", "key", "Return")
    (photo,) = wait_for(lambda: list(home.glob("photos/*.png")))
    image = PNMImage(Filename.from_os_specific(str(photo)))
    assert (image.get_x_size(), image.get_y_size()) == (400, 300) and image.get_bright(200, 282) > 0.15
    game.press("Escape", "Escape")
    game.choose("Replays")
    game.press("Right", "Return")
    game.until(lambda now: now["ghost"])
    game.stop()
