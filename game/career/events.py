"""The tiers and their events, from `career.toml`. Their targets are in a file that `python -m tools.bake` writes."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from game.drivers.skill import Level
from game.race.line_up import GridPlace
from models.catalogue import TrackChoice
from models.formats.files import Table
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather

FILE = Path(__file__).with_name("career.toml")
TARGETS_FILE = FILE.with_name("targets.json")
EventKind = Literal["lesson", "race", "cup", "duel", "elimination", "rally", "stunt", "challenge"]
AGAINST_THE_CLOCK: tuple[EventKind, ...] = ("lesson", "rally", "stunt")
MAX_STARS = 3


class Event(Table, frozen=True, kw_only=True):
    key: str
    name: str
    about: str
    kind: EventKind
    car: str
    tracks: tuple[str, ...]  # a round on each: a built-in name, which " reversed" may follow, or a lesson's file
    weather: Weather | None = None
    time: TimeOfDay | None = None
    grid: GridPlace = "back"
    rival: str = ""  # in a duel
    targets: tuple[float, ...] = ()  # for one, two and three stars: s, or points in a challenge
    time_shares: tuple[float, ...] = ()  # its tier's
    tips: tuple[tuple[float, str], ...] = ()  # from that many m along the road

    @property
    def needs_targets(self) -> bool:
        return self.kind == "challenge" or self.kind in AGAINST_THE_CLOCK

    def track(self, round_index: int) -> TrackChoice:
        name, _, way = self.tracks[round_index].partition(" ")
        name = str(FILE.with_name("lessons") / name) if self.kind == "lesson" else name
        return TrackChoice(name, way == "reversed", self.weather, self.time)


class Tier(Table, frozen=True, kw_only=True):
    name: str
    stars: int  # that open it
    level: Level
    effort: float  # times that level's pace
    time_shares: tuple[float, float, float]  # of the best run known: the times for one, two and three stars
    events: tuple[Event, ...]


def tiers_without_targets() -> tuple[Tier, ...]:
    return tuple(
        replace(tier, events=tuple(replace(event, time_shares=tier.time_shares) for event in tier.events))
        for tier in msgspec.convert(tomllib.loads(FILE.read_text("utf-8"))["tiers"], tuple[Tier, ...])
    )


@cache
def tiers() -> tuple[Tier, ...]:
    targets = msgspec.json.decode(TARGETS_FILE.read_bytes(), type=dict[str, tuple[float, ...]])
    return tuple(
        replace(tier, events=tuple(replace(event, targets=targets.get(event.key, ())) for event in tier.events))
        for tier in tiers_without_targets()
    )


def all_events() -> list[Event]:
    return [event for tier in tiers() for event in tier.events]


def tier_of(event: Event) -> Tier:
    return next(tier for tier in tiers() if any(each.key == event.key for each in tier.events))
