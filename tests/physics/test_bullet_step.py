import sys
import threading
import time
from contextlib import closing

import pytest

from input.controls import Controls
from physics import bullet_step
from physics.settings import Prop, Scene
from physics.simulation import Simulation, make_exchange


def crates(count):
    return Scene(
        props=[
            Prop("crate", 1.0, 9.0, (index % 6 - 2.5, 6.0 + index // 36, index // 6 % 6 + 0.5))
            for index in range(count)
        ]
    )


def test_the_wheel_has_the_symbol():
    assert (sys.maxsize > 2**32) == bullet_step.RELEASES_GIL


def test_without_the_symbol_it_is_do_physics_itself(tmp_path):
    (tmp_path / "libpandabullet.so").write_text("not a library")
    assert bullet_step.find_step(tmp_path) is bullet_step.step_holding_gil


def test_it_matches_do_physics_bit_for_bit():
    scene, runs = crates(36), []
    for step in (bullet_step.step, bullet_step.step_holding_gil):
        state, run = make_exchange(scene).state.back, []
        with closing(Simulation(scene, step=step)) as simulation:
            for _ in range(700):
                simulation.tick([Controls(throttle=1, steer=0.1)])
                simulation.write(state)
                run.append(state.tobytes())
        assert state["prop_moves"] > 100
        runs.append(run)
    assert runs[0] == runs[1]


@pytest.mark.parametrize("step", [bullet_step.step, bullet_step.step_holding_gil], ids=["shipped", "do_physics"])
def test_another_thread_runs_during_one_long_step_only_if_the_gil_is_released(step):
    counted, during, done = [0], [], threading.Event()

    def count():
        while not done.is_set():
            counted[0] += 1
            time.sleep(0.0001)

    def watched(world, dt):
        before = counted[0]
        step(world, dt)
        during.append(counted[0] - before)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(30.0)  # so that the GIL changes hands only when it is given up
    other = threading.Thread(target=count)
    other.start()
    try:
        with closing(Simulation(crates(1500), step=watched)) as simulation:
            simulation.keep_props_awake()
            for _ in range(5):
                simulation.tick([Controls()])
    finally:
        done.set()
        other.join()
        sys.setswitchinterval(interval)
    assert (max(during) > 0) == (step is not bullet_step.step_holding_gil)
