"""Makes every sound but the engines and the music."""

from math import pi

import numpy as np

from models.geometry.mesh import Array

from .waves import LOOP_SAMPLES, RATE, as_loop, in_a_tunnel, noise, normalised

POP_VARIANTS = 3  # different sounds of the exhaust popping


def loops() -> dict[str, Array]:
    """The looping effects, by name. Each tone has a whole number of cycles, so that no loop has a seam."""
    phase = 2 * pi * np.arange(LOOP_SAMPLES) / LOOP_SAMPLES
    warble = 3.0 * noise(LOOP_SAMPLES, 16.0, 0.8, 2)

    def tones(unsteadiness: float, *partials: tuple[int, float]) -> Array:
        """Each partial is its number of cycles in the loop, and its gain."""
        return np.asarray(
            sum(gain * np.sin(cycles * (phase + unsteadiness * warble / 900)) for cycles, gain in partials)
        )

    grit = np.maximum(noise(LOOP_SAMPLES, 70.0, 1.2, 3), 0.0) ** 2
    drops = np.maximum(noise(2 * LOOP_SAMPLES, 300.0, 1.0, 6) - 1.6, 0.0)
    sounds = {
        "scrub": tones(2.5, (410, 0.5), (630, 0.3)) + 0.8 * noise(LOOP_SAMPLES, 620.0, 0.45, 7),
        "squeal": tones(1.0, (900, 1.0), (1310, 0.5), (1830, 0.3), (2710, 0.15))
        + 0.3 * noise(LOOP_SAMPLES, 1500.0, 0.6),
        "loose": np.tanh(0.35 * (noise(LOOP_SAMPLES, 120.0, 1.0) + 0.6 * grit * noise(LOOP_SAMPLES, 1700.0, 1.0, 4))),
        "kerb": np.sin(72 * phase) * (1.0 + np.sin(18 * phase)) + 0.3 * noise(LOOP_SAMPLES, 200.0, 0.8),
        "wind": noise(2 * LOOP_SAMPLES, 420.0, 1.5),
        "scrape": np.tanh(0.4 * (noise(LOOP_SAMPLES, 2600.0, 0.5) * (0.6 + grit) + noise(LOOP_SAMPLES, 300.0, 0.7, 5))),
        "rain": np.tanh(0.3 * noise(2 * LOOP_SAMPLES, 4200.0, 1.1, 8) * (1.0 + 4.0 * drops)),
        "turbo": tones(0.05, (4100, 1.0), (6150, 0.2)) + 0.45 * noise(LOOP_SAMPLES, 4600.0, 0.35, 9),
        "whine": tones(0.03, (1500, 1.0), (2130, 0.45), (3000, 0.35)) * (1.0 + 0.25 * np.sin(24 * phase)),
    }
    return {name: as_loop(sound) for name, sound in sounds.items()}


def _faded(sound: Array) -> Array:
    """Fades the sound in and out, so that neither end clicks."""
    time = np.arange(len(sound)) / RATE
    return np.asarray(sound * np.minimum(1.0, time / 0.002) * np.minimum(1.0, (time[-1] - time) / 0.02))


def _strike_sound(
    seconds: float, decay: float, tones: tuple[float, ...] = (), hiss: float = 0.0, glide: float = 0.0
) -> Array:
    """Tones and noise that die away. `tones` and `hiss` are in Hz, `decay` is in s, and `glide` bends the pitch."""
    time = np.arange(round(seconds * RATE)) / RATE
    sound = 0.6 * noise(len(time), hiss, 1.3) if hiss else np.zeros(len(time))
    for rank, tone in enumerate(tones):
        sound = sound + np.sin(2 * pi * tone * (time + glide * time**2)) / (1 + rank)
    return _faded(sound * np.exp(-time / decay))


