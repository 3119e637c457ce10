"""Makes the targets of one of the career's events."""

from collections.abc import Mapping
from math import floor
from typing import NamedTuple

from game.career.attempt import NO_FINISH_MERIT
from game.career.events import Event
from game.drivers.practice import PractisedLine, line_key, using_lines
from game.drivers.skill import AUTOPILOT, FLAT_OUT, Skill
from game.medals.times import target_time
from models.cars.spec import load_car

from .event_runs import best_at_challenge, drive_event
from .job import COMPUTER, TARGETS, BakeError, Tables
from .logbook import Logbook

SCORE_SHARES = (0.4, 0.7, 0.95)  # of the computer's score in a challenge, for each star
SCORE_STEP = 10  # points


class EventJob(NamedTuple):
    event: Event
    lines: Mapping[str, PractisedLine]

    @property
    def name(self) -> str:
        return f"event {self.event.key}"

    def make(self, log: Logbook) -> Tables:
        event, car = self.event, load_car(self.event.car)
        keys = [line_key(event.track(index).load(), car) for index in range(len(event.tracks))]
        request = event.kind, [(key, self.lines.get(key)) for key in keys]
        targets = self._scores(log, request) if event.kind == "challenge" else self._times(log, request)
        return {TARGETS: {event.key: targets}}

    def _scores(self, log: Logbook, request: object) -> list[float]:
        # An arena and its driver are both code, which has no digest, so each challenge is its own probe.
        driver = f"driver of {self.event.key}"
        best = log.drive(driver, request, lambda: float(best_at_challenge(self.event).merit), float)
        return [SCORE_STEP * floor(share * best / SCORE_STEP) for share in SCORE_SHARES]

    def _times(self, log: Logbook, request: object) -> list[float]:
        def seconds(skill: Skill) -> float:
            def drive() -> float:
                with using_lines(self.lines):
                    return -drive_event(self.event, skill).merit

            return log.drive(COMPUTER, (request, skill), drive, float)

        reference = min(map(seconds, (FLAT_OUT, AUTOPILOT)))
        if reference == -NO_FINISH_MERIT:
            raise BakeError("the computer driver cannot finish it")
        return [target_time(reference, share) for share in self.event.time_shares]
