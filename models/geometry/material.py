"""What a surface is made of. Each graphics preset decides how much of that it can show."""

from enum import IntEnum, auto


class Material(IntEnum):
    MATTE = 0
    SIGN = auto()  # bright enough to read in the shade
    LAMP = auto()
    WINDOW = auto()  # lit from behind, once it is dark
    TUNNEL = auto()  # lit the same whatever is outside
    CABIN = auto()
    PAINT = auto()
    GLASS = auto()
    METAL = auto()
    RUBBER = auto()
    ASPHALT = auto()
    CONCRETE = auto()
    GRAVEL = auto()
    SAND = auto()
    SNOW = auto()
    PACKED_SNOW = auto()
    GRASS = auto()
    ROCK = auto()
    WATER = auto()
    LEAVES = auto()
    CLOTH = auto()
    AIR = auto()  # the sky itself
