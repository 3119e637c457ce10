"""`main.py server` itself, with real laps, on loopback."""

import socket
from contextlib import closing

import pytest

from game.online.client.board_connection import open_client
from game.online.network.invite import Invite
from game.replay.file import encode
from tests.helpers import run_python
from tests.online.hosting.processes import Program

from .laps import BOARD, driven_lap


@pytest.mark.soak
def test_only_the_boards_need_sqlite():
    result = run_python("""
import sys
sys.modules["_sqlite3"] = None
import game.online.hosting.child, game.screens.boards.flow
from game.cli.commands import main
sys.exit(main(["server", "--port", "0", "--track", "speedway"]))
""")
    assert (result.returncode, "boards = false" in result.stderr) == (2, True)


@pytest.mark.soak
def test_a_lap_that_was_counted_survives_a_kill(tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        command = ("main.py", "server", "--json", "--track", "speedway", "--port", free.getsockname()[1])
    with Program(*command) as server:
        invite = Invite.parse(server.until()["invite"])
        with closing(open_client(invite, tmp_path / "ann")) as ann:
            counted = ann.send_lap("Ann", encode(driven_lap()))
            server.process.kill()
    with Program(*command) as server:
        server.until()
        with closing(open_client(invite, tmp_path / "ann")) as ann:
            own = ann.page(BOARD).own
            assert (own.rank, own.name, own.time) == (1, "Ann", counted.time)
            assert ann.ghost(own.id).startswith(b"Tandem replay")
        server.process.terminate()
        server.wait()
        assert not any("Traceback" in line for line in server.errors)
