"""`boards`: a server's owner lists its leaderboards, or removes something from them. The server may be running."""

import json
import sqlite3
from argparse import Namespace
from contextlib import closing

from game.online.hosting.config import ServerConfig, read_config
from game.online.hosting.kept_invite import boards_file
from game.online.server.boards.store import BoardStore
from game.online.server.names import plain_name
from game.race.laps import clock_text
from models.formats.files import FileError, one_line

from .console import say


def run_boards(options: Namespace) -> int:
    config = read_config(options.config) if options.config else ServerConfig()
    port = config.port if options.port is None else options.port
    if not ((path := boards_file(port)) and path.exists()):
        raise FileError(f"no server has kept boards for port {port}" + (f": there is no {path}" if path else ""))
    with closing(BoardStore(path)) as store:
        try:
            _act(store, options)
        except sqlite3.Error as error:
            raise FileError(f"{path}: {error}") from error
    return 0


def _act(store: BoardStore, options: Namespace) -> None:
    changes = [option for option in ("remove", "ban", "clear") if getattr(options, option) is not None]
    if len(changes) > 1:
        raise FileError(f"--{changes[0]} and --{changes[1]} cannot be used together")
    if options.board and all(board.number != options.board for board in store.boards()):
        raise FileError(f"there is no board {options.board}; with no options, this command lists them")
    if options.remove is not None:
        _remove(store, one_line(options.remove), options.board)
    elif options.ban is not None:
        _ban(store, one_line(options.ban), options.board)
    elif options.clear:
        if not options.board:
            raise FileError("--clear needs --board")
        store.remove_board(options.board)
        say(f"Board {options.board} is removed.")
    elif options.board:
        _list_entries(store, options.board, bool(options.json))
    else:
        _list_boards(store, bool(options.json))


def _remove(store: BoardStore, name: str, board: int | None) -> None:
    if board:
        if not store.remove_entry(board, name):
            raise FileError(f"{name!r} has no entry on board {board}")
        say(f"{name} is removed from board {board}.")
    else:
        if not store.remove_name(name):
            raise FileError(f"nobody has the name {name!r}")
        say(f"{name} is removed from every board, and anyone may now take that name.")


def _ban(store: BoardStore, name: str, board: int | None) -> None:
    if board:
        raise FileError("--ban holds for every board, so it takes no --board")
    if not plain_name(name):
        raise FileError("--ban needs a name with a letter or a number in it")
    store.ban_name(name)
    say(f"{name} is removed from every board, and nobody may take that name. --remove frees it again.")


def _list_boards(store: BoardStore, as_json: bool) -> None:
    boards = store.boards()
    if as_json:
        say(json.dumps({"boards": [board._asdict() for board in boards]}))
    else:
        lines = [f"{board.number:>5}{board.size:>9}  {one_line(board.track)}, {board.car}" for board in boards]
        say("\n".join(["Board  Entries", *lines]) if lines else "No lap has been sent yet.")


def _list_entries(store: BoardStore, board: int, as_json: bool) -> None:
    entries = store.all_entries(board)
    if as_json:
        fields = [{"rank": entry.rank, "name": entry.name, "time_s": entry.time / 1000} for entry in entries]
        say(json.dumps({"entries": fields}))
    else:
        say("\n".join(f"{entry.rank:>6}  {clock_text(entry.time / 1000)}  {entry.name}" for entry in entries))
