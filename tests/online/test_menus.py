"""The menus before and after an online game, with no window, and with stand-ins for all that is on the network."""

import json
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.online.client import endings
from game.online.client.view import GameView
from game.online.hosting.hosted_game import HostedGame
from game.online.network.discovery import LocalGame
from game.online.network.invite import Address, Invite
from game.online.network.link import Ending
from game.online.protocol.messages import GameSettings, Results, Rules, SetRules, decode_from_player, encode
from game.saves.profile import Profile
from game.screens.online import attendance, flow, join, remembered
from game.screens.online.invite_text import read_invite
from game.screens.online.rules import RulesScreen
from game.shell import clipboard
from game.shell.screen import Screen, ScreenStack
from models.cars.spec import load_car
from models.catalogue import ROADS, TrackChoice
from tests.view.blank_canvas import blank_canvas

INVITE = Invite((Address("127.0.0.1", 5000),), bytes(16), b"a secret")
LOST = endings.LINK_ENDINGS[Ending.LOST]


class Player:
    """`opened` has all that the menus have started, and `running` what they have not closed."""

    def __init__(self, monkeypatch):
        self.opened = []
        self.clipboard = ""
        self.games = []
        monkeypatch.setattr(attendance, "Connection", self._connect)
        monkeypatch.setattr(flow, "HostedGame", self._host)
        monkeypatch.setattr(flow, "OnlineGameFlow", self._enter)
        monkeypatch.setattr(join, "LocalGames", lambda: self._open(Mock(games=self.games)))
        monkeypatch.setattr(clipboard, "Paste", lambda: SimpleNamespace(text=self.clipboard))
        self.screens = ScreenStack(Mock())
        window = Mock(clicks=[], pointer=None, asks_to_paste=False)
        self.ui = Mock(screens=self.screens, window=window, devices=Mock(moves=[], last_pad=None))
        self.profile = Profile()
        self.profile.settings.set(name="Ann")
        self.demo = Mock(car=load_car("hatchback"), choice=TrackChoice("coast"), problem="")
        self.start()

    def start(self):
        self.flow = flow.OnlineFlow(
            self.ui, self.profile, Mock(), lambda: self.screens.switch(Screen), lambda: self.demo, Mock()
        )
        self.screens.switch(Screen)
        self.flow.show()

    @property
    def running(self):
        return [each for each in self.opened if not each.close.called]

    @property
    def rows(self):
        return [row.label for row in self.screens.top.rows()]

    def choose(self, *labels):
        for label in labels:
            self.screens.top.focus = self.rows.index(label)
            self.screens.top.move("accept")
            self.frame()

    def frame(self):
        self.screens.top.handle(0.01)
        self.flow.update()

    def hear(self, **news):
        vars(self.opened[-1].client).update(news)
        self.frame()

    def join(self):
        self.clipboard = f"Come and race!\n{INVITE.text}\nSee you."
        self.choose("Join", "Use the copied invite")

    def get_in(self):
        self.hear(view=GameView(0, "Bob's game"))

    def close(self):
        self.screens.close()
        self.profile.close()

    def _open(self, stand_in):
        self.opened.append(stand_in)
        return stand_in

    def _enter(self, ui, profile, graphics, connection, hosted, on_end, autopilot):
        self.on_end = on_end
        return Mock(start=lambda: self.screens.switch(Screen))

    def _connect(self, invite, name, car, folder):
        return self._open(Mock(invite=invite, player=name, client=SimpleNamespace(view=None, parting=None)))

    def _host(self, *request):
        return self._open(Mock(HostedGame, request=request, own_invite=None, failure=""))


@pytest.fixture
def player(monkeypatch):
    with closing(Player(monkeypatch)) as player:
        yield player


def local_game(number, **facts):
    invite = replace(INVITE, fingerprint=bytes([number] * 16), secret=b"")
    return LocalGame(f"Game {number}", 2, invite, False, True)._replace(**facts)


def test_nothing_starts_before_join_or_start_is_chosen_and_all_of_it_stops_on_leaving(player):
    player.choose("Host")
    player.screens.top.back()
    assert not player.opened
    player.join()
    assert len(player.running) == 2 and player.opened[-1].invite == INVITE
    player.choose("Cancel")
    player.screens.top.back()
    player.choose("Host", "Start", "Cancel")
    assert len(player.opened) == 3 and not player.running


def test_a_join_that_fails_can_be_tried_again_only_if_that_might_work(player):
    player.join()
    player.hear(parting=endings.GOODBYES["full"])
    player.choose("Try again")
    assert player.opened[-1].invite == INVITE and player.opened[-2].close.called
    player.hear(parting=endings.GOODBYES["wrong secret"])
    assert player.rows == ["Back"]
    player.choose("Back")
    assert isinstance(player.screens.top, join.FindGameScreen)


def test_after_a_drop_or_a_restart_one_press_rejoins_under_the_same_name(player):
    player.join()
    player.get_in()
    player.on_end(LOST)
    assert not player.running and player.rows[0] == "Rejoin"
    player.profile.settings.set(name="Renamed")
    player.profile.storage.wait()
    player.start()
    player.choose(player.rows[0])
    assert (player.opened[-1].invite, player.opened[-1].player) == (INVITE, "Ann")


