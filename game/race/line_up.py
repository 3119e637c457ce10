"""Fills a grid with rivals."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from game.drivers.skill import LEVELS, Level, Skill
from models.cars.spec import CARS, Car, load_car
from models.tracks.speeds import expected_speeds, lap_seconds, speed_profile
from models.tracks.track import Route, Track
from physics.settings import VehicleSettings

from .config import Entrant

GridPlace = Literal["front", "middle", "back", "last"]

BACK_SLOT = 7  # in a bigger field, only `last` starts behind this
GRID_SHUFFLE = 0.6  # share of the field by which a rival may start out of its order
LEAST_EFFORT, MOST_EFFORT = 0.7, 1.25  # times a level's usual, in a quicker car and in a slower
PAINTS = ("#f2542d", "#1f6fe0", "#f5b81c", "#e9edf2", "#21b07a", "#9b5de5", "#f06fa8", "#2cc4d9", "#30333f", "#a4d435")
RIVAL_NAMES = (
    "Swift", "Heron", "Lynx", "Otter", "Raven", "Viper", "Gecko", "Puffin", "Jackal", "Osprey", "Badger", "Cobra",
    "Dingo", "Egret", "Ferret", "Gannet", "Hornet", "Ibex", "Jay", "Koala", "Lemur", "Mako", "Newt", "Oryx",
    "Panther", "Quail", "Robin", "Stoat", "Tapir", "Urchin", "Vole", "Walrus", "Yak", "Zebra", "Asp",
    "Boar", "Crane", "Dove", "Elk",
)  # fmt: skip


# (aggression, nerves), in the order of the names: cool, a charger, steady, jumpy, a bully, timid, wild.
TEMPERAMENTS = ((0.7, 0.3), (1.0, 0.7), (0.5, 0.3), (0.6, 1.0), (0.95, 0.5), (0.3, 0.7), (0.9, 1.0))
NERVES: dict[Level, float] = {"easy": 1.0, "medium": 0.9, "hard": 0.7, "expert": 0.6}


class Match(NamedTuple):
    car: Car
    effort: float  # times the usual pace and throttle, for the same lap time as in the player's car


def similar_cars(track: Track, car: Car, level: Level) -> list[Match]:
    """`car`, and the built-in cars of its class that can be driven at its pace on this track."""
    matches = [Match(car, 1.0)]
    if not track.route:
        return matches
    slowest, fastest = LEVELS[level]
    usual = Skill(0.5 * (slowest.pace + fastest.pace), 0.5 * (slowest.throttle + fastest.throttle))
    target, efforts = (
        _lap(track.route, track.car_in_weather(car.settings), usual),
        (min(MOST_EFFORT, 1.0 / fastest.pace), 0.9, LEAST_EFFORT),
    )
    for other in map(load_car, CARS):
        if other.digest != car.digest and other.class_name == car.class_name:
            laps = [
                _lap(track.route, track.car_in_weather(other.settings), _scaled(usual, effort)) for effort in efforts
            ]
            if laps[0] <= target <= laps[-1]:
                matches.append(Match(other, round(float(np.interp(target, laps, efforts)), 2)))
    return matches


def line_up(
    players: Sequence[Entrant],
    rivals: int,
    level: Level = "medium",
    seed: int = 0,
    cars: Sequence[Match] = (),
    grid: GridPlace = "back",
) -> list[Entrant]:
    """The players, then rivals in `cars` or, with none, in the first player's.

    A rival's name goes with its skill and temperament. The quicker ones tend to start further back, so that there is
    racing to do.
    """
    chance = random.Random(seed).random
    first = {"front": 0, "middle": rivals // 2, "back": min(rivals, BACK_SLOT), "last": rivals}[grid]
    slots = [slot for slot in range(rivals + len(players)) if not first <= slot < first + len(players)]
    order = sorted(range(rivals), key=lambda rank: chance() * GRID_SHUFFLE * rivals - rank)
    if grid == "front":
        order.sort(key=bool)  # the quickest starts just behind, or the player would get away while the rest fight
    paints = [paint for paint in PAINTS if paint not in {player.paint for player in players}]
    cars = cars or [Match(players[0].car, 1.0)]
    entrants = [replace(player, grid_slot=first + index) for index, player in enumerate(players)]
    for rank in range(rivals):
        car, effort = cars[(rank + seed) % len(cars)]
        skill = _scaled(_skill(level, 1.0 - rank / max(1, rivals - 1)), effort)
        aggression, nerves = TEMPERAMENTS[rank % len(TEMPERAMENTS)]
        skill = skill._replace(
            aggression=aggression, nerves=round(nerves * NERVES[level], 2), seed=int(chance() * 2**30)
        )
        entrants.append(
            Entrant(
                RIVAL_NAMES[rank],
                replace(car, livery="factory"),
                paints[rank % len(paints)],
                slots[order.index(rank)],
                skill,
            )
        )
    return entrants


def _skill(level: Level, ability: float) -> Skill:
    low, high = LEVELS[level]
    return high._replace(
        pace=low.pace + (high.pace - low.pace) * ability,
        throttle=low.throttle + (high.throttle - low.throttle) * ability,
    )


def _scaled(skill: Skill, effort: float) -> Skill:
    pace, throttle = (round(min(1.0, share * effort), 3) for share in (skill.pace, skill.throttle))
    return skill._replace(pace=pace, throttle=throttle)


def _lap(route: Route, car: VehicleSettings, skill: Skill) -> float:
    profile = speed_profile(route.road, route.line, car) * skill.pace**0.5
    return lap_seconds(route.road, route.line, expected_speeds(route.road, route.line, profile, car, skill.throttle))
