"""Opens any kind of track file. A recording or a survey becomes the text of an ordinary one.

So a replay of somebody's street carries only its shape, and never where on Earth it is.
"""

import re
from contextlib import suppress
from math import radians
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from models.formats.files import FileError, Source, one_line, read_source
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MAX_LENGTH, MIN_LENGTH
from models.tracks.reading import CSV_COLUMNS, TABLE_SUFFIXES
from models.tracks.schema import MAX_COORDINATE, MAX_WIDTH, MIN_WIDTH, ControlPoint, TrackFile, track_text

from . import cleaning
from .cleaning import STEP
from .geojson import read_geojson
from .gpx import read_gpx
from .laps import find_extent
from .survey import BANK, WIDTH, Survey, Z
from .tables import read_centre_line

MAX_BYTES = 40_000_000
GEOJSON_SUFFIXES = (".geojson", ".json")
SUFFIXES = (".toml", ".gpx", *GEOJSON_SUFFIXES, *TABLE_SUFFIXES)
SEARCHED = 2.2 * MAX_LENGTH  # m of a recording in which a lap is looked for
NEAR_ENDS, NEAR_ENDS_SHARE, NEAR_ENDS_STEPS = 30.0, 0.012, 1.5  # m, share of the length, and steps: the largest counts
MODEL_WIDTH = 3.5  # m
STEEPEST_BANK = radians(30.0)
STAGE_WIDTH, STAGE_VERGE = 8.0, 3.0  # m
TURN_FOR_A_POINT, CLOSEST_POINTS, FARTHEST_POINTS = 0.16, 5.0, 32.0  # rad; m; m


