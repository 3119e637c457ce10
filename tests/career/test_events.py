"""Every event can be won by good driving, and none by a trick."""

import pytest

from benchmarks import cheats
from game.career.events import all_events, tiers
from game.drivers.key_driver import on_keys
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.replay.pacemaker import pacemaker
from models.cars.spec import CARS, load_car
from models.catalogue import CHALLENGES, find_track
from tools.bake.event_runs import best_at_challenge, drive_event, play_challenge

QUICK = ("braking", "on-foot", "figure-of-eight", "long-jump")


def each_of(events):
    cases = [
        pytest.param(event, id=event.key, marks=() if event.key in QUICK else pytest.mark.soak) for event in events
    ]
    return pytest.mark.parametrize("event", cases)


def test_the_career_is_long_varied_and_whole():
    events = all_events()
    assert len(tiers()) == 5 and len({event.key for event in events}) == len(events) >= 40
    assert {event.car for event in events} == set(CARS) and set(CHALLENGES) <= {event.tracks[0] for event in events}
    for event in events:
        assert all(find_track(*event.track(index)) for index in range(len(event.tracks)))
        if event.needs_targets:
            assert list(event.targets) == sorted(set(event.targets), reverse=event.kind != "challenge") != []
        assert event.kind != "lesson" or (event.targets[0] < 60 and event.tips)


def test_one_star_in_each_event_of_the_first_tier_opens_the_second_without_the_lessons():
    assert sum(event.kind != "lesson" for event in tiers()[0].events) >= tiers()[1].stars


@each_of(all_events())
def test_a_computer_driver_wins_every_star(event):
    if event.kind == "challenge":
        assert best_at_challenge(event).stars == 3
    else:
        assert any(drive_event(event, skill).stars == 3 for skill in (FLAT_OUT, AUTOPILOT))


@each_of([event for event in tiers()[0].events if not event.needs_targets])
def test_a_cautious_driver_on_keys_earns_a_star_against_the_first_tiers_rivals(event):
    assert drive_event(event, on_keys()).stars >= 1


@each_of(all_events())
def test_no_cheat_earns_a_star(event):
    if event.kind == "challenge":
        outcomes = [play_challenge(event, lambda race, cheat=cheat: cheat) for cheat in cheats.in_a_challenge()]
    else:
        outcomes = [drive_event(event, cheat) for cheat in (cheats.throttle_alone, cheats.never_lifting())]
    assert not any(outcome.stars for outcome in outcomes), outcomes


def test_a_lessons_ghost_takes_exactly_the_time_to_beat():
    event = all_events()[1]
    track = event.track(0).load()
    ghost = pacemaker(track, load_car(event.car), event.targets[0])
    assert ghost.delta(event.targets[0], track.length) == pytest.approx(0, abs=0.05)
    end = ghost.at(event.targets[0])
    assert track.route.road.nearest((end.x, end.y, end.z)) == pytest.approx(track.length, abs=4)
