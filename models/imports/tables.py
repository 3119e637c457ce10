"""Reads a centre line from a table, in any of the layouts that public surveys and data loggers use."""

from contextlib import suppress

import numpy as np

from models.formats.files import FileError, Source, as_text
from models.formats.table import column_names, first_row, key_of, read_table, units_of
from models.geometry import curves
from models.tracks.reading import CSV_COLUMNS, lap_in_table

from .survey import BANK, COLUMNS, MAX_POINTS, WIDTH, Survey, Z, survey_of, too_many_points

EDGES = ("left_bound_x", "left_bound_y", "right_bound_x", "right_bound_y")
DEGREES = (
    ("latitude", "longitude"),
    ("lat", "lon"),
    ("lat", "lng"),
    ("lat", "long"),
    ("gps_latitude", "gps_longitude"),
    ("gps_lat", "gps_lon"),
    ("latitude_deg", "longitude_deg"),
    ("latitude_degrees", "longitude_degrees"),
    ("position_lat", "position_long"),
)
# Beside latitude and longitude, a logger's plain x and y are its accelerometer's.
LAYOUTS = (("x_m", "y_m"), EDGES, *DEGREES, ("x", "y"))
HEIGHTS = ("altitude", "altitude_m", "elevation", "elevation_m", "alt", "ele", "gps_altitude", "height", "height_m")
HALF_WIDTHS = (("w_tr_right_m", "w_tr_left_m"), ("right_width", "left_width"))
WIDTHS = ("width", "width_m")
EDGE_HEIGHTS = ("left_bound_z", "right_bound_z")
BANKING = "banking_rad"  # negative in a left-hand corner
HEMISPHERES = (("ns", "S"), ("ew", "W"))
FEET = {"ft", "feet"}
FOOT = 0.3048  # m
MOST_NAMED = 6


def read_centre_line(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    source = as_text(name, content)
    if max(map(source.text.count, "\r\n")) > MAX_POINTS:
        raise too_many_points(name)
    required, names = _find_layout(source)
    keys = set(map(key_of, names))

    def first_of(*options: tuple[str, ...]) -> tuple[str, ...]:
        """With any one of a pair there, `read_table` says which is missing."""
        return next((option for option in options if keys & set(map(key_of, option))), ())

    of_edges, on_earth = required == EDGES, required in DEGREES
    own_z = () if on_earth and "x" in keys else ("z",)
    heights = first_of(EDGE_HEIGHTS) if of_edges else first_of(*zip(("z_m", *own_z, *HEIGHTS)))
    widths = () if of_edges else first_of(*HALF_WIDTHS, *zip(WIDTHS))
    used = (*required, *heights, *widths, *first_of((BANKING,)))
    example = first_row(source, required)
    if heights and example.get(key_of(heights[0]), "").endswith(" m"):
        source = _without_metres(source)
    table, lines = read_table(source, used, past_units=True, gaps=on_earth)
    if len(table) < 2:
        raise FileError(f"{name}: has only one row")
    table *= [FOOT if FEET & units else 1.0 for units in units_of(source, used)]
    column = dict(zip(used, table.T, strict=True))
    if widths and (negative := np.min([column[key] for key in widths], axis=0) < 0.0).any():
        raise FileError(f"{name}: row {lines[negative.argmax()]}: has a negative width")

    rows = np.zeros((len(table), COLUMNS))
    rows[:, :Z] = 0.5 * (table[:, :2] + table[:, 2:4]) if of_edges else table[:, :2]
    rows[:, Z] = np.mean([column[key] for key in heights], axis=0) if heights else np.nan
    if of_edges:
        rows[:, WIDTH] = np.hypot(*(table[:, :2] - table[:, 2:4]).T)
        rows[:, BANK] = np.arctan2(column[heights[1]] - column[heights[0]], rows[:, WIDTH]) if heights else 0.0
    elif widths:
        rows[:, WIDTH] = np.nan_to_num(sum(column[key] for key in widths))
    if BANKING in column:
        rows[:, BANK] = -np.nan_to_num(column[BANKING])
    # The line of a survey with two half widths need not be the middle of its road.
    to_the_left = 0.5 * (column[widths[1]] - column[widths[0]]) if len(widths) == 2 else np.zeros(len(rows))

    notes = _unused(names, used)
    if on_earth:
        # Many loggers give the hemisphere a column of its own. Passing over it would mirror the road.
        for axis, (key, negative_side) in enumerate(HEMISPHERES):
            if example.get(key, "").upper() == negative_side and not (rows[:, axis] < 0.0).any():
                rows[:, axis] *= -1.0
        rows[:, -1] = np.nan_to_num(to_the_left)  # carried along, since rows with no fix are dropped
        survey = survey_of(name, [rows], [""], notes)
        rows, to_the_left = survey.lines[0], survey.lines[0][:, -1]
    else:
        survey = Survey([rows], [""], notes, by_hand=True)
    if to_the_left.any():
        rows[:, :Z] += curves.tangents(rows[:, :Z], closed=False)[:, ::-1] * (-1, 1) * to_the_left[:, None]
    if used == CSV_COLUMNS:
        with suppress(FileError):  # tidying mends what it can, and refuses the rest
            survey = survey._replace(lap=lap_in_table(name, table, lines))
    return survey


def _find_layout(source: Source) -> tuple[tuple[str, ...], list[str]]:
    for required in LAYOUTS:
        if names := column_names(source, required):
            return required, names
    known = "x_m,y_m; x,y; latitude,longitude; or " + ",".join(EDGES)
    raise FileError(f"{source.name}: no header was found with the columns for a line, which are {known}")


def _without_metres(source: Source) -> Source:
    """For loggers that write a height as "374.8 m"."""
    text = source.text + "\n"
    for following in ",;\t\r\n":
        text = text.replace(f" m{following}", following)
    return source._replace(text=text)


def _unused(names: list[str], used: tuple[str, ...]) -> tuple[str, ...]:
    unused = [name for name in names if key_of(name) not in ("", *map(key_of, used))]
    more = f" and {len(unused) - MOST_NAMED} more" if len(unused) > MOST_NAMED else ""
    return (f"These columns are not used: {', '.join(unused[:MOST_NAMED])}{more}.",) if unused else ()
