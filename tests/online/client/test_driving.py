"""Whole games on the simulated network."""

from contextlib import closing

import numpy as np
import pytest

from benchmarks.online import collisions, following
from benchmarks.online.game import SimulatedGame
from benchmarks.online.network import Conditions
from benchmarks.people import casual
from game.drivers.skill import AUTOPILOT
from game.online.client.run import MAX_SECONDS_BEHIND, OWN_SLOT, Run
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import CarChoice, ChooseCar, Rules
from game.race.config import RaceConfig
from game.race.modes import COUNTDOWN, RACE
from game.race.race import Race
from models.formats.files import Source
from tests.helpers import TINY, track

TRACK = Source("tiny.toml", TINY)
SLOW_LINE = following.conditions_at(0.15)
STEP = 0.004  # s
MAX_ERRORS = {0.05: 0.05, 0.1: 0.15, 0.15: 0.3}  # m, by the delay
MISSED_ON_KEYS = {"walls": (0.05, 0.1, 0.15), "twister": (0.05, 0.15), "skyway": (0.05, 0.1, 0.15)}  # delays


def begin_run(seat):
    run = Run(seat.client, seat.view, track("tiny"))
    return run, run.build()


def tick_along(game, seat, run, race, seconds):
    def catch_up():
        while run.next_tick_due() <= seat.client.local_time():
            race.tick()

    game.run(seconds, catch_up)


def test_your_own_car_goes_exactly_as_it_does_offline_and_a_late_watcher_sees_the_race_as_it_stands():
    with closing(SimulatedGame(Rules(laps=3, contact=False), (TRACK,), step=STEP, wait_for=2)) as game:
        me = game.add_player("Me", SLOW_LINE, 99.0, make_driver=casual(3))
        game.run(1.0)
        other = game.add_player("Other", SLOW_LINE, -5.0, AUTOPILOT)
        assert game.run(40.0, lambda: other.player.race and len(other.player.race.racers[OWN_SLOT].splits) == 2)
        watcher = game.add_client("Late", SLOW_LINE)
        assert game.run(3.0, lambda: watcher.client.view and watcher.view.track)
        run, watched = begin_run(watcher)
        with closing(watched):
            tick_along(game, watcher, run, watched, 1.5)
            assert not run.drives and watched.time == pytest.approx(me.player.race.time, abs=0.02)
            for slot, seat in enumerate((me, other)):
                real = seat.player.race.racers[OWN_SLOT]
                assert watched.racers[slot].distance == pytest.approx(real.distance, abs=1.5)
                assert watched.racers[slot].splits[:1] == real.splits[:1] != []

        online = me.player.race
        with closing(Race(RaceConfig(track("tiny"), [entrant_of("Me", CarChoice())], RACE, 3, COUNTDOWN))) as offline:
            offline.set_driver(0, casual(3)(offline.on_road[0]))
            while offline.simulation.ticks < online.simulation.ticks:
                offline.tick()
            assert offline.simulation.car_states()[0] == online.simulation.car_states()[OWN_SLOT]


@pytest.mark.soak
def test_a_player_with_no_window_keeps_only_the_cars_that_are_near_and_still_hits_them():
    front = collisions.following(lambda time: (0.0, 25.0 if time < 9.0 else 9.0))
    behind = collisions.following(lambda time: (0.0, 5.0 if time < 7.0 else 30.0))
    with closing(SimulatedGame(Rules(), (collisions.STRAIGHT,), step=STEP, wait_for=2)) as game:
        game.add_player("Front", SLOW_LINE, make_driver=front)
        game.run(1.0)
        bot = game.add_player("Bot", SLOW_LINE, make_driver=behind, sees_all=False).player
        assert game.run(30.0, lambda: bot.race and len(bot.race.racers) == 1)
        assert game.run(20.0, lambda: bot.race.simulation.impact_sensor(OWN_SLOT).crashes)
        assert len(bot.race.racers) == 2


def test_a_player_with_no_window_catches_up_alone_and_then_has_company_again():
    abreast = collisions.following(lambda time: (0.0, 10.0))
    with closing(SimulatedGame(Rules(), (collisions.STRAIGHT,), step=0.01, wait_for=2, check_laps=False)) as game:
        game.add_player("Other", make_driver=abreast)
        seat = game.add_player("Bot", make_driver=abreast, sees_all=False)
        bot = seat.player
        assert game.run(30.0, lambda: bot.race and bot.race.time > 0.5)
        assert len(bot.race.racers) == 2
        seat.stalled_until = game.now + 2.0
        assert game.run(2.1, lambda: len(bot.race.racers) == 1)
        assert game.run(1.5, lambda: len(bot.race.racers) == 2)


