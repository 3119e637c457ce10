"""The board's screens with no window, and with a real server on a simulated network."""

import sys
from concurrent.futures import Future
from contextlib import closing
from copy import copy
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from benchmarks.online.game import SECRET
from game.online.client.board_client import DECLINES, BoardError
from game.online.network.invite import Address, Invite
from game.online.server.boards.store import BoardStore
from game.race.modes import RACE
from game.replay.file import encode
from game.saves.profile import Profile
from game.saves.records import ghost_ms
from game.screens.boards import flow
from game.shell import clipboard
from game.shell.screen import Screen, ScreenStack
from tests.helpers import car, track
from tests.view.blank_canvas import blank_canvas

from .laps import BOARD, driven_lap, lap_of, recorded_lap
from .simulated import BoardGame

INVITE = Invite((Address("127.0.0.1", 5000),), bytes(16), SECRET)


class HeldConnection:
    """It does its jobs when the test says so."""

    def __init__(self, client):
        self.jobs = []
        self._client = client
        self.is_closed = False

    def ask(self, job):
        self.jobs.append((job, Future()))
        return self.jobs[-1][1]

    def close(self, finish):
        self.is_closed = True
        if not finish:
            self.jobs.clear()

    def work(self):
        while self.jobs:
            job, future = self.jobs.pop(0)
            try:
                future.set_result(job(self._client))
            except BoardError as error:
                future.set_exception(error)


class Player:
    def __init__(self, monkeypatch, path):
        self.game = BoardGame(path=path)
        self.store = BoardStore(path)
        self.connections = []
        self.plans = []
        self.clipboard = INVITE.text
        monkeypatch.setattr(flow, "BoardConnection", self._connect)
        monkeypatch.setattr(clipboard, "Paste", lambda: SimpleNamespace(text=self.clipboard))
        self.screens = ScreenStack(Mock())
        self.screens.push(Screen())
        window = Mock(clicks=[], pointer=None, asks_to_paste=False)
        devices = Mock(moves=[], last_pad=None)
        self.ui = Mock(screens=self.screens, window=window, devices=devices, canvas=blank_canvas())
        self.profile = Profile()
        self.profile.settings.set(name="Ann")

    def show(self, driven=None):
        """With a new flow, as after a restart."""
        self.profile.storage.wait()
        boards = flow.BoardsFlow(self.ui, self.profile, lambda find, plan: self.plans.append(plan(find())))
        boards.show(track("tiny"), driven or car("hatchback"))
        self.settle()

    def open_board(self):
        self.show()
        self.choose("Paste an invite")

    def drive(self, milliseconds):
        self.profile.storage.ghosts.mkdir(parents=True, exist_ok=True)
        (self.profile.storage.ghosts / f"{BOARD}-{milliseconds:08d}.tandem").write_text(str(milliseconds))

    def add_others(self, times, ghost=None):
        for time in times:
            self.store.add(b"%d" % time, f"P{time}", lap_of(time, ghost=ghost))

    @property
    def status(self):
        return self.screens.top.status()

    @property
    def ranks(self):
        return [rank for rank, _, _ in self.status["entries"]]

    def choose(self, label, waits=True):
        self.screens.top.focus = self.status["rows"].index(label)
        self.screens.top.move("accept")
        if waits:
            self.settle()

    def move(self, *moves):
        for move in moves:
            self.screens.top.move(move)
            self.settle()

    def type_name(self, name):
        self.screens.top._finish(name)
        self.settle()

    def settle(self):
        for _ in range(2):
            for connection in self.connections:
                connection.work()
            if "rows" in self.status:
                self.screens.top.handle(0.01)

    def close(self):
        self.screens.close()
        for part in (self.profile, self.store, self.game):
            part.close()

    def _connect(self, invite, folder):
        self.connections.append(HeldConnection(self.game.visitor("Ann", invite.secret)))
        return self.connections[-1]


@pytest.fixture
def player(monkeypatch, tmp_path):
    with closing(Player(monkeypatch, tmp_path / "boards.sqlite")) as player:
        yield player


