"""Makes every sound. Loops are built from whole cycles only, so they have no seam."""

from math import pi

import numpy as np

from models.geometry.mesh import Array

RATE = 32_000  # samples a second
LOOP = 1 << 15  # samples
PEAK = 0.85


def _as_loop(wave: Array) -> Array:
    """Turned to begin where it is stillest: OpenAL starts a sound at full volume, and anywhere else it would click."""
    wave = wave - wave.mean()
    stillest = (np.abs(wave) + np.abs(np.roll(wave, -1)) + np.abs(np.roll(wave, 1))).argmin()
    return np.asarray(np.roll(wave, -stillest) * (PEAK / np.abs(wave).max()))


def _band(frequency: Array, centre: float, octaves: float) -> Array:
    return np.asarray(np.exp(-0.5 * (np.log2(np.maximum(frequency, 1e-3) / centre) / octaves) ** 2))


def _noise(samples: int, centre: float, octaves: float, seed: int = 0) -> Array:
    frequency = np.fft.rfftfreq(samples, 1 / RATE)
    phases = np.exp(2j * pi * np.random.default_rng(seed).random(len(frequency)))
    wave = np.fft.irfft(_band(frequency, centre, octaves) / np.sqrt(frequency + 20.0) * phases, samples)
    return np.asarray(wave / wave.std())


def engine(cylinders: int, rpm: float, loaded: bool) -> tuple[Array, float]:
    """A loop near `rpm`, and the rpm that it really has."""
    cycles = round(rpm / 120.0 * LOOP / RATE)  # of two turns, in which every cylinder fires once
    rng = np.random.default_rng(cylinders)
    orders = np.arange(1, 30 * cylinders)
    orders = orders[orders * cycles < LOOP // 5]
    frequency = orders * cycles * RATE / LOOP
    # Even firing gives only multiples of the cylinder count. The orders between are the burble.
    burble = 0.6 if cylinders == 8 else 0.45 if cylinders % 2 else 0.22
    weight = np.where(orders % cylinders == 0, 1.0, burble * rng.random(len(orders)) ** 2)
    exhaust = _band(frequency, 130.0, 1.3) + (0.55 if loaded else 0.16) * _band(
        frequency, 60.0 * cylinders + 380.0, 0.9
    )
    spectrum = np.zeros(LOOP // 2 + 1, complex)
    spectrum[orders * cycles] = (
        weight * exhaust * np.exp(2j * pi * rng.random(len(orders))) / np.sqrt(1 + orders / cylinders)
    )
    wave = np.fft.irfft(spectrum)
    wave *= (1.0 + 0.1 * _noise(LOOP, 14.0, 1.0)) / wave.std()
    pulses = 0.5 + 0.5 * np.cos(2 * pi * cylinders * cycles * np.arange(LOOP) / LOOP)
    wave += (0.22 if loaded else 0.1) * pulses**2 * _noise(LOOP, 1300.0, 1.0, 1)
    return _as_loop(np.tanh(wave * (0.6 if loaded else 0.3))), cycles * 120.0 * RATE / LOOP


def loops() -> dict[str, Array]:
    turn = 2 * pi * np.arange(LOOP) / LOOP
    warble = 3.0 * _noise(LOOP, 16.0, 0.8, 2)
    squeal = sum(
        gain * np.sin(cycles * turn + warble * cycles / 900) for cycles, gain in ((900, 1.0), (1310, 0.5), (1830, 0.3))
    )
    grit = np.maximum(_noise(LOOP, 70.0, 1.2, 3), 0.0) ** 2
    sounds = {
        "squeal": squeal + 0.3 * _noise(LOOP, 1500.0, 0.6),
        "loose": np.tanh(0.35 * (_noise(LOOP, 120.0, 1.0) + 0.6 * grit * _noise(LOOP, 1700.0, 1.0, 4))),
        "kerb": np.sin(72 * turn) * (1.0 + np.sin(18 * turn)) + 0.3 * _noise(LOOP, 200.0, 0.8),
        "wind": _noise(2 * LOOP, 420.0, 1.5),
        "scrape": np.tanh(0.4 * (_noise(LOOP, 2600.0, 0.5) * (0.6 + grit) + _noise(LOOP, 300.0, 0.7, 5))),
    }
    return {name: _as_loop(wave) for name, wave in sounds.items()}


def _struck(
    seconds: float, decay: float, tones: tuple[float, ...] = (), noise: float = 0.0, glide: float = 0.0
) -> Array:
    time = np.arange(round(seconds * RATE)) / RATE
    wave = 0.6 * _noise(len(time), noise, 1.3) if noise else np.zeros(len(time))
    for rank, tone in enumerate(tones):
        wave = wave + np.sin(2 * pi * tone * (time + glide * time**2)) / (1 + rank)
    return np.asarray(
        wave * np.exp(-time / decay) * np.minimum(1.0, time / 0.003) * np.minimum(1.0, (time[-1] - time) / 0.02)
    )


def _tune(notes: tuple[float, ...], beat: float) -> Array:
    starts = [round(index * beat * RATE) for index in range(len(notes))]
    strikes = [_struck(0.6, 0.17, (note, 2 * note)) for note in notes]
    placed = [np.pad(strike, (start, starts[-1] - start)) for strike, start in zip(strikes, starts, strict=True)]
    return np.asarray(np.sum(placed, axis=0))


def one_shots() -> dict[str, Array]:
    sounds = {
        "impact": _struck(0.5, 0.09, (75.0, 167.0, 391.0, 823.0), 500.0, -0.7),
        "shift": _struck(0.14, 0.03, (110.0,), 900.0),
        "count": _struck(0.3, 0.2, (523.3, 1046.5)),
        "go": _struck(0.8, 0.35, (1046.5, 1568.0)),
        "lap": _tune((784.0, 1046.5), 0.1),
        "record": _tune((523.3, 659.3, 784.0, 1046.5), 0.1),
        "move": _struck(0.06, 0.015, (880.0,)),
        "accept": _struck(0.16, 0.05, (660.0, 1320.0), glide=2.0),
        "back": _struck(0.16, 0.05, (520.0,), glide=-1.5),
    }
    return {name: wave * (PEAK / np.abs(wave).max()) for name, wave in sounds.items()}
