"""The one value that crosses from the player, or a computer driver, to the simulation."""

from typing import NamedTuple

STEPS = 1000  # Analogue controls are multiples of 1/STEPS, so a recording can store them exactly.
PRESS_LIMIT = 1_000_000  # No count gets this high: it is over a day of ten presses a second.


class Assists(NamedTuple):
    anti_lock: bool = True
    traction_control: bool = True
    counter_steer: bool = True
    automatic_gears: bool = True
    # Replays store each switch by its position, so a new one goes at the end.
    levelling: bool = True
    hill_hold: bool = True

    @property
    def off_bits(self) -> int:
        """A bit for each assist that is off, as `Controls.assists_off` stores them."""
        return sum(1 << bit for bit, on in enumerate(self) if not on)

    @classmethod
    def without(cls, off_bits: float) -> "Assists":
        """The inverse of `off_bits`."""
        return cls(*(not int(off_bits) >> bit & 1 for bit in range(len(cls._fields))))


MAX_OFF_BITS = (1 << len(Assists._fields)) - 1
NO_ASSISTS = Assists(anti_lock=False, traction_control=False, counter_steer=False, levelling=False, hill_hold=False)
PRESETS = {"assisted": Assists(), "sport": Assists(traction_control=False), "pro": NO_ASSISTS}
"""No preset decides between automatic and manual gears, which the player chooses separately."""


class Controls(NamedTuple):
    """What a driver asks for. One-off presses are running counts, so no rate mismatch loses one."""

    throttle: float = 0.0  # 0..1
    brake: float = 0.0  # 0..1; reverses from rest
    steer: float = 0.0  # -1..1 of the lock, left positive
    handbrake: float = 0.0  # 0..1
    walk_x: float = 0.0  # on foot: world direction, up to unit length
    walk_y: float = 0.0
    assists_off: float = 0  # `Assists.off_bits`; it is a control so that a replay records each change
    resets: float = 0
    jumps: float = 0  # of the car
    hops: float = 0  # on foot
    doors: float = 0  # getting out or back in
    shifts_up: float = 0
    shifts_down: float = 0

    def sanitised(self) -> "Controls":
        """Clamp and quantise. NaN becomes neutral, because Bullet raises on it mid-step.

        A count that no run of presses could give becomes 0, since it would otherwise act on every tick.
        """
        driving = _quantise(self[0], 0.0), _quantise(self[1], 0.0), _quantise(self[2], -1.0)
        rest: tuple[float, ...] = self[3:]
        if rest != _NEUTRAL_REST:
            rest = (
                _quantise(self.handbrake, 0.0),
                _quantise(self.walk_x, -1.0),
                _quantise(self.walk_y, -1.0),
                _whole(self.assists_off, MAX_OFF_BITS + 1),
                *[_whole(count, PRESS_LIMIT) for count in self[FIRST_COUNTER:]],
            )
        return tuple.__new__(Controls, driving + rest)  # three times as quick as the constructor


NEUTRAL = Controls()
FIRST_COUNTER = Controls._fields.index("resets")
COUNTERS = Controls._fields[FIRST_COUNTER:]
_NEUTRAL_REST: tuple[float, ...] = NEUTRAL[3:]  # every field after throttle, brake and steer


def _quantise(value: float, lowest: float) -> float:
    if lowest < value < 1.0:
        return round(value * STEPS) / STEPS if value else 0.0
    if value >= 1.0:
        return 1.0
    return lowest if value <= lowest else 0.0


def _whole(value: float, limit: int) -> float:
    return value if 0 <= value < limit and value % 1 == 0 else 0


class PressCounter:
    """Turns the running counts in successive Controls back into presses, each exactly once."""

    def __init__(self, seen: tuple[float, ...] = NEUTRAL[FIRST_COUNTER:]) -> None:
        self.seen = seen

    def take(self, controls: Controls) -> list[str]:
        """Name the counters with a press waiting. Repeated presses come out one a call."""
        counts = controls[FIRST_COUNTER:]
        if counts == self.seen:
            return []
        waiting = [count > seen for count, seen in zip(counts, self.seen, strict=True)]
        self.seen = tuple(seen + 1 if due else seen for seen, due in zip(self.seen, waiting, strict=True))
        return [name for name, due in zip(COUNTERS, waiting, strict=True) if due]
