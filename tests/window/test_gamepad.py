import pytest

from tests.helpers import wait_for

from .virtual_pad import AXES

FREE = ("--track", "skidpad", "--mode", "free")
WHEEL = {"wheel": (0x00, -32768, 32767), "pedal": (0x02, 0, 255)}


def asked(game, control, value, player=0):
    return game.until(lambda now: now["asked"][player][control] == pytest.approx(value, abs=0.02))


def tap(game, pad, *buttons):
    for button in buttons:
        if button in ("up", "down", "right"):
            axis = "dpad_x" if button == "right" else "dpad_y"
            pad.axis(axis, -1 if button == "up" else 1)
            pad.axis(axis, 0)
        else:
            pad.button(button, True)
            pad.button(button, False)
        game.settled()


def test_a_pad_alone_reaches_the_road_and_drives_in_proportion(play, bus):
    pad = bus.plug()
    game = play(**bus.env)
    game.on("TitleScreen")
    tap(game, pad, "a", "a")
    game.on("DrivingScreen")
    game.showing("RT / LT")
    pad.axis("right_trigger", 0.52)
    pad.axis("left_x", -0.55)
    asked(game, "throttle", 0.5)
    asked(game, "steer", 0.5**1.3)
    pad.axis("left_x", 0.046)
    asked(game, "steer", 0)
    game.xdotool("keydown", "d")
    assert asked(game, "steer", -1)["asked"][0]["throttle"] > 0.4
    game.showing("W / S")
    game.stop()


def test_hot_plugging_and_unplugging(play, bus):
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    for _ in range(2):
        pad = bus.plug()
        game.until(lambda now: now["pads"] == 1)
        pad.axis("right_trigger", 1.0)
        asked(game, "throttle", 1)
        pad.unplug()
        assert game.on("PauseScreen")["asked"][0]["throttle"] == 0
        game.press("Escape")
        assert game.on("DrivingScreen")["asked"][0]["throttle"] == 0
    game.stop()


def test_a_trigger_that_rests_at_minus_one_has_its_whole_range(play, bus):
    pad = bus.plug(AXES | {"right_trigger": (0x05, -255, 255)})
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    pad.axis("right_trigger", -1.0)
    game.settled()
    pad.axis("right_trigger", 0.04)
    asked(game, "throttle", 0.5)


def test_rumble_comes_with_a_slide_and_stops_on_pause_and_exit(play, bus):
    pad = bus.plug()
    game = play(*FREE, "--car", "muscle", **bus.env)
    game.on("DrivingScreen")
    pad.axis("right_trigger", 1.0)
    game.until(lambda now: now["cars"][0]["speed"] > 15)
    pad.axis("left_x", -1.0)
    pad.button("a", True)
    wait_for(lambda: pad.rumble() and pad.rumble()[-1][1] > 0.2)
    pad.button("a", False)
    tap(game, pad, "start")
    game.on("PauseScreen")
    assert pad.rumble()[-1] == (0, 0)
    tap(game, pad, "start")
    wait_for(lambda: pad.rumble()[-1][1] > 0)
    game.stop()
    assert pad.rumble()[-1] == (0, 0)


def test_a_pedal_that_rests_at_its_maximum_is_learnt(play, bus):
    wheel = bus.plug(WHEEL, "Virtual Racing Wheel")
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    wheel.axis("pedal", 1.0)
    game.press("Escape")
    for label in ("Settings", "Controls"):
        game.choose(label)
    game.press("Left", "Return")
    for reading in (0.6, 0.2, 1.0):
        wheel.axis("pedal", reading)
        game.settled()
    game.press("Escape", "Escape", "Escape")
    assert game.on("DrivingScreen")["asked"][0]["throttle"] == 0
    for reading, throttle in ((0.2, 1.0), (0.584, 0.5)):
        wheel.axis("pedal", reading)
        asked(game, "throttle", throttle)


def test_four_players_each_drive_their_own_car(play, bus, tiny):
    pads = [bus.plug(), bus.plug()]
    game = play(**bus.env)
    game.choose("Split screen")
    game.press("w", "Up")
    for pad in pads:
        tap(game, pad, "a")
    game.choose("Continue")
    game.choose("Start")
    game.on("DrivingScreen")
    game.xdotool("keydown", "a", "keydown", "Down")
    pads[0].axis("right_trigger", 1.0)
    pads[1].axis("left_x", 1.0)
    wanted = [(0, 0, 1), (0, 1, 0), (1, 0, 0), (0, 0, -1)]
    game.until(lambda now: [(each["throttle"], each["brake"], each["steer"]) for each in now["asked"]] == wanted)
    pads[0].unplug()
    game.on("PauseScreen")
    spare = bus.plug()
    game.until(lambda now: now["pads"] == 2)
    tap(game, spare, "start")
    spare.axis("left_trigger", 1.0)
    asked(game, "brake", 1, player=2)
    game.stop()
