"""The next two pace notes."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil, copysign, floor, radians

import numpy as np

from models.tracks.pace_notes import PaceNote

from .canvas import Pen
from .dial import speed_in_units
from .palette import ACCENT, COOL, MUTED, WHITE, Rgba

WIDTH = 290.0  # canvas units
HEIGHT = 60.0  # canvas units
NEXT_NOTE_HEIGHT = 26.0  # canvas units
# A note appears this long before the car reaches it.
CALL_AHEAD_SECONDS = 4.5  # s
MIN_CALL_DISTANCE = 90.0  # m
# The next note is shown too if it follows the current one within this distance.
NEXT_NOTE_DISTANCE = 110.0  # m
# A note stays on screen this far past its place, unless it gives the speeds for a stunt.
LINGER_DISTANCE = 9.0  # m


class CoDriver:
    """A panel of pace notes. The middle of its top edge is at the pen's origin."""

    def __init__(self, pen: Pen, notes: Sequence[PaceNote], lap_length: float, miles: bool) -> None:
        self._pen = pen
        self._notes = notes
        self._lap_length = lap_length
        self._miles = miles
        self._expiry_distances = [note.distance if note.speeds else note.distance + LINGER_DISTANCE for note in notes]
        self._shown: PaceNote | None = None

    def update(self, distance: float, speed: float, wanted: bool) -> None:
        if distance > 0.0:
            distance %= self._lap_length
        index = bisect_right(self._expiry_distances, distance)
        note = self._notes[index] if wanted and index < len(self._notes) else None
        if (
            note
            and note != self._shown
            and note.distance - distance > max(MIN_CALL_DISTANCE, CALL_AHEAD_SECONDS * speed)
        ):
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
        pen = self._pen
        left = -0.5 * WIDTH
        following = [each for each in later if each.distance - note.distance < NEXT_NOTE_DISTANCE]
        pen.plate(pen.box_outline(left, 0.0, WIDTH, HEIGHT + NEXT_NOTE_HEIGHT * len(following)))
        colour = ACCENT if note.caution else WHITE
        detail = self._speeds_text(note.speeds) or note.detail
        _draw_arrow(pen.group(left + 34, 0.5 * HEIGHT), note.angle, colour)
        pen.text(note.call, left + 66, 29 if detail else 38, 21, colour, weight="BlackItalic")
        self._detail = pen.text(detail, left + 66, 50, 17, WHITE if note.speeds else MUTED, fit=WIDTH - 115)
        self._distance = pen.text("", -left - 12, 50, 15, MUTED, "right")
        for each in following:
            pen.text(f"then {each.call}", left + 66, HEIGHT + 11, 15, ACCENT if each.caution else MUTED)

    def _speeds_text(self, speeds: tuple[float, ...]) -> str:
        if not speeds:
            return ""
        (slowest, units), (fastest, _) = (speed_in_units(speed, self._miles) for speed in (speeds[0], speeds[-1]))
        if len(speeds) == 1:
            return f"at least {5 * ceil(slowest / 5)} {units}"
        return f"{ceil(slowest)} to {floor(fastest)} {units}"


def _draw_arrow(pen: Pen, angle: float, colour: Rgba) -> None:
    """Draw an arrow that starts up the screen and then turns left by `angle` degrees."""
    turned = radians(copysign(min(abs(angle), 180.0), angle)) * np.clip(np.linspace(-0.7, 1.2, 20), 0.0, 1.0)
    # Points are complex numbers, x + iy, with y running down the screen.
    steps = -1j * np.exp(-1j * turned)
    path = np.cumsum(steps) * (1.7 + abs(turned[-1]) * 0.45)
    head = path[-1] + steps[-1] * np.array([11.0, 9j - 1.0, -9j - 1.0])
    points = np.concatenate([path, head])
    middle = 0.5 * complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max())
    pen.line((path - middle).view(float).reshape(-1, 2), 6.0, colour)
    pen.shape((head - middle).view(float).reshape(-1, 2), colour)
