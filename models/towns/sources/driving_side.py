"""Guesses the side of the road on which a place drives."""

from collections.abc import Sequence

import numpy as np

from ..map import Way
from .projection import Bounds

# By their ISO 3166 codes.
LEFT_HAND_COUNTRIES = (
    "ag", "ai", "au", "bb", "bd", "bm", "bn", "bs", "bt", "bw", "cc", "ck", "cx", "cy", "dm", "fj", "fk", "gb", "gd",
    "gg", "gy", "hk", "id", "ie", "im", "in", "je", "jm", "jp", "ke", "ki", "kn", "ky", "lc", "lk", "ls", "mo", "ms",
    "mt", "mu", "mv", "mw", "my", "mz", "na", "nf", "np", "nr", "nu", "nz", "pg", "pk", "pn", "sb", "sc", "sg", "sh",
    "sr", "sz", "tc", "th", "tk", "tl", "to", "tt", "tv", "tz", "ug", "vc", "vg", "vi", "ws", "za", "zm", "zw",
)  # fmt: skip
# For a map with no roundabout. They keep clear of neighbours that drive on the right, and so miss some borderlands.
LEFT_HAND_REGIONS = (
    Bounds(49.8, -11.0, 61.0, 0.0),  # Ireland, and Britain west of Greenwich
    Bounds(50.7, 0.0, 54.0, 1.5),  # south-east England
    Bounds(51.3, 1.5, 53.0, 2.0),  # East Anglia's coast
    Bounds(35.7, 14.1, 36.2, 14.7),  # Malta
    Bounds(34.5, 32.2, 35.8, 34.7),  # Cyprus
    Bounds(24.0, 126.0, 33.0, 132.0),  # Okinawa and southern Kyushu
    Bounds(33.0, 129.7, 41.5, 143.0),  # most of Japan
    Bounds(41.5, 139.5, 45.6, 145.4),  # Hokkaido
    Bounds(22.15, 113.85, 22.5, 114.45),  # Hong Kong
    Bounds(5.5, 66.5, 28.0, 92.0),  # India, Sri Lanka, Bangladesh and southern Pakistan
    Bounds(28.0, 71.7, 34.5, 78.3),  # the north of India and Pakistan
    Bounds(7.0, 99.7, 17.4, 102.3),  # central Thailand
    Bounds(-11.0, 95.0, 7.0, 119.0),  # Malaysia, Singapore and western Indonesia
    Bounds(-44.0, 112.0, 4.0, 156.0),  # Australia, New Guinea and eastern Indonesia
    Bounds(-48.0, 165.0, -33.0, 179.0),  # New Zealand
    Bounds(-35.0, 11.0, -18.1, 41.0),  # southern Africa
    Bounds(-18.1, 31.0, 3.4, 41.0),  # eastern Africa
    Bounds(17.6, -78.5, 18.6, -76.1),  # Jamaica
    Bounds(17.6, -65.1, 18.8, -64.2),  # the Virgin Islands
    Bounds(10.0, -61.8, 14.2, -59.3),  # from Trinidad to Saint Lucia and Barbados
)


def drives_on_left(ways: Sequence[Way], centre: tuple[float, float], country: str = "") -> bool:
    """Roundabouts come first, since Hong Kong and Gibraltar are filed under countries that drive on the other side."""
    turn = sum(_turn(way) for way in ways if way.tags.get("junction") == "roundabout" and len(way.points) > 2)
    if abs(turn) > np.pi:
        return turn < 0.0
    if country:
        return country.lower() in LEFT_HAND_COUNTRIES
    return any(region.contain(np.array(centre)) for region in LEFT_HAND_REGIONS)


def _turn(way: Way) -> float:
    """rad to the left, in all, for a car that follows it."""
    steps = np.diff(way.points, axis=0) @ (1.0, 1.0j)
    turn = float(np.angle(steps[1:] * steps[:-1].conj()).sum())
    return -turn if way.tags.get("oneway") == "-1" else turn
