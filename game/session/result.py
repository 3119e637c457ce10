"""How a race ended. It is worked out once, and never changes."""

from game.race.config import RaceConfig
from game.race.placing import Placing

from .session import Snapshot


def classify(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    """The winner first. Cars still on their way keep their order on the road."""
    placings = _timed(config, snapshot)
    rewound = bool(snapshot.rewinds)
    return [each._replace(score=round(snapshot.racers[each.car].score), rewound=rewound) for each in placings]


def _timed(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    total = config.track.length * (config.laps or 1)
    leader = snapshot.racers[snapshot.order[0]]
    winning = leader.finish or snapshot.time * total / max(leader.distance, 1.0)
    placings = []
    earliest = snapshot.time
    for car in snapshot.order:
        racer, entrant = snapshot.racers[car], snapshot.entrants[car]
        if racer.finish:
            placings.append(Placing(car, racer.finish, False, racer.best_lap))
        elif not (entrant and entrant.skill and racer.distance > 0.0 and config.mode.estimates_finishes):
            placings.append(Placing(car, None, False, racer.best_lap))
        else:
            # Its gap to the front is taken to go on growing at the same rate.
            earliest = max(earliest + 0.1, winning + racer.gap * total / racer.distance)
            placings.append(Placing(car, earliest, True, racer.best_lap))
    return placings
