import json
from contextlib import closing

import pytest

from game.cli.commands import main
from game.online.hosting.kept_invite import boards_file
from game.online.network.invite import DEFAULT_PORT
from game.online.protocol.boards import DeclinedError
from game.online.server.boards.store import BoardStore

from .laps import lap_of

OTHER_BOARD = f"{'1' * 16}-{'2' * 16}-v3"


@pytest.fixture
def store():
    """It stays open, as a running server's would."""
    with closing(BoardStore(boards_file(DEFAULT_PORT))) as opened:
        for name, time in (("Ann", 61_250), ("Bob", 60_500)):
            opened.add(name.encode(), name, lap_of(time))
            opened.add(name.encode(), name, lap_of(time, OTHER_BOARD))
        yield opened


def names(store):
    return [[entry.name for entry in store.all_entries(board.number)] for board in store.boards()]


def test_the_owner_lists_the_boards_and_their_entries(store, capsys):
    assert main(["boards"]) == main(["boards", "--board", "1"]) == main(["boards", "--board", "2", "--json"]) == 0
    *lines, as_json = capsys.readouterr().out.splitlines()
    assert (lines[1].split(), lines[3].split()) == (["1", "2", "Tiny,", "Hatchback"], ["1", "1:00.500", "Bob"])
    assert json.loads(as_json)["entries"][1] == {"rank": 2, "name": "Ann", "time_s": 61.25}


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ("--board 1 --remove bob", [["Ann"], ["Bob", "Ann"]]),
        ("--board 2 --clear", [["Bob", "Ann"]]),
        ("--remove BOB", [["Ann"], ["Ann"]]),
        ("--ban Bob", [["Ann"], ["Ann"]]),
    ],
)
def test_the_owner_removes_just_what_is_named(store, options, left):
    assert main(["boards", *options.split()]) == 0
    assert names(store) == left


def test_a_banned_name_is_nobodys_until_it_is_removed(store):
    main(["boards", "--ban", "Bob"])
    with pytest.raises(DeclinedError):
        store.add(b"Bob", "B.o.b", lap_of(1))
    main(["boards", "--remove", "Bob"])
    assert store.add(b"another key", "Bob", lap_of(1))


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--port 0", "no server has kept"),
        ("--port 9", "no server has kept"),
        ("--board 3", "no board 3"),
        ("--clear", "needs --board"),
        ("--remove Cy", "nobody has"),
        ("--ban .", "needs a name"),
        ("--ban Bob --board 1", "takes no --board"),
        ("--ban Bob --clear", "together"),
    ],
)
def test_a_mistake_gives_one_message_and_changes_nothing(store, capsys, options, problem):
    assert main(["boards", *options.split()]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert problem in message
    assert names(store) == [["Bob", "Ann"]] * 2
