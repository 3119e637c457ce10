"""One drive in an online round, on this player's machine: a race, a spell in the lobby, or a try in time attack."""

from dataclasses import replace
from math import ceil, inf

from game.checks.witness import SLOT, Witness
from game.drivers.skill import Skill
from game.online.driving.round_config import round_config
from game.online.driving.shared_race import SILENT_SECONDS, SharedRace
from game.online.protocol.content import entrant_of
from game.online.protocol.datagrams import STATE_RATE, STATE_TICKS
from game.online.protocol.messages import MAX_EVIDENCE_BYTES, MAX_RACERS, BeginRun, Evidence, Starter, Times
from game.race.entrant import Entrant
from game.race.modes import COUNTDOWN
from game.race.race import Race
from game.replay.recording import RecordedRace, Recording
from models.tracks.track import Track
from physics import bullet_step
from physics.settings import DT, TICK_RATE

from . import endings
from .client import Client
from .other_cars import OtherCars
from .view import GameView

OWN_SLOT = SLOT
MIN_SEND_SECONDS = 0.4 / STATE_RATE  # between two states, so that catching up sends no flood
EVIDENCE_SECONDS = 0.15  # at least, between two sendings of evidence, unless a split waits for it
RELAY_MARGIN = 0.002  # s before the server passes the states on, by which this player's should have arrived
TIMING_GAP = 0.15  # s that may pass, when datagrams are lost, before the server says that it has heard one
MAX_SECONDS_BEHIND = 20.0  # the shared clock, past which this machine gives up
MAX_LOBBY_BACKLOG = 0.25  # s behind the shared clock, past which the lobby skips ahead


