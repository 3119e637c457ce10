"""Where the streets' names go on a picture of the map."""

from collections import defaultdict
from functools import lru_cache
from math import atan2, degrees
from typing import NamedTuple

import numpy as np
import shapely

from game.ui.legible import legible
from models.geometry.mesh import Array
from models.towns.street import StreetKind
from models.towns.town import Town

from .painting import Sheet

NAME_SIZE = 14.0  # canvas units
LETTER_WIDTH = 0.56 * NAME_SIZE  # canvas units, on average
NAME_CLEARANCE = 1.5 * NAME_SIZE  # canvas units between two names
NAME_STEP = 10.0  # canvas units between the places that are tried for a name
MAX_NAME_BEND = 7.0  # canvas units by which a street may stray from under its name
MAX_OVERHANG = 1.25  # times its street's length, that a name may be
REPEAT_DISTANCE = 420.0  # canvas units between two of the same name
MAX_NAMES = 70
MAX_NAME_LETTERS = 40


class NamedLine(NamedTuple):
    name: str
    points: Array  # (n, 2)
    length: float  # m


class PlacedName(NamedTuple):
    name: str
    x: float  # canvas units from the picture's left edge, of the name's middle
    y: float  # canvas units from its top edge
    angle: float  # degrees clockwise


@lru_cache(maxsize=1)
def _named_lines(town: Town) -> list[NamedLine]:
    """Streets of one name are joined end to end. The most important come first, and then the longest."""
    by_name = defaultdict(list)
    for street in town.site.streets:
        if name := legible(street.name):
            by_name[name].append(street)
    ranked: list[tuple[StreetKind, NamedLine]] = []
    for name, parts in by_name.items():
        joined = shapely.line_merge(shapely.MultiLineString([part.points[:, :2].round(1) for part in parts]))
        kind = min(part.kind for part in parts)
        ranked += [
            (kind, NamedLine(name, shapely.get_coordinates(line), line.length)) for line in shapely.get_parts(joined)
        ]
    return [line for _, line in sorted(ranked, key=lambda each: (each[0], -each[1].length))]


def place_names(town: Town, sheet: Sheet) -> list[PlacedName]:
    """Each lies along a fairly straight part of its street, clear of the others."""
    size = np.array([sheet.width, sheet.height]) / sheet.unit
    placed: list[PlacedName] = []
    taken = np.full((1, 2), np.inf)
    for name, points, length in _named_lines(town):
        width = LETTER_WIDTH * len(name)
        if len(name) > MAX_NAME_LETTERS or width > MAX_OVERHANG * length / (sheet.scale * sheet.unit):
            continue
        for spot in _spots(sheet.to_pixels(points) / sheet.unit, width, size):
            x, y = spot.mean(axis=0).tolist()
            is_repeat = any(each.name == name and np.hypot(each.x - x, each.y - y) < REPEAT_DISTANCE for each in placed)
            if not is_repeat and np.abs(spot[:, None] - taken).max(axis=2).min() > NAME_CLEARANCE:
                across, down = (spot[-1] - spot[0]).tolist()
                placed.append(PlacedName(name, x, y, (degrees(atan2(down, across)) + 90.0) % 180.0 - 90.0))
                taken = np.concatenate([taken, spot])
        if len(placed) >= MAX_NAMES:
            break
    return placed


def _spots(line: Array, width: float, size: Array) -> Array:
    """Rows of points that a name of that width could lie along, in a picture of that size. The middle one is first."""
    if not ((line >= 0.0) & (line <= size)).all(axis=1).any():
        return np.zeros((0, 2, 2))
    along = np.r_[0.0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
    span = min(width, along[-1])
    shares = np.linspace(0.0, 1.0, 2 + int(span / NAME_STEP))
    at = np.arange(0.0, along[-1] - span + 1e-6, 3.0 * NAME_STEP)[:, None] + span * shares
    at += 0.5 * (along[-1] - at[-1, -1])
    spots = np.stack([np.interp(at, along, line[:, axis]) for axis in (0, 1)], axis=-1)
    chords = spots[:, :1] + (spots[:, -1:] - spots[:, :1]) * shares[:, None]
    is_straight = np.abs(spots - chords).max(axis=(1, 2)) < MAX_NAME_BEND
    spots = spots[is_straight & ((spots > NAME_SIZE) & (spots < size - NAME_SIZE)).all(axis=(1, 2))]
    return np.asarray(spots[np.argsort(np.abs(np.arange(len(spots)) - 0.5 * (len(spots) - 1)))])
