"""The thread that makes the game's requests."""

from threading import Event
from unittest.mock import Mock

import pytest

from game.online.client import board_connection
from game.online.client.board_client import BoardError
from game.online.client.board_connection import OWN_FAULT, BoardConnection
from game.online.client.connection import KEY_FILE
from game.online.network.invite import Address, Invite
from tests.helpers import wait_for

INVITE = Invite((Address("127.0.0.1", 5000),), bytes(16), b"a secret")
PATIENCE = 30.0  # s


@pytest.fixture
def clients(monkeypatch):
    opened = []
    monkeypatch.setattr(board_connection, "open_client", lambda *_: opened.append(Mock(failure="")) or opened[-1])
    return opened


def test_a_link_is_shared_until_it_fails_and_is_closed_when_it_is_idle(clients, monkeypatch, tmp_path):
    connection = BoardConnection(INVITE, tmp_path)
    assert not clients
    assert str(connection.ask(lambda client: 1 / 0).exception(PATIENCE)) == OWN_FAULT
    connection.ask(lambda client: setattr(client, "failure", "lost"))
    monkeypatch.setattr(board_connection, "LINGER_SECONDS", 0.0)
    assert connection.ask(lambda client: client).result(PATIENCE) is clients[1]
    wait_for(lambda: all(client.close.called for client in clients))
    assert connection.ask(lambda client: client).result(PATIENCE) is clients[2]


@pytest.mark.parametrize("finish", [True, False])
def test_closing_drops_the_waiting_jobs_unless_they_are_to_be_finished(clients, tmp_path, finish):
    connection = BoardConnection(INVITE, tmp_path)
    closed = Event()
    connection.ask(lambda client: closed.wait(PATIENCE))
    waiting = connection.ask(lambda client: "sent")
    connection.close(finish)
    closed.set()
    wait_for(waiting.done)
    assert waiting.cancelled() != finish


def test_a_damaged_key_is_reported_and_never_replaced(tmp_path):
    (tmp_path / KEY_FILE).write_text("nonsense")
    with pytest.raises(BoardError, match=KEY_FILE):
        board_connection.open_client(INVITE, tmp_path)
    assert (tmp_path / KEY_FILE).read_text() == "nonsense"
