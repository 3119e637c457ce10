"""A swipe on a trackpad is a few notches, and every notch of a wheel counts."""

from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.shell.scroll import Scroll

UP = "wheel_up"
DOWN = "wheel_down"
FRAME_RATES = [5, 30, 60, 144, 500]


def steady(direction, count, rate, start=0.0):
    return [(start + index / rate, direction) for index in range(count)]


def notches(timed_events, frame_rate, system="darwin"):
    """The notches that `Scroll` gives, up to half a second after the last event."""
    scroll = Scroll(system)
    result = []
    for frame in range(int((timed_events[-1][0] + 0.5) * frame_rate) + 1):
        events = [direction for time, direction in timed_events if int(time * frame_rate) == frame]
        result += scroll.notches(events, 1 / frame_rate)
    return result


@pytest.mark.parametrize("system", ["darwin", "win32"])
@pytest.mark.parametrize("frame_rate", FRAME_RATES)
@pytest.mark.parametrize(("count", "rate", "max_notches"), [(240, 120, 10), (120, 60, 12), (40, 120, 5), (20, 60, 7)])
def test_a_swipe_is_a_few_notches(count, rate, max_notches, frame_rate, system):
    result = notches(steady(UP, count, rate), frame_rate, system)
    assert set(result) == {UP} and len(result) <= max_notches


def test_a_swipe_that_turns_back_is_followed():
    result = notches(steady(UP, 120, 120) + steady(DOWN, 120, 120, start=1.0), 60)
    assert result[0] == UP and result[-2:] == [DOWN, DOWN]


@given(st.lists(st.tuples(st.floats(0.034, 0.3), st.sampled_from([UP, DOWN])), min_size=1, max_size=30), st.data())
def test_every_notch_of_a_wheel_counts(turns, data):
    gaps, directions = zip(*turns, strict=True)
    timed_events = list(zip(accumulate(gaps), directions, strict=True))
    assert notches(timed_events, data.draw(st.sampled_from(FRAME_RATES[:4]))) == list(directions)


@pytest.mark.parametrize("frame_rate", FRAME_RATES)
def test_every_notch_of_a_quickly_flicked_wheel_counts(frame_rate):
    flicks = [event for start in (0.0, 0.5, 1.0) for event in steady(UP, 10, 100, start)]
    assert notches(flicks, frame_rate) == [UP] * 30


def test_a_lone_notch_is_not_delayed_even_just_after_a_swipe():
    scroll = Scroll("darwin")
    assert scroll.notches([UP], 1 / 60) == [UP]
    for events in [[UP, UP]] * 30 + [[]] * 12:
        scroll.notches(events, 1 / 60)
    assert scroll.notches([DOWN], 1 / 60) == [DOWN]


def test_on_x11_events_are_whole_notches_already():
    assert notches(steady(UP, 240, 120), 60, "linux") == [UP] * 240
