"""The wording of lengths and places in an import's notes."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array

MAX_LISTED_PLACES = 5  # in one sentence
SAME_PLACE_DISTANCE = 300.0  # m within which changes are reported as one
MIN_REPORTED_LENGTH = 25.0  # m; anything shorter may be left out of the road without a note


def distance_text(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:.0f} m"
    return f"{metres / 1000:.2f} km" if metres < 9995.0 else f"{metres / 1000:,.1f} km"


def place_text(along: float) -> str:
    return f"{along / 1000:,.1f} km"


def places_text(along: Array) -> str:
    """Such as "0.4 km and 2.1 km", for the metres along the ride of each sample that was changed."""
    along = np.sort(along)
    return listed([place_text(place) for place in along[np.diff(along, prepend=-np.inf) > SAME_PLACE_DISTANCE]])


def listed(places: Sequence[str]) -> str:
    if len(places) > MAX_LISTED_PLACES:
        places = [*places[: MAX_LISTED_PLACES - 1], f"{len(places) - MAX_LISTED_PLACES + 1} more places"]
    return f"{', '.join(places[:-1])} and {places[-1]}" if len(places) > 1 else places[0]
