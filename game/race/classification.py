"""The order in which a race's cars are classified, and the times of rivals that are still on their way."""

from collections.abc import Sequence

from .config import RaceConfig
from .entrant import Entrant
from .placing import Placing
from .racer import RacerState, standings


def classify_racers(
    config: RaceConfig,
    time: float,
    entrants: Sequence[Entrant | None],
    racers: Sequence[RacerState],
    live_order: Sequence[int],
) -> list[Placing]:
    """The winner first. But for penalties, cars still on their way keep their order on the road."""
    placings = [
        placing._replace(score=round(racers[placing.car].score), penalty=round(racers[placing.car].penalty))
        for placing in _timed(config, time, entrants, racers)
    ]
    # Where the last car goes out, a penalty has already counted in who that was.
    return placings if config.mode.ends_without_laps else _with_penalties(placings, live_order)


def _timed(
    config: RaceConfig, time: float, entrants: Sequence[Entrant | None], racers: Sequence[RacerState]
) -> list[Placing]:
    """As they crossed the line, or will."""
    total = config.track.length * (config.laps or 1)
    order = standings([racer._replace(penalty=0.0, setback=0.0) for racer in racers])
    leader = racers[order[0]]
    winning = leader.finish or time * total / max(leader.distance, 1.0)
    placings = []
    earliest = time
    for car in order:
        racer, entrant = racers[car], entrants[car]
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
