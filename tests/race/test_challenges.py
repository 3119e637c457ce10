"""The playground's challenges, and elimination."""

from contextlib import closing

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import EliminationMode
from game.race.race import Race
from game.race.racer import standings
from game.replay.file import make_replay
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from input.controls import NEUTRAL, Controls
from models.arenas.challenges import BALL_DISTANCE, PINS_DISTANCE
from physics.settings import Place
from tests.helpers import car, drive, race_config, track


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
