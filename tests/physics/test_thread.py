import math
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from input.controls import Controls
from physics import thread
from physics.settings import DT, TICK_RATE, Prop, Scene
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_cars
from physics.thread import PhysicsError, PhysicsThread
from tests.helpers import run_python, wait_for

SCENE = Scene(props=[Prop("crate", 1.0, 9.0, (x, 4.0, z + 0.5)) for x in (-1, 0, 1) for z in range(3)], stunts=True)


class Logged(Simulation):
    def __init__(self, log):
        super().__init__(SCENE)
        self.log = log

    def advance(self, controls):
        super().advance(controls)
        self.log.append([controls.copy(), None])

    def write(self, state):
        super().write(state)
        if self.ticks:
            self.log[-1][1] = state.tobytes()


def physics(build=lambda: Simulation(SCENE), rate=TICK_RATE):
    return PhysicsThread(build, make_exchange(SCENE), rate)


def latest(running):
    state = running.exchange.state.new_copy()
    running.exchange.state.read(state)
    return state


def ticks(running):
    return int(latest(running)["tick"])


def send(running, controls):
    running.exchange.controls.back[0] = controls
    running.exchange.controls.publish(time.perf_counter())


def test_a_threaded_run_equals_an_unthreaded_one_on_every_tick(monkeypatch):
    monkeypatch.setattr(thread, "MAX_SKIPPED_WRITES", 0)
    log, rng = [], np.random.default_rng(0)
    with physics(lambda: Logged(log), 4 * TICK_RATE) as running:
        while len(log) < 900:
            send(running, Controls(1.0, 0.0, rng.uniform(-1, 1), jumps=len(log) // 700))
            running.run_for(0.008)  # so that it is held now and then
            time.sleep(rng.uniform(0, 0.01))
    state = make_exchange(SCENE).state.back
    with closing(Simulation(SCENE)) as alone:
        alone.write(state)
        for controls, published in log:
            alone.advance(controls)
            alone.write(state)
            assert state.tobytes() == published
    assert state["prop_moves"] > 0 and len({controls[0, 2] for controls, _ in log}) > 5


def test_no_tap_is_lost_however_quickly_they_come():
    with physics() as running:
        for count in range(1, 61):
            send(running, Controls(resets=count))
        sent_at = ticks(running)
        wait_for(lambda: ticks(running) > sent_at + 70)
    assert blend_cars(latest(running), 1.0)[0].teleports == 1 + 60


def test_published_controls_are_acted_on_by_the_next_tick():
    log = []
    with physics(lambda: Logged(log)) as running:
        for throttle in (0.2, 0.4, 0.6):
            send(running, Controls(throttle))
            under_way = len(log)  # this one may have read its controls already
            wait_for(lambda: len(log) > under_way + 1)  # noqa: B023
            assert log[under_way + 1][0][0, 0] == throttle


def assert_keeps_its_rate(main_thread_does):
    """A busy machine spoils some half-seconds, but a thread that is too slow has no good one."""
    rates = []
    with physics() as running:
        wait_for(lambda: ticks(running))
        while len(rates) < 30 and max(rates, default=0) < 0.75 * TICK_RATE:
            started, before = time.perf_counter(), ticks(running)
            main_thread_does(0.5)
            rates.append((ticks(running) - before) / (time.perf_counter() - started))
    assert max(rates) >= 0.75 * TICK_RATE


def spin(seconds):
    """Never blocks, so never offers the GIL."""
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        pass


def test_ticks_go_on_while_the_main_thread_sleeps():
    assert_keeps_its_rate(time.sleep)


def test_ticks_go_on_while_the_main_thread_spins():
    assert_keeps_its_rate(spin)


def test_pause_holds_time_and_resume_carries_on():
    with physics() as running:
        wait_for(lambda: ticks(running) > 5)
        running.pause()
        paused_at = ticks(running)
        time.sleep(0.2)
        assert ticks(running) <= paused_at + 1
        running.resume()
        wait_for(lambda: ticks(running) > paused_at + 5)


class FakeTime:
    """Time passes only in sleeps and ticks, so the pacing can be checked exactly."""

    def __init__(self, monkeypatch, costs):
        self.now, self.costs, self.starts, self.finished = 0.0, list(costs), [], threading.Event()
        monkeypatch.setattr(thread, "time", self)
        self.running = physics(lambda: self)
        with self.running:
            assert self.finished.wait(20)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 0.0007  # always a little long

    def advance(self, controls):
        if self.costs:
            self.starts.append(self.now)
            self.now += self.costs.pop(0)
        else:
            self.finished.set()

    def write(self, state):
        pass

    def close(self):
        pass


def test_oversleeping_does_not_lower_the_rate(monkeypatch):
    starts = FakeTime(monkeypatch, [0.001] * 2401).starts
    assert starts[-1] - starts[0] == pytest.approx(10.0, abs=1e-6)


def test_a_short_stall_is_caught_up(monkeypatch):
    starts = FakeTime(monkeypatch, [0.001, 0.05] + [0.001] * 239).starts
    assert starts[-1] - starts[0] == pytest.approx(1.0, abs=1e-6)


def test_a_minute_suspended_is_not_fast_forwarded(monkeypatch):
    starts = FakeTime(monkeypatch, [0.001, 60.0] + [0.001] * 240).starts
    assert min(np.diff(starts[2:])) >= DT - 1e-9


class Unwatched(FakeTime):
    """The first tick is given half a second, and nobody gives it more until a minute has gone."""

    def __init__(self, monkeypatch):
        self.written = []
        super().__init__(monkeypatch, [0.001] * 241)

    def advance(self, controls):
        if not self.starts:
            self.running.run_for(0.5)
        super().advance(controls)

    def sleep(self, seconds):
        super().sleep(seconds)
        if self.now > 60.0:
            self.running.run_for(0.5)

    def write(self, state):
        self.now += 0.001  # so costly that some ticks go unwritten
        self.written.append((self.now, len(self.starts)))


def test_time_is_held_at_its_deadline_with_the_last_tick_published_and_goes_on_with_no_rush(monkeypatch):
    clock = Unwatched(monkeypatch)
    before, after = [start for start in clock.starts if start < 60], [start for start in clock.starts if start > 60]
    assert len(before) == pytest.approx(0.5 * TICK_RATE, abs=2)
    assert max(tick for when, tick in clock.written if when < 60) == len(before)
    assert after[-1] - after[0] == pytest.approx((len(after) - 1) * DT, abs=0.001)


def test_a_held_thread_can_be_stopped():
    running = physics()
    running.run_for(-1.0)
    with running:
        wait_for(lambda: running.exchange.state.read(running.exchange.state.new_copy()).sequence)
    assert ticks(running) == 0


class SlowToWrite(FakeTime):
    def write(self, state):
        self.now += 0.001
        self.written = [*getattr(self, "written", []), len(self.starts)]


def test_a_state_that_is_costly_to_write_is_written_at_80_hz_and_no_tick_is_lost(monkeypatch):
    clock = SlowToWrite(monkeypatch, [0.001] * 241)
    assert set(np.diff(clock.written[1:80])) == {3}
    assert clock.starts[-1] - clock.starts[0] == pytest.approx(1.0, abs=1e-6)


def test_two_simulations_in_two_threads_do_not_deadlock():
    # In a process of its own: a deadlock would hold the GIL, and nothing here could report it.
    result = run_python("""
from tests.physics.test_thread import *
with physics(rate=1e6) as first, physics(rate=1e6) as second:
    count = 0
    while min(ticks(first), ticks(second)) < 3000:
        count += 1
        send(first, Controls(1.0, resets=count))
        send(second, Controls(1.0, resets=count))
        Simulation(SCENE).close()
print(min(blend_cars(latest(each), 1.0)[0].teleports for each in (first, second)) > 5)
""")
    assert result.stdout.strip() == "True", result.stderr


@pytest.mark.parametrize("failing", ["__init__", "advance", "write"])
def test_an_error_reaches_the_main_thread(failing):
    def fail(*_):
        raise ValueError("broken axle")

    broken = type("Broken", (Simulation,), {failing: fail})
    with pytest.raises(PhysicsError, match="broken axle") as raised, physics(lambda: broken(SCENE)) as running:
        wait_for(running.check)
    assert isinstance(raised.value.__cause__, ValueError)


@pytest.mark.parametrize("paused", [False, True])
def test_shutdown_closes_the_world_on_its_own_thread_and_joins_it(paused):
    closed_on = []

    class Watched(Simulation):
        def close(self):
            closed_on.append(threading.current_thread())
            super().close()

    with pytest.raises(KeyboardInterrupt), physics(lambda: Watched(SCENE)) as running:
        wait_for(lambda: ticks(running))
        if paused:
            running.pause()
        raise KeyboardInterrupt
    running.stop()
    assert [closer.name for closer in closed_on] == ["physics"] and not closed_on[0].is_alive()


def test_nonsense_controls_do_not_reach_bullet():
    with physics() as running:
        send(running, Controls._make([math.nan, math.inf, -math.inf] * 4 + [math.nan]))
        wait_for(lambda: running.check() or ticks(running) > 30)
        assert np.isfinite(blend_cars(latest(running), 1.0)).all()


def test_two_hundred_rebuilds_exit_cleanly():
    result = run_python("""
from tests.physics.test_thread import *
for _ in range(200):
    with physics(rate=1e4) as running:
        send(running, Controls(1.0, doors=1))
        wait_for(lambda: ticks(running) > 3)
""")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
@pytest.mark.soak
def test_memory_stays_flat():
    result = run_python("""
import resource
from tests.physics.test_thread import *
def build():
    simulation = Simulation(SCENE)
    simulation.keep_props_awake()
    return simulation
peaks = []
with physics(build, 1e6) as running:
    send(running, Controls(1.0, steer=1.0))
    for goal in (4000, 24000):
        wait_for(lambda: ticks(running) > goal, 90)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
print(peaks[1] / peaks[0])
""")
    assert float(result.stdout) < 1.03  # a leaked transform for each body and tick would add two thirds


def test_windows_is_asked_for_its_fine_timer_for_as_long_as_the_thread_runs(monkeypatch):
    calls = []
    winmm = SimpleNamespace(timeBeginPeriod=calls.append, timeEndPeriod=lambda period: calls.append(-period))
    monkeypatch.setattr("physics.thread.ctypes", SimpleNamespace(windll=SimpleNamespace(winmm=winmm)))
    monkeypatch.setattr("physics.thread.sys.platform", "win32")

    def fail():
        calls.append("built")
        raise ValueError

    with pytest.raises(PhysicsError), PhysicsThread(fail, None, 240):
        pass
    assert calls == [1, "built", -1]


def test_on_a_schedule_it_waits_for_each_tick_and_makes_up_all_that_it_has_missed():
    cores, allowed = [], [0]

    def build():
        cores.append(Simulation(SCENE))
        return cores[0]

    def schedule():
        return time.perf_counter() - 60.0 if cores[0].ticks < allowed[0] else math.inf

    with PhysicsThread(build, make_exchange(SCENE), 10.0, schedule) as running:
        running.run_for(0.0)
        wait_for(lambda: cores)
        assert cores[0].ticks == 0
        allowed[0] = 600  # a minute's worth, which it would never reach in time at its own rate
        wait_for(lambda: cores[0].ticks == 600)
        wait_for(lambda: ticks(running) == 600)
