"""Builds an engine's note from its firing pulses, sent down an exhaust pipe and heard through its intake too."""

from math import pi
from typing import Literal, NamedTuple

import numpy as np

from models.cars.spec import Car
from models.geometry.mesh import Array

from .waves import LOOP_SAMPLES, RATE, as_loop, filtered, frequencies, in_a_tunnel, noise, resonance

State = Literal["loaded", "overrun", "limiter", "tunnel"]
EXHAUST_SOUND_SPEED = 480.0  # m/s
LIMITER_CUTS = 13  # times that the rev limiter cuts in during one loop, which lasts about a second
TREBLE_CUTOFF = 2.6  # times the intake's frequency
# Which bank each cylinder of a V8 is in, in firing order. The uneven alternation makes its burble.
CROSS_PLANE_BANKS = (0, 1, 0, 0, 1, 0, 1, 1)


class EngineTimbre(NamedTuple):
    cylinders: int
    pipe_length: float  # m of exhaust
    silencer_hz: float  # the resonance that gives the boom
    tailpipe_hz: float  # the resonance that gives the bark
    intake_hz: float
    rasp: float  # how much the pulses are distorted
    roughness: float  # how much one pulse differs from the next
    turbo: float = 0.0  # volume of the turbocharger, from 0 to 1
    whine: float = 0.0  # volume of the gears' whine, from 0 to 1
    pops_per_second: float = 0.0  # from the exhaust, on the overrun


TIMBRES = {
    "hatchback": EngineTimbre(4, 2.3, 170.0, 760.0, 1700.0, 1.0, 0.09, turbo=0.4, pops_per_second=1.0),
    "rally": EngineTimbre(5, 1.7, 140.0, 980.0, 2300.0, 1.7, 0.17, turbo=1.0, whine=0.45, pops_per_second=7.0),
    "muscle": EngineTimbre(8, 3.4, 85.0, 430.0, 1150.0, 1.5, 0.2, pops_per_second=3.5),
    "racer": EngineTimbre(10, 0.8, 380.0, 1750.0, 3400.0, 1.9, 0.06, whine=1.0, pops_per_second=5.0),
    "sports": EngineTimbre(6, 1.2, 240.0, 1250.0, 2700.0, 1.4, 0.07, whine=0.2, pops_per_second=2.5),
    "buggy": EngineTimbre(4, 1.4, 210.0, 1300.0, 2900.0, 2.2, 0.26, pops_per_second=4.0),
    "kart": EngineTimbre(3, 0.6, 460.0, 2100.0, 3000.0, 1.6, 0.14, whine=0.7),
    "pickup": EngineTimbre(6, 4.0, 65.0, 330.0, 1350.0, 1.1, 0.13, turbo=1.0),
}


def timbre_of(car: Car) -> EngineTimbre:
    return TIMBRES[car.body.style]._replace(cylinders=car.cylinders)


def engine_loop(engine: EngineTimbre, rpm: float, state: State) -> tuple[Array, float]:
    """A loop near `rpm`, and the rpm that it really has."""
    cycles = max(
        1, round(rpm / 120.0 * LOOP_SAMPLES / RATE)
    )  # A cycle is two revolutions, in which every cylinder fires once.
    load = 0.25 if state == "overrun" else 1.0
    frequency = frequencies(LOOP_SAMPLES)
    pulses = _pulses(engine, cycles, state)
    # Each pulse becomes a sharp rise and a slower fall, which is sharper under load.
    puffs = filtered(pulses, 1.0 / (1.0 + 1j * frequency / (260.0 + 900.0 * load)))
    # The pipe's open end reflects each pulse, inverted.
    delay = np.exp(-2j * pi * frequency * 2.0 * engine.pipe_length / EXHAUST_SOUND_SPEED)
    pipe = 1.0 / (1.0 + 0.42 * delay / (1.0 + 1j * frequency / 2500.0))
    silencer = 2.0 * resonance(frequency, engine.silencer_hz, 0.9)
    silencer += (0.35 + 0.75 * load) * resonance(frequency, engine.tailpipe_hz, 1.8)
    silencer += 0.9 * load * resonance(frequency, 2.6 * engine.tailpipe_hz, 1.6)
    exhaust = filtered(puffs, pipe * silencer)
    intake_envelope = np.abs(filtered(pulses, 1.0 / (1.0 + 1j * frequency / 220.0)))
    intake = filtered(
        intake_envelope * noise(LOOP_SAMPLES, engine.intake_hz, 1.2, 1), resonance(frequency, engine.intake_hz, 1.3)
    )
    sound = exhaust / exhaust.std() + (0.2 + 0.32 * load) * intake / intake.std()
    # The offset makes the distortion asymmetric, which adds even harmonics.
    sound = np.tanh(0.3 * engine.rasp * (0.5 + 0.5 * load) * sound + 0.15)
    # After distortion the front of each pulse would sound like a tick, so the treble is cut.
    sound = filtered(sound, np.exp(-((frequency / (TREBLE_CUTOFF * engine.intake_hz)) ** 2)))
    if state == "tunnel":
        sound = in_a_tunnel(sound - sound.mean())
        sound = np.tanh(0.45 * sound / sound.std())
    return as_loop(sound), cycles * 120.0 * RATE / LOOP_SAMPLES


def _pulses(engine: EngineTimbre, cycles: int, state: State) -> Array:
    cylinders = engine.cylinders
    count = cycles * cylinders
    rng = np.random.default_rng(cylinders)
    firing = np.arange(count)
    banks = np.array(CROSS_PLANE_BANKS if cylinders == 8 else np.arange(cylinders) % 2)
    # No two cylinders are alike, and one bank's pipe is longer. This makes a V8, or an odd number of cylinders, warble.
    imbalance = 0.3 if cylinders == 8 else 0.2 if cylinders % 2 else 0.07
    strength = (1.0 - imbalance * banks + 0.08 * rng.standard_normal(cylinders))[firing % cylinders]
    lateness = (0.55 * imbalance * banks)[firing % cylinders]
    roughness = engine.roughness * (2.2 if state == "overrun" else 1.0)
    strength = strength * np.abs(1.0 + roughness * rng.standard_normal(count))
    if state == "limiter":
        strength *= np.where(firing / count * LIMITER_CUTS % 1.0 < 0.55, 1.0, 0.08)
    positions = (firing + lateness + 0.1 * roughness * rng.standard_normal(count)) * LOOP_SAMPLES / count
    # A pulse falls between two samples, and is shared between them.
    before, share = np.divmod(positions, 1.0)
    pulses = np.zeros(LOOP_SAMPLES)
    for step, weight in ((0, 1.0 - share), (1, share)):
        np.add.at(pulses, (before.astype(int) + step) % LOOP_SAMPLES, strength * weight)
    return pulses
