"""A replay can be verified only by the physics and the drivers that drove it, so no change may pass unseen."""

import pkgutil
import sys
from dataclasses import replace

import pytest

from game.drivers.computer import ComputerDriver
from game.drivers.version import DRIVERS_VERSION
from game.saves.records import record_key
from tests import helpers
from tools.bake import pinned_runs
from tools.bake.pins import DRIVER_PINS, PHYSICS_PINS, matches


def has_moved(run):
    pins = PHYSICS_PINS if run in PHYSICS_PINS.runs else DRIVER_PINS
    return not matches(pins.runs[run](), pins.pinned()[run])


@pytest.mark.parametrize("run", PHYSICS_PINS.runs)
def test_the_physics_version_is_raised_when_a_car_drives_differently(monkeypatch, run):
    monkeypatch.setattr(ComputerDriver, "think", lambda *_: pytest.fail("this run belongs with the drivers' pins"))
    assert not has_moved(run), "raise PHYSICS_VERSION, then run: python -m tools.bake"


@pytest.mark.parametrize("run", DRIVER_PINS.runs)
def test_the_drivers_version_is_raised_when_the_computer_drives_differently(run):
    assert not has_moved(run), "raise DRIVERS_VERSION, then run: python -m tools.bake"


def test_retuning_a_rival_trips_only_the_drivers_pins_and_keeps_every_record(monkeypatch):
    key = record_key(helpers.track("coast"), helpers.car("hatchback"))
    for constant in ("game.drivers.traffic.SIDE_CLEARANCE", "game.drivers.computer.LANE_SETTLING_RATE"):
        monkeypatch.setattr(constant, 1.1 * pkgutil.resolve_name(constant))
    assert has_moved("round a stopped car")
    assert PHYSICS_PINS.moved(PHYSICS_PINS.drive()) == []

    # The version is raised in every module that has imported it, as an edit to its file would.
    for name, module in list(sys.modules.items()):
        if name.startswith("game.") and hasattr(module, "DRIVERS_VERSION"):
            monkeypatch.setattr(module, "DRIVERS_VERSION", DRIVERS_VERSION + 1)
    assert record_key(helpers.track("coast"), helpers.car("hatchback")) == key


@pytest.mark.parametrize(
    ("constant", "run"),
    [
        ("game.race.conditions.SLIPSTREAM_SAVING", "a slipstream, unsteered"),
        ("game.race.conditions.BOOST_ACCELERATION", "a boost pad, and a gap, unsteered"),
        ("game.drivers.traffic.SIDE_CLEARANCE", "round a stopped car"),
        ("game.drivers.traffic.FOLLOWING_GAP", "in a queue"),
    ],
)
def test_a_change_of_a_tenth_is_noticed(monkeypatch, constant, run):
    monkeypatch.setattr(constant, 1.1 * pkgutil.resolve_name(constant))
    assert has_moved(run)


@pytest.mark.parametrize(
    ("part", "field", "run"), [("walls", "friction", "into a wall"), ("tyres", "locked_grip", "locked wheels")]
)
def test_a_change_of_a_tenth_in_a_cars_tuning_is_noticed(monkeypatch, part, field, run):
    def retuned_car(name):
        car = helpers.car(name)
        tuning = getattr(car.settings, part)
        tuning = replace(tuning, **{field: 1.1 * getattr(tuning, field)})
        return replace(car, settings=replace(car.settings, **{part: tuning}))

    monkeypatch.setattr(pinned_runs, "load_car", retuned_car)
    assert has_moved(run)
