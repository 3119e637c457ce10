"""The shared clock, as a player's machine works it out.

A datagram can only be late, so of all the recent ones each way, the quickest says the most. The two ways are taken to
be equally quick. A stall makes datagrams look slow, and so changes nothing.
"""

from collections import deque
from math import inf

from game.online.protocol.datagrams import NO_LAG, STAMP_BITS, STAMPS_PER_SECOND, STATE_RATE, Downlink, unwrap

KEPT_SAMPLES = 10 * STATE_RATE  # Over ten seconds, two machines' clocks drift apart by a millisecond at most.
SETTLING_SAMPLES = 10
RECENT_SAMPLES = STATE_RATE  # from which the time that a state takes to reach the server is judged
LATE_SAMPLES = 2  # of those, which may take longer than that time
ROUNDING = 0.002  # s by which the stamps' rounding and drift may make a round trip look shorter than nothing


class SharedClock:
    def __init__(self, offset: float) -> None:
        """`offset` is a first guess, which need only be right to within a day."""
        self.offset = offset
        """s to add to this machine's clock."""
        self.uplink_seconds = 0.0
        """Nearly every state reaches the server within this."""
        self.unheard_seconds = 0.0
        """The age of the newest datagram that the server is known to have had, when it last sent one."""
        self._heard_at = inf  # when that one was sent, on the shared clock
        self.settled = False
        # Each is a datagram's time on its way, plus the offset going up and less it coming down.
        self._ups: deque[float] = deque(maxlen=KEPT_SAMPLES)
        self._downs: deque[float] = deque(maxlen=KEPT_SAMPLES)
        self._recent_ups: deque[float] = deque(maxlen=RECENT_SAMPLES)

    def add(self, downlink: Downlink, arrived: float) -> None:
        sent = _seconds(downlink.sent, arrived + self.offset)
        self._downs.append(arrived - sent)
        if self.settled and downlink.lag != NO_LAG:
            self._heard_at = sent - (_seconds(downlink.lag, self.offset) - self.offset)
        self.unheard_seconds = max(0.0, sent - self._heard_at)
        if downlink.lag == NO_LAG:
            return
        up = _seconds(downlink.lag, self.offset)
        self._ups.append(up)
        self._recent_ups.append(up)
        quickest_up, quickest_down = min(self._ups), min(self._downs)
        if quickest_up + quickest_down < -ROUNDING:
            # One of the clocks has jumped, as some do when a laptop sleeps, and the older samples are of no use.
            for samples in (self._ups, self._downs, self._recent_ups):
                samples.clear()
        elif len(self._ups) >= SETTLING_SAMPLES:
            self.offset = 0.5 * (quickest_up - quickest_down)
            self.uplink_seconds = sorted(self._recent_ups)[-1 - LATE_SAMPLES] - self.offset
            self.settled = True


def _seconds(stamp: int, near: float) -> float:
    return unwrap(stamp, round(near * STAMPS_PER_SECOND), STAMP_BITS) / STAMPS_PER_SECOND
