"""Reads the line in a router's answer, which most give in Google's encoded form."""

import re
from typing import Any

import numpy as np
import polyline

from models.geometry.mesh import Array

KEYS = (
    "geometry",  # OSRM and openrouteservice
    "points",  # GraphHopper
    "encodedPolyline",  # Google
    "shape",  # Valhalla
)
ENCODED = re.compile(r"(?:[_-~]{0,6}[?-^]){4,}+")
METRES_PER_DEGREE = 111_200.0
MAX_LENGTH_RATIO = 1.5  # times by which a line may be longer or shorter than its router says


def encoded_line(route: dict[str, Any]) -> str:
    """The route's encoded line, or an empty string if it has none."""
    return next((text for key in KEYS if isinstance(text := route.get(key), str) and ENCODED.fullmatch(text)), "")


def decoded(route: dict[str, Any]) -> Array:
    """Rows of latitude, longitude and NaN for the height. There are no rows if the line makes no sense.

    The text does not say whether it has five decimal places or six. Valhalla always has six. For the others, it is
    whichever stays on the map and has the length that the router gives.
    """
    try:
        whole = np.array(polyline.decode(encoded_line(route), 0))
    except IndexError:  # it has an odd count of numbers
        return np.zeros((0, 3))
    summary = route.get("summary")
    stated = route.get("distance") or (summary.get("distance") if isinstance(summary, dict) else None)
    for decimals in (6,) if "shape" in route else (5, 6):
        places = whole / 10**decimals
        steps = np.diff(places, axis=0) * (1.0, np.cos(np.radians(places[0, 0])))
        metres = METRES_PER_DEGREE * np.hypot(*steps.T).sum()
        fits = not isinstance(stated, int | float) or stated / MAX_LENGTH_RATIO < metres < stated * MAX_LENGTH_RATIO
        if fits and (np.abs(places) <= (90.0, 180.0)).all():
            return np.pad(places, ((0, 0), (0, 1)), constant_values=np.nan)
    return np.zeros((0, 3))
