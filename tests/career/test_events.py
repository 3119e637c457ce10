"""Every event can be won by good driving, and the first tier by a newcomer."""

import pytest

from benchmarks import cheats
from benchmarks.people import novice
from game.career.events import AGAINST_THE_CLOCK, all_events, tiers
from game.drivers.key_driver import KEY_PACES, on_keys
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
def test_a_computer_driver_wins_every_star(event, request):
    if event.key == "desert-storm":
        reason = "both drivers are held up behind the leader, and lose by 0.5 s; with full aggression, one wins"
        request.applymarker(pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason))
    if event.kind == "challenge":
        assert best_at_challenge(event).stars == 3
    else:
        assert any(drive_event(event, skill).stars == 3 for skill in (FLAT_OUT, AUTOPILOT))


FIRST_TIER_ROADS = [event for event in tiers()[0].events if event.kind != "challenge"]
TRIES = 3


@pytest.mark.parametrize("player", [0, *(pytest.param(player, marks=pytest.mark.soak) for player in range(1, 4))])
@each_of(FIRST_TIER_ROADS)
def test_a_novice_earns_a_star_within_three_tries_in_the_first_tier(event, player):
    assert any(drive_event(event, novice(seed)).stars for seed in range(TRIES * player, TRIES * (player + 1)))


@each_of(FIRST_TIER_ROADS)
def test_three_stars_in_the_first_tier_can_be_had_on_keys(event):
    assert any(drive_event(event, on_keys(pace)).stars == 3 for pace in reversed(KEY_PACES))


@each_of([event for event in all_events() if event.kind == "challenge"])
def test_going_straight_or_in_circles_earns_no_star_in_a_challenge(event):
    assert not any(play_challenge(event, lambda race, cheat=cheat: cheat).stars for cheat in cheats.in_a_challenge())


@each_of([event for event in all_events() if event.kind != "challenge"])
def test_the_throttle_alone_earns_no_star(event, request):
    if event.key == "jumping":
        reason = "the lesson's walls steer the car round both corners, which is slower than par and so no wall ride"
        request.applymarker(pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason))
    assert drive_event(event, cheats.throttle_alone).stars == 0


@each_of([event for event in all_events() if event.kind in AGAINST_THE_CLOCK])
def test_never_braking_earns_no_third_star_against_the_clock(event):
    assert drive_event(event, cheats.never_lifting()).stars < 3


def test_a_lessons_ghost_takes_exactly_the_time_to_beat():
    event = all_events()[1]
    track = event.track(0).load()
    ghost = pacemaker(track, load_car(event.car), event.targets[0])
    assert ghost.delta(event.targets[0], track.length) == pytest.approx(0, abs=0.05)
    end = ghost.at(event.targets[0])
    assert track.route.road.nearest((end.x, end.y, end.z)) == pytest.approx(track.length, abs=4)
