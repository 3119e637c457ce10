"""The server acts on the lap checks' verdicts."""

import logging
from contextlib import closing

import pytest

from benchmarks.online.game import SimulatedGame
from benchmarks.online.network import Conditions
from game.drivers.skill import FLAT_OUT
from game.online.checks.schedule import CheckSchedule
from game.online.protocol.messages import CarChoice, Rules
from game.online.server.rounds import VERDICT_SECONDS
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


def test_a_server_that_is_too_busy_to_check_a_lap_waits_rather_than_refusing_it(monkeypatch):
    rules = Rules(laps=1)
    with closing(SimulatedGame(rules, (track("tiny").source,), step=0.01)) as game:
        with monkeypatch.context() as busy:
            busy.setattr(CheckSchedule, "work", lambda *_: False)
            ada = game.add_player("Ada", skill=FLAT_OUT, car=CarChoice("racer")).player
            assert game.run(60.0, until=lambda: ada.race and ada.race.racers[0].finish)
            assert not game.run(VERDICT_SECONDS + 1.0, until=lambda: game.results)
        assert game.run(5.0, until=lambda: game.results)
    assert [each.outcome for each in game.results[0].results] == ["finished"]


def test_a_server_that_never_has_time_to_spare_still_checks_the_laps_once_the_driving_is_over(monkeypatch):
    work = CheckSchedule.work
    monkeypatch.setattr(CheckSchedule, "work", lambda schedule, now, _: work(schedule, now, free_seconds=0.0))
    with closing(SimulatedGame(Rules(laps=1), (track("tiny").source,), step=0.01)) as game:
        game.add_player("Ada", skill=FLAT_OUT, car=CarChoice("racer"))
        assert game.run(60.0, until=lambda: game.results)
    assert [each.outcome for each in game.results[0].results] == ["finished"]
