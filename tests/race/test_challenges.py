"""The playground's challenges, and elimination."""

from cmath import rect
from contextlib import closing

import pytest

from game.career.events import all_events
from game.drivers.driver import Driver
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import EliminationMode
from game.race.race import Race
from game.race.racer import standings
from game.race.score import Foul
from game.replay.making import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from input.controls import NEUTRAL, Controls
from models.arenas.challenges import BALL_DISTANCE, BOWLING_RESET_SECONDS, LANE_ANGLES, PINS_DISTANCE, RAMP_LIP_Y
from physics.settings import Place
from tests.helpers import car, drive, race_config, track
from tools.bake.challengers import DriveAlong
from tools.bake.event_runs import best_at_challenge, play_challenge


def challenge(name, players=1):
    return closing(
        Race(RaceConfig(track(name), [Entrant("You", car("hatchback"), "#ffffff", n) for n in range(players)]))
    )


def run_until(race, time, *controls):
    """With each person holding their `controls`."""
    for slot, held in enumerate(controls):
        race.hold(slot, held)
    drive(race, time - race.time)


def test_pins_count_when_bowled_and_not_when_run_over():
    scores = []
    for start, throttle_for in ((BALL_DISTANCE - 30, 3.5), (PINS_DISTANCE - 18, 6.0)):
        with challenge("bowling") as race:
            run_until(race, 0, NEUTRAL)
            race.simulation.place(0, Place((start, 0, 0), -1.5708))
            run_until(race, throttle_for, Controls(1))
            run_until(race, 8, Controls(1, 1))
            assert len(race.simulation.save().props.knocked) > 4
            scores.append(race.racers[0].score.total)
    assert scores[0] >= 300 and scores[1] == 0


def test_entering_a_red_circle_is_called_as_a_foul_for_a_few_seconds():
    with challenge("bowling") as race:
        run_until(race, 0, NEUTRAL)
        race.simulation.place(0, Place((PINS_DISTANCE - 6, 0, 0)))
        run_until(race, 1, NEUTRAL)
        assert race.racers[0].state().foul == Foul.RED_CIRCLE
        run_until(race, 4, NEUTRAL)
        assert race.racers[0].state().foul == Foul.NONE


def take_the_ramp(race, press_at=None):
    """From 45 m before the lip, at 25 m/s. The jump button is pressed `press_at` m before it. Returns the fouls."""
    racer, fouls = race.racers[0], set()
    jumps = race.simulation.controls(0).jumps
    race.simulation.place(0, Place((0, RAMP_LIP_Y - 45, 0)))
    run_until(race, race.time + 0.5, Controls(jumps=jumps))
    race.simulation.set_speed(0, 25.0)
    end = race.time + 7.0
    while race.time < end:
        pressed = press_at is not None and racer.car.position.y > RAMP_LIP_Y - press_at
        run_until(race, race.time + 0.02, Controls(jumps=jumps + 1 if pressed else jumps))
        fouls.add(racer.state().foul)
    return fouls


@pytest.mark.parametrize("press_at", [2.0, 12.0, 24.0])
def test_a_long_jump_with_the_jump_button_is_a_foul_and_the_next_one_counts(press_at):
    with challenge("long-jump") as race:
        run_until(race, 0, NEUTRAL)
        assert Foul.JUMP_BUTTON in take_the_ramp(race, press_at)
        fouled = race.racers[0].score.total
        take_the_ramp(race)
        assert fouled == 0 and race.racers[0].score.total > 200


@pytest.mark.parametrize(("name", "cost"), [("bowling", BOWLING_RESET_SECONDS), ("long-jump", 0.0)])
def test_a_reset_takes_time_off_the_clock_only_where_it_would_pay(name, cost):
    with challenge(name) as race:
        run_until(race, 1, NEUTRAL)
        run_until(race, 2, Controls(resets=1))
        state = race.racers[0].state()
        assert (state.seconds_lost, state.foul) == (cost, Foul.RESET if cost else Foul.NONE)


def test_rolling_on_to_the_roof_first_does_not_make_a_reset_free():
    with challenge("bowling") as race:
        run_until(race, 0, NEUTRAL)
        race.simulation.place(0, Place((10, 10, 1.6), up=(0, 0, -1)))
        run_until(race, 1.2, NEUTRAL)
        assert race.racers[0].car.up.z < 0.0
        run_until(race, 2, Controls(resets=1))
        assert race.racers[0].car.up.z > 0.9 and race.racers[0].state().seconds_lost == BOWLING_RESET_SECONDS


class ResettingBowler(Driver):
    """Hits each ball flat out, and resets in place of braking and driving back."""

    def __init__(self, race):
        self._car = race.racers[0].car
        self._resets = 0

    def controls(self, tick):
        angle = sorted(LANE_ANGLES.tolist())[self._resets % len(LANE_ANGLES)]
        controls = DriveAlong(rect(1.0, angle), BALL_DISTANCE + 1.0, speed=99.0).controls(self._car)
        if controls is None:
            self._resets += 1
        return (controls or NEUTRAL)._replace(resets=self._resets)


@pytest.mark.soak
@pytest.mark.parametrize("event", [each for each in all_events() if "bowling" in each.tracks], ids=lambda e: e.key)
def test_a_reset_after_each_ball_scores_less_than_driving(event):
    cheat = play_challenge(event, ResettingBowler)
    assert 0 < cheat.merit < best_at_challenge(event).merit and cheat.stars < 3


def test_each_player_scores_their_own_crates_until_time_is_up():
    with challenge("demolition", 2) as race:
        run_until(race, 0, NEUTRAL, NEUTRAL)
        race.simulation.place(1, Place((-22, -85, 0)))
        run_until(race, 3, NEUTRAL, Controls(1))
        run_until(race, 40.1, NEUTRAL, Controls(1, 1))
        states = [racer.state() for racer in race.racers.values()]
        assert standings(states) == [1, 0] and states[0].score == 0 < states[1].score and all(s.finish for s in states)
        knocked_in_time = len(race.simulation.save().props.knocked)
        race.simulation.place(1, Place((-52, -70, 0)))
        run_until(race, 43, NEUTRAL, Controls(1))
        assert len(race.simulation.save().props.knocked) > knocked_in_time
        assert race.racers[1].score.total == states[1].score


def test_the_last_car_goes_out_in_turn_and_the_replay_verifies():
    config = race_config(skill=None, rivals=3, mode=EliminationMode(4))
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:
        run_until(race, 12.5, NEUTRAL)
        states = [racer.state() for racer in race.racers.values()]
    order = standings(states)
    assert [(states[index].out, round(states[index].finish)) for index in order] == [(0, 12), (1, 12), (1, 8), (1, 4)]
    replay = make_replay(recording)
    assert order[-1] == 0 and verify(replay, replay.config()).holds
