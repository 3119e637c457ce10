"""A race, from the grid to its finishing order."""

from collections.abc import Sequence

from game.online.driving.round_config import round_config
from game.online.protocol.datagrams import STATE_TICKS
from game.online.protocol.messages import BeginRun, Deadline, Evidence, Round, Rules, Start, Times, Withdrawn
from game.race.headless import give_up_time
from game.race.modes import RACE
from physics.settings import DT

from .candidate import Candidate
from .finishing_order import finishing_order
from .grid import form_grid
from .limits import TIMES, TokenBucket
from .members import Participant
from .player_link import Refusal
from .points import Finisher
from .preparation import Preparation
from .reported_run import ReportedRun
from .rivals import RivalField
from .rounds import Contest, Presence, Venue

LOADING_SECONDS = 45.0  # for a slow machine to build the round
SLOW_DOWNLOAD = 25_000  # bytes/s at which the track is allowed to arrive, on top of that
START_SECONDS = 1.0  # for the `Start` to reach everyone, before the countdown
MIN_FINISHING_SECONDS = 60.0  # after the first player finishes, for the others
FINISHING_SHARE = 0.75  # of that player's time, if that is longer
LATE_TIMES_SECONDS = 1.0  # after the deadline, for times that are on their way
STALLED_SECONDS = 60.0  # in which no player gets any further, after which the race ends
STALLED_AFTER_A_FINISH_SECONDS = 20.0
RIVAL_TICKS = STATE_TICKS // 2  # that are run at once, so that little is left to do just before a Downlink


