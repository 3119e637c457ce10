"""A player who is getting nowhere is told which control resets the car."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from game.drivers.driver import Scripted
from game.race.headless import run
from game.race.race import Race
from game.race.racer import RacerState
from game.session.stuck import StuckWatch
from game.ui.reset_hint import reset_control
from input.bindings import DEFAULTS, Binding
from input.controls import NEUTRAL, Controls
from input.player_input import PlayerInput
from physics.settings import Place
from physics.snapshot import NO_CAR
from tests.helpers import race_config

FLOORED = Controls(throttle=1.0)


def hinted_times(script, seconds, prepare=lambda race: None, road="harbour"):
    """Those at which the hint shows, for a car that is driven by `script`."""
    watch, times = StuckWatch(), []
    with closing(Race(race_config(road, skill=None))) as race:

        def frame():
            if watch.is_stuck(race.simulation.car_states()[0], race.racers[0].state(), script(race.time), race.time):
                times.append(race.time)

        prepare(race)
        race.set_driver(0, Scripted(script))
        run(race, seconds, watch=frame, every=8)
    return times


def facing_the_wall(race):
    road = race.config.track.road
    place = road.place(0.0, road.barrier[0, 0] - 2.3)
    race.simulation.place(0, place._replace(heading=place.heading + 1.571))


def test_pushing_at_a_wall_soon_brings_the_hint_and_backing_away_ends_it():
    times = hinted_times(lambda time: FLOORED if time < 4 else Controls(brake=1.0), 7, facing_the_wall)
    assert 1 < times[0] < 2.5 and 4 < times[-1] < 5.7


def test_the_hint_outlasts_the_pedal_for_long_enough_to_be_read():
    times = hinted_times(lambda time: FLOORED if time < 3 else NEUTRAL, 9, facing_the_wall)
    assert 5 < times[-1] < 8


def test_a_reset_ends_it_at_once():
    times = hinted_times(lambda time: Controls(throttle=1.0, resets=1 if time > 3 else 0), 6, facing_the_wall)
    assert times[-1] == pytest.approx(3, abs=0.1)


def test_shuffling_to_and_fro_keeps_it_up():
    times = hinted_times(lambda time: FLOORED if time % 3 < 1.7 else Controls(brake=1.0), 10, facing_the_wall)
    assert len([time for time in times if time > 7]) == pytest.approx(3 * 30, abs=1)


def test_a_car_on_its_roof_needs_no_pedal():
    def overturn(race):
        x, y, z = race.config.track.road.place(0.0, 0.0).position
        race.simulation.place(0, Place((x, y, z + 1.6), up=(0.0, 0.0, -1.0)))

    times = hinted_times(lambda time: NEUTRAL, 5, overturn)
    assert times[0] < 1.5 and times[-1] < 3.5


@pytest.mark.parametrize(
    "held",
    [NEUTRAL, FLOORED, Controls(brake=1.0), Controls(0.15), Controls(1.0, 1.0), Controls(1.0, handbrake=1.0)],
)
def test_parking_pulling_away_reversing_and_creeping_never_bring_it(held):
    assert not hinted_times(lambda time: held, 6)


def test_a_car_that_only_crawls_on_full_throttle_is_bogged():
    watch = StuckWatch()
    crawl = [NO_CAR._replace(y=0.1 * step, vy=1.0, speed=1.0) for step in range(200)]
    shown = [watch.is_stuck(car, RacerState(), FLOORED, car.y) for car in crawl]
    assert not any(shown[:45]) and all(shown[55:])


def test_a_frame_whose_time_steps_back_does_not_hide_it():
    watch = StuckWatch()
    shown = [watch.is_stuck(NO_CAR, RacerState(), FLOORED, time) for time in (1.0, 2.0, 1.99, 2.01)]
    assert shown == [False, True, True, True]


def test_each_player_is_told_their_own_control():
    def pad(family):
        layout = SimpleNamespace(family=family)
        return SimpleNamespace(has=lambda binding: True, is_wheel=False, known_layout=True, layout=layout)

    def told(bindings=DEFAULTS, last_pad=None, **seat):
        return reset_control(PlayerInput(SimpleNamespace(last_pad=last_pad), **seat), bindings, str)

    assert [told(), told(last_pad=pad("xbox"))] == ["R", "View"]
    assert [told(half=0), told(half=1, last_pad=pad("xbox"))] == ["R", "Backspace"]
    assert told(pad=pad("playstation"), last_pad=pad("xbox")) == "Share"
    assert told({"reset": (Binding("key", "k"), None, None)}, last_pad=pad("xbox")) == "K"
    assert told({"reset": (None, None, None)}) == ""
