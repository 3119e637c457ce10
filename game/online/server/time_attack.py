"""A round of time attack, in which people come, go and restart at any time."""

from collections import Counter
from typing import NamedTuple

from game.online.protocol.messages import BeginRun, Deadline, Evidence, ProtocolError, Round, Rules, Times
from game.race.laps import SECTORS
from game.race.modes import COUNTDOWN
from game.race.penalties import counted_laps
from models.tracks.track import Track
from physics.settings import DT, TICK_RATE

from .candidate import Candidate
from .members import Participant
from .points import Finisher
from .reported_run import MAX_SECONDS_EARLY, ReportedRun
from .rounds import VERDICT_SECONDS, Contest, Presence, Venue

LOADING_SECONDS = 10.0  # on top of the round's minutes
MAX_RUN_AGE = 30.0  # s since its start, when the server first hears of a run
MAX_OVERTIME_SECONDS = 180.0  # after the deadline, for the laps that are under way
STALLED_SECONDS = 10.0  # with no progress, after which such a lap is not waited for
MAX_CLAIM_SECONDS = 6 * VERDICT_SECONDS  # that a lap waits for its evidence
MAX_CLAIMS = 8  # laps of one player that wait for theirs


class Claim(NamedTuple):
    """A lap that would be its driver's best."""

    run: ReportedRun
    lap: int  # from 0
    time: int  # ms
    made_at: float


class TimeAttackRound(Contest):
    def __init__(
        self, venue: Venue, number: int, candidate: Candidate, track: Track, rules: Rules, check_laps: bool
    ) -> None:
        announcement = Round(number, "time-attack", candidate.offer, rules.laps, contact=False)
        super().__init__(venue, announcement, candidate, track, rules, check_laps)
        self._deadline = self.clock.tick_in(LOADING_SECONDS + 60 * rules.minutes)
        self._runs: dict[Participant, ReportedRun] = {}  # each player's latest
        self._claims: list[Claim] = []
        self._laps_done: Counter[Participant] = Counter()
        self._refused: set[Participant] = set()

    def greet(self, person: Participant) -> None:
        super().greet(person)
        person.send(Deadline(self.number, self._deadline))

    def presence(self, person: Participant) -> Presence:
        if person.computer:
            return "watching"
        return "driving" if person in self.driving else "loading"

    def begin_run(self, person: Participant, message: BeginRun) -> None:
        age = (self.clock.tick - message.start) * DT
        if not -COUNTDOWN * DT - MAX_SECONDS_EARLY <= age <= MAX_RUN_AGE:
            raise ProtocolError("a run does not start now")
        self._end_run(person)
        self.driving.add(person)
        # A game that has not heard of its new car yet will begin again when it does.
        if self.ended_at is None and (not message.car.file or message.car == person.car):
            assert self.track.route
            laps = None if self.track.route.road.closed else 1
            self._runs[person] = run = ReportedRun(person, message.car, self.track, laps, self.clock)
            self._start_run(run, message.start)

    def leave(self, person: Participant) -> None:
        super().leave(person)
        self._end_run(person)

    def take_times(self, person: Participant, times: Times) -> None:
        run = self._runs.get(person)
        if not run or run.finished or self.ended_at is not None:
            return
        earlier = run.laps_done
        run.add_times(times)
        if run.laps_done > earlier:
            self._laps_done[person] += run.laps_done - earlier
            counted = counted_laps(run.splits, run.offences, run.laps)
            for lap in range(earlier, run.laps_done):
                if lap in counted and self._began_in_time(run, lap):
                    self._claim(Claim(run, lap, counted[lap], self.clock.now))
            if run.checker and all(claim.run is not run for claim in self._claims):
                run.checker.forget_laps()

    def take_evidence(self, person: Participant, evidence: Evidence) -> None:
        if run := self._runs.get(person):
            run.add_evidence(evidence.data)

    def close(self) -> None:
        super().close()
        for run in {*self._runs.values(), *(claim.run for claim in self._claims)}:
            run.close()

    def _began_in_time(self, run: ReportedRun, lap: int) -> bool:
        assert run.start is not None
        began = run.splits[lap * SECTORS - 1] / 1000 if lap else 0.0
        return run.start + began * TICK_RATE < self._deadline

    def _claim(self, claim: Claim) -> None:
        person = claim.run.person
        waiting = sum(each.run.person is person for each in self._claims)
        if _betters(claim.time, person.best_lap) and waiting < MAX_CLAIMS:
            self._claims.append(claim)

    def _end_run(self, person: Participant) -> None:
        if run := self._runs.pop(person, None):
            self._close_if_unwanted(run)

    def _close_if_unwanted(self, run: ReportedRun) -> None:
        if self._runs.get(run.person) is not run and all(claim.run is not run for claim in self._claims):
            run.close()

    def _follow_runs(self) -> None:
        for claim in list(self._claims):
            verdict = claim.run.verdict(claim.lap)
            is_overdue = self.clock.now > claim.made_at + MAX_CLAIM_SECONDS and not claim.run.is_being_checked
            if verdict != "waiting" or is_overdue:
                self._claims.remove(claim)
                self._settle(claim, accepted=verdict == "accepted")
                self._close_if_unwanted(claim.run)
        for person, run in self._runs.items():
            run.locate(self.relay.latest.get(person.id))
        self._forget_the_gone()

    def _settle(self, claim: Claim, accepted: bool) -> None:
        person = claim.run.person
        if not accepted:
            self._refused.add(person)
            self.journal.note("A lap by %r was refused: %s", person.name, claim.run.fault)
            person.notify("lap refused")
        elif _betters(claim.time, person.best_lap) and not person.removed:
            if all(_betters(claim.time, each.best_lap) for each in self.roster):
                self.roster.announce("fastest lap", person)
            person.best_lap = claim.time

    def _forget_the_gone(self) -> None:
        for person in [*self._laps_done]:
            if self.roster.members.get(person.id) is not person:
                del self._laps_done[person]
                self._refused.discard(person)

    def _is_over(self) -> bool:
        present, laps = self.roster.present, self.rules.laps
        if laps and present and all(self._laps_done[person] >= laps for person in present):
            return True
        overtime = (self.clock.tick - self._deadline) * DT
        return overtime > MAX_OVERTIME_SECONDS or (
            overtime > 0.0 and not any(map(self._is_on_a_lap, self._runs.values()))
        )

    def _is_on_a_lap(self, run: ReportedRun) -> bool:
        return not run.finished and self._began_in_time(run, run.laps_done) and run.stalled_for < STALLED_SECONDS

    def awaiting_verdicts(self) -> list[ReportedRun]:
        return [claim.run for claim in self._claims]

    def _classify(self) -> list[Finisher]:
        self._refused.update(claim.run.person for claim in self._claims)
        timed = sorted((each for each in self.roster if each.best_lap), key=lambda each: each.best_lap)
        return [Finisher(person, "finished", True, person.best_lap, person.best_lap) for person in timed] + [
            Finisher(person, "refused" if person in self._refused else "no finish", scores=False)
            for person in self.roster.present
            if not person.best_lap
        ]


def _betters(time: int, best: int) -> bool:
    """A `best` of 0 is none."""
    return not best or time < best
