"""Track files: the TOML schema, and writing one."""

from collections.abc import Sequence
from functools import cache
from math import copysign
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec.structs import asdict, fields, replace

from models.formats.files import Table, Title, between, toml_value, without_minus_zero
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather

FORMAT = 3
PLAIN_FORMAT = 2  # that of a track with no `original`, which older versions of the game can then read
MAX_POINTS = 30_000
MAX_ITEMS = {"points": MAX_POINTS, "props": 2000, "landmarks": 500}  # items allowed in each of a file's lists
MAX_ORIGINAL_POINTS = 5000
MAX_TEXT_LENGTH = {"name": 40, "description": 200}  # characters
HEIGHT_RANGE = (-1000, 3000)  # m, the lowest and the highest that a point may be
MAX_COORDINATE = 15_000  # m; float32 still resolves a millimetre there
DEFAULT_WIDTH = 12.0  # m
DEFAULT_VERGE = 6.0  # m
MIN_WIDTH = 6.0  # m
MAX_WIDTH = 40.0  # m
FORMAT_1_POINT_FIELDS = 8  # how many of a ControlPoint's fields, from the first, format 1 has
# These settings of a TrackFile are part of its digest only where they differ from their defaults.
FORMAT_2_LAYOUT_FIELDS = ("closed", "reverse", "edges", "raised", "props", "landmarks", "weather")
ORIGINAL_COMMENT = "The scenery was laid out for this road. Delete it to lay the scenery out afresh."

Coordinate = Annotated[float, between(-MAX_COORDINATE, MAX_COORDINATE)]
Width = Annotated[float, between(MIN_WIDTH, MAX_WIDTH)]
Verge = Annotated[float, between(1.5, 20)]
RoadSurface = Literal["asphalt", "gravel", "snow"]
ThemeName = Literal["coast", "forest", "alpine", "canyon", "speedway", "harbour", "parkland"]
EdgeName = Literal["wall", "rail", "fence", "none"]
StuntName = Literal["loop", "corkscrew", "gap"]
PropName = Literal["cone", "bale", "board", "fence", "crate", "ball"]
LandmarkName = Literal[
    "grandstand", "bleachers", "hoarding", "tent", "camper", "flag", "balloon", "lighthouse", "turbine", "water tower",
    "house", "chalet", "block", "tower", "crane", "containers", "butte", "rock", "tree", "pine", "palm", "cactus",
]  # fmt: skip


class ControlPoint(Table, frozen=True):
    x: Coordinate
    y: Coordinate
    z: Annotated[float, between(*HEIGHT_RANGE)] = 0.0
    radius: Annotated[float, between(10, 2000)] | None = None  # rounds the corner with an arc
    width: Width | None = None
    bank: Annotated[float, between(-30, 90)] = 0.0  # degrees, into the corner
    surface: RoadSurface | None = None  # as far as the next point
    jump: Annotated[float, between(0, 2.5)] = 0.0  # m

    # Format 2 adds the remaining fields. This group applies from the point as far as the next one.
    edges: EdgeName | None = None
    left: EdgeName | None = None
    right: EdgeName | None = None
    verge: Verge | None = None
    raised: bool | None = None
    tunnel: bool = False
    # This group applies at the point itself.
    trap: bool = False  # a gravel trap outside the corner
    boost: bool = False
    checkpoint: bool = False
    stunt: StuntName | None = None
    size: Annotated[float, between(8, 60)] | None = None  # m: a loop's or a corkscrew's radius, or a gap's length
    turn: Literal["left", "right"] = "left"  # which way a loop or a corkscrew winds


class PlacedProp(Table, frozen=True):
    kind: PropName
    x: Coordinate
    y: Coordinate
    heading: Annotated[float, between(-360, 360)] = 0.0  # degrees left of +Y


class Landmark(Table, frozen=True):
    kind: LandmarkName
    x: Coordinate
    y: Coordinate
    heading: Annotated[float, between(-360, 360)] = 0.0  # degrees left of facing the road


Landmarks = Annotated[tuple[Landmark, ...], msgspec.Meta(max_length=MAX_ITEMS["landmarks"])]


class OriginalRoad(Table, frozen=True, kw_only=True):
    """The road for which a track's land and scenery were laid out. Its fields are as in a TrackFile."""

    width: Width = DEFAULT_WIDTH
    verge: Verge = DEFAULT_VERGE
    closed: bool = True
    reverse: bool = False
    edges: EdgeName = "wall"
    raised: bool = False
    points: Annotated[tuple[ControlPoint, ...], msgspec.Meta(max_length=MAX_ORIGINAL_POINTS)]
    landmarks: Landmarks = ()

    @classmethod
    def of(cls, file: "TrackFile") -> Self:
        return cls(**{name: getattr(file, name) for name in cls.__struct_fields__})

    def as_a_track(self) -> "TrackFile":
        return TrackFile(name="Original", **asdict(self))


