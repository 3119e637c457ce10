"""The command line: turns arguments into a race, runs it, and turns failures into one sentence and a status."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from game.race.ai.skill import AUTOPILOT
from game.race.config import Entrant, RaceConfig
from game.race.field import line_up
from game.race.laps import clock_text, lap_times
from game.race.rules import FREE_DRIVE, RACE, RULES, TIME_TRIAL, Mode
from game.replay.file import DamagedReplayError, encode, load_replay, make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import POSE_EVERY, Recording
from game.replay.verify import verify
from input.controls import NO_ASSISTS, Assists
from models.cars.spec import CARS, load_car
from models.catalogue import ARENAS, CIRCUITS, load_track
from models.formats.files import FileError
from physics.settings import TICK_RATE
from physics.thread import PhysicsError

from .arguments import parse_arguments
from .simulate import read_script, simulate
from .telemetry import Telemetry

FAILED, MISTAKE, INTERRUPTED = 1, 2, 130
PLAYER = 0  # the car that the options describe: `line_up` lists it before its rivals


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parse_arguments(arguments)
        commands = {"list": _list, "simulate": _simulate, "verify": _verify}
        return commands.get(options.command, _play)(options)
    except FileError as error:
        return _complain(error, MISTAKE)
    except (PhysicsError, OSError) as error:
        return _complain(error, FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED


def _complain(error: Exception, status: int) -> int:
    print(f"tandem-drive: {error}", file=sys.stderr)
    return status


def _say(text: str) -> None:
    """Names come from files, and a Windows pipe cannot encode them all."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], object]]:
    from tqdm import tqdm

    with tqdm(total=1.0, disable=None, leave=False, bar_format="{percentage:3.0f}% {bar} {remaining} left") as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)


def _list(options: Namespace) -> int:
    names = {"cars": list(CARS), "circuits": list(CIRCUITS), "arenas": list(ARENAS)}
    print(
        json.dumps(names) if options.json else "\n".join(f"{kind}: {', '.join(found)}" for kind, found in names.items())
    )
    return 0


def _config(options: Namespace, mode: Mode | None, ghost: Playback | None = None) -> RaceConfig:
    track = ghost.config.track if ghost and not options.track else load_track(options.track)
    if ghost and not options.car:
        car = ghost.config.entrants[ghost.replay.cameras[0]].car
    else:
        car = load_car(options.car or CARS[0])
    if ghost and ghost.config.track.digest != track.digest:
        raise FileError(f"{options.ghost}: was driven on another track ({ghost.config.track.name})")
    usual = FREE_DRIVE if not track.route else RACE if options.opponents else TIME_TRIAL
    rules = RULES[mode] if mode else usual
    if not track.route:
        wanted = {
            "--autopilot": options.autopilot,
            "--opponents": options.opponents,
            "--laps": options.laps,
            f"--mode {mode}": rules.timed,
        }
        if needs_laps := [name for name, given in wanted.items() if given]:
            raise FileError(f"{needs_laps[0]} needs a circuit, and {options.track} is an arena")
    if rules.against_the_clock and options.opponents:
        raise FileError("a time trial has no --opponents; use --mode race")
    rivals = rules.usual_rivals if options.opponents is None else options.opponents
    player = Entrant("You", car, car.body.paint)
    if options.autopilot:
        player = replace(player, name="Autopilot", skill=AUTOPILOT, assists_off=_assists(options).off_bits)
    if options.command == "simulate":
        laps, countdown = options.laps or (1 if options.autopilot and options.seconds is None else None), 0
    else:
        laps, countdown = options.laps or rules.usual_laps, rules.countdown
    return RaceConfig(track, line_up([player], rivals, options.level), rules, laps, countdown)


def _assists(options: Namespace) -> Assists:
    return NO_ASSISTS if getattr(options, "no_assists", False) else Assists()


