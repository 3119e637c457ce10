"""Signal processing shared by every sound. Filtering is circular, so a seamless loop stays seamless."""

import io
import wave
from math import pi

import numpy as np

from models.geometry.mesh import Array

RATE = 32_000  # samples a second
LOOP_SAMPLES = 1 << 15  # samples
PEAK_LEVEL = 0.85  # share of full scale


def frequencies(samples: int) -> Array:
    return np.fft.rfftfreq(samples, 1 / RATE)


def filtered(sound: Array, response: Array) -> Array:
    return np.fft.irfft(np.fft.rfft(sound) * response, len(sound))


def band(frequency: Array, centre: float, octaves: float) -> Array:
    """A band-pass response, shaped as a bell curve with a standard deviation of `octaves`."""
    return np.asarray(np.exp(-0.5 * (np.log2(np.maximum(frequency, 1e-3) / centre) / octaves) ** 2))


def resonance(frequency: Array, centre: float, sharpness: float) -> Array:
    """The response of a causal resonator, which rings after it is struck. `sharpness` is its Q factor."""
    ratio = frequency / centre
    return np.asarray(1j * ratio / sharpness / (1.0 - ratio**2 + 1j * ratio / sharpness))


def noise(samples: int, centre: float, octaves: float, seed: int = 0) -> Array:
    """Seamless pink noise in a band round `centre` Hz, with a standard deviation of 1."""
    frequency = frequencies(samples)
    phases = np.exp(2j * pi * np.random.default_rng(seed).random(len(frequency)))
    sound = np.fft.irfft(band(frequency, centre, octaves) / np.sqrt(frequency + 20.0) * phases, samples)
    return np.asarray(sound / sound.std())


def in_a_tunnel(sound: Array) -> Array:
    """The reflections without the direct sound: a flutter echo between the walls, and a long, dull reverberation."""
    time = np.arange(len(sound)) / RATE
    echoes = 0.012 * noise(len(sound), 700.0, 1.6, 11) * np.exp(-time / 0.3)
    bounces = np.arange(1, 16)
    echoes[bounces * round(0.037 * RATE)] += 0.6 * 0.78**bounces
    return filtered(sound, np.fft.rfft(echoes))


def as_loop(sound: Array) -> Array:
    """Rotates the sound to begin at its quietest point, since OpenAL starts at full volume and would click."""
    sound = sound - sound.mean()
    size = np.abs(sound)
    quietest = (4.0 * size + np.roll(size, -1) + np.roll(size, 1) + np.roll(size, 2)).argmin()
    return normalised(np.roll(sound, -quietest))


def normalised(sound: Array) -> Array:
    return np.asarray(sound * (PEAK_LEVEL / np.abs(sound).max()))


def wav_file(samples: Array, rate: int = RATE) -> bytes:
    """`samples` may have a column for each channel."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((samples[0].size, 2, rate, len(samples), "NONE", ""))
        file.writeframes(np.round(samples * 32767).astype(np.int16).tobytes())
    return content.getvalue()
