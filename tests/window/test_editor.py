"""The real editor, by mouse, keys and pad."""

import pytest

from models.catalogue import load_track
from tests.window.mouse import bean, click, drag, move

SIZE = "640x480"


def caught_up(game):
    game.settled()
    return game.until(lambda now: now["drivable"])


def test_a_newcomer_draws_a_track_changes_it_drives_it_and_saves_it(play, home):
    game = play("edit", size=SIZE)
    game.showing("draw a loop")
    drag(game, *bean(230, 200, 90, steps=14))
    drawn = caught_up(game)

    x, y = drawn["handles"][3]
    now = drag(game, (x, y), (x + 15, y + 10))
    assert now["handles"][3] == pytest.approx((x + 15, y + 10), abs=1.5) and now["selected"] == [3]
    game.press("ctrl+z")
    assert game.settled()["points"] == drawn["points"]
    click(game, drawn["handles"][4])
    game.xdotool("keydown", "shift")
    assert click(game, drawn["handles"][5])["selected"] == [4, 5]
    game.xdotool("keyup", "shift")
    click(game, "Surface +")
    click(game, "Surface +")
    game.press("v")
    before = caught_up(game)

    game.press("Tab")
    car = game.on("DrivingScreen")["cars"][0]
    assert (car["x"], car["y"]) == pytest.approx(before["points"][5][:2], abs=6)
    game.xdotool("keydown", "w")
    game.until(lambda now: now["cars"][0]["left_surface"] == 2)  # gravel
    game.xdotool("keyup", "w")
    game.press("Tab")
    assert game.on("EditorScreen")["eye"] == before["eye"] and "Undo" in game.settled()["buttons"]

    click(game, "Done")
    click(game, "Name +")
    game.xdotool("type", "Bean Lanx")
    game.press("BackSpace", "e", "ctrl+s")
    game.showing("Saved as")
    path = home / "tracks" / "bean-lane.toml"
    assert load_track(str(path)).name == "Bean Lane"
    click(game, "About +")
    game.press("x")
    click(game, "Save")
    game.until(lambda now: 'description = "x"' in path.read_text())
    click(game, "Race")
    assert len(game.on("DrivingScreen")["cars"]) == 8
    game.stop()


def test_a_mistake_is_marked_and_the_work_outlasts_a_kill(play, tiny, home):
    game = play("edit", tiny, size=SIZE)
    click(game, caught_up(game)["handles"][0])
    game.xdotool("keydown", "shift", "key", "--delay", 150, *"rrrrrrrrr", "keyup", "shift")
    game.until(lambda now: "steeper than" in "".join(now["mistakes"]))
    game.press("Tab")
    points = game.showing("Mend the marked mistake")["points"]
    game.until(lambda now: any(f'"z":{points[0][2]}' in path.read_text() for path in home.glob("drafts/*.json")))
    game.process.kill()
    game.process.wait()

    game = play("edit", size=SIZE)
    game.on("EditorStartScreen")
    game.choose("Tiny")
    assert game.on("EditorScreen")["points"] == points
    game.stop()


def test_a_pad_moves_raises_undoes_and_drives(play, home, tiny, bus):
    (home / "settings.json").write_text('{"frame_cap": 30}')  # The lap time is worked out only on an idle core.
    game = play("edit", tiny, size=SIZE, **bus.env)
    pad, start = bus.plug(), caught_up(game)
    game.until(lambda now: now["pads"] == 1)

    def tap(button):
        for pressed in (True, False):
            pad.button(button, pressed)
            game.settled()

    move(game, start["handles"][2])
    pad.button("a", True)
    game.until(lambda now: now["selected"] == [2])
    pad.axis("left_x", 0.6)
    game.until(lambda now: now["points"][2][0] > start["points"][2][0] + 3)
    pad.axis("left_x", 0)
    pad.button("a", False)
    game.settled()
    tap("rshoulder")
    game.until(lambda now: now["points"][2][2] == 1)
    tap("b")
    tap("b")
    game.until(lambda now: now["points"] == start["points"])
    move(game, start["buttons"]["Line"])
    tap("a")
    game.showing("in the Pip: 0:", 90)
    tap("y")
    game.on("DrivingScreen")
    tap("y")
    game.on("EditorScreen")
    game.stop()


def test_an_arrow_in_the_frame_that_starts_typing_leaves_the_text_in_its_field(play, tiny):
    game = play("edit", tiny)
    game.on("EditorScreen")
    game.settled()
    game.xdotool("key", "--delay", 0, "Return", "Down")
    game.settled()
    game.press("x", "Down", "Return", "y", "ctrl+s")
    game.stop()
    assert 'name = "Tinyx"\ndescription = "y"' in tiny.read_text()
