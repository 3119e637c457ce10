"""Lossy compression of a smooth signal, with a bound on every sample's error.

It is an interpolating wavelet. Every 64th sample is stored first. Each further pass predicts the samples midway between
those already known, and stores a correction only where the prediction is too far out. A smooth signal needs few, so the
result is mostly zeros.
"""

from collections.abc import Callable

import numpy as np

from models.geometry.mesh import Array

STRIDES = (64, 32, 16, 8, 4, 2)  # between the samples that are known before each pass
# The passes at this stride and above correct every error. The others would make the signal jitter if they did.
EXACT_STRIDE = 32


def stored_length(samples: int) -> int:
    """How many numbers `compress` gives for that many samples."""
    return -(-(samples - 1) // STRIDES[0]) * STRIDES[0] + 1


def compress(signal: Array, tolerance: float) -> list[int]:
    padded = np.pad(signal, (0, stored_length(len(signal)) - len(signal)), "reflect", reflect_type="odd") / tolerance
    first = np.round(padded[:: STRIDES[0]])
    numbers = [np.diff(first, prepend=0.0)]

    def correct(predicted: Array, stride: int) -> Array:
        errors = padded[stride // 2 :: stride] - predicted
        needed = (np.abs(errors) > 1.0) | (stride >= EXACT_STRIDE)
        corrections: Array = np.round(errors) * needed
        numbers.append(corrections)
        return corrections

    _refine(first, correct)
    return list(np.concatenate(numbers).astype(int).tolist())


def expand(numbers: list[int], tolerance: float, samples: int) -> Array:
    """`numbers` must have the `stored_length` of `samples`."""
    stored = np.array(numbers, float)

    def correct(predicted: Array, stride: int) -> Array:
        # A pass has one correction for each gap between the samples that came before it.
        return stored[len(predicted) + 1 : 2 * len(predicted) + 1]

    return _refine(stored[: len(stored) // STRIDES[0] + 1].cumsum(), correct)[:samples] * tolerance


def _refine(known: Array, correct: Callable[[Array, int], Array]) -> Array:
    for stride in STRIDES:
        around = np.pad(known, 1, "reflect", reflect_type="odd")
        predicted = (9.0 * (around[1:-2] + around[2:-1]) - around[:-3] - around[3:]) / 16.0  # on the cubic through four
        known = np.insert(known, np.arange(1, len(known)), predicted + correct(predicted, stride))
    return known
