from contextlib import closing
from dataclasses import replace
from math import cos, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.drifter import Drifter
from benchmarks.manoeuvres import launch
from game.course.progress import Course, Progress
from game.drivers.driver import Driver, HeldControls, Scripted
from game.race.headless import run
from game.race.laps import LapTimer, clock_text, lap_times
from game.race.modes import FREE_DRIVE
from game.race.pack import TIMING_POST_SPACING
from game.race.race import Race
from game.race.rescue import spots
from game.race.score import SMASH_POINTS
from input.controls import NEUTRAL, Controls
from models.catalogue import CIRCUITS
from physics.settings import DT, TICK_RATE, Place
from physics.tyres import GRAVEL_TRAP
from tests.helpers import FAULTS, drive, drive_until, race_config, track

TINY = track("tiny")
LAP = TINY.length


def travel(*legs):
    """Lap times in ms for a point moved at 30 m/s: through distances round the lap, or straight to an (x, y)."""
    progress, splits = Progress(Course(TINY.route), -6.0, 0.0), []
    timer, time, distance, here = LapTimer(LAP, -6.0, splits), 0.0, -6.0, TINY.road.at(-6.0, 0.0)
    for leg in legs:
        if isinstance(leg, dict):
            path = TINY.road.at(
                np.arange(distance, leg["to"], 0.5 * np.sign(leg["to"] - distance)), leg.get("lateral", 0.0)
            )
            distance = leg["to"]
        else:
            distance = leg
            path = np.linspace(here, TINY.road.at(leg, 0.0), 120)
        for here in path:
            time += 1 / 60
            progress.follow(*here.tolist())
            timer.update(progress.distance, time)
    return lap_times(splits)


def test_a_lap_is_timed_to_the_millisecond():
    first, second = travel({"to": 2 * LAP + 5})
    assert second == pytest.approx(1000 * LAP / 30, abs=1.5) and first > second


@pytest.mark.parametrize("lateral", [-10.5, 10.5])
def test_a_lap_along_the_verge_counts(lateral):
    assert len(travel({"to": LAP + 5, "lateral": lateral})) == 1


def test_rocking_over_the_line_gives_no_lap():
    assert travel(*[{"to": 10}, {"to": -10}] * 5) == []
    assert len(travel({"to": LAP + 10}, *[{"to": LAP - 10}, {"to": LAP + 10}] * 5)) == 1


def test_reversing_round_gives_no_lap_even_when_undone():
    assert travel({"to": -LAP - 20}, {"to": 20}) == []


def test_cutting_the_infield_gives_no_lap():
    assert travel({"to": 20}, 0.5 * LAP, {"to": LAP + 20}) == []


@given(st.floats(0, 4000))
def test_the_clock_never_shows_sixty_seconds(seconds):
    minutes, rest = clock_text(seconds).split(":")
    assert float(rest) < 60 and 60 * int(minutes) + float(rest) == pytest.approx(seconds, abs=0.00051)


def test_resetting_never_gains_ground():
    with closing(Race(race_config(skill=None))) as race:
        for count in range(18):
            drive(race, 40 * DT, Controls(resets=count))
        assert race.racers[0].resets == 17 and race.racers[0].progress.distance < -5


def test_the_countdown_holds_every_car():
    with closing(Race(race_config(skill=None, rivals=3, countdown=TICK_RATE))) as race:
        drive(race, 1, Controls(throttle=1, resets=1))
        assert race.time == 0 and max(abs(racer.car.speed) for racer in race.racers.values()) < 0.01
        drive(race, 1, Controls(throttle=1, resets=1))
        assert min(racer.car.speed for racer in race.racers.values()) > 1 and race.racers[0].resets == 0


@pytest.mark.parametrize("name", CIRCUITS)
def test_reset_gives_a_clear_upright_place_facing_forward(name):
    road = track(name).road
    with closing(Race(race_config(name, skill=None, rivals=1))) as race:
        racer, car, other = race.racers[0], race.racers[0].car, race.racers[1].car
        for count, distance in enumerate(np.arange(30, road.length, 90), 1):
            upside_down = road.place(distance, 3.0)._replace(heading=count, up=(0.1, 0, -1))
            race.simulation.place(0, upside_down._replace(position=np.add(upside_down.position, (0, 0, 2))))
            race.simulation.place(1, road.place(distance - 2, 0.0))
            for each in race.racers.values():
                each.progress.jump_to(distance, 0.0)
            drive(race, 40 * DT, Controls(resets=count))
            here = racer.progress.sample
            assert car.grounded and car.up.z > 0.9 and abs(racer.progress.lateral) < 1 and abs(car.speed) < 1
            assert -sin(car.heading) * here.ahead[0] + cos(car.heading) * here.ahead[1] > 0.98
            assert (car.position - other.position).length() > 5 and distance - 15 < racer.progress.distance < distance


