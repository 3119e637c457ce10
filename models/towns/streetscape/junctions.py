"""Who must stop or give way where, and where people cross."""

from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within

from ..ground import Cover
from ..map import Tags, TownMap
from ..street import Level, StreetKind
from .survey import Survey, spots_where

SIGNAL_REACH = 22.0  # m from a mapped traffic light to a junction that it controls
STOP_REACH = 14.0  # m from a mapped stop sign to the line that it stands at
MIN_ARM_ROOM = 7.0  # m of street between its two junctions, for it to get a line
CROSSING_LENGTH = 3.0  # m along the street
MIN_CROSSING_SPACING = 9.0  # m
LINE_BEFORE_CROSSING = 1.5  # m
UNMARKED = ("no", "unmarked", "informal")


class Crossings(NamedTuple):
    streets: Array
    along: Array  # m from the street's start to its middle


class Approaches(NamedTuple):
    """A row for each arm on which traffic that nears the junction is controlled."""

    arms: Array
    streets: Array
    along: Array  # m from the street's start to its line
    forwards: Array  # 1 where that traffic goes the street's own way, or else -1
    has_lights: Array
    gives_way: Array
    stops: Array  # at a stop sign


def _is_marked_crossing(tags: Tags) -> bool:
    is_crossing = tags.get("highway") == "crossing" or (tags.get("highway") == "traffic_signals" and "crossing" in tags)
    return is_crossing and tags.get("crossing") not in UNMARKED and tags.get("crossing:markings") != "no"


def find_crossings(town_map: TownMap, survey: Survey) -> Crossings:
    """The mapped ones, each moved clear of any junction. A map with none gets them where its main streets meet."""
    paved = (
        (survey.surfaces != Cover.GRAVEL) & (survey.levels != Level.TUNNEL) & (survey.kinds <= StreetKind.RESIDENTIAL)
    )
    mapped = survey.nearest(spots_where(town_map, _is_marked_crossing), 0.0, paved)
    streets, along = mapped.streets, mapped.along
    if not len(streets):
        is_main = (paved & (survey.kinds <= StreetKind.SECONDARY) & (survey.pavements > 0.0))[survey.arm_streets]
        is_main &= ~survey.roundabout[survey.arm_streets]
        arms = np.flatnonzero(is_main & (survey.over_junction(is_main, np.add, 0) > 2))
        streets, along = survey.arm_streets[arms], survey.along_arm(arms, 0.0)
    first = survey.setbacks[2 * streets] + 0.5 * CROSSING_LENGTH
    last = survey.lengths[streets] - survey.setbacks[2 * streets + 1] - 0.5 * CROSSING_LENGTH
    streets, along = streets[first <= last], np.clip(along, first, last)[first <= last]
    places = survey.lines.at(streets, along)
    ours, theirs, apart = pairs_within(places, places, MIN_CROSSING_SPACING)
    repeats = (ours > theirs) & ((streets[ours] == streets[theirs]) | (apart < CROSSING_LENGTH + 1.0))
    return Crossings(np.delete(streets, ours[repeats]), np.delete(along, ours[repeats]))


def find_approaches(town_map: TownMap, survey: Survey, crossings: Crossings) -> Approaches:
    streets = survey.arm_streets
    kinds, circling = survey.kinds[streets], survey.roundabout[streets]
    is_street = kinds <= StreetKind.RESIDENTIAL
    at_a_roundabout = survey.over_junction(circling, np.add, 0) > 0
    gives_way = np.where(at_a_roundabout, ~circling, kinds > survey.over_junction(kinds, np.minimum, len(StreetKind)))

    lights = spots_where(town_map, lambda tags: tags.get("highway") == "traffic_signals")
    has_lights = np.zeros(len(streets), bool)
    has_lights[pairs_within(survey.arm_points, lights, SIGNAL_REACH)[0]] = True
    has_lights &= ~at_a_roundabout

    # The line is drawn before any crossing that is at the junction.
    distances = survey.setbacks + 0.3
    for end, from_junction in enumerate((crossings.along, survey.lengths[crossings.streets] - crossings.along)):
        arms = 2 * crossings.streets + end
        close = from_junction < survey.setbacks[arms] + 2.0 * CROSSING_LENGTH
        np.maximum.at(distances, arms[close], from_junction[close] + 0.5 * CROSSING_LENGTH + LINE_BEFORE_CROSSING)

    room = survey.lengths[streets] - distances - survey.setbacks[np.arange(len(streets)) ^ 1]
    arms = np.flatnonzero(
        (gives_way | has_lights)
        & is_street
        & (survey.over_junction(is_street, np.add, 0) > 2)
        & (survey.is_end | ~survey.one_way[streets])
        & (room > MIN_ARM_ROOM)
    )
    along = survey.along_arm(arms, distances[arms])
    stops = np.zeros(len(arms), bool)
    signs = spots_where(town_map, lambda tags: tags.get("highway") == "stop")
    stops[pairs_within(survey.lines.at(streets[arms], along), signs, STOP_REACH)[0]] = True
    forwards = np.where(survey.is_end[arms], 1.0, -1.0)
    return Approaches(arms, streets[arms], along, forwards, has_lights[arms], gives_way[arms], stops)
