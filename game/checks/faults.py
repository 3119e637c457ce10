"""How a run is refused."""


class CheckFailedError(Exception):
    """Its text is the reason, for the server's log."""


class Allowance:
    """A leaky bucket: it refuses what is too much at once, and what is too much in the long run."""

    def __init__(self, limit: float, leak: float, reason: str) -> None:
        """It forgets `leak` in each second."""
        self._limit = limit
        self._leak = leak
        self._reason = reason
        self._level = 0.0
        self.peak = 0.0
        """The largest share of the limit that has been used."""

    def charge(self, amount: float, seconds: float) -> None:
        """For a time that has passed. Raises CheckFailedError."""
        self._level = max(0.0, self._level - self._leak * seconds) + amount
        self.peak = max(self.peak, self._level / self._limit)
        if not self._level <= self._limit:  # A NaN fails too.
            raise CheckFailedError(self._reason)
