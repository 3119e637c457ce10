"""Builds an engine's note from its firing pulses, sent down an exhaust pipe and heard through its intake too."""

from math import pi
from typing import Literal, NamedTuple

import numpy as np

from models.cars.spec import Car
from models.geometry.mesh import Array

from .waves import LOOP, RATE, as_loop, filtered, frequencies, in_a_tunnel, noise, resonance

State = Literal["loaded", "overrun", "limiter", "tunnel"]
SOUND_IN_EXHAUST = 480.0  # m/s
LIMITER_CUTS = 13  # in a loop, which is about a second
BRIGHTEST = 2.6  # times the pitch of the intake, past which little is left
CROSS_PLANE = (0, 1, 0, 0, 1, 0, 1, 1)  # the bank that fires next, in a V8: its uneven turns are the burble


class Character(NamedTuple):
    cylinders: int
    pipe: float  # m of exhaust
    boom: float  # Hz of its silencer
    bark: float  # Hz of its tailpipe
    intake: float  # Hz
    rasp: float  # how hard the pulses are driven
    roughness: float  # how much one pulse differs from the next
    turbo: float = 0.0  # how much of each is heard
    whine: float = 0.0
    pops: float = 0.0  # a second, on the overrun


CHARACTERS = {
    "hatchback": Character(4, 2.3, 170.0, 760.0, 1700.0, 1.0, 0.09, turbo=0.4, pops=1.0),
    "rally": Character(5, 1.7, 140.0, 980.0, 2300.0, 1.7, 0.17, turbo=1.0, whine=0.45, pops=7.0),
    "muscle": Character(8, 3.4, 85.0, 430.0, 1150.0, 1.5, 0.2, pops=3.5),
    "racer": Character(10, 0.8, 380.0, 1750.0, 3400.0, 1.9, 0.06, whine=1.0, pops=5.0),
    "sports": Character(6, 1.2, 240.0, 1250.0, 2700.0, 1.4, 0.07, whine=0.2, pops=2.5),
    "buggy": Character(4, 1.4, 210.0, 1300.0, 2900.0, 2.2, 0.26, pops=4.0),
    "kart": Character(3, 0.6, 460.0, 2100.0, 3000.0, 1.6, 0.14, whine=0.7),
    "pickup": Character(6, 4.0, 65.0, 330.0, 1350.0, 1.1, 0.13, turbo=1.0),
}


def character_of(car: Car) -> Character:
    return CHARACTERS[car.body.style]._replace(cylinders=car.cylinders)


def engine_loop(engine: Character, rpm: float, state: State) -> tuple[Array, float]:
    """A loop near `rpm`, and the rpm that it really has."""
    cycles = max(1, round(rpm / 120.0 * LOOP / RATE))  # of two turns, in which every cylinder fires once
    load, frequency = 0.25 if state == "overrun" else 1.0, frequencies(LOOP)
    pulses = _pulses(engine, cycles, state)
    # Each is a sharp rise and a slower fall. Under load it is sharper.
    puffs = filtered(pulses, 1.0 / (1.0 + 1j * frequency / (260.0 + 900.0 * load)))
    delay = np.exp(-2j * pi * frequency * 2.0 * engine.pipe / SOUND_IN_EXHAUST)
    pipe = 1.0 / (1.0 + 0.42 * delay / (1.0 + 1j * frequency / 2500.0))  # an open end sends each back upside down
    silencer = 2.0 * resonance(frequency, engine.boom, 0.9) + (0.35 + 0.75 * load) * resonance(
        frequency, engine.bark, 1.8
    )
    silencer += 0.9 * load * resonance(frequency, 2.6 * engine.bark, 1.6)
    exhaust = filtered(puffs, pipe * silencer)
    gulps = np.abs(filtered(pulses, 1.0 / (1.0 + 1j * frequency / 220.0)))
    intake = filtered(gulps * noise(LOOP, engine.intake, 1.2, 1), resonance(frequency, engine.intake, 1.3))
    sound = exhaust / exhaust.std() + (0.2 + 0.32 * load) * intake / intake.std()
    sound = np.tanh(0.3 * engine.rasp * (0.5 + 0.5 * load) * sound + 0.15)  # off centre, for even harmonics too
    # Driven that hard, a pulse's front would be a tick.
    sound = filtered(sound, np.exp(-((frequency / (BRIGHTEST * engine.intake)) ** 2)))
    if state == "tunnel":
        sound = in_a_tunnel(sound - sound.mean())
        sound = np.tanh(0.45 * sound / sound.std())
    return as_loop(sound), cycles * 120.0 * RATE / LOOP


def _pulses(engine: Character, cycles: int, state: State) -> Array:
    cylinders, count = engine.cylinders, cycles * engine.cylinders
    own, firing = np.random.default_rng(cylinders), np.arange(count)
    banks = np.array(CROSS_PLANE if cylinders == 8 else np.arange(cylinders) % 2)
    # No two cylinders are alike, and one bank's pipe is longer. An odd number warbles for the same reason.
    lopsided = 0.3 if cylinders == 8 else 0.2 if cylinders % 2 else 0.07
    strength = (1.0 - lopsided * banks + 0.08 * own.standard_normal(cylinders))[firing % cylinders]
    lateness = (0.55 * lopsided * banks)[firing % cylinders]
    roughness = engine.roughness * (2.2 if state == "overrun" else 1.0)
    strength = strength * np.abs(1.0 + roughness * own.standard_normal(count))
    if state == "limiter":
        strength *= np.where(firing / count * LIMITER_CUTS % 1.0 < 0.55, 1.0, 0.08)
    before, share = np.divmod((firing + lateness + 0.1 * roughness * own.standard_normal(count)) * LOOP / count, 1.0)
    pulses = np.zeros(LOOP)
    for step, weight in ((0, 1.0 - share), (1, share)):
        np.add.at(pulses, (before.astype(int) + step) % LOOP, strength * weight)
    return pulses
