"""Tables of whole numbers as bytes that compress well."""

import numpy as np

from models.geometry.mesh import Array


def pack(rows: Array) -> bytes:
    """Delta-encodes each column, zigzag-encodes the signs, and groups the bytes by significance.

    Small changes then give long runs of zeros, which zlib compresses well.
    """
    deltas = np.diff(rows, axis=0, prepend=0).astype(np.int32).T
    zigzag = np.ascontiguousarray((deltas << 1) ^ (deltas >> 31), "<i4")
    return zigzag.reshape(-1).view(np.uint8).reshape(-1, 4).T.tobytes()


def unpack(packed: bytes, columns: int) -> Array:
    byte_planes = np.frombuffer(packed, np.uint8).reshape(4, -1)
    zigzag = byte_planes.T.copy().view("<u4").reshape(columns, -1)
    deltas = ((zigzag >> 1) ^ -(zigzag & 1)).view(np.int32)
    return np.asarray(deltas.T.cumsum(axis=0, dtype=np.int32))
