"""Passes the cars' states on, and with them the clock."""

from math import dist
from typing import NamedTuple

from game.online.protocol.datagrams import (
    NO_LAG,
    STATE_RATE,
    STATE_TICKS,
    Downlink,
    round_tag,
    stamp,
    tick_and_position,
)
from game.online.protocol.messages import MAX_RACERS
from physics.settings import TICK_RATE

from .clock import ServerClock
from .members import Roster

MAX_TICKS_EARLY = 12  # by which a player's clock may be ahead
IN_SIGHT = MAX_RACERS - 1  # cars, outside a race
GONE_TICKS = TICK_RATE  # with no state, after which a car gives up its place in everyone's sight
SWAP_DOWNLINKS = STATE_RATE // 2  # between one car giving way to another in a player's sight, and the next
# A car comes into sight in place of another only if that one is this much further off.
SWAP_RATIO = 2.0
SWAP_MARGIN = 30.0  # m


class Sighting(NamedTuple):
    tick: int
    position: tuple[float, float, float]
    state: bytes


class Relay:
    """Each round has its own."""

    def __init__(self, round_number: int, is_race: bool, clock: ServerClock, roster: Roster) -> None:
        self.tag = round_tag(round_number)
        self._is_race = is_race
        self._clock = clock
        self._roster = roster
        self.latest: dict[int, Sighting] = {}
        """By member."""
        self._new: dict[int, bytes] = {}  # by member. Only the newest goes, so nobody can add to what others receive.
        self._in_sight: dict[int, set[int]] = {}  # by viewer

    def take(self, member: int, state: bytes) -> bool:
        """Returns whether it will be passed on."""
        now = self._clock.tick
        tick, position = tick_and_position(state, now)
        latest = self.latest.get(member)
        if tick > now + MAX_TICKS_EARLY or (latest and tick <= latest.tick):
            return False
        self.latest[member] = Sighting(tick, position, state)
        self._new[member] = state
        return True

    def forget(self, member: int) -> None:
        self.latest.pop(member, None)
        self._new.pop(member, None)
        self._in_sight.pop(member, None)

    def send(self) -> None:
        new, self._new = list(self._new.items()), {}
        sent = stamp(self._clock.read())
        crowd = self._crowd()
        for person, connection in self._roster.present.items():
            viewer = person.id
            if crowd is None:
                states = [each for each in new if each[0] != viewer]
            else:
                in_sight = self._sight_of(viewer, crowd)
                states = [each for each in new if each[0] in in_sight]
            connection.link.send_datagram(Downlink(self.tag, sent, connection.lag, states).pack())
            connection.lag = NO_LAG

    def _crowd(self) -> set[int] | None:
        """The members whose cars are about, or None if everyone can see them all."""
        if self._is_race or len(self.latest) <= IN_SIGHT:
            self._in_sight.clear()
            return None
        oldest = self._clock.tick - GONE_TICKS
        return {member for member, sighting in self.latest.items() if sighting.tick > oldest}

    def _sight_of(self, viewer: int, crowd: set[int]) -> set[int]:
        in_sight = self._in_sight.setdefault(viewer, set())
        in_sight &= crowd
        # Viewers take turns, so that no one Downlink is made late.
        may_swap = (self._clock.tick // STATE_TICKS + viewer) % SWAP_DOWNLINKS == 0
        if (len(in_sight) < IN_SIGHT or may_swap) and (hidden := crowd - in_sight - {viewer}):
            distances = self._distances(viewer, crowd)
            nearest = sorted(hidden, key=distances.__getitem__)
            if len(in_sight) < IN_SIGHT:
                in_sight.update(nearest[: IN_SIGHT - len(in_sight)])
            else:
                furthest = max(in_sight, key=distances.__getitem__)
                if distances[furthest] > SWAP_RATIO * distances[nearest[0]] + SWAP_MARGIN:
                    in_sight ^= {furthest, nearest[0]}
        return in_sight

    def _distances(self, viewer: int, crowd: set[int]) -> dict[int, float]:
        """To someone with no car, all are equally near."""
        if not (own := self.latest.get(viewer)):
            return dict.fromkeys(crowd, 0.0)
        return {member: dist(own.position, self.latest[member].position) for member in crowd}
