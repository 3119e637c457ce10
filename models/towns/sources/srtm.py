"""Reads SRTM's heights. A `.hgt` file is one degree square, and only its name says where."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.formats.archives import ARCHIVE_SUFFIXES, unpacked
from models.formats.files import FileError, read_bytes
from models.geometry.mesh import Array

from ..heights import HeightGrid
from .heights import HIGHEST_LAND, LOWEST_LAND, grid_places, height_grid, interpolated
from .limits import centre_text
from .projection import Projection, wrapped

SRTM_CREDIT = "Heights: NASA's Shuttle Radar Topography Mission"
SIDES = {2 * side * side: side for side in (1201, 3601)}  # points along a side, by the file's length in bytes
MAX_USUAL_STEP = 200  # m from one point to the next, which is steeper than any range of mountains
TILE_NAME = re.compile(r"([NS])(\d\d)([EW])(\d\d\d)", re.IGNORECASE)


class Tile(NamedTuple):
    path: Path
    south: int  # degrees
    west: int
    samples: Array  # (n, n) m; rows run from north to south


def read_tile(path: Path) -> Tile:
    """Raises FileError."""
    content = read_bytes(path, max(SIDES))
    if path.suffix.lower() in ARCHIVE_SUFFIXES:
        _, content = unpacked(str(path), content, (".hgt",), max(SIDES))
    if len(content) not in SIDES:
        raise FileError(f"{path}: not a whole SRTM file of heights (.hgt), which has 1,201 or 3,601 points a side")
    if not (name := TILE_NAME.search(path.name)):
        raise FileError(f"{path}: only its name says where it is, so it must keep one such as N43E007.hgt")
    south = int(name[2]) * (1 if name[1] in "Nn" else -1)
    west = int(name[4]) * (1 if name[3] in "Ee" else -1)
    side = SIDES[len(content)]
    samples = np.frombuffer(content, ">i2").reshape(side, side)
    if np.median(np.abs(np.diff(samples[:, side // 2].astype(int)))) > MAX_USUAL_STEP:
        raise FileError(f"{path}: its numbers are not the heights of any land; download it again")
    return Tile(path, south, west, samples)


def srtm_heights(tile: Tile, projection: Projection, size: float) -> tuple[HeightGrid, list[str]]:
    """And what is left out. Where the town runs off the tile, the tiles that lie beside its file are used too.

    Raises FileError.
    """
    places = grid_places(projection, size)
    heights = _sampled(tile, places)
    in_town = projection.bounds(0.5 * size).contain(places)
    if np.isnan(heights[in_town]).all():
        needed = _name(*np.floor(projection).astype(int))
        if needed == _name(tile.south, tile.west):
            raise FileError(f"{tile.path}: has no heights at {centre_text(projection)}; import the town without it")
        raise FileError(f"{tile.path}: does not cover {centre_text(projection)}, which is in {needed}.hgt")
    lacking = []
    corners = np.floor(places).astype(int)
    for south, west in np.unique(corners[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0).tolist():
        if (south, west) != (tile.south, tile.west):
            beside = tile.path.with_name(TILE_NAME.sub(_name(south, west), tile.path.name, count=1))
            if beside.is_file():
                heights = np.where(np.isnan(heights), _sampled(read_tile(beside), places), heights)
            elif (corners[in_town] == (south, west)).all(axis=1).any():
                lacking.append(f"The heights of part of the town, which are in {beside.name}.")
    return height_grid(heights), lacking


def _sampled(tile: Tile, places: Array) -> Array:
    """NaN in a void, and off the tile."""
    last = len(tile.samples) - 1
    rows, columns = (tile.south + 1 - places[..., 0]) * last, wrapped(places[..., 1] - tile.west) * last
    samples = np.where((tile.samples < LOWEST_LAND) | (tile.samples > HIGHEST_LAND), np.float32("nan"), tile.samples)
    on_tile = (np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) <= last)
    return np.where(on_tile, interpolated(samples, rows, columns), np.nan)


def _name(south: int, west: int) -> str:
    return f"{'S' if south < 0 else 'N'}{abs(south):02}{'W' if west < 0 else 'E'}{abs(west):03}"
