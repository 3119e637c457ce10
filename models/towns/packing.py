"""Packs Structs that hold numpy arrays into few bytes. Nothing that is unpacked is ever run."""

import zlib
from typing import Any, TypeVar

import msgspec
import numpy as np

from models.geometry.mesh import Array

ARRAY_EXTENSION = 1  # MessagePack's code for an array
STEPS_PER_UNIT = 1000  # Numbers with fractions are rounded to this.
MAX_UNPACKED_BYTES = 120_000_000
COMPRESSION_LEVEL = 4  # A higher one takes twice as long, to save a fiftieth.
TYPES = ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64")

T = TypeVar("T")
_array_decoder = msgspec.msgpack.Decoder(tuple[int, tuple[int, ...], bytes])


def pack(content: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(content, enc_hook=_encode), COMPRESSION_LEVEL)


def unpack(packed: bytes, kind: type[T]) -> T:
    """Raises ValueError if it is damaged, or too large."""
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(packed, MAX_UNPACKED_BYTES)
        if not unpacker.eof:
            raise ValueError("it is cut short, or too large")
        return msgspec.msgpack.decode(content, type=kind, ext_hook=_decode_array)
    except (zlib.error, msgspec.DecodeError, IndexError, RecursionError) as error:
        raise ValueError(str(error)) from error


def check_array(array: Array, kinds: str, shape: tuple[int | None, ...], lowest: float, highest: float) -> None:
    """Raises ValueError unless it is so. `kinds` are numpy's letters, and None in `shape` allows any length."""
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    )
    if not fits or array.dtype.kind not in kinds:
        raise ValueError("an array has the wrong shape or type")
    if array.size and not lowest <= array.min() <= array.max() <= highest:
        raise ValueError("a number is out of range")


def _encode(value: Any) -> Any:
    """An array becomes the differences between its rows. Their high bytes, which are mostly 0, are kept together."""
    if isinstance(value, np.generic):
        return value.item()
    whole = np.rint(value.astype(float) * STEPS_PER_UNIT) if value.dtype.kind == "f" else value
    if not (np.abs(whole) < 2**31).all():
        raise ValueError("an array holds a number that cannot be stored")
    steps = np.diff(whole.astype(np.int32), axis=0, prepend=np.int32(0)).T.ravel()
    small_either_way = ((steps << 1) ^ (steps >> 31)).astype("<i4")
    planes = small_either_way.view(np.uint8).reshape(-1, 4).T.tobytes()
    return msgspec.msgpack.Ext(
        ARRAY_EXTENSION, msgspec.msgpack.encode((TYPES.index(value.dtype.name), value.shape, planes))
    )


def _decode_array(_code: int, data: memoryview) -> Array:
    type_index, shape, planes = _array_decoder.decode(data)
    folded = np.frombuffer(planes, np.uint8).reshape(4, -1).T.copy().view("<u4")
    steps = ((folded >> 1) ^ -(folded & 1)).view(np.int32).reshape(shape[::-1]).T
    whole = steps.cumsum(axis=0, dtype=np.int32)
    kind = TYPES[type_index]
    return np.ascontiguousarray(whole / STEPS_PER_UNIT if kind.startswith("float") else whole, kind)
