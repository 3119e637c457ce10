"""Damage in the real window."""

import pytest

pytestmark = pytest.mark.soak


def is_down_on_power(now):
    return any(text.endswith("%") and text.startswith("\N{MINUS SIGN}") for text in now["texts"])


def test_the_option_holds_until_the_setting_is_changed_and_a_restart_gives_a_new_car(play, tiny):
    game = play("--track", tiny, "--mode", "free", "--damage", "full")
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    game.until(is_down_on_power, seconds=60)
    game.xdotool("keyup", "w")
    game.press("t")
    game.until(lambda now: "POWER" in now["texts"] and not is_down_on_power(now))
    game.press("Escape")
    game.choose("Settings")
    game.choose("Damage")
    game.choose("Damage", "Left")
    game.press("Escape", "Escape")
    game.choose("Restart")
    game.on("DrivingScreen")
    assert "POWER" not in game.settled()["texts"]
    game.stop()
