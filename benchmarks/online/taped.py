"""Players who send a drive that was recorded beforehand, so that one process can be dozens of them.

The server gets all that a real player would send, and checks their laps. Only the driving is saved.
"""

from collections import deque
from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from game.checks.witness import Witness
from game.drivers.skill import AUTOPILOT
from game.online.client.client import Client
from game.online.client.run import OWN_SLOT, RELAY_MARGIN
from game.online.driving.round_config import round_config
from game.online.driving.shared_race import SharedRace
from game.online.protocol.content import entrant_of, track_digest
from game.online.protocol.datagrams import STATE_TICKS, TICK_BITS
from game.online.protocol.messages import (
    MAX_EVIDENCE_BYTES,
    BeginRun,
    CarChoice,
    Evidence,
    Round,
    SetReady,
    Starter,
    Times,
    TrackOffer,
)
from game.race.modes import COUNTDOWN
from game.race.race import Race
from models.catalogue import build_track
from models.formats.files import Source
from physics.settings import TICK_RATE

CAR = CarChoice("sports")
LAPS = 9  # of a race, which is more than the tape has
RUN_TICKS = 170 * TICK_RATE  # after which the tape ends, and in time attack the player starts again


class Frame(NamedTuple):
    """What is sent after one tick."""

    tick: int
    state: bytes
    times: Times | None
    evidence: list[bytes]


@cache
def tape(is_race: bool, source: Source, grid_slot: int) -> list[Frame]:
    """It takes a second or two, so make each before the players join."""
    offer = TrackOffer("Taped", track_digest(source))
    round_ = Round(0, "race", offer, LAPS, grid=(Starter(0, CAR),)) if is_race else Round(0, "time-attack", offer)
    entrant = replace(entrant_of("Taped", CAR, grid_slot), skill=AUTOPILOT)
    frames = []
    with closing(Race(round_config(round_, build_track(source), [entrant]))) as race:
        shared, witness, racer = SharedRace(race, [0], 0, False, OWN_SLOT), Witness(race), race.racers[OWN_SLOT]
        splits = 0
        for tick in range(1, RUN_TICKS):
            race.tick()
            witness.after_tick()
            if tick % STATE_TICKS == 0:
                times = Times(0, 0, tuple(racer.splits[splits:]), ()) if racer.splits[splits:] else None
                splits = len(racer.splits)
                frames.append(Frame(tick, shared.state_of(0), times, list(witness.take(MAX_EVIDENCE_BYTES))))
    return frames


class TapedPlayer:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._round: Round | None = None
        self._frames: deque[Frame] = deque()
        self._first_tick: int | None = None

    @property
    def is_driving(self) -> bool:
        return bool(self._frames) and self._frames[0].tick > COUNTDOWN

    def update(self) -> None:
        """Call it every few ms."""
        client = self.client
        client.update()
        view = client.view
        if not (view and view.round and view.track):
            return
        if view.round is not self._round or (view.round.kind == "time-attack" and not self._frames):
            self._begin(view.round, view.track, view.me)
        if self._first_tick is None and view.start is not None:
            self._first_tick = view.start - COUNTDOWN
        if self._first_tick is not None:
            self._send_what_is_due(view.round.number, view.me, self._first_tick)

    def _begin(self, round_: Round, source: Source, me: int) -> None:
        self._round = round_
        self._frames.clear()
        self._first_tick = None
        if round_.kind == "lobby":
            self.client.send(SetReady(True))
            return
        grid_slot = next((slot for slot, starter in enumerate(round_.grid) if starter.member == me), 0)
        self._frames.extend(tape(round_.kind == "race", source, grid_slot))
        # As a real player does, it times each state to reach the server just before it is passed on.
        lead = round((self.client.clock.uplink_seconds + RELAY_MARGIN) * TICK_RATE) + 1
        now = round(self.client.shared_time * TICK_RATE)
        if round_.kind != "race":
            self._first_tick = now - (now + lead) % STATE_TICKS
        self.client.send(BeginRun(round_.number, (self._first_tick or 0) + COUNTDOWN, CAR))

    def _send_what_is_due(self, round_number: int, me: int, first_tick: int) -> None:
        client, frames = self.client, self._frames
        state = b""
        while frames and client.seconds_until(first_tick + frames[0].tick) <= 0.0:
            tick, state, times, evidence = frames.popleft()
            state = ((first_tick + tick) % (1 << TICK_BITS)).to_bytes(TICK_BITS // 8, "little") + state[
                TICK_BITS // 8 :
            ]
            if times:
                client.send(Times(round_number, me, times.splits, ()))
            for data in evidence:
                client.send(Evidence(round_number, data))
        if state:
            client.send_state(round_number, state)
