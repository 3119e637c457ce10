"""The real game, which also writes what it is showing to $PROBE_FILE after every frame.

With $PROBE_BOT, a computer driver stands in for each person's hands, and time runs that many times faster.
With $PROBE_FAIL, the physics raises after a second. With $PROBE_IMMORTAL, Quit does nothing.
With $PROBE_SHOT, a picture of the road is saved there.
"""

import json
import os
import sys
from pathlib import Path

from game.cli.commands import main
from game.race.ai.driver import AiDriver, target_speeds, waypoints
from game.race.config import AUTOPILOT
from game.race.race import Race
from game.screens.driving import DrivingScreen
from game.shell import app as game_app
from physics.settings import DT, TICK_RATE
from physics.thread import PhysicsThread

FILE = Path(os.environ["PROBE_FILE"])
real_step, real_tick = game_app.App.step, Race.tick
frames = 0


def step(app):
    global frames
    real_step(app)
    frames += 1
    top = app.screens[-1]
    texts = [
        path.node().text for path in app.window.base.render2d.find_all_matches("**/+TextNode") if not path.is_hidden()
    ]
    status = {
        "frame": frames,
        "screen": type(top).__name__,
        "texts": texts,
        "pads": len(app.devices.pads.connected),
        "size": app.window.size,
    }
    if hasattr(top, "rows"):
        status |= {"rows": [row.label for row in top.rows()], "focus": top.focus}
    status |= {name: getattr(top, name) for name in ("time", "car", "view", "speed") if hasattr(top, "seek")}
    for screen in app.screens:
        if isinstance(screen, DrivingScreen) and screen.drive.cars:
            drive = screen.drive
            status |= {"time": drive.time, "paused": drive.physics.paused, "length": screen.event.track.length}
            status |= {"cars": [car._asdict() for car in drive.cars], "walker": drive.walker._asdict()}
            status |= {"asked": [controls._asdict() for controls in drive._controls]}
            status["ghost"] = (
                bool(screen._timekeeper and screen._timekeeper.ghost) and not screen._ghost_view._car.root.is_hidden()
            )
    if "PROBE_SHOT" in os.environ and status.get("time", 0) > 0.3:
        app.window.output.save_screenshot(os.environ.pop("PROBE_SHOT"))
    FILE.with_suffix(".new").write_text(json.dumps(status))
    FILE.with_suffix(".new").replace(FILE)


def tick(race, players=()):
    if "PROBE_FAIL" in os.environ and race.time > 1:
        raise ValueError("broken axle")
    if (
        "PROBE_BOT" in os.environ
        and race.time >= 0
        and not race.event.entrants[0].skill
        and hasattr(race.event.track, "road")
    ):
        if not hasattr(race, "bots"):
            track = race.event.track
            race.bots = [
                AiDriver(racer, waypoints(track), target_speeds(track, racer.car.settings, 0.95), AUTOPILOT)
                for racer in race.racers[: len(players)]
            ]
        players = [bot.decide(DT) for bot in race.bots]
    real_tick(race, players)


game_app.App.step, Race.tick = step, tick
if "PROBE_BOT" in os.environ:
    game_app.on_own_thread = lambda build, exchange: PhysicsThread(
        build, exchange, TICK_RATE * float(os.environ["PROBE_BOT"])
    )
if "PROBE_IMMORTAL" in os.environ:
    game_app.App.quit = lambda app: None
sys.exit(main())
