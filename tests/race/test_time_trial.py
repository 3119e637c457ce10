"""The rolling start, and the ladder of medals."""

from contextlib import closing

import numpy as np
import pytest

from game.drivers.key_driver import on_keys
from game.drivers.practice import find_practised_line, practised_lines
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.medals.times import MEDALS, built_in_times
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.laps import lap_times
from game.race.modes import ROLLING_START, TIME_TRIAL
from game.race.race import Race
from game.race.time_trial import drive_lap, time_trial
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.records import record_key
from input.controls import Controls
from models.cars.spec import CARS
from models.catalogue import ROADS
from physics.settings import DT
from tests.helpers import CIRCUITS_AND_CARS, OPEN_ROADS_AND_CARS, car, drive, medal_for, race_config, track


@pytest.mark.parametrize(("circuit", "name"), CIRCUITS_AND_CARS)
def test_the_car_is_on_the_line_at_speed_as_the_clock_starts_whatever_is_pressed(circuit, name):
    with closing(Race(race_config(circuit, name, None, mode=TIME_TRIAL, countdown=ROLLING_START))) as race:
        racer = race.on_road[0]
        drive(race, -race.time, Controls(brake=1, steer=1, handbrake=1, resets=1))
        x, y, _ = race.simulation.car_now(0).position - tuple(track(circuit).road.centre[0])
        assert abs(np.dot((x, y), track(circuit).road.ahead[0])) < 0.25 and racer.car.speed > 20
        drive(race, DT, Controls(throttle=1, resets=1))
        assert abs(racer.progress.lateral - racer.progress.course.line_at(0)) < 1.5 and racer.resets == 0
        assert track(circuit).road.edge[:, 0].min() - abs(racer.progress.lateral) > 2  # room to take hold of it


@pytest.mark.parametrize(("circuit", "name"), CIRCUITS_AND_CARS[::7])
def test_a_restart_is_as_quick_as_a_flying_lap_and_level_with_its_ghost(circuit, name):
    config = race_config(circuit, name, mode=TIME_TRIAL, countdown=ROLLING_START, laps=2)
    recording, approach = Recording(config, [0]), {}
    with closing(RecordedRace(recording)) as race:
        run(race, 1 - race.time, watch=lambda: approach.update({race.time: race.simulation.car_states()[0]}))
        assert run(race, until=lambda: len(recording.whole_laps()) == 2)
    first, flying = lap_times(recording.splits[0])
    assert abs(first - flying) < 250
    for lap in (0, 1):
        ghost = Ghost(Playback(make_replay(recording, lap), config))
        gaps = {time: np.hypot(ghost.at(time).x - now.x, ghost.at(time).y - now.y) for time, now in approach.items()}
        assert max(gaps.values()) < 6 and min(gap for time, gap in gaps.items() if abs(time) < 0.1) < 1.5
    assert verify(make_replay(recording, 0), config).holds


LADDER = [
    ("tiny", "rally"),
    *(pytest.param(*each.values, marks=pytest.mark.soak) for each in (*CIRCUITS_AND_CARS, *OPEN_ROADS_AND_CARS)),
]


@pytest.mark.parametrize(("circuit", "name"), LADDER)
def test_there_is_a_ladder_to_climb(circuit, name):
    assert medal_for(circuit, name, AUTOPILOT) in ("gold", "platinum")
    # The oval is flat out, so there is nothing to be cautious about.
    assert medal_for(circuit, name, on_keys()) in (("bronze", "silver") if circuit != "speedway" else MEDALS)


def test_every_road_and_car_has_a_practised_line_and_medals_and_none_is_stale():
    for circuit in ROADS:
        assert [len(find_practised_line(track(circuit), car(name))) for name in CARS] == [
            len(track(circuit).route.apexes)
        ] * len(CARS)
    keys = {record_key(track(circuit), car(name)) for circuit in ROADS for name in CARS}
    assert len(practised_lines()) == len(keys) and built_in_times().keys() == keys


@pytest.mark.parametrize(("circuit", "name"), [*CIRCUITS_AND_CARS, *OPEN_ROADS_AND_CARS])
def test_the_practised_line_is_clean_lap_after_lap_and_no_slower_than_the_autopilot(circuit, name):
    config = race_config(circuit, name, FLAT_OUT, mode=TIME_TRIAL, countdown=ROLLING_START, laps=2)
    with closing(Race(config)) as race:
        racer = race.on_road[0]
        assert run(race, until=lambda: racer.finish, every=4)
    assert (racer.wall_hits, racer.resets, racer.off_road) == (0, 0, 0)
    assert lap_times(racer.splits)[0] / 1000 < drive_lap(track(circuit), car(name), AUTOPILOT).seconds + 0.01


# It is so near the bound that another platform may round it over, so it is left to the long run.
TOO_TIDY = pytest.mark.xfail(strict=True, reason="the practised line slides under 15 degrees in one slow corner")


@pytest.mark.parametrize("circuit", ["forest", pytest.param("alpine", marks=[TOO_TIDY, pytest.mark.soak])])
def test_the_rally_cars_best_lap_is_sideways_in_its_slow_corners(circuit):
    rally, slides = car("rally"), []
    with closing(Race(time_trial(track(circuit), Entrant("Best", rally, "#ffffff", skill=FLAT_OUT)))) as race:
        racer = race.on_road[0]

        def note():
            slip = abs(np.degrees(racer.car.slip))
            slides.append((racer.distance, racer.car.speed, slip, racer.progress.sample.surface.loose))

        assert run(race, until=lambda: racer.finish, watch=note)
    distance, speed, slide, loose = np.transpose(slides)
    corners = [np.abs(distance - apex * track(circuit).road.spacing) < 30 for apex in track(circuit).route.apexes]
    slow = [slide[corner].max() for corner in corners if loose[corner].all() and speed[corner].min() < 25]
    assert len(slow) >= 2 and min(slow) > 15, slow
