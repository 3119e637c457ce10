"""Where a race begins and ends: a straight for a circuit's grid, and a sprint's lead-in and run-out."""

from collections.abc import Sequence

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array
from models.towns.graph import Leg
from models.towns.ground import Cover
from models.towns.route_path import MAX_EXTENSION
from models.towns.street import Level

from .network import GOOD_WIDTH, RaceNetwork
from .street_line import StreetLine

STEP = 6.0  # m between the places that are tried
STRAIGHT_REACH = 9  # steps each side of a start line that should be straight
# What is wrong with a place for a start is counted in radians of bend. These count as so many.
NARROWNESS_FAULT = 0.25  # for each m
ROOF_FAULT = 2.0  # for a tunnel or an archway, where no arch can stand
SURFACE_FAULT = 0.3
SLOPE_FAULT = 4.0  # for each m of rise in a metre
DISTANCE_FAULT = 1 / 120  # for each m from where the player asked for it
END_MARGIN = 4.0  # m short of a dead end at which the road stops
COST_AS_TURN = 0.8  # rad of turn that are worth making for a street that costs one less


def start_faults(line: StreetLine) -> tuple[Array, Array]:
    """Places along the line, and how poor a start each would make."""
    distances = np.arange(0.0, line.length - 0.5 * STEP, STEP)
    points = line.at(distances)
    bends = np.abs(curves.blur(curves.turns(points[:, :2]), 1.0))
    narrowness = (GOOD_WIDTH + 1.0 - line.each(distances, lambda street: street.width)).clip(0.0)
    roofed = line.each(distances, lambda street: street.level in (Level.TUNNEL, Level.ARCHWAY))
    rough = line.each(distances, lambda street: street.surface != Cover.ASPHALT)
    slopes = np.abs(curves.following(points[:, 2]) - points[:, 2]) / STEP
    of_the_street = NARROWNESS_FAULT * narrowness + SURFACE_FAULT * rough + SLOPE_FAULT * slopes
    around = range(-STRAIGHT_REACH, STRAIGHT_REACH + 1)
    faults = sum(curves.following(bends + of_the_street / len(around), step) for step in around)
    return distances, faults + ROOF_FAULT * curves.any_within(roofed, 3)


def start_near(line: StreetLine, wanted: float) -> float:
    """The distance for a circuit's start line."""
    distances, faults = start_faults(line)
    apart = np.abs((distances - wanted + 0.5 * line.length) % line.length - 0.5 * line.length)
    return float(distances[(faults + DISTANCE_FAULT * apart).argmin()])


def continuation(network: RaceNetwork, legs: Sequence[Leg]) -> list[Leg]:
    """Legs to follow these for a run-out: as straight and as long as there are, up to MAX_EXTENSION."""
    graph = network.graph
    taken = {leg.street for leg in legs}

    def best_after(before: Leg, wanted: float) -> tuple[float, list[Leg]]:
        """With the m by which it falls short."""
        best: tuple[float, list[Leg]] = max(wanted, 0.0), []
        onward = [leg for leg in graph.onward(before) if leg.street not in taken]
        onward.sort(key=lambda leg: network.turn(before, leg) + COST_AS_TURN * network.costs[leg.street])
        for leg in onward:
            if best[0] > 0.0 and network.turn_cost(before, leg) < np.inf:
                taken.add(leg.street)
                short, rest = best_after(leg, wanted - graph.lengths[leg.street])
                best = min(best, (short, [leg, *rest]), key=lambda each: each[0])
        return best

    return best_after(legs[-1], MAX_EXTENSION + END_MARGIN)[1]
