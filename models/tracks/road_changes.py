"""Compares a road with the one that its scenery was laid out for."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .road import Road

MAX_SHIFT = 15.0  # m; a road that has moved further counts as having moved this far
TOLERANCE = 0.3  # m by which the road or its barrier may move and still be the same
MIN_HEADING_COSINE = 0.99
DECK_CLEARANCE = 24.0  # m round a new bridge in which the road under it counts as changed
# Along a changed road, stations are numbered afresh from each line of this grid, so that an edit renumbers only a few.
RENUMBERING_GRID = 260.0  # m
RENUMBERING_OFFSET = 113.0  # m; it keeps the grid's lines off the round numbers that a straight may run along


class Stations(NamedTuple):
    """Where lamps, posts and boards may stand along a road. Each kind takes every so many numbers."""

    road: Road
    numbers: Array  # for each sample
    furnished: Array  # for each sample, whether anything stands there

    @classmethod
    def all_along(cls, road: Road) -> Self:
        return cls(road, np.arange(len(road)), np.ones(len(road), bool))


class RoadChanges:
    """An edit slides every sample along the road a little, so samples are matched by where they are."""

    def __init__(self, original: Road, road: Road) -> None:
        self.original = original
        self.road = road
        self._match, apart = curves.nearest(road.centre, original.centre, MAX_SHIFT)
        self.shift = np.where(road.bridge == original.bridge[self._match], np.minimum(apart, MAX_SHIFT), MAX_SHIFT)
        """For each sample, its distance from the original road. It is up to half a sample where nothing has moved."""

    @cached_property
    def changed(self) -> Array:
        """For each sample, whether the road there differs in a way that anything beside it would notice."""
        road, old = self.road, self.original.at_samples(self._match)
        apart = road.centre - old.centre
        along = (apart[:, :2] * old.ahead).sum(axis=1)
        climb = along * self.original.slope(self.original.centre[:, 2])[self._match]
        errors = [(apart[:, :2] * old.left).sum(axis=1), apart[:, 2] - climb, *(road.barrier - old.barrier)]
        differs = (np.abs(errors) > TOLERANCE).any(axis=0) | (self.shift > road.spacing)
        differs |= (road.left * old.left).sum(axis=1) < MIN_HEADING_COSINE
        differs |= (road.sides != old.sides).any(axis=0) | (road.tunnel != old.tunnel) | (road.stunt != old.stunt)
        # A sample or two differ wherever a setting begins, merely because the samples have slid.
        differs = curves.any_within(curves.lowest_within(differs, 1), 1)
        decks = road.centre[differs & road.bridge & ~road.raised]
        return np.asarray(differs | (curves.nearest(road.centre, decks, DECK_CLEARANCE)[1] < DECK_CLEARANCE))

    @cached_property
    def remaining(self) -> Array:
        """For each sample of the original, whether it is still there as it was."""
        match, apart = curves.nearest(self.original.centre, self.road.centre, MAX_SHIFT)
        return np.asarray((apart < self.road.spacing) & ~curves.any_within(self.changed, 1)[match])

    @property
    def stations(self) -> list[Stations]:
        """The original road's where that remains, and new ones elsewhere."""
        squares = np.floor((self.road.centre[:, :2] - RENUMBERING_OFFSET) / RENUMBERING_GRID)
        samples = np.arange(len(squares))
        restarts = np.flatnonzero((squares != curves.following(squares, -1)).any(axis=1))
        restarts = np.append(restarts[-1] - len(samples), restarts) if len(restarts) else samples[:1]
        numbers = samples - restarts[restarts.searchsorted(samples, side="right") - 1]
        kept = Stations.all_along(self.original)._replace(furnished=self.remaining)
        return [kept, Stations(self.road, numbers, self.changed)]
