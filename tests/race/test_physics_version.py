"""A replay can be verified only by the physics that drove it, so no change to a run may pass unseen."""

import pkgutil
from dataclasses import replace

import pytest

from tests import helpers

from .pinned_runs import RUNS, TOLERANCE, worst_difference


@pytest.mark.parametrize("run", RUNS)
def test_the_physics_version_is_raised_when_a_run_changes(run):
    assert worst_difference(run) < TOLERANCE, "raise PHYSICS_VERSION, then run: python -m tests.race.pinned_runs"


@pytest.mark.parametrize(
    ("constant", "run"),
    [
        ("game.race.conditions.SLIPSTREAM_SAVING", "a slipstream"),
        ("game.drivers.traffic.ELBOW_ROOM", "round a stopped car"),
        ("game.drivers.traffic.NOSE_ROOM", "in a queue"),
    ],
)
def test_a_change_of_a_tenth_is_noticed(monkeypatch, constant, run):
    monkeypatch.setattr(constant, 1.1 * pkgutil.resolve_name(constant))
    assert worst_difference(run) > TOLERANCE


@pytest.mark.parametrize(
    ("part", "field", "run"), [("walls", "friction", "into a wall"), ("tyres", "locked_grip", "locked wheels")]
)
def test_a_change_of_a_tenth_in_a_cars_tuning_is_noticed(monkeypatch, part, field, run):
    usual_car = helpers.car

    def retuned_car(name):
        car = usual_car(name)
        tuning = getattr(car.settings, part)
        tuning = replace(tuning, **{field: 1.1 * getattr(tuning, field)})
        return replace(car, settings=replace(car.settings, **{part: tuning}))

    monkeypatch.setattr(helpers, "car", retuned_car)
    assert worst_difference(run) > TOLERANCE
