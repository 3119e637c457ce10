"""Runs the command that the arguments name, and turns failures into one sentence and a status."""

import json
from argparse import Namespace
from collections.abc import Sequence

from models.cars.spec import CARS
from models.catalogue import CHALLENGES, CIRCUITS, OPEN_ARENAS, STAGES, STUNTS
from models.formats.files import FileError
from models.towns.finding import TOWN
from physics.thread import PhysicsError

from .arguments import parse_arguments
from .console import FAILED, INTERRUPTED, USAGE_ERROR, complain
from .import_command import run_import
from .play_command import run_play
from .share_command import run_share
from .simulate_command import run_simulate
from .verify_command import run_verify


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parse_arguments(arguments)
        commands = {
            "boards": run_boards,
            "import": run_import,
            "join": run_join,
            "list": run_list,
            "server": run_server,
            "share": run_share,
            "simulate": run_simulate,
            "verify": run_verify,
        }
        return commands.get(options.command, run_play)(options)
    except FileError as error:
        return complain(error, USAGE_ERROR)
    except (PhysicsError, OSError) as error:
        return complain(error, FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED


def run_boards(options: Namespace) -> int:
    try:
        from . import boards_command  # The network's libraries are slow to import, and only online play needs them.
    except ImportError as error:
        raise FileError(f"leaderboards need SQLite: {error}") from error

    return boards_command.run_boards(options)


def run_join(options: Namespace) -> int:
    from . import join_command  # The network's libraries are slow to import, and only online play needs them.

    return join_command.run_join(options)


def run_server(options: Namespace) -> int:
    from . import server_command  # The network's libraries are slow to import, and only online play needs them.

    return server_command.run_server(options)


def run_list(options: Namespace) -> int:
    names = {"cars": CARS, "circuits": CIRCUITS, "stages": STAGES, "stunts": STUNTS, "arenas": OPEN_ARENAS}
    names["challenges"] = CHALLENGES
    names["towns"] = (TOWN,)
    if options.json:
        print(json.dumps(names))
    else:
        print("\n".join(f"{kind}: {', '.join(found)}" for kind, found in names.items()))
    return 0
