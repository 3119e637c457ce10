"""The next of the player's own files that will play. `decoder.py` opens it in another process, and pipes it here."""

import json
import logging
import os
import subprocess
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import IO

from .playback import BLOCK_SECONDS, FRAME_SIZE
from .playlist import Playlist

# The decoder is named here and not imported, so that its libraries stay out of the game's process.
DECODER = [sys.executable, "-m", f"{__package__}.decoder"]
NICENESS = 10  # At any lower priority, a busy race would starve the music.
FILES_PER_PROCESS = 500  # A folder full of unplayable files must not need a process for each.
BLOCKS_AHEAD = 8
DECODER_TIMEOUT = 30.0  # s without any output, after which the decoder is taken to be stuck
LOGGED_LINES = 10  # from the end of a failed decoder's standard error

log = logging.getLogger("tandem.music")


class OwnPiece:
    """The search and the reading happen on a thread of their own. Always `close` it."""

    def __init__(self, playlist: Playlist) -> None:
        self.name = ""
        self.rate = 0
        """It is 0 until a file has been found."""
        self._playlist = playlist
        self._blocks: Queue[bytes] = Queue(BLOCKS_AHEAD)
        self._process: subprocess.Popen[bytes] | None = None
        self._waited = 0.0
        self._closed = False
        self._thread = Thread(target=self._run, name="music", daemon=True)
        self._thread.start()

    @property
    def found_nothing(self) -> bool:
        return not self._thread.is_alive() and not self.rate

    def read(self) -> bytes | None:
        finished = not self._thread.is_alive()
        try:
            return self._blocks.get_nowait()
        except Empty:
            return b"" if finished else None

    def watch(self, dt: float) -> None:
        """Ends a decoder that is stuck, which then counts as one that has crashed."""
        self._waited = self._waited + dt if self._blocks.empty() else 0.0
        if self._waited > DECODER_TIMEOUT:
            self._waited = 0.0
            self._kill()

    def close(self) -> None:
        self._closed = True
        self._kill()
        self.read()  # The thread may be waiting for room in the queue.

    def _kill(self) -> None:
        if self._process:
            self._process.kill()

    def _run(self) -> None:
        while not self.rate and not self._closed and (paths := self._playlist.upcoming(FILES_PER_PROCESS)):
            try:
                self._run_decoder(paths)
            except OSError as error:
                self._skip(paths, f"the decoder did not start: {error}")
        self._playlist.report()

    def _run_decoder(self, paths: list[Path]) -> None:
        error_lines: deque[bytes] = deque(maxlen=LOGGED_LINES)
        with _start_decoder() as process:
            self._process = process
            assert process.stdin and process.stdout and process.stderr
            listener = Thread(target=error_lines.extend, args=[process.stderr], daemon=True)
            listener.start()
            if self._closed:
                process.kill()
            elif process.stdout.readline():
                with process.stdin:
                    process.stdin.write(json.dumps([str(path.absolute()) for path in paths]).encode())
                self._read_first_playable(paths, process.stdout)
            else:
                self._skip(paths, "the decoder did not start")
            listener.join()
        if process.returncode and not self._closed:
            errors = b"".join(error_lines).decode(errors="backslashreplace")
            log.error("The music decoder failed with status %d:\n%s", process.returncode, errors)

    def _read_first_playable(self, paths: list[Path], output: IO[bytes]) -> None:
        for path in paths:
            line = output.readline()
            self._waited = 0.0
            if not line.endswith(b"\n"):
                self._skip([path], "the decoder crashed, or was stuck")
                return
            rate_or_reason = json.loads(line)
            if isinstance(rate_or_reason, str):
                self._skip([path], rate_or_reason)
            else:
                self._read_samples(path, rate_or_reason, output)
                return

    def _read_samples(self, path: Path, rate: int, output: IO[bytes]) -> None:
        self._playlist.mark_played(path)
        self._playlist.report()
        self.name = path.name
        self.rate = rate
        while not self._closed and (block := output.read(round(BLOCK_SECONDS * rate) * FRAME_SIZE)):
            self._waited = 0.0
            self._blocks.put(block)

    def _skip(self, paths: list[Path], reason: str) -> None:
        if not self._closed:  # A decoder that was ended on purpose says nothing about the files.
            for path in paths:
                self._playlist.skip(path, reason)


def _start_decoder() -> subprocess.Popen[bytes]:
    process = subprocess.Popen(
        DECODER,
        cwd=Path(__file__).parents[3],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # Otherwise numpy starts a busy thread on every core.
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    if sys.platform != "win32":
        with suppress(OSError):  # It may have ended already.
            os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
    return process
