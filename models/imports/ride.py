"""The one clean line in a file, of any length, from which a road is then laid."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.formats.files import FileError, one_line
from models.geometry import curves
from models.geometry.mesh import Array
from models.tracks.centre_line import MIN_LENGTH
from models.tracks.schema import MAX_TEXT_LENGTH, TrackFile

from . import cleaning
from .chaining import MAX_SEARCHED_LINES, along_chain, joined, length_of, plain_chains
from .heights import known_heights
from .notes import MIN_REPORTED_LENGTH, distance_text
from .survey import ALONG, BANK, WIDTH, Survey, Z
from .untangling import MIN_ROAD_LENGTH

MAX_MAGNITUDE = 1e9  # m; a larger number in a file cannot be a coordinate
# A road that is both narrower and shorter than these is taken for a scale model.
MAX_MODEL_WIDTH = 3.5  # m
MAX_MODEL_LENGTH = 1000.0  # m
USUAL_MODEL_SCALE = 10.0


class Ride(NamedTuple):
    name: str  # of its file, for messages
    title: str
    line: Array  # with every height known, and ALONG set
    notes: tuple[str, ...]
    recorded: float  # m along the file's own points, including whatever has since been taken out
    jitter: float  # m of `recorded` that came from stops and noise
    by_hand: bool  # see `Survey`
    lap: TrackFile | None  # see `Survey`

    @property
    def length(self) -> float:
        return float(self.line[-1, ALONG])


def ride_in(name: str, survey: Survey, scale: float = 1.0) -> Ride:
    """Raises FileError."""
    chains = plain_chains(survey.lines)
    lines = [along_chain(survey.lines, chain) for chain in chains]
    lengths = np.array([length_of(line) for line in lines])
    pieces = []
    recordings = []  # for each piece, the index of the line that it was cut from
    wild = 0  # points
    breaks = 0.0  # m
    for index in np.sort(np.argsort(-lengths, kind="stable")[:MAX_SEARCHED_LINES]):
        lines[index][:, :BANK] *= scale
        if not np.nanmax(np.abs(lines[index])) < MAX_MAGNITUDE:
            raise FileError(f"{name}: its numbers are too large to be metres")
        line, count = cleaning.without_wild_fixes(lines[index])
        # Whoever lists corners by hand means each to be joined to the next, however far off it is.
        parts = [line] if survey.by_hand else np.split(line, cleaning.breaks_in(line[:, :Z])[:MAX_SEARCHED_LINES])
        pieces += parts
        recordings += [int(index)] * len(parts)
        breaks += length_of(line) - sum(map(length_of, parts))
        wild += count
    line, used = joined(pieces, recordings)
    _check_size(name, line, scale, survey.by_hand)

    notes = list(survey.notes)
    if wild:
        notes.append(f"Points far off the line ({wild}) are left out.")
    if others := [pieces[index] for index in set(range(len(pieces))) - set(used)]:
        metres = distance_text(sum(map(length_of, others)))
        notes.append(f"Lines that are not part of the longest one ({len(others)}, with {metres} in all) are left out.")
    crossed = length_of(line) - sum(length_of(pieces[index]) for index in used)
    if breaks - crossed > MIN_REPORTED_LENGTH:
        notes.append(f"Leaps where the recording broke off ({distance_text(breaks - crossed)} in all) are left out.")
    if (heights := known_heights(line[:, Z])) is None and not survey.by_hand:
        notes.append("It has no heights, so the road is level.")
    line[:, Z] = 0.0 if heights is None else heights
    clean = cleaning.without_stops(line)
    clean[:, ALONG] = curves.distances(clean[:, :Z])[:-1]
    longest = max(used, key=lambda index: length_of(pieces[index]))
    titles = (survey.titles[min(chains[recordings[longest]]) // 2], _stem(name), "Imported")
    title = next(filter(None, (one_line(text, MAX_TEXT_LENGTH["name"]) for text in titles)))
    jitter = length_of(line) - float(clean[-1, ALONG])
    recorded = scale * float(lengths.sum())
    lap = survey.lap if scale == 1.0 else None
    return Ride(name, title, clean, tuple(notes), recorded, jitter, survey.by_hand, lap)


def too_short(name: str, metres: float) -> FileError:
    return FileError(f"{name}: its road is {metres:.0f} m long, and must be at least {MIN_ROAD_LENGTH:.0f} m")


def _stem(name: str) -> str:
    path = Path(name)
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _check_size(name: str, line: Array, scale: float, by_hand: bool) -> None:
    length = curves.distances(line[:, :Z])[-1]
    width = np.median(line[:, WIDTH])
    if not by_hand and length_of(line) < MIN_ROAD_LENGTH:  # `shaped` enlarges one between this and MIN_LENGTH.
        raise too_short(name, length_of(line))
    if 0.0 < width < MAX_MODEL_WIDTH and length < MAX_MODEL_LENGTH:
        problem = f"looks like a scale model, {length:.0f} m round and {width:.1f} m wide"
    elif length < MIN_LENGTH and by_hand:
        problem = f"is only {length:.0f} m round, and a track needs {MIN_LENGTH:.0f} m. It may be a scale model"
    else:
        return
    times = USUAL_MODEL_SCALE * scale
    raise FileError(f"{name}: {problem}. To make it {times:g} times the size: import {name} OUT.toml --scale {times:g}")
