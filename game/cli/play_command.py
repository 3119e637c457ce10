"""The commands that open the window: the game itself, `edit` and `replay`."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from game.race.config import RaceConfig
from game.race.modes import FREE_DRIVE
from game.replay.playback import ghost_in, open_replay
from game.sharing.shared_track import SharedTrack, read_shared
from models.catalogue import CIRCUITS, build_track, find_road
from models.formats.codes import code_in
from models.formats.files import FileError
from models.towns.finding import TOWN

from .outputs import check_outputs
from .race_options import PLAYER, GhostOrigin, asks_for_a_drive, chosen_track, race_config
from .telemetry import Telemetry


def run_play(options: Namespace) -> int:
    playback = config = ghost = time_to_beat = None
    if options.command == "replay":
        playback = open_replay(options.file)
    elif options.command == "edit":
        if options.edited:
            find_road(options.edited)  # reports a bad track before a window opens
    elif shared := _code_to_race(options):
        time_to_beat = shared.time
        config = _race_against(options, shared)
    elif options.ghost:
        recorded = open_replay(Path(options.ghost))
        car = recorded.config.entrants[recorded.replay.cameras[0]].car
        config = race_config(options, GhostOrigin(options.ghost, recorded.config.track, car))
        ghost = ghost_in(recorded, options.ghost)
    elif asks_for_a_drive(options):
        options.track = options.track or (TOWN if options.route else CIRCUITS[0])
        config = race_config(options)
    check_outputs(options)

    # The window's imports are slow, and the other commands need none of them.
    from game.session.config import Player, SessionConfig
    from game.session.shared import against_time

    from .launch import Editing, launch

    with ExitStack() as stack:
        telemetry = stack.enter_context(Telemetry(options.telemetry, PLAYER)) if options.telemetry else None
        chosen = chosen_track(options) if options.track else None
        session = SessionConfig(config, [Player(PLAYER)], chosen, ghost) if config else None
        if session and time_to_beat:
            session = against_time(session, time_to_beat)
        editing = Editing(options.edited) if options.command == "edit" else None
        size, quality = options.window, options.quality
        return launch(size, quality, options.quit_after, telemetry, session, playback, editing, options.damage)


def _code_to_race(options: Namespace) -> SharedTrack | None:
    """The code given as the ghost, or the one given as the track if its time applies to the drive. Raises FileError."""
    if options.ghost:
        shared = read_shared(code) if (code := code_in(options.ghost)) else None
        if shared and not shared.time:
            raise FileError("the code has a track but no time to race; give it to --track instead")
        return shared
    is_another_drive = options.reverse or options.weather or options.mode == FREE_DRIVE.name
    if is_another_drive or not (code := code_in(options.track or "")):
        return None
    return shared if (shared := read_shared(code)).time else None


def _race_against(options: Namespace, shared: SharedTrack) -> RaceConfig:
    """A time trial is a single lap, as it is when the code is pasted, so that it ends in a result."""
    assert shared.time
    config = race_config(options, GhostOrigin("the code", build_track(shared.source), shared.time.car()))
    return replace(config, laps=config.laps or 1)
