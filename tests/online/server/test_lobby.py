import zlib
from concurrent.futures import Executor, Future

import pytest

from game.online.protocol import messages as m
from game.online.protocol.content import pack_track, track_digest
from game.online.server import ballot
from game.online.server.lobby import ALL_READY_SECONDS, DROP_IN_SECONDS, HALF_READY_SECONDS, MOST_READY_SECONDS
from input.controls import Controls
from models.cars.spec import load_car
from models.catalogue import find_track
from models.formats.files import Source
from tests.helpers import TINY

from .puppets import state_at


def tiny(name):
    return Source(name, TINY.replace("Tiny", name))


def seconds_to_start(game, puppet):
    began = game.now
    game.wait(lambda: puppet.kind != "lobby", 100.0)
    return pytest.approx(game.now - began, abs=0.7)


def starters(puppet):
    return [starter.member for starter in puppet.view.round.grid]


def test_it_starts_soon_after_all_are_ready_unless_one_thinks_again(new_game):
    game = new_game()
    ann, bob = game.crowd(2)
    for puppet in (ann, bob):
        puppet.send(m.SetReady(True))
    game.run(1.0)
    assert game.tick < ann.view.room.starts
    bob.send(m.SetReady(False))
    game.run(2 * ALL_READY_SECONDS)
    bob.send(m.SetReady(True))
    assert seconds_to_start(game, ann) == ALL_READY_SECONDS


def test_an_idle_host_holds_nobody_up_and_watches_while_someone_who_is_driving_about_races(new_game):
    game = new_game(hosted=True)
    host, (busy, *ready) = game.join_as_host(), game.crowd(4)
    busy.begin_run()
    for puppet in ready:
        puppet.send(m.SetReady(True))
    game.run(10.0)
    busy.send_state(state_at(game.tick, controls=Controls(throttle=1.0)))
    assert seconds_to_start(game, host) == MOST_READY_SECONDS - 10.0
    assert starters(host) == [busy.id, *(puppet.id for puppet in ready)]


def test_a_host_alone_waits_for_friends_and_the_first_friend_has_time_to_settle_in(new_game):
    game = new_game(hosted=True)
    host = game.join_as_host()
    host.send(m.SetReady(True))
    game.run(HALF_READY_SECONDS + 5.0)
    assert (host.kind, host.view.room.starts, host.view.room.players_wanted) == ("lobby", None, 1)
    game.join("Ann")
    assert seconds_to_start(game, host) == HALF_READY_SECONDS


def test_the_host_starts_at_once_with_everyone_and_the_game_outlasts_them(new_game):
    game = new_game(hosted=True, laps=1)
    host, ann = game.join_as_host(), game.join("Ann")
    game.run(40.0)
    host.send(m.MoveOn(0), m.MoveOn(0))
    assert seconds_to_start(game, host) == 0.0 and starters(host) == [host.id, ann.id]
    game.leave(host)
    game.leave(ann)
    game.run(1.0)
    assert game.race(game.join("Bob"))[0].name == "Bob" and len(game.results) == 1


def test_only_the_first_round_waits_for_players(new_game):
    game = new_game(options={"wait_for": 2}, laps=1)
    ann = game.join("Ann")
    ann.send(m.SetReady(True))
    game.run(10.0)
    assert (ann.kind, ann.view.room.players_wanted) == ("lobby", 1)
    bob = game.join("Bob")
    game.race(ann, bob)
    game.leave(bob)
    game.begin_round(ann)


def test_nobody_need_be_ready_for_time_attack_on_a_dedicated_server(new_game):
    game = new_game(mode="time-attack")
    assert seconds_to_start(game, game.join("Ann")) == DROP_IN_SECONDS


def test_most_votes_win_and_otherwise_the_track_that_has_waited_longest(new_game):
    game = new_game(tracks=[tiny(name) for name in "ABC"], laps=1)
    everyone = game.crowd(3)
    driven = []
    for votes in ((), (0, 0, 2), (0, 2), (), ()):
        for puppet, vote in zip(everyone, votes, strict=False):
            puppet.send(m.VoteForTrack(vote))
        game.race(*everyone)
        driven.append(everyone[0].view.round.track.title)
    assert "".join(driven) == "AACBA"