def open_track_file(path: Path, scale: float = 1.0) -> Source:
    """Raises FileError."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES[1:]:
        source = _toml(path)
        if scale != 1.0:
            raise FileError(f"{path}: is already a track file, and --scale is for a recording, a map or a table")
        return source
    source = read_source(path, MAX_BYTES)
    if suffix in GEOJSON_SUFFIXES:
        return _as_track(source, read_geojson(source), scale)
    if suffix == ".gpx":
        return _as_track(source, read_gpx(source), scale)
    survey, columns = read_centre_line(source)
    return _as_track(source, survey, scale, as_it_is=columns == CSV_COLUMNS and scale == 1.0)


def _toml(path: Path) -> Source:
    if path.suffix.lower() == ".toml" or not path.is_file():
        return read_source(path)
    # Under any other name it is a track file if it looks like one.
    with suppress(FileError):
        if re.search(r"(?im)^\W*points\W*(=|\]\])", (source := read_source(path)).text):
            return source
    raise FileError(f"{path}: not a kind of track file that Tandem knows; those are {', '.join(SUFFIXES)}")


def _as_track(source: Source, survey: Survey, scale: float, as_it_is: bool = False) -> Source:
    """`as_it_is`: a plain lap of this kind needs no tidying, and keeps the layout and the records that it has had."""
    name, notes = source.name, list(survey.notes)
    given = survey.rows * (scale, scale, scale, scale, 1.0)
    if not np.abs(given).max() < 1e9:
        raise FileError(f"{name}: its numbers are too large to be metres")
    _check_size(name, given, scale)
    rows, wild = cleaning.without_faults(given)
    notes += [f"Points far off the line ({wild}) are left out."] * bool(wild)
    noise, along = cleaning.noise_in(rows[:, :Z]), curves.distances(rows[:, :Z])[:-1]
    if along[along <= SEARCHED][-1] < min(along[-1], MAX_LENGTH):  # one step leaps past the limit
        raise _too_long(name, along[-1])
    line = cleaning.resampled(rows[along <= SEARCHED], closed=False)
    first, last, closed, note = find_extent(cleaning.smoothed(line[:, :Z], noise, closed=False), noise)
    if closed is None:
        if along[-1] > SEARCHED:
            raise _too_long(name, along[-1])
        closed, note = _judge_ends(rows[:, :Z], survey.by_hand)
    if as_it_is and closed and (len(line) - last + first) * STEP < NEAR_ENDS:
        return source._replace(notes=survey.notes)

    line = _joined(line[first:last]) if closed else line[first:last]
    xy = cleaning.moved_apart(cleaning.smoothed(line[:, :Z], noise, closed), closed)
    if (length := curves.distances(xy)[-1 if closed else -2]) > MAX_LENGTH:
        raise _too_long(name, length)
    if length < MIN_LENGTH:
        raise FileError(
            f"{name}: its road is {length:.0f} m long, and a track needs {MIN_LENGTH:.0f} m. {note}".strip()
        )
    line[:, :Z] = xy - (xy[0] if np.abs(xy - xy[0]).max() < MAX_COORDINATE else 0.5 * (xy.min(0) + xy.max(0)))
    line[:, Z], too_steep = cleaning.drivable_heights(line[:, Z], closed)
    notes += [note] * bool(note) + [f"Slopes over {cleaning.STEEPEST:.0%} are eased."] * too_steep
    notes += _clamp(line)
    title = one_line(survey.title, 40) or one_line(Path(name).stem, 40) or "Imported"
    file = TrackFile(name=title, closed=closed, points=_control_points(line, closed))
    if not closed:
        file = replace(file, width=STAGE_WIDTH, verge=STAGE_VERGE, edges="none")
    return Source(f"{name} (as imported)", track_text(file, tuple(notes)), tuple(notes))


def _too_long(name: str, metres: float) -> FileError:
    return FileError(f"{name}: it is {metres / 1000:,.1f} km long, and the limit is {MAX_LENGTH / 1000:.0f} km")


def _check_size(name: str, rows: Array, scale: float) -> None:
    length, width = curves.distances(rows[:, :Z])[-1], np.median(rows[:, WIDTH])
    if 0.0 < width < MODEL_WIDTH and length < 2.5 * MIN_LENGTH:
        problem, times = f"looks like a scale model, {length:.0f} m round and {width:.1f} m wide", 10 * scale
    elif length < MIN_LENGTH:
        problem = f"is only {length:.0f} m round, and a track needs {MIN_LENGTH:.0f} m. It may be a scale model"
        times = 10 * scale
    else:
        return
    raise FileError(f"{name}: {problem}. To make it {times:g} times the size: import {name} OUT.toml --scale {times:g}")


def _judge_ends(xy: Array, by_hand: bool) -> tuple[bool, str]:
    """Whether they are near enough for it to be a circuit."""
    *steps, gap = curves.chords(xy)
    step = max(steps) if by_hand else float(np.median(steps))
    if gap > max(NEAR_ENDS, NEAR_ENDS_SHARE * sum(steps), NEAR_ENDS_STEPS * step) or gap > 0.75 * sum(steps):
        return False, f"Its ends are {gap:,.0f} m apart, so it is a stage." * bool(gap < 0.2 * sum(steps))
    return True, f"Its ends are {gap:.0f} m apart, and are joined." * bool(gap > max(NEAR_ENDS, NEAR_ENDS_STEPS * step))


def _joined(lap: Array) -> Array:
    """A height that has drifted by the time the lap comes round is put right along the whole of it."""
    rise, gap = lap[-1, Z] - lap[0, Z], np.hypot(*(lap[-1, :Z] - lap[0, :Z]))
    lap[:, Z] -= np.linspace(0.0, rise - np.clip(rise, -0.1 * gap, 0.1 * gap), len(lap))
    return cleaning.resampled(lap, closed=True)


def _clamp(line: Array) -> list[str]:
    notes, known = [], line[:, WIDTH].any()
    if known and not MIN_WIDTH - 0.05 <= line[:, WIDTH].min() <= line[:, WIDTH].max() <= MAX_WIDTH:
        notes.append(f"Widths are brought within {MIN_WIDTH:.0f} to {MAX_WIDTH:.0f} m.")
    if np.abs(line[:, BANK]).max() > STEEPEST_BANK + 0.001:
        notes.append(f"Banking is limited to {np.degrees(STEEPEST_BANK):.0f} degrees.")
    line[:, WIDTH] = line[:, WIDTH].clip(MIN_WIDTH, MAX_WIDTH) * known
    line[:, BANK] = line[:, BANK].clip(-STEEPEST_BANK, STEEPEST_BANK)
    return notes


def _control_points(line: Array, closed: bool) -> tuple[ControlPoint, ...]:
    """Few enough to edit: close together only in the corners."""
    bend = curves.blur(np.abs(curves.curvature(line[:, :Z], closed)), 3.0)
    wanted = np.cumsum(STEP * np.clip(bend / TURN_FOR_A_POINT, 1.0 / FARTHEST_POINTS, 1.0 / CLOSEST_POINTS))
    marks = np.linspace(wanted[0], wanted[-1], round(wanted[-1]) + 1, endpoint=not closed)
    rows = line[np.unique(np.searchsorted(wanted, marks).clip(0, len(line) - 1))]
    rows[:, : Z + 1] = rows[:, : Z + 1].round(2) + 0.0
    rows[:, BANK] = np.degrees(rows[:, BANK]) * np.sign(curves.turns(rows[:, :Z]))  # into the corner
    return tuple(
        ControlPoint(x=x, y=y, z=z, width=round(width, 1) or None, bank=round(bank, 1) + 0.0)
        for x, y, z, width, bank in rows.tolist()
    )