def _crash() -> Array:
    """A thud, crumpling metal and then falling glass, compressed so that it is loud without a higher peak."""
    time = np.arange(LOOP_SAMPLES) / RATE
    crumple = (
        np.maximum(noise(LOOP_SAMPLES, 38.0, 0.9, 12), 0.0) ** 2
        * noise(LOOP_SAMPLES, 1100.0, 1.3, 13)
        * np.exp(-time / 0.2)
    )
    panels = _strike_sound(LOOP_SAMPLES / RATE, 0.15, (58.0, 131.0, 287.0, 463.0, 811.0), 420.0, -0.25)
    glass = (
        np.maximum(noise(LOOP_SAMPLES, 24.0, 0.8, 14) - 0.9, 0.0)
        * noise(LOOP_SAMPLES, 6200.0, 0.4, 15)
        * np.exp(-time / 0.3)
    )
    return np.asarray(np.tanh(1.9 * panels + 1.1 * crumple + 0.5 * glass))


def _scattered_strikes(
    seconds: float, count: int, pitches: tuple[float, float], decay: float, hiss: float, seed: int
) -> Array:
    """Pieces that land one after another, ever more softly. Each rings at a pitch in that range of Hz."""
    chance = np.random.default_rng(seed)
    sound = np.zeros(round(seconds * RATE))
    for share in np.linspace(0.0, 1.0, count) ** 1.6:
        pitch = chance.uniform(*pitches)
        # The overtones of a plate are not whole multiples of its pitch.
        strike = _strike_sound(6.0 * decay, decay, (pitch, 1.59 * pitch, 2.14 * pitch), hiss)
        start = round(share * (len(sound) - len(strike)))
        sound[start : start + len(strike)] += strike * chance.uniform(0.5, 1.0) * np.exp(-2.2 * share)
    return sound


def _jingle(notes: tuple[float, ...], note_seconds: float) -> Array:
    starts = [round(index * note_seconds * RATE) for index in range(len(notes))]
    strikes = [_strike_sound(0.6, 0.17, (note, 2 * note)) for note in notes]
    placed = [np.pad(strike, (start, starts[-1] - start)) for strike, start in zip(strikes, starts, strict=True)]
    return np.asarray(np.sum(placed, axis=0))


def one_shots() -> dict[str, Array]:
    crash = _crash()
    blow_off = _strike_sound(0.45, 0.13, (), 3800.0)
    sounds = {
        "impact": _strike_sound(0.5, 0.09, (75.0, 167.0, 391.0, 823.0), 500.0, -0.7),
        "crash": crash,
        "crash echo": in_a_tunnel(np.pad(crash, (0, LOOP_SAMPLES))),
        "glass": _scattered_strikes(0.9, 22, (2300.0, 4600.0), 0.022, 6000.0, 16),
        "clatter": _scattered_strikes(1.1, 7, (190.0, 520.0), 0.035, 1400.0, 17),
        "shift": _strike_sound(0.14, 0.03, (110.0,), 900.0),
        "blow-off": blow_off * (1.0 + 0.7 * np.sin(2 * pi * 21.0 * np.arange(len(blow_off)) / RATE)),
        **{
            f"pop {n}": np.tanh(2.5 * _strike_sound(0.16, 0.014 + 0.006 * n, (150.0 - 35 * n,), 1500.0 - 400 * n))
            for n in range(POP_VARIANTS)
        },
        "count": _strike_sound(0.3, 0.2, (523.3, 1046.5)),
        "go": _strike_sound(0.8, 0.35, (1046.5, 1568.0)),
        "lap": _jingle((784.0, 1046.5), 0.1),
        "record": _jingle((523.3, 659.3, 784.0, 1046.5), 0.1),
        "doorbell": _jingle((1318.5, 1046.5), 0.24),
        "time up": _jingle((523.3, 392.0, 261.6), 0.16),
        "move": _strike_sound(0.06, 0.015, (880.0,)),
        "accept": _strike_sound(0.16, 0.05, (660.0, 1320.0), glide=2.0),
        "back": _strike_sound(0.16, 0.05, (520.0,), glide=-1.5),
    }
    return {name: normalised(_faded(sound)) for name, sound in sounds.items()}
