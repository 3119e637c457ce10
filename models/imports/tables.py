"""Reads a centre line from a table, in any of the layouts that public surveys and data loggers use."""

from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError, Source, as_text
from models.formats.table import column_names, first_row, key_of, read_table, units_of
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.reading import CSV_COLUMNS, lap_in_table

from .loggers import HEMISPHERES, with_hemispheres_apart, with_hemispheres_as_signs, without_metres
from .survey import ALONG, BANK, COLUMNS, MAX_POINTS, WIDTH, Survey, Z, survey_of, too_many_points

EDGE_COLUMNS = ("left_bound_x", "left_bound_y", "right_bound_x", "right_bound_y")
DEGREE_COLUMNS = (
    ("latitude", "longitude"),
    ("lat", "lon"),
    ("lat", "lng"),
    ("lat", "long"),
    ("gps_latitude", "gps_longitude"),
    ("gps_lat", "gps_lon"),
    ("latitude_deg", "longitude_deg"),
    ("latitude_degrees", "longitude_degrees"),
)
# The first layout that fits is used. Plain x and y come last, since in a GPS log they are the accelerometer's.
LAYOUTS = (("x_m", "y_m"), EDGE_COLUMNS, *DEGREE_COLUMNS, ("x", "y"))
HEIGHT_COLUMNS = (
    "altitude",
    "altitude_m",
    "elevation",
    "elevation_m",
    "alt",
    "ele",
    "gps_altitude",
    "height",
    "height_m",
)
HALF_WIDTH_COLUMNS = (("w_tr_right_m", "w_tr_left_m"), ("right_width", "left_width"))
WIDTH_COLUMNS = ("width", "width_m")
EDGE_HEIGHT_COLUMNS = ("left_bound_z", "right_bound_z")
BANKING_COLUMN = "banking_rad"  # negative in a left-hand corner
FEET = {"ft", "feet"}
METRES_PER_FOOT = 0.3048
MAX_LISTED_COLUMNS = 6  # unused columns that a note names
# ALONG is not set until later, so its column is borrowed for the metres from the line to the road's middle, leftwards.
OFFSET = ALONG


class _Columns(NamedTuple):
    """The names of the columns that are used. Any field but `line` may be empty."""

    line: tuple[str, ...]
    heights: tuple[str, ...]
    widths: tuple[str, ...]
    banking: tuple[str, ...]
    hemispheres: tuple[str, ...] = ()


def read_centre_line(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    source = with_hemispheres_apart(as_text(name, content))
    required, names = _find_layout(source)
    columns = _choose_columns(required, names)
    example = first_row(source, required)
    used = tuple(chain(*columns))
    on_earth = required in DEGREE_COLUMNS
    if columns.heights and example.get(key_of(columns.heights[0]), "").endswith(" m"):
        source = without_metres(source)
    if columns.hemispheres:
        source = with_hemispheres_as_signs(source)
    table, lines = read_table(source, used, past_units=True, gaps=on_earth)
    if len(table) > MAX_POINTS:
        raise too_many_points(name)
    if len(table) < 2:
        raise FileError(f"{name}: has only one row")
    table *= [METRES_PER_FOOT if FEET & units else 1.0 for units in units_of(source, used)]
    values = dict(zip(used, table.T, strict=True))
    if columns.widths and (negative := np.min([values[key] for key in columns.widths], axis=0) < 0.0).any():
        raise FileError(f"{name}: row {lines[negative.argmax()]}: has a negative width")

    rows = _rows_of(columns, values)
    notes = _unused(names, used)
    survey = survey_of(name, [rows], [""], notes) if on_earth else Survey([rows], [""], notes, by_hand=True)
    rows = survey.lines[0]
    if rows[:, OFFSET].any():
        leftwards = curves.tangents(rows[:, :Z], closed=False)[:, ::-1] * (-1, 1)
        rows[:, :Z] += leftwards * rows[:, OFFSET, None]
    if used == CSV_COLUMNS:
        with suppress(FileError):  # tidying mends what it can, and refuses the rest
            survey = survey._replace(lap=lap_in_table(name, table, lines))
    return survey


def _choose_columns(line: tuple[str, ...], names: list[str]) -> _Columns:
    keys = set(map(key_of, names))

    def first_of(*options: tuple[str, ...]) -> tuple[str, ...]:
        """The first option that has any of its columns there. `read_table` reports the other if it is missing."""
        return next((option for option in options if keys & set(map(key_of, option))), ())

    if line == EDGE_COLUMNS:
        return _Columns(line, first_of(EDGE_HEIGHT_COLUMNS), (), first_of((BANKING_COLUMN,)))
    own_z = () if line in DEGREE_COLUMNS and "x" in keys else ("z",)
    heights = first_of(*zip(("z_m", *own_z, *HEIGHT_COLUMNS)))
    hemispheres = HEMISPHERES if line in DEGREE_COLUMNS and keys >= set(map(key_of, HEMISPHERES)) else ()
    return _Columns(
        line, heights, first_of(*HALF_WIDTH_COLUMNS, *zip(WIDTH_COLUMNS)), first_of((BANKING_COLUMN,)), hemispheres
    )


def _rows_of(columns: _Columns, values: dict[str, Array]) -> Array:
    line, heights, widths, banking, hemispheres = ([values[key] for key in keys] for keys in columns)
    rows = np.zeros((len(line[0]), COLUMNS))
    rows[:, Z] = np.mean(heights, axis=0) if heights else np.nan
    if columns.line == EDGE_COLUMNS:
        left, right = np.column_stack(line[:2]), np.column_stack(line[2:])
        rows[:, :Z] = 0.5 * (left + right)
        rows[:, WIDTH] = np.hypot(*(left - right).T)
        rows[:, BANK] = np.arctan2(heights[1] - heights[0], rows[:, WIDTH]) if heights else 0.0
    else:
        rows[:, :Z] = np.column_stack(line)
        rows[:, WIDTH] = sum(widths)
    for axis, signs in enumerate(hemispheres):  # Some loggers write a minus as well.
        rows[:, axis] = np.where(signs < 0.0, -np.abs(rows[:, axis]), rows[:, axis])
    if len(widths) == 2:
        rows[:, OFFSET] = 0.5 * (widths[1] - widths[0])
    if banking:
        rows[:, BANK] = -banking[0]
    rows[:, WIDTH:] = np.nan_to_num(rows[:, WIDTH:])
    return rows


def _find_layout(source: Source) -> tuple[tuple[str, ...], list[str]]:
    for required in LAYOUTS:
        if names := column_names(source, required):
            return required, names
    known = "x_m,y_m; x,y; latitude,longitude; or " + ",".join(EDGE_COLUMNS)
    raise FileError(f"{source.name}: no header was found with the columns for a line, which are {known}")


def _unused(names: list[str], used: tuple[str, ...]) -> tuple[str, ...]:
    unused = [name for name in names if key_of(name) not in ("", *map(key_of, used))]
    more = f" and {len(unused) - MAX_LISTED_COLUMNS} more" if len(unused) > MAX_LISTED_COLUMNS else ""
    return (f"These columns are not used: {', '.join(unused[:MAX_LISTED_COLUMNS])}{more}.",) if unused else ()
