"""`server`: a dedicated server, with no window."""

import json
import logging
import sys
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game import __version__
from game.online.hosting.config import RotationTrack, ServerConfig, read_config
from game.online.hosting.kept_invite import boards_file, kept_identity, kept_secret
from game.online.hosting.loop import StopRequest, on_stop_signals, serve
from game.online.hosting.publisher import Invitation
from game.online.hosting.reach import JOINERS, Publicity
from game.online.hosting.tracks import load_rotation, town_files
from game.online.network.addresses import parse_bind, usual_bind
from game.online.network.invite import Address
from game.online.network.quic import QuicServer
from game.online.protocol.messages import MAX_RACERS
from game.online.server.options import ServerOptions
from models.formats.files import MAX_TITLE_LENGTH, FileError, Source, one_line
from models.towns.file import is_town

from .consent import require_consent
from .console import print_import_notes, say
from .online_results import print_results

if TYPE_CHECKING:  # Only a server that keeps boards needs SQLite.
    from game.online.server.boards.keeper import BoardKeeper

MAX_MEGABYTES_IN_MEMORY = 200  # of the boards of a server that keeps no files

log = logging.getLogger("tandem.online")


def run_server(options: Namespace) -> int:
    # Checking many tracks takes a while, and until that is done there is nobody to tell, so a signal ends it at once.
    with suppress(KeyboardInterrupt), on_stop_signals(_interrupt):
        config = server_config(options)
        folder = options.config.parent if options.config and not options.track else Path()
        choices = config.rotation(folder)
        for town in town_files(choices):
            require_consent(town, JOINERS[config.access], config.share_town)
        tracks = load_rotation(choices)
        for _, source in tracks:
            if not is_town(source):  # Its notes were given when it was imported.
                print_import_notes(source)
        stop = StopRequest()
        with on_stop_signals(stop.make):
            _run(config, tracks, options, stop)
    return 0


def _interrupt() -> None:
    raise KeyboardInterrupt


def server_config(options: Namespace) -> ServerConfig:
    """The file's settings, with the options in place of any that they share. Raises FileError."""
    config = read_config(options.config) if options.config else ServerConfig()
    given = {key: value for key in config.__struct_fields__ if (value := getattr(options, key, None)) is not None}
    config = replace(config, **given)
    if options.track:
        track = RotationTrack(
            track=options.track,
            reverse=bool(options.reverse),
            weather=options.weather,
            time=options.time,
            route=options.route,
        )
        config = replace(config, tracks=(track,))
    elif variants := [key for key in ("route", "reverse", "weather", "time") if getattr(options, key)]:
        raise FileError(f"--{variants[0]} needs --track")
    name = one_line(config.name)
    if not 1 <= len(name) <= MAX_TITLE_LENGTH:
        raise FileError(f"the server's name must have from 1 to {MAX_TITLE_LENGTH} characters")
    if config.mode == "time-attack" and options.opponents:
        raise FileError("time attack has no --opponents; use --mode race")
    if config.opponents >= MAX_RACERS:
        raise FileError(f"a race has room for {MAX_RACERS - 1} --opponents at most")
    if config.wait_for > config.max_players:
        raise FileError(f"the server cannot wait for {config.wait_for} players, as it takes only {config.max_players}")
    return replace(config, name=name)


def _run(config: ServerConfig, tracks: list[tuple[str, Source]], options: Namespace, stop: StopRequest) -> None:
    bind = parse_bind(config.bind) if config.bind else usual_bind()
    identity = kept_identity(config.port)
    with ExitStack() as stack:
        endpoint = stack.enter_context(closing(QuicServer(identity, bind, config.port)))
        boards = stack.enter_context(closing(_open_boards(config))) if config.boards else None
        public_address = Address.parse(config.public_address, endpoint.port) if config.public_address else None
        publicity = Publicity(bind, config.access, True, config.ask_router, public_address)
        server_options = ServerOptions(
            config.name,
            config.rules,
            tracks,
            kept_secret(config.port, renew=bool(options.new_invite)),
            open=config.access == "anyone",
            wait_for=config.wait_for,
            rounds=config.rounds,
            max_players=config.max_players,
            check_laps=config.check_laps,
        )
        logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
        logging.getLogger("tandem").setLevel(logging.INFO)
        log.info('Tandem %s is serving "%s" on UDP port %d.', __version__, config.name, endpoint.port)
        printer = _InvitePrinter(endpoint.port, bool(options.json))
        on_results = partial(print_results, as_json=bool(options.json))
        serve(endpoint, identity.fingerprint, server_options, publicity, stop, printer.show, on_results, boards)
    log.info("The server has stopped.")


def _open_boards(config: ServerConfig) -> "BoardKeeper":
    """Raises FileError."""
    try:
        from game.online.server.boards.examiner import ProcessExaminer
        from game.online.server.boards.keeper import BoardKeeper
    except ImportError as error:
        raise FileError(f"leaderboards need SQLite: {error} (install it, or set boards = false)") from error
    path = boards_file(config.port)
    megabytes = config.board_megabytes if path else min(config.board_megabytes, MAX_MEGABYTES_IN_MEMORY)
    try:
        return BoardKeeper(path, megabytes * 10**6, ProcessExaminer())
    except FileError as error:
        raise FileError(f"{error} (move the file away for new boards, or set boards = false)") from error


class _InvitePrinter:
    """Prints the invite once the router has answered, and again if it changes. It has a secret, so it is not logged."""

    def __init__(self, port: int, as_json: bool) -> None:
        self._port = port
        self._as_json = as_json
        self._printed = ""

    def show(self, invitation: Invitation) -> None:
        log.info("%s", invitation.reach)
        text = invitation.invite.text
        if invitation.settled and text != self._printed:
            self._printed = text
            addresses = list(map(str, invitation.invite.addresses))
            fields = {"invite": text, "port": self._port, "addresses": addresses}
            say(json.dumps(fields) if self._as_json else f"Invite, for {', '.join(addresses)}:\n{text}")
