"""Tables of whole numbers as bytes that compress well."""

import numpy as np

from models.geometry.mesh import Array


def pack(rows: Array) -> bytes:
    """Differences down each column, zigzagged and split into byte planes: mostly zeros, for zlib."""
    change = np.diff(rows, axis=0, prepend=0).astype(np.int32).T
    zigzag = np.ascontiguousarray((change << 1) ^ (change >> 31), "<i4")
    return zigzag.reshape(-1).view(np.uint8).reshape(-1, 4).T.tobytes()


def unpack(packed: bytes, columns: int) -> Array:
    zigzag = np.frombuffer(packed, np.uint8).reshape(4, -1).T.copy().view("<u4").reshape(columns, -1)
    return np.asarray(((zigzag >> 1) ^ -(zigzag & 1)).view(np.int32).T.cumsum(axis=0, dtype=np.int32))
