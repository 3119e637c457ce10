"""The real client and the real server, on a simulated network, with laps that need no check."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.online.game import SECRET, token_of
from game.online.client import board_client
from game.online.client.board_client import DECLINES, BoardError
from game.online.protocol import boards as m
from game.online.protocol.greeting import OWN_GREETING
from game.online.protocol.messages import Goodbye
from game.online.server.boards import visitors

from .laps import BOARD
from .simulated import BoardGame, HeldExecutor, last_answer

HOME = "203.0.113.9"
ELSEWHERE = "198.51.100.7"


@pytest.fixture
def game():
    with closing(BoardGame()) as made:
        yield made


def failure_of(act, *arguments):
    with pytest.raises(BoardError) as failure:
        act(*arguments)
    return str(failure.value)


def test_a_player_sends_a_lap_and_another_fetches_its_ghost(game):
    ann, bob = game.visitor("Ann"), game.visitor("Bob")
    assert ann.page(BOARD) == m.BoardPage(0, (), (), None, None)
    assert ann.send_lap("Ann", b"500" + b" " * 100_000) == m.LapCounted(BOARD, 500, True)
    assert ann.send_lap("Ann", b"600") == m.LapCounted(BOARD, 600, False)
    assert failure_of(bob.send_lap, "ann", b"400") == DECLINES["name taken"]
    assert failure_of(bob.send_lap, "Bob", b"a poem") == "The server did not count the lap: it is no lap."
    bob.send_lap("Bob", b"700")
    page = bob.page(BOARD)
    assert ([entry.name for entry in page.shown], page.own.rank, bob.server_name) == (["Ann", "Bob"], 2, "Test")
    assert bob.ghost(page.shown[0].id).strip() == b"500"
    bob.rename("Robert")
    ann.remove_own_entry(BOARD)
    assert [entry.name for entry in ann.page(BOARD).shown] == ["Robert"]


def test_a_visitor_takes_no_seat_and_a_slow_check_holds_nothing_up():
    checking = HeldExecutor()
    with closing(BoardGame(checking=checking, max_players=1)) as game:
        sender = game.raw_visit(m.OfferLap("Ann", 3), m.SendLap(b"500"))
        racer = game.join("Racer")
        game.run(2 * visitors.IDLE_SECONDS)
        assert [member.name for member in racer.view.members.values()] == ["Racer"]
        assert game.visitor("Bob").page(BOARD).size == 0
        checking.release()
        game.run(0.5)
        assert last_answer(sender) == m.LapCounted(BOARD, 500, True)


def test_the_queue_is_bounded_and_leaving_makes_no_room_in_it():
    checking = HeldExecutor()
    with closing(BoardGame(checking=checking)) as game:
        for number in range(visitors.MAX_QUEUED_LAPS):
            address = HOME if number < visitors.MAX_HOUSEHOLD_QUEUED_LAPS else ""
            name = f"P{number}"
            game.raw_visit(m.OfferLap(name, 3), m.SendLap(b"500"), name=name, address=address).close()
            if number == visitors.MAX_HOUSEHOLD_QUEUED_LAPS:
                assert failure_of(game.visitor("Kin", address=HOME).send_lap, "Kin", b"1") == DECLINES["busy"]
        late = game.visitor("Late")
        assert failure_of(late.send_lap, "Late", b"1") == DECLINES["busy"]
        checking.release()
        assert late.page(BOARD).size == visitors.MAX_QUEUED_LAPS


def test_laps_are_limited_by_key_and_by_address(game):
    def laps_taken(client, name):
        for count in range(100):
            try:
                client.send_lap(name, b"500")
            except BoardError as error:
                assert error.reason == "too often"
                return count
        pytest.fail("there is no limit")

    counts = [laps_taken(game.visitor(name, address=HOME), name) for name in "ABCDE"]
    assert counts[0] == visitors.LAPS_OF_A_KEY.burst
    assert sum(counts) <= visitors.LAPS.burst + game.now * visitors.LAPS.per_second
    assert laps_taken(game.visitor("F"), "F") == visitors.LAPS_OF_A_KEY.burst


def test_an_address_whose_lap_was_slow_to_check_must_wait():
    checking = HeldExecutor()
    with closing(BoardGame(checking=checking, step=1.0)) as game:
        game.raw_visit(m.OfferLap("Slow", 3), m.SendLap(b"500"), name="Slow", address=HOME)
        game.raw_visit(m.OfferLap("Next", 3), m.SendLap(b"500"), name="Next", address=ELSEWHERE)
        game.run(visitors.CHECK_SECONDS.burst + 10)
        checking.release()
        assert last_answer(game.raw_visit(m.OfferLap("Kin", 3), address=HOME)) == m.Declined("too often")
        assert last_answer(game.raw_visit(m.OfferLap("Kin", 3), address=ELSEWHERE)) == m.Done()


def test_a_full_disk_declines_a_lap_and_loses_nothing():
    with closing(BoardGame(max_bytes=200_000)) as game:
        ann = game.visitor("Ann")
        ann.send_lap("Ann", b"500")
        assert failure_of(ann.send_lap, "Ann", b"400" + b" " * 300_000) == DECLINES["disk full"]
        assert ann.ghost(ann.page(BOARD).own.id) == b"500"


def test_each_way_of_being_kept_out_is_explained(game, monkeypatch):
    assert "latest" in failure_of(game.visitor("Ann", secret=b"old").page, BOARD)
    assert "4 MB" in failure_of(game.visitor("Ann").send_lap, "Ann", bytes(m.MAX_LAP_BYTES + 1))
    with closing(BoardGame(has_boards=False)) as hosted:
        assert failure_of(hosted.visitor("Ann").page, BOARD) == DECLINES["no boards"]
    for _ in range(visitors.MAX_HOUSEHOLD_VISITORS):
        game.raw_visit(address=HOME)
    assert failure_of(game.visitor("Ann", address=HOME).page, BOARD) == DECLINES["busy"]
    game.run(visitors.IDLE_SECONDS + 1)
    assert game.visitor("Ann", address=HOME).page(BOARD).size == 0
    monkeypatch.setattr(board_client, "OWN_GREETING", OWN_GREETING._replace(protocol=OWN_GREETING.protocol + 1))
    assert "owner must update" in failure_of(game.visitor("Ann").page, BOARD)


def test_a_server_that_never_answers_is_given_up_on(game):
    ann = game.visitor("Ann")
    ann.page(BOARD)
    game.step = lambda: game.network.advance(1.0)
    assert failure_of(ann.page, BOARD) == board_client.TOO_SLOW


@pytest.mark.parametrize(
    "messages",
    [
        [m.SendLap(b"500")],
        [m.OfferLap("Ann", 3), m.SendLap(b"5000")],
        [m.OfferLap("Ann", 3), m.ReadBoard(BOARD)],
        [m.ReadBoard("../etc")],
        [m.Visit(SECRET, token_of("Ann"))],
    ],
)
def test_a_visitor_who_breaks_the_protocol_is_sent_away(game, messages):
    assert last_answer(game.raw_visit(*messages)) == Goodbye("malformed")


def test_a_long_message_needs_an_offer(game):
    endpoint = game.raw_visit(m.SendLap(bytes(30_000)))
    assert (endpoint.links, last_answer(endpoint)) == ([], m.BoardsOpen("Test"))


@pytest.mark.soak
def test_no_requests_stop_the_boards(game):
    names = st.text(max_size=20)
    requests = st.one_of(
        st.binary(max_size=20),
        st.builds(m.ReadBoard, st.just(BOARD), st.integers(-1, 2**63)),
        st.builds(m.FetchGhost, st.integers(-1, 2**63)),
        st.builds(m.OfferLap, names, st.just(3)),
        st.builds(m.SendLap, st.sampled_from([b"500", b"bad"])),
        st.builds(m.Rename, names),
        st.just(m.RemoveOwnEntry(BOARD)),
    )

    @given(st.lists(requests, min_size=1, max_size=4))
    def check(messages):
        endpoint = game.raw_visit(*messages)
        assert last_answer(endpoint) != m.Declined("fault")
        endpoint.close()

    check()
    assert game.visitor("Ann").send_lap("The last", b"1").is_best
