"""How much of each pixel some flat shapes cover. It needs no graphics driver, so any thread can use it."""

import numpy as np

from .mesh import Array
from .neighbours import spans

SCAN_LINES = 4  # through each row of pixels


def coverage(polygons: Array, width: int, height: int) -> Array:
    """`polygons` is (n, corners, 2), in pixels from the top left. Returns rows of shares from 0 to 1.

    Polygons that wind the same way join up with no seam. One that winds the other way cuts a hole in them.
    """
    starts = polygons.reshape(-1, 2)
    ends = np.roll(polygons, -1, axis=1).reshape(-1, 2)
    first, last = (
        np.ceil(points[:, 1] * SCAN_LINES - 0.5).clip(0, height * SCAN_LINES).astype(np.int32)
        for points in (starts, ends)
    )
    crossing = np.flatnonzero(first != last)
    starts, ends, first, last = starts[crossing], ends[crossing], first[crossing], last[crossing]
    slopes = (ends[:, 0] - starts[:, 0]) / (ends[:, 1] - starts[:, 1])
    # Each place where an edge crosses a scan line steps the coverage up or down for the rest of that row.
    edge, line = spans(np.minimum(first, last), np.maximum(first, last))
    x = (starts[edge, 0] + ((line + 0.5) / SCAN_LINES - starts[edge, 1]) * slopes[edge]).clip(0, width)
    column = x.astype(int)
    step = np.sign(last - first)[edge] / SCAN_LINES
    deferred = step * (x - column)
    stride = width + 2
    pixel = line // SCAN_LINES * stride + column
    steps = np.bincount(np.r_[pixel, pixel + 1], np.r_[step - deferred, deferred], height * stride)
    covered = steps.cumsum(out=steps).reshape(height, stride)[:, :width].astype(np.float32)
    return np.asarray(np.minimum(np.abs(covered, out=covered), 1.0, out=covered))
