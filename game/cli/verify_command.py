"""`verify`: whether a replay holds, and what it is a run of."""

from argparse import Namespace

from game.race.laps import clock_text, lap_times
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
    for index in replay.cameras:
        entrant, driver = config.entrants[index], replay.drivers[index]
        rewound = rewound_laps(driver.splits, replay.rewinds, replay.countdown)
        times = enumerate(lap_times(driver.splits))
        laps = (
            " ".join(clock_text(time / 1000) + (" (rewound)" if lap in rewound else "") for lap, time in times)
            or "no lap"
        )
        car_name = built_in_car_name(entrant.car)
        car = f"{car_name}, built-in car" if car_name else f"{entrant.car.name}, custom car"
        who = ", driven by the computer" if entrant.skill else ""
        say(f"{entrant.name} ({car}{who}): {laps}")
    return 0
