"""Honest drives hold, and cheating ones are refused."""

from functools import cache

import pytest
from panda3d.core import Vec3

from benchmarks.cheats import cutting
from benchmarks.online.lap_checks import CHEATS, HONEST, brawl, honest_drive, more_power, seconds_to_catch
from benchmarks.online.witnessed import Player, check, race
from game.checks.evidence import Declared, split_windows, unpack_window
from game.online.checks.surroundings import RoundSurroundings
from game.online.protocol.messages import CarChoice
from game.race.rescue import move_to_safety
from models.cars.spec import CARS
from models.catalogue import ROADS, load_track
from physics.settings import TICK_RATE
from tests.helpers import track

RALLY = CarChoice("rally")


def tampered(tamper, seconds=5.0, road="tiny"):
    return race(track(road), [Player(RALLY, tamper=tamper)], seconds)[0]


def at(seconds, action):
    return lambda race: action(race) if race.ticks_since_start == round(seconds * TICK_RATE) else None


def rewritten(drive, change):
    """With `change` applied to each of its windows."""
    return drive._replace(
        sent=[
            sent._replace(evidence=b"".join(change(unpack_window(w.data)).pack() for w in split_windows(sent.evidence)))
            for sent in drive.sent
        ]
    )


def moved(offset):
    def move(race):
        motion = race.simulation.motion(0)
        race.simulation.set_motion(0, motion._replace(position=motion.position + race.racers[0].car.forward * offset))

    return move


@cache
def pad_lap():
    return honest_drive(track("tiny"), "pad", "sports", 3)


def test_a_lap_on_a_trembling_pad_holds_and_its_evidence_is_small():
    checker = check(pad_lap())
    assert (checker.fault, checker.laps_confirmed) == ("", 1)
    assert sum(len(sent.evidence) for sent in pad_lap().sent) / pad_lap().seconds < 1500


@pytest.mark.soak
def test_a_kart_that_is_knocked_over_and_drives_on_along_its_side_holds():
    seconds_on_its_side = []

    def watch(race):
        car = race.racers[0].car
        if car.grounded and car.up.z < 0.3 and car.speed > 3.0:
            seconds_on_its_side.append(1 / TICK_RATE)

    (drive,) = race(track("coast"), [Player(CarChoice("kart"), cutting(6.0), watch)], 50.0)
    assert sum(seconds_on_its_side) > 2.0
    assert check(drive).fault == ""


@pytest.mark.parametrize("by", [-20, 20])
def test_a_split_that_was_not_made_is_refused(by):
    sent = [each._replace(splits=[split + by for split in each.splits]) for each in pad_lap().sent]
    assert "split" in check(pad_lap()._replace(sent=sent)).fault


@pytest.mark.parametrize("cheat", CHEATS)
def test_three_per_cent_more_is_refused_though_it_is_used_for_only_three_seconds(cheat):
    drive = tampered(CHEATS[cheat](0.03, lambda time: 5.0 < time < 8.0), 8.5)
    assert "did not move as its controls" in check(drive).fault


@pytest.mark.parametrize(
    "tamper",
    [at(2.0, moved(1.0)), at(-2.9, moved(1.0)), at(2.0, lambda race: race.simulation.push(0, Vec3(3.0, 0.0, 0.0)))],
    ids=["a jump", "a forged start place", "a burst of speed"],
)
def test_a_sudden_gain_is_refused(tamper):
    assert "nothing to move it" in check(tampered(tamper, 2.5)).fault


@pytest.mark.parametrize(("further", "fault"), [(0.0, False), (-30.0, False), (4.0, True)])
def test_a_reset_may_lose_ground_but_never_gain_it(further, fault):
    def reset(race):
        racer = race.on_road[0]
        racer.progress.jump_to(racer.distance + further, 0.0)
        move_to_safety(racer, [], race.config, race.simulation)
        racer.rescued()

    assert ("a reset" in check(tampered(at(2.0, reset), 2.5)).fault) == fault


