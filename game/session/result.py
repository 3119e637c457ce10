"""How a race ended. It is worked out once, and never changes."""

from collections.abc import Sequence

from game.race.config import RaceConfig
from game.race.placing import Placing
from game.race.racer import standings

from .session import Snapshot


def classify(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    """The winner first. But for penalties, cars still on their way keep their order on the road."""
    placings = []
    for placing in _timed(config, snapshot):
        racer = snapshot.racers[placing.car]
        placings.append(
            placing._replace(score=round(racer.score), rewound=bool(snapshot.rewinds), penalty=round(racer.penalty))
        )
    # Where the last car goes out, a penalty has already counted in who that was.
    return placings if config.mode.ends_without_laps else _with_penalties(placings, snapshot.order)


def _timed(config: RaceConfig, snapshot: Snapshot) -> list[Placing]:
    """As they crossed the line, or will."""
    total = config.track.length * (config.laps or 1)
    order = standings([racer._replace(penalty=0.0, setback=0.0) for racer in snapshot.racers])
    leader = snapshot.racers[order[0]]
    winning = leader.finish or snapshot.time * total / max(leader.distance, 1.0)
    placings = []
    earliest = snapshot.time
    for car in order:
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


def _with_penalties(placings: list[Placing], live_order: Sequence[int]) -> list[Placing]:
    """The cars that have a time are put in order of it. Those with none keep the order that was on screen."""
    timed = [each._replace(time=each.time + each.penalty) for each in placings if each.time is not None]
    in_order = iter(sorted(timed, key=lambda each: each.time or 0.0))
    untimed = iter(
        sorted([each for each in placings if each.time is None], key=lambda each: live_order.index(each.car))
    )
    return [next(untimed if each.time is None else in_order) for each in placings]
