"""Files at the stated limits, each of the shape that costs its reader or the tidying most."""

import json
import struct
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from models.formats.files import MAX_BYTES as MAX_TOML_BYTES
from models.geometry.mesh import Array
from models.imports.fit import MAX_WORK
from models.imports.importer import MAX_BYTES
from models.imports.survey import MAX_LINES, MAX_POINTS
from models.imports.xml_reader import MAX_ELEMENTS
from models.tracks.schema import MAX_POINTS as MAX_TRACK_POINTS

ROOM = 1000  # bytes left for what stands round the points
WATCH_POINT = (
    '<trkpt lat="{0:.7f}" lon="{1:.7f}"><ele>{2:.1f}</ele><time>2026-05-01T10:00:00Z</time><extensions>'
    "<ns3:TrackPointExtension><ns3:hr>140</ns3:hr><ns3:cad>85</ns3:cad></ns3:TrackPointExtension></extensions></trkpt>"
)
TCX_POINT = (
    "<Trackpoint><Position><LatitudeDegrees>{0:.6f}</LatitudeDegrees><LongitudeDegrees>{1:.6f}</LongitudeDegrees>"
    "</Position><AltitudeMeters>{2:.1f}</AltitudeMeters></Trackpoint>"
)


def on_earth(xyz: Array) -> list[list[float]]:
    return list(np.column_stack([45 + xyz[:, 1] / 111_130, 7 + xyz[:, 0] / 78_850, 600 + xyz[:, 2]]).tolist())


def tour(count: int = MAX_POINTS) -> list[list[float]]:
    """A noisy, winding, hilly ride with a point every 5 m."""
    along = 5.0 * np.arange(count)
    heading = 1.1 * np.sin(along / 310) + 0.9 * np.sin(along / 23) + along / 200_000
    xyz = np.column_stack([*(5.0 * np.cumsum(way(heading)) for way in (np.sin, np.cos)), 90 * np.sin(along / 1500)])
    return on_earth(xyz + np.random.default_rng(0).normal(0.0, 0.8, xyz.shape))


def laps(count: int = MAX_POINTS) -> list[list[float]]:
    """Round and round a running track."""
    turn = np.arange(count) * 0.08
    xyz = np.column_stack([78 * np.cos(turn), 48 * np.sin(turn), 0 * turn])
    return on_earth(xyz + np.random.default_rng(0).normal(0.0, 1.5, xyz.shape))


def scribble(metres: float, count: int = MAX_POINTS) -> list[list[float]]:
    """All over a field that many metres across, as in a game of football or a day's orienteering."""
    steps = 5.0 * np.exp(1j * np.cumsum(np.random.default_rng(0).normal(0.0, 0.25, count)))
    folded = [np.abs(np.cumsum(axis) % (2 * metres) - metres) for axis in (steps.real, steps.imag)]
    return on_earth(np.column_stack([*folded, np.zeros(count)]))


