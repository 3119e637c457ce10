"""The order of a bake: lines and medals, then the career's targets and the pins, which both depend on the lines."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from game.career.events import Event
from game.drivers.practice import PractisedLine, using_lines
from models.formats.files import FileError

from . import logbook
from .event_job import EventJob
from .job import LINES, MEDALS, TARGETS, BakeError, Job, Tables
from .lap_job import LapJob
from .logbook import Logbook, NotLoggedError, Row
from .pins import Pins
from .tables import entry_text, holds, read_table, write_table
from .workers import Workers


class Content(NamedTuple):
    """What to bake, and where it goes."""

    pairs: Sequence[LapJob]
    events: Sequence[Event]
    pins: Sequence[Pins]
    files: Mapping[str, Path]  # for the LINES, the MEDALS and the TARGETS
    logbook: Path


class Report(NamedTuple):
    driven: list[str]  # the jobs that needed new drives
    written: list[Path]
    problems: list[str]  # after a check, these include all that is out of date


def bake(content: Content, workers: Workers, force: bool = False) -> Report:
    """With `force`, it trusts nothing that the logbook remembers."""
    return _Bake(content, workers, checking=False, force=force).run()


def check(content: Content, workers: Workers) -> Report:
    """It writes nothing, and drives only the probes and the pinned runs."""
    return _Bake(content, workers, checking=True, force=False).run()


class _Task(NamedTuple):
    job: Job
    rows: Sequence[Row]
    turn: int


class _Outcome(NamedTuple):
    tables: Tables | None  # None if it is not finished
    rows: Sequence[Row]
    changed_drivers: frozenset[str] = frozenset()
    error: str = ""


def _attempt(job: Job, log: Logbook) -> _Outcome:
    try:
        return _Outcome(job.make(log), log.rows)
    except NotLoggedError:
        return _Outcome(None, log.rows)
    except (BakeError, FileError) as error:
        return _Outcome(None, log.rows, error=str(error))


def _probe(task: _Task) -> _Outcome:
    """Goes as far as the remembered drives allow, and then drives a few of them again."""
    log = Logbook(task.rows, if_missing="raise")
    outcome = _attempt(task.job, log)
    return outcome._replace(changed_drivers=frozenset(log.changed_drivers(task.turn)))


def _drive(task: _Task) -> _Outcome:
    return _attempt(task.job, Logbook(task.rows, if_missing="drive"))


class _Bake:
    def __init__(self, content: Content, workers: Workers, checking: bool, force: bool) -> None:
        self._content = content
        self._workers = workers
        self._checking = checking
        self._remembered = {} if force else logbook.from_table(read_table(content.logbook))
        self._changed_drivers: set[str] = set()
        self._outcomes: dict[str, _Outcome] = {}
        self._report = Report([], [], [])

    def run(self) -> Report:
        content = self._content
        self._do("roads", content.pairs)
        if self._finished:
            lines = self._table(LINES)
        elif self._checking:
            lines = self._lines_on_disk()
        else:
            return self._report
        self._do("events", [EventJob(event, lines) for event in content.events])
        if self._checking:
            self._name_wrong_entries()
        if self._finished:
            for table in (LINES, MEDALS, TARGETS):
                self._update(content.files[table], self._table(table))
            self._update(content.logbook, logbook.to_table(self._rows))
        with using_lines(lines):
            self._do_pins()
        return self._report

    @property
    def _finished(self) -> bool:
        """Whether every job so far is."""
        return all(outcome.tables for outcome in self._outcomes.values())

    @property
    def _rows(self) -> dict[str, Sequence[Row]]:
        return {name: outcome.rows for name, outcome in self._outcomes.items()}

    def _table(self, table: str) -> dict[str, Any]:
        entries = [(outcome.tables or {}).get(table, {}) for outcome in self._outcomes.values()]
        return {key: value for each in entries for key, value in each.items()}

    def _lines_on_disk(self) -> dict[str, PractisedLine]:
        try:
            return msgspec.convert(read_table(self._content.files[LINES]), dict[str, PractisedLine])
        except msgspec.ValidationError:
            return {}

    def _do(self, label: str, jobs: Sequence[Job]) -> None:
        # A job with a new name may be an old one renamed, so it is offered the drives that no job has claimed.
        claimed = {job.name for job in jobs} | self._outcomes.keys()
        unclaimed = [row for name, rows in self._remembered.items() if name not in claimed for row in rows]
        tasks = [_Task(job, self._remembered.get(job.name, unclaimed), turn) for turn, job in enumerate(jobs)]
        probed = self._workers.map(f"Probing {label}", _probe, tasks)
        # A change in behaviour may show in only one probe, and yet alter drives that were not probed.
        self._changed_drivers.update(*(outcome.changed_drivers for outcome in probed))
        to_drive = []
        for task, outcome in zip(tasks, probed, strict=True):
            trusted = list(takewhile(lambda row: row.driver not in self._changed_drivers, outcome.rows))
            reason = "it is new, or its track, car, line or recipe has changed"
            if len(trusted) < len(outcome.rows):
                reason = f"the {outcome.rows[len(trusted)].driver} no longer drives as it did"
                outcome = _Outcome(None, trusted)
            self._outcomes[task.job.name] = outcome
            if outcome.tables or outcome.error:
                continue
            if self._checking:
                self._report.problems.append(f"{task.job.name} is out of date: {reason}")
            else:
                to_drive.append(task._replace(rows=trusted))
        for task, outcome in zip(to_drive, self._workers.map(f"Driving {label}", _drive, to_drive), strict=True):
            self._outcomes[task.job.name] = outcome
            self._report.driven.append(task.job.name)
        errors = {job.name: self._outcomes[job.name].error for job in jobs}
        self._report.problems.extend(f"{name}: {error}" for name, error in errors.items() if error)
        if to_drive:
            # Minutes of driving are kept, even if a later step fails.
            self._update(self._content.logbook, logbook.to_table(self._remembered | self._rows))

    def _name_wrong_entries(self) -> None:
        for table, path in self._content.files.items():
            on_disk = read_table(path)
            for name, outcome in self._outcomes.items():
                entries = (outcome.tables or {}).get(table, {})
                if any(entry_text(on_disk.get(key)) != entry_text(value) for key, value in entries.items()):
                    self._report.problems.append(f"{name} is out of date: its entry in {path.name} is wrong or missing")
            if self._finished:
                for key in sorted(on_disk.keys() - self._table(table).keys()):
                    self._report.problems.append(f"{path.name} has a stale entry, {key}")

    def _do_pins(self) -> None:
        for pins in self._content.pins:
            if pins.released and not read_table(pins.file):
                self._report.problems.append(f"{pins.file.name} is released, and cannot be made again: restore it")
                continue
            figures = pins.drive()
            if moved := pins.moved(figures):
                advice = "" if pins.released else f", or delete {pins.file.name} if that version is not released"
                self._report.problems.append(
                    f"Raise {pins.constant}{advice}. These runs have moved: {'; '.join(moved)}"
                )
            elif unreleased := pins.to_write(figures):
                self._update(pins.writable_file, unreleased)

    def _update(self, path: Path, table: Mapping[str, object]) -> None:
        if holds(path, table):
            return
        if self._checking:
            self._report.problems.append(f"{path.name} is out of date")
            return
        write_table(path, table)
        if path not in self._report.written:
            self._report.written.append(path)
