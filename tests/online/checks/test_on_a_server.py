"""The server acts on the lap checks' verdicts."""

import logging
from contextlib import closing

import pytest

from benchmarks.online.game import SimulatedGame
from benchmarks.online.network import Conditions
from game.drivers.skill import FLAT_OUT
from game.online.protocol.messages import CarChoice, Rules
from tests.helpers import track


@pytest.mark.parametrize("mode", ["race", pytest.param("time-attack", marks=pytest.mark.soak)])
def test_a_cheat_gets_no_time_and_no_points(mode, caplog):
    caplog.set_level(logging.INFO, "tandem.server")
    rules = Rules(mode, laps=1, contact=False)
    with closing(SimulatedGame(rules, (track("tiny").source,), step=0.004, wait_for=2)) as game:
        line = Conditions(delay=0.04, jitter=0.01, loss=0.03)
        _, cheat = (game.add_player(name, line, skill=FLAT_OUT, car=CarChoice("racer")) for name in ("Ada", "Cheat"))
        assert game.run(30.0, until=lambda: cheat.player.race)
        cheat.player.race.racers[0].car.drivetrain.power = 1.03
        assert game.run(60.0, until=lambda: game.results)
    outcomes = [(each.name, each.outcome, bool(each.time), bool(each.points)) for each in game.results[0].results]
    assert outcomes == [("Ada", "finished", True, True), ("Cheat", "refused", False, False)]
    assert "'Cheat' was refused: the car did not move as its controls would" in caplog.text
