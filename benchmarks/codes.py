"""How long share codes are, and how long a player waits for one to be made or opened."""

import json
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import perf_counter

import numpy as np
from msgspec.structs import replace

from game.editor.model.document import BLANK_TRACK
from game.editor.model.draft import Draft
from game.editor.model.strokes import stroked
from game.race.entrant import Entrant
from game.race.headless import run as run_race
from game.race.time_trial import time_trial
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import RecordedRace, Recording
from game.sharing.shared_track import SharedTrack, read_shared, time_of_lap, time_of_record
from game.shell import clipboard
from models.cars.spec import CARS, load_car
from models.catalogue import ROADS, load_track
from models.formats.codes import CHAT_LENGTH
from models.formats.files import Source
from models.geometry import curves
from models.tracks.schema import PlacedProp, track_text

from .features import WINDOW, is_driving, timed
from .harness import ROOT, Game, Report, in_fresh_process, run_frames
from .layouts import ride_file, ring_file
from .people import casual

DRAWN_TRACKS = 20  # of each length
DRAWN_PROPS = 30


def drawn_track(seed: int, kilometres: float) -> Source:
    """A winding loop from one shaky stroke of the mouse, with a height at every point and some props."""
    random = np.random.default_rng(seed)
    angle = np.linspace(0.0, 2 * np.pi, 600)
    radius = 1 + sum(
        random.uniform(0, 0.6 / lobes) * np.sin(lobes * angle + random.uniform(0, 7)) for lobes in range(2, 10)
    )
    stroke = np.column_stack([1.4 * radius * np.cos(angle), radius * np.sin(angle)])
    stroke *= 1000 * kilometres / curves.chords(stroke).sum()
    file = stroked(Draft.of(BLANK_TRACK), stroke + random.normal(0.0, 0.3 * kilometres, stroke.shape), 10.0).draft.file
    points = tuple(replace(point, z=round(random.uniform(0, 6), 1)) for point in file.points)
    places = stroke[random.integers(len(stroke), size=DRAWN_PROPS)].round(1).tolist()
    props = tuple(PlacedProp(("cone", "bale")[index % 2], x, y) for index, (x, y) in enumerate(places))
    return Source("drawn.toml", track_text(replace(file, points=points, props=props)))


def casual_lap(name: str, car_name: str) -> Ghost:
    track, car = load_track(name), load_car(car_name)
    recording = Recording(time_trial(track, Entrant("You", car, car.body.paint)), [0])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(0, casual(1)(race.on_road[0]))
        run_race(race, until=lambda: race.racers[0].finish)
        race.record_past_the_last_split()
    return Ghost(Playback(make_replay(recording, 0), recording.config))


def spread(lengths: list[int]) -> Report:
    fitting = sum(length <= CHAT_LENGTH for length in lengths)
    return {"median": int(np.median(lengths)), "longest": max(lengths), "fit": f"{fitting} of {len(lengths)}"}


def lengths(laps: list[Ghost]) -> Report:
    time = time_of_record("Sixteen letters!", load_car(CARS[0]), 83_456)
    report = {
        f"drawn, {km} km": spread(
            [len(SharedTrack(drawn_track(seed, km), time).code()) for seed in range(DRAWN_TRACKS)]
        )
        for km in (2, 5, 10)
    }
    report["built in"] = spread([len(SharedTrack(lap.track.source, time).code()) for lap in laps])
    with_ghosts = [len(SharedTrack(lap.track.source, time_of_lap(time.signature, lap)).code()) for lap in laps]
    too_long = [lap.lap_time for lap, length in zip(laps, with_ghosts, strict=True) if length > CHAT_LENGTH]
    report["built in, with a ghost"] = spread(with_ghosts) | {"quickest_that_does_not_s": min(too_long, default=None)}
    return report


def waits(app: Game, name: str, code: str | None = None) -> Report:
    """`share` from its launch to its end, and in the window from a paste to the start line."""
    started = perf_counter()
    printed = subprocess.run([sys.executable, "main.py", "share", name], cwd=ROOT, capture_output=True, check=True)
    report: Report = {"share_ms": round(1000 * (perf_counter() - started))}
    code = code or printed.stdout.decode()
    started = perf_counter()
    read_shared(code)
    report |= {"characters": len(code), "read_ms": round(1000 * (perf_counter() - started))}
    app.flow.title()
    run_frames(app, 1.0)
    clipboard.copy(code)
    app.flow.sharing.paste()

    def has_started() -> bool:
        app.flow.update()
        return is_driving(app)

    return report | {f"paste_{key}": value for key, value in timed(app, lambda: None, has_started).items()}


def measure() -> Report:
    laps = [casual_lap(name, CARS[index % len(CARS)]) for index, name in enumerate(ROADS)]
    park = laps[ROADS.index("park")]
    with tempfile.TemporaryDirectory() as folder, closing(Game(WINDOW)) as app:
        codes = {
            "park, with a time": (
                "park",
                SharedTrack(park.track.source, time_of_record("", park.entrant.car, 80_000)).code(),
            ),
            "park, with a ghost": ("park", SharedTrack(park.track.source, time_of_lap("", park)).code()),
            "20 km ride": (ride_file(Path(folder), 20), None),
            "25 km table": (ring_file(Path(folder), 25), None),
        }
        return {"characters": lengths(laps), "waits": {label: waits(app, *given) for label, given in codes.items()}}


def run() -> Report:
    return dict(in_fresh_process(__name__))


if __name__ == "__main__":
    print(json.dumps(measure()))
