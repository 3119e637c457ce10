"""Online games in a town, on a simulated network."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.online.game import HOST_SECRET, SimulatedGame
from game.drivers.skill import AUTOPILOT
from game.online.client import endings
from game.online.client.run import Run
from game.online.hosting.tracks import load_rotation
from game.online.protocol import messages as m
from game.online.protocol import towns
from game.online.protocol.content import pack_track
from game.online.protocol.towns import ReceivedTowns, town_offer, town_pieces
from game.online.server.player_link import PlayerLink
from models.catalogue import ROADS, TrackChoice, build_track
from models.towns.file import parse_town
from models.towns.parts import TownParts, town_parts
from tests.online.client.test_hostile_server import MEMBERS, ScriptedServer

from .maps import hamlet
from .places import routed

STEP = 0.01  # s


@pytest.fixture
def pieces_sent(monkeypatch):
    """All that any server sends. They are small, so that even the hamlet takes many."""
    sent, send = [], PlayerLink.send

    def noting(link, message):
        if isinstance(message, m.TownPiece):
            sent.append(message)
        send(link, message)

    monkeypatch.setattr(PlayerLink, "send", noting)
    monkeypatch.setattr(towns, "TOWN_PIECE_BYTES", 1000)
    return sent


def hosted(*tracks, **rules):
    return closing(SimulatedGame(m.Rules(**rules), tracks, step=STEP, host_secret=HOST_SECRET))


def has_track(seat, kind):
    view = seat.client.view
    return view and view.round.kind == kind and view.track


def test_the_lobby_is_the_town_and_its_data_comes_once_for_roaming_and_every_route(pieces_sent):
    source = hamlet().source
    with hosted(routed(source), routed(source, "West")) as game:
        host = game.add_client("Host", secret=HOST_SECRET)
        shares = set()
        assert game.run(5, lambda: shares.add(host.client.view and host.view.fetched) or has_track(host, "lobby"))
        assert len(shares) > 4
        assert parse_town(host.view.track).route is None
        host.client.send(m.VoteForTrack(1))
        host.client.send(m.MoveOn(host.view.round.number))
        assert game.run(5, lambda: has_track(host, "race"))
        assert parse_town(host.view.track).route.name == "West"
        host.client.send(m.MoveOn(host.view.round.number))
        assert game.run(15, lambda: has_track(host, "lobby"))
        assert parse_town(host.view.track).data == hamlet().file.data
    assert b"".join(piece.data for piece in pieces_sent) == town_parts(source).data


def test_a_round_that_begins_in_mid_transfer_carries_on_with_it(pieces_sent):
    with hosted(routed(hamlet().source)) as game:
        host = game.add_client("Host", secret=HOST_SECRET)
        assert game.run(5, lambda: pieces_sent)
        host.client.send(m.MoveOn(0))
        assert game.run(5, lambda: has_track(host, "race"))
    assert sum(piece.offset == 0 for piece in pieces_sent) == 1


def test_people_who_roam_see_each_other_come_and_go():
    with hosted(routed(hamlet().source)) as game:
        ann, bob = game.add_client("Ann"), game.add_client("Bob")
        assert game.run(5, lambda: has_track(ann, "lobby") and has_track(bob, "lobby"))
        runs = {seat: Run(seat.client, seat.view, hamlet()) for seat in (ann, bob)}
        with closing(runs[ann].build()) as anns, closing(runs[bob].build()) as bobs:
            races = {ann: anns, bob: bobs}

            def cars_that_ann_has():
                for seat, race in races.items():
                    while runs[seat].next_tick_due() <= game.now:
                        race.tick()
                return len(anns.racers)

            assert game.run(2, lambda: cars_that_ann_has() == 2)
            game.run(0.3, lambda: not cars_that_ann_has())
            assert (anns.racers[1].car.position - bobs.racers[0].car.position).length() < 0.3
            assert (anns.racers[1].car.position - anns.racers[0].car.position).length() > 3.0
            del races[bob]
            game.remove(bob)
            assert game.run(2, lambda: cars_that_ann_has() == 1)


def test_a_town_that_the_host_adds_takes_the_lobby_there():
    source = routed(hamlet().source)
    with hosted("speedway") as game:
        host, guest = game.add_client("Host", secret=HOST_SECRET), game.add_client("Guest")
        assert game.run(5, lambda: has_track(host, "lobby"))
        packed = pack_track(source)
        host.client.send(m.AddTrack("Too soon", packed))
        assert game.run(2, lambda: any(line.notice == "track refused" for line in host.view.lines))
        for message in (*town_pieces(packed.town, town_parts(source).data), m.AddTrack("North", packed)):
            host.client.send(message)
        assert game.run(5, lambda: guest.view.round.track.title == "Hamlet" and has_track(guest, "lobby"))
        assert guest.view.settings.tracks == ("speedway", "North")
        guest.client.send(next(town_pieces(packed.town, b"not the host's to send")))
        assert game.run(2, lambda: guest.client.parting == endings.GOODBYES["malformed"])


def test_a_player_refuses_a_town_that_is_not_the_one_announced():
    packed = pack_track(hamlet().source)
    server = ScriptedServer()
    lobby = m.Round(1, "lobby", m.TrackOffer("Hamlet", bytes(32), packed.town))
    server.say(m.Welcome(0, "Game", 0), *MEMBERS, lobby, m.TrackContent(packed))
    server.say(*town_pieces(packed.town, bytes(packed.town.size)))
    assert server.client.parting == endings.NONSENSE


def test_a_server_refuses_a_damaged_town_from_its_host():
    heading, data = town_parts(routed(hamlet().source))
    packed = pack_track(TownParts(heading, data[:-9]).source())
    with hosted("speedway") as game:
        host = game.add_client("Host", secret=HOST_SECRET)
        assert game.run(5, lambda: has_track(host, "lobby"))
        for message in (*town_pieces(packed.town, data[:-9]), m.AddTrack("Broken", packed)):
            host.client.send(message)
        assert game.run(2, lambda: any(line.notice == "track refused" for line in host.view.lines))
        assert host.view.round.track.town is None


@settings(max_examples=30)
@given(st.binary(min_size=1, max_size=40), st.lists(st.integers(0, 7)))
def test_pieces_that_are_repeated_or_early_never_spoil_a_town(data, strays):
    offer, received = town_offer(data), ReceivedTowns()
    pieces = [m.TownPiece(offer, at, data[at : at + 5]) for at in range(0, len(data), 5)]
    for piece in (*(pieces[index % len(pieces)] for index in strays), *pieces):
        received.take(piece)
    assert received.whole(offer) == data


@pytest.mark.soak
def test_a_town_with_no_route_is_given_some(tmp_path):
    (path := tmp_path / "hamlet.town").write_text(hamlet().source.text, "utf-8")
    rotation = load_rotation([TrackChoice(str(path)), *[TrackChoice(ROADS[0])] * (m.MAX_TRACKS - 2)])
    assert [title for title, _ in rotation[:2]] == ["Hamlet, Route 1", "Hamlet, Route 2"]
    assert len(rotation) == m.MAX_TRACKS


@pytest.mark.soak
@pytest.mark.parametrize(("mode", "closed"), [("race", True), ("race", False), ("time-attack", False)])
def test_a_round_on_a_route_is_driven_with_its_laps_checked(mode, closed):
    source = routed(hamlet().source, closed=closed)
    rules = m.Rules(mode, laps=1, minutes=1, opponents=2 if closed else 0)
    with closing(SimulatedGame(rules, (source,), step=0.004)) as game:
        game.add_player("Ann", skill=AUTOPILOT)
        assert game.run(150, lambda: game.results)
        own = next(result for result in game.results[0].results if result.name == "Ann")
    assert own.outcome == "finished"
    assert 8.0 < build_track(source).length / (own.time / 1000) < 40.0
