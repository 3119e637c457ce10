"""Which of OpenStreetMap's things a town is built from, and whether each is a line, an area or a spot."""

from ..map import Tags

LINE_KEYS = frozenset({"highway", "railway", "waterway", "barrier", "aeroway"})
LINE_TAGS = frozenset(
    {("natural", kind) for kind in ("tree_row", "cliff")}
    | {("man_made", kind) for kind in ("pier", "breakwater", "groyne", "embankment", "dyke", "quay")}
)
AREA_KEYS = frozenset(
    {"building", "building:part", "landuse", "leisure", "natural", "water", "amenity", "man_made", "area:highway"}
)
AREA_TAGS = frozenset(
    {("place", "square"), ("railway", "platform"), ("aeroway", "apron")}
    | {("waterway", kind) for kind in ("riverbank", "dock")}
)
# These are lines, or only give a name to a whole region.
NOT_AREA_NATURALS = (
    "coastline", "tree_row", "cliff", "ridge", "bay", "strait", "peninsula", "cape", "valley", "mountain_range",
)  # fmt: skip
SPOT_KEYS = frozenset(
    {"highway", "railway", "natural", "amenity", "shop", "place", "barrier", "traffic_sign", "traffic_calming"}
    | {"man_made", "tourism", "historic", "leisure", "emergency", "advertising", "power"}
)
COASTLINE = ("natural", "coastline")

# The streets by which a town's centre, and whether there is a town at all, are judged.
STREET_KINDS = frozenset(
    {"motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential", "living_street"}
    | {"service", "pedestrian", "road", "track", "raceway"}
)


def is_street(tags: Tags) -> bool:
    return tags.get("highway", "").removesuffix("_link") in STREET_KINDS


def is_line(tags: Tags, closed: bool) -> bool:
    """A fenced park is both a line and an area."""
    if closed and (tags.get("area") == "yes" or not AREA_TAGS.isdisjoint(tags.items())):
        return "barrier" in tags and "highway" not in tags
    return not (LINE_KEYS.isdisjoint(tags) and LINE_TAGS.isdisjoint(tags.items()))


def is_area(tags: Tags, multipolygon: bool = False) -> bool:
    """For a closed way, or a multipolygon."""
    if tags.get("area") == "no" or tags.get("natural") in NOT_AREA_NATURALS:
        return False
    if (multipolygon or tags.get("area") == "yes") and not LINE_KEYS.isdisjoint(tags):
        return True
    return not (AREA_KEYS.isdisjoint(tags) and AREA_TAGS.isdisjoint(tags.items()))
