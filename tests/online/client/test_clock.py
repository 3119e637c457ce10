import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.online import clocks
from game.online.client.clock import SharedClock
from game.online.protocol.datagrams import NO_LAG, STAMP_BITS, STATE_RATE, Downlink, stamp
from physics.settings import DT

FIVE_DAYS = 2**STAMP_BITS / 10_000  # s, after which a stamp wraps round


class Line:
    """A player's clock reads `shared - offset`."""

    def __init__(self, shared, offset, delay, seed=0):
        self.shared, self.offset, self.delay = shared, offset, delay
        self.random = random.Random(seed)
        self.clock = SharedClock(offset + 0.4)

    def run(self, seconds, drift=0.0, stalled_by=0.0):
        for _ in range(round(seconds * STATE_RATE)):
            self.shared += 1 / STATE_RATE
            self.offset += drift / STATE_RATE
            up, down = (self.delay * self.random.uniform(0.8, 1.2) for _ in range(2))
            lag = (stamp(self.shared) - stamp(self.shared - up - self.offset)) % 2**STAMP_BITS
            if self.random.random() > 0.05:
                downlink = Downlink(0, stamp(self.shared), NO_LAG if self.random.random() < 0.05 else lag, [])
                self.clock.add(downlink, self.shared + down + stalled_by - self.offset)
        return abs(self.clock.offset - self.offset)


@settings(max_examples=25)
@given(
    st.sampled_from([0.0, FIVE_DAYS - 6.0, 30 * FIVE_DAYS]), st.floats(-1e7, 1e7), st.floats(0.0, 0.075),
    st.floats(-1e-4, 1e-4), st.integers(0, 99),
)  # fmt: skip
def test_it_is_within_a_tick_on_a_drifting_clock_and_a_server_of_any_age(shared, offset, delay, drift, seed):
    line = Line(shared, offset, delay, seed)
    assert line.run(2.0, drift) < DT
    assert line.run(12.0, drift) < 0.5 * DT
    assert delay <= line.clock.uplink_seconds + DT <= 1.2 * delay + 2 * DT


def test_datagrams_that_waited_out_a_stall_do_not_move_it():
    line = Line(100.0, 5.0, 0.05)
    line.run(10.0)
    assert line.run(2.0, stalled_by=1.0) < 0.5 * DT


@pytest.mark.parametrize("jump", [-2.0, 2.0])
def test_it_follows_a_clock_that_jumps_within_a_second(jump):
    line = Line(100.0, 5.0, 0.05)
    line.run(10.0)
    line.offset += jump
    assert line.run(1.0) < DT


def test_races_keep_within_a_tick_of_the_server_and_are_back_at_once_after_a_stall():
    ticks_out, recovery = clocks.measure(0.15, seed=0, seconds=1.0)
    assert ticks_out < 1.0
    assert recovery < 0.1
