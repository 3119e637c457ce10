"""Picks a route from a seed. It clicks on the map at random, as a player might, and keeps what promises most fun."""

from collections.abc import Iterator
from math import cos, pi, sin, sqrt, tau
from random import Random

import numpy as np

from models.formats.files import MAX_TITLE_LENGTH, FileError, one_line
from models.geometry import curves
from models.towns.route_path import MAX_LENGTH, RoutePath
from models.towns.site import Site
from models.towns.street import Level

from .joining import Chain, Click, Joiner, snap_clicks
from .network import RaceNetwork, network_of, street_cost
from .planning import chain_line, plan_route
from .start_line import STEP, start_faults
from .street_line import MIN_LAP, StreetLine

SPRINT_SHARE = 0.25  # of seeds, where the town has loops
SHORTEST = 1200.0  # m that a route aims for
LONGEST = 2800.0  # m
# Each of these is tried for a circuit and for a sprint, before the next is settled for.
LENGTH_RANGES = ((900.0, 3200.0), (450.0, 4500.0), (0.0, MAX_LENGTH))  # m
SKETCHES = 6  # in each round
ROUNDS = 5
MAX_RESIZING = 3.0  # times larger or smaller than the first that a sketch may be
WINDING = 1.45  # m of street for each m as the crow flies
GOOD_COST = 1.35  # of a metre of street; a click snaps to no poorer one while there is a better near
GOOD_STREET_REACH = 120.0  # m
LANDMARK_WEIGHT = 3.0  # how much likelier a metre of bridge or tunnel is to be set out from
START_TOLERANCE = 0.1  # rad by which a start may be less straight than the best
# These weigh a route's merits against each other.
LENGTH_WEIGHT = 2.0  # for the log of the factor by which it misses its length
STREET_WEIGHT = 4.0  # for the mean cost of a metre
RHYTHM_WEIGHT = 1.2  # for the log of the factor by which it has too many corners or too few
STRAIGHT_WEIGHT = 0.8  # for a straight long enough to overtake on
LANDMARK_BONUS = 0.5  # for a bridge, and again for a tunnel
GLOOM_WEIGHT = 4.0  # for the share that is underground, beyond MAX_UNDERGROUND
MAX_UNDERGROUND = 0.3
CORNERS_PER_KM = 5.0  # right angles' worth of turning
GOOD_STRAIGHT = 300.0  # m
STRAIGHT_BEND = 0.04  # rad in a step, below which a street counts as straight


def pick_route(site: Site, seed: str, closed: bool | None = None) -> RoutePath:
    """With no `closed`, the seed and the town decide between a circuit and a sprint. Raises FileError."""
    random = Random(f"route {seed}")
    name = one_line(f"Route {seed}", MAX_TITLE_LENGTH)
    wants_a_sprint = random.random() < SPRINT_SHARE
    length = SHORTEST + (LONGEST - SHORTEST) * random.random()
    kinds = [not wants_a_sprint, wants_a_sprint] if closed is None else [closed]
    for shortest, longest in LENGTH_RANGES:
        for is_circuit in kinds:
            for clicks in _promising_clicks(network_of(site), random, is_circuit, length, (shortest, longest)):
                # Any other way between the clicks would not be the route that was rated.
                draft = plan_route(site, clicks, is_circuit, name, forgiving=False)
                if draft.path and shortest <= draft.length <= longest:
                    return draft.path
    raise FileError(
        "this town's streets make no loop to race round" if closed else "this town has too few streets to race on"
    )


def _promising_clicks(
    network: RaceNetwork, random: Random, closed: bool, length: float, limits: tuple[float, float]
) -> Iterator[list[Click]]:
    """The best of each round first. A round's sketches all pass one street, so that seeds spread over the town."""
    weights = _setting_out_weights(network, closed)
    size = length
    for _ in range(ROUNDS if any(weights) else 0):
        (street,) = random.choices(range(len(weights)), weights)
        rated = []
        for _ in range(SKETCHES):
            clicks = _sketch(network, random, street, closed, size)
            chain = Joiner(network, snap_clicks(network, clicks, closed), closed, set()).best_chain()
            line, start, finish = chain_line(network, chain)
            if chain.closed != closed or finish - start < MIN_LAP:
                continue
            # How far streets wind differs from town to town, so each sketch is sized by how the last came out.
            size = float(np.clip(size * sqrt(length / (finish - start)), length / MAX_RESIZING, length * MAX_RESIZING))
            if limits[0] <= finish - start <= limits[1]:
                rated.append((_fun(line, start, finish, length), _from_a_straight(network, random, chain, clicks)))
        yield from (clicks for _, clicks in sorted(rated, reverse=True))


