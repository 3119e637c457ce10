import csv
import os
import signal
import subprocess
import sys
import time
from itertools import pairwise

import pytest

from benchmarks.display import virtual_display
from tests.helpers import ROOT, TINY, wait_for

from .conftest import require

FREE = ("--track", "skidpad", "--mode", "free")


def test_real_keys_drive_the_real_game(play, tmp_path):
    log = tmp_path / "telemetry.csv"

    def rows():
        return [
            {name: float(value) for name, value in row.items()}
            for row in csv.DictReader(log.read_text().splitlines()[:-1])
        ]

    game = play(*FREE, "--telemetry", log, probed=False)
    wait_for(rows)
    game.xdotool("keydown", "w")
    wait_for(lambda: rows()[-1]["speed_mps"] > 4)
    game.xdotool("keydown", "Left")
    wait_for(lambda: rows()[-1]["heading_rad"] > 0.5)
    game.xdotool("keyup", "Left", "keyup", "w", "keydown", "s")
    wait_for(lambda: rows()[-1]["speed_mps"] < -1)
    game.stop()
    steering = [row["steer_rad"] for row in rows()]
    assert steering[-1] == 0 and max(abs(b - a) for a, b in pairwise(steering)) <= 1.5 / 240 + 1e-5


def test_two_presses_reach_the_road_and_the_controls_are_shown(play):
    game = play()
    game.on("TitleScreen")
    game.press("Return", "Return")
    assert len(game.on("DrivingScreen")["cars"]) == 8
    game.showing("W / S")
    game.press("F3")
    game.showing("GIL released")
    game.showing(" Hz")
    game.stop()


def test_azerty_with_shift_and_caps_lock_drives_alike(play, display):
    require("setxkbmap")
    subprocess.run(["setxkbmap", "-display", display, "fr"], check=True)
    game = play(*FREE, LC_ALL="C")  # in which X11 gives the label of an accented key in Latin-1
    game.showing("Z / S")
    # Keys 25 and 38 are where W and A are on QWERTY.
    game.xdotool("key", "Caps_Lock", "keydown", "Shift_L", "keydown", "25", "keydown", "38")
    game.until(lambda now: (now["asked"][0]["throttle"], now["asked"][0]["steer"]) == (1, 1))
    game.xdotool("keyup", "25", "keyup", "38", "keyup", "Shift_L")
    game.press("Escape")
    for label in ("Settings", "Controls"):
        game.choose(label)
    assert "'" in game.on("ControlsScreen")["texts"]


def test_a_key_that_the_typeface_cannot_show_is_named_by_its_position(play, display):
    require("setxkbmap")
    subprocess.run(["setxkbmap", "-display", display, "ru"], check=True)
    assert "W / S  or  Up / Down" in play(*FREE).showing("Up / Down")["texts"]


def test_losing_focus_lets_go_and_pauses(play):
    game = play(*FREE)
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    game.until(lambda now: now["cars"][0]["speed"] > 1)
    game.xdotool("windowfocus", game.xdotool("search", "--maxdepth", 0, "--name", ""), "keyup", "w")
    game.on("PauseScreen")
    paused = game.settled()
    assert paused["asked"][0]["throttle"] == 0 and game.settled()["time"] == paused["time"]
    game.focus().press("Escape")
    assert game.on("DrivingScreen")["asked"][0]["throttle"] == 0


def test_the_playground_on_four_wheels_and_on_foot(play):
    game = play("--track", "playground")
    game.on("DrivingScreen")
    game.xdotool("key", "e")
    game.until(lambda now: now["cars"][0]["z"] > 1.5)
    game.until(lambda now: now["cars"][0]["grounded"])
    game.press("f")
    game.xdotool("key", "space")
    game.until(lambda now: now["walker"]["z"] > 0.8)
    game.xdotool("keydown", "w")
    game.until(lambda now: now["walker"]["vy"] > 9.9)
    game.xdotool("keyup", "w")
    game.press("r", "f")
    game.until(lambda now: not now["walker"]["on_foot"])
    game.stop()


def test_f5_reloads_a_track_and_a_mistake_leaves_the_old_one(play, tiny):
    game = play("--track", tiny, "--mode", "free")
    length = game.on("DrivingScreen")["length"]
    tiny.write_text(TINY.replace("radius", "radios"))
    game.press("F5")
    assert game.showing("unknown field `radios`")["length"] == length
    tiny.write_text(TINY.replace("80", "130"))
    game.press("F5")
    game.until(lambda now: now["length"] == pytest.approx(length + 200, abs=1))


