"""One of the game's own pieces, read from the WAV file that its score was rendered to."""

import wave
from pathlib import Path

from .band import RATE
from .playback import BLOCK_SECONDS, CHANNELS, FRAME_SIZE, SAMPLE_WIDTH


class RenderedPiece:
    def __init__(self, path: Path) -> None:
        """Raises OSError if the file is missing or damaged. Always `close` it."""
        self.name = path.name
        self.rate = RATE
        size = path.stat().st_size
        try:
            self._file: wave.Wave_read = wave.open(str(path))  # noqa: SIM115
        except (wave.Error, EOFError, RuntimeError) as error:
            raise OSError(f"{path} is not a WAV file") from error
        channels, width, rate, frames, *_ = self._file.getparams()
        if (channels, width, rate) != (CHANNELS, SAMPLE_WIDTH, RATE) or not 0 < frames * FRAME_SIZE < size:
            self.close()
            raise OSError(f"{path} is damaged")

    def read(self) -> bytes:
        try:
            return self._file.readframes(round(BLOCK_SECONDS * RATE))
        except OSError:  # Its disk has gone.
            return b""

    def close(self) -> None:
        self._file.close()
