"""How much, and how often, a player may send."""

from collections.abc import Hashable
from typing import NamedTuple

from game.online.protocol.messages import MAX_MESSAGE_BYTES

from .clock import ServerClock


class Rate(NamedTuple):
    per_second: float
    burst: float


# Past one of these, a player is dropped. Each burst holds all that an honest game sends after a stall of 20 s.
MESSAGES = Rate(60, 1200)
MESSAGE_BYTES = Rate(30_000, 600_000)
HOST_MESSAGE_BYTES = Rate(1_000_000, 4 * MAX_MESSAGE_BYTES)
DATAGRAMS = Rate(120, 1200)
TIMES = Rate(2, 60)  # in a race, where each is passed on to everyone
JOINS = Rate(0.5, 80)  # from one address. The burst lets a whole game come in through one router.
MAX_BACKLOG = 1_000_000  # bytes that a player has not taken yet, apart from a track
TOWN_BACKLOG = 50_000  # bytes not taken yet, below which the next piece of a town is sent

# Past one of these, what the player asks for waits, or is not passed on.
CHAT = Rate(0.5, 5)
CAR_CHANGES = Rate(1, 5)
CUSTOM_CAR_COST = 3  # changes, as it must be parsed by everyone
VOTE_NOTICES = Rate(0.05, 2)

KEPT_BUCKETS = 1000  # addresses or keys whose use of one limit is remembered


class TokenBucket:
    def __init__(self, rate: Rate, clock: ServerClock) -> None:
        self._rate = rate
        self._clock = clock
        self._tokens = rate.burst
        self._filled_at = clock.now

    def take(self, cost: float = 1.0) -> bool:
        """Returns whether there was enough. If not, nothing is taken."""
        self._fill()
        if self._tokens < cost:
            return False
        self._tokens -= cost
        return True

    def charge(self, cost: float) -> None:
        """For what has been used already. Nothing can be taken until any debt has been paid off."""
        self._fill()
        self._tokens -= cost

    def _fill(self) -> None:
        now = self._clock.now
        self._tokens = min(self._rate.burst, self._tokens + (now - self._filled_at) * self._rate.per_second)
        self._filled_at = now


class TokenBuckets:
    """One for each address or key. The one that has been out of use for longest is forgotten."""

    def __init__(self, rate: Rate, clock: ServerClock) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: dict[Hashable, TokenBucket] = {}  # the latest last

    def __getitem__(self, whose: Hashable) -> TokenBucket:
        self._buckets[whose] = self._buckets.pop(whose, TokenBucket(self._rate, self._clock))
        if len(self._buckets) > KEPT_BUCKETS:
            del self._buckets[next(iter(self._buckets))]
        return self._buckets[whose]
