"""The daily road's screens with no window, and with a clock that the test sets."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import cache
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE, TIME_TRIAL
from game.race.placing import Placing
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.screens.daily import preview
from game.screens.daily.flow import DailyFlow
from game.screens.daily.runs import day_driven
from game.screens.title import TitleScreen
from game.screens.towns.title_card import TownsCard
from game.session.config import RivalTime
from game.shell import clipboard
from game.shell.screen import ScreenStack
from models.catalogue import TrackChoice, build_track, load_track
from models.formats.files import Source
from models.tracks.daily import schedule
from models.tracks.daily.schedule import plan_day
from tests.helpers import car, track, wait_for
from tests.view.blank_canvas import blank_canvas

DAY = date(2027, 3, 1)
MIDNIGHT = datetime(2027, 3, 2, tzinfo=UTC)
MEDALS = {"platinum": 50.0, "gold": 52.5, "silver": 56.0, "bronze": 62.5}


class Player:
    def __init__(self, monkeypatch):
        self.now = MIDNIGHT - timedelta(hours=5, minutes=30)
        self.medals = MEDALS
        self.copied = []
        self.profile = Profile()
        monkeypatch.setattr(schedule, "datetime", SimpleNamespace(now=lambda zone: self.now))
        monkeypatch.setattr(clipboard, "copy", lambda text: self.copied.append(text) or True)
        monkeypatch.setattr(preview, "_track_and_picture", lambda day: (track("tiny"), np.zeros((2, 2, 3))))
        for method in ("known", "times"):
            monkeypatch.setattr(self.profile.medals, method, lambda *_, **__: self.medals)
        self.screens = ScreenStack(Mock())
        self.canvas = blank_canvas()
        self.pen = self.canvas.layer()
        window = Mock(clicks=[], pointer=None)
        self.ui = Mock(screens=self.screens, canvas=self.canvas, window=window, devices=Mock(moves=[], last_pad=None))
        self.demo = Mock(car=car("hatchback"), choice=TrackChoice("coast"))
        self.show_board = Mock()
        self.flow = DailyFlow(self.ui, self.profile, self._drive, self.title, lambda: self.demo, self.show_board)
        self.title()

    def title(self):
        rows, towns = [Row("Race"), Row("Quit")], TownsCard(Mock(), Mock())
        self.screens.switch(lambda: TitleScreen(self.ui, self.demo, rows, self.flow.title_card(), towns))

    def texts(self):
        self.screens.top.animate(0.01)
        self.pen.clear()
        self.screens.top.build(self.pen)
        return self.canvas.visible_texts()

    def sees(self, text):
        return wait_for(lambda: text in self.texts(), 5.0)

    def press(self, *moves):
        for move in moves:
            self.screens.top.move(move)

    def choose(self, label):
        self.screens.top.focus = [row.label for row in self.screens.top.rows()].index(label)
        self.press("accept")

    def finish(self, seconds, rival=None, **more):
        self.plan.on_result([Placing(0, seconds, False, seconds, **more)])
        self.screens.push(self.flow.result_screen(lambda: [Row("Race again"), Row("Main menu")], rival))

    @property
    def streak(self):
        return self.profile.daily.value.streak(self.now.date())

    def _drive(self, find, plan):
        self.plan = self.flow.counted(plan(find()))


@pytest.fixture
def player(monkeypatch):
    player = Player(monkeypatch)
    yield player
    player.screens.close()
    player.profile.close()


def test_two_presses_start_todays_road_and_its_result_can_be_copied(player):
    plan = plan_day(DAY)
    assert player.sees(plan.name) and player.sees("Next in 5 h 30 min") and player.sees("0:52.5")
    player.press("right", "accept")
    race = player.plan.race
    assert (race.track.source.name, race.entrants[0].car.name) == ("daily-2027-03-01.toml", car(plan.car).name)
    player.finish(54.321)
    assert player.sees("Silver!") and player.sees("1.821 s from gold") and player.sees("1-day streak")
    player.finish(55.0, RivalTime("Ann", car("kart"), 55.5))
    assert player.sees("0.679 s behind your best") and player.sees("Beat Ann by 0.500 s")
    player.choose("Copy my result")
    assert player.copied == [f"Tandem daily 2027-03-01 · {plan.name} · 0:54.321 · 🥈 Silver · 🔥 1-day streak"]


def test_a_medal_is_awarded_when_its_times_come_after_the_run(player):
    player.medals = {}
    player.flow.drive(DAY)
    player.finish(51.0)
    assert player.sees("Working out the medals")
    player.medals = MEDALS
    assert player.sees("Gold!") and player.profile.daily.value.on(DAY).medal == "gold"


def test_a_run_with_a_rewind_keeps_the_streak_but_has_no_time_to_copy(player):
    player.flow.drive(DAY)
    player.finish(40.0, rewound=True)
    player.choose("Copy my result")
    assert (player.streak, player.profile.daily.value.on(DAY).medal, player.copied) == (1, "", [])


@pytest.mark.parametrize(("begun", "finished", "streak"), [(-1, 1, 1), (-1, 11, 0), (1, 2, 0)])
def test_a_run_begun_just_before_midnight_counts(player, begun, finished, streak):
    player.now = MIDNIGHT + timedelta(minutes=begun)
    player.flow.drive(DAY)
    player.now = MIDNIGHT + timedelta(minutes=finished)
    player.finish(60.0)
    assert (player.streak, player.profile.daily.value.on(DAY).medal) == (streak, "bronze")


def test_the_titles_card_moves_on_at_midnight(player):
    player.now = MIDNIGHT
    assert player.sees(plan_day(MIDNIGHT.date()).name) and player.sees("Next in 24 h 0 min")


def test_the_calendar_goes_back_but_never_past_today(player):
    player.press("right", "right", "accept", "right")
    assert player.screens.top.status()["day"] == "2027-03-01"
    player.press("left", "down", "down", "left")
    assert player.screens.top.status()["day"] == "2027-01-28" and player.sees("January 2027")
    player.choose("Leaderboard")
    assert player.show_board.call_args.args[0].source.name == "daily-2027-01-28.toml"
    player.press("up", "up", "right", "right", "right", "back")
    assert player.demo.show.call_args_list[-2].args[0].name == "daily:2027-03-01"
    assert player.demo.show.call_args.args[:2] == (TrackChoice("coast"), car("hatchback"))


@cache
def days_race():
    spec = car(plan_day(DAY).car)
    return RaceConfig(load_track(f"daily:{DAY}"), [Entrant("You", spec, "#ff0000")], TIME_TRIAL)


def test_a_days_road_is_recognised_from_a_replay_or_a_code_too():
    race = days_race()
    unnamed = replace(race, track=build_track(Source("track.toml", race.track.source.text)))
    assert day_driven(race, DAY + timedelta(30)) == day_driven(unnamed, DAY) == DAY


def test_no_other_drive_is_a_daily_run():
    race = days_race()
    (you,) = race.entrants
    source = race.track.source
    other_car = car("kart" if plan_day(DAY).car != "kart" else "racer")
    others = [
        replace(race, mode=RACE),
        replace(race, entrants=[replace(you, car=other_car)]),
        replace(race, entrants=[replace(you, skill=AUTOPILOT)]),
        replace(race, track=build_track(source._replace(text=source.text.replace("\nwidth = ", "\nwidth = 20 #")))),
    ]
    assert [day_driven(other, DAY) for other in others] == [None] * 4
    assert day_driven(race, DAY - timedelta(1)) is None
