import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.online.protocol import messages as m
from game.online.protocol.greeting import OWN_GREETING
from game.online.server.door import JOIN_SECONDS, MAX_PENDING
from game.online.server.names import unique_name
from game.online.server.player_link import household_of
from game.online.server.removal import VOTE_SECONDS


def test_another_version_is_told_which_this_is_and_closed(new_game):
    game = new_game()
    stranger = game.connect()
    stranger.send(OWN_GREETING._replace(protocol=99).pack())
    game.run(0.5)
    assert (stranger.greeting, stranger.inbox, stranger.closed) == (OWN_GREETING.pack(), [], True)


@pytest.mark.parametrize(("is_open", "goodbye"), [(False, "wrong secret"), (True, None)])
def test_only_an_open_game_needs_no_secret_and_an_empty_one_makes_no_host(new_game, is_open, goodbye):
    player = new_game(options={"open": is_open}).join("Ann", secret=b"")
    assert player.goodbye == goodbye
    assert not (player.view and player.view.my_status.host)


def test_a_full_game_still_has_room_for_its_host_and_for_someone_whose_link_died(new_game):
    game = new_game(hosted=True, options={"max_players": 1})
    ann = game.join("Ann")
    assert game.join("Bob").goodbye == "full"
    game.leave(ann, killed=True)
    game.run(2.0)
    assert game.join("Ann").id == ann.id
    assert game.join_as_host().view.my_status.host


def test_links_that_never_join_are_bounded_and_lock_nobody_out(new_game):
    game = new_game()
    early = game.connect()
    game.run(0.2)
    flood = [game.connect(address=f"2001:db8:ffff::{number:x}") for number in range(2 * MAX_PENDING)]
    game.run(0.3)
    assert sum(not each.closed for each in flood) == MAX_PENDING - 1
    assert not early.closed and game.join("Bob").view
    game.run(JOIN_SECONDS + 0.5)
    assert all(each.goodbye for each in (early, *flood))


@pytest.mark.parametrize(
    ("asked", "given_name"),
    [
        ("  Bob \u202e Lee", "Bob Lee"), ("\u3164\u200b ", "Player"), ("\u0301", "Player"), ("ANN", "ANN 2"),
        ("A\u200dn\ufe0fn", "Ann 2"), ("\uff21nn", "\uff21nn 2"), ("Sixteen letters!", "Sixteen letter 2"),
    ],
)  # fmt: skip
def test_names_are_visible_and_unlike_each_other(asked, given_name):
    assert unique_name(asked, ["Ann", "Sixteen letters!"]) == given_name


@given(st.lists(st.text(min_size=1, max_size=m.MAX_NAME_LENGTH), max_size=4))
def test_any_name_becomes_one_that_can_be_sent(asked):
    names = []
    for name in asked * 2:
        names.append(unique_name(name, names))
        m.decode_from_server(m.encode(m.Notice("joined", names[-1])))
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("away", [0.3, 2.0, 15.0])
def test_someone_who_drops_comes_back_to_their_points_whether_or_not_their_link_has_timed_out(new_game, away):
    game = new_game(laps=1)
    ann, bob = game.join("Ann"), game.join("Bob")
    game.race(ann, bob)
    game.leave(ann, killed=True)
    game.run(away)
    again = game.join("Ann")
    game.run(0.5)
    assert (again.id, again.view.my_status.points, game.server.players) == (ann.id, 18, 2)
    assert bob.notices("rejoined") == ["Ann"]
    assert game.join("Ann", computer="another").view.my_status.points == 0


def test_a_second_window_on_one_computer_is_a_second_player(new_game):
    game = new_game()
    first, second = game.join("Ann"), game.join("Ann")
    game.run(0.5)
    assert [member.name for member, _ in first.view.everyone] == ["Ann", "Ann 2"]
    assert not first.closed and not second.closed


def test_ids_are_used_again(new_game):
    game = new_game()
    stays = game.join("Ann")
    for batch in range(6):
        visitors = [game.knock(f"Visitor {batch} {number}") for number in range(50)]
        game.run(0.3)
        assert all(visitor.view for visitor in visitors)
        for visitor in visitors:
            game.leave(visitor)
        game.run(0.3)
    game.run(1.0)
    assert len(stays.view.room.statuses) == 1


def test_a_removed_player_stays_out_under_any_name_or_token(new_game):
    game = new_game(hosted=True)
    host, rude = game.join_as_host(), game.join("Rude", address="2001:db8:aaaa::1")
    host.send(m.Remove(rude.id), m.Remove(host.id))
    game.run(0.5)
    assert (rude.goodbye, host.goodbye, host.status_of(rude)) == ("removed", None, None)
    assert game.join("Polite", computer="Rude").goodbye == "removed"
    assert game.join("Polite", address="2001:db8:aaaa::2").goodbye == "removed"
    assert game.join("Polite").view


def test_those_who_share_a_removed_players_router_or_computer_are_not_punished(new_game):
    game, home = new_game(hosted=True), {"address": "198.51.100.7"}
    host, rude = game.join_as_host(), game.join("Rude", **home)
    sister = game.join("Sister", computer="Rude", **home)
    host.send(m.Remove(rude.id))
    game.run(0.3)
    game.leave(sister)
    game.run(0.5)
    assert game.join("Sister", computer="Rude", **home).view and game.join("Brother", **home).view
    assert game.join("Rude", **home).goodbye == "removed"


def test_neighbours_on_a_private_network_are_told_apart():
    assert household_of("fd00::1") != household_of("fd00::2")
    assert household_of("fe80::1%eth0") != household_of("fe80::2%eth0")


def test_a_majority_of_the_others_votes_someone_out_but_never_the_host(new_game):
    game = new_game(hosted=True)
    host, (rude, *others) = game.join_as_host(), game.crowd(4)
    for voter in (rude, *others):
        voter.send(m.VoteToRemove(host.id, True))
    for voter in (*others[:2], others[0], rude):
        voter.send(m.VoteToRemove(rude.id, True))
    game.run(1.0)
    assert (host.status_of(rude).votes_to_remove, rude.closed) == (2, False)
    assert host.notices("vote to remove") == ["Player 0"]
    others[2].send(m.VoteToRemove(rude.id, True))
    game.run(0.5)
    assert (rude.goodbye, host.closed) == ("voted out", False)
    assert game.join("Player 0").goodbye == "voted out"


def test_one_computer_cannot_vote_anyone_out_and_votes_lapse(new_game):
    game = new_game(step=0.5)
    ann, twins = game.join("Ann"), [game.join(name, computer="one") for name in ("Bob", "Cat")]
    for twin in twins:
        twin.send(m.VoteToRemove(ann.id, True))
    game.run(2.0)
    assert (ann.view.my_status.votes_to_remove, ann.closed) == (1, False)
    game.run(VOTE_SECONDS)
    assert ann.view.my_status.votes_to_remove == 0


def test_no_address_is_sent_or_logged_and_a_flood_of_strangers_cannot_fill_the_log(new_game, caplog):
    caplog.set_level(logging.INFO, "tandem.server")
    game = new_game()
    ann = game.join("Ann")
    game.join("Bob %s", address="198.51.100.7").send(m.Say("hello"), b"\xc1")
    game.run(0.5)
    assert "'Bob %s' has gone: malformed" in caplog.text
    assert "198.51" not in caplog.text + repr(ann.inbox)
    for _ in range(5):
        for _ in range(100):
            game.knock("Stranger", secret=b"guess")
        game.run(0.2)
    assert len(caplog.records) < 210
