"""Random keys, clicks, pads and window sizes, in each part of the game."""

import json
import random
import shutil
import time

import pytest
from msgspec.structs import astuple

from game.career.events import all_events
from tests.helpers import FAULTS, with_home
from tests.towns.places import real_hamlet

from .virtual_pad import AXES, BUTTONS

KEYS = ["w", "a", "s", "d", "Up", "Down", "Left", "Right", "space", *["Return"] * 3, *["Escape"] * 2]
KEYS += [*"refctqxpgh", "Delete", "F3", "F5", "Tab", *"12345vl", "ctrl+z", "ctrl+s"]

# Where it is kept: the command line, the row of the title menu that leads back, and a screen that it must see.
PLACES = {
    "anywhere": ((), None, "TitleScreen"),
    "editor": (("edit", "{tiny}"), None, "EditorScreen"),
    "career": ((), "Career", "CareerScreen"),
    "garage": ((), "Garage", "GarageScreen"),
    "rides": ((), "Import a ride", "RideScreen"),
    "online": ((), "Online", "OnlineScreen"),
    "towns": ((), "Drive a town", "TownScreen"),
    "rewind": (("--track", "{tiny}", "--opponents", "3"), "Race", "rewinding"),
}
LONG = {
    "anywhere": 600, "editor": 240, "career": 300, "garage": 90, "rewind": 240, "rides": 90, "online": 240,
    "towns": 240,
}  # s  # fmt: skip
IN_THE_SAMPLE = 45  # s


@pytest.mark.parametrize(
    ("place", "seconds", "seed"),
    [
        ("anywhere", 10, 0),
        pytest.param("editor", 6, 0, marks=pytest.mark.soak),
        *(pytest.param(place, seconds, 1, marks=pytest.mark.soak) for place, seconds in LONG.items()),
    ],
)
def test_a_monkey_cannot_crash_hang_or_trap_it(play, bus, tiny, home, stand_ins, pytestconfig, place, seconds, seed):
    chance, pads, screens = random.Random(seed), [], set()
    (arguments, way_back, must_see), editing = PLACES[place], place == "editor"
    if place in ("career", "garage"):  # with all of it open
        won = {event.key: {"stars": 2, "figure": "Place 2"} for event in all_events()}
        (home / "career.json").write_text(json.dumps({"events": won}))
    if place == "anywhere":  # Nearly every key only types on the page that asks for a name. "online" has that page.
        settings = home / "settings.json"
        settings.write_text(json.dumps(json.loads(settings.read_text()) | {"name": "Monkey"}))
    if place == "towns":
        town = home / "towns" / "hometown.town"
        town.parent.mkdir()
        town.write_text(real_hamlet().text, "utf-8")
        (home / "towns.json").write_text(json.dumps({"town": str(town)}))
    player = shutil.copytree(FAULTS / "imports", home.with_name("player") / "Downloads").parent
    env = bus.env | with_home(player) | {"PROBE_IMMORTAL": "1", "PROBE_BOT": "4"}
    env["PROBE_SERVICES"] = " ".join(astuple(stand_ins.services))
    game = play(*(each.format(tiny=tiny) for each in arguments), **env)
    deadline = time.monotonic() + (min(seconds, IN_THE_SAMPLE) if pytestconfig.getoption("sample") else seconds)
    while time.monotonic() < deadline:
        act, now = chance.random(), game.until(bool)
        if way_back and now["screen"] == "TitleScreen" and chance.random() < 0.9:
            game.xdotool("key", "Return" if now["rows"][now["focus"]] == way_back else "Down")
        elif place == "rewind" and now["screen"] == "DrivingScreen" and chance.random() < 0.85:
            game.xdotool(chance.choice(("keydown", "keyup", "keyup")), chance.choice("gggw"))
        elif editing and now["screen"] == "EditorScreen" and chance.random() < 0.6:
            spot = chance.choice([*now["handles"][:9], *[(chance.randrange(400), chance.randrange(300))] * 9])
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
        screens.add("rewinding" if game.settled().get("rewinding") else game.last["screen"])
    print(sorted(screens))
    assert must_see in screens and (place != "anywhere" or len(screens) >= 3)

    for pad in pads:
        pad.unplug()
    game.xdotool("keyup", *KEYS[:9], "g", "mouseup", 1, "mouseup", 3, "mousemove", 1270, 710)
    for _ in range(30):
        now = game.settled()
        if now["screen"] == "TitleScreen":
            break
        if "Main menu" in now.get("rows", ()):
            game.choose("Main menu")
        elif "typed" not in now and (leave := [row for row in now.get("rows", ()) if row.startswith("Leave")]):
            game.choose(leave[0])
        else:
            game.press("Escape")
    game.on("TitleScreen")
    game.stop()
