"""What the player is shown and told once connected, with no window."""

from contextlib import closing
from typing import get_args
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.online.client.view import GameView
from game.online.protocol.messages import (
    MAX_PLAYERS,
    CarChoice,
    Member,
    NoticeKind,
    Result,
    Results,
    Room,
    Round,
    Status,
    TrackOffer,
)
from game.race.core import make_exchange
from game.race.race import Race
from game.screens.common.menu import Row
from game.screens.online.connected import words
from game.screens.online.connected.game import ANSWER_SECONDS, Request
from game.screens.online.connected.results import OnlineResultsScreen
from game.session.online import OnlineCore
from game.ui.board import BoardRow, rows_that_fit
from input.controls import Controls
from physics.settings import TICK_RATE
from tests.helpers import race_config
from tests.view.blank_canvas import blank_canvas

ROUND = Round(1, "time-attack", TrackOffer("Tiny", bytes(32)))


def view_of(*statuses, me=0):
    members = {each.member: Member(each.member, f"P{each.member}", CarChoice()) for each in statuses}
    return GameView(me, "Game", members, room=Room(statuses), round=ROUND)


def results_screen(view, results, rounds_done=1, game_is_over=False):
    ui = Mock(devices=Mock(last_pad=None))
    news = Results(1, tuple(results), rounds_done, 4)
    return OnlineResultsScreen(ui, view, news, ROUND, lambda: [Row("Continue")], game_is_over)


def texts_of(screen):
    canvas = blank_canvas()
    screen.build(canvas.layer())
    return canvas.visible_texts()


def test_a_car_that_nobody_sees_stops_and_does_not_reverse():
    config = race_config(skill=None)
    controls = make_exchange(config).controls.new_copy()
    controls["people"][0] = Controls(throttle=1.0)
    is_unseen = Mock(return_value=False)
    with closing(OnlineCore(Race(config), is_unseen)) as core:
        car = core.race.racers[0].car

        def speed_after(seconds):
            for _ in range(seconds * TICK_RATE):
                core.advance(controls)
            return car.speed

        assert speed_after(3) > 8.0
        is_unseen.return_value = True
        assert abs(speed_after(5)) < 0.1
        is_unseen.return_value = False
        assert speed_after(2) > 4.0


def test_a_choice_shows_at_once_is_sent_once_and_then_gives_way_to_the_server():
    sent = []
    request = Request(sent.append, delay=0.3)
    for value in range(5):
        request.make(value)
        request.update(0.1)
    assert (sent, request.or_else("confirmed")) == ([], 4)
    for _ in range(round(10 * ANSWER_SECONDS) + 5):
        request.update(0.1)
    assert (sent, request.or_else("confirmed")) == ([4], "confirmed")


@settings(max_examples=50, derandomize=True)
@given(st.integers(1, MAX_PLAYERS), st.integers(0, MAX_PLAYERS - 1), st.integers(3, 20))
def test_a_board_always_has_the_leader_and_the_player(count, own, room):
    rows = [BoardRow(str(index), "#ffffff", (), is_you=index == own % count) for index in range(count)]
    shown = rows_that_fit(rows, room)
    assert len(set(shown)) == len(shown) == min(count, room)
    assert shown[0] is rows[0] and rows[own % count] in shown


def test_every_notice_has_words():
    assert set(words.NOTICES) == set(get_args(NoticeKind))


@pytest.mark.parametrize(
    ("ready", "expected"),
    [
        ((False, False), "Waiting for you and P1 to get ready"),
        ((True, False, True), "Waiting for P1 to get ready"),
        ((False,) * 6, "Waiting for you, P1 and 4 others"),
        ((True, True), "Everyone is ready"),
    ],
)
def test_the_lobby_says_whom_it_is_waiting_for(ready, expected):
    away = Status(9, "dropped")
    view = view_of(*(Status(member, ready=each) for member, each in enumerate(ready)), away)
    assert words.lobby_wait(view, ready[0], None) == expected


def test_a_full_games_results_open_at_the_players_own_page_and_can_all_be_read():
    view = view_of(*map(Status, range(MAX_PLAYERS)), me=50)
    results = [Result(each, f"P{each}", "finished", 60_000 + each, 60_000 + each, 0, 0, 0) for each in view.members]
    screen = results_screen(view, results)
    assert screen.title == "Place 51"
    assert "P50" in texts_of(screen)
    screen.focus = [row.label for row in screen.rows()].index("Page")
    seen = set()
    for _ in range(5):
        screen.move("right")
        seen.update(texts_of(screen))
    assert {result.name for result in results} <= seen


def test_a_game_that_ends_in_a_later_round_shows_the_standings_and_does_not_cheer_the_last_win_again():
    view = view_of(Status(0, points=25), Status(1, points=18))
    results = [Result(each, f"P{each}", "finished", 60_000 + each, 60_000, 0, 0, 25 - 7 * each) for each in (0, 1)]
    assert results_screen(view, results).title == "You win!"
    screen = results_screen(view, results, game_is_over=True)
    assert screen.title == "Game over"
    assert "the series, after 1 round of 4" in " ".join(texts_of(screen)).lower()


def test_a_series_can_be_won_by_someone_who_sat_out_its_last_round():
    view = view_of(Status(0, points=30), Status(1, points=20), Status(2, points=54))
    results = [Result(0, "P0", "finished", 60_000, 60_000, 0, 18, 30), Result(1, "P1", "dropped", None, 0, 0, 0, 20)]
    texts = texts_of(results_screen(view, results, rounds_done=4))
    assert {"P2 wins the series, with 54 points", "dropped out"} <= set(texts)
