import numpy as np
import pytest

from game.audio import synth

ENGINES = {
    f"{cylinders} cylinders, {loaded}": synth.engine(cylinders, 3000, loaded)[0]
    for cylinders in (2, 5, 8, 12)
    for loaded in (True, False)
}
LOOPS, ONE_SHOTS = synth.loops() | ENGINES, synth.one_shots()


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


@pytest.mark.parametrize("cylinders", [4, 5, 10])
def test_an_engine_sings_at_its_firing_rate(cylinders):
    wave, rpm = synth.engine(cylinders, 3000, True)
    loudest = np.abs(np.fft.rfft(wave)).argmax() * synth.RATE / len(wave)
    assert rpm == pytest.approx(3000, rel=0.03) and loudest == pytest.approx(rpm / 120 * cylinders)