@pytest.mark.soak
def test_after_f5_the_car_carries_on_from_its_place_and_restart_goes_back_to_the_race(play, tiny):
    game = play("--track", tiny, "--opponents", 1)
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    game.until(lambda now: now["cars"][0]["x"] > 3)
    game.xdotool("keyup", "w", "keydown", "space")
    left = game.until(lambda now: abs(now["cars"][0]["speed"]) < 0.1)["cars"][0]
    game.xdotool("keyup", "space")
    tiny.write_text(TINY.replace("80", "130"))
    for _ in range(2):
        game.press("F5")
        (car,) = game.until(lambda now: len(now["cars"]) == 1 and now["time"] > 0.5)["cars"]
        assert abs(car["x"] - left["x"]) < 2 and abs(car["y"]) < 1
    game.press("t")
    game.until(lambda now: len(now["cars"]) == 2 and now["cars"][0]["x"] < 0)
    game.stop()


def test_a_rebound_key_shows_its_conflict_works_and_is_saved(play):
    game = play(*FREE)
    game.on("DrivingScreen")
    game.press("Escape")
    for label in ("Settings", "Controls", "Accelerate"):
        game.choose(label)
    game.press("r")
    game.showing("also bound to 'Reset'")
    game.press("Return", "i")
    game.stop()
    game = play(*FREE)
    game.on("DrivingScreen")
    game.xdotool("keydown", "i")
    game.until(lambda now: now["asked"][0]["throttle"] == 1)
    game.xdotool("keyup", "i")
    game.press("Escape")
    for label in ("Settings", "Controls", "Restore"):
        game.choose(label)
    game.press("Escape", "Escape", "Escape")
    game.showing("W / S")


def test_the_mouse_alone_reaches_the_road(play):
    game = play()
    game.on("TitleScreen")
    for button, focus in ((5, 2), (4, 0)):  # the wheel, down and up
        game.xdotool("mousemove", "--window", game.window, 390, 20, "click", "--repeat", 2, "--delay", 1, button)
        assert game.settled()["focus"] == focus
    for screen, y in (("TitleScreen", 215), ("DriveSetupScreen", 170)):
        game.on(screen)
        game.xdotool("mousemove", "--window", game.window, 60, round(y * 300 / 720), "click", 1)
    game.on("DrivingScreen")


def test_a_stalled_picture_holds_the_race_and_comes_back_paused(play):
    game = play(*FREE)
    started = game.on("DrivingScreen")["frame"]
    game.xdotool("keydown", "w")
    game.until(lambda now: now["frame"] > started + 15 and now["asked"][0]["throttle"])
    game.process.send_signal(signal.SIGUSR1)
    frozen = game.until(lambda now: now["stalling"])
    game.xdotool("key", "Escape")  # It is pressed before the menu opens, and must not close it.
    game.showing("The picture froze")
    paused = game.settled()
    assert paused["screen"] == "PauseScreen" and paused["time"] - frozen["time"] < 1.1
    game.press("Escape")
    assert game.until(lambda now: now["time"] > paused["time"] + 0.1)["asked"][0]["throttle"] == 0


@pytest.mark.parametrize("seconds", [2, pytest.param(60, marks=pytest.mark.soak)])
def test_a_suspended_game_does_not_fast_forward(play, pytestconfig, seconds):
    if pytestconfig.getoption("sample"):
        seconds = 15
    game = play(*FREE)
    before = game.on("DrivingScreen")["time"]
    started = time.monotonic()
    game.process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    game.process.send_signal(signal.SIGCONT)
    after = game.settled()["time"]
    assert after - before < time.monotonic() - started - (seconds - 1.0)


@pytest.mark.parametrize("way", ["close", "quit", "ctrl-c", "sigterm", "quit-after"])
def test_every_way_out_is_clean(play, way):
    timer = ["--quit-after", 3] if way == "quit-after" else []
    game = play("--track", "coast", "--opponents", 3, "--autopilot", *timer)
    game.on("DrivingScreen")
    if way == "close":
        game.run(sys.executable, ROOT / "tests" / "window" / "close_window.py", game.window)
    elif way == "quit":
        game.press("Escape")
        game.choose("Quit")
    elif way != "quit-after":
        game.process.send_signal(signal.SIGINT if way == "ctrl-c" else signal.SIGTERM)
    assert (game.process.wait(20), game.errors) == (0, "")


def test_an_error_on_the_thread_ends_the_game_with_a_message_that_names_the_log(play, home):
    game = play(*FREE, PROBE_FAIL="1")
    assert (game.process.wait(20), game.errors) == (
        1,
        f"tandem-drive: the physics thread failed (ValueError: broken axle). The details are in {home}/tandem.log\n",
    )
    log = (home / "tandem.log").read_text()
    assert all(fact in log for fact in ("Linux", "Panda3D 1.10", "Mesa", "Traceback", "probe.py", "broken axle"))


def test_with_no_opengl_it_says_so_in_one_sentence():
    require("Xvfb")
    with virtual_display("640x480", "-extension", "GLX") as display:
        result = subprocess.run(
            [sys.executable, ROOT / "main.py"],
            env=os.environ | {"DISPLAY": display},
            capture_output=True,
            text=True,
            timeout=60,
        )
    assert result.returncode == 1 and "OpenGL" in result.stderr and result.stderr.count("\n") == 1
