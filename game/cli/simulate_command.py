"""`simulate`: one run with no window, its files and its report."""

import json
import sys
from argparse import Namespace
from contextlib import ExitStack

from game.race.laps import clock_text
from game.replay.file import encode
from game.replay.making import make_replay
from game.replay.recording import POSE_EVERY, Recording
from models.formats.files import FileError
from physics.settings import TICK_RATE

from .console import progress_bar, say
from .outputs import check_outputs
from .race_options import PLAYER, chosen_assists, race_config
from .simulate import read_script, simulate
from .telemetry import Telemetry


def run_simulate(options: Namespace) -> int:
    config = race_config(options)
    script = read_script(options.inputs) if options.inputs else None
    check_outputs(options)
    recording = Recording(config, [PLAYER]) if options.replay else None
    with ExitStack() as stack:
        telemetry = stack.enter_context(Telemetry(options.telemetry, PLAYER)) if options.telemetry else None
        assists = chosen_assists(options)
        report = simulate(
            config, script, options.seconds, assists, recording, telemetry, stack.enter_context(progress_bar())
        )
    if recording:
        from game.saves.storage import write_atomically

        if recording.ticks < POSE_EVERY:
            raise FileError("the run is too short for a replay")
        write_atomically(options.replay, encode(make_replay(recording)))
        if recording.ticks + POSE_EVERY <= report["ticks"]:
            print(
                f"The replay holds the first {recording.ticks // TICK_RATE // 60} minutes, its limit.", file=sys.stderr
            )
    if options.json:
        track, car = config.track, config.entrants[PLAYER].car
        shape = {"length_m": round(track.length, 1), "closed": track.closed}
        print(json.dumps({**report, **shape, "track": track.digest, "car": car.digest}))
        return 0
    seconds = report["ticks"] / TICK_RATE
    say(f"{config.track.name}: {seconds:.1f} s simulated in {report['wall_s']:.2f} s")
    for car in report["cars"]:
        laps = " ".join(map(clock_text, car["laps_s"])) or "no lap"
        say(f"{car['name']:<10} {laps}  ({car['resets']} resets, {car['wall_hits']} wall hits)")
    return 0
