"""The smooth surface that all the streets lie on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each, pairs_within
from models.towns.street import HEADROOM

from .levels import natural_levels, with_clearance
from .overlaps import Overlaps, Pairs
from .plate import clearances, fit_plate
from .samples import Samples

MIN_CLEARANCE = HEADROOM + 0.4  # m from one street's surface to that of another over it
# A crossing is given up if keeping it clear makes any street this near it steeper, or more twisted, than these.
TWIST_REACH = 25.0  # m
MAX_SLOPE = 0.36
MAX_TWIST = 0.2  # change of slope between two samples that overlap
BLEND_RADIUS = 3.0  # m over which one sample's plane gives way to the next one's
SEARCH_RADIUS = 16.0  # m; beyond the pavement of the widest street
PLACES_AT_ONCE = 30_000  # bounds the memory that a search takes


@dataclass(frozen=True)
class StreetSurface:
    samples: Samples
    overlaps: Overlaps
    heights: Array  # for each sample
    slopes: Array  # (n, 2)

    @cached_property
    def covers(self) -> Array:
        """For each sample. Where streets overlap, the widest one's goes on through, so a track ends at the roadside."""
        samples = self.samples
        rows = np.arange(len(samples))
        owner, other, _ = self.overlaps.joined.graph.neighbours(rows)
        is_wider = samples.half_width[other] > samples.half_width[owner]
        owner, other = owner[is_wider], other[is_wider]
        widest = least_in_each(owner, -samples.half_width[other])
        rows[owner[widest]] = other[widest]
        return np.asarray(samples.surface[rows])

    def nearest(self, xy: Array, rows: Array) -> tuple[Array, Array]:
        """For each place: which of those samples has the nearest edge, and its distance, which may be infinite."""
        nearest = np.zeros(len(xy), int)
        gaps = np.full(len(xy), np.inf)
        for start in range(0, len(xy), PLACES_AT_ONCE):
            place, row, distance = pairs_within(
                xy[start : start + PLACES_AT_ONCE], self.samples.xy[rows], SEARCH_RADIUS
            )
            place, row = place + start, rows[row]
            gap = distance - self.samples.half_width[row]
            np.minimum.at(gaps, place, gap)
            is_least = gap == gaps[place]
            nearest[place[is_least]] = row[is_least]
        return nearest, gaps

    def height_beside(self, xy: Array, rows: Array) -> Array:
        """At each place, on the surface that its sample belongs to. Streets at other heights have no say in it."""
        place, row, _ = self.overlaps.joined.graph.neighbours(rows)
        place, row = np.concatenate([np.arange(len(xy)), place]), np.concatenate([rows, row])
        east, north = (xy[place, axis] - self.samples.xy[row, axis] for axis in (0, 1))
        squared = east * east + north * north
        weight = np.exp((squared[place] - squared) / (2.0 * BLEND_RADIUS**2))
        plane = self.heights[row] + self.slopes[row, 0] * east + self.slopes[row, 1] * north
        return np.asarray(np.bincount(place, weight * plane, len(xy)) / np.bincount(place, weight, len(xy)))

    def height_on(self, xy: Array, rows: Array) -> Array:
        """At places that are on or just beside the streets of those samples."""
        return self.height_beside(xy, self.nearest(xy, rows)[0])


def fit_surface(samples: Samples, overlaps: Overlaps, land: Array, under_water: Array) -> StreetSurface:
    """`land` and `under_water` have a row for each sample. A crossing that is left with no headroom is made level."""
    while True:
        levels = with_clearance(natural_levels(samples, overlaps.joined, land, under_water), samples, overlaps)
        heights, slopes = fit_plate(samples, overlaps, levels)
        cramped = clearances(samples, overlaps.stacked, heights, slopes) < MIN_CLEARANCE
        twisted = samples.xy[_twisted(overlaps.joined, slopes)]
        cramped[pairs_within(samples.xy[overlaps.stacked.first], twisted, TWIST_REACH)[0]] = True
        if not cramped.any():
            return StreetSurface(samples, overlaps, heights, slopes)
        overlaps = overlaps.levelled(overlaps.stacked_crossing[cramped])


def _twisted(joined: Pairs, slopes: Array) -> Array:
    change = np.hypot(*(slopes[joined.first] - slopes[joined.second]).T)
    return np.union1d(np.flatnonzero(np.hypot(*slopes.T) > MAX_SLOPE), joined.first[change > MAX_TWIST])
