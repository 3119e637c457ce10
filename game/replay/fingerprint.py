"""Names the platform that a replay was driven on, since only identical floating-point results repeat it exactly."""

import math
import platform
import sys
import zlib
from functools import cache

import numpy as np


@cache
def this_platform() -> str:
    """Ends with a fingerprint of the maths libraries, whose last digits differ even between CPUs of one family."""
    # The inputs are arbitrary, but changing one would make every saved replay seem to be from another platform.
    x = np.linspace(0.1, 9.0, 999)
    results = [
        np.sin(x),
        np.exp(-x),
        np.tan(x),
        np.arctan2(x, 1.3),
        x**1.7,
        np.fft.rfft(x).real,
        np.outer(x[:9], x) @ x,
        np.array([math.sin(value) + math.tan(value) + math.atan2(value, 1.3) for value in x]),
    ]
    fingerprint = zlib.crc32(np.concatenate(results).tobytes())
    python = ".".join(platform.python_version_tuple()[:2])
    return f"{sys.platform} {platform.machine()}, Python {python}, maths {fingerprint:08x}"
