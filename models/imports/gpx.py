"""Reads a ride, a run or a planned route from GPX."""

from functools import partial

from models.formats.files import FileError

from .survey import Survey, survey_of
from .xml_reader import Attributes, Line, XmlReader, number


class _GpxReader(XmlReader):
    """A track's segments follow one another in time, so they make one line."""

    kind = "GPX"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.tracks: list[Line] = []
        self.routes: list[Line] = []
        self.title = ""
        self.waypoints = 0
        self._lines_in = {"trk": self.tracks, "rte": self.routes, "trkpt": self.tracks, "rtept": self.routes}
        self.openers |= {
            "trk": lambda _: self.new_line(self.tracks),
            "rte": lambda _: self.new_line(self.routes),
            "trkpt": partial(self._point, self.tracks),
            "rtept": partial(self._point, self.routes),
            "rpt": partial(self._point, self.routes),  # Garmin's: the road from one route point to the next
            "wpt": self._waypoint,
        }
        self.closers |= {"ele": self._height, "name": self._name}

    def _point(self, lines: list[Line], attributes: Attributes) -> None:
        if "lat" not in attributes or "lon" not in attributes:
            raise ValueError("a point lacks its lat or its lon")
        if not lines:
            self.new_line(lines)
        self.add(lines[-1], number(attributes["lat"]), number(attributes["lon"]))

    def _waypoint(self, _: Attributes) -> None:
        self.waypoints += 1

    def _height(self, text: str) -> None:
        if self.path[-1] in ("trkpt", "rtept"):
            self._lines_in[self.path[-1]][-1].numbers[-1] = number(text)

    def _name(self, text: str) -> None:
        if self.path[-1] in ("trk", "rte"):
            self._lines_in[self.path[-1]][-1].title = text.strip()
        elif self.path[-1] in ("metadata", "gpx"):
            self.title = text


def read_gpx(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    reader = _GpxReader(name)
    reader.parse(content)
    tracks, routes = ([line for line in lines if len(line.numbers) > 3] for lines in (reader.tracks, reader.routes))
    if reader.waypoints and not (tracks or routes):
        raise FileError(f"{name}: it has only waypoints, and no track or route through them")
    if reader.waypoints:
        reader.notes.append(f"Its waypoints ({reader.waypoints}) are not part of the road.")
    if tracks and routes:
        reader.notes.append("It has both a track and a route. The track is used.")
    lines = tracks or routes
    titles = [line.title or reader.title for line in lines]
    return survey_of(name, [line.places() for line in lines], titles, reader.notes)
