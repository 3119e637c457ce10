"""Reads a drawn path or a recorded track from KML, as Google Earth and My Maps save it."""

import re
from math import nan

from models.formats.files import FileError

from .survey import Survey, survey_of
from .xml_reader import Line, XmlReader, number

# Longitude, latitude and perhaps a height. The standard has no spaces round the commas, but people's files do.
COORDINATE = re.compile(r"(?<![^\s,])([^\s,]++)\s*+,\s*+([^\s,]++)(?:\s*+,\s*+([^\s,]++))?")


class _KmlReader(XmlReader):
    kind = "KML"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.paths: list[Line] = []
        self.outlines: list[Line] = []
        self.tracks: list[Line] = []
        self.title = ""
        self._placemark = ""  # the name of the one being read
        self.has_link = False
        self.openers |= {"placemark": self._begin_placemark, "track": self._begin_track, "networklink": self._link}
        self.closers |= {"name": self._name, "coordinates": self._coordinates, "coord": self._fix}

    def _begin_placemark(self, _: object) -> None:
        self._placemark = ""

    def _begin_track(self, _: object) -> None:
        """The tracks of a MultiTrack follow one another in time, so they make one line."""
        if not (self.path[-1] == "multitrack" and self.tracks and self.tracks[-1].title == self._placemark):
            self.new_line(self.tracks)
            self.tracks[-1].title = self._placemark

    def _link(self, _: object) -> None:
        self.has_link = True

    def _name(self, text: str) -> None:
        if self.path[-1] == "placemark":
            self._placemark = text.strip()
        elif self.path[-1] in ("document", "folder"):
            self.title = self.title or text.strip()

    def _coordinates(self, text: str) -> None:
        if self.path[-1] == "linestring":
            lines = self.paths
        elif self.path[-1] == "linearring" and self.path[-2] != "innerboundaryis":
            lines = self.outlines
        else:
            return
        self.new_line(lines)
        lines[-1].title = self._placemark
        for place in COORDINATE.finditer(text):
            east, north, height = place.groups()
            self.add(lines[-1], float(north), float(east), float(height) if height else nan)

    def _fix(self, text: str) -> None:
        if self.path[-1] == "track" and len(parts := text.replace(",", " ").split(maxsplit=3)) >= 2:
            self.add(self.tracks[-1], number(parts[1]), number(parts[0]), number(parts[2]) if parts[2:] else nan)


def read_kml(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    reader = _KmlReader(name)
    reader.parse(content)
    lines = [line for line in (*reader.tracks, *reader.paths) if line.numbers] or reader.outlines
    if not lines and reader.has_link:
        raise FileError(f"{name}: it is only a link to a map on the web. Export it again, with the map's data in it")
    if not lines:
        raise FileError(f"{name}: there is no path or track in it")
    titles = [line.title or reader.title for line in lines]
    return survey_of(name, [line.places() for line in lines], titles, reader.notes)
