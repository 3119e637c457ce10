"""The real game, which also writes its `App.status` to $PROBE_FILE after every frame.

With $PROBE_BOT, a computer driver stands in for each person, and time runs that many times faster.
With $PROBE_ONLINE_BOT it stands in online, where time cannot be hurried.
$PROBE_BOTS limits how many people it stands in for.
With $PROBE_SLOW, a timed race runs at under half speed, as on a computer that is far too slow.
With $PROBE_FAIL, the physics raises after a second. With $PROBE_IMMORTAL, Quit does nothing.
Without $PROBE_MUSIC there is none, which spares rendering it for every test.
SIGUSR1 stalls the main task alone, as holding the title bar does on Windows.
With $PROBE_SERVICES, towns are fetched from those addresses, whatever the settings say.
With $PROBE_CARD, software rendering passes for a graphics card.
With $PROBE_BREAK, shaders that define that name do not compile. With $PROBE_SHOT, a picture of the road is saved there.
"""

import json
import os
import signal
import sys
import threading
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from game.audio.music.jukebox import Jukebox
from game.cli.commands import main
from game.drivers.computer import ComputerDriver
from game.drivers.driver import Scripted
from game.drivers.plan import plan_for
from game.drivers.skill import AUTOPILOT
from game.replay.recording import RecordedRace
from game.saves.services import Services
from game.screens import flow
from game.screens.towns import job
from game.shell.app import App
from game.shell.frame_clock import MIN_STALL_SECONDS
from game.shell.screen import ScreenStack
from game.towns.job import TownJob
from game.view.rendering import auto_quality, shaders
from input.controls import Controls
from physics.settings import TICK_RATE
from physics.thread import PhysicsThread

FILE = Path(os.environ["PROBE_FILE"])
# A preset that fails is given up in the first few frames of a drive, so the picture is taken after those.
driving_since = 0  # the frame on which the drive began
stall_asked = threading.Event()
real_step = App.step


def step(app):
    real_step(app)
    global driving_since
    status = app.status() | {"stalling": stall_asked.is_set()}
    if "time" not in status:
        driving_since = status["frame"]
    if "PROBE_SHOT" in os.environ and status.get("time", 0) > 0.3 and status["frame"] > driving_since + 4:
        app.ui.window.output.save_screenshot(os.environ.pop("PROBE_SHOT"))
    FILE.with_suffix(".new").write_text(json.dumps(status))
    FILE.with_suffix(".new").replace(FILE)
    if status["stalling"]:
        stall_asked.clear()
        time.sleep(1.25 * MIN_STALL_SECONDS)


def break_after_a_second(seconds):
    if seconds > 1:
        raise ValueError("broken axle")
    return Controls()


def build_with_stand_ins(build):
    core = build()
    race, people = core.race, core.race.config.people
    if "PROBE_FAIL" in os.environ:
        race.set_driver(0, Scripted(break_after_a_second))
    elif route := race.config.track.route:
        for slot in people[: int(os.environ.get("PROBE_BOTS", len(people)))]:
            racer = race.on_road[slot]
            race.set_driver(slot, ComputerDriver(racer, plan_for(route, racer.car.settings), AUTOPILOT))
    return core


App.step = step
signal.signal(signal.SIGUSR1, lambda *_: stall_asked.set())
if "PROBE_BOT" in os.environ or "PROBE_FAIL" in os.environ:
    rate = TICK_RATE * float(os.environ.get("PROBE_BOT", 1))
    flow.on_own_thread = lambda build, exchange: PhysicsThread(partial(build_with_stand_ins, build), exchange, rate)
if "PROBE_ONLINE_BOT" in os.environ:
    from game.session.online import OnlineSession

    real_build = OnlineSession._build_core
    OnlineSession._build_core = lambda session: build_with_stand_ins(partial(real_build, session))
if "PROBE_SLOW" in os.environ:
    real_tick = RecordedRace.tick
    RecordedRace.tick = lambda race: time.sleep(2 / TICK_RATE) or real_tick(race)
if "PROBE_MUSIC" not in os.environ:
    Jukebox.update = lambda *_: None
if "PROBE_SERVICES" in os.environ:
    services = Services(*os.environ["PROBE_SERVICES"].split())
    job.TownJob = lambda order, storage, _: TownJob(order, storage, services)
if "PROBE_CARD" in os.environ:
    auto_quality.SOFTWARE_RENDERERS = ()
if "PROBE_BREAK" in os.environ:
    real_shader = shaders.Shader
    shaders.Shader = SimpleNamespace(
        SL_GLSL=real_shader.SL_GLSL,
        make=lambda language, vertex, fragment: real_shader.make(
            language, vertex + f"#ifdef {os.environ['PROBE_BREAK']}\nnonsense\n#endif\n", fragment
        ),
    )
if "PROBE_IMMORTAL" in os.environ:
    ScreenStack.quit = lambda screens: None
sys.exit(main())
