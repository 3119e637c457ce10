"""Reads a line, or a polygon's outline, from GeoJSON."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from models.formats.files import FileError, Source

from .survey import Place, Survey, survey_of

Line = list[Annotated[list[float | None], msgspec.Meta(min_length=2)]]


def read_geojson(source: Source) -> Survey:
    """Raises FileError."""
    try:
        shapes = list(_shapes(msgspec.json.decode(source.text), ""))
        lines = [(_places(line), title) for shape, title in shapes for line in _lines(shape)]
    except RecursionError as error:
        raise FileError(f"{source.name}: nested too deeply") from error
    except msgspec.DecodeError as error:
        raise FileError(f"{source.name}: not GeoJSON that can be read ({str(error)[:150]})") from error
    if not lines:
        raise FileError(f"{source.name}: there is no LineString or Polygon in it")
    points = sum(str(shape.get("type")).endswith("Point") for shape, _ in shapes)
    notes = [f"Its lone points ({points}) are not part of the road."] * bool(points)
    return survey_of(source.name, [line for line, _ in lines], max(lines, key=lambda line: len(line[0]))[1], notes)


def _shapes(node: Any, title: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Each geometry, with the name of its feature."""
    if isinstance(node, list):
        for member in node:
            yield from _shapes(member, title)
    elif isinstance(node, dict):
        about = node.get("properties") if isinstance(node.get("properties"), dict) else {}
        title = next((str(value) for key, value in (about or {}).items() if key.lower() == "name" and value), title)
        if "coordinates" in node:
            yield node, title
        yield from _shapes(
            [node.get(key) for key in ("features", "geometry", "geometries") if key in node] or None, title
        )


def _lines(shape: dict[str, Any]) -> list[Line]:
    coordinates = shape["coordinates"]
    match str(shape.get("type")).lower():
        case "linestring":
            return [msgspec.convert(coordinates, Line, strict=False)]
        case "multilinestring":
            return msgspec.convert(coordinates, list[Line], strict=False)
        case "polygon":
            return msgspec.convert(coordinates, list[Line], strict=False)[:1]
        case "multipolygon":
            return [
                ring for rings in msgspec.convert(coordinates, list[list[Line]], strict=False) for ring in rings[:1]
            ]
    return []


def _places(line: Line) -> list[Place]:
    """Without those that lack a latitude or a longitude."""
    return [(y, x, next(iter(rest), None)) for x, y, *rest in line if x is not None and y is not None]
