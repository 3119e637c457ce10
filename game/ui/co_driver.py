"""The next two pace notes."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil, copysign, floor, radians

import numpy as np

from models.tracks.pace_notes import PaceNote

from .canvas import Pen
from .dial import speed_in_units
from .palette import ACCENT, COOL, MUTED, WHITE, Rgba

WIDTH, HEIGHT, NEXT_HEIGHT = 290.0, 60.0, 26.0
WARNING, LEAST_WARNING = 4.5, 90.0  # s ahead that a note is called, and the least m
SOON_AFTER = 110.0  # m within which the note after it is called too
KEPT_FOR = 9.0  # m past its beginning


class CoDriver:
    """Hangs from the pen's origin."""

    def __init__(self, pen: Pen, notes: Sequence[PaceNote], lap: float, miles: bool) -> None:
        self._pen, self._notes, self._lap, self._miles = pen, notes, lap, miles
        self._ends = [note.distance + KEPT_FOR * (not note.speeds) for note in notes]
        self._shown: PaceNote | None = None

    def update(self, distance: float, speed: float, wanted: bool) -> None:
        distance = distance % self._lap if distance > 0.0 else distance
        index = bisect_right(self._ends, distance)
        note = self._notes[index] if wanted and index < len(self._notes) else None
        if note and note != self._shown and note.distance - distance > max(LEAST_WARNING, WARNING * speed):
            note = None
        if note != self._shown:
            self._shown = note
            self._pen.clear()
            if note:
                self._draw(note, self._notes[index + 1 : index + 2])
        if note:
            metres = note.distance - distance
            self._distance.set(f"{10 * ceil(metres / 10)}" if metres > 0.0 else "")
            if note.speeds:
                too_fast = len(note.speeds) > 1 and speed > note.speeds[1]
                self._detail.tint(ACCENT if too_fast or speed < note.speeds[0] else COOL)

    def _draw(self, note: PaceNote, later: Sequence[PaceNote]) -> None:
        pen, left = self._pen, -0.5 * WIDTH
        following = [each for each in later if each.distance - note.distance < SOON_AFTER]
        pen.plate(pen.box_outline(left, 0.0, WIDTH, HEIGHT + NEXT_HEIGHT * len(following)))
        colour, detail = ACCENT if note.caution else WHITE, self._speeds_text(note.speeds) or note.detail
        _draw_arrow(pen.group(left + 34, 0.5 * HEIGHT), note.angle, colour)
        pen.text(note.call, left + 66, 29 if detail else 38, 21, colour, weight="BlackItalic")
        self._detail = pen.text(detail, left + 66, 50, 17, WHITE if note.speeds else MUTED, fit=WIDTH - 115)
        self._distance = pen.text("", -left - 12, 50, 15, MUTED, "right")
        for each in following:
            pen.text(f"then {each.call}", left + 66, HEIGHT + 11, 15, ACCENT if each.caution else MUTED)

    def _speeds_text(self, speeds: tuple[float, ...]) -> str:
        if not speeds:
            return ""
        (least, units), (most, _) = (speed_in_units(speed, self._miles) for speed in (speeds[0], speeds[-1]))
        if len(speeds) == 1:
            return f"at least {5 * ceil(least / 5)} {units}"
        return f"{ceil(least)} to {floor(most)} {units}"


def _draw_arrow(pen: Pen, angle: float, colour: Rgba) -> None:
    """Up the screen, and then round by `angle` degrees to the left."""
    turned = radians(copysign(min(abs(angle), 180.0), angle)) * np.clip(np.linspace(-0.7, 1.2, 20), 0.0, 1.0)
    steps = -1j * np.exp(-1j * turned)  # y runs down the screen
    path = np.cumsum(steps) * (1.7 + abs(turned[-1]) * 0.45)
    head = path[-1] + steps[-1] * np.array([11.0, 9j - 1.0, -9j - 1.0])
    every = np.concatenate([path, head])
    middle = 0.5 * complex(every.real.min() + every.real.max(), every.imag.min() + every.imag.max())
    pen.line((path - middle).view(float).reshape(-1, 2), 6.0, colour)
    pen.shape((head - middle).view(float).reshape(-1, 2), colour)
