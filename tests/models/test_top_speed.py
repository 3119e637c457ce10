from dataclasses import replace
from unittest.mock import Mock

import pytest

from benchmarks.manoeuvres import KMH, acceleration, drive, flat, hold
from game.ui.cards import draw_car_card
from models.cars.top_speed import top_speed
from tests.helpers import ROOT, SOME_CARS, car


@pytest.mark.parametrize("name", SOME_CARS)
def test_the_card_the_manual_and_a_real_run_give_one_figure(name):
    _, driven = acceleration(car(name).settings)
    assert top_speed(car(name).settings) == pytest.approx(driven, abs=0.2 * KMH)
    figure = f"{driven / KMH:.0f} km/h"
    pen = Mock()
    draw_car_card(pen, car(name), miles=False)
    assert figure in [call.args[0] for call in pen.text.call_args_list]
    manual = (ROOT / "docs" / "cars.md").read_text(encoding="utf-8").splitlines()
    assert f"| {figure} |" in next(line for line in manual if line.startswith(f"| `{name}` |"))


@pytest.mark.parametrize(
    "change",
    [{"gear_ratios": (12.0, 8.0)}, {"drag": 2.4}, {"drag": 2.4, "grip": 0.5, "front_drive": 1.0}],
    ids=["the rev limit", "a gear that it never leaves", "grip"],
)
def test_it_holds_whatever_limits_the_car(change):
    settings = replace(car("muscle").settings, **change)
    driven = drive(flat(settings), hold(throttle=1), 50.0, speed=0.85 * top_speed(settings)).speed.max()
    assert top_speed(settings) == pytest.approx(driven, rel=0.005)
