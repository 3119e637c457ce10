"""The real editor, by mouse, keys and pad."""

from math import dist

import numpy as np
import pytest

from game.editor.view.camera import SLANTED_PITCH
from models.catalogue import load_track
from models.geometry import curves
from models.tracks.road import Stunt
from physics.tyres import SNOW, SURFACES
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


def badges(now):
    return {name: spot for name, *spot in now["badges"]}


def on_the_road(game, share):
    """The spot on the screen that is that share of the way along the road's points."""
    now = game.settled()
    along = curves.distances(np.array(now["points"]))[:-1]
    return [np.interp(share * along[-1], along, axis) for axis in np.transpose(now["handles"])]


@pytest.mark.soak
def test_a_stunt_course_is_built_from_the_palette_and_each_drop_is_one_undo_step(play, home):
    game = play("edit", size=SIZE)
    game.showing("draw a loop")
    drag(game, *bean(230, 200, 100, steps=14))
    plain = caught_up(game)["points"]
    click(game, "Loop")
    move(game, on_the_road(game, 0.2))
    assert game.until(lambda now: now["previewing"])["points"] == plain
    click(game, on_the_road(game, 0.2))
    looped = game.until(lambda now: now["eye"][-1] == pytest.approx(SLANTED_PITCH))
    assert "loop" in badges(looped) and not looped["held"]

    drag(game, looped["buttons"]["Gap"], on_the_road(game, 0.55))
    gap = badges(game.until(lambda now: "gap" in badges(now)))["gap"]
    drag(game, gap, np.add(gap, 8), on_the_road(game, 0.8))
    game.until(lambda now: dist(badges(now).get("gap", gap), gap) > 40)
    game.press("Delete")
    assert "gap" not in badges(game.settled())
    game.press("ctrl+z", "ctrl+z", "ctrl+z")
    assert game.settled()["points"] == looped["points"]

    click(game, "Boost pad")
    click(game, game.settled()["handles"][0])
    move(game, np.add(badges(looped)["loop"], (0, 32)))
    game.showing("There is a loop here")
    click(game, "Road")
    click(game, "Snow")
    drag(game, *(on_the_road(game, share) for share in (0.6, 0.65, 0.7)))
    game.press("7", "Right", "Right", "Right")
    assert click(game, (230, 215))["scenery"] == ["tent"]
    game.press("Escape", "ctrl+c")
    move(game, (260, 215))
    game.press("ctrl+v", "ctrl+s")
    game.showing("Saved as")
    assert game.settled()["scenery"] == ["tent", "tent"]
    game.stop()
    road = load_track(str(home / "tracks" / "my-track.toml")).road
    assert Stunt.LOOP in road.stunt and road.boost.any() and 0.05 < (road.surface == SURFACES.index(SNOW)).mean() < 0.15


@pytest.mark.soak
def test_a_stroke_extends_a_stage_from_its_run_out_and_a_dragged_point_snaps(play):
    game = play("edit", size=SIZE)
    game.showing("draw a loop")
    drag(game, (40, 300), (150, 300), (260, 300))
    game.xdotool("click", "--repeat", 2, 5)
    stage = caught_up(game)
    x, y = stage["handles"][-1]
    click(game, "Draw")
    longer = drag(game, (x + 30, y), (x + 70, y - 20), (x + 80, y - 80), (x + 40, y - 140))
    assert longer["points"][0] == stage["points"][0] and dist(longer["handles"][-1], (x + 40, y - 140)) < 12

    game.press("1", "g")
    x, y = longer["handles"][0]
    assert drag(game, (x, y), (x - 8, y + 9), (x - 12, y + 3))["points"][0][1] == longer["points"][1][1]
    game.stop()


@pytest.mark.soak
def test_a_pad_picks_a_stunt_from_the_palette_and_drops_it(play, bus):
    game = play("edit", "speedway", size=SIZE, **bus.env)
    pad = bus.plug()
    caught_up(game)
    game.until(lambda now: now["pads"] == 1)
    move(game, on_the_road(game, 0.5))

    def tap(set_input, name):
        for value in (1, 0):
            set_input(name, value)
            game.settled()

    tap(pad.button, "lstick")
    assert game.settled()["held"] == "loop"
    tap(pad.axis, "dpad_x")  # On a slow computer the press repeats, so it may go more than one piece on.
    held = game.until(lambda now: now["held"] != "loop" and now["previewing"])["held"]
    tap(pad.button, "a")
    game.until(lambda now: held in badges(now))
    tap(pad.button, "x")
    assert not badges(caught_up(game))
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
