"""The `join` command, with servers of the test's own on loopback."""

import signal
import sys
from contextlib import closing

import pytest

from game.cli import launch
from game.cli.commands import main
from game.online.network.identity import Identity
from game.online.network.invite import Address, Invite
from game.online.network.quic import QuicServer
from tests.helpers import wait_for

from .hosting.processes import Program

INVITE = Invite((Address("127.0.0.1", 5000),), bytes(16), b"a secret")
WATCHING_IMPORTS = """
import sys
from game.cli.commands import main
status = main(sys.argv[1:])
print(int("direct.showbase.ShowBase" in sys.modules))
sys.exit(status)
"""


@pytest.fixture
def requests(monkeypatch):
    """What each window would have been asked to join."""
    seen = []
    monkeypatch.setattr(launch, "launch", lambda *given: seen.append(given[-1]))
    return seen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "INVITE"),
        (["hello"], "not an invite"),
        ([INVITE.text[:30]], "cut off"),
        ([INVITE.text, "--address", "127.0.0.1:0"], "not a port"),
        ([INVITE.text, "--name", "x" * 17], "--name"),
        ([INVITE.text, "--name", " \x01"], "--name"),
        ([INVITE.text, "--car", "tractor"], "tractor"),
        ([INVITE.text, "--headless", "--window", "640x480"], "--window"),
    ],
)
def test_a_mistake_gives_one_message_before_anything_is_joined(requests, capsys, arguments, message):
    assert main(["join", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not requests


def test_an_invite_may_come_in_pieces_and_lead_to_another_address(requests):
    assert main(["join", *INVITE.text.upper().split("-"), "--address", "127.0.0.2", "--car", "racer"]) == 0
    (request,) = requests
    assert request.invite == Invite((Address("127.0.0.2", 5000),), INVITE.fingerprint, INVITE.secret)
    assert request.car.name == "Kestrel" and not request.on_end


def test_a_headless_join_that_fails_says_why_with_status_1_and_imports_no_window():
    with closing(QuicServer(Identity.generate(), "127.0.0.1", 0)) as stranger:
        address = f"127.0.0.1:{stranger.port}"
        with Program("-c", WATCHING_IMPORTS, "join", INVITE.text, "--address", address, "--headless") as player:

            def has_ended():
                stranger.poll()
                stranger.flush()
                return player.process.poll() is not None

            wait_for(has_ended)
            assert (player.wait(), player.printed) == (1, [0])
    (line,) = player.errors
    assert "the invite is old" in line


@pytest.mark.soak
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("stopped", "number", "status"),
    [("server", signal.SIGTERM, 0), ("player", signal.SIGTERM, 0), ("player", signal.SIGINT, 130)],
)
def test_a_headless_player_ends_quietly_when_either_side_is_stopped(stopped, number, status):
    with (
        Program("main.py", "server", "--json", "--port", 0, "--wait-for", 2) as server,
        Program("main.py", "join", server.until()["invite"], "--headless", "--name", "Ann") as player,
    ):
        wait_for(lambda: any("Ann" in line for line in server.errors))
        {"server": server, "player": player}[stopped].process.send_signal(number)
        assert (player.wait(), player.errors) == (status, [])
