"""The middles of a run of streets, joined into one line."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from models.formats.files import FileError
from models.geometry.mesh import Array
from models.towns.graph import Leg, StreetGraph
from models.towns.route_path import MAX_EXTENSION, MAX_LENGTH, RoutePath
from models.towns.street import Street

MIN_LAP = 200.0  # m
MIN_SPRINT = 100.0  # m
ROUNDING = 0.2  # m by which a path's distances may be out


class StreetLine:
    """A closed one wraps round. An open one stops at its ends."""

    def __init__(self, graph: StreetGraph, legs: Sequence[Leg], closed: bool) -> None:
        self.legs = legs
        self.closed = closed
        self.streets = [graph.streets[leg.street] for leg in legs]
        self._points = np.concatenate([graph.points(legs[0])[:1], *(graph.points(leg)[1:] for leg in legs)])
        steps = np.sqrt((np.diff(self._points[:, :2], axis=0) ** 2).sum(axis=1))
        self._distances = np.concatenate([[0.0], np.cumsum(steps)])
        self.length = float(self._distances[-1])
        self.leg_ends = self._distances[np.cumsum([len(street.points) - 1 for street in self.streets])]
        """m to the end of each leg."""

    def at(self, distances: Array) -> Array:
        """(x, y, z) for each distance."""
        wrapped = self._wrapped(distances)
        return np.stack([np.interp(wrapped, self._distances, column) for column in self._points.T], axis=-1)

    def leg_numbers(self, distances: Array) -> Array:
        return np.asarray(np.searchsorted(self.leg_ends[:-1], self._wrapped(distances)))

    def each(self, distances: Array, value: Callable[[Street], Any]) -> Array:
        """That value of the street at each distance."""
        return np.asarray(np.array([value(street) for street in self.streets])[self.leg_numbers(distances)])

    def _wrapped(self, distances: Array) -> Array:
        return distances % self.length if self.closed else distances


def leg_numbers(legs: Sequence[Leg]) -> tuple[int, ...]:
    """As a RoutePath holds them."""
    return tuple(leg.street + 1 if leg.forward else -leg.street - 1 for leg in legs)


def line_of(graph: StreetGraph, path: RoutePath) -> StreetLine:
    """Raises FileError if the path does not fit these streets."""
    legs = [Leg(abs(number) - 1, number > 0) for number in path.legs]
    if not all(0 <= leg.street < len(graph.streets) for leg in legs):
        raise FileError("the route takes streets that this town does not have")
    following = [*legs[1:], legs[0]] if path.closed else legs[1:]
    if any(after not in graph.onward(before) for before, after in zip(legs, following, strict=False)):
        raise FileError("the route's streets do not join up in this town")
    if sum(graph.lengths[leg.street] for leg in legs[1:-1]) > MAX_LENGTH + 2.0 * MAX_EXTENSION:
        raise FileError(f"the route is longer than the limit of {MAX_LENGTH / 1000:g} km")
    line = StreetLine(graph, legs, path.closed)
    first, last = extent(line, path)
    if not path.closed and (first < -ROUNDING or last > line.length + ROUNDING):
        raise FileError("the route's start or finish is beyond its streets")
    if race_length(line, path) < (MIN_LAP if path.closed else MIN_SPRINT) - ROUNDING:
        raise FileError("the route is too short to race")
    return line


def race_length(line: StreetLine, path: RoutePath) -> float:
    return line.length if path.finish is None else path.finish - path.start


def extent(line: StreetLine, path: RoutePath) -> tuple[float, float]:
    """The distances at which its road begins and ends."""
    if path.finish is None:
        return 0.0, line.length
    return path.start - path.lead_in, path.finish + path.run_out
