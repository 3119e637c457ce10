import json

import pytest

from game.shell.window import DEFAULT_SIZE, opening_size

from .conftest import require


@pytest.mark.parametrize("screen", [(1366, 600), (1024, 768), (1080, 1920), (800, 480)])
def test_both_sides_fit_a_small_screen(screen):
    assert all(0.3 * room < side < room for side, room in zip(opening_size(screen), screen, strict=True))


@pytest.mark.parametrize("screen", [(1280, 720), (1920, 1080), (0, 0)])
def test_an_ordinary_or_unknown_screen_gets_the_usual_size(screen):
    assert opening_size(screen) == DEFAULT_SIZE


@pytest.mark.parametrize(
    ("screen", "zoom"), [((3840, 2160), 1), ((3840, 2160), 2), ((2560, 1600), 1.5), ((1920, 1080), 1.25)]
)
def test_on_a_dense_screen_it_covers_as_much_as_on_an_ordinary_one(screen, zoom):
    width, height = opening_size(screen, zoom)
    assert 0.55 < height / screen[1] < 0.85 and width / height == pytest.approx(16 / 9, abs=0.01)


def test_a_remembered_size_is_used_as_far_as_it_fits():
    assert opening_size((3840, 2160), 2, (900, 500)) == (900, 500)
    assert opening_size((1000, 1000), 1, (3000, 500)) == (900, 500)


def test_it_opens_at_the_size_asked_for_and_returns_from_full_screen_to_the_size_it_had_and_remembers_it(play, home):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps({"full_screen": True}))
    game = play("--track", "skidpad")
    assert game.on("DrivingScreen")["size"] == [400, 300]
    game.xdotool("windowsize", game.window, 520, 340)
    game.until(lambda now: now["size"] == [520, 340])
    game.press("F11")
    game.until(lambda now: now["size"] == [1280, 720])
    game.focus().press("alt+Return")
    assert game.until(lambda now: now["size"] != [1280, 720])["size"] == [520, 340]
    game.stop()
    assert play("--track", "skidpad", size=None).on("DrivingScreen")["size"] == [520, 340]


def test_the_window_has_an_icon(play):
    require("xprop")
    game = play("--track", "skidpad")
    game.on("DrivingScreen")
    size = game.run("xprop", "-id", game.window, "-len", 16, "-f", "_NET_WM_ICON", "32c", "_NET_WM_ICON")
    assert size.split("=")[1].split(",")[:2] == [" 128", " 128"]
