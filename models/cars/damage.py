"""A car's damage, as a little plain data. It says nothing of the car's shape, so it fits any car."""

from enum import IntEnum, auto
from typing import NamedTuple

POINTS = 9  # along each strip, evenly spaced from one end of it to the other
DENT_STEP = 0.004  # m for each unit of `Damage.dents`
MAX_SCRATCH = 15  # in `Damage.scratches`, for paint that is scraped all over


class Strip(IntEnum):
    """A line of points on the body. FRONT and REAR run from left to right, and the others from tail to nose."""

    FRONT = 0
    REAR = auto()
    LEFT = auto()
    RIGHT = auto()
    TOP_LEFT = auto()
    TOP_RIGHT = auto()


class Part(IntEnum):
    """What can break. Each is a bit of `Damage.broken`, and replays hold those, so a new one goes last."""

    FRONT_BUMPER = 0
    REAR_BUMPER = auto()
    REAR_WING = auto()  # or a spoiler
    LEFT_FENDER = auto()  # the panel over a front wheel
    RIGHT_FENDER = auto()
    LEFT_MIRROR = auto()
    RIGHT_MIRROR = auto()
    LEFT_HEADLAMP = auto()
    RIGHT_HEADLAMP = auto()
    LEFT_TAIL_LAMP = auto()
    RIGHT_TAIL_LAMP = auto()
    WINDSCREEN = auto()
    REAR_WINDOW = auto()
    LEFT_WINDOW = auto()
    RIGHT_WINDOW = auto()


HEADLAMPS = (Part.LEFT_HEADLAMP, Part.RIGHT_HEADLAMP)
TAIL_LAMPS = (Part.LEFT_TAIL_LAMP, Part.RIGHT_TAIL_LAMP)
WINDOWS = (Part.WINDSCREEN, Part.REAR_WINDOW, Part.LEFT_WINDOW, Part.RIGHT_WINDOW)
ALL_POINTS = POINTS * len(Strip)


class Damage(NamedTuple):
    dents: bytes = bytes(ALL_POINTS)  # POINTS for each Strip in turn: how far it is pushed in, in DENT_STEP
    scratches: bytes = bytes(ALL_POINTS)  # for the same points, up to MAX_SCRATCH
    broken: int = 0  # a bit for each Part

    def is_broken(self, part: Part) -> bool:
        return bool(self.broken >> part & 1)

    def broken_since(self, before: "Damage") -> list[Part]:
        new = self.broken & ~before.broken
        return [part for part in Part if new >> part & 1] if new else []

    def depth(self, strip: Strip, points: slice = slice(None)) -> float:
        """m of the deepest dent among those points of the strip."""
        return DENT_STEP * max(self.dents[strip * POINTS : (strip + 1) * POINTS][points])

    def share_whole(self, parts: tuple[Part, ...]) -> float:
        return len([part for part in parts if not self.is_broken(part)]) / len(parts)


UNDAMAGED = Damage()
