"""The first message each way. Its layout never changes, so that any two versions can tell which is the older."""

import re
from struct import Struct
from typing import NamedTuple

from game import __version__
from game.replay.contents import PHYSICS_VERSION

from .messages import ProtocolError

PROTOCOL_VERSION = 1  # Raise it with any change to the messages, the datagrams, the evidence or a built-in car.
_MAGIC = b"Tandem"
_LAYOUT = Struct(f"<{len(_MAGIC)}s5H")


class Greeting(NamedTuple):
    protocol: int
    physics: int
    release: tuple[int, int, int]

    def pack(self) -> bytes:
        return _LAYOUT.pack(_MAGIC, self.protocol, self.physics, *self.release)

    @staticmethod
    def unpack(data: bytes) -> "Greeting":
        """Raises ProtocolError."""
        if len(data) != _LAYOUT.size or not data.startswith(_MAGIC):
            raise ProtocolError("that is no greeting")
        _, protocol, physics, major, minor, patch = _LAYOUT.unpack(data)
        return Greeting(protocol, physics, (major, minor, patch))

    @property
    def release_text(self) -> str:
        return ".".join(map(str, self.release))

    def can_play_with(self, other: "Greeting") -> bool:
        """If not, the lesser of the two is the one to update."""
        return (self.protocol, self.physics) == (other.protocol, other.physics)


_MAJOR, _MINOR, _PATCH = map(int, re.findall(r"\d+", __version__)[:3])
OWN_GREETING = Greeting(PROTOCOL_VERSION, PHYSICS_VERSION, (_MAJOR, _MINOR, _PATCH))
