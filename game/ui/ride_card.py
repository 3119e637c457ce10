"""Panels about an imported ride: its map and its heights, and what was changed to make a road of it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.geometry.mesh import Array
from models.imports.preview import Preview

from .canvas import Pen
from .dial import distance_text
from .palette import ACCENT, INK, MUTED, PANEL, WHITE, Rgba

MARGIN = 20.0  # canvas units
MAP_TOP = 62.0  # canvas units
MAP_HEIGHT = 230.0  # canvas units
PROFILE_HEIGHT = 44.0  # canvas units
NOTE_SIZE = 15.0  # canvas units
NOTE_GAP = 5.0  # canvas units
MAX_NOTE_CHARACTERS = 400
# The height profile spans at least this much, so that a flat ride looks flat.
MIN_PROFILE_RANGE = 30.0  # m
WHOLE_RIDE_COLOUR: Rgba = (0.45, 0.5, 0.62, 1.0)


def without_folder(problem: str, path: Path) -> str:
    """Shorten a message for a card, by replacing the file's path with its name."""
    return problem.replace(str(path), path.name)


def draw_notes_card(pen: Pen, heading: str, notes: Sequence[str], width: float, max_height: float) -> None:
    """The card is only as tall as its notes need."""
    behind = pen.group()
    pen.text(heading, MARGIN, 36, 20, weight="BlackItalic", fit=width - 2 * MARGIN)
    behind.box(0, 0, width, _draw_notes(pen, notes, 64.0, width, max_height), PANEL, 14)


def draw_ride_card(pen: Pen, preview: Preview, width: float, max_height: float, miles: bool) -> None:
    behind = pen.group()
    inside = width - 2 * MARGIN
    pen.text(preview.title, MARGIN, 38, 22, weight="BlackItalic", fit=inside - 150)
    kind = "Circuit" if preview.closed else "Stage"
    pen.text(f"{kind}, {distance_text(preview.length, miles)}", width - MARGIN, 38, 16, ACCENT, "right")
    _draw_map(pen.group(MARGIN, MAP_TOP), preview, inside)
    bottom = MAP_TOP + MAP_HEIGHT + MARGIN
    if np.ptp(preview.profile[:, 1]) > 1.0:
        _draw_profile(pen.group(MARGIN, bottom), preview, inside)
        bottom += PROFILE_HEIGHT + 8.0
    behind.box(0, 0, width, _draw_notes(pen, preview.notes, bottom + NOTE_SIZE, width, max_height), PANEL, 14)


def _draw_notes(pen: Pen, notes: Sequence[str], y: float, width: float, max_height: float) -> float:
    """Draw as many notes as fit. Returns the y at which their panel ends."""
    for index, note in enumerate(notes):
        label = pen.text(
            note[:MAX_NOTE_CHARACTERS], MARGIN, y, NOTE_SIZE, MUTED, weight="Medium", wrap=width - 2 * MARGIN
        )
        is_last = index == len(notes) - 1
        if index and y + label.size[1] + (0.0 if is_last else NOTE_SIZE + NOTE_GAP) > max_height:
            label.set(f"And {len(notes) - index} more, at the top of the file that an import saves.")
            return y + label.size[1]
        y += label.size[1] + NOTE_GAP
    return y


def _draw_map(pen: Pen, preview: Preview, width: float) -> None:
    """Draw the whole ride, and over it the part that became the road."""
    everything = np.vstack([preview.ride, preview.road])
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = float(((width, MAP_HEIGHT) / (high - low + 1.0)).min())

    def to_card(xy: Array) -> Array:
        return np.asarray((xy - 0.5 * (low + high)) * (scale, -scale) + (0.5 * width, 0.5 * MAP_HEIGHT))

    road = to_card(preview.road)
    pen.line(to_card(preview.ride), 2.0, WHOLE_RIDE_COLOUR)
    pen.line(road, 3.0, ACCENT, preview.closed)
    pen.disc(road[0, 0], road[0, 1], 7.0, INK)
    pen.disc(road[0, 0], road[0, 1], 5.0, WHITE)


def _draw_profile(pen: Pen, preview: Preview, width: float) -> None:
    along, heights = preview.profile.T
    up = (heights - heights.min()) / max(float(np.ptp(heights)), MIN_PROFILE_RANGE)
    line = np.column_stack([along / along[-1] * width, PROFILE_HEIGHT * (1.0 - up)])
    pen.line(line, 2.0, WHOLE_RIDE_COLOUR)
    if len(part := line[(along >= preview.part[0]) & (along <= preview.part[1])]) > 1:
        pen.line(part, 3.0, ACCENT)
