"""Track files: the TOML schema, and the importer that gives centre-line tables the same shape."""

from pathlib import PurePath
from typing import Annotated, Literal

import msgspec
import numpy as np

from models.formats.files import FORMAT, FileError, Source, Table, Title, between, parse_toml
from models.formats.table import read_table

MAX_POINTS = 30_000
MAX_COORDINATE = 15_000  # m; float32 still resolves a millimetre there
MIN_WIDTH, MAX_WIDTH = 6.0, 40.0
CSV_COLUMNS = ("x_m", "y_m", "w_tr_right_m", "w_tr_left_m")

Coordinate = Annotated[float, between(-MAX_COORDINATE, MAX_COORDINATE)]
Width = Annotated[float, between(MIN_WIDTH, MAX_WIDTH)]
RoadSurface = Literal["asphalt", "gravel", "snow"]
ThemeName = Literal["coast", "forest", "alpine", "canyon", "speedway", "harbour", "parkland"]


class ControlPoint(Table, frozen=True):
    x: Coordinate
    y: Coordinate
    z: Annotated[float, between(-1000, 3000)] = 0.0
    radius: Annotated[float, between(10, 2000)] | None = None  # rounds the corner with an arc
    width: Width | None = None
    bank: Annotated[float, between(0, 30)] = 0.0  # degrees, into the corner
    surface: RoadSurface | None = None  # as far as the next point
    jump: Annotated[float, between(0, 2.5)] = 0.0  # m


class TrackFile(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)] = FORMAT
    name: Title
    description: Annotated[str, msgspec.Meta(max_length=200)] = ""
    theme: ThemeName = "parkland"
    width: Width = 12.0
    verge: Annotated[float, between(1.5, 20)] = 6.0  # m from the road's edge to the barrier
    surface: RoadSurface = "asphalt"
    points: Annotated[tuple[ControlPoint, ...], msgspec.Meta(min_length=3, max_length=MAX_POINTS)]


def parse_track(source: Source) -> tuple[TrackFile, list[str]]:
    """The track, and what to call each of its points in a message. Raises FileError."""
    if source.name.lower().endswith((".csv", ".tsv", ".txt")):
        return _import_centre_line(source)
    file = parse_toml(source, TrackFile)
    return file, [f"points #{number + 1}" for number in range(len(file.points))]


def _import_centre_line(source: Source) -> tuple[TrackFile, list[str]]:
    table, lines = read_table(source, CSV_COLUMNS)
    if not 3 <= len(table) <= MAX_POINTS:
        raise FileError(f"{source.name}: has {len(table)} rows; a circuit needs 3 to {MAX_POINTS}")
    centre, right, left = table[:, :2], table[:, 2], table[:, 3]
    if np.abs(centre).max() > MAX_COORDINATE:
        centre = centre - centre[0]  # map coordinates
    for wrong, problem in (
        (np.abs(centre).max(axis=1) > MAX_COORDINATE, f"is over {MAX_COORDINATE} m from the start"),
        ((right < 0) | (left < 0), "has a negative width"),
        ((right + left < 2) | (right + left > 100), "has a road width outside 2 to 100 m"),
    ):
        if wrong.any():
            raise FileError(f"{source.name}: row {lines[wrong.argmax()]}: {problem}")

    along = np.roll(centre, -1, axis=0) - np.roll(centre, 1, axis=0)
    to_left = along[:, ::-1] * (-1, 1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
    middle = centre + to_left * (0.5 * (left - right))[:, None]
    widths = np.clip(left + right, MIN_WIDTH, MAX_WIDTH)
    points = tuple(ControlPoint(x=x, y=y, width=w) for x, y, w in np.column_stack([middle, widths]).round(3).tolist())
    name = "".join(filter(str.isprintable, PurePath(source.name).stem))[:40]
    return TrackFile(name=name or "Circuit", points=points), [f"row {line}" for line in lines]