def test_nothing_is_sent_until_a_server_is_chosen_and_no_lap_until_it_is_asked_for(player, home):
    player.drive(500)
    player.clipboard = "a shopping list"
    player.open_board()
    assert not player.connections
    player.clipboard = INVITE.text
    player.choose("Paste an invite")
    assert not player.store.boards()
    player.choose("Send my best lap")
    assert (player.status["entries"], player.status["rows"][0]) == ([[1, "Ann", 500]], "Race my own lap")
    player.move("back")
    assert player.connections[0].is_closed
    player.show()
    assert player.ranks == [1]
    assert sys.platform == "win32" or (home / "board-server.json").stat().st_mode & 0o077 == 0
    player.choose("Change server")
    player.choose("Forget this server")
    player.show()
    assert (player.status["rows"][0], len(player.connections)) == ("Paste an invite", 2)


def test_an_invite_that_fails_does_not_replace_one_that_worked(player):
    player.open_board()
    player.clipboard = replace(INVITE, secret=b"an old secret").text
    player.choose("Change server")
    player.choose("Paste an invite")
    assert (player.status["rows"][0], len(player.screens.stack)) == ("Try again", 2)
    player.move("back")
    player.show()
    assert player.status["rows"][0] == "Drive a lap"


def test_paging_reaches_every_entry_and_comes_back_to_the_players_own(player):
    player.add_others(range(100, 4100, 100))
    player.drive(2050)
    player.open_board()
    player.choose("Send my best lap")
    assert player.ranks == [1, 2, 3, *range(16, 26)]
    assert (player.status["rows"][0], "number 21 of 41" in player.status["news"]) == ("Race P2000", True)
    player.choose("Go to the top")
    seen = set(player.ranks)
    for _ in range(4):
        player.move("right")
        player.screens.top.build(player.ui.canvas.layer())
        seen |= set(player.ranks)
    assert seen == set(range(1, 42))
    player.choose("Go to my place")
    assert 21 in player.ranks


def test_a_taken_name_is_asked_for_again_and_a_lap_can_be_taken_back(player):
    player.store.add(b"another key", "ANN", lap_of(400))
    player.drive(500)
    player.open_board()
    player.choose("Send my best lap")
    player.type_name("Annie")
    player.choose("Name")
    player.type_name("Anna")
    assert (player.status["entries"][1], player.profile.settings.value.name) == ([2, "Anna", 500], "Ann")
    player.choose("Remove my lap")
    player.choose("Remove it")
    assert (player.ranks, player.status["rows"][0]) == ([1], "Send my best lap")


def test_a_lap_is_seen_through_when_the_player_leaves(player):
    player.drive(500)
    player.open_board()
    player.choose("Send my best lap", waits=False)
    player.move("back")
    assert list(player.profile.storage.notices) == ["Your 0:00.500 counts, and it tops the board!"]


def test_an_entry_starts_a_lap_against_its_ghost_unless_it_has_gone_or_is_damaged(player):
    player.add_others([100], ghost=encode(driven_lap()))
    player.add_others([200, 300])
    player.open_board()
    player.store.remove_name("P300")
    player.move("up", "accept")
    assert (player.status["news"], player.ranks) == (DECLINES["no entry"], [1, 2])
    player.move("accept")
    assert ("does not understand" in player.status["news"], player.plans) == (True, [])
    player.move("up", "accept")
    (plan,) = player.plans
    assert (plan.target, plan.race.laps) == (("P100", 0.1), 1)
    assert plan.ghost.lap_time == driven_lap().drivers[0].splits[2] / 1000


@pytest.mark.soak
@pytest.mark.parametrize("order", [1, -1])
def test_a_faster_lap_in_a_race_does_not_keep_the_best_lap_alone_off_the_board(player, order):
    records = player.profile.records

    def keep(recording, milliseconds):
        timed = copy(recording)
        timed.whole_laps = lambda: [milliseconds]
        records.keep_ghost(timed, 0, lambda ghost: None)

    race, solo = recorded_lap(RACE, 2), recorded_lap()
    for lap in [(race, 20_000), (solo, 23_000), (race, 21_000), (solo, 22_000), (race, 24_000)][::order]:
        keep(*lap)
    player.open_board()
    assert list(map(ghost_ms, records.ghost_files(BOARD))) == [20_000, 22_000]
    assert player.screens.top.rows()[0].value == "0:22.000"


def test_a_changed_car_has_no_board(player):
    player.show(replace(car("hatchback"), digest="0" * 16))
    assert len(player.screens.stack) == 1
    assert "built-in" in player.ui.notify.call_args.args[0]
