"""Playing online in the real window. Every server is the test's own, on loopback."""

import json
import signal
from contextlib import ExitStack

import pytest

from benchmarks.display import virtual_display
from game.race.laps import clock_text
from game.replay.playback import open_replay
from tests.helpers import TINY, wait_for
from tests.online.hosting.processes import Program

from .conftest import Game, require
from .test_gamepad import tap

# A low frame rate leaves the processor to the physics and the server.
SETTINGS = {"format": 3, "frame_cap": 30, "quality": "low", "has_driven": True}


@pytest.fixture
def short_lap(tmp_path):
    (path := tmp_path / "short.toml").write_text(TINY)
    return path


@pytest.fixture
def join(play, home):
    """Starts a server with those arguments, and a window that joins it."""
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps(SETTINGS))
    with ExitStack() as stack:

        def start(*arguments, **env):
            server = stack.enter_context(Program("main.py", "server", "--json", "--port", 0, *arguments))
            game = play("join", server.until()["invite"], "--name", "Ann", size="240x180", **env)
            game.until(lambda now: now["cars"] and (now["screen"] == "LobbyPanel" or now["round"] != "lobby"))
            return game, server

        yield start


def driving(game, kind):
    return game.until(lambda now: now["screen"] == "OnlineDrivingScreen" and now["round"] == kind and now["time"] > 0)


def test_the_lobby_runs_on_behind_its_menus_which_release_the_controls(join):
    game, _ = join("--wait-for", 2)
    game.showing("Waiting for 1 more player")
    game.press("Escape", "Tab")
    game.until(lambda now: now["players"]["Ann"]["ready"])
    game.xdotool("keydown", "Up")
    game.until(lambda now: now["asked"][0]["throttle"] == 1 and now["cars"][0]["speed"] > 1)
    game.press("Return")
    opened = game.until(lambda now: now["screen"] == "ChatScreen" and now["asked"][0]["throttle"] == 0)
    game.xdotool("keyup", "Up", "type", "wait")
    game.press("Return")
    assert game.showing("Ann: wait")["time"] > opened["time"]
    game.stop()


@pytest.mark.soak
def test_two_windows_race_through_the_menus_to_the_same_results_and_a_replay(tmp_path, short_lap):
    require("Xvfb", "xdotool")
    with ExitStack() as stack:

        def window(name, **settings):
            (home := tmp_path / name).mkdir()
            (home / "settings.json").write_text(json.dumps(SETTINGS | settings | {"name": name}))
            env = {"TANDEM_HOME": str(home), "PROBE_ONLINE_BOT": "1"}
            game = Game(home, stack.enter_context(virtual_display()), (), env, True, "240x180")
            stack.callback(game.process.wait)
            stack.callback(game.process.kill)
            return game

        host, guest = window("Ann", track=str(short_lap)), window("Bob", car="rally")
        for row in ("Online", "Host", "Start", "Rules"):
            host.focus().choose(row)
        host.choose("Laps", "Left")
        host.press("Left", "Escape")
        host.choose("Vote", "Right")
        for row in ("Online", "Join", "Type an invite"):
            guest.focus().choose(row)
        guest.xdotool("type", host.until(lambda now: now["invite"])["invite"])
        guest.press("Return")
        for game in (host, guest):
            game.until(lambda now: sorted(now["drawn"]) == ["Ann", "Bob"])
        for game in (host, guest):
            game.choose("I am ready")
        for game in (host, guest):
            assert sorted(driving(game, "race")["drawn"]) == ["Ann", "Bob"]
        hosts, guests = (game.on("OnlineResultsScreen", 90)["results"] for game in (host, guest))
        assert hosts == guests
        assert sorted(result[:2] for result in hosts) == [["Ann", "finished"], ["Bob", "finished"]]
        guest.showing("Tiny, round 1 of 4")

        host.choose("Leave")
        host.choose("Leave, and end it")
        guest.showing("The host has ended the game.")
        guest.choose("Save the replay")
        (replay,) = wait_for(lambda: list((tmp_path / "Bob" / "replays").glob("*.tandem")))
        assert [entrant.name for entrant in open_replay(replay).config.entrants] == ["Bob", "Ann"]
        for game in (host, guest):
            game.stop()
        assert not (tmp_path / "Bob" / "records.json").exists()


@pytest.mark.soak
def test_a_pad_alone_gets_ready_is_told_of_a_silent_server_and_retires(join, bus, short_lap):
    pad = bus.plug()
    game, server = join("--track", short_lap, "--opponents", 2, **bus.env)
    tap(game, pad, "b", "right")
    driving(game, "race")
    server.process.send_signal(signal.SIGSTOP)
    game.showing("The connection is silent")
    server.process.send_signal(signal.SIGCONT)
    tap(game, pad, "start")
    tap(game, pad, *["down"] * game.on("RoundPanel")["rows"].index("Retire"), "a", "down", "a")
    assert ["Ann", "no finish", None, 0] in game.on("OnlineResultsScreen")["results"]
    game.stop()


@pytest.mark.soak
def test_time_attack_puts_a_checked_lap_on_the_board_and_keeps_it_through_a_restart(join, short_lap):
    game, _ = join("--mode", "time-attack", "--track", short_lap, PROBE_ONLINE_BOT="1")
    if game.last["round"] == "lobby":
        game.choose("I am ready")
    driving(game, "time-attack")
    lap = clock_text(game.until(lambda now: now["racers"][0]["last_lap"], 90)["racers"][0]["last_lap"])
    game.press("t")
    game.showing(f"Your last time was {lap}")
    assert lap in game.until(lambda now: now["time"] > 0.5)["texts"]
    game.stop()


@pytest.mark.soak
def test_a_computer_that_cannot_keep_up_is_told_before_it_loses_its_time(join, short_lap):
    game, server = join("--track", short_lap, PROBE_SLOW="1")
    game.choose("I am ready")
    driving(game, "race")
    game.showing("This computer is falling behind")
    assert not any("refused" in line for line in server.errors)
    game.stop()
