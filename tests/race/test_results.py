from contextlib import closing
from dataclasses import replace

import pytest

from game.drivers.skill import Skill
from game.race.race import Race
from game.race.racer import RacerState, standings
from game.session.result import classify
from game.session.session import Snapshot
from tests.helpers import drive_until, race_config


def snapshot_of(race):
    racers = [racer.state() for racer in race.racers.values()]
    return Snapshot(race.time, race.config.entrants, [], racers, standings(racers))


def test_a_dead_heat_is_not_decided_on_the_lap_after():
    orders = [standings([RacerState(500, finish=20.0), RacerState(far, finish=20.0)]) for far in (490, 510)]
    assert orders[0] == orders[1]


def test_cars_still_on_their_way_get_a_time_close_to_their_real_one():
    config = race_config(laps=2)
    steady = [replace(config.entrants[0], grid_slot=slot, skill=Skill(0.9 - 0.15 * slot, 1.0)) for slot in range(4)]
    with closing(Race(replace(config, entrants=steady))) as race:
        drive_until(race, lambda: any(racer.finish for racer in race.racers.values()))
        result = classify(race.config, snapshot_of(race))
        drive_until(race, lambda: all(racer.finish for racer in race.racers.values()))
    times = [placing.time for placing in result]
    assert [placing.estimated for placing in result] == [False, True, True, True] and times == sorted(times)
    assert times == pytest.approx([race.racers[placing.car].finish for placing in result], abs=1.0)


def test_a_penalty_counts_for_a_player_who_has_not_finished():
    config = race_config(skill=None, laps=2)
    config = replace(config, entrants=config.entrants * 2)
    racers = [RacerState(520, penalty=8, setback=200), RacerState(500, number=1)]
    result = classify(config, Snapshot(30.0, config.entrants, [], racers, standings(racers)))
    assert [placing.car for placing in result] == [1, 0]