class TrackFile(Table, frozen=True, kw_only=True):
    format: Annotated[int, between(1, FORMAT)] = PLAIN_FORMAT
    name: Title
    description: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_LENGTH["description"])] = ""
    theme: ThemeName = "parkland"
    weather: Weather = "dry"
    time: TimeOfDay | None = None  # None for the theme's own
    width: Width = DEFAULT_WIDTH
    verge: Verge = DEFAULT_VERGE  # m from the road's edge to the barrier
    surface: RoadSurface = "asphalt"
    closed: bool = True  # or else it runs from the first point to the last
    reverse: bool = False  # the same road, driven the other way
    edges: EdgeName = "wall"
    raised: bool = False  # a deck on pillars, which the land does not rise to
    points: Annotated[tuple[ControlPoint, ...], msgspec.Meta(max_length=MAX_POINTS)]
    props: Annotated[tuple[PlacedProp, ...], msgspec.Meta(max_length=MAX_ITEMS["props"])] = ()
    landmarks: Landmarks = ()
    original: OriginalRoad | None = None  # format 3; with None, the scenery is laid out for the road as it is

    @property
    def format_to_write(self) -> int:
        return FORMAT if self.original else PLAIN_FORMAT

    def layout(self) -> list[Any]:
        """The road and what is placed by it. The track's digest is made from this and the theme.

        Settings that format 2 added count only where they are used, so that older records keep their digests.
        """
        points = [
            dict(list(asdict(point).items())[:FORMAT_1_POINT_FIELDS]) | non_default_settings(point)
            for point in self.points
        ]
        added = {key: value for key, value in non_default_settings(self).items() if key in FORMAT_2_LAYOUT_FIELDS}
        points, added = without_minus_zero([points, added])
        for index in self.minus_zero_heights():
            points[index]["z"] = -0.0
        layout = [points, self.width, self.verge, self.surface]
        return [*layout, added] if added else layout

    def minus_zero_heights(self) -> list[int]:
        """The points whose `z = -0.0` is part of the layout, which is so only in format 1.

        About one seeded circuit in eleven has such a point, and its records are kept under a digest with that sign.
        """
        if self.format > 1:
            return []
        return [index for index, point in enumerate(self.points) if point.z == 0.0 and copysign(1.0, point.z) < 0.0]


def non_default_settings(table: Table) -> dict[str, Any]:
    """The table's fields that are not at their defaults."""
    return {name: value for name, default in _defaults(type(table)) if (value := getattr(table, name)) != default}


@cache
def _defaults(kind: type[Table]) -> list[tuple[str, Any]]:
    return [(field.name, field.default) for field in fields(kind)]


def toml_pairs(settings: dict[str, Any]) -> list[str]:
    return [f"{key} = {toml_value(value)}" for key, value in settings.items()]


def inline_table(table: Table, *more_pairs: str) -> str:
    return f"{{ {', '.join([*toml_pairs(non_default_settings(table)), *more_pairs])} }}"


def track_text(file: TrackFile, comments: tuple[str, ...] = ()) -> str:
    """TOML, as a person would write it."""
    heading = "".join(f"# {''.join(filter(str.isprintable, comment))}\n" for comment in comments)
    return heading + _text(replace(file, format=file.format_to_write))


def shared_track_text(file: TrackFile) -> str:
    """The track's text without its description or comments. It has the same digest as the original."""
    return _text(replace(file, description="", format=1 if file.minus_zero_heights() else file.format_to_write))


def original_text(original: OriginalRoad | None) -> str:
    """The table that ends a track's text, if it has one."""
    return f"\n[original]  # {ORIGINAL_COMMENT}\n{_table_text(non_default_settings(original))}" if original else ""


def _text(file: TrackFile) -> str:
    settings = {"format": file.format} | non_default_settings(replace(file, original=None))
    return _table_text(settings, file.minus_zero_heights()) + original_text(file.original)


def _table_text(settings: dict[str, Any], minus_zero_heights: Sequence[int] = ()) -> str:
    points = settings["points"]
    lists = {key: list(map(inline_table, settings.pop(key))) for key in MAX_ITEMS if key in settings}
    for index in minus_zero_heights:
        lists["points"][index] = inline_table(points[index], "z = -0.0")
    lines = toml_pairs(settings)
    for key, tables in lists.items():
        lines += ["", f"{key} = [", *(f"  {table}," for table in tables), "]"]
    return "\n".join(lines) + "\n"