@pytest.mark.parametrize(
    "place",
    [Place((0, 30, 1)), Place((0, -900, 50)), Place((0, 0, 2), 0, (0.01, 0, -1))],
    ids=["infield", "falling", "roof"],
)
def test_a_lost_or_overturned_car_comes_back_by_itself(place):
    with closing(Race(race_config(skill=None))) as race:
        race.simulation.place(0, place)
        drive(race, 6)
        racer = race.racers[0]
        assert racer.progress.on_course and racer.car.up.z > 0.99 and racer.progress.distance < 1


def test_the_wrong_way_and_a_wall_hit_are_noticed():
    with closing(Race(race_config(skill=None))) as race:
        race.simulation.place(0, Place((0, 0, 0), 2.1))
        launch(race.simulation, 15.0)
        drive(race, 2)
        assert race.racers[0].state().wrong_way and race.racers[0].wall_hits == 1


class DriftOnKeys(Driver):
    def __init__(self, car):
        self._car = car
        self._drifter = Drifter(lambda _: 0.5, keys=True)

    def controls(self, tick):
        return self._drifter(tick * DT, self._car)


def test_a_drift_scores_and_driving_straight_does_not():
    with closing(Race(race_config("skidpad", "muscle", skill=None, mode=FREE_DRIVE))) as race:
        racer = race.racers[0]
        drive(race, 3, Controls(1))
        assert racer.state().score == racer.state().chain == 0
        drive(race, 0.4, Controls(steer=1, handbrake=1))
        race.set_driver(0, DriftOnKeys(racer.car))
        drive(race, 4.1)
        assert race.racers[0].state().multiplier == 2
        race.set_driver(0, HeldControls(NEUTRAL))
        drive(race, 4)
        assert race.racers[0].state().score > 500 and race.racers[0].state().chain == 0


def test_a_leader_that_flies_past_a_timing_post_is_still_timed():
    config = race_config(str(FAULTS / "hop-the-chicane.toml"), skill=None, laps=1)
    # Gaps are timed only when there is more than one car.
    entrants = [config.entrants[0], replace(config.entrants[0], grid_slot=1)]
    with closing(Race(replace(config, entrants=entrants))) as race:
        racer, follower = race.racers.values()
        race.set_driver(1, Scripted(lambda time: Controls(throttle=time > 3)))
        distances = [racer.distance]
        race.hold(0, Controls(throttle=1))
        run(race, 20, watch=lambda: distances.append(racer.distance))
        assert np.diff(distances).max() > TIMING_POST_SPACING and racer.gap == 0
        # The follower left 3 s later, and has by now made the same jump.
        assert follower.distance > 400 and 2 < follower.gap < 3.5


def test_smashing_crates_scores_and_leaving_them_alone_does_not():
    with closing(Race(race_config("playground", skill=None, mode=FREE_DRIVE))) as race:
        racer = race.racers[0]
        race.hold(0, Controls(throttle=1))
        drive_until(race, lambda: racer.car.position.y >= -29, deadline=60)
        assert racer.state().score == 0
        drive_until(race, lambda: racer.car.position.y >= 10, deadline=60)
        assert 10 * SMASH_POINTS < racer.state().score <= 96 * SMASH_POINTS  # the first wall has 96


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "harbour" else pytest.mark.soak) for name in CIRCUITS]
)
def test_a_reset_never_puts_a_car_in_a_rivals_path(name):
    road = track(name).road
    with closing(Race(race_config(name, skill=None, rivals=1, level="hard"))) as race:
        stranded, rival = race.racers.values()
        for count in range(1, 9):
            drive(race, 3)
            distance = rival.distance + (20, 45)[count % 2]
            stranded.progress.jump_to(distance, 0.0)
            race.simulation.place(0, road.place(distance, 0.0))
            drive(race, 4, Controls(resets=count))
            assert stranded.resets == count and distance - 60 < stranded.distance < distance < rival.distance
        assert race.simulation.impact_sensor(0).crashes == 0


def test_a_reset_in_traffic_never_leaves_a_car_in_a_gravel_trap():
    road = track("coast").road
    with closing(Race(race_config("coast", skill=None, rivals=1))) as race:
        stranded, rival = race.racers.values()
        race.simulation.set_speed(1, 30)
        for distance in np.flatnonzero(road.trap.any(axis=0))[::4] * road.spacing:
            stranded.progress.jump_to(distance, 0.0)
            rival.progress.jump_to(distance - 40, 0.0)
            stranded.progress.jump_to(*next(spots(stranded, [rival])))
            assert stranded.progress.surface(0.0) is not GRAVEL_TRAP