class RaceRound(Contest):
    def __init__(
        self,
        venue: Venue,
        number: int,
        candidate: Candidate,
        prepared: Preparation,
        rules: Rules,
        players: Sequence[Participant],
        check_laps: bool,
    ) -> None:
        track = prepared.track
        assert track.route
        self._grid = form_grid(venue.roster, players, prepared.line_up)
        laps = (rules.laps or RACE.usual_laps) if track.route.road.closed else 1
        announcement = Round(number, "race", candidate.offer, laps, rules.contact, tuple(s.starter for s in self._grid))
        super().__init__(venue, announcement, candidate, track, rules, check_laps)
        self._config = round_config(announcement, track, [spot.entrant for spot in self._grid])
        self._runs = {
            person: ReportedRun(person, starter.car, track, laps, self.clock)
            for person, starter, _ in self._grid
            if not person.computer
        }
        self._rivals = RivalField(self._config, announcement) if len(self._runs) < len(self._grid) else None
        if rules.contact:
            for spot, vehicle in zip(self._grid, self._config.vehicles, strict=True):
                self.surroundings.add_car(spot.person.id, vehicle)
        self._loading = set(self._runs)
        download = len(candidate.packed.text) + len(candidate.town)
        self._loaded_by = self.clock.now + LOADING_SECONDS + download / SLOW_DOWNLOAD
        self._start: int | None = None  # tick
        self._deadline: int | None = None  # tick
        self._withdrawn: set[Participant] = set()
        self._dropped: set[Participant] = set()
        self._refused: set[Participant] = set()
        self._times_allowed = {person: TokenBucket(TIMES, self.clock) for person in self._runs}
        self._times: dict[int, Times] = {}  # all of each member's so far

    def greet(self, person: Participant) -> None:
        super().greet(person)
        if self._start is not None:
            person.send(Start(self.number, self._start))
        if self._deadline is not None:
            person.send(Deadline(self.number, self._deadline))
        for times in self._times.values():
            person.send(times)
        for other in self._withdrawn:
            person.send(Withdrawn(self.number, other.id))
        if person in self._dropped:
            self.withdraw(person)

    def presence(self, person: Participant) -> Presence:
        if person in self._loading:
            return "loading"
        return "driving" if person in self.driving or (person.computer and person.on_grid) else "watching"

    def begin_run(self, person: Participant, message: BeginRun) -> None:
        if person in self._loading:
            self._loading.remove(person)
            self.driving.add(person)

    def leave(self, person: Participant) -> None:
        """A car that has finished stays, so that it keeps its place on everyone's screen."""
        if person in self._runs and person not in self._withdrawn:
            self._dropped.add(person)
            if not self._runs[person].finished:
                self.withdraw(person)
        super().leave(person)

    def withdraw(self, person: Participant) -> None:
        if person in self._runs and person not in self._withdrawn:
            self._withdrawn.add(person)
            self._loading.discard(person)
            self.driving.discard(person)
            self.roster.broadcast(Withdrawn(self.number, person.id))
            if self._rivals:
                self._rivals.shared.remove(person.id)

    def take_state(self, person: Participant, state: bytes) -> None:
        if self._start is not None and person in self.driving and self.relay.take(person.id, state):
            self.surroundings.add_state(person.id, state, self.clock.tick)
            if self._rivals:
                self._rivals.shared.receive(person.id, state)

    def take_times(self, person: Participant, times: Times) -> None:
        if person in self.driving and self.ended_at is None and not self._runs[person].finished:
            if not self._times_allowed[person].take():
                raise Refusal("flooding")
            self._runs[person].add_times(times)
            self._runs[person].locate(self.relay.latest.get(person.id))
            self._pass_on(times, but=person)
            if self._rivals:
                self._rivals.shared.add_times(person.id, times.splits, times.offences)

    def take_evidence(self, person: Participant, evidence: Evidence) -> None:
        if person in self.driving:
            self._runs[person].add_evidence(evidence.data)

    def advance(self) -> int | None:
        if not self._rivals or self._start is None:
            return None
        self._rivals.drive_to(self.clock.tick)
        return (self._rivals.shared.tick // RIVAL_TICKS + 1) * RIVAL_TICKS

    def send_states(self) -> None:
        if self._rivals:
            for member, state in self._rivals.states():
                self.relay.take(member, state)
                self.surroundings.add_state(member, state, self.clock.tick)
            for times in self._rivals.new_times():
                self._pass_on(times)
        super().send_states()

    def close(self) -> None:
        super().close()
        for person in self.roster.present:
            if not person.on_grid:
                person.last_sat_out = self.number
        for spot in self._grid:
            spot.person.on_grid = False
        for run in self._runs.values():
            run.close()
        if self._rivals:
            self._rivals.close()

    def _pass_on(self, times: Times, but: Participant | None = None) -> None:
        if times.splits or times.offences:
            self.roster.broadcast(times, but)
            self._times[times.member] = times.after(self._times.get(times.member))

    def _follow_runs(self) -> None:
        if self._start is None:
            if self.ended_at is None:
                self._start_when_loaded()
            return
        for person, run in self._runs.items():
            if person in self.driving and not run.finished:
                run.locate(self.relay.latest.get(person.id))
                if run.checker:
                    run.checker.expect_evidence(self.clock.tick)
            verdict = run.verdict_so_far()
            if verdict == "refused" and person not in self._refused:
                self._refused.add(person)
                self.journal.note("A lap by %r was refused: %s", person.name, run.fault)
                self.roster.announce("lap refused", person)
            elif verdict == "accepted" and run.finished and self._deadline is None:
                self._deadline = self.clock.tick_in(max(MIN_FINISHING_SECONDS, FINISHING_SHARE * run.splits[-1] / 1000))
                self.roster.broadcast(Deadline(self.number, self._deadline))

    def _start_when_loaded(self) -> None:
        if self.clock.now > self._loaded_by:
            for person in list(self._loading):
                self.journal.note("%r did not load the race in time", person.name)
                self.withdraw(person)
        if self.driving and not self._loading:
            self._start = self.clock.tick_in(START_SECONDS) + self._config.countdown
            self.roster.broadcast(Start(self.number, self._start))
            for grid_slot, spot in enumerate(self._grid):
                if spot.person in self.driving:
                    self._start_run(self._runs[spot.person], self._start, grid_slot)
            if self._rivals:
                self._rivals.start(self._start)

    def _is_over(self) -> bool:
        if self._start is None:
            return not (self.driving or self._loading)
        tick = self.clock.tick
        if self._deadline is not None and (tick - self._deadline) * DT > LATE_TIMES_SECONDS:
            return True
        patience = STALLED_SECONDS if self._deadline is None else STALLED_AFTER_A_FINISH_SECONDS
        runs = (self._runs[person] for person in self.driving)
        on_their_way = any(not run.finished and run.stalled_for < patience for run in runs)
        return not on_their_way or (tick - self._start) * DT > give_up_time(self._config)

    def awaiting_verdicts(self) -> list[ReportedRun]:
        return [run for run in self._runs.values() if run.finished and run.verdict_so_far() == "waiting"]

    def _classify(self) -> list[Finisher]:
        if self._start is None or self.clock.tick < self._start:
            return []
        time = (self.clock.tick - self._start) * DT
        people = [spot.person for spot in self._grid]
        return finishing_order(self._config, time, people, self._runs, self._rivals, self._withdrawn, self._dropped)
