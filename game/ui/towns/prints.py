"""Pictures of the map that are ready to draw. They are all painted on one worker thread."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from panda3d.core import Texture

from game.ui.canvas import make_texture
from models.geometry.mesh import Array
from models.towns.town import Town

from .painting import MarkedLine, Sheet, paint_map
from .street_names import PlacedName, place_names

# Its jobs are short, and it starts no thread until it has one, so nobody needs to close it.
MAP_WORKER = ThreadPoolExecutor(1, "maps")


class Print(NamedTuple):
    sheet: Sheet
    texture: Texture
    names: Sequence[PlacedName] = ()


def print_map(town: Town, sheet: Sheet, lines: Sequence[MarkedLine] = (), named: bool = False) -> Print:
    return Print(sheet, make_texture(paint_map(town, sheet, lines)), place_names(town, sheet) if named else ())


def street_corners(town: Town) -> Array:
    """The south-west and north-east corners of the part of the town that has streets."""
    points = np.concatenate([street.points[:, :2] for street in town.site.streets] or [np.zeros((1, 2))])
    return np.array([points.min(axis=0), points.max(axis=0)])
