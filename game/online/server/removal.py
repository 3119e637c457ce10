"""Votes to remove a player, and keeping out those who were removed."""

from collections import deque
from typing import Literal, NamedTuple

from game.online.protocol.messages import Join

from .clock import ServerClock
from .members import Participant, Roster

VOTE_SECONDS = 120.0  # after which a vote lapses
MIN_VOTES = 2
KEPT_BANS = 1000

RemovalReason = Literal["removed", "voted out"]


class Ban(NamedTuple):
    reason: RemovalReason
    token: bytes
    spared_names: frozenset[str]  # of the others who were playing on that computer
    household: str | None  # None if others were playing from there


class Bans:
    """They last until the server stops."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._bans: deque[Ban] = deque(maxlen=KEPT_BANS)
        self.hosts_household = ""

    def add(self, person: Participant, reason: RemovalReason) -> None:
        others = [each for each in self._roster.present if each is not person]
        spared = frozenset(each.asked_name for each in others if each.token == person.token) - {person.asked_name}
        shared = person.household in (self.hosts_household, *(each.household for each in others))
        self._bans.append(Ban(reason, person.token, spared, None if shared else person.household))

    def reason_against(self, join: Join, household: str) -> RemovalReason | None:
        for ban in self._bans:
            if ban.household == household or (ban.token == join.token and join.name not in ban.spared_names):
                return ban.reason
        return None


class RemovalVotes:
    """Players on one computer share a token, and so have one vote between them."""

    def __init__(self, roster: Roster, clock: ServerClock) -> None:
        self._roster = roster
        self._clock = clock
        self._votes: dict[Participant, dict[Participant, float]] = {}  # when each was cast, by target and voter

    def cast(self, voter: Participant, target: Participant, in_favour: bool) -> None:
        if not in_favour:
            self._votes.get(target, {}).pop(voter, None)
        elif target is not voter and target.connection and not target.host:
            votes = self._votes.setdefault(target, {})
            if not votes and voter.vote_notices.take():
                self._roster.announce("vote to remove", target)
            votes[voter] = self._clock.now

    def against(self, target: Participant) -> int:
        return len({voter.token for voter in self._votes[target]}) if target in self._votes else 0

    def count(self) -> Participant | None:
        """Lets old votes lapse. Returns someone who has been voted out, if anyone has."""
        present, oldest = self._roster.present, self._clock.now - VOTE_SECONDS
        for target, votes in list(self._votes.items()):
            self._votes[target] = {voter: at for voter, at in votes.items() if voter in present and at > oldest}
            if not self._votes[target] or target not in present or target.host:
                del self._votes[target]
                continue
            voters = len({each.token for each in present if each is not target})
            if self.against(target) >= max(MIN_VOTES, voters // 2 + 1):
                return target
        return None
