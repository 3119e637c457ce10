"""What stars unlock: tiers, paints and liveries. Cars and tracks are never locked."""

from typing import NamedTuple

from game.saves.career import BestResult, CareerProgress
from models.cars.spec import Livery

from .events import MAX_STARS, Event, all_events, tiers

# Both tables are keyed by the number of stars needed.
PAINTS = {
    3: ("Mint", "#8fe3c0"),
    12: ("Midnight", "#18275c"),
    20: ("Copper", "#c4713b"),
    36: ("Racing green", "#14543a"),
    52: ("Oxblood", "#74141f"),
    76: ("Ice", "#b9dcf5"),
    100: ("Silver", "#b4b9c4"),
    132: ("Gold", "#e0b23a"),
}
LIVERIES: dict[int, Livery] = {0: "factory", 6: "stripes", 30: "two-tone", 60: "works", 115: "champion"}


class Reward(NamedTuple):
    stars: int
    name: str


def rewards() -> list[Reward]:
    """In the order that they are won."""
    return sorted([
        *(Reward(tier.stars, f"the {tier.name} tier") for tier in tiers() if tier.stars),
        *(Reward(stars, f"{name} paint") for stars, (name, _) in PAINTS.items()),
        *(Reward(stars, f"the {livery.capitalize()} livery") for stars, livery in LIVERIES.items() if stars),
    ])  # fmt: skip


def total_stars(progress: CareerProgress) -> int:
    return sum(progress.stars(event.key) for event in all_events())


def paints_won(progress: CareerProgress) -> dict[str, str]:
    """The name of each unlocked paint, keyed by its colour."""
    return {colour: name for stars, (name, colour) in PAINTS.items() if stars <= total_stars(progress)}


def liveries_won(progress: CareerProgress) -> list[Livery]:
    return [livery for stars, livery in LIVERIES.items() if stars <= total_stars(progress)]


def open_events(progress: CareerProgress) -> list[Event]:
    return [event for tier in tiers() if tier.stars <= total_stars(progress) for event in tier.events]


def next_event(progress: CareerProgress) -> Event:
    """The open event with the fewest stars, then the fewest attempts, so that one hard event does not bar the way.

    Lessons are skipped once anything else has a star.
    """
    events = open_events(progress)
    if any(progress.stars(event.key) for event in events if event.kind != "lesson"):
        unfinished = [event for event in events if event.kind != "lesson" and progress.stars(event.key) < MAX_STARS]
        events = unfinished or events
    return min(
        events, key=lambda event: (progress.stars(event.key), progress.events.get(event.key, BestResult()).attempts)
    )
