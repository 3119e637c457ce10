"""A guess at what grows in a place, for when its map does not say."""

from enum import Enum, auto

MAX_WARM_LATITUDE = 44.5  # degrees
MIN_COLD_LATITUDE = 57.0  # degrees


class Climate(Enum):
    WARM = auto()
    TEMPERATE = auto()
    COLD = auto()


def climate_at(centre: tuple[float, float] | None) -> Climate:
    if centre and abs(centre[0]) < MAX_WARM_LATITUDE:
        return Climate.WARM
    if centre and abs(centre[0]) > MIN_COLD_LATITUDE:
        return Climate.COLD
    return Climate.TEMPERATE