def town(count: int = MAX_POINTS) -> list[list[float]]:
    """A courier's day in a hilly town, for ever crossing and rejoining the streets already ridden."""
    headings = np.cumprod(np.random.default_rng(0).choice(np.array([1, 1, 1j, -1j]), count // 30)).repeat(30)
    places = 5.0 * np.cumsum(headings)
    xyz = np.column_stack([places.real, places.imag, 30 * np.sin(places.real / 200) * np.cos(places.imag / 300)])
    return on_earth(xyz + np.random.default_rng(0).normal(0.0, 1.0, xyz.shape))


def filled(before: str, points: Iterable[str], after: str, limit: int = MAX_BYTES) -> bytes:
    """With as many of the points as fit."""
    kept, room, elements = [], limit - ROOM, MAX_ELEMENTS - ROOM
    for point in points:
        room, elements = room - len(point), elements - point.count("<") + point.count("</")
        if room < 0 or elements < 0:
            break
        kept.append(point)
    return (before + "".join(kept) + after).encode()


def gpx(places: list[list[float]], point: str = '<trkpt lat="{0:.6f}" lon="{1:.6f}"/>') -> bytes:
    return filled("<gpx><trk><trkseg>", (point.format(*place) for place in places), "</trkseg></trk></gpx>")


def kml() -> bytes:
    points = ("{1:.6f},{0:.6f},{2:.1f} ".format(*place) for place in tour())
    return filled("<kml><LineString><coordinates>", points, "</coordinates></LineString></kml>")


def fit() -> bytes:
    body = struct.pack("<BxBHB", 0x40, 0, 20, 4) + bytes([0, 4, 0x85, 3, 1, 2, 1, 4, 0x85, 2, 2, 0x84])
    body += b"".join(
        struct.pack("<xiBiH", round(north * 2**31 / 180), 140, round(east * 2**31 / 180), round(5 * (height + 500)))
        for north, east, height in tour(MAX_WORK // 5)
    )
    return struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + b"\0\0"


def geojson(lines: int) -> bytes:
    """In so many lines, which are out of order."""
    places = [[round(east, 6), round(north, 6), round(height, 1)] for north, east, height in tour(MAX_POINTS - lines)]
    size = len(places) // lines
    ways = [places[start * size : (start + 1) * size + 1] for start in np.random.default_rng(0).permutation(lines)]
    return json.dumps({"type": "MultiLineString", "coordinates": ways}).encode()


def ring(count: int) -> list[list[float]]:
    turn = np.linspace(0.0, 2.0 * np.pi, count, endpoint=False)
    radius = 4000 + 100 * np.sin(30 * turn)
    return list(np.column_stack([radius * np.cos(turn), radius * np.sin(turn)]).tolist())


def survey(count: int) -> bytes:
    return filled("x_m,y_m,w_tr_right_m,w_tr_left_m\n", (f"{x:.3f},{y:.3f},5.5,5.5\n" for x, y in ring(count)), "")


def toml() -> bytes:
    settings = 'z = 1.5, width = 11.5, bank = 1.5, surface = "gravel", left = "rail", right = "wall", verge = 4.5'
    points = (f"  {{ x = {x:.3f}, y = {y:.3f}, {settings}, raised = false }},\n" for x, y in ring(MAX_TRACK_POINTS))
    return filled('name = "Ring"\npoints = [\n', points, "]\n", MAX_TOML_BYTES)


FILES: dict[str, Callable[[], bytes]] = {
    "watch.gpx": lambda: gpx(tour(), WATCH_POINT),
    "bare points.gpx": lambda: gpx(tour()),
    "points and heights.gpx": lambda: gpx(tour(), '<trkpt lat="{0:.5f}" lon="{1:.5f}"><ele>{2:.0f}</ele></trkpt>'),
    "running track.gpx": lambda: gpx(laps()),
    "football.gpx": lambda: gpx(scribble(100.0)),
    "orienteering.gpx": lambda: gpx(scribble(900.0)),
    "courier.gpx": lambda: gpx(town(), '<trkpt lat="{0:.5f}" lon="{1:.5f}"><ele>{2:.0f}</ele></trkpt>'),
    "tour.tcx": lambda: filled("<Activity>", (TCX_POINT.format(*place) for place in tour()), "</Activity>"),
    "tour.kml": kml,
    "tour.kmz": kml,
    "tour.fit": fit,
    "one line.geojson": lambda: geojson(1),
    "many lines.geojson": lambda: geojson(MAX_LINES),
    "logger.csv": lambda: filled("lat,lon,alt\n", ("{:.7f},{:.7f},{:.1f}\n".format(*place) for place in tour()), ""),
    "lettered logger.csv": lambda: filled(
        "LATITUDE N/S,LONGITUDE E/W,HEIGHT\n", ("{:.7f}S,{:.7f}W,{:.1f} m\n".format(*place) for place in tour()), ""
    ),
    "dense survey.csv": lambda: survey(MAX_POINTS),
    "survey.csv": lambda: survey(MAX_TRACK_POINTS),
    "every setting.toml": toml,
}


def write_limit_file(folder: Path, name: str) -> Path:
    path, content = folder / name, FILES[name]()
    if path.suffix == ".kmz":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("doc.kml", content)
    else:
        path.write_bytes(content)
    return path
