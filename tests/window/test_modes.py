"""Each mode to its end, with a computer driver in place of each person."""

import json
import time
from contextlib import closing

import numpy as np
import pytest

from game.cli.commands import main
from game.saves.profile import Profile
from tests.helpers import car, track, wait_for


def test_a_race_ends_in_results_and_a_replay_that_verifies_and_plays(play, tiny, home):
    game = play(PROBE_BOT="8")
    game.choose("Race")
    game.choose("Start")
    game.on("ResultsScreen")
    game.choose("Save the replay")
    saved = wait_for(lambda: list(home.glob("replays/*.tandem")))
    assert main(["verify", str(saved[0])]) == 0
    game.choose("Main menu")
    game.choose("Replays")
    game.press("Return")
    game.on("ViewerScreen")
    game.press("space")
    paused = game.settled()
    game.press("Right", "Down", "c", "x")
    now = game.settled()
    assert (now["time"], now["car"], now["view"], now["speed"]) == (
        pytest.approx(paused["time"] + 0.5),
        1,
        "chase",
        0.5,
    )
    game.press("c", "c", "c", "Escape")
    game.on("TitleScreen")
    game.stop()


@pytest.mark.soak
def test_results_outlast_a_tapped_handbrake_and_a_look_at_the_replay(play, tiny, home):
    game = play("--track", tiny, "--opponents", 2, "--laps", 1, PROBE_BOT="8")
    game.until(lambda now: now["racers"][0]["sectors"] >= 2)
    taps = 0
    while taps < 8:
        game.xdotool("key", "--delay", 200, "space")
        if game.settled()["screen"] == "ResultsScreen":
            taps += 1
        assert not taps or game.last["screen"] == "ResultsScreen"
    table = game.last["texts"]
    game.choose("Watch the replay")
    game.on("ViewerScreen")
    game.press("v")
    wait_for(lambda: list(home.glob("replays/*.tandem")))
    game.press("Escape")
    game.until(lambda now: now["screen"] == "ResultsScreen" and set(table) <= set(now["texts"]))
    game.choose("Race again")
    game.on("DrivingScreen")
    game.stop()


@pytest.mark.parametrize("ended_by", [pytest.param("waiting", marks=pytest.mark.soak), "the menu"])
def test_split_screen_has_results_even_if_a_player_never_finishes(play, tiny, ended_by):
    game = play(PROBE_BOT="12", PROBE_BOTS="1")
    game.choose("Split screen")
    game.press("w", "Up")
    game.choose("Continue")
    game.choose("Start")
    if ended_by == "the menu":
        game.until(lambda now: now["time"] > 2)
        game.press("Escape")
        game.choose("End the race")
    else:
        game.showing("TO FINISH")
    assert {"Player 1 wins", "no finish"} <= set(game.on("ResultsScreen") and game.settled()["texts"])
    game.stop()


def test_leaving_a_free_drive_banks_the_chain_under_way(play, home):
    game = play("--track", "playground")
    game.on("DrivingScreen")
    game.xdotool("key", "e")
    racer = game.until(lambda now: now["racers"][0]["chain"] > 20)["racers"][0]
    game.stop()
    with closing(Profile()) as profile:
        assert profile.records.get(track("playground"), car("hatchback")).score >= 20 > racer["score"]


def test_a_time_trial_keeps_a_record_and_a_ghost_that_a_friend_can_race(play, tiny, home, tmp_path):
    game = play("--track", tiny, PROBE_BOT="8")
    game.showing("NEW RECORD")
    game.until(lambda now: now["ghost"] and now["time"] > 45)
    game.press("t")
    game.until(lambda now: now["ghost"] and now["time"] < 15)
    game.stop()
    (record,) = json.loads((home / "records.json").read_text())["records"].values()
    (ghost,) = home.glob("ghosts/*")
    assert f"{record['lap_ms']}.tandem" in ghost.name and main(["verify", str(ghost)]) == 0

    tiny.unlink()
    friend = play("--ghost", ghost, TANDEM_HOME=str(tmp_path / "friend"))
    friend.until(lambda now: now["ghost"])
    friend.stop()


def test_autopilot_laps_never_enter_the_records(play, tiny, home):
    game = play("--track", tiny, "--autopilot", "--laps", 1, PROBE_BOT="12")
    game.on("ResultsScreen")
    game.stop()
    assert not (home / "records.json").exists() and not (home / "ghosts").exists()


@pytest.mark.soak
@pytest.mark.parametrize("rounds", [1, 6])
def test_a_championship_resumes_after_quitting(play, tiny, pytestconfig, rounds):
    if pytestconfig.getoption("sample"):
        rounds = 1
    for index in range(rounds):
        game = play(PROBE_BOT="12")
        game.choose("Championship")
        game.choose(f"Round {index + 1}" if index else "Start")
        game.on("ResultsScreen", 120)
        game.choose("Continue")
        game.showing("Final standings" if index == 5 else f"After {index + 1} of 6")
        game.stop()
    game = play()
    game.choose("Championship")
    game.showing("Round 2: Amber Forest" if rounds == 1 else "Start")


@pytest.fixture
def listen(play, home, tmp_path):
    """Starts the game at full volume. Returns it, and a function that stops it and gives what it played."""
    home.mkdir()
    (home / "settings.json").write_text('{"volume": 1.0}')
    (tmp_path / "alsoft.conf").write_text(
        f"[general]\nsample-type=int16\nchannels=stereo\noutput-limiter=false\n[wave]\nfile={tmp_path}/mix.wav\n"
    )

    def start(*arguments):
        game = play(*arguments, ALSOFT_DRIVERS="wave", ALSOFT_CONF=str(tmp_path / "alsoft.conf"))
        game.on("DrivingScreen")

        def heard():
            game.stop()
            content = (tmp_path / "mix.wav").read_bytes()
            return np.frombuffer(content, "<i2", (len(content) - 68) // 4 * 2, 68).reshape(-1, 2) / 32768

        return game, heard

    return start


@pytest.mark.soak
def test_the_recorded_mix_is_audible_and_never_clips(listen):
    game, heard = listen("--track", "coast", "--opponents", 7, "--car", "muscle")
    game.xdotool("keydown", "w")
    game.until(lambda now: now["time"] > 3.5)
    game.xdotool("keydown", "a", "key", "space")
    game.until(lambda now: now["time"] > 6)
    mix = heard()
    assert 0.1 < np.abs(mix).max() < 0.95 and mix[len(mix) // 2 :].std() > 0.03


def test_the_recorded_mix_has_no_click_as_loops_start_come_round_and_stop(listen):
    game, heard = listen("--track", "skidpad", "--car", "muscle")
    game.until(lambda now: now["time"] > 0.5)
    game.xdotool("keydown", "w")
    game.until(lambda now: now["time"] > 4)
    game.press("Escape")
    time.sleep(0.3)
    # A click is a kink far sharper than any other in the 20 ms round it.
    kinks = np.abs(np.diff(heard()[:, 0], 2))
    windows = np.sort(kinks[: len(kinks) // 882 * 882].reshape(-1, 882))
    assert kinks.max() > 0.001 and (windows[:, -1] < 3.0 * windows[:, -12] + 0.001).all()
