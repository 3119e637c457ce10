"""Tests the sounds by their spectra and levels."""

from collections import defaultdict
from functools import cache
from itertools import combinations
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from game.audio import effects
from game.audio.engine_notes import LIMITER_CUTS, TIMBRES, engine_loop
from game.audio.own_car import ChassisSounds, EngineSound
from game.audio.waves import RATE, frequencies, in_a_tunnel
from physics.settings import GRAVITY
from physics.snapshot import CarState
from tests import helpers
from tests.view.test_camera import STILL

engine = cache(lambda style, state, rpm=4000: engine_loop(TIMBRES[style], rpm, state))
ENGINES = {
    f"{style} {state}": engine(style, state)[0] for style in TIMBRES for state in ("loaded", "overrun", "tunnel")
}
LOOPS = effects.loops() | ENGINES
ONE_SHOTS = effects.one_shots()


def power(sound):
    return np.abs(np.fft.rfft(sound)) ** 2


def octaves(sound):
    """The share of the sound's energy in each octave, from 63 Hz."""
    return np.histogram(frequencies(len(sound)), 62.5 * 2 ** np.arange(9), weights=power(sound))[0] / power(sound).sum()


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_has_no_click_at_its_start_or_its_seam(name):
    wave = LOOPS[name]
    kinks = np.abs(np.diff(np.concatenate([wave[-2:], wave]), 2))
    assert kinks[:2].max() <= np.percentile(kinks[2:], 99.9) and 0.5 < np.abs(wave).max() < 1
    assert abs(wave[0]) < 0.01


@pytest.mark.parametrize("name", ONE_SHOTS)
def test_a_one_shot_starts_and_ends_in_silence(name):
    wave = ONE_SHOTS[name]
    assert abs(wave[0]) < 1e-6 and abs(wave[-1]) < 1e-6 and 0.5 < np.abs(wave).max() < 1


@pytest.mark.parametrize("style", TIMBRES)
def test_an_engine_sings_at_its_firing_rate_and_barks_under_load(style):
    wave, rpm = engine(style, "loaded")
    cylinders = TIMBRES[style].cylinders
    order = power(wave).argmax() * RATE / len(wave) / (rpm / 120 * cylinders)
    assert rpm == pytest.approx(4000, rel=0.03) and order == pytest.approx(round(order)) and order >= 1
    assert octaves(wave)[4:].sum() > max(0.2, octaves(engine(style, "overrun")[0])[4:].sum())


def test_no_two_engines_are_alike_at_the_same_revs():
    for first, second in combinations(TIMBRES, 2):
        assert np.abs(octaves(ENGINES[f"{first} loaded"]) - octaves(ENGINES[f"{second} loaded"])).sum() > 0.25


def test_the_limiter_stutters():
    assert power(np.abs(engine("muscle", "limiter")[0]))[1:40].argmax() + 1 == LIMITER_CUTS


def test_a_tunnel_rings_on_after_a_click():
    ring = in_a_tunnel(np.eye(1, RATE)[0])
    assert (ring[RATE // 4 :] ** 2).sum() > 0.05 * (ring**2).sum()


class FakeMixer:
    """Stands in for the mixer, and keeps each voice's loudness as an RMS."""

    engine_volume = 1.0

    def __init__(self):
        self.levels = {}
        self.played = defaultdict(float)

    def _voice(self, key, sound):
        return SimpleNamespace(set=lambda volume, rate=1.0: self.levels.update({key: volume * sound.std()}))

    def engine(self, timbre, rpm, state):
        sound, real_rpm = engine_loop(timbre, rpm, state)
        return self._voice((rpm, state), sound), real_rpm

    def loop(self, name):
        return self._voice(name, LOOPS[name])

    def play(self, name, strength, of_engine=False):
        self.played[name.split()[0]] += strength

    @property
    def decibels(self):
        return 10 * np.log10(sum(level**2 for level in self.levels.values()))


def test_lifting_is_quieter_and_brings_pops_and_a_blow_off_and_a_tunnel_is_louder():
    mixer = FakeMixer()
    pulling = STILL._replace(rpm=6000, throttle=1.0, speed=30.0)
    engine_sound = EngineSound(mixer, helpers.car("rally"), tunnels=True)
    heard = []
    for state, in_tunnel in ((pulling, True), (pulling, False), (pulling._replace(throttle=0.0), False)):
        assert not mixer.played
        for _ in range(60):
            engine_sound.update(state, 1.0, 1 / 60, 1.0, in_tunnel)
        heard.append(mixer.decibels)
    assert (np.diff(heard) < -3).all() and set(mixer.played) == {"pop", "blow-off"}


def test_tyres_scrub_louder_as_they_near_their_limit_before_they_slide():
    car = helpers.car("hatchback").settings
    scrubs = []
    for share in (0.3, 0.65, 0.85):
        chassis = ChassisSounds(FakeMixer(), car)
        for frame in range(60):
            cornering = STILL._replace(speed=25.0, vx=share * car.grip * GRAVITY * frame / 60)
            levels = chassis.levels(cornering, 0.0, 1 / 60, False)
        scrubs.append(levels["scrub"])
        assert levels["squeal"] == 0
    assert 0 == scrubs[0] < scrubs[1] < 0.3 * scrubs[2]


def test_a_crash_that_begins_as_a_touch_is_heard_once():
    mixer = Mock()
    still = CarState._make([0.0] * len(CarState._fields))
    chassis = ChassisSounds(mixer, helpers.car("hatchback").settings)
    for impacts, lost in ((0, 0.0), (1, 0.8), (1, 12.0), (1, 14.0)):
        chassis.levels(still._replace(impacts=impacts, impact_speed=lost), 0.0, 0.02, False)
    assert [call.args[0] for call in mixer.play.call_args_list] == ["impact", "crash"]
