"""A round's results as `server` and `join` print them."""

import json
from typing import Any

from game.online.protocol.messages import MAX_NAME_LENGTH, Result, Results
from game.race.laps import clock_text
from models.formats.files import one_line

from .console import say

OUTCOME_NOTES = {
    "finished": "",
    "estimated": "time estimated",
    "no finish": "did not finish",
    "dropped": "dropped out",
    "refused": "refused by the lap checks",
}


def print_results(results: Results, as_json: bool) -> None:
    """Flushes, so that a program at the other end of a pipe sees each round as it ends."""
    say(json.dumps(results_json(results)) if as_json else results_table(results))


def results_json(results: Results) -> dict[str, Any]:
    return {
        "results": [_result_json(place, result) for place, result in enumerate(results.results, 1)],
        "round": results.rounds_done,
        "series": results.series,
    }


def results_table(results: Results) -> str:
    rows = [_row("", "Name", "Time", "Best lap", "Points", "Total", "")]
    for place, result in enumerate(results.results, 1):
        notes = (OUTCOME_NOTES[result.outcome], f"with a penalty of {result.penalty} s" if result.penalty else "")
        time = "-" if result.time is None else clock_text(result.time / 1000)
        best_lap = clock_text(result.best_lap / 1000) if result.best_lap else "-"
        note = ", ".join(filter(None, notes))
        rows.append(
            _row(str(place), one_line(result.name), time, best_lap, str(result.points), str(result.total), note)
        )
    return "\n".join([f"Round {results.rounds_done} of {results.series}", *rows])


def _result_json(place: int, result: Result) -> dict[str, Any]:
    return {
        "place": place,
        "name": result.name,
        "time_s": None if result.time is None else result.time / 1000,
        "best_lap_s": result.best_lap / 1000 if result.best_lap else None,
        "penalty_s": result.penalty,
        "outcome": result.outcome,
        "points": result.points,
        "total_points": result.total,
    }


def _row(place: str, name: str, time: str, best_lap: str, points: str, total: str, note: str) -> str:
    return f"{place:>3}  {name:<{MAX_NAME_LENGTH}}  {time:>9}  {best_lap:>9}  {points:>6}  {total:>5}  {note}".rstrip()
