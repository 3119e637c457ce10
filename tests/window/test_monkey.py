"""Random keys, clicks, pads and window sizes, in each part of the game."""

import random
import time

import pytest

from .virtual_pad import AXES, BUTTONS

KEYS = ["w", "a", "s", "d", "Up", "Down", "Left", "Right", "space", *["Return"] * 3, *["Escape"] * 2]
KEYS += [*"refctqxpgh", "Delete", "F3", "F5", "Tab", *"12345vl", "ctrl+z", "ctrl+s"]


@pytest.mark.parametrize(
    ("seconds", "seed", "editing"),
    [
        (10, 0, False),
        (6, 0, True),
        *(pytest.param(*long, marks=pytest.mark.soak) for long in ((1200, 1, False), (240, 1, True))),
    ],
)
def test_a_monkey_cannot_crash_hang_or_trap_it(play, bus, tiny, seconds, seed, editing):
    chance, pads, screens = random.Random(seed), [], set()
    game = play(*["edit", tiny] * editing, PROBE_IMMORTAL="1", PROBE_BOT="4", **bus.env)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        act = chance.random()
        if editing and game.settled()["screen"] == "EditorScreen" and chance.random() < 0.6:
            spot = chance.choice([*game.last["handles"][:9], *[(chance.randrange(400), chance.randrange(300))] * 9])
            button = chance.choice(("mousedown", "mouseup", "click")), chance.choice((1, 1, 1, 3))
            game.xdotool("mousemove", "--window", game.window, *(max(0, min(400, round(at))) for at in spot), *button)
        elif act < 0.55:
            game.xdotool("key", "--delay", 0, *chance.choices(KEYS, k=chance.choice((1, 1, 3))))
        elif act < 0.62:
            game.xdotool(chance.choice(("keydown", "keyup", "keyup")), chance.choice([*KEYS[:9], "g"]))
        elif act < 0.7:
            game.xdotool(
                "mousemove",
                "--window",
                game.window,
                chance.randrange(400),
                chance.randrange(300),
                "click",
                chance.choice((1, 1, 3, 5)),
            )
        elif act < 0.72:
            game.xdotool("windowsize", game.window, chance.randrange(40, 700), chance.randrange(40, 400))
        elif act < 0.74 and pads:
            pads.pop(chance.randrange(len(pads))).unplug()
        elif act < 0.77 and len(pads) < 4:
            pads.append(bus.plug())
        elif act < 0.9 and pads:
            button = chance.choice(list(BUTTONS))
            for pressed in (True, False):
                chance.choice(pads).button(button, pressed)
        elif pads:
            chance.choice(pads).axis(chance.choice(list(AXES)), chance.choice((0, 0, 1)))
        screens.add(game.settled()["screen"])
    assert "EditorScreen" in screens if editing else len(screens) >= 3

    for pad in pads:
        pad.unplug()
    game.xdotool("keyup", *KEYS[:9], "g", "mouseup", 1, "mouseup", 3, "mousemove", 1270, 710)
    for _ in range(30):
        now = game.settled()
        if now["screen"] == "TitleScreen":
            break
        if "Main menu" in now.get("rows", ()):
            game.choose("Main menu")
        else:
            game.press("Escape")
    game.on("TitleScreen")
    game.stop()
