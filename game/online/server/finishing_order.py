"""The order in which a race's cars are classified."""

from collections.abc import Mapping, Sequence, Set

from game.online.protocol.messages import MAX_MILLISECONDS, Outcome
from game.race.classification import classify_racers
from game.race.config import RaceConfig
from game.race.racer import RacerState, standings, timed_state

from .members import Participant
from .points import Finisher
from .reported_run import ReportedRun
from .rivals import RivalField


def finishing_order(
    config: RaceConfig,
    time: float,
    grid: Sequence[Participant],
    runs: Mapping[Participant, ReportedRun],
    rivals: RivalField | None,
    withdrawn: Set[Participant],
    dropped: Set[Participant],
) -> list[Finisher]:
    """First come those who finished or are still driving, then those who left, and last those who were refused."""
    racers = [_standing(person, slot, runs, rivals) for slot, person in enumerate(grid)]
    refused = {person for person, run in runs.items() if _is_refused(run)}
    # A time that was refused must not be what the rivals' times are estimated from.
    racers = [RacerState(number=slot) if grid[slot] in refused else racer for slot, racer in enumerate(racers)]
    in_the_race, left, barred = [], [], []
    for placing in classify_racers(config, time, config.entrants, racers, standings(racers)):
        person = grid[placing.car]
        if person in refused:
            barred.append(Finisher(person, "refused", scores=False))
            continue
        outcome: Outcome
        if placing.time is None:
            outcome = "dropped" if person in dropped else "no finish"
        else:
            outcome = "estimated" if placing.estimated else "finished"
        took_part = placing.time is not None or racers[placing.car].distance > 0.0
        milliseconds = None if placing.time is None else min(round(1000 * placing.time), MAX_MILLISECONDS)
        finisher = Finisher(person, outcome, took_part, milliseconds, round(1000 * placing.best_lap), placing.penalty)
        if placing.time is None and (person in withdrawn or not took_part):
            left.append(finisher)
        else:
            in_the_race.append(finisher)
    return [*in_the_race, *left, *barred]


def _standing(
    person: Participant, slot: int, runs: Mapping[Participant, ReportedRun], rivals: RivalField | None
) -> RacerState:
    if rivals and person.computer:
        return rivals.standing_of(person.id)
    run = runs[person]
    return timed_state(run.splits, run.offences, run.laps)._replace(distance=run.distance, number=slot)


def _is_refused(run: ReportedRun) -> bool:
    """A finish must be borne out. Someone who left early may never have sent all their evidence."""
    verdict = run.verdict_so_far()
    return verdict == "refused" or (run.finished and verdict == "waiting")