class Run:
    """It is made on any thread. `build`, and all the ticks of the race that it returns, then belong to one.

    Tick the race whenever `next_tick_due` has passed. Begin a new run when this one is no longer `is_current`, or
    to restart outside a race.
    """

    def __init__(
        self, client: Client, view: GameView, track: Track, autopilot: Skill | None = None, sight: float = inf
    ) -> None:
        """`track` was built from `view.track`. Raises FileError if the round cannot be driven on it.

        A player with no picture needs only the cars within `sight`, in m, and then has no recording.
        """
        assert view.round
        self._client = client
        self.round = view.round
        self.me = view.me
        self.drives = view.drives
        """Whether the player has the car in OWN_SLOT. If not, they watch."""
        self._is_race = self.round.kind == "race"
        self._starters = self._line_up(view)
        entrants = [self._entrant(view, starter) for starter in self._starters]
        if self.drives and track.route:
            entrants[OWN_SLOT] = replace(entrants[OWN_SLOT], skill=autopilot)
        countdown = COUNTDOWN
        if view.start is not None and not self.drives:
            # Someone who comes to watch a race that is under way does not begin at its countdown.
            countdown = min(countdown, view.start - self._now())
        self.config = round_config(self.round, track, entrants, countdown)
        is_recorded = self.config.mode.timed and sight == inf
        self.recording = Recording(self.config, [OWN_SLOT], online=True) if is_recorded else None
        self.shared: SharedRace | None = None
        self._sight = sight
        self._others: OtherCars | None = None
        self._witness: Witness | None = None
        self._evidence_due = -inf
        self._sent_splits = 0
        self._sent_offences = 0
        self._sent_relay = 0
        self._sent_at = -inf

    def _line_up(self, view: GameView) -> list[Starter]:
        """By slot."""
        if self._is_race:
            return sorted(self.round.grid, key=lambda starter: starter.member != self.me)
        return [Starter(self.me, view.members[self.me].car)]

    def _entrant(self, view: GameView, starter: Starter) -> Entrant:
        if self._is_race:
            grid_slot = self.round.grid.index(starter)
        else:
            grid_slot = starter.member % MAX_RACERS if self.round.kind == "lobby" else 0
        entrant = entrant_of(view.members[starter.member].name, starter.car, grid_slot)
        return replace(entrant, remote=not (self.drives and starter.member == self.me))

    def _now(self) -> int:
        return ceil(self._client.shared_time * TICK_RATE)

    @property
    def is_current(self) -> bool:
        """Not once the round has changed, or the player's car has, or they are out of the race."""
        view = self._client.view
        assert view
        same_car = self._is_race or view.members[self.me].car == self._starters[OWN_SLOT].car
        return view.round is self.round and view.drives == self.drives and same_car

    def build(self, step: bullet_step.Step = bullet_step.step, roster: dict[int, Entrant] | None = None) -> Race:
        """Always `close` the race. The last run must have had its last tick."""
        if self.recording:
            race: Race = RecordedRace(self.recording, self._after_tick, step, roster)
        else:
            race = Race(self.config, self._after_tick, step, roster)
        members = [starter.member for starter in self._starters]
        self.shared = SharedRace(race, members, self._now(), self.round.contact, OWN_SLOT if self.drives else None)
        self._witness = Witness(race) if self.drives and self.config.mode.timed else None
        self._others = OtherCars(self.shared, self.round, self.me if self.drives else None, self._sight)
        self._client.on_downlink = self._others.take
        if self.drives:
            start = max(0, self.shared.first_tick + self.config.countdown)
            self._client.send(BeginRun(self.round.number, start, self._starters[OWN_SLOT].car))
        return race

    def next_tick_due(self) -> float:
        """On the client's `local_time`. It is infinite while a race waits for its start."""
        client, shared, view = self._client, self.shared, self._client.view
        assert shared and view
        if self._is_race and not shared.race.simulation.ticks:
            if view.start is None or view.round is not self.round:
                return inf
            shared.first_tick = view.start - self.config.countdown
        due = (shared.tick + 1) * DT - client.clock.offset
        behind = client.local_time() - due
        if self.round.kind == "lobby" and behind > MAX_LOBBY_BACKLOG:
            # A wall of falling crates is more than a slow machine can keep up with, and nothing here is timed.
            skipped = int(behind * TICK_RATE)
            shared.first_tick += skipped
            return due + skipped * DT
        if behind > MAX_SECONDS_BEHIND:
            client.end(endings.TOO_SLOW)
            return inf
        return due

    def _after_tick(self, race: Race) -> None:
        shared, view = self.shared, self._client.view
        assert shared and view and self._others
        self._others.after_tick(view, self._is_heard(shared))
        if self.drives and view.round is self.round:
            self._send_times(race)
            self._send_evidence()
            self._send_state(shared)

    def _is_heard(self, shared: SharedRace) -> bool:
        """Not while this machine is far behind the clock, or its states are held up on their way."""
        behind = self._client.shared_time - shared.tick * DT
        return behind + self._client.clock.unheard_seconds < SILENT_SECONDS + TIMING_GAP

    def _send_times(self, race: Race) -> None:
        racer = race.racers[OWN_SLOT]
        if len(racer.splits) > self._sent_splits or len(racer.offences) > self._sent_offences:
            splits, offences = racer.splits[self._sent_splits :], racer.offences[self._sent_offences :]
            self._sent_splits, self._sent_offences = len(racer.splits), len(racer.offences)
            self._client.send(Times(self.round.number, self.me, tuple(splits), tuple(offences)))
            self._evidence_due = -inf

    def _send_evidence(self) -> None:
        if witness := self._witness:
            witness.after_tick()
            if witness.windows and self._client.local_time() >= self._evidence_due:
                self._evidence_due = self._client.local_time() + EVIDENCE_SECONDS
                for data in witness.take(MAX_EVIDENCE_BYTES):
                    self._client.send(Evidence(self.round.number, data))

    def _send_state(self, shared: SharedRace) -> None:
        """Each state is timed to reach the server just before it is passed on, so that it does not grow old there."""
        client = self._client
        lead = ceil((client.clock.uplink_seconds + RELAY_MARGIN) * TICK_RATE)
        relay = (shared.tick + lead) // STATE_TICKS
        if relay != self._sent_relay and client.local_time() >= self._sent_at + MIN_SEND_SECONDS:
            self._sent_relay = relay
            self._sent_at = client.local_time()
            client.send_state(self.round.number, shared.state_of(self.me))
