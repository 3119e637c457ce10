"""The commands that open the window: the game itself, `edit` and `replay`."""

from argparse import Namespace
from contextlib import ExitStack

from game.replay.playback import Ghost, open_replay
from models.catalogue import CIRCUITS, find_road
from models.formats.files import FileError

from .outputs import check_outputs
from .race_options import PLAYER, asks_for_a_drive, chosen_track, race_config
from .telemetry import Telemetry


def run_play(options: Namespace) -> int:
    playback = config = ghost = None
    if options.command == "replay":
        playback = open_replay(options.file)
    elif options.command == "edit":
        if options.edited:
            find_road(options.edited)  # reports a bad track before a window opens
    elif options.ghost:
        recorded = open_replay(options.ghost)
        config = race_config(options, recorded)
        try:
            ghost = Ghost(recorded)
        except ValueError as error:
            raise FileError(f"{options.ghost}: {error}") from error
    elif asks_for_a_drive(options):
        options.track = options.track or CIRCUITS[0]
        config = race_config(options)
    check_outputs(options)

    # The window's imports are slow, and the other commands need none of them.
    from game.session.config import Player, SessionConfig

    from .launch import Editing, launch

    with ExitStack() as stack:
        telemetry = stack.enter_context(Telemetry(options.telemetry, PLAYER)) if options.telemetry else None
        chosen = chosen_track(options) if options.track else None
        session = SessionConfig(config, [Player(PLAYER)], chosen, ghost) if config else None
        editing = Editing(options.edited) if options.command == "edit" else None
        size, quality = options.window, options.quality
        return launch(size, quality, options.quit_after, telemetry, session, playback, editing, options.damage)
