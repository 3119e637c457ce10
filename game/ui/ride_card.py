"""Panels about an imported ride: its map and its heights, and what was changed to make a road of it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.geometry.mesh import Array
from models.imports.preview import Preview

from .canvas import Pen
from .dial import distance_text
from .palette import ACCENT, INK, MUTED, PANEL, WHITE, Rgba

MARGIN = 20.0
MAP_TOP = 62.0
MAP_HEIGHT = 230.0
PROFILE_HEIGHT = 44.0
NOTE_SIZE = 15.0
NOTE_GAP = 5.0
MOST_LETTERS = 400  # of one note
LEVEL = 30.0  # m; a ride with less relief does not fill the profile
LEFT_OUT: Rgba = (0.45, 0.5, 0.62, 1.0)


def without_folder(problem: str, path: Path) -> str:
    """A message about a file, short enough to read on a card."""
    return problem.replace(str(path), path.name)


def draw_notes_card(pen: Pen, heading: str, notes: Sequence[str], width: float, most_height: float) -> None:
    """Only as tall as it needs to be."""
    behind = pen.group()
    pen.text(heading, MARGIN, 36, 20, weight="BlackItalic", fit=width - 2 * MARGIN)
    behind.box(0, 0, width, _draw_notes(pen, notes, 64.0, width, most_height), PANEL, 14)


def draw_ride_card(pen: Pen, preview: Preview, width: float, most_height: float, miles: bool) -> None:
    behind, inside = pen.group(), width - 2 * MARGIN
    pen.text(preview.title, MARGIN, 38, 22, weight="BlackItalic", fit=inside - 150)
    kind = "Circuit" if preview.closed else "Stage"
    pen.text(f"{kind}, {distance_text(preview.length, miles)}", width - MARGIN, 38, 16, ACCENT, "right")
    _draw_map(pen.group(MARGIN, MAP_TOP), preview, inside)
    bottom = MAP_TOP + MAP_HEIGHT + MARGIN
    if np.ptp(preview.profile[:, 1]) > 1.0:
        _draw_profile(pen.group(MARGIN, bottom), preview, inside)
        bottom += PROFILE_HEIGHT + 8.0
    behind.box(0, 0, width, _draw_notes(pen, preview.notes, bottom + NOTE_SIZE, width, most_height), PANEL, 14)


def _draw_notes(pen: Pen, notes: Sequence[str], y: float, width: float, most_height: float) -> float:
    """As many as fit. Returns where the panel round them ends."""
    for index, note in enumerate(notes):
        label = pen.text(note[:MOST_LETTERS], MARGIN, y, NOTE_SIZE, MUTED, weight="Medium", wrap=width - 2 * MARGIN)
        is_last = index == len(notes) - 1
        if index and y + label.size[1] + (0.0 if is_last else NOTE_SIZE + NOTE_GAP) > most_height:
            label.set(f"And {len(notes) - index} more, at the top of the file that an import saves.")
            return y + label.size[1]
        y += label.size[1] + NOTE_GAP
    return y


def _draw_map(pen: Pen, preview: Preview, width: float) -> None:
    """The whole ride, with the road over it."""
    everything = np.vstack([preview.ride, preview.road])
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = float(((width, MAP_HEIGHT) / (high - low + 1.0)).min())

    def on_the_card(xy: Array) -> Array:
        return np.asarray((xy - 0.5 * (low + high)) * (scale, -scale) + (0.5 * width, 0.5 * MAP_HEIGHT))

    road = on_the_card(preview.road)
    pen.line(on_the_card(preview.ride), 2.0, LEFT_OUT)
    pen.line(road, 3.0, ACCENT, preview.closed)
    pen.disc(road[0, 0], road[0, 1], 7.0, INK)
    pen.disc(road[0, 0], road[0, 1], 5.0, WHITE)


def _draw_profile(pen: Pen, preview: Preview, width: float) -> None:
    along, heights = preview.profile.T
    up = (heights - heights.min()) / max(float(np.ptp(heights)), LEVEL)
    line = np.column_stack([along / along[-1] * width, PROFILE_HEIGHT * (1.0 - up)])
    pen.line(line, 2.0, LEFT_OUT)
    if len(part := line[(along >= preview.part[0]) & (along <= preview.part[1])]) > 1:
        pen.line(part, 3.0, ACCENT)
