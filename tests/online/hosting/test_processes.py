"""The `server` command and a hosted game as real processes, on loopback."""

import os
import re
import signal
import socket
import sys
from contextlib import ExitStack, closing, suppress

import pytest

from game.cli.commands import main
from game.online.client.endings import GOODBYES
from game.online.hosting.hosted_game import STOPPED, HostedGame
from game.online.network.invite import DEFAULT_PORT, Invite
from game.online.protocol.messages import Rules
from models.catalogue import TrackChoice
from tests.helpers import TINY, wait_for

from .processes import Program
from .programs import connect

PROGRAMS = ("-m", "tests.online.hosting.programs")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")


@pytest.fixture
def stack():
    with ExitStack() as made:
        yield made


def updated_until(client, condition):
    return wait_for(lambda: client.update() or condition())


def joined(stack, invite, name="Guest"):
    client = stack.enter_context(closing(connect(invite, name)))
    updated_until(client, lambda: client.parting or (client.view and client.view.room.statuses))
    assert not client.parting
    return client


def parting_of(client):
    return updated_until(client, lambda: client.parting)


def hosted(stack, track="coast"):
    game = stack.enter_context(closing(HostedGame("Zoë's game", Rules(laps=2), [TrackChoice(track)], "invite", True)))
    wait_for(lambda: game.poll() or game.invite or game.failure)
    return game


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", pytest.param("SIGINT", marks=pytest.mark.soak)])
def test_a_server_on_loopback_keeps_to_it_needs_no_window_and_says_goodbye(stack, name):
    options = ("--json", "--port", 0, "--bind", "127.0.0.1", "--ask-router", "--access", "network")
    server = stack.enter_context(Program(*PROGRAMS, "audited", "server", *options))
    first = server.until()
    invite = Invite.parse(first["invite"])
    assert invite.addresses == (("127.0.0.1", first["port"]),)
    client = joined(stack, invite)
    server.process.send_signal(getattr(signal, name))
    assert parting_of(client) == GOODBYES["stopped"]
    assert server.wait() == 0
    assert server.printed[1:] == [{"hosts": ["127.0.0.1"], "ShowBase": False}]
    assert all(re.match(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d ", line) for line in server.errors)
    assert first["invite"] not in "".join(server.errors)


def test_a_busy_port_is_refused_and_its_servers_secret_is_left_alone(home, capsys):
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        assert main(["server", "--port", str(taken.getsockname()[1]), "--new-invite"]) == 2
    assert "in use" in capsys.readouterr().err
    assert not list(home.rglob("secret.toml"))


@pytest.mark.soak
def test_an_invite_outlives_a_kill_until_a_new_one_is_asked_for(stack):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        command = ("main.py", "server", "--json", "--port", free.getsockname()[1])
    with Program(*command) as server:
        invite = Invite.parse(server.until()["invite"])
    with Program(*command) as server:
        server.until()
        joined(stack, invite)
    with Program(*command, "--new-invite") as server:
        server.until()
        assert parting_of(stack.enter_context(closing(connect(invite)))) == GOODBYES["wrong secret"]


def test_a_hosted_game_takes_a_free_port_knows_its_host_and_says_goodbye(stack, tmp_path, monkeypatch):
    usual = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    with suppress(OSError):  # Then it is busy already.
        usual.bind(("127.0.0.1", DEFAULT_PORT))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(TINY)
    game = hosted(stack, "mine.toml")
    assert (game.failure, game.invite.addresses) == ("", game.own_invite.addresses)
    assert game.invite.addresses[0].port != DEFAULT_PORT
    assert "Only this computer" in game.reach
    guest, host = joined(stack, game.invite), joined(stack, game.own_invite, "Zoë")
    updated_until(guest, lambda: host.update() or len(guest.view.room.statuses) == 2)
    assert {member.name: status.host for member, status in guest.view.everyone} == {"Guest": False, "Zoë": True}
    assert (guest.view.name, guest.view.settings.tracks, guest.view.settings.rules.laps) == ("Zoë's game", ("Tiny",), 2)
    game.close()
    assert parting_of(guest) == GOODBYES["stopped"]
    assert wait_for(lambda: [game._process.returncode] if game._process.returncode is not None else None) == [0]
    game.poll()
    assert not game.failure


@pytest.mark.parametrize("how", ["kill", pytest.param("Ctrl+C", marks=[pytest.mark.soak, posix_only])])
def test_players_are_told_however_the_hosts_game_ends(stack, how):
    host = stack.enter_context(Program(*PROGRAMS, "host", "invite", "local", start_new_session=True))
    client = joined(stack, Invite.parse(host.until(lambda now: now["invite"])["invite"]))
    if how == "kill":
        host.process.kill()
    else:
        os.killpg(host.process.pid, signal.SIGINT)
    assert parting_of(client) == GOODBYES["stopped"]


def test_a_bad_track_is_the_failure_that_stands(stack):
    game = hosted(stack, "gone.toml")
    wait_for(lambda: game._process.returncode is not None)
    game.poll()
    assert "gone.toml" in game.failure


@pytest.mark.soak
def test_a_server_that_dies_is_reported(stack):
    game = hosted(stack)
    game._process.kill()
    assert wait_for(lambda: game.poll() or game.failure) == STOPPED
