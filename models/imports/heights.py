"""From a receiver's heights to those of a road that can be driven."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.schema import HEIGHT_RANGE

from .smoothing import SAMPLE_SPACING

# A line that is typically this far from sea level is inland, where a height of exactly 0 means that it is not known.
MIN_INLAND_HEIGHT = 30.0  # m
MEDIAN_WINDOW = 21  # samples; a spike narrower than half of this is a false reading
FINE_BLUR = 14.0  # m
BROAD_BLUR = 160.0  # m, for rough heights
ROUGHNESS_BLUR = 300.0  # m over which roughness is judged, so that one real dip is left alone
# Roughness is the average by which the slope differs from its trend. Between these two, the blurs are blended.
FINE_BLUR_ROUGHNESS = 0.025
BROAD_BLUR_ROUGHNESS = 0.06
MAX_SLOPE = 0.2


def known_heights(z: Array) -> Array | None:
    """The heights, with those that the file lacks filled in from their neighbours. None if it has none."""
    known = np.isfinite(z)
    if not z[known].any():
        return None
    if abs(np.median(z[known & (z != 0.0)])) > MIN_INLAND_HEIGHT:
        known &= z != 0.0
    return np.asarray(np.interp(np.arange(len(z)), np.flatnonzero(known), z[known]))


def smoothed_heights(z: Array, closed: bool) -> tuple[Array, Array]:
    """The smoothed heights, and whether each was rough. `z` has a height every SAMPLE_SPACING.

    Heights that an app takes from a map go up and down by several metres wherever the road runs along a hillside.
    So the longer and the harder a slope keeps changing, the more it is smoothed.
    """
    z = np.median(
        sliding_window_view(np.pad(z, MEDIAN_WINDOW // 2, "wrap" if closed else "edge"), MEDIAN_WINDOW), axis=1
    )
    fine, broad = (curves.blur(z, metres / SAMPLE_SPACING, closed) for metres in (FINE_BLUR, BROAD_BLUR))
    ripple = np.abs(np.gradient(fine - broad, SAMPLE_SPACING))
    # Mirroring it keeps one end of a stage from being judged by the other.
    roughness = curves.blur(ripple if closed else np.append(ripple, ripple[::-1]), ROUGHNESS_BLUR / SAMPLE_SPACING)[
        : len(z)
    ]
    share = curves.smoothstep(FINE_BLUR_ROUGHNESS, BROAD_BLUR_ROUGHNESS, roughness)
    return fine + share * (broad - fine), share > 0.5


def eased_heights(z: Array, closed: bool, steepest: Array) -> tuple[Array, Array]:
    """The heights with no slope over `steepest`, and whether each slope was eased. `z` is by sample."""
    rises = np.diff(z, append=z[0] if closed else z[-1])
    eased = np.abs(rises) > steepest * SAMPLE_SPACING
    for _ in range(20):
        rises = rises.clip(-steepest * SAMPLE_SPACING, steepest * SAMPLE_SPACING)
        if closed:
            rises -= rises.mean()  # so that it comes back to the height that it left
    return np.cumsum(rises) - rises, eased


def within_range(z: Array) -> Array:
    """The heights measured from the lowest, unless that would put the top beyond what a track file allows."""
    z = z - z.min()
    lowest, highest = HEIGHT_RANGE
    if z.max() > highest:
        z *= min(1.0, (highest - lowest) / z.max())
        z += highest - z.max()
    return np.asarray(z)
