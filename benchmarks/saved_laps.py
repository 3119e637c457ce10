"""Which saved laps the check for leaderboards and `verify` refuses, and what it costs."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import Any

from msgspec.structs import replace

from game.checks.faults import CheckFailedError
from game.checks.witness import SLOT
from game.drivers.driver import MakeDriver
from game.race.config import DamageMode, RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run as run_race
from game.race.line_up import line_up
from game.race.modes import RACE, TIME_TRIAL
from game.race.penalties import counted_laps
from game.race.race import AfterTick
from game.replay.contents import Replay
from game.replay.file import encode
from game.replay.lap_check import LapRefusedError, check_lap
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.replay_check import ReplayCheck
from models.cars.spec import CARS, load_car
from models.catalogue import ROADS, load_track
from models.tracks.track import Track
from physics.settings import DT

from .cheats import LoneAutopilot
from .online.lap_checks import CHEAT, CHEATS, HONEST

MAX_SECONDS = 400.0
RIVALS = 3
DAMAGE_MODES: tuple[DamageMode, ...] = ("looks", "full")
PEOPLE = {kind: driver for kind, driver in HONEST.items() if kind != "computer"}


def record(
    track: Track,
    car_name: str,
    driver: MakeDriver | None,
    laps: int = 1,
    rivals: int = 0,
    damage: DamageMode = "looks",
    tamper: AfterTick | None = None,
) -> Recording:
    """A person's drive, until it has so many laps or time is up: an endless time trial or, with rivals, a race."""
    car = load_car(car_name)
    entrants = line_up(track, [Entrant("Tester", car, car.body.paint)], rivals, "medium", 0, one_make=True)
    mode = RACE if rivals else TIME_TRIAL
    config = RaceConfig(track, entrants, mode, laps if rivals else None, mode.countdown, damage=damage)
    recording = Recording(config, [SLOT])
    with closing(RecordedRace(recording, tamper)) as race:
        race.set_driver(SLOT, (driver or LoneAutopilot)(race.on_road[SLOT]))
        run_race(race, MAX_SECONDS, until=lambda: len(recording.whole_laps()) >= (config.laps or laps), every=16)
    return recording


def counted_ghosts(recording: Recording) -> list[Replay]:
    """Each lap that could be a record, as its ghost's file would hold it."""
    laps = counted_laps(recording.splits[SLOT], recording.offences[SLOT], recording.config.laps)
    return [make_replay(recording, lap) for lap in laps if lap < len(recording.whole_laps())]


def refusal_of_a_lap(ghost: Replay, track: Track) -> str:
    try:
        check_lap(ghost, track)
    except LapRefusedError as error:
        return str(error)
    return ""


def refusal_of_a_drive(replay: Replay, track: Track) -> str:
    """By `verify`, on a computer that cannot repeat the drive exactly."""
    try:
        with closing(ReplayCheck(replay, replay.config(track), trust_other_cars=True)) as check:
            check.check_all(lambda share: None)
    except CheckFailedError as error:
        return str(error)
    return ""


def summary(replays: Iterable[tuple[Replay, Track]], refusal: Callable[[Replay, Track], str]) -> dict[str, Any]:
    count = refused = 0
    longest = evidence = 0.0
    for replay, track in replays:
        began = time.process_time()
        refused += bool(refusal(replay, track))
        count += 1
        minutes = (replay.last_tick - replay.first_tick) * DT / 60.0
        longest = max(longest, (time.process_time() - began) / minutes)
        bare = replace(replay, windows=b"", window_changes=b"")
        evidence = max(evidence, (len(encode(replay)) - len(encode(bare))) / minutes)
    return {
        "checked": count,
        "refused": refused,
        "most_s_a_minute": round(longest, 1),
        "most_kB_a_minute": round(evidence / 1000),
    }


def run(roads: Sequence[str] = ROADS) -> dict[str, Any]:
    """Each kind of drive is made once on every road. The cars, the weather and the damage setting take turns."""
    tracks = [load_track(road, weather="rain" if index % 3 == 2 else None) for index, road in enumerate(roads)]

    def car(turn: int) -> str:
        return CARS[turn % len(CARS)]

    drives = [
        record(track, car(turn + seed), driver(seed), laps=2, damage=DAMAGE_MODES[(turn + seed) % 2])
        for turn, driver in enumerate(PEOPLE.values())
        for seed, track in enumerate(tracks)
    ]
    races = [record(track, car(seed), PEOPLE["casual"](seed), rivals=RIVALS) for seed, track in enumerate(tracks)]

    def laps(recordings: Iterable[Recording]) -> dict[str, Any]:
        ghosts = ((ghost, each.config.track) for each in recordings for ghost in counted_ghosts(each))
        return summary(ghosts, refusal_of_a_lap)

    def whole(recordings: Iterable[Recording]) -> dict[str, Any]:
        return summary(((make_replay(each), each.config.track) for each in recordings), refusal_of_a_drive)

    report = {"honest laps": laps(drives), "honest time trials": whole(drives), "honest races": whole(races)}
    for name, cheat in CHEATS.items():
        report[name] = laps(record(track, car(seed), None, tamper=cheat(CHEAT)) for seed, track in enumerate(tracks))
    return report
