"""Reads lines from JSON: GeoJSON, wherever it stands in the file, and the answers of routers and of Overpass."""

from collections.abc import Iterator
from math import nan
from typing import Any

import msgspec
import numpy as np

from models.formats.files import FileError, as_text
from models.geometry.mesh import Array

from .polylines import decoded, encoded_line
from .survey import MAX_LINES, MAX_POINTS, Survey, survey_of, too_many_lines, too_many_points

MAX_CONTAINERS = 1_200_000  # lists and objects
MAX_VALUES = 4_000_000
MAX_ENCODED_CHARACTERS = 2_000_000  # in all the encoded lines together
MIN_RECORDING_POINTS = 20  # a shorter list of places is not taken for a recording
ALTERNATIVE_ROUTE_KEYS = ("routes", "paths")  # a router lists the route that it recommends first
# The keys that different programs give a place's latitude, longitude and height.
PLACE_KEYS = (
    ("lat", "lon", "ele"),
    ("lat", "lng", "alt"),
    ("latitude", "longitude", "altitude"),
)


class _JsonReader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[Array] = []
        self.titles: list[str] = []
        self.points = 0  # lone points, which are on no line
        self._encoded = 0  # characters
        self._nodes: dict[Any, dict[str, Any]] = {}  # of an Overpass answer, whose ways may name them by number

    def search(self, node: Any, title: str) -> None:
        if isinstance(node, list):
            self._search_list(node, title)
        elif isinstance(node, dict):
            self._search_object(node, _title_of(node) or title)

    def _search_list(self, members: list[Any], title: str, is_geometry: bool = False) -> None:
        objects = [member for member in members if isinstance(member, dict)]
        self._nodes |= {node.get("id"): node for node in objects if node.get("type") == "node"}
        keys = next((keys for keys in PLACE_KEYS if objects and objects[0].keys() >= set(keys[:2])), None)
        # Places that have a type are a map's nodes, or the stops that a router was asked for.
        if keys and "type" not in objects[0] and (is_geometry or len(objects) >= MIN_RECORDING_POINTS):
            latitude, longitude, height = keys
            self._add([[place.get(longitude), place.get(latitude), place.get(height)] for place in objects], title)
        else:
            for member in members:
                self.search(member, title)

    def _search_object(self, node: dict[str, Any], title: str) -> None:
        kind = str(node.get("type")).lower()
        if "coordinates" in node and kind.endswith("point"):
            self.points += 1
        elif "coordinates" in node:
            for line in _lines_of(kind, node["coordinates"]):
                self._add(line, title)
        elif isinstance(node.get("geometry"), list):
            self._search_list(node["geometry"], title, is_geometry=True)
        elif isinstance(node.get("geometry"), dict):
            # Its other members are not searched, since a route's steps repeat its line.
            self.search(node["geometry"], title)
        elif text := encoded_line(node):
            self._encoded += len(text)
            if self._encoded > MAX_ENCODED_CHARACTERS:
                raise too_many_points(self.name)
            self._keep(decoded(node), title)
        elif kind == "way" and isinstance(node.get("nodes"), list):
            nodes = filter(None, map(self._nodes.get, node["nodes"]))
            self._add([[place.get("lon"), place.get("lat")] for place in nodes], title)
        else:
            if "legs" in node:
                node.pop("overview_polyline", None)  # This is Google's rough copy of the legs.
            for key, value in node.items():
                self.search(value[:1] if key in ALTERNATIVE_ROUTE_KEYS and isinstance(value, list) else value, title)

    def _add(self, positions: list[list[Any]], title: str) -> None:
        """GeoJSON's positions are longitude, latitude and perhaps more. Any may be null, or a number as text."""
        if len(positions) > MAX_POINTS:
            raise too_many_points(self.name)
        numbers = (
            nan if value is None else float(value)
            for position in positions
            for value in (position[1], position[0], position[2] if len(position) > 2 else None)
        )
        self._keep(np.fromiter(numbers, float).reshape(-1, 3), title)

    def _keep(self, places: Array, title: str) -> None:
        if len(self.lines) >= MAX_LINES:
            raise too_many_lines(self.name)
        self.lines.append(places)
        self.titles.append(title)


def read_geojson(name: str, content: bytes) -> Survey:
    """Raises FileError."""
    text = as_text(name, content).text
    if text.count("[") + text.count("{") > MAX_CONTAINERS or text.count(",") > MAX_VALUES:
        raise too_many_points(name)
    reader = _JsonReader(name)
    try:
        reader.search(msgspec.json.Decoder(float_hook=_number).decode(text), "")
    except FileError:
        raise
    except RecursionError as error:
        raise FileError(f"{name}: nested too deeply") from error
    except msgspec.DecodeError as error:
        raise FileError(f"{name}: not GeoJSON that can be read ({str(error)[:150]})") from error
    except (TypeError, ValueError, LookupError, OverflowError) as error:
        raise FileError(f"{name}: not GeoJSON that can be read (a position is not a list of numbers)") from error
    if not any(map(len, reader.lines)):
        raise FileError(f"{name}: there is no LineString or Polygon in it. Export the route as GPX or as GeoJSON")
    notes = [f"Its lone points ({reader.points}) are not part of the road."] if reader.points else []
    return survey_of(name, reader.lines, reader.titles, notes)


def _number(text: str) -> float:
    """Other threads get a turn only while Python code runs. Without this, a large file would freeze the window."""
    return float(text)


def _title_of(node: dict[str, Any]) -> str:
    about = node.get("properties") or node.get("tags")
    if not isinstance(about, dict):
        return ""
    return next((str(value) for key, value in about.items() if key.lower() == "name" and value), "")


def _lines_of(kind: str, coordinates: Any) -> Iterator[Any]:
    """The lines in a geometry. A polygon gives its outline, without its holes."""
    if kind == "linestring":
        yield coordinates
    elif kind == "multilinestring":
        yield from coordinates
    elif kind == "polygon":
        yield from coordinates[:1]
    elif kind == "multipolygon":
        for rings in coordinates:
            yield from rings[:1]
