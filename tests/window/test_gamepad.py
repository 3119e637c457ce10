import pytest

from tests.helpers import wait_for

from .virtual_pad import AXES

FREE = ("--track", "skidpad", "--mode", "free")
WHEEL = {"wheel": (0x00, -32768, 32767), "pedal": (0x02, 0, 255), "brake": (0x06, 0, 255)}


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


def plug_wheel(bus):
    """Its name is not UTF-8, as on Windows in another language."""
    name = "Racing Wheel für PC".encode("cp1252")
    return bus.plug(WHEEL, name, (0x1234, 2), {label: 0x120 + int(label) for label in "01"}, pedal=1, brake=1)


def test_an_unknown_wheel_is_set_up_when_first_touched_and_remembered(play, bus):
    wheel = plug_wheel(bus)
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    tap(game, wheel, "0")
    assert game.on("PadSetupScreen")["paused"]
    wait_for(lambda: tap(game, wheel, "0") or "Let go" not in game.last["instruction"])
    for axis, full, rest in (("wheel", -0.5, 0), ("wheel", 0.5, 0), ("pedal", 0, 1), ("brake", 0, 1)):
        for reading in (full, rest):
            wheel.axis(axis, reading)
            game.settled()
    tap(game, wheel, "0", "1")
    assert game.settled()["steps_done"] == 6
    game.press(*["Return"] * 4)
    game.until(lambda now: now["screen"] == "PauseScreen" and now["ready"])
    tap(game, wheel, "0")
    game.on("DrivingScreen")
    game.stop()
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    wheel.axis("pedal", 0.48)
    wheel.axis("wheel", -0.25)
    asked(game, "throttle", 0.5)
    assert asked(game, "steer", 0.5)["screen"] == "DrivingScreen"


def test_a_pad_with_a_stuck_stick_and_trigger_spoils_nothing_by_coming_or_going(play, bus):
    pad = bus.plug(left_x=1, left_y=1, left_trigger=0.5)
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    now = asked(game, "throttle", 1)
    assert (now["pads"], now["asked"][0]["brake"], now["asked"][0]["steer"]) == (1, 0, 0)
    pad.unplug()
    game.until(lambda now: now["pads"] == 0)
    assert game.settled()["screen"] == "DrivingScreen"


def test_a_pedal_that_rests_at_its_maximum_can_be_bound_by_hand(play, bus):
    wheel = plug_wheel(bus)
    game = play(*FREE, **bus.env)
    game.on("DrivingScreen")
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
    game.showing("Player 3: plug your pad back in")
    tap(game, spare, "start")
    spare.axis("left_trigger", 1.0)
    asked(game, "brake", 1, player=2)
    game.stop()
