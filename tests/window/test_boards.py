"""A leaderboard in the real window, with a real server."""

import pytest

from tests.helpers import wait_for
from tests.online.hosting.processes import Program

from .test_gamepad import tap


def answered(game):
    return game.until(lambda now: now["screen"] == "BoardScreen" and not now["activity"], 60)


@pytest.mark.soak
def test_a_lap_is_sent_by_keys_and_its_ghost_is_raced_by_pad_and_by_mouse(play, bus, tiny, home):
    pad = bus.plug()
    with Program("main.py", "server", "--json", "--port", 0, "--track", "speedway") as server:
        game = play("--track", tiny, "--mode", "time-trial", size="640x480", PROBE_BOT="6", **bus.env)
        wait_for(lambda: game.alive() and list((home / "ghosts").glob("*.tandem")), 60)
        game.press("Escape")
        game.choose("Leaderboard")
        game.choose("Type an invite")
        game.xdotool("type", server.until()["invite"])
        game.press("Return")
        answered(game)
        game.choose("Send my best lap")
        game.xdotool("type", "Ann")
        game.press("Return")
        assert [entry[:2] for entry in answered(game)["entries"]] == [[1, "Ann"]]
        tap(game, pad, "up", "a")
        game.on("ResultsScreen", 60)
        game.showing("Ann")
        game.choose("Leaderboard")
        x, y = game.until(lambda now: now["entry_spots"])["entry_spots"][0]
        game.xdotool("mousemove", "--window", game.window, round(x), round(y), "click", 1)
        game.until(lambda now: now["screen"] == "DrivingScreen" and now["ghost"])
        game.stop()
