"""Reads an activity or a course from Garmin's Training Center XML."""

from functools import partial
from math import nan

from .survey import Survey, survey_of
from .xml_reader import Line, XmlReader, number

# The order of a place's numbers.
NORTH = 0
EAST = 1
HEIGHT = 2


class _TcxReader(XmlReader):
    """An activity's laps follow one another in time, so they make one line."""

    kind = "TCX"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.lines: list[Line] = []
        self._place = [nan] * 3
        self.openers |= {
            "activity": lambda _: self.new_line(self.lines),
            "course": lambda _: self.new_line(self.lines),
            "trackpoint": self._begin_point,
        }
        self.closers |= {
            "latitudedegrees": partial(self._set, NORTH),
            "longitudedegrees": partial(self._set, EAST),
            "altitudemeters": partial(self._set, HEIGHT),
            "trackpoint": self._end_point,
            "name": self._name,
        }

    def _begin_point(self, _: object) -> None:
        self._place = [nan] * 3

    def _set(self, index: int, text: str) -> None:
        self._place[index] = number(text)

    def _end_point(self, _: str) -> None:
        if not self.lines:
            self.new_line(self.lines)
        self.add(self.lines[-1], *self._place)

    def _name(self, text: str) -> None:
        if self.path[-1] == "course":
            self.lines[-1].title = text


def read_tcx(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    reader = _TcxReader(name)
    reader.parse(content)
    lines = reader.lines
    return survey_of(name, [line.places() for line in lines], [line.title for line in lines], reader.notes)
