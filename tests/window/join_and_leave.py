"""Has cars join and leave in the real window, then watches the replay. It prints what was seen at each step."""

import faulthandler
import json
from contextlib import closing
from queue import SimpleQueue

import numpy as np

from benchmarks.harness import Game, begin, is_on, step_until
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE
from game.replay.making import make_replay
from game.replay.playback import Playback
from game.screens.replays.viewer import ViewerScreen
from game.session.config import SessionConfig
from tests.helpers import car, slowness, track

ME = Entrant("Me", car("hatchback"), "#ff0000", grid_slot=3)
ANN = Entrant("Ann", car("hatchback"), "#ff00ff", grid_slot=0)
BOB = Entrant("Bob", car("hatchback"), "#00ffff", grid_slot=0)
PAINTS = {"magenta": (1, -1, 1), "cyan": (-1, 1, 1)}  # which of red, green and blue are strong
MIN_PIXELS = 20
STEP_SECONDS = 0.25
HUNG_SECONDS = 60.0


def look(app):
    """The paints in the middle of the picture, and the names and counts written on it."""
    app.step()
    app.step()
    picture = app.ui.window.output.get_screenshot()
    pixels = np.frombuffer(picture.get_ram_image_as("RGB"), np.uint8).reshape(picture.get_y_size(), -1, 3)
    middle = pixels[len(pixels) // 3 : 2 * len(pixels) // 3].astype(int)
    seen = []
    for name, signs in PAINTS.items():
        strong = np.array(signs) > 0
        if (middle[..., strong].min(axis=-1) > 3 * middle[..., ~strong].max(axis=-1) + 60).sum() > MIN_PIXELS:
            seen.append(name)
    texts = app.status()["texts"]
    names = [name for name in ("Me", "Ann", "Bob") if any(name in text.split() for text in texts)]
    return [*seen, *names, *(text for text in texts if text.startswith("/"))]


def main(app):
    requests, seen, times = SimpleQueue(), {}, {}

    def after_tick(race):
        while not requests.empty():
            requests.get()(race)

    app.flow.after_tick = after_tick
    session = begin(app, SessionConfig(RaceConfig(track("tiny"), [ME], RACE, 1, spare_slots=2))).session

    def run_on():
        until = session.snapshot.time + STEP_SECONDS
        step_until(app, lambda: session.snapshot.time > until)

    for step, request in {
        "alone": lambda race: None,
        "joined": lambda race: race.join(ANN),
        "swapped": lambda race: (race.leave(1), race.join(BOB)),
        "left": lambda race: race.leave(1),
    }.items():
        requests.put(request)
        step_until(app, requests.empty)
        run_on()
        seen[step], times[step] = look(app), session.snapshot.time
        run_on()

    app.flow.watch(Playback(make_replay(session.recording), session.config))
    step_until(app, lambda: is_on(app, ViewerScreen))
    viewer = app.screens.top
    for action in ("accept", "camera"):
        viewer._act(action)
    for step in ("swapped", "alone", "joined"):
        viewer.seek(times[step])
        seen[f"replay {step}"] = look(app)
    viewer._act("up")
    seen["previous car"] = look(app)
    viewer.seek(times["left"])
    seen["followed car left"] = look(app)
    print(json.dumps(seen))


if __name__ == "__main__":
    faulthandler.dump_traceback_later(HUNG_SECONDS * slowness(), exit=True)
    with closing(Game((400, 300))) as game:
        main(game)
