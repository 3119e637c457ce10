"""The rows of the editor's panel: every setting of the track format, with the choices to step through."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather
from models.tracks.schema import EdgeName, LandmarkName, PropName, RoadSurface, StuntName, ThemeName
from models.tracks.stunts import DEFAULT_SIZES

from .draft import Draft, Part
from .pieces import CORKSCREW, GAP, JUMP, LOOP, WALL_RIDE, Piece

OFF_ON = (False, True)
WIDTHS = (*range(6, 21), *range(22, 41, 2))  # m
VERGES = (1.5, *range(2, 11), *range(12, 21, 2))  # m
RADII = (*range(10, 60, 5), *range(60, 150, 10), *range(150, 500, 50), *range(500, 2001, 250))  # m
HEADINGS = range(-180, 181, 15)  # degrees
EDGES = get_args(EdgeName)
SURFACES = get_args(RoadSurface)


class SettingField(NamedTuple):
    label: str
    key: str
    options: Sequence[Any]  # empty for text
    about: str
    unit: str = ""
    unset: str = "usual"  # shown when the value is None

    @property
    def wraps(self) -> bool:
        """Whether stepping past the last choice returns to the first. Numbers stop at their ends instead."""
        return isinstance(self.options[-1], bool | str)

    def value(self, draft: Draft) -> Any:
        return getattr(draft.selected_items[-1] if draft.selected else draft.settings, self.key)

    def is_mixed(self, draft: Draft) -> bool:
        return len({getattr(item, self.key) for item in draft.selected_items}) > 1

    def text(self, draft: Draft) -> str:
        # Stepping raises each point from its own height, so heights that differ are not shown as mixed.
        if self.key != "z" and self.is_mixed(draft):
            return "mixed"
        value = self.value(draft)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None and self.key == "size" and (stunt := draft.selected_items[-1].stunt):
            value = DEFAULT_SIZES[stunt]
        if value is None:
            return self.unset
        return value if isinstance(value, str) else f"{value:g}{self.unit}"


DEGREES = "\N{DEGREE SIGN}"
TRACK_FIELDS = (
    SettingField("Name", "name", (), "Click it, type, and press Enter."),
    SettingField("About", "description", (), "A line for the menu. Click it, type, and press Enter."),
    SettingField("Theme", "theme", get_args(ThemeName), "The land, the light and the scenery."),
    SettingField(
        "Time", "time", (None, *get_args(TimeOfDay)), "The menus and --time can change it.", unset="the theme's"
    ),
    SettingField("Weather", "weather", get_args(Weather), "Rain takes a fifth of the grip."),
    SettingField("Circuit", "closed", OFF_ON, "Laps, or else one run from the first point to the last."),
    SettingField("Width", "width", WIDTHS, "Wherever a point gives no other.", " m"),
    SettingField("Surface", "surface", SURFACES, "Wherever a point gives no other."),
    SettingField("Edges", "edges", EDGES, "A fence scatters. With none, the land can be driven on."),
    SettingField("Verge", "verge", VERGES, "From the road to its barrier.", " m"),
    SettingField("On pillars", "raised", OFF_ON, "A deck that the land does not rise to."),
)
ITEM_FIELDS: dict[Part, Sequence[SettingField]] = {
    "points": (
        SettingField("Height", "z", (0,), "Or drag the point in the profile below.", " m"),
        SettingField(
            "Radius", "radius", (None, *RADII), "An arc between two straights, if there is room.", " m", "smooth"
        ),
        SettingField("Width", "width", (None, *WIDTHS), "At this point.", " m"),
        SettingField(
            "Banking", "bank", (*range(-30, 30, 2), *range(30, 91, 5)), "Past 30, it is a wall ride.", DEGREES
        ),
        SettingField("Surface", "surface", (None, *SURFACES), "As far as the next point."),
        SettingField("Edges", "edges", (None, *EDGES), "As far as the next point."),
        SettingField("Left edge", "left", (None, *EDGES), "As far as the next point."),
        SettingField("Right edge", "right", (None, *EDGES), "As far as the next point."),
        SettingField("Verge", "verge", (None, *VERGES), "As far as the next point.", " m"),
        SettingField("On pillars", "raised", (None, *OFF_ON), "As far as the next point."),
        SettingField("Tunnel", "tunnel", OFF_ON, "As far as the next point."),
        SettingField("Gravel trap", "trap", OFF_ON, "Outside this corner."),
        SettingField("Jump", "jump", [step / 4 for step in range(11)], "A kicker. Leave a straight after it.", " m"),
        SettingField("Boost pad", "boost", OFF_ON, "It speeds a car up."),
        SettingField("Checkpoint", "checkpoint", OFF_ON, "A reset comes back here."),
        SettingField(
            "Stunt", "stunt", (None, *get_args(StuntName)), "The road is straightened to fit it.", unset="none"
        ),
        SettingField(
            "Stunt size", "size", (None, *range(8, 20), *range(20, 61, 2)), "A radius, or a gap's length.", " m"
        ),
        SettingField("Stunt winds", "turn", ("left", "right"), "For a loop or a corkscrew."),
    ),
    "props": (
        SettingField("Kind", "kind", get_args(PropName), "Several in one place make a stack."),
        SettingField("Turned", "heading", HEADINGS, "To the left.", DEGREES),
    ),
    "landmarks": (
        SettingField("Kind", "kind", get_args(LandmarkName), "It is solid wherever a car can reach it."),
        SettingField("Turned", "heading", HEADINGS, "To the left.", DEGREES),
    ),
}
CHIEF_KEYS = {
    LOOP: ("size", "turn"),
    CORKSCREW: ("size", "turn"),
    GAP: ("size",),
    JUMP: ("jump",),
    WALL_RIDE: ("bank",),
}


def fields_of(draft: Draft) -> Sequence[SettingField]:
    return ITEM_FIELDS[draft.part] if draft.selected else TRACK_FIELDS


def chief_first(fields: Sequence[SettingField], piece: Piece | None) -> list[SettingField]:
    """The fields, starting with those that shape the selected piece."""
    chief = CHIEF_KEYS.get(piece, ()) if piece else ()
    return sorted(fields, key=lambda field: field.key not in chief)
