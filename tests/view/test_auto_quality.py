from collections import Counter
from math import ceil

import pytest

from game.view.rendering.auto_quality import AutoQuality

# The seconds that a frame costs at each preset, on three machines.
FAST = {"ultra": 0.005, "high": 0.004, "medium": 0.003, "low": 0.002}
MIDDLING = {"ultra": 0.05, "high": 0.03, "medium": 0.014, "low": 0.008}
SLOW = {"ultra": 0.2, "high": 0.09, "medium": 0.028, "low": 0.012}


def drive(auto, costs, seconds, hz=60, cap=0):
    """The seconds spent on each preset, under vsync."""
    spent = Counter()
    while spent.total() < seconds:
        frame = ceil(costs[auto.quality.name] * (cap or hz)) / (cap or hz)
        spent[auto.quality.name] += frame
        auto.note_frame(frame, cap)
    return spent


@pytest.mark.parametrize(
    ("renderer", "costs", "settled"),
    [
        ("llvmpipe (LLVM 15)", FAST, "low"),
        ("Radeon", FAST, "ultra"),
        ("GeForce", FAST | {"ultra": 0.04}, "high"),
        ("Iris", MIDDLING, "medium"),
        ("HD 3000", SLOW, "low"),
    ],
)
def test_it_settles_on_what_the_machine_holds_and_seldom_tries_more(renderer, costs, settled):
    assert drive(AutoQuality(renderer, 1 / 60), costs, 600)[settled] > 580


def test_a_card_that_is_slow_even_on_low_stays_there():
    assert drive(AutoQuality("GMA", 1 / 60), {"high": 0.2, "medium": 0.07, "low": 0.03}, 100)["low"] > 90


@pytest.mark.parametrize(("hz", "cap"), [(30, 0), (24, 0), (60, 30)])
def test_a_slow_display_or_a_frame_cap_is_not_a_slow_card(hz, cap):
    assert set(drive(AutoQuality("Radeon", 1 / hz), FAST, 100, hz, cap)) == {"high", "ultra"}


def test_a_slow_card_on_a_slow_display_still_steps_down():
    assert drive(AutoQuality("HD 3000", 1 / 30), SLOW, 100, 30)["medium"] > 85


def test_moving_between_displays_is_found_out():
    auto = AutoQuality("Radeon", 1 / 60)
    spent = drive(auto, FAST, 100, 30)
    assert spent["high"] + spent["ultra"] > 93
    drive(auto, FAST, 5, 60)
    assert drive(auto, MIDDLING, 100, 60)["medium"] > 85


def test_it_steps_back_up_when_there_is_room():
    auto = AutoQuality("Radeon", 1 / 60)
    drive(auto, SLOW, 10)
    assert auto.quality.name == "low"
    drive(auto, FAST, 40)
    assert auto.quality.name == "high"


def test_stalls_and_short_glimpses_count_for_nothing():
    auto = AutoQuality("Radeon", 1 / 60)
    for _ in range(20):
        drive(auto, SLOW, 1.5)
        auto.discard_frames()
    for _ in range(20):
        auto.note_frame(0.5, 0)
        drive(auto, FAST, 1)
        assert auto.quality.name in ("high", "ultra")