@pytest.mark.parametrize("trouble", ["a stall", "a slow way up"])
def test_a_player_who_is_not_heard_is_not_hit_by_those_who_drive_through_them(trouble):
    front = collisions.following(lambda time: (0.0, 12.0))
    behind = collisions.following(lambda time: (0.0, 9.0 if time < 4.5 else 16.0))
    with closing(SimulatedGame(Rules(), (collisions.STRAIGHT,), step=0.01, wait_for=2, check_laps=False)) as game:
        seat = game.add_player("Front", SLOW_LINE, make_driver=front)
        game.run(1.0)
        other = game.add_player("Behind", SLOW_LINE, make_driver=behind).player
        assert game.run(30.0, lambda: other.race and other.race.time > 4.5)
        passing, passed = other.race.racers[OWN_SLOT], other.race.racers[1]
        assert game.run(20.0, lambda: passed.distance - passing.distance < 4.0 + 1.5 * (passing.car.speed - 12.0))
        if trouble == "a stall":
            seat.stalled_until = game.now + 3.0
        else:
            seat.link.conditions = Conditions(0.7)
        game.run(4.0)
        race = seat.player.race
        assert passing.distance > race.racers[OWN_SLOT].distance + 4.0
        assert race.racers[1].distance == pytest.approx(passing.distance, abs=1.0)
        assert not race.simulation.impact_sensor(OWN_SLOT).crashes


def test_in_time_attack_cars_come_into_sight_change_and_go():
    with closing(SimulatedGame(Rules("time-attack"), (TRACK,), step=STEP)) as game:
        other = game.add_player("Other", SLOW_LINE, skill=AUTOPILOT, car=CarChoice("kart"))
        viewer = game.add_client("Viewer", SLOW_LINE)
        assert game.run(20.0, lambda: other.player.race and viewer.view.track and viewer.view.round.kind != "lobby")
        run, race = begin_run(viewer)
        with closing(race):

            def cars_after(seconds):
                tick_along(game, viewer, run, race, seconds)
                return [racer.car.settings.mass for slot, racer in race.racers.items() if slot != OWN_SLOT]

            assert cars_after(1.0) == [entrant_of("", CarChoice("kart")).car.settings.mass]
            other.client.send(ChooseCar(CarChoice("pickup")))
            assert cars_after(2.0) == [entrant_of("", CarChoice("pickup")).car.settings.mass]
            game.remove(other, killed=True)
            assert cars_after(1.5) == []


@pytest.mark.parametrize(("delay", "arrivals"), [(0.8, 1), (1.5, 0)])
def test_a_car_whose_states_are_late_does_not_keep_coming_and_going(delay, arrivals):
    with closing(SimulatedGame(Rules("time-attack"), (TRACK,), step=0.02, check_laps=False)) as game:
        other, viewer = game.add_player("Other"), game.add_client("Viewer")
        assert game.run(20.0, lambda: other.player.race and viewer.view.track and viewer.view.round.kind != "lobby")
        other.link.conditions = Conditions(delay)
        game.run(delay)
        run, race = begin_run(viewer)
        with closing(race):
            tick_along(game, viewer, run, race, 2.0)
        assert len([change for change in run.recording.slot_changes if change.entrant]) == arrivals


@pytest.mark.soak
@pytest.mark.parametrize("delay", following.DELAYS)
@pytest.mark.parametrize(("name", "car"), following.ROADS + following.STUNTS)
@pytest.mark.parametrize("controls", ["keys", "pad"])
def test_others_are_seen_where_they_are(request, name, car, delay, controls):
    if controls == "keys" and delay in MISSED_ON_KEYS.get(name, ()):
        reason = "under the load of a loop or a wall ride, a tap of a key moves the car before anyone hears of it"
        request.applymarker(pytest.mark.xfail(strict=True, reason=reason))
    assert np.percentile(following.errors(name, car, delay)[controls], 99) < MAX_ERRORS[delay]


@pytest.mark.soak
@pytest.mark.parametrize("name", collisions.COLLISIONS)
@pytest.mark.parametrize("cars", collisions.CAR_PAIRS, ids=" ".join)
@pytest.mark.parametrize("seed", collisions.SEEDS)
def test_a_collision_ends_as_it_does_offline_on_both_machines(name, cars, seed):
    for difference in collisions.differences(name, cars, seed):
        assert difference.speed < 1.0
        assert difference.energy < 0.05


def test_a_machine_that_cannot_keep_up_in_the_lobby_skips_ahead_and_stays_in_the_game():
    with closing(SimulatedGame(step=0.02, wait_for=2)) as game:
        seat = game.add_client("Slow")
        assert game.run(5.0, lambda: seat.client.view)
        run, race = begin_run(seat)
        with closing(race):
            game.run(MAX_SECONDS_BEHIND + 1.0)
            assert seat.client.local_time() - run.next_tick_due() < 0.01
            assert not seat.client.parting


@pytest.mark.soak
def test_a_race_goes_on_through_an_outage_of_five_seconds_and_its_lap_still_counts():
    with closing(SimulatedGame(Rules(laps=1), (TRACK,), step=0.01)) as game:
        me = game.add_player("Me", SLOW_LINE, skill=AUTOPILOT, car=CarChoice("racer"))
        assert game.run(30.0, lambda: me.player.race and me.player.race.time > 2.0)
        me.link.cut()
        game.run(5.0)
        me.link.mend()
        assert game.run(30.0, lambda: me.results)
        assert [result.outcome for result in me.results[0].results] == ["finished"]