def test_resets_that_follow_a_knock_cannot_carry_a_car_along_the_road():
    def hop(race):
        racer = race.on_road[0]
        if 2.0 < race.time < 2.1:
            racer.progress.jump_to(racer.distance + 2.0, 0.0)
            race.simulation.place(0, racer.progress.course.road.place(racer.distance, 0.0))
            racer.rescued()

    hops = tampered(hop, 2.5, "forest")
    knocked = rewritten(hops, lambda window: window._replace(declared=window.declared | Declared.PROP_NEAR))
    assert "a reset put the car further on" in check(knocked).fault


def test_declaring_touches_excuses_nothing():
    everything = Declared.CAR_NEAR | Declared.PROP_NEAR | Declared.CROWDED
    drive = tampered(more_power(0.03), 4.0, "coast")
    assert check(rewritten(drive, lambda window: window._replace(declared=everything))).fault


def test_contact_and_slipstream_hold_only_where_the_server_saw_the_other_car():
    drives = brawl(track("tiny"), ["hatchback", "kart", "racer"], 0, 7.0)
    assert [check(drive).fault for drive in drives] == ["", "", ""]
    assert any(check(drive._replace(surroundings=RoundSurroundings(track("tiny")))).fault for drive in drives)


@pytest.mark.soak
def test_a_short_cut_must_be_owned_up_to():
    drive = race(track("forest"), [Player(CarChoice("pickup"), cutting(6.0))])[0]
    assert any(sent.offences for sent in drive.sent)
    assert check(drive).laps_confirmed == 1
    hidden = drive._replace(sent=[sent._replace(offences=()) for sent in drive.sent])
    assert "hides a short cut" in check(hidden).fault
    # Nobody was there to crowd it off the road.
    assert "hides" in check(rewritten(hidden, lambda w: w._replace(declared=w.declared | Declared.CROWDED))).fault


@pytest.mark.soak
@pytest.mark.parametrize("kind", HONEST)
@pytest.mark.parametrize("road", ROADS)
def test_no_honest_drive_is_refused(road, kind):
    seed = ROADS.index(road) + list(HONEST).index(kind)
    drive = honest_drive(
        load_track(road, weather="rain" if seed % 3 == 0 else None), kind, CARS[seed % len(CARS)], seed
    )
    checker = check(drive)
    assert (checker.fault, checker.splits_confirmed) == ("", len(drive.splits))


@pytest.mark.soak
@pytest.mark.parametrize("kind", HONEST)
@pytest.mark.parametrize("road", ["harbour", "park", "alpine"])
def test_no_honest_lap_is_refused_after_one_that_was_passed_over(road, kind):
    seed = len(road) + list(HONEST).index(kind)
    # With no assists, that driver cannot get a rear-drive car up the snowy hill, so it would have no lap.
    car = "rally" if (road, kind) == ("alpine", "pro, manual gears") else CARS[seed % len(CARS)]
    (drive,) = race(track(road), [Player(CarChoice(car), HONEST[kind](seed))], 300.0, laps=2)
    checker = check(drive, unwanted_laps=1)
    assert (checker.fault, checker.splits_confirmed) == ("", len(drive.splits))


@pytest.mark.soak
@pytest.mark.parametrize("road", ROADS)
def test_no_car_in_a_brawl_is_refused(road):
    seed = ROADS.index(road)
    drives = brawl(track(road), [CARS[(seed + turn) % len(CARS)] for turn in range(3)], seed, 60.0)
    assert [check(drive).fault for drive in drives] == ["", "", ""]


@pytest.mark.soak
@pytest.mark.parametrize("cheat", CHEATS)
@pytest.mark.parametrize("car", CARS)
@pytest.mark.parametrize("road", ROADS)
def test_every_cheating_car_is_refused(road, car, cheat):
    seconds = seconds_to_catch(track(road), cheat, car)
    assert seconds is not None
    assert seconds > 0.0
