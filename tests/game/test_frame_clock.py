"""A stall asks for the pause menu, and a slow computer does not."""

from itertools import accumulate

import pytest

from game.shell.frame_clock import MAX_FRAME_SECONDS, FrameClock

SMOOTH = [1 / 60] * 20


def frames_that_report_a_stall(frame_times, excused_in=None):
    clock = FrameClock(0.0)
    reported = []
    for frame, now in enumerate(accumulate(frame_times)):
        assert clock.tick(now) <= MAX_FRAME_SECONDS
        if clock.stalled:
            reported.append(frame)
        if frame == excused_in:
            clock.expect_long_frames()
    return reported


@pytest.mark.parametrize(("usual", "stall"), [(1 / 60, 2.1), (1 / 3, 2.1), (1.0, 5.0), (1 / 60, 3600.0)])
def test_each_stall_is_reported_once_on_the_frame_after(usual, stall):
    assert frames_that_report_a_stall(([usual] * 20 + [stall]) * 2 + [usual] * 5) == [21, 42]


@pytest.mark.parametrize(
    "frame_times",
    [[0.3] * 50, [1.0, 3.0, 2.0, 5.0] * 10, [*SMOOTH, 1.5] * 5, [0.05, 0.05, 0.9, 0.05, 0.05, 2.5] * 10],
    ids=["software rendering", "very slow", "a shader now and then", "a loaded machine"],
)
def test_a_slow_computer_never_stalls(frame_times):
    assert not frames_that_report_a_stall(frame_times)


@pytest.mark.parametrize(("excused_in", "reported"), [(16, [21]), (17, []), (19, []), (20, [])])
def test_a_new_presets_shaders_may_take_as_long_as_they_like(excused_in, reported):
    assert frames_that_report_a_stall([*SMOOTH, 9.0, *SMOOTH], excused_in) == reported
