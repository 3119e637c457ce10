"""Decodes the player's own music. It runs as a process of its own, because a decoder can crash on a damaged file.

It writes an empty line once it has started, and reads a JSON list of paths. For each path in turn it writes a line of
JSON: either why the file cannot be played, or its sample rate. After a rate come that file's samples, as 16-bit stereo,
and the process ends.
"""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import soundfile

from models.geometry.mesh import Array

VALID_RATES = range(4_000, 768_001)  # samples a second; any other is the sign of a damaged header
BLOCK_SAMPLES = 2048  # samples of each channel
FULL_SCALE = 32768
MP3_BIT_RATE_RANGE = 20  # the ratio of the highest bit rate that one file can have to the lowest
# Panda3D's FFmpeg reader makes up silence for as long as a file's header says, however wrong that is.
MAX_MP4_SILENCE = 10.0  # s
MP4_HEADER_SIZE = 8  # bytes before each box of an MP4: its size, and its kind
MP4_EXTENDED_SIZE = 1  # A box that gives this as its size has the real size in the next eight bytes.


class Sound(NamedTuple):
    rate: int
    blocks: Iterator[Array]  # each has a column for each channel, from -1 to 1


class ForwardOnlyFile(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after every read, which puts clicks into an MP3."""
        return False


class PaddedMp3(io.FileIO):
    """Seems many times its real size, with zeros after its end.

    If an MP3 does not state its length, libsndfile guesses it from the size and the first frame's bit rate, and stops
    there. Where the bit rate varies, that can be half way through the song.
    """

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if whence == os.SEEK_END:
            offset += MP3_BIT_RATE_RANGE * os.fstat(self.fileno()).st_size
        return super().seek(offset, whence)

    def readinto(self, buffer: Any, /) -> int:
        start = self.tell()
        buffer[:] = self.read(len(buffer)).ljust(len(buffer), b"\0")
        self.seek(start + len(buffer))
        return len(buffer)


def open_with_libsndfile(path: Path) -> Sound:
    """Reads OGG, Opus, MP3, FLAC and WAV. It goes by what the file holds, whatever its ending."""
    file = ForwardOnlyFile(str(path) if sys.platform == "win32" else os.fsencode(path))
    if file.format == "MP3":
        # This fails for an MP3 that begins with junk, which libsndfile recognises only by its file name.
        with suppress(soundfile.SoundFileError):
            file = ForwardOnlyFile(PaddedMp3(path))

    def blocks() -> Iterator[Array]:
        with file, suppress(soundfile.SoundFileError):  # A damaged file plays as far as it can.
            while len(block := file.read(BLOCK_SAMPLES, "float32", always_2d=True)):
                yield block

    return Sound(file.samplerate, blocks())


def is_whole_mp4(path: Path) -> bool:
    """Whether the box that holds its sound ends within the file."""
    size = path.stat().st_size
    end = 0
    with path.open("rb") as file:
        while end < size:
            file.seek(end)
            length = int.from_bytes(file.read(4))
            kind = file.read(4)
            if length == MP4_EXTENDED_SIZE:
                length = int.from_bytes(file.read(8))
            if kind == b"mdat" and end + length > size:
                return False
            if length < MP4_HEADER_SIZE:  # A size of 0 means the rest of the file.
                break
            end += length
    return True


def open_with_ffmpeg(path: Path) -> Sound:
    """Reads M4A through Panda3D's FFmpeg plug-in, which the downloads leave out because of its licence."""
    # Panda3D is slow to import, and no other format needs it.
    from panda3d.core import Datagram, Filename, MovieAudio, Notify, StringStream

    audio = MovieAudio.get(Filename(path) if sys.platform == "win32" else Filename(os.fsencode(path)))
    if audio.get_type().name != "FfmpegAudio":
        raise ValueError("there is no decoder for M4A")
    if not is_whole_mp4(path):  # On Windows, Panda3D would give noise for the missing part, with no sign of it.
        raise ValueError("it is cut short")
    if not (cursor := audio.open()):
        raise ValueError("FFmpeg finds no sound in it")
    rate, channels = cursor.audio_rate(), cursor.audio_channels()
    usual_stream = Notify.ptr().get_ostream_ptr()

    def blocks() -> Iterator[Array]:
        silence = 0.0
        while (left := round((cursor.length() - cursor.tell()) * rate)) > 0 and silence < MAX_MP4_SILENCE:
            samples = Datagram()
            messages = StringStream()
            Notify.ptr().set_ostream_ptr(messages, False)
            cursor.read_samples(min(BLOCK_SAMPLES, left), samples)
            Notify.ptr().set_ostream_ptr(usual_stream, False)
            if b"avcodec_" in messages.data:  # This is the only sign of damage, past which Panda3D gives noise.
                return
            block = np.frombuffer(bytes(samples), "<i2").reshape(-1, channels) / FULL_SCALE
            silence = 0.0 if block.any() else silence + len(block) / rate
            yield block

    return Sound(rate, blocks())


def open_sound(path: Path) -> Sound:
    """Returns a sound with at least one block, or raises an exception that says why it cannot be played."""
    if not path.is_file():  # To open a named pipe would be to wait for ever.
        raise ValueError("it is not a file")
    with path.open("rb") as file:
        # FFmpeg is given only MP4 files, since it would also follow a playlist to wherever that points.
        is_mp4 = file.read(8)[4:] == b"ftyp"
    rate, blocks = open_with_ffmpeg(path) if is_mp4 else open_with_libsndfile(path)
    if rate not in VALID_RATES:
        raise ValueError(f"it has {rate} samples a second")
    if (first := next(blocks, None)) is None:
        raise ValueError("it holds no sound")
    return Sound(rate, chain([first], blocks))


def as_16_bit_stereo(block: Array) -> bytes:
    block = np.clip(np.nan_to_num(block), -1.0, (FULL_SCALE - 1) / FULL_SCALE)
    if block.shape[1] != 2:  # Formats differ on which surround channel is which, so all go to the middle.
        block = block.mean(axis=1, keepdims=True).repeat(2, axis=1)
    return bytes(np.round(block * FULL_SCALE).astype("<i2"))


def decode_first_playable(paths: list[str], output: BinaryIO) -> None:
    def answer(rate_or_reason: int | str) -> None:
        output.write(json.dumps(rate_or_reason).encode() + b"\n")
        output.flush()  # The game counts the answers, to know which file a crash was in.

    for path in paths:
        try:
            sound = open_sound(Path(path))
        except soundfile.LibsndfileError as error:
            answer(error.error_string)
        except Exception as error:
            answer(str(error))
        else:
            answer(sound.rate)
            output.writelines(map(as_16_bit_stereo, sound.blocks))
            return


if __name__ == "__main__":
    sys.stdout.buffer.write(b"\n")
    sys.stdout.buffer.flush()
    decode_first_playable(json.load(sys.stdin), sys.stdout.buffer)
