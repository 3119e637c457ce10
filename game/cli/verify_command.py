"""`verify`: whether a replay holds, and what it is a run of."""

from argparse import Namespace

from game.checks.witness import SLOT
from game.race.laps import clock_text, lap_times
from game.race.penalties import OFFENCE_NAMES, marked_laps, total_penalty
from game.replay.contents import Replay, ReplayEntrant
from game.replay.file import DamagedReplayError, load_replay
from game.replay.recording import rewound_laps
from game.replay.verify import verify

from .built_in import built_in_car_name, built_in_track_name
from .console import FAILED, complain, progress_bar, say


def run_verify(options: Namespace) -> int:
    try:
        replay = load_replay(options.file)
    except DamagedReplayError as error:
        return complain(error, FAILED)
    config = replay.config()
    with progress_bar() as progress:
        verdict = verify(replay, config, progress)
    say(f"{options.file} {'holds' if verdict.holds else 'is not confirmed'}: {verdict.reason}.")
    if not verdict.holds:
        return FAILED
    # A fair run in a doctored car also holds, so say what it was a run of.
    track_name = built_in_track_name(config.track)
    say(f"{track_name} (built-in track)" if track_name else f"{config.track.name} (custom track)")
    for index in replay.cameras if verdict.exact else [SLOT]:
        entrant = config.entrants[index]
        car_name = built_in_car_name(entrant.car)
        car = f"{car_name}, built-in car" if car_name else f"{entrant.car.name}, custom car"
        who = ", driven by the computer" if entrant.skill else ""
        say(f"{entrant.name} ({car}{who}): {_describe_laps(replay, replay.drivers[index], verdict.first_lap)}")
    if verdict.unchecked:
        say(f"Not checked: {', '.join(verdict.unchecked)}.")
    return 0


def _describe_laps(replay: Replay, driver: ReplayEntrant, first_lap: int) -> str:
    rewound = rewound_laps(driver.splits, replay.rewinds, replay.countdown)
    marked = marked_laps(driver.offences)
    words = []
    for lap, time in enumerate(lap_times(driver.splits)[first_lap:], first_lap):
        words.append(clock_text(time / 1000))
        if lap in rewound:
            words.append("(rewound)")
        if lap in marked:
            words.append(f"({OFFENCE_NAMES[marked[lap]]})")
    laps = " ".join(words) or "no lap"
    penalty = total_penalty(driver.offences)
    return f"{laps}, plus a penalty of {penalty} s" if penalty else laps
