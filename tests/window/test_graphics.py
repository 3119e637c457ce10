"""Other drivers, and failing ones."""

import time

import pytest


@pytest.mark.soak  # on a quick enough computer, software keeps up on high
def test_auto_quality_judges_only_frames_of_driving(play):
    game = play("--track", "harbour", "--mode", "free", PROBE_CARD="1")
    game.on("DrivingScreen")
    game.xdotool("key", "Escape")
    game.on("PauseScreen")
    time.sleep(3)
    assert game.settled()["quality"] == "high"
    game.xdotool("key", "Escape")
    game.until(lambda now: now["quality"] == "medium")
