"""A town's streets as arrays, with how each meets its junctions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from models.geometry.curves import cross
from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from ..map import Tags, TownMap
from ..street import POINT_SPACING, Street, StreetKind
from .lines import Lines

ARM_LENGTH = 8.0  # m from a junction, over which a street's direction is taken
STRAIGHT_ON_COSINE = -0.85  # of the angle between two arms that carry on from each other
CORNER_ROOM = 3.0  # m that a junction's rounded corners reach along a street
MAX_SETBACK = 30.0  # m


class Beside(NamedTuple):
    """A row for each pair of a place and a short length of street near it."""

    places: Array  # indices
    streets: Array  # indices
    along: Array  # m from the street's start
    left: Array  # m from its middle; negative on the right
    from_kerb: Array  # m; negative on the street
    heights: Array  # of the street there


class Survey:
    """An arm is one end of a street: arm 2n is the start of street n, and arm 2n + 1 is its end."""

    def __init__(self, streets: Sequence[Street]) -> None:
        self.streets = streets
        self.lines = Lines([street.points for street in streets])
        self.lengths = self.lines.lengths
        self.half_widths = np.array([0.5 * street.width for street in streets])
        self.pavements = np.array([street.pavement for street in streets])
        self.kinds = np.array([street.kind for street in streets], int)
        self.levels = np.array([street.level for street in streets], int)
        self.lanes = np.array([street.lanes for street in streets], int)
        self.surfaces = np.array([street.surface for street in streets], int)
        self.one_way = np.array([street.one_way for street in streets], bool)
        self.roundabout = np.array([street.roundabout for street in streets], bool)
        ends = [end for street in streets for end in (street.start, street.end)]
        self.junctions = np.unique(np.array(ends, int), return_inverse=True)[1]
        """For each arm."""
        self.arm_streets = np.arange(len(streets)).repeat(2)
        self.is_end = np.arange(len(ends)) % 2 == 1
        self.arm_points = self.lines.at(self.arm_streets, self.along_arm(np.arange(len(ends)), 0.0))
        self.setbacks = self._setbacks()
        """For each arm, the m from its junction at which it is clear of the other streets; 0 if there are none."""

    def along_arm(self, arms: Array, distances: Array | float) -> Array:
        """The distance from the street's start of a place that far from the arm's junction."""
        return np.where(self.is_end[arms], self.lengths[self.arm_streets[arms]] - distances, distances)

    def over_junction(self, values: Array, combine: np.ufunc, start: float) -> Array:
        """Combines a value for each arm over each junction, and gives each arm its junction's."""
        combined = np.full(len(values), start)
        combine.at(combined, self.junctions, values)
        return np.asarray(combined[self.junctions])

    def beside(self, places: Array, reach: float) -> Beside:
        """All streets whose kerb is within `reach` m of each (x, y)."""
        lines = self.lines
        firsts = np.flatnonzero(lines.owners[1:] == lines.owners[:-1])
        # Most streets are narrow, and need not be sought as far away as the widest.
        bands = np.ceil(self.half_widths[lines.owners[firsts]] / 2.0)
        found = [(np.zeros(0, int), np.zeros(0, int))]
        for band in np.unique(bands):
            members = firsts[bands == band]
            middles = 0.5 * (lines.points[members] + lines.points[members + 1])
            place, member, _ = pairs_within(places, middles, np.hypot(2.0 * band + reach, 0.6 * POINT_SPACING))
            found.append((place, members[member]))
        place, first = map(np.concatenate, zip(*found, strict=True))
        start, step = lines.points[first], lines.points[first + 1] - lines.points[first]
        offset = places[place, :2] - start[:, :2]
        length = np.hypot(step[:, 0], step[:, 1]) + 1e-9
        share = ((offset[:, 0] * step[:, 0] + offset[:, 1] * step[:, 1]) / length**2).clip(0.0, 1.0)
        street = lines.owners[first]
        from_kerb = np.hypot(*(offset - share[:, None] * step[:, :2]).T) - self.half_widths[street]
        along, heights = lines.distances[first] + share * length, start[:, 2] + share * step[:, 2]
        pairs = Beside(place, street, along, cross(step, offset) / length, from_kerb, heights)
        return Beside(*(values[from_kerb < reach] for values in pairs))

    def nearest(self, places: Array, reach: float, among: Array) -> Beside:
        """One row for each place that has a street within reach. `among` flags the streets that count."""
        pairs = self.beside(places, reach)
        rows = np.flatnonzero(among[pairs.streets])
        rows = rows[np.argsort(pairs.from_kerb[rows], kind="stable")]
        rows = rows[np.unique(pairs.places[rows], return_index=True)[1]]
        return Beside(*(values[rows] for values in pairs))

    def _setbacks(self) -> Array:
        arms = np.arange(len(self.arm_streets))
        outward = self.lines.at(self.arm_streets, self.along_arm(arms, ARM_LENGTH)) - self.arm_points
        outward = outward[:, :2] / (np.hypot(outward[:, :1], outward[:, 1:2]) + 1e-9)
        numbers = np.column_stack([self.junctions, np.zeros(len(arms))])
        ours, theirs, _ = pairs_within(numbers, numbers, 0.5)
        cosine, sine = (outward[ours] * outward[theirs]).sum(axis=1), np.abs(cross(outward[ours], outward[theirs]))
        our_street, their_street = self.arm_streets[ours], self.arm_streets[theirs]
        clear = (self.half_widths[their_street] + self.half_widths[our_street] * cosine.clip(0.0)) / sine.clip(0.1)
        # Only a street's own lines would run into a driveway's corners, so they stop no sooner than its sides.
        clear += np.where(self.kinds[their_street] < StreetKind.SERVICE, CORNER_ROOM, 0.0)
        crosses = (ours != theirs) & (cosine > STRAIGHT_ON_COSINE) & (np.bincount(ours)[ours] > 2)
        setbacks = np.zeros(len(arms))
        np.maximum.at(setbacks, ours[crosses], clear[crosses].clip(0.0, MAX_SETBACK))
        return setbacks


def spots_where(town_map: TownMap, wanted: Callable[[Tags], bool]) -> Array:
    """(n, 2) of the map's spots whose tags are wanted."""
    return np.reshape([(spot.x, spot.y) for spot in town_map.spots if wanted(spot.tags)], (-1, 2)).astype(float)


def ways_where(town_map: TownMap, wanted: Callable[[Tags], bool]) -> Lines:
    """Those of the map's ways that lie on the ground."""
    return Lines([way.points for way in town_map.ways if wanted(way.tags) and _is_on_the_ground(way.tags)])


def _is_on_the_ground(tags: Tags) -> bool:
    hidden = any(tags.get(key, "no") != "no" for key in ("tunnel", "bridge", "indoor"))
    return not hidden and tags.get("location") != "underground" and not tags.get("layer", "").startswith("-")
