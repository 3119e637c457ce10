"""A long circuit to measure with."""

from pathlib import Path

import numpy as np

from models.geometry import curves


def ring_file(folder: Path, kilometres: float) -> str:
    """Writes a winding centre-line table with a point every 5 m, and returns its path."""
    angle = np.linspace(0, 2 * np.pi, round(kilometres * 200), endpoint=False)
    lobes = round(kilometres)
    radius = 1 + (1.5 * np.sin(lobes * angle) + 0.45 * np.sin((3 * lobes - 2) * angle)) / lobes
    points = np.column_stack([1.3 * radius * np.cos(angle), 0.7 * radius * np.sin(angle)])
    points *= 1000 * kilometres / curves.chords(points).sum()
    path = folder / f"ring of {kilometres} km.csv"
    table = np.column_stack([points, np.full(points.shape, 6.0)])
    np.savetxt(path, table, "%.3f", ",", header="x_m,y_m,w_tr_right_m,w_tr_left_m")
    return str(path)
