"""How a race ended. It is worked out once, and never changes."""

from typing import NamedTuple

from game.race.config import RaceConfig

from .session import Snapshot


class Placing(NamedTuple):
    car: int
    time: float | None  # s; None for a person who did not finish
    estimated: bool  # it was still on its way, and this is where its pace would bring it in
    best_lap: float  # s; 0 for none
    score: int = 0
    rewound: bool = False


def classify(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    """The winner first. Cars still on their way keep their order on the road."""
    placings = _timed(config, snapshot)
    rewound = bool(snapshot.rewinds)
    return [each._replace(score=round(snapshot.racers[each.car].score), rewound=rewound) for each in placings]


def _timed(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    total = config.track.length * (config.laps or 1)
    leader = snapshot.racers[snapshot.order[0]]
    winning = leader.finish or snapshot.time * total / max(leader.distance, 1.0)
    placings, earliest = [], snapshot.time
    for car in snapshot.order:
        racer = snapshot.racers[car]
        if racer.finish:
            placings.append(Placing(car, racer.finish, False, racer.best_lap))
        elif car in config.people or racer.distance <= 0.0 or config.eliminate_every:
            placings.append(Placing(car, None, False, racer.best_lap))
        else:
            # Its gap to the front grows over what is left as it has so far.
            earliest = max(earliest + 0.1, winning + racer.gap * total / racer.distance)
            placings.append(Placing(car, earliest, True, racer.best_lap))
    return placings
