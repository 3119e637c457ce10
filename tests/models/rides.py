"""Made-up rides, and the files that apps and watches would write of them."""

import gzip
import io
import json
import struct
import zipfile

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


def tcx(line):
    points = "".join(
        f"<Trackpoint><Position><LatitudeDegrees>{lat}</LatitudeDegrees><LongitudeDegrees>{lon}</LongitudeDegrees>"
        f"</Position><AltitudeMeters>{z}</AltitudeMeters></Trackpoint><Trackpoint><Cadence>80</Cadence></Trackpoint>"
        for lat, lon, z in on_earth(line)
    )
    activity = f"<Activity><Lap><Track>{points}</Track></Lap><Creator><Name>A watch</Name></Creator></Activity>"
    return f'   <?xml version="1.0"?><TrainingCenterDatabase>{activity}</TrainingCenterDatabase>'


def kml(line):
    places = " ".join(f"{lon},{lat},{z}" for lat, lon, z in on_earth(line))
    pin = "<Placemark><name>Cafe</name><Point><coordinates>7,51,0</coordinates></Point></Placemark>"
    path = f"<Placemark><name>Ride</name><LineString><coordinates>{places}</coordinates></LineString></Placemark>"
    return f"<kml><Document>{pin}{path}</Document></kml>"


def kml_track(line):
    places = "".join(f"<gx:coord>{lon} {lat} {z}</gx:coord>" for lat, lon, z in on_earth(line))
    return f"<kml><Placemark><gx:MultiTrack><gx:Track>{places}</gx:Track></gx:MultiTrack></Placemark></kml>"


def fit(line, order="<"):
    """A course's name, then records of a time, a place, a heart rate and a height. The first has no fix."""

    def definition(local, number, fields):
        architecture = 1 if order == ">" else 0
        return struct.pack(f"{order}BxBHB", 0x40 | local, architecture, number, len(fields) // 3) + bytes(fields)

    body = definition(1, 31, [5, 8, 7]) + b"\x01Ride\0\0\0\0"
    body += definition(0, 20, [253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85, 3, 1, 2, 2, 2, 0x84])
    record = struct.Struct(f"{order}xIiiBH")
    body += record.pack(0, 2**31 - 1, 2**31 - 1, 90, 0xFFFF)
    body += b"".join(
        record.pack(second, round(lat * 2**31 / 180), round(lon * 2**31 / 180), 120, round(5 * (z + 500)))
        for second, (lat, lon, z) in enumerate(on_earth(line))
    )
    return struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + b"\0\0"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, inside in files.items():
            archive.writestr(zipfile.ZipInfo(name), inside, zipfile.ZIP_DEFLATED)
    return content.getvalue()


WRITERS = {
    "a.gpx": gpx,
    "a.geojson": geojson,
    "logger.csv": logger,
    "edges.csv": edges,
    "a.tcx": tcx,
    "a.kml": kml,
    "track.kml": kml_track,
}
PACKED = {
    "a.FIT": fit,
    "big-endian.fit": lambda line: fit(line, ">"),
    "a.kmz": lambda line: zipped({"doc.kml": kml(line), "files/pin.png": b""}),
    "garmin.zip": lambda line: zipped({"1_ACTIVITY.fit": fit(line), "__MACOSX/._1_ACTIVITY.fit": b"x"}),
    "strava.tcx.gz": lambda line: gzip.compress(tcx(line).encode(), mtime=0),
}


def imported(folder, line, name="a.gpx"):
    return loaded(folder, name, (WRITERS | PACKED)[name](line))


def loaded(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_track(str(folder / name))


def furthest_from(built, line):
    """The most metres that the road strays from the line. They are centred first, as an import keeps no position."""
    road = built.road.centre[built.road.timed, :2]
    dense = curves.evenly(line[:, :2], 3000, built.closed)
    road = road + 0.5 * (dense.min(0) + dense.max(0) - road.min(0) - road.max(0))
    return np.linalg.norm(road[::5, None] - dense, axis=2).min(axis=1).max()
