"""Reading and changing the boards. Any method may raise `sqlite3.Error`."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from game.online.protocol.boards import LEADERS, PAGE_ENTRIES, BoardEntry, BoardPage, DeclinedError

from ..names import plain_name, visible_text
from .database import connect, transaction


class AcceptedLap(NamedTuple):
    board: str  # its key
    track: str  # its name
    car: str  # its name
    milliseconds: int
    ghost: bytes  # a replay file


class BoardSummary(NamedTuple):
    number: int
    key: str
    track: str
    car: str
    size: int


class BoardStore:
    """It is for one thread at a time, and several may have one file open. Always `close` it."""

    def __init__(self, path: Path | None, max_bytes: int | None = None) -> None:
        """With no `path`, the boards are in memory. Raises FileError."""
        self._connection = connect(path, max_bytes)
        self._execute = self._connection.execute

    def close(self) -> None:
        self._connection.close()

    def page(self, token: bytes, board_key: str, first: int | None = None) -> BoardPage:
        """From the rank `first`, or else round the player's own entry. A rank past the end gives the last page."""
        with transaction(self._connection):
            player, name = self._player(token) or (None, None)
            found = self._execute("SELECT id, size FROM boards WHERE key = ?", (board_key,)).fetchone()
            board, size = found or (None, 0)
            own = self._own_entry(board, player, name) if board and player and name else None
            if first is None:
                first = own.rank - PAGE_ENTRIES // 2 if own and own.rank > LEADERS + PAGE_ENTRIES else 1
            first = max(LEADERS + 1, min(first, size - PAGE_ENTRIES + 1))
            leaders = self._entries(board, size, 1, LEADERS)
            return BoardPage(size, leaders, self._entries(board, size, first, PAGE_ENTRIES), own, name)

    def ghost(self, entry: int) -> bytes:
        """Raises DeclinedError."""
        if not (found := self._execute("SELECT replay FROM ghosts WHERE entry = ?", (entry,)).fetchone()):
            raise DeclinedError("no entry")
        return bytes(found[0])

    def check_name(self, token: bytes, name: str) -> None:
        """Raises DeclinedError unless the name is free, or is this player's."""
        if not plain_name(name):
            raise DeclinedError("blank name")
        owner = self._execute("SELECT key FROM players WHERE plain_name = ?", (plain_name(name),)).fetchone()
        if owner and owner[0] != _key(token):
            raise DeclinedError("name taken")

    def add(self, token: bytes, name: str, lap: AcceptedLap) -> bool:
        """Gives the player that name too. Returns whether the lap is now their entry. Raises DeclinedError."""
        with transaction(self._connection, writes=True):
            player = self._give_name(token, name)
            board = self._board_for(lap)
            earlier = self._entry_of(board, player)
            if earlier and earlier[1] <= lap.milliseconds:
                return False
            self._execute("DELETE FROM entries WHERE player = ? AND board = ?", (player, board))
            added = self._execute(
                "INSERT INTO entries (board, player, milliseconds) VALUES (?, ?, ?)", (board, player, lap.milliseconds)
            )
            self._execute("INSERT INTO ghosts VALUES (?, ?)", (added.lastrowid, lap.ghost))
            return True

    def rename(self, token: bytes, name: str) -> None:
        """It takes a lap to own a name, so a player who never sent one is declined. Raises DeclinedError."""
        with transaction(self._connection, writes=True):
            if not self._player(token):
                raise DeclinedError("no entry")
            self._give_name(token, name)

    def remove_own_entry(self, token: bytes, board_key: str) -> None:
        self._execute(
            """DELETE FROM entries WHERE player = (SELECT id FROM players WHERE key = ?)
            AND board = (SELECT id FROM boards WHERE key = ?)""",
            (_key(token), board_key),
        )

    # The rest of the public methods are for the server's owner. Each removal returns whether it found anything.

    def boards(self) -> list[BoardSummary]:
        """Those that have entries, the oldest first."""
        rows = self._execute("SELECT id, key, track, car, size FROM boards WHERE size ORDER BY id")
        return list(map(BoardSummary._make, rows))

    def all_entries(self, board: int) -> tuple[BoardEntry, ...]:
        with transaction(self._connection):
            (size,) = self._execute("SELECT size FROM boards WHERE id = ?", (board,)).fetchone() or (0,)
            return self._entries(board, size, 1, size)

    def remove_entry(self, board: int, name: str) -> bool:
        query = "DELETE FROM entries WHERE board = ? AND player = (SELECT id FROM players WHERE plain_name = ?)"
        return self._execute(query, (board, plain_name(name))).rowcount > 0

    def remove_board(self, board: int) -> bool:
        return self._execute("DELETE FROM boards WHERE id = ?", (board,)).rowcount > 0

    def remove_name(self, name: str) -> bool:
        """With all its entries. Anyone may then take the name, even if it was banned."""
        return self._execute("DELETE FROM players WHERE plain_name = ?", (plain_name(name),)).rowcount > 0

    def ban_name(self, name: str) -> None:
        """Removes it, and lets nobody take it."""
        with transaction(self._connection, writes=True):
            self.remove_name(name)
            self._execute("INSERT INTO players (name, plain_name) VALUES (?, ?)", (name, plain_name(name)))

    def _player(self, token: bytes) -> tuple[int, str] | None:
        """Their id and their name."""
        found = self._execute("SELECT id, name FROM players WHERE key = ?", (_key(token),)).fetchone()
        return (found[0], found[1]) if found else None

    def _give_name(self, token: bytes, name: str) -> int:
        """Returns the player's id."""
        self.check_name(token, name)
        self._execute(
            """INSERT INTO players (key, name, plain_name) VALUES (?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET name = excluded.name, plain_name = excluded.plain_name""",
            (_key(token), visible_text(name), plain_name(name)),
        )
        return int(self._execute("SELECT id FROM players WHERE key = ?", (_key(token),)).fetchone()[0])

    def _board_for(self, lap: AcceptedLap) -> int:
        if found := self._execute("SELECT id FROM boards WHERE key = ?", (lap.board,)).fetchone():
            return int(found[0])
        added = self._execute("INSERT INTO boards (key, track, car) VALUES (?, ?, ?)", (lap.board, lap.track, lap.car))
        assert added.lastrowid
        return added.lastrowid

    def _entry_of(self, board: int, player: int) -> tuple[int, int] | None:
        """Its id and its time."""
        query = "SELECT id, milliseconds FROM entries WHERE player = ? AND board = ?"
        found = self._execute(query, (player, board)).fetchone()
        return (found[0], found[1]) if found else None

    def _own_entry(self, board: int, player: int, name: str) -> BoardEntry | None:
        if not (found := self._entry_of(board, player)):
            return None
        entry, milliseconds = found
        # Two plain ranges of the index are counted faster than one that compares pairs.
        (ahead,) = self._execute(
            """SELECT (SELECT count(*) FROM entries WHERE board = :board AND milliseconds < :time)
            + (SELECT count(*) FROM entries WHERE board = :board AND milliseconds = :time AND id < :entry)""",
            {"board": board, "time": milliseconds, "entry": entry},
        ).fetchone()
        return BoardEntry(entry, ahead + 1, name, milliseconds)

    def _entries(self, board: int | None, size: int, first: int, most: int) -> tuple[BoardEntry, ...]:
        """Only the index is read up to the page, and from whichever end of the board is nearer."""
        before = first - 1
        count = max(0, min(most, size - before))
        after = size - before - count
        order = "ASC" if before <= after else "DESC"
        rows = self._execute(
            f"""SELECT entries.id, name, milliseconds FROM entries JOIN players ON players.id = player
            WHERE entries.id IN (
                SELECT id FROM entries WHERE board = ? ORDER BY milliseconds {order}, id {order} LIMIT ? OFFSET ?
            ) ORDER BY milliseconds, entries.id""",
            (board, count, min(before, after)),
        )
        return tuple(BoardEntry(entry, rank, name, time) for rank, (entry, name, time) in enumerate(rows, first))


def _key(token: bytes) -> bytes:
    """Only this is stored, so that a copy of the file lets nobody pose as a player."""
    return sha256(token).digest()
