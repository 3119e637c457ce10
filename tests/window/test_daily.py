"""The daily road, in the real window."""

import json

import pytest

from game.screens.daily.words import DOT
from models.tracks.daily.schedule import utc_now

from .test_gamepad import tap

pytestmark = pytest.mark.soak


def click(game, x, y):
    """In a window of 960 by 720, where a canvas unit is a pixel."""
    game.xdotool("mousemove", "--window", game.window, x, y, "click", 1)
    return game.settled()


def test_a_pad_drives_todays_road_from_the_title_and_the_result_is_kept(play, bus, home):
    pad = bus.plug()
    game = play(PROBE_BOT="20", **bus.env)
    game.on("TitleScreen")
    tap(game, pad, "right", "a")
    game.on("DailyResultScreen", 120)
    game.showing("1-day streak")
    game.until(lambda now: any(text in now["texts"] for text in ("Platinum!", "Gold!")), 120)
    game.choose("Calendar")
    game.on("CalendarScreen")
    game.stop()
    (result,) = json.loads((home / "daily.json").read_text())["days"].values()
    (record,) = json.loads((home / "records.json").read_text())["records"].values()
    assert result["on_the_day"] and (result["lap_ms"], result["medal"]) == (record["lap_ms"], record["medal"])


def test_the_mouse_reaches_a_day_of_last_month(play):
    game = play("--quality", "low", size="960x720")
    game.showing(f"DAILY ROAD{DOT}")
    click(game, 840, 400)
    game.on("CalendarScreen")
    click(game, 565, 348)
    day = click(game, 720, 457)["day"]
    assert day < utc_now().date().replace(day=1).isoformat() and "05" <= day[-2:] <= "11"
    click(game, 150, 170)
    game.on("DrivingScreen", 60)
    game.stop()
