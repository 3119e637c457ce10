"""How a race ended. It is worked out once, and never changes."""

from game.race.classification import classify_racers
from game.race.config import RaceConfig
from game.race.placing import Placing

from .session import Snapshot


def classify(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    """The winner first."""
    placings = classify_racers(config, snapshot.time, snapshot.entrants, snapshot.racers, snapshot.order)
    return [placing._replace(rewound=bool(snapshot.rewinds)) for placing in placings]
