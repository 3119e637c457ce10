"""Does the boards' work on threads of its own, so that the server's loop waits for neither a disk nor a check."""

import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

from game.online.protocol.boards import (
    BoardAnswer,
    Declined,
    DeclinedError,
    Done,
    EntryGhost,
    FetchGhost,
    LapCounted,
    OfferLap,
    ReadBoard,
    RemoveOwnEntry,
    Rename,
)

from .store import AcceptedLap, BoardStore

log = logging.getLogger("tandem.server")


class Examiner(Protocol):
    def examine(self, replay_file: bytes) -> AcceptedLap:
        """It blocks. Raises DeclinedError."""

    def close(self) -> None:
        """From any thread. It ends the check that is under way."""


def _own_thread() -> Executor:
    return ThreadPoolExecutor(1, "boards")


class BoardKeeper:
    """Its futures never raise, since a failure is an answer too. It takes over the examiner. Always `close` it."""

    def __init__(
        self, path: Path | None, max_bytes: int, examiner: Examiner, new_worker: Callable[[], Executor] = _own_thread
    ) -> None:
        """With no `path`, the boards are in memory. Raises FileError."""
        self._examiner = examiner
        self._checking = new_worker()
        self._writer = BoardStore(path, max_bytes)
        self._writing = new_worker()
        # A file has a second connection and thread, so that no page waits while a lap is forced onto the disk.
        self._reader = BoardStore(path) if path else self._writer
        self._reading = new_worker() if path else self._writing

    def answer(
        self, token: bytes, request: ReadBoard | FetchGhost | OfferLap | Rename | RemoveOwnEntry
    ) -> Future[BoardAnswer]:
        def work() -> BoardAnswer:
            match request:
                case ReadBoard(board, first):
                    return self._reader.page(token, board, first)
                case FetchGhost(entry):
                    return EntryGhost(self._reader.ghost(entry))
                case OfferLap(name):
                    self._reader.check_name(token, name)
                case Rename(name):
                    self._writer.rename(token, name)
                case RemoveOwnEntry(board):
                    self._writer.remove_own_entry(token, board)
            return Done()

        worker = self._writing if isinstance(request, Rename | RemoveOwnEntry) else self._reading
        return worker.submit(_answer_of, work)

    def enter(self, token: bytes, name: str, replay_file: bytes) -> Future[BoardAnswer]:
        """Checks the lap, and keeps it if it is the player's best."""

        def work() -> BoardAnswer:
            lap = self._examiner.examine(replay_file)
            is_best = self._writing.submit(self._writer.add, token, name, lap).result()
            return LapCounted(lap.board, lap.milliseconds, is_best)

        return self._checking.submit(_answer_of, work)

    def close(self) -> None:
        self._examiner.close()
        for worker in (self._checking, self._reading, self._writing):
            worker.shutdown(cancel_futures=True)
        self._reader.close()
        self._writer.close()


def _answer_of(work: Callable[[], BoardAnswer]) -> BoardAnswer:
    try:
        return work()
    except DeclinedError as error:
        return error.answer
    except sqlite3.Error as error:
        log.error("The leaderboards' file could not be used: %s.", error)
        return Declined("disk full" if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL else "fault")
    except Exception:  # The races must go on, whatever has happened to the boards.
        log.exception("The leaderboards failed.")
        return Declined("fault")
