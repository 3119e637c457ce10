"""The SQLite file that holds the boards: its tables, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from models.formats.files import FileError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"Tndm")
BUSY_SECONDS = 10.0  # that a change waits for another program's, such as the `boards` command
MAX_JOURNAL_BYTES = 16_000_000  # that the write-ahead log keeps once it has been emptied

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS players (
    id INTEGER PRIMARY KEY,
    key BLOB UNIQUE,  -- NULL for a name that is banned
    name TEXT NOT NULL,
    plain_name TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS boards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    track TEXT NOT NULL,
    car TEXT NOT NULL,
    size INTEGER NOT NULL DEFAULT 0
);
-- An id is never used again, so of two equal times the lower id is the earlier.
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board INTEGER NOT NULL REFERENCES boards ON DELETE CASCADE,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    milliseconds INTEGER NOT NULL,
    UNIQUE (player, board)
);
CREATE INDEX IF NOT EXISTS ranking ON entries (board, milliseconds, id);
-- These are apart from the entries, so that ranking reads none of them.
CREATE TABLE IF NOT EXISTS ghosts (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    replay BLOB NOT NULL
);
CREATE TRIGGER IF NOT EXISTS entry_added AFTER INSERT ON entries BEGIN
    UPDATE boards SET size = size + 1 WHERE id = new.board;
END;
CREATE TRIGGER IF NOT EXISTS entry_removed AFTER DELETE ON entries BEGIN
    UPDATE boards SET size = size - 1 WHERE id = old.board;
END;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def connect(path: Path | None, max_bytes: int | None = None) -> sqlite3.Connection:
    """With no `path`, the boards are in memory. A file that is not understood is left as it is. Raises FileError."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)
        connection = sqlite3.connect(path or ":memory:", BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', error)}") from error
    try:
        _prepare(connection, max_bytes)
    except sqlite3.Error as error:
        connection.close()
        raise FileError(f"{path}: {error}") from error
    return connection


def _prepare(connection: sqlite3.Connection, max_bytes: int | None) -> None:
    with transaction(connection):
        is_new = not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not is_new and _setting(connection, "application_id") != APPLICATION_ID:
            raise sqlite3.DatabaseError("it does not hold Tandem's leaderboards")
        if _setting(connection, "user_version") > FORMAT:
            raise sqlite3.DatabaseError("it is from a newer version of Tandem")
    # With a write-ahead log, reading never waits for writing. `FULL` has each change on the disk before it returns.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA journal_size_limit = {MAX_JOURNAL_BYTES}")
    connection.execute("PRAGMA foreign_keys = ON")
    if is_new:
        connection.executescript(_SCHEMA)
    if max_bytes:
        connection.execute(f"PRAGMA max_page_count = {max_bytes // _setting(connection, 'page_size')}")


def _setting(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def transaction(connection: sqlite3.Connection, writes: bool = False) -> Iterator[None]:
    """All that is read within it is of one moment, and all that is written is kept or none of it is."""
    connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with connection:
        yield