@pytest.mark.parametrize("why", ["ended", "old", "damaged"])
def test_a_game_that_cannot_be_rejoined_is_not_offered(player, home, monkeypatch, why):
    player.join()
    player.get_in()
    player.on_end(endings.GOODBYES["stopped"] if why == "ended" else endings.LEFT)
    player.profile.storage.wait()
    if why == "old":
        monkeypatch.setattr(remembered, "time", Mock(time=lambda: time.time() + remembered.REJOIN_SECONDS + 1))
    elif why == "damaged":
        (home / "last-game.json").write_text(json.dumps({"invite": INVITE.text[:20], "joined": time.time()}))
    player.start()
    assert "Rejoin" not in player.rows


def test_a_host_joins_their_own_server_and_their_choices_are_kept_for_the_next_game(player):
    player.choose("Host", "Who may join", "Start")
    hosted = player.opened[-1]
    assert hosted.request == ("Ann's game", Rules(), list(map(TrackChoice, ROADS)), "network", True)
    hosted.own_invite = INVITE
    player.frame()
    rules = Rules("time-attack", laps=5, contact=False)
    player.hear(view=GameView(0, "Ann's game", settings=GameSettings(rules, ("Coast",))))
    hosted.failure = "It has stopped."
    player.on_end(LOST)
    assert not player.running and player.rows[0] == "Host again"
    player.profile.storage.wait()
    player.start()
    assert "Rejoin" not in player.rows
    player.choose("Host", "Start")
    assert player.opened[-1].request[1::2] == (rules, "network")


@pytest.mark.parametrize(
    ("track", "problem", "offered"), [("random:7", "", True), ("mine.toml", "broken", False), ("skidpad", "", False)]
)
def test_the_hosts_own_road_is_in_the_vote_if_it_can_be_raced(player, track, problem, offered):
    player.profile.settings.set(track=track)
    player.demo.configure_mock(choice=TrackChoice(track), problem=problem)
    player.choose("Host", "Start")
    assert (TrackChoice(track) in player.opened[-1].request[2]) == offered


def test_rules_that_were_edited_out_of_range_give_way_to_the_usual_ones():
    assert remembered.HostChoices(rules={"laps": -4}).chosen_rules == Rules()
    assert remembered.HostChoices(rules={"laps": 4, "unknown": 1}).chosen_rules == Rules(laps=4)


def test_an_unattended_window_reports_the_last_results_once_and_closes(player):
    results, partings = [], []
    player.flow.join(flow.JoinRequest(INVITE, on_results=results.append, on_end=partings.append))
    player.get_in()
    last = Results(1, (), 1, 1)
    player.hear(view=GameView(0, "Game", results=last), parting=endings.GOODBYES["last round"])
    player.frame()
    assert (results, partings) == ([last], [endings.GOODBYES["last round"]])
    assert not player.screens.running and not player.running


def test_the_focus_stays_on_its_game_and_never_slips_onto_another(player):
    player.games += [local_game(2), local_game(3)]
    player.choose("Join")
    page = player.screens.top
    page.focus = player.rows.index("Game 2")
    for numbers, focused in (((1, 2, 3), "Game 2"), ((1, 3), "Type an invite")):
        player.opened[0].games = list(map(local_game, numbers))
        player.frame()
        assert player.rows[page.focus] == focused


def test_a_listed_game_says_who_must_update_and_takes_only_its_own_invite(player):
    private = local_game(3, needs_invite=True)
    player.games += [local_game(1, can_play=False), local_game(2, can_play=False, is_newer=True), private]
    player.choose("Join", "Game 1", "Game 2")
    older, newer, _ = player.screens.top.rows()[2:]
    assert "host must update" in older.note and "Update your game" in newer.note
    player.clipboard = INVITE.text
    player.choose("Game 3")
    assert player.screens.top.status()["title"] == "The invite" and len(player.opened) == 1
    player.screens.pop()
    player.clipboard = replace(private.invite, secret=b"right").text
    player.choose("Game 3")
    assert player.opened[-1].invite.secret == b"right"


def test_an_address_after_the_invite_is_tried_too():
    assert read_invite(f"{INVITE.text} at 192.0.2.7.").addresses == (Address("192.0.2.7", 5000), *INVITE.addresses)
    assert read_invite(f"{INVITE.text} 192.0.2.7:9").addresses[0].port == 9
    assert read_invite(f"{INVITE.text} at 19.30") == INVITE


@given(st.lists(st.sampled_from(("down", "down", "up", "left", "right")), max_size=40))
def test_the_rules_page_only_ever_gives_rules_that_the_server_takes(moves):
    changes = []
    page = RulesScreen(SimpleNamespace(window=Mock(), screens=Mock(), mixer=Mock()), Rules(), changes.append)
    for move in ("right", *moves):
        page.move(move)
    assert changes and all(decode_from_player(encode(SetRules(rules))).rules == rules for rules in changes)


def test_any_text_from_another_player_is_drawn_plain_and_within_its_room():
    canvas = blank_canvas()
    pen = canvas.layer()

    @given(st.text(st.characters() | st.sampled_from("\x01\x02\x03\x05\t\n\u0301\u202e\u00ad\ufdfdW"), max_size=160))
    def draw(text):
        pen.clear()
        assert pen.text(text, 0, 0, 16, fit=200).size[0] <= 200
        assert pen.text(text, 0, 0, 16, wrap=200).size[0] <= 220
        assert all(map(str.isprintable, canvas.visible_texts()))

    draw()
