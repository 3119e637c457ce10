"""Reads SRTM's heights. A `.hgt` file is one degree square, and only its name says where."""

import io
import re
import zipfile
from pathlib import Path

import numpy as np

from models.formats.files import FileError, read_bytes

from ..heights import HeightGrid
from .heights import HIGHEST_LAND, LOWEST_LAND, grid_places, height_grid, interpolated
from .projection import Projection, wrapped

SRTM_CREDIT = "Heights: NASA's Shuttle Radar Topography Mission"
SIDES = {2 * side * side: side for side in (1201, 3601)}  # points along a side, by the file's length in bytes
TILE_NAME = re.compile(r"([NS])(\d\d)([EW])(\d\d\d)", re.IGNORECASE)


def read_srtm(path: Path, projection: Projection, size: float) -> HeightGrid:
    content = read_bytes(path, max(SIDES))
    if path.suffix.lower() == ".zip":
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = archive.read(archive.namelist()[0])
    match = TILE_NAME.search(path.name)
    if not match or len(content) not in SIDES:
        raise FileError(f"{path}: not an SRTM file")
    south = int(match[2]) * (1 if match[1] in "Nn" else -1)
    west = int(match[4]) * (1 if match[3] in "Ee" else -1)
    side = SIDES[len(content)]
    samples = np.frombuffer(content, ">i2").reshape(side, side).astype(np.float32)
    samples[(samples < LOWEST_LAND) | (samples > HIGHEST_LAND)] = np.nan
    places = grid_places(projection, size)
    rows, columns = (south + 1 - places[..., 0]) * (side - 1), wrapped(places[..., 1] - west) * (side - 1)
    return height_grid(interpolated(samples, rows, columns))
