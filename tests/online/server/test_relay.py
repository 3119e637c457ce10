from itertools import pairwise

from game.online.protocol import messages as m
from game.online.protocol.datagrams import STAMPS_PER_SECOND, STATE_TICKS
from physics.settings import DT

from .puppets import TINY_TRACK, state_at

PERIOD = STATE_TICKS * DT


def test_a_server_that_sleeps_for_as_long_as_it_says_sends_on_each_beat_and_wakes_for_nothing_else(new_game):
    game = new_game()
    ann = game.join("Ann")
    game.network.advance(game.server.update())
    ann.update()
    ann.downlinks.clear()
    for _ in range(60):
        game.network.advance(game.server.update())
    ann.update()
    beats = [downlink.sent / STAMPS_PER_SECOND / PERIOD for downlink in ann.downlinks]
    assert len(beats) == 60 and all(abs(beat - round(beats[0]) - index) < 0.01 for index, beat in enumerate(beats))


def test_only_new_states_of_a_car_in_this_round_are_passed_on_and_each_once(new_game):
    game = new_game()
    ann, bob = game.crowd(2)
    bob.send_state(state_at(game.tick))
    game.run(0.2)
    bob.begin_run()
    first, second = state_at(game.tick, 1.0), state_at(game.tick + 30, 2.0)
    for state, number in (
        (first, 0), (first, 0), (state_at(game.tick - 1), 0), (state_at(game.tick + 1000), 0),
        (state_at(game.tick + 5), 1), (second, 0),
    ):  # fmt: skip
        bob.send_state(state, number)
        game.run(0.2)
    assert (ann.states_of(bob.id), bob.states_of(bob.id), bob.closed) == ([first, second], [], False)


def in_sight(puppet):
    return {member for member, _ in puppet.downlinks[-1].states}


def drive_about(game, places, seconds):
    """`places` gives each puppet's x."""
    for _ in range(round(seconds / PERIOD)):
        for puppet, x in places().items():
            puppet.send_state(state_at(game.tick, x))
        game.step()


def test_in_a_crowd_each_sees_the_nearest_and_cars_that_jostle_do_not_come_and_go(new_game):
    game = new_game(step=PERIOD)
    watcher, *drivers = game.crowd(21)
    for driver in drivers:
        driver.begin_run()
    viewer, near, far = drivers[0], drivers[5:], drivers[1:5]
    drive_about(game, lambda: dict.fromkeys(drivers, 0.0), 0.2)
    drive_about(game, lambda: {viewer: 0.0} | dict.fromkeys(near, 50.0) | dict.fromkeys(far, 500.0), 2.5)
    assert in_sight(viewer) == {each.id for each in near} and len(in_sight(watcher)) == 15
    viewer.downlinks.clear()
    chance = game.network.random
    drive_about(game, lambda: {each: chance.uniform(40.0, 90.0) for each in drivers} | {viewer: 0.0}, 1.5)
    seen = [{member for member, _ in downlink.states} for downlink in viewer.downlinks[1:]]
    assert all(before == after for before, after in pairwise(seen))
    game.leave(near[0])
    drive_about(game, lambda: dict.fromkeys(drivers, 0.0), 0.2)
    assert len(in_sight(viewer)) == 15


def test_little_but_states_is_sent_during_a_race_whatever_one_player_does(new_game):
    game = new_game(tracks=(TINY_TRACK, TINY_TRACK))
    ann, restless, *_ = everyone = game.crowd(8)
    game.begin_race(*everyone)
    restless.creeping = True
    game.run(0.5)
    ann.inbox.clear()
    for press in range(100):
        restless.send(m.VoteForTrack(press // 2 % 2), m.VoteToRemove(ann.id, press % 2 == 0))
        game.step()
    assert sum(len(m.encode(message)) for message in ann.inbox) / 10.0 < 100
