"""From a typed name to a race round the block, in the real window."""

import json

import pytest
from msgspec import to_builtins

from . import mouse

BLOCK = [(40, 0), (80, 40), (40, 80), (-80, 40)]  # m east and north of the village's middle


@pytest.mark.soak
def test_a_town_is_found_roamed_and_raced_on_a_clicked_route(play, home, stand_ins):
    home.mkdir()
    settings = {"services": to_builtins(stand_ins.services), "laps": 1, "rivals": 2}
    (home / "settings.json").write_text(json.dumps(settings))
    game = play(size="640x400", PROBE_BOT="4")
    game.on("TitleScreen")
    game.press("Right", "Down", "Return")
    game.choose("That is fine")
    game.xdotool("type", "Littleton")
    game.until(lambda now: now["typed"] == "Littleton")
    assert not stand_ins.seen
    game.press("Return")
    game.choose("Littleton")
    game.choose("Download and build it")
    game.on("AboutTownScreen", 90)
    game.choose("Drive it")
    game.on("DrivingScreen", 60)
    game.until(lambda now: any(text.startswith(("Row ", "Lane ")) for text in now["texts"]))
    game.showing("OpenStreetMap contributors")
    game.press("v")
    game.on("BigMapScreen")
    mouse.click(game, "Plan a race")
    now = game.until(lambda now: now["screen"] == "PlannerScreen" and now["map_is_sharp"])
    (left, top), scale = now["map_origin"], now["map_scale"]
    for east, north in BLOCK:
        mouse.click(game, (left + east / scale, top - north / scale))
    game.until(lambda now: len(now["points"]) == len(BLOCK) and not now["planning"] and now["route_length"])
    mouse.click(game, "Race it")
    assert len(game.on("ResultsScreen", 120)["cars"]) == 3
    game.choose("Back to Littleton")
    game.until(lambda now: now["town_loaded"] and "YOUR BEST" in now["texts"], 60)
    assert any(text.endswith(" circuit") for text in game.last["texts"]) and "No time yet" not in game.last["texts"]
    game.stop()