def test_with_more_than_a_grid_everyone_takes_a_turn_to_sit_out(new_game):
    game = new_game(laps=1, step=0.2)
    everyone = game.crowd(20)
    sat_out = []
    for _ in range(3):
        game.begin_round(*everyone)
        sat_out += [puppet for puppet in everyone if not puppet.view.drives]
        for puppet in everyone:
            puppet.send(m.Retire(puppet.number))
    assert len(set(sat_out)) == len(sat_out) == 12


def test_the_hosts_track_is_offered_and_sent_once_to_those_who_ask(new_game):
    game = new_game(hosted=True)
    host, ann = game.join_as_host(), game.join("Ann")
    padding = "".join(f"# {game.network.random.random()}\n" for _ in range(3000))
    source = Source("mine.toml", TINY + padding)
    host.send(m.AddTrack("Mine", pack_track(source)), m.MoveOn(0))
    game.wait(lambda: ann.kind == "race")
    ann.send(m.FetchTrack(bytes(32)), *[m.FetchTrack(track_digest(source))] * 3)
    game.run(0.5)
    assert ann.view.settings.tracks[-1] == "Mine" and ann.view.track.text == source.text
    assert (len(ann.got(m.TrackContent)), host.got(m.TrackContent)) == (1, [])


@pytest.mark.parametrize(
    "track",
    [
        m.PackedTrack("toml", b"x"),
        m.PackedTrack("toml", zlib.compress(b"points = 3")),
        pack_track(find_track("playground")),
    ],
)
def test_a_track_that_cannot_be_raced_on_is_refused(new_game, track):
    game = new_game(hosted=True)
    host = game.join_as_host()
    host.send(m.AddTrack("Mine", track))
    game.run(0.5)
    assert host.notices("track refused") and len(host.view.settings.tracks) == 1


def test_the_oldest_track_without_a_vote_makes_room(new_game, monkeypatch):
    monkeypatch.setattr(ballot, "MAX_ADDED_BYTES", 3.5 * len(pack_track(tiny("A")).text))
    game = new_game(hosted=True, tracks=[tiny(str(number)) for number in range(m.MAX_TRACKS)])
    host, ann = game.join_as_host(), game.join("Ann")
    ann.send(m.VoteForTrack(1))
    for name in "ABCDEE":
        host.send(m.AddTrack(name, pack_track(tiny(name))))
        game.run(0.5)
    tracks = ann.view.settings.tracks
    assert tracks[-4:] == ("39", "C", "D", "E") and tracks[ann.view.my_status.vote] == "1"


class HeldExecutor(Executor):
    def __init__(self):
        self.jobs = []

    def submit(self, job, /, *args):
        self.jobs.append((Future(), job, args))
        return self.jobs[-1][0]


def test_the_lobby_goes_on_while_a_round_is_prepared_and_whoever_leaves_meanwhile_is_left_out(new_game):
    work = HeldExecutor()
    game = new_game(options={"work": work}, opponents=1)
    ann, bob = game.crowd(2)
    for puppet in (ann, bob):
        puppet.send(m.SetReady(True))
    game.run(10.0)
    game.leave(bob)
    game.run(1.0)
    [(future, job, args)] = work.jobs
    assert ann.kind == "lobby"
    future.set_result(job(*args))
    game.run(0.5)
    assert [ann.view.members[member].name for member in starters(ann)] == ["Swift", "Player 0"]


def test_friends_who_have_chosen_no_paint_get_different_ones(new_game):
    game = new_game()
    factory, chosen = m.CarChoice(paint=load_car("hatchback").body.paint), m.CarChoice(paint="#123456")
    players = [game.join(name, car=car) for name, car in zip("ABCDE", [factory] * 3 + [chosen] * 2, strict=True)]
    game.run(0.5)
    paints = [players[0].view.members[player.id].car.paint for player in players]
    assert paints[0] == factory.paint and len(set(paints[:3])) == 3
    assert paints[3:] == [chosen.paint] * 2
