"""The cars that make up a town's traffic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from game.drivers.skill import Skill
from game.drivers.town.network import network_of
from models.cars.spec import load_car
from models.towns.site import Site

from .entrant import Entrant

CARS_WITH_ONE_PLAYER = 7  # and one more for each other player
# Each is a built-in car, its paint, and the share of the speed limit at which it is driven.
EVERYDAY_CARS = (
    ("hatchback", "#c9ced6", 0.95),
    ("pickup", "#e9edf2", 0.85),
    ("hatchback", "#2f4a73", 0.9),
    ("muscle", "#30333f", 1.0),
    ("hatchback", "#8c2f33", 0.8),
    ("pickup", "#4d6650", 0.9),
    ("hatchback", "#d9cdb0", 1.0),
    ("muscle", "#7c8591", 0.9),
    ("hatchback", "#7fa6bd", 0.85),
    ("pickup", "#6b4f3f", 0.95),
)


def traffic_entrants(site: Site, players: Sequence[Entrant], room: int) -> list[Entrant]:
    """No more than there is `room` for, and none in a town whose streets are all too narrow."""
    if not network_of(site).used.any():
        return []
    taken = {player.grid_slot for player in players}
    grid_slots = (slot for slot in count() if slot not in taken)
    return [
        Entrant(
            "Traffic",
            replace(load_car(name), livery="factory"),
            paint,
            next(grid_slots),
            Skill(pace, throttle=1.0, seed=seed),
            traffic=True,
        )
        for seed, (name, paint, pace) in enumerate(
            EVERYDAY_CARS[: max(0, min(room, CARS_WITH_ONE_PLAYER + len(players) - 1))]
        )
    ]
