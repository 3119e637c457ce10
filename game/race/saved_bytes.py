"""Saved state as bytes, to keep or to send. It is MessagePack, so reading it runs no code."""

from typing import Any

import msgspec

from physics.saving import Saved


def to_bytes(saved: Saved) -> bytes:
    return msgspec.msgpack.encode(saved)


def from_bytes(content: bytes) -> Saved:
    """Only for bytes that this version of the game wrote."""
    return tuple(map(_with_tuples, msgspec.msgpack.decode(content)))


def _with_tuples(item: Any) -> Any:
    """MessagePack has one kind of sequence, which comes back as a list."""
    return tuple(map(_with_tuples, item)) if isinstance(item, list) else item
