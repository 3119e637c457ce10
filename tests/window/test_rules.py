"""What the screen says of short cuts and of a car that is stuck, to each of two players."""

import json

import pytest

# A straight with a detour in it, so that the throttle alone cuts across.
KINK = """name = "Kink"
closed = false
edges = "none"
theme = "speedway"
width = 8
points = [
  { x = 0, y = 0 },
  { x = 110, y = 0, radius = 14 }, { x = 126, y = -16, radius = 14 },
  { x = 146, y = -16, radius = 14 }, { x = 162, y = 0, radius = 14 },
  { x = 400, y = 0 },
]
"""


def split_screen(play, home, track):
    (home / "settings.json").write_text(json.dumps({"track": str(track), "car": "buggy"}))
    game = play(size="960x540")
    game.choose("Split screen")
    game.press("w", "Up")
    game.choose("Continue")
    game.choose("Start")
    game.on("DrivingScreen")
    return game


@pytest.mark.soak
def test_a_short_cut_is_announced_and_shown_in_the_results(play, home):
    path = home / "tracks" / "kink.toml"
    path.parent.mkdir(parents=True)
    path.write_text(KINK)
    game = split_screen(play, home, path)
    game.xdotool("keydown", "w")
    now = game.showing("seconds added")
    penalty = round(now["racers"][0]["penalty"])
    assert now["texts"].count("SHORT CUT") == 1 and f"+{penalty} s" in now["texts"]
    game.until(lambda now: now["racers"][0]["finish"])
    game.xdotool("keyup", "w")
    game.press("Escape")
    game.choose("End the race")
    game.on("ResultsScreen")
    assert {"PENALTY", f"{penalty} s"} <= set(game.settled()["texts"])
    game.choose("Watch the replay")
    game.on("ViewerScreen")
    game.press(*["Right"] * 6)
    game.showing(f"PENALTY +{penalty} s")
    game.stop()


@pytest.mark.soak
def test_only_the_player_who_is_stuck_is_told_their_own_key(play, home):
    home.mkdir(parents=True, exist_ok=True)
    game = split_screen(play, home, "launch")
    game.xdotool("keydown", "Down")  # backwards, squarely into the wall behind the start
    texts = game.showing("Stuck?", seconds=60)["texts"]
    assert "Backspace" in texts and texts.count("Stuck? Press") == texts.count("R") == 1  # The R is its gear.
    game.xdotool("keyup", "Down", "keydown", "Up", "key", "BackSpace")
    game.until(lambda now: "Backspace" not in now["texts"] and now["cars"][1]["speed"] > 5)
    game.stop()
