"""Feeds a piece's samples to OpenAL as they are needed, so that Panda3D never opens a music file itself."""

from typing import Protocol

from panda3d.core import AudioManager, AudioSound, Datagram, DatagramIterator, UserDataAudio, load_prc_file_data

CHANNELS = 2
SAMPLE_WIDTH = 2  # bytes
FRAME_SIZE = CHANNELS * SAMPLE_WIDTH  # bytes for one sample of each channel
BLOCK_SECONDS = 0.25
BLOCKS_PER_UPDATE = 2  # Enough to keep up at two frames a second, and too few to delay a frame.
BUFFERED_SECONDS = 6.0  # OpenAL is given this much ahead of what is heard, which carries the music through a stall.

# On an Intel Mac, Panda3D would choose FMOD, which cannot be fed samples.
load_prc_file_data("", "audio-library-name p3openal_audio")


class Piece(Protocol):
    name: str
    rate: int  # samples a second

    def read(self) -> bytes | None:
        """The next `BLOCK_SECONDS` of 16-bit stereo. It is empty at the end, and None while it is not ready."""

    def close(self) -> None: ...


class MusicPlayback:
    """Starts silent. Always `close` it."""

    def __init__(self, manager: AudioManager, piece: Piece) -> None:
        self.piece = piece
        self._samples = UserDataAudio(piece.rate, CHANNELS)
        self._seconds_fed = 0.0
        self._fully_fed = False
        self._sound = manager.get_sound(self._samples, False, AudioManager.SM_stream)
        self._sound.set_volume(0.0)
        self._sound.play()

    @property
    def has_ended(self) -> bool:
        return self._sound.status() != AudioSound.PLAYING

    def update(self, volume: float) -> None:
        self._sound.set_volume(volume)
        for _ in range(BLOCKS_PER_UPDATE):
            if not self._fully_fed and self._seconds_fed < self._sound.get_time() + BUFFERED_SECONDS:
                self._feed()

    def close(self) -> None:
        self._sound.stop()
        self.piece.close()

    def _feed(self) -> None:
        block = self.piece.read()
        if block:
            samples = Datagram(block)  # It needs a variable, because its iterator does not keep it alive.
            self._samples.append(DatagramIterator(samples))
            self._seconds_fed += len(block) / FRAME_SIZE / self.piece.rate
        elif block is not None:
            self._samples.done()
            self._fully_fed = True
