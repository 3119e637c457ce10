"""Whole messages over a stream of bytes. Each goes after its length."""

from collections import deque
from collections.abc import Iterator
from struct import Struct

_LENGTH = Struct("<I")


class MessageWriter:
    """It keeps each message without copying it, so a track that goes to every player is in memory once."""

    def __init__(self) -> None:
        self.waiting_bytes = 0
        self._pieces: deque[memoryview] = deque()

    def add(self, message: bytes) -> None:
        self._pieces += (memoryview(_LENGTH.pack(len(message))), memoryview(message))
        self.waiting_bytes += _LENGTH.size + len(message)

    def take(self, most: int) -> bytes:
        """The next bytes of the stream."""
        taken = bytearray()
        while self._pieces and (room := most - len(taken)):
            piece = self._pieces.popleft()
            taken += piece[:room]
            if len(piece) > room:
                self._pieces.appendleft(piece[room:])
        self.waiting_bytes -= len(taken)
        return bytes(taken)


class MessageReader:
    def __init__(self) -> None:
        self._buffer = bytearray()

    def read(self, data: bytes, longest: int) -> Iterator[bytes]:
        """The messages that these bytes complete. Raises ValueError as soon as a length is over `longest`."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(buffer)
            if length > longest:
                raise ValueError("the message is too long")
            end = _LENGTH.size + length
            if len(buffer) < end:
                return
            message = bytes(buffer[_LENGTH.size : end])
            del buffer[:end]
            yield message
