"""The arithmetic that every sound is made with. Filters wrap round, so a loop that goes in comes out with no seam."""

import io
import wave
from math import pi

import numpy as np

from models.geometry.mesh import Array

RATE = 32_000  # samples a second
LOOP = 1 << 15  # samples
PEAK = 0.85


def frequencies(samples: int) -> Array:
    return np.fft.rfftfreq(samples, 1 / RATE)


def filtered(sound: Array, response: Array) -> Array:
    return np.fft.irfft(np.fft.rfft(sound) * response, len(sound))


def band(frequency: Array, centre: float, octaves: float) -> Array:
    return np.asarray(np.exp(-0.5 * (np.log2(np.maximum(frequency, 1e-3) / centre) / octaves) ** 2))


def resonance(frequency: Array, centre: float, sharpness: float) -> Array:
    """Of something that rings after it is struck, and never before."""
    ratio = frequency / centre
    return np.asarray(1j * ratio / sharpness / (1.0 - ratio**2 + 1j * ratio / sharpness))


def noise(samples: int, centre: float, octaves: float, seed: int = 0) -> Array:
    frequency = frequencies(samples)
    phases = np.exp(2j * pi * np.random.default_rng(seed).random(len(frequency)))
    sound = np.fft.irfft(band(frequency, centre, octaves) / np.sqrt(frequency + 20.0) * phases, samples)
    return np.asarray(sound / sound.std())


def in_a_tunnel(sound: Array) -> Array:
    """Only what comes back: a flutter between the walls, and a long, dull tail."""
    time = np.arange(len(sound)) / RATE
    echoes = 0.012 * noise(len(sound), 700.0, 1.6, 11) * np.exp(-time / 0.3)
    bounces = np.arange(1, 16)
    echoes[bounces * round(0.037 * RATE)] += 0.6 * 0.78**bounces
    return filtered(sound, np.fft.rfft(echoes))


def as_loop(sound: Array) -> Array:
    """Turned to begin where it is stillest: OpenAL starts a sound at full volume, and anywhere else it would click."""
    sound = sound - sound.mean()
    size = np.abs(sound)
    stillest = (4.0 * size + np.roll(size, -1) + np.roll(size, 1) + np.roll(size, 2)).argmin()
    return at_peak(np.roll(sound, -stillest))


def at_peak(sound: Array) -> Array:
    return np.asarray(sound * (PEAK / np.abs(sound).max()))


def wav_file(samples: Array, rate: int = RATE) -> bytes:
    """`samples` may have a column for each channel."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((samples[0].size, 2, rate, len(samples), "NONE", ""))
        file.writeframes(np.round(samples * 32767).astype(np.int16).tobytes())
    return content.getvalue()
