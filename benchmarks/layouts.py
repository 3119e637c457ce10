"""Long roads to measure with."""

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


def ride_file(folder: Path, kilometres: float) -> str:
    """Writes a cyclist's GPX of an open, hilly road, with a noisy point every 6 m, and returns its path."""
    along = np.arange(0.0, 1000.0 * kilometres, 6.0)
    heading = 1.1 * np.sin(along / 310.0) + 0.5 * np.sin(along / 83.0)
    places = np.column_stack(
        [*(6.0 * np.cumsum(way(heading)) for way in (np.sin, np.cos)), 90.0 * np.sin(along / 1500.0)]
    )
    places += np.random.default_rng(0).normal(0.0, 0.8, places.shape)
    points = (
        f'<trkpt lat="{45 + north / 111_130:.7f}" lon="{7 + east / 78_850:.7f}"><ele>{600 + up:.1f}</ele>'
        "<time>2026-05-01T10:00:00Z</time></trkpt>"
        for north, east, up in places.tolist()
    )
    path = folder / f"ride of {kilometres} km.gpx"
    path.write_text(f'<gpx version="1.1"><trk><trkseg>{"".join(points)}</trkseg></trk></gpx>', "utf-8")
    return str(path)
