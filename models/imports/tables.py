"""Reads a centre line from a table, in any of the layouts that public surveys and data loggers use."""

import numpy as np

from models.formats.files import FileError, Source
from models.formats.table import column_names, key_of, read_table, units_of
from models.geometry import curves
from models.geometry.mesh import Array

from .survey import BANK, MOST_PLACES, WIDTH, Survey, Z, survey_of, too_many_places

EDGES = ("left_bound_x", "left_bound_y", "right_bound_x", "right_bound_y")
LAYOUTS = (
    ("x_m", "y_m"), ("x", "y"), EDGES,
    ("latitude", "longitude"), ("lat", "lon"), ("lat", "lng"), ("lat", "long"), ("gps_latitude", "gps_longitude"),
    ("latitude_deg", "longitude_deg"),
)  # fmt: skip
HEIGHTS = ("z_m", "z", "altitude", "altitude_m", "elevation", "elevation_m", "alt", "ele", "gps_altitude")
HALF_WIDTHS = (("w_tr_right_m", "w_tr_left_m"), ("right_width", "left_width"))
WIDTHS = ("width", "width_m")
EDGE_HEIGHTS = ("left_bound_z", "right_bound_z")
BANKING = "banking_rad"  # negative in a left-hand corner
FEET, FOOT = ("ft", "feet"), 0.3048
MOST_NAMED = 6


def read_centre_line(source: Source) -> tuple[Survey, tuple[str, ...]]:
    """With the names of the columns that it used. Raises FileError."""
    if max(map(source.text.count, "\r\n")) > MOST_PLACES:
        raise too_many_places(source.name)
    required, names = _find_layout(source)
    keys = set(map(key_of, names))

    def first_of(*options: tuple[str, ...]) -> tuple[str, ...]:
        """With any one of a pair there, `read_table` says which is missing."""
        return next((option for option in options if keys & set(map(key_of, option))), ())

    of_edges, on_earth = required == EDGES, "lat" in required[0]
    heights = first_of(EDGE_HEIGHTS) if of_edges else first_of(*zip(HEIGHTS))
    widths = () if of_edges else first_of(*HALF_WIDTHS, *zip(WIDTHS))
    used = (*required, *heights, *widths, *first_of((BANKING,)))
    table, lines = read_table(source, used, past_units=True)
    if len(table) < 2:
        raise FileError(f"{source.name}: has only one row")
    table *= [FOOT if set(FEET) & units else 1.0 for units in units_of(source, used)]
    column = dict(zip(used, table.T, strict=True))
    unused = [name for name in names if key_of(name) and key_of(name) not in set(map(key_of, used))]
    more = f" and {len(unused) - MOST_NAMED} more" * (len(unused) > MOST_NAMED)
    notes = [f"These columns are not used: {', '.join(unused[:MOST_NAMED])}{more}."] * bool(unused)

    if on_earth:
        fixed = table[:, :2].any(axis=1)
        places = np.column_stack([table[:, :2], column[heights[0]] if heights else np.full(len(table), np.nan)])
        survey = survey_of(source.name, [places[fixed].tolist()], notes=notes)
        column = {name: values[fixed] for name, values in column.items()}
    else:
        survey = Survey(np.zeros((len(table), BANK + 1)), notes=tuple(notes), by_hand=True)
        survey.rows[:, :Z] = 0.5 * (table[:, :2] + table[:, 2:4]) if of_edges else table[:, :2]
        survey.rows[:, Z] = np.mean([column[name] for name in heights], axis=0) if heights else 0.0
    rows = survey.rows
    if of_edges:
        rows[:, WIDTH] = np.hypot(*(table[:, :2] - table[:, 2:4]).T)
        rows[:, BANK] = np.arctan2(column[heights[1]] - column[heights[0]], rows[:, WIDTH]) if heights else 0.0
    elif widths:
        _set_widths(source.name, rows, [column[name] for name in widths], lines)
    if BANKING in column:
        rows[:, BANK] = -column[BANKING]
    return survey, used


def _find_layout(source: Source) -> tuple[tuple[str, ...], list[str]]:
    for required in LAYOUTS:
        if names := column_names(source, required):
            return required, names
    known = "x_m,y_m; x,y; latitude,longitude; or " + ",".join(EDGES)
    raise FileError(f"{source.name}: no header was found with the columns for a line, which are {known}")


def _set_widths(name: str, rows: Array, widths: list[Array], lines: list[int]) -> None:
    if (negative := np.min(widths, axis=0) < 0.0).any():
        raise FileError(f"{name}: row {lines[negative.argmax()]}: has a negative width")
    rows[:, WIDTH] = sum(widths)
    if len(widths) == 2:
        right, left = widths
        rows[:, :Z] += curves.tangents(rows[:, :Z], closed=False)[:, ::-1] * (-1, 1) * (0.5 * (left - right))[:, None]
