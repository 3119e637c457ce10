"""Streams an XML file past a reader, which keeps only the lines in it."""

from array import array
from collections.abc import Callable
from math import nan
from xml.parsers import expat

import numpy as np

from models.formats.files import FileError
from models.geometry.mesh import Array

from .survey import MAX_LINES, MAX_POINTS, too_many_lines, too_many_points

MAX_DEPTH = 64  # elements inside each other
MAX_ELEMENTS = 1_300_000  # 40 MB from a watch has about 1,100,000
MAX_NAMES = 10_000  # different names of elements
CHUNK_BYTES = 1 << 20  # parsed at a time

Attributes = dict[str, str]
Opener = Callable[[Attributes], None]
Closer = Callable[[str], None]


class Line:
    """The places of one line, collected as they are read."""

    def __init__(self, title: str = "") -> None:
        self.title = title
        self.numbers = array("d")  # degrees north, degrees east and m of height, place after place

    def places(self) -> Array:
        return np.array(self.numbers).reshape(-1, 3)


class XmlReader:
    """A subclass names the elements that it wants, in lower case and with no prefix.

    Those in `openers` are given their attributes, and those in `closers` their text. Both may raise ValueError.
    """

    kind = "XML"

    def __init__(self, name: str) -> None:
        self.name = name
        self.openers: dict[str, Opener] = {}
        self.closers: dict[str, Closer] = {}
        self.path = [""]  # the elements round the one at hand, the innermost last
        self.notes: list[str] = []
        self._lines = 0

    def new_line(self, lines: list[Line]) -> None:
        self._lines += 1
        if self._lines > MAX_LINES:
            raise too_many_lines(self.name)
        lines.append(Line())

    def add(self, line: Line, north: float, east: float, height: float = nan) -> None:
        if len(line.numbers) >= 3 * MAX_POINTS:
            raise too_many_points(self.name)
        line.numbers.extend((north, east, height))

    def parse(self, content: bytes) -> None:
        """The parser takes the encoding from the file. Raises FileError."""
        if content.count(b"<") - content.count(b"</") > MAX_ELEMENTS:
            raise FileError(f"{self.name}: more than the limit of {MAX_ELEMENTS:,} XML elements")
        parser = self._parser()
        content = content.lstrip()  # Strava puts spaces before the declaration.
        try:
            for start in range(0, len(content), CHUNK_BYTES):
                parser.Parse(content[start : start + CHUNK_BYTES])
            if self._lines and len(self.path) > 1:
                self.notes.append("The file is cut short. What there is of it is used.")
            else:
                parser.Parse(b"", True)
        except FileError:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:
            where = "" if isinstance(error, expat.ExpatError) else f": line {parser.CurrentLineNumber}"
            raise FileError(f"{self.name}: not {self.kind} that can be read ({str(error)[:150]}{where})") from error

    def _parser(self) -> expat.XMLParserType:
        # `start` and `end` run for every tag in the file, so they use local names, which are quicker than attributes.
        path, openers, closers = self.path, self.openers, self.closers
        plain_names: dict[str, str] = {}
        text: list[str] = []

        def start(tag: str, attributes: Attributes) -> None:
            if tag not in plain_names:
                if len(plain_names) > MAX_NAMES:
                    raise ValueError("it has too many kinds of element")
                plain_names[tag] = tag.rpartition(":")[2].lower()
            if len(path) > MAX_DEPTH:
                raise FileError(f"{self.name}: nested too deeply")
            if (name := plain_names[tag]) in openers:
                openers[name](attributes)
            path.append(name)
            text.clear()

        def end(_tag: str) -> None:
            if (name := path.pop()) in closers:
                closers[name]("".join(text))
                text.clear()

        def refuse_declarations(*_: object) -> None:
            raise FileError(f"{self.name}: it defines XML entities or attributes, which no {self.kind} file needs")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.EndElementHandler = end
        parser.CharacterDataHandler = text.append
        parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declarations
        return parser


def number(text: str) -> float:
    """NaN for an empty element. Apps in some languages write a decimal comma. Raises ValueError."""
    try:
        return float(text)
    except ValueError:
        return nan if text.strip() in ("", "null") else float(text.replace(",", "."))
