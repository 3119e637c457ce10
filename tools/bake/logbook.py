"""Remembers the result of every drive that a bake needed, so that the next bake need not drive it again.

Only drives are remembered. All that is worked out from them is worked out afresh in every bake, so a change to the
recipe needs no version: it either asks for the same drives, or for new ones.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from models.formats.files import digest

T = TypeVar("T")


class Row(NamedTuple):
    driver: str  # the kind of driver; if one of its drives no longer repeats, none of them is trusted
    request: str  # a digest of what was asked for: the track, the car, the line and so on
    result: str  # JSON


class NotLoggedError(Exception):
    """A drive is needed that the logbook does not have."""


class Logbook:
    """The drives of one job."""

    def __init__(self, remembered: Sequence[Row], if_missing: Literal["drive", "raise"]) -> None:
        self._remembered = {row.request: row for row in remembered}
        self._if_missing = if_missing
        self._asked: dict[Row, Callable[[], object]] = {}
        self._vital: list[Row] = []

    @property
    def rows(self) -> list[Row]:
        """Those that the job has asked for, in order."""
        return list(self._asked)

    def drive(self, driver: str, request: object, drive: Callable[[], T], result: type[T], vital: bool = False) -> T:
        """What `drive` returns. `request` is plain data that identifies it. A `vital` drive is always probed."""
        key = digest((driver, request))
        row = self._remembered.get(key)
        if row is None or not _fits(row, result):
            if self._if_missing == "raise":
                raise NotLoggedError
            row = self._remembered[key] = Row(driver, key, _json(drive()))
        self._asked[row] = drive
        if vital:
            self._vital.append(row)
        return msgspec.json.decode(row.result, type=result)

    def changed_drivers(self, turn: int) -> set[str]:
        """Drives the probes again, and returns the kinds of driver whose results differ.

        The probes are the vital drives, and one for each kind of driver. Jobs take different ones by their `turn`, so
        that between them they cover every pace and every step of the search.
        """
        probes = set(self._vital)
        for driver in {row.driver for row in self._asked}:
            rows = [row for row in self._asked if row.driver == driver]
            probes.add(rows[turn % len(rows)])
        return {row.driver for row in probes if _json(self._asked[row]()) != row.result}


def to_table(rows_by_job: Mapping[str, Sequence[Row]]) -> dict[str, Any]:
    """Each job's rows go with their digest, so that an edit by hand is noticed."""
    return {
        job: [digest(rows), [[row.driver, row.request, msgspec.json.decode(row.result)] for row in rows]]
        for job, rows in rows_by_job.items()
    }


def from_table(table: Mapping[str, Any]) -> dict[str, list[Row]]:
    """A job whose entry is damaged or edited is left out."""
    rows_by_job = {}
    for job, entry in table.items():
        try:
            seal, plain_rows = msgspec.convert(entry, tuple[str, list[tuple[str, str, Any]]])
        except msgspec.ValidationError:
            continue
        rows = [Row(driver, request, _json(result)) for driver, request, result in plain_rows]
        if digest(rows) == seal:
            rows_by_job[job] = rows
    return rows_by_job


def _json(result: object) -> str:
    return msgspec.json.encode(result).decode()


def _fits(row: Row, result: type) -> bool:
    try:
        msgspec.json.decode(row.result, type=result)
    except msgspec.ValidationError:
        return False
    return True