def _check_outputs(options: Namespace, *names: str) -> None:
    """Refuse before the run, rather than lose its result or write over one of its own inputs."""
    taken = [
        Path(given).resolve() for name in ("inputs", "track", "car", "ghost") if (given := getattr(options, name, None))
    ]
    for name in names:
        if path := getattr(options, name):
            if path.resolve() in taken:
                raise FileError(f"--{name} {path} would overwrite a file that this run uses")
            if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
                raise FileError(f"--{name} {path}: cannot be written")
            taken.append(path.resolve())


def _simulate(options: Namespace) -> int:
    config = _config(options, None)
    script = read_script(options.inputs) if options.inputs else None
    if options.replay and not config.track.route:
        raise FileError(f"--replay needs a circuit, and {options.track} is an arena")
    _check_outputs(options, "telemetry", "replay")
    recording = Recording(config, [PLAYER]) if options.replay else None
    with ExitStack() as stack:
        telemetry = stack.enter_context(closing(Telemetry(options.telemetry, PLAYER))) if options.telemetry else None
        assists = _assists(options)
        report = simulate(
            config, script, options.seconds, assists, recording, telemetry, stack.enter_context(_progress_bar())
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
        print(json.dumps({**report, "track": config.track.digest, "car": config.entrants[PLAYER].car.digest}))
        return 0
    seconds = report["ticks"] / TICK_RATE
    _say(f"{config.track.name}: {seconds:.1f} s simulated in {report['wall_s']:.2f} s")
    for car in report["cars"]:
        laps = " ".join(map(clock_text, car["laps_s"])) or "no lap"
        _say(f"{car['name']:<10} {laps}  ({car['resets']} resets, {car['wall_hits']} wall hits)")
    return 0


def _verify(options: Namespace) -> int:
    try:
        replay = load_replay(options.replay)
    except DamagedReplayError as error:
        return _complain(error, FAILED)
    config = replay.config()
    with _progress_bar() as progress:
        verdict = verify(replay, config, progress)
    _say(f"{options.replay} {'holds' if verdict.holds else 'is not confirmed'}: {verdict.reason}.")
    if not verdict.holds:
        return FAILED
    # A fair run in a doctored car also holds, so say what it was a run of.
    built_in = {load_car(name).digest for name in CARS} | {load_track(name).digest for name in CIRCUITS}
    _say(f"{config.track.name} ({'built-in' if config.track.digest in built_in else 'custom'} track)")
    for index in replay.cameras:
        entrant, driver = config.entrants[index], replay.drivers[index]
        laps = " ".join(clock_text(lap / 1000) for lap in lap_times(driver.splits)) or "no lap"
        car = f"{entrant.car.name}, {'built-in' if entrant.car.digest in built_in else 'custom'} car"
        _say(f"{entrant.name} ({car}{', driven by the computer' * bool(entrant.skill)}): {laps}")
    return 0


def _open_replay(path: Path) -> Playback:
    replay = load_replay(path)
    return Playback(replay, replay.config())


def _play(options: Namespace) -> int:
    playback = config = ghost = None
    if options.command == "replay":
        playback = _open_replay(options.replay)
    elif options.ghost:
        recorded = _open_replay(options.ghost)
        config = _config(options, options.mode, recorded)
        try:
            ghost = Ghost(recorded)
        except ValueError as error:
            raise FileError(f"{options.ghost}: {error}") from error
    elif options.track or options.mode or options.autopilot or options.car or options.opponents or options.laps:
        options.track = options.track or CIRCUITS[0]
        config = _config(options, options.mode)
    _check_outputs(options, "telemetry")

    # The window's imports are slow, and the other commands need none of them.
    from game.session.config import Player, SessionConfig

    from .launch import launch

    with ExitStack() as stack:
        telemetry = stack.enter_context(closing(Telemetry(options.telemetry, PLAYER))) if options.telemetry else None
        session = SessionConfig(config, [Player(PLAYER)], options.track, ghost) if config else None
        return launch(options.window, options.quality, options.quit_after, telemetry, session, playback)
