import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.online.protocol.boards import LEADERS, PAGE_ENTRIES, DeclinedError
from game.online.server.boards.store import BoardStore
from models.formats.files import FileError

from .laps import BOARD, lap_of

ANN = b"Ann's token"
BOB = b"Bob's token"
OTHER_BOARD = f"{'1' * 16}-{'2' * 16}-v3"


@pytest.fixture
def store():
    with closing(BoardStore(None)) as opened:
        yield opened


def names_on(store, board=BOARD):
    return [entry.name for entry in store.page(b"", board).shown]


def reason_of(act, *arguments):
    with pytest.raises(DeclinedError) as declined:
        act(*arguments)
    return declined.value.answer.reason


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(0, 6)), min_size=40, max_size=90), st.integers(1, 45))
def test_a_board_is_each_players_best_in_order_of_time_and_then_of_sending(sent, first):
    best = {}
    with closing(BoardStore(None)) as store:
        for order, (player, time) in enumerate(sent):
            name = f"P{player}"
            if not time:
                store.remove_own_entry(name.encode(), BOARD)
                best.pop(name, None)
                continue
            is_best = name not in best or time < best[name][0]
            assert store.add(name.encode(), name, lap_of(time)) == is_best
            if is_best:
                best[name] = (time, order)
        expected = [(rank, name, best[name][0]) for rank, name in enumerate(sorted(best, key=best.get), 1)]

        def plain(entries):
            return [(entry.rank, entry.name, entry.time) for entry in entries]

        page = store.page(b"", BOARD, first)
        start = max(LEADERS, min(first - 1, len(best) - PAGE_ENTRIES))
        assert (page.size, plain(page.entries)) == (len(best), expected[start : start + PAGE_ENTRIES])
        assert plain(page.leaders) == expected[:LEADERS]
        for rank, name, time in expected:
            own = store.page(name.encode(), BOARD)
            assert plain([own.own]) == [(rank, name, time)]
            assert own.own in own.shown
            assert rank == 1 or expected[rank - 2] in plain(own.shown)


def test_only_the_best_laps_ghost_is_kept(store):
    store.add(ANN, "Ann", lap_of(50))
    slower = store.page(ANN, BOARD).own
    store.add(ANN, "Ann", lap_of(40))
    store.add(ANN, "Ann", lap_of(45))
    assert store.ghost(store.page(ANN, BOARD).own.id) == b"ghost of 40"
    assert reason_of(store.ghost, slower.id) == "no entry"


@pytest.mark.parametrize("alike", ["Ann Lee", "ANN LEE", "annlee", "Ann  Lee", "Ann_Lee.", "\uff21nn\u3164 Lee"])
def test_a_name_belongs_to_the_first_key_that_sends_under_it(store, alike):
    store.add(ANN, "Ann Lee", lap_of(50))
    assert reason_of(store.add, BOB, alike, lap_of(40, OTHER_BOARD)) == "name taken"
    store.add(BOB, "Bob", lap_of(40))
    assert reason_of(store.rename, BOB, alike) == "name taken"
    assert (names_on(store), names_on(store, OTHER_BOARD)) == (["Bob", "Ann Lee"], [])


def test_a_new_name_holds_on_every_board_and_frees_the_old_one(store):
    assert reason_of(store.rename, ANN, "Ann") == "no entry"
    store.add(ANN, "Ann", lap_of(50))
    store.add(ANN, "Ann", lap_of(50, OTHER_BOARD))
    assert reason_of(store.rename, ANN, " .\u2800") == "blank name"
    store.rename(ANN, "x'); DROP--")
    store.add(BOB, "Ann", lap_of(60))
    assert (names_on(store), names_on(store, OTHER_BOARD)) == (["x'); DROP--", "Ann"], ["x'); DROP--"])


def test_the_file_holds_no_token(tmp_path):
    with closing(BoardStore(tmp_path / "boards")) as store:
        store.add(ANN, "Zelda", lap_of(50))
    content = (tmp_path / "boards").read_bytes()
    assert b"Zelda" in content
    assert ANN not in content


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("PRAGMA user_version = 2", "newer version"),
        ("PRAGMA application_id = 7", "does not hold"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_understood_is_refused_and_left_alone(tmp_path, script, problem):
    path = tmp_path / "boards"
    if script:
        BoardStore(path).close()
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(script)
    else:
        path.write_text(json.dumps(list(range(500))))
    before = path.read_bytes()
    with pytest.raises(FileError, match=problem):
        BoardStore(path)
    assert path.read_bytes() == before
