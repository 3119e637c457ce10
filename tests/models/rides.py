"""Made-up rides, and the files that apps and watches would write of them."""

import json

import numpy as np

from models.catalogue import load_track
from models.geometry import curves

METRES_PER_DEGREE = 111_230.0  # of latitude, at 50 degrees north


def blob(laps=1.0, step=6.0):
    """A lap of 2.6 km over a hill."""
    turn = np.arange(0, laps * 2 * np.pi, step / 400)
    radius = 380 + 70 * np.sin(3 * turn)
    return np.column_stack([radius * np.cos(turn), radius * np.sin(turn), 200 + 25 * np.sin(turn)])


def ride(metres, step=8.0):
    along = np.arange(0, metres, step)
    return np.column_stack([along, 60 * np.sin(along / 170), 500 + 0.04 * along])


def on_earth(line):
    return [(50 + y / METRES_PER_DEGREE, 6 + x / 71_696.0, z) for x, y, z in line.tolist()]


def gpx(line):
    points = "".join(f'<trkpt lat="{lat}" lon="{lon}"><ele>{z}</ele></trkpt>' for lat, lon, z in on_earth(line))
    return f'<gpx version="1.1"><wpt lat="51" lon="7"/><trk><name>Ride</name><trkseg>{points}</trkseg></trk></gpx>'


def geojson(line):
    return json.dumps({"type": "LineString", "coordinates": [(lon, lat, z) for lat, lon, z in on_earth(line)]})


def logger(line):
    rows = "".join(f"{index},{lat},{lon},{z}\n" for index, (lat, lon, z) in enumerate(on_earth(line)))
    return "Session,Tuesday\n" * 9 + "Time,Latitude,Longitude,Altitude\ns,deg,deg,m\n,gps,gps,gps\n" + rows


def edges(line):
    half = np.pad(curves.tangents(line[:, :2])[:, ::-1] * (-5, 5), ((0, 0), (0, 1)))
    header = ",".join(f"{side}_bound_{axis}" for side in ("right", "left") for axis in "xyz")
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in np.hstack([line - half, line + half]))


WRITERS = {
    "a.gpx": gpx,
    "a.geojson": geojson,
    "logger.csv": logger,
    "edges.csv": edges,
}


def imported(folder, line, name="a.gpx"):
    return loaded(folder, name, WRITERS[name](line))


def loaded(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_track(str(folder / name))


def furthest_from(built, line):
    """m, once the two are laid over each other: an import keeps no place on Earth."""
    road, dense = built.road.centre[built.road.timed, :2], curves.evenly(line[:, :2], 3000, built.closed)
    road = road + 0.5 * (dense.min(0) + dense.max(0) - road.min(0) - road.max(0))
    return np.linalg.norm(road[::5, None] - dense, axis=2).min(axis=1).max()
