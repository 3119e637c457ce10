from math import tan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from input.controls import Assists, Controls, PressCounter
from input.steering import SteeringSettings, advance

CAR = SteeringSettings(wheelbase=2.5, track=1.5, cornering=11.0, margin=0.045)
angles = st.floats(-0.6, 0.6)
requests = st.floats(-1, 1)
locks = st.floats(0.03, 0.6)


def test_at_rest_it_turns_and_returns_at_the_stated_rate():
    assert CAR.lock(0.0) == 0.6
    assert advance(0.0, 1.0, 0.2) == pytest.approx(0.3) and advance(0.0, -1.0, 9.0) == -0.6
    assert advance(0.6, 0.0, 0.2) == pytest.approx(0.3) and advance(0.6, 0.0, 0.41) == 0.0


@given(angles, requests, locks, st.floats(-1, 1), st.lists(st.floats(0, 0.2), max_size=30))
def test_the_result_does_not_depend_on_how_time_is_sliced(start, request, lock, slide, slices):
    angle = start
    for dt in slices:
        before, angle = angle, advance(angle, request, dt, lock, slide)
        assert abs(angle) <= 0.6 and abs(angle - before) <= 1.5 * dt + 1e-12
    assert angle == pytest.approx(advance(start, request, sum(slices), lock, slide), abs=1e-9)


def test_lock_and_turn_in_shrink_together_but_return_and_counter_steer_do_not():
    lock = CAR.lock(40.0)
    assert lock < 0.5 * CAR.lock(15.0) < 0.15
    assert advance(0.0, 1.0, 0.2, lock) == pytest.approx(0.5 * lock)
    assert advance(lock, -1.0, 0.02, lock) == pytest.approx(lock - 0.03)
    assert advance(0.0, 1.0, 0.2, lock, slide=0.4) == pytest.approx(0.3)


@given(angles, requests, locks)
def test_a_stick_settles_on_its_share_of_the_lock(start, request, lock):
    assert advance(start, request, 2.0, lock) == request * lock


@given(st.floats(0.01, 0.48))
def test_both_wheels_circle_one_point(angle):
    left, right = CAR.wheel_angles(angle)
    assert 2.5 / tan(right) - 2.5 / tan(left) == pytest.approx(1.5)
    assert CAR.wheel_angles(-angle) == (-right, -left)


@given(st.floats(-9, 9))
def test_the_clamp_covers_each_wheel(angle):
    assert max(map(abs, CAR.wheel_angles(angle))) <= 0.6


@given(st.lists(st.floats(), min_size=7, max_size=7))
def test_sanitised_controls_are_in_range_and_stay_as_they_are(values):
    clean = Controls(*values).sanitised()
    assert 0 <= clean.throttle <= 1 and -1 <= clean.steer <= 1 and clean.sanitised() == clean


@given(st.builds(Assists, *[st.booleans()] * len(Assists._fields)))
def test_assist_switches_survive_the_trip(assists):
    assert Assists.without(assists.off_bits) == assists


def test_presses_come_out_once_each():
    counter, controls = PressCounter(), Controls(resets=2, doors=1)
    assert [counter.take(controls) for _ in range(3)] == [["resets", "doors"], ["resets"], []]
