"""What covers the ground between the streets."""

from typing import NamedTuple

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.towns.ground import Cover
from models.towns.map import Tags, TownMap, Way

from .land import blurred
from .outlines import strips
from .style import PARKING_WAYS

MIN_AREA = 40.0  # m²
MIN_WATER_AREA = 120.0  # m²; a car would only get stuck in anything smaller
STRAIGHTNESS = 0.6  # m that an area's edge may stray from the map's
DENSITY_CELL = 24.0  # m
DENSITY_BLUR = 2.0  # cells
BUILT_UP_SHARE = 0.3  # of the ground under roofs, from which gardens and open land are paved
QUAY_REACH = 110.0  # m from a pier, within which land that the map leaves blank is paved
QUAY_BUILT_SHARE = 0.005  # of the ground under roofs; with less, the pier is a jetty in the country
WATERWAY_WIDTHS = {"river": 14.0, "canal": 10.0}  # m
FOOT_STREET_WIDTH = 7.0  # m
PIER_WIDTH = 3.0  # m
PARKING_WAY_WIDTH = 4.0  # m

# The first of these keys that an area has with a listed value decides its cover.
COVERS: dict[str, dict[Cover, tuple[str, ...]]] = {
    "natural": {
        Cover.WATER: ("water",),
        Cover.WOOD: ("wood", "scrub"),
        Cover.SAND: ("beach", "sand", "shingle"),
        Cover.ROCK: ("bare_rock", "scree"),
        Cover.GRASS: ("grassland", "heath", "wetland"),
    },
    "waterway": {Cover.WATER: ("riverbank", "dock")},
    "highway": {Cover.SQUARE: ("pedestrian", "footway", "platform"), Cover.PARKING: ("service", "services")},
    "place": {Cover.SQUARE: ("square",)},
    "man_made": {Cover.SQUARE: ("pier", "breakwater", "quay")},
    "amenity": {Cover.PARKING: ("parking", "fuel", "bus_station"), Cover.SQUARE: ("marketplace",)},
    "leisure": {
        Cover.PARK: ("park", "garden", "golf_course", "dog_park", "common"),
        Cover.PITCH: ("pitch", "track"),
        Cover.SAND: ("playground",),
    },
    "landuse": {
        Cover.WATER: ("reservoir", "basin"),
        Cover.WOOD: ("forest",),
        Cover.FIELD: ("farmland", "orchard", "vineyard", "allotments"),
        Cover.PARK: ("grass", "recreation_ground", "village_green", "cemetery", "flowerbed"),
        Cover.GRASS: ("meadow", "greenfield"),
        Cover.GARDEN: ("residential",),
        Cover.YARD: ("industrial", "commercial", "retail", "port", "garages", "farmyard", "construction"),
        Cover.BALLAST: ("railway",),
        Cover.ROCK: ("quarry",),
    },
}
_COVER_OF_TAG = {
    (key, value): cover for key, covers in COVERS.items() for cover, values in covers.items() for value in values
}


class Patch(NamedTuple):
    polygon: shapely.Geometry
    cover: Cover
    is_pier: bool = False


class LandUse:
    def __init__(self, town_map: TownMap, reach: float) -> None:
        """It covers the square that goes `reach` m from the origin."""
        patches = []
        for tags, polygon in town_map.areas:
            cover = _cover_of(tags)
            if cover is not None and polygon.area > (MIN_WATER_AREA if cover == Cover.WATER else MIN_AREA):
                patches.append(Patch(polygon, cover, "man_made" in tags))
        wide_ways = [(way, *found) for way in town_map.ways if (found := _strip_of(way))]
        polygons = strips([way.points for way, _, _ in wide_ways], [0.5 * width for _, _, width in wide_ways])
        for polygon, (way, cover, _) in zip(polygons, wide_ways, strict=True):
            patches.append(Patch(polygon, cover, "man_made" in way.tags))
        # Each covers those before it: small things lie within large ones, water within land, and piers within water.
        patches.sort(key=lambda patch: (patch.is_pier, patch.cover == Cover.WATER, -shapely.area(patch.polygon)))
        self.polygons = shapely.simplify(np.array([patch.polygon for patch in patches], object), STRAIGHTNESS)
        self._covers = np.array([*(patch.cover for patch in patches), Cover.GRASS])
        self._water = shapely.union_all(self.polygons[self._covers[:-1] == Cover.WATER])
        shapely.prepare(self._water)
        self._reach = reach
        self._built_share = _built_share(town_map, reach)
        self._piers = self.polygons[np.array([patch.is_pier for patch in patches], bool)]

    def is_water(self, xy: Array) -> Array:
        wet = np.asarray(shapely.contains_xy(self._water, xy))
        wet[wet] = self.covers_at(xy[wet]) == Cover.WATER
        return wet

    def covers_at(self, xy: Array) -> Array:
        places = shapely.STRtree(np.asarray(shapely.points(xy)))
        patch, place = places.query(self.polygons, "contains")
        uppermost = np.full(len(xy), -1)
        np.maximum.at(uppermost, place, patch)
        covers = self._covers[uppermost]
        column, row = ((xy + self._reach) // DENSITY_CELL).astype(int).clip(0, len(self._built_share) - 1).T
        built_up = self._built_share[row, column] > BUILT_UP_SHARE
        on_a_quay = np.zeros(len(xy), bool)
        on_a_quay[places.query(self._piers, "dwithin", QUAY_REACH)[1]] = True
        on_a_quay &= self._built_share[row, column] > QUAY_BUILT_SHARE
        is_paved = (uppermost < 0) & (built_up | on_a_quay) | (covers == Cover.GARDEN) & built_up
        return np.where(is_paved, Cover.YARD, covers)


def _is_out_of_sight(tags: Tags) -> bool:
    is_below = tags.get("layer", "").startswith("-") and "waterway" not in tags and "natural" not in tags
    hidden = tags.get("tunnel", "no") != "no" or "underground" in (tags.get("location"), tags.get("parking"))
    return is_below or hidden or tags.get("bridge", "no") != "no"


def _cover_of(tags: Tags) -> Cover | None:
    if "building" in tags or _is_out_of_sight(tags):
        return None
    return next((_COVER_OF_TAG[key, tags[key]] for key in COVERS if (key, tags.get(key)) in _COVER_OF_TAG), None)


def _strip_of(way: Way) -> tuple[Cover, float] | None:
    """The cover and the width of a way that is no street, but is wide enough to count."""
    tags = way.tags
    if _is_out_of_sight(tags) or tags.get("area") == "yes":
        return None
    if width := WATERWAY_WIDTHS.get(tags.get("waterway", "")):
        return Cover.WATER, width
    if tags.get("highway") == "pedestrian":
        return Cover.SQUARE, FOOT_STREET_WIDTH
    if tags.get("man_made") == "pier":
        return Cover.SQUARE, PIER_WIDTH
    return (Cover.PARKING, PARKING_WAY_WIDTH) if "highway" in tags and tags.get("service") in PARKING_WAYS else None


def _built_share(town_map: TownMap, reach: float) -> Array:
    """On a grid, the share of the ground nearby that is under roofs."""
    buildings = np.array([area.polygon for area in town_map.areas if "building" in area.tags], object)
    x, y = shapely.get_coordinates(shapely.centroid(buildings)).T
    lines = np.arange(-reach, reach + 1.0, DENSITY_CELL)
    roofs, _, _ = np.histogram2d(y, x, (lines, lines), weights=shapely.area(buildings))
    return blurred(roofs / DENSITY_CELL**2, DENSITY_BLUR)
