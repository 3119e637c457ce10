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

from .entrant import Entrant

GridPlace = Literal["front", "middle", "back", "last"]

BACK_SLOT = 7  # in a bigger field, only `last` starts behind this
GRID_SHUFFLE = 0.6  # share of the field by which a rival may start out of its order
MIN_EFFORT = 0.7  # times a level's usual, for a rival in a quicker car
MAX_EFFORT = 1.25  # times a level's usual, for a rival in a slower car
PAINTS = ("#f2542d", "#1f6fe0", "#f5b81c", "#e9edf2", "#21b07a", "#9b5de5", "#f06fa8", "#2cc4d9", "#30333f", "#a4d435")
RIVAL_NAMES = (
    "Swift", "Heron", "Lynx", "Otter", "Raven", "Viper", "Gecko", "Puffin", "Jackal", "Osprey", "Badger", "Cobra",
    "Dingo", "Egret", "Ferret", "Gannet", "Hornet", "Ibex", "Jay", "Koala", "Lemur", "Mako", "Newt", "Oryx",
    "Panther", "Quail", "Robin", "Stoat", "Tapir", "Urchin", "Vole", "Walrus", "Yak", "Zebra", "Asp",
    "Boar", "Crane", "Dove", "Elk",
)  # fmt: skip


# Each is a rival's aggression and nerves. They are dealt out to the names in turn.
TEMPERAMENTS = (
    (0.7, 0.3),  # cool
    (1.0, 0.7),  # a charger
    (0.5, 0.3),  # steady
    (0.6, 1.0),  # jumpy
    (0.95, 0.5),  # a bully
    (0.3, 0.7),  # timid
    (0.9, 1.0),  # wild
)
# Each level's rivals have this share of their temperament's nerves.
NERVES: dict[Level, float] = {"easy": 1.0, "medium": 0.9, "hard": 0.7, "expert": 0.6}


class Match(NamedTuple):
    car: Car
    effort: float  # times the usual pace and throttle, for the same lap time as in the player's car


def line_up(
    track: Track,
    players: Sequence[Entrant],
    rivals: int,
    level: Level = "medium",
    seed: int = 0,
    grid: GridPlace = "back",
    one_make: bool = False,
    effort: float = 1.0,
) -> list[Entrant]:
    """The players, then the rivals, who drive at `effort` times their level's pace.

    Rivals have cars of the first player's class or, with `one_make`, that very car. A rival's name goes with its
    skill and temperament. The quicker ones tend to start further back, so that there is racing to do.
    """
    chance = random.Random(seed).random
    first = {"front": 0, "middle": rivals // 2, "back": min(rivals, BACK_SLOT), "last": rivals}[grid]
    grid_slots = [slot for slot in range(rivals + len(players)) if not first <= slot < first + len(players)]
    ranks = sorted(range(rivals), key=lambda rank: chance() * GRID_SHUFFLE * rivals - rank)
    if grid == "front":
        # The quickest starts just behind, or the player would get away while the rest fight.
        ranks.sort(key=lambda rank: rank != 0)
    paints = [paint for paint in PAINTS if paint not in {player.paint for player in players}] or PAINTS
    cars = [Match(players[0].car, 1.0)] if one_make or not rivals else similar_cars(track, players[0].car, level)
    entrants = [replace(player, grid_slot=first + index) for index, player in enumerate(players)]
    for rank in range(rivals):
        match = cars[(rank + seed) % len(cars)]
        skill = _scaled(_skill(level, 1.0 - rank / max(1, rivals - 1)), match.effort * effort)
        aggression, nerves = temperament(RIVAL_NAMES[rank])
        nerves = round(nerves * NERVES[level], 2)
        skill = skill._replace(aggression=aggression, nerves=nerves, seed=int(chance() * 2**30))
        car = replace(match.car, livery="factory")
        paint = paints[rank % len(paints)]
        entrants.append(Entrant(RIVAL_NAMES[rank], car, paint, grid_slots[ranks.index(rank)], skill))
    return entrants


def temperament(name: str) -> tuple[float, float]:
    """That rival's aggression and nerves."""
    return TEMPERAMENTS[RIVAL_NAMES.index(name) % len(TEMPERAMENTS)]


def similar_cars(track: Track, car: Car, level: Level) -> list[Match]:
    """`car`, and the built-in cars of its class that can be driven at its pace on this track."""
    matches = [Match(car, 1.0)]
    if not track.route:
        return matches
    slowest, fastest = LEVELS[level]
    usual = Skill(0.5 * (slowest.pace + fastest.pace), 0.5 * (slowest.throttle + fastest.throttle))
    target = _estimated_lap(track.route, track.car_in_weather(car.settings), usual)
    efforts = min(MAX_EFFORT, 1.0 / fastest.pace), 0.9, MIN_EFFORT
    for other in map(load_car, CARS):
        if other.digest != car.digest and other.class_name == car.class_name:
            settings = track.car_in_weather(other.settings)
            laps = [_estimated_lap(track.route, settings, _scaled(usual, effort)) for effort in efforts]
            if laps[0] <= target <= laps[-1]:
                matches.append(Match(other, round(float(np.interp(target, laps, efforts)), 2)))
    return matches


def _skill(level: Level, ability: float) -> Skill:
    low, high = LEVELS[level]
    return high._replace(
        pace=low.pace + (high.pace - low.pace) * ability,
        throttle=low.throttle + (high.throttle - low.throttle) * ability,
    )


def _scaled(skill: Skill, effort: float) -> Skill:
    pace, throttle = (round(min(1.0, share * effort), 3) for share in (skill.pace, skill.throttle))
    return skill._replace(pace=pace, throttle=throttle)


def _estimated_lap(route: Route, car: VehicleSettings, skill: Skill) -> float:
    profile = speed_profile(route.road, route.line, car) * skill.pace**0.5
    return lap_seconds(route.road, route.line, expected_speeds(route.road, route.line, profile, car, skill.throttle))
