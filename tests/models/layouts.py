"""Centre-line tables with the awkward features of real circuits."""

import numpy as np

from models.formats.files import Source
from models.tracks.circuit import Circuit


def imported(points, half_width=6.0):
    """The circuit made from a table that samples the polygon `points` every 5 m."""
    corners = np.array([*points, points[0]], float)
    known = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))])
    x, y = (np.interp(np.arange(0, known[-1] - 2, 5.0), known, column) for column in corners.T)
    rows = "".join(f"{a:.3f},{b:.3f},{half_width},{half_width}\n" for a, b in zip(x, y, strict=True))
    return Circuit(Source("survey.csv", "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows))


def figure_of_eight(height):
    angle = np.linspace(0, 2 * np.pi, 200, endpoint=False) + 0.8
    return np.column_stack([420 * np.sin(angle), height * np.sin(2 * angle)]).tolist()


def long_wiggle():
    angle = np.linspace(0, 2 * np.pi, 900, endpoint=False)
    radius = 760 + 190 * np.sin(7 * angle) + 60 * np.sin(19 * angle)
    return np.column_stack([1.3 * radius * np.cos(angle), 0.7 * radius * np.sin(angle)]).tolist()


AWKWARD = {
    "crossing": lambda: imported(figure_of_eight(170)),
    "shallow crossing": lambda: imported(figure_of_eight(55)),
    "straights side by side": lambda: imported(
        [
            (0, 0),
            (300, 0),
            (330, -20),
            (360, 7),
            (330, 34),
            (300, 14),
            (-200, 14),
            (-230, 34),
            (-260, 7),
            (-230, -20),
            (-200, 0),
        ],
        7.5,
    ),
    "square corners and a narrow hairpin": lambda: imported(
        [(0, 0), (300, 0), (300, 18), (120, 18), (120, 150), (-150, 150), (-150, 0)], 4.0
    ),
    "wide and sharp": lambda: imported(
        [(0, 0), (400, 0), (150, 130), (170, 170), (130, 190), (-200, 200), (-200, 0)], 12.0
    ),
    "over seven kilometres": lambda: imported(long_wiggle()),
}
