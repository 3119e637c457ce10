"""Strokes as an unsteady hand makes them."""

import numpy as np

from game.editor.model.draft import Draft
from game.editor.model.road_path import RoadPath
from models.catalogue import find_road
from models.geometry import curves
from models.tracks.schema import ControlPoint, TrackFile


def draft_of(name):
    return Draft.of(find_road(name)[1])


def shaky(places, reach, seed=0):
    """A curve through the places that wanders and jitters, and whose ends are off by up to half of `reach`."""
    rng = np.random.default_rng(seed)
    line = curves.blur(curves.evenly(np.array(places, float), 120, closed=False), 4.0, closed=False)
    wander = curves.blur(rng.normal(0.0, 0.7 * reach, line.shape), 5.0)
    return line + wander.clip(-0.3 * reach, 0.3 * reach) + rng.normal(0.0, 0.05 * reach, line.shape)


def detour(draft, start, end, metres):
    """Places that leave the road `start` m along it, swing `metres` to the left, and rejoin it at `end`."""
    road = RoadPath(draft)
    along = np.linspace(start, end, 30)
    left = road.at(end)[:2] - road.at(start)[:2]
    left = left[::-1] * (-1, 1) / np.hypot(*left)
    return road.at(along)[:, :2] + np.outer(metres * np.sin(np.linspace(0.0, np.pi, 30)), left)


def onward(draft, along, metres, turn):
    """Places that set off from the road along it (against it, if `metres` is negative) and turn `turn` radians left."""
    road = RoadPath(draft)
    steps = complex(*road.direction(along)) * np.exp(1j * np.linspace(0.0, turn, 30)) * metres / 30
    places = complex(*road.at(along)[:2]) + np.cumsum(steps) - steps[0]
    return np.column_stack([places.real, places.imag])


def drawn(*places, **settings):
    """An open road through the places, which are x and y, or x, y and z."""
    points = tuple(ControlPoint(*map(float, place)) for place in places)
    return Draft.of(TrackFile(name="Drawn", points=points, **{"closed": False} | settings))


def strays(draft, other, start, end):
    """The farthest that the road of `draft`, from `start` to `end` m along it, is from the road of `other`."""
    road = RoadPath(other)
    return max(road.nearest(place[:2])[1] for place in RoadPath(draft).at(np.linspace(start, end, 40)))


def stunts(draft):
    return [point for point in draft.file.points if point.stunt]


def is_short(draft):
    """Whether no coordinate is finer than a tenth of a metre."""
    return np.array_equal(draft.places, draft.places.round(1))
