"""Reads a track from its TOML, or from a table of a lap's centre-line points and widths, which is used as it is."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from models.formats.files import FileError, Source, one_line, parse_toml
from models.formats.table import read_table
from models.geometry.mesh import Array

from .schema import FORMAT, MAX_COORDINATE, MAX_POINTS, MAX_WIDTH, MIN_WIDTH, ControlPoint, TrackFile

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
CSV_COLUMNS = ("x_m", "y_m", "w_tr_right_m", "w_tr_left_m")


def parse_track(source: Source) -> tuple[TrackFile, list[str]]:
    """The track, and what to call each of its points in a message. Raises FileError."""
    if source.name.lower().endswith(TABLE_SUFFIXES):
        return _import_centre_line(source)
    file = parse_toml(source, TrackFile, FORMAT)
    return file, [f"points #{number + 1}" for number in range(len(file.points))]


def _import_centre_line(source: Source) -> tuple[TrackFile, list[str]]:
    table, lines = read_table(source, CSV_COLUMNS, past_units=True)
    return lap_in_table(source.name, table, lines), [f"row {line}" for line in lines]


def lap_in_table(name: str, table: Array, lines: Sequence[int] | Array) -> TrackFile:
    """`table` has the CSV_COLUMNS, from those `lines` of the file. Raises FileError."""
    if not 3 <= len(table) <= MAX_POINTS:
        raise FileError(f"{name}: has {len(table)} rows; a circuit needs 3 to {MAX_POINTS}")
    centre, right, left = table[:, :2], table[:, 2], table[:, 3]
    if np.abs(centre).max() > MAX_COORDINATE:
        centre = centre - centre[0]  # these are map coordinates, so the start becomes the origin
    for wrong, problem in (
        (np.abs(centre).max(axis=1) > MAX_COORDINATE, f"is over {MAX_COORDINATE} m from the start"),
        ((right < 0) | (left < 0), "has a negative width"),
        ((right + left < 2) | (right + left > 100), "has a road width outside 2 to 100 m"),
    ):
        if wrong.any():
            raise FileError(f"{name}: row {lines[int(wrong.argmax())]}: {problem}")

    along = np.roll(centre, -1, axis=0) - np.roll(centre, 1, axis=0)
    to_left = along[:, ::-1] * (-1, 1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
    middle = centre + to_left * (0.5 * (left - right))[:, None]
    widths = np.clip(left + right, MIN_WIDTH, MAX_WIDTH)
    points = tuple(ControlPoint(x=x, y=y, width=w) for x, y, w in np.column_stack([middle, widths]).round(3).tolist())
    return TrackFile(name=one_line(PurePath(name).stem, 40) or "Circuit", points=points)