def _setting_out_weights(network: RaceNetwork, closed: bool) -> list[float]:
    """How likely each street is to be the one that a sketch is drawn through."""
    graph = network.graph
    groups = network.loop_numbers if closed else graph.part_numbers
    lengths = np.array(graph.lengths) * (groups >= 0)
    room = np.minimum(np.bincount(groups + 1, lengths)[groups + 1] / LONGEST, 1.0)
    landmark = np.array([street.level in (Level.BRIDGE, Level.TUNNEL) for street in graph.streets], bool)
    weights = lengths * room**3 * np.where(landmark, LANDMARK_WEIGHT, 1.0) / np.array(network.costs) ** 4
    return list(weights.tolist())


def _sketch(network: RaceNetwork, random: Random, street: int, closed: bool, length: float) -> list[Click]:
    """Clicks round a wobbly circle, or along an arc, that sets off along that street."""
    graph = network.graph
    first = graph.point_at(street, random.random() * graph.lengths[street])
    groups = network.loop_numbers if closed else graph.part_numbers
    reachable = groups == groups[street]
    good = reachable & (np.array(network.costs) <= GOOD_COST)
    steps = random.choice((3, 4, 5) if closed else (1, 2, 3))
    turn = random.choice((-1, 1)) * (tau / steps if closed else random.random() * pi / 3)
    bearing = np.arctan2(first.ahead[1], first.ahead[0]) + random.choice((0.0, pi)) + 0.5 * turn
    x, y, _ = first.position
    clicks = [(x, y)]
    for _ in range(steps - 1 if closed else steps):
        stride = length / WINDING / steps * (0.7 + 0.6 * random.random())
        x, y, bearing = x + stride * cos(bearing), y + stride * sin(bearing), bearing + turn
        near = graph.nearest(x, y, reach=GOOD_STREET_REACH, among=good) or graph.nearest(x, y, among=reachable)
        clicks.append((near or first).position[:2])
    return clicks


def _from_a_straight(network: RaceNetwork, random: Random, chain: Chain, clicks: list[Click]) -> list[Click]:
    """The clicks that the chain passes, after a new first one at a good place for a start."""
    line, start, finish = chain_line(network, chain)
    distances, faults = start_faults(line)
    points = line.at(distances)[:, :2]
    passed = [click for index, click in enumerate(clicks) if index not in chain.left_out]
    places = [int(np.linalg.norm(points - click, axis=1).argmin()) for click in passed]
    allowed = line.closed | ((distances >= start - STEP) & (distances < start + 0.25 * (finish - start)))
    faults = np.where(allowed, faults, np.inf)
    best = int(random.choice(np.flatnonzero(faults <= faults.min() + START_TOLERANCE).tolist()))
    following = sorted((place - best) % len(points) for place in places if line.closed or place > best)
    return [tuple(points[(best + step) % len(points)].tolist()) for step in dict.fromkeys([0, *following])]


def _fun(line: StreetLine, start: float, finish: float, wanted_length: float) -> float:
    distances = np.arange(start, finish - 0.5 * STEP, STEP)
    length = finish - start
    points = curves.blur(line.at(distances)[:, :2], 1.5, line.closed)
    bends = np.abs(curves.curvature(points, line.closed)) * STEP
    corners_per_km = (bends.sum() / (0.5 * pi) + 0.5) / (length / 1000.0)
    straight = STEP * max((end - first for first, end in curves.runs(bends < STRAIGHT_BEND)), default=0)
    levels = line.each(distances, lambda street: street.level)
    return float(
        STRAIGHT_WEIGHT * min(1.0, straight / GOOD_STRAIGHT)
        + LANDMARK_BONUS * sum(level in levels for level in (Level.BRIDGE, Level.TUNNEL))
        - LENGTH_WEIGHT * abs(np.log(length / wanted_length))
        - STREET_WEIGHT * line.each(distances, street_cost).mean()
        - RHYTHM_WEIGHT * abs(np.log(corners_per_km / CORNERS_PER_KM))
        - GLOOM_WEIGHT * max(0.0, np.mean(levels == Level.TUNNEL) - MAX_UNDERGROUND)
    )
