"""Cuts a map's ways into streets that run from junction to junction, as seen from above."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.towns.map import TownMap, Way
from models.towns.street import POINT_SPACING, Level, StreetKind

from .style import MIN_WIDTH, Style, runs_backwards, style_of

MIN_LENGTH = 0.05  # m; the two ends of anything shorter are one junction
MIN_LOOP_LENGTH = 20.0  # m of a street that ends where it began
MAX_ARCHWAY_LENGTH = 70.0  # m; a shorter tunnel that passes under no street stays on the ground
# A mapped bridge or tunnel often ends so near the street it crosses that guessed widths would reach its approach.
STRUCTURE_EXTENSION = 8.0  # m of each approach that become part of it
MIN_APPROACH_LEFT = 6.0  # m
# A street is narrowed to keep this far from most of the buildings along it.
BUILDING_GAP = 1.2  # m
NEAR_BUILDINGS_SHARE = 0.25  # of a street's length, along which buildings may be nearer than that
MAX_NARROWING = 0.75  # times its width
BUILDING_SEARCH_STRIDE = 3  # points
MIN_TAPERED_STEP = 0.2  # m, in each edge
TAPER_LENGTH = 8.0  # times that step


@dataclass(eq=False)
class Link:
    """A street or a railway that has no heights yet."""

    style: Style
    start: int
    end: int
    points: Array  # (n, 2)

    @property
    def length(self) -> float:
        return float(distances_along(self.points)[-1])

    def narrow_to(self, width: float) -> None:
        self.style = self.style.narrowed(width)

    def reverse(self) -> None:
        self.start, self.end, self.points = self.end, self.start, self.points[::-1]


class Taper(NamedTuple):
    """A link on the ground widens where it runs on into a wider one, with no third there."""

    link: Link
    at_its_start: bool
    step: float  # m that it gains on each side

    @property
    def length(self) -> float:
        return TAPER_LENGTH * self.step


def plan_network(town_map: TownMap) -> tuple[list[Link], list[str]]:
    """The links, whose junctions are numbered from 0, and a sentence for anything that was left out."""
    links = _joined_up(_cut_at_junctions(town_map.ways))
    _raise_short_tunnels(links)
    # These lead into car parks and cellars, at depths that no map gives.
    cellars = {link for link in links if link.style.level == Level.TUNNEL and link.style.kind >= StreetKind.SERVICE}
    links = [link for link in links if link not in cellars]
    links = _joined_up(link for link in links if link.start != link.end or link.length > MIN_LOOP_LENGTH)
    _extend_structures(links)
    numbers: dict[int, int] = {}
    for link in links:
        link.start, link.end = (numbers.setdefault(node, len(numbers)) for node in (link.start, link.end))
        link.points = _rounded(link.points, link.style.roundabout)
    _narrow_between_buildings(links, [area.polygon for area in town_map.areas if "building" in area.tags])
    metres = sum(link.length for link in cellars)
    return links, [f"{metres:,.0f} m of service roads are underground, at depths that no map gives."] if cellars else []


def distances_along(points: Array) -> Array:
    steps = points[1:] - points[:-1]
    return np.concatenate([[0.0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def ends_by_junction(links: Iterable[Link]) -> dict[int, list[tuple[Link, bool]]]:
    """Each link that ends at a junction, and whether that is its start."""
    ends = defaultdict(list)
    for link in links:
        ends[link.start].append((link, True))
        ends[link.end].append((link, False))
    return ends


def find_tapers(links: Iterable[Link]) -> list[Taper]:
    tapers = []
    for ends in ends_by_junction(links).values():
        if len(ends) == 2:
            (narrow, at_its_start), (wide, _) = sorted(ends, key=lambda end: end[0].style.width)
            step = 0.5 * (wide.style.width - narrow.style.width)
            if step > MIN_TAPERED_STEP and not narrow.style.layer:
                tapers.append(Taper(narrow, at_its_start, step))
    return tapers


def _cut_at_junctions(ways: Sequence[Way]) -> list[Link]:
    styled = [(way, style) for way in ways if (style := style_of(way.tags))]
    # A railway shares a node with a street at a level crossing, which is no junction.
    numbered = [[2 * node + (style.kind == StreetKind.RAILWAY) for node in way.nodes.tolist()] for way, style in styled]
    uses = Counter(node for nodes in numbered for node in nodes)
    links = {}
    merged: dict[int, int] = {}

    def junction(node: int) -> int:
        while node in merged:
            node = merged[node]
        return node

    for (way, style), nodes in zip(styled, numbered, strict=True):
        cuts = [0, *(index for index in range(1, len(nodes) - 1) if uses[nodes[index]] > 1), len(nodes) - 1]
        for first, last in pairwise(cuts):
            link = Link(style, nodes[first], nodes[last], np.asarray(way.points[first : last + 1], float))
            if runs_backwards(way.tags):
                link.reverse()
            if link.length >= MIN_LENGTH:
                stretch = tuple(nodes[first : last + 1])
                links[min(stretch, stretch[::-1])] = link  # A stretch that is mapped twice is built once.
            elif junction(link.start) != junction(link.end):
                merged[junction(link.start)] = junction(link.end)
    for link in links.values():
        link.start, link.end = junction(link.start), junction(link.end)
    return list(links.values())


def _joined_up(links: Iterable[Link]) -> list[Link]:
    """Joins each two links of one style that meet with no third."""
    kept = dict.fromkeys(links)
    meeting = {junction: [link for link, _ in ends] for junction, ends in ends_by_junction(kept).items()}
    for junction, pair in meeting.items():
        if len(pair) != 2 or pair[0] is pair[1] or pair[0].style != pair[1].style:
            continue
        first, second = pair if pair[0].end == junction else pair[::-1]
        if first.style.one_way and (first.end, second.start) != (junction, junction):
            continue
        if first.end != junction:
            first.reverse()
        if second.start != junction:
            second.reverse()
        first.end, first.points = second.end, np.concatenate([first.points, second.points[1:]])
        beyond = meeting[second.end]
        beyond[beyond.index(second)] = first
        del kept[second]
    return list(kept)


def _raise_short_tunnels(links: Sequence[Link]) -> None:
    """Many archways are mapped as tunnels."""
    tunnels = [link for link in links if link.style.level == Level.TUNNEL]
    if not tunnels:
        return
    ends = ends_by_junction(links)
    others = shapely.STRtree([shapely.LineString(link.points) for link in links if link.style.level != Level.TUNNEL])
    for link in tunnels:
        neighbours = [other for junction in (link.start, link.end) for other, _ in ends[junction] if other is not link]
        alone = all(other.style.level != Level.TUNNEL for other in neighbours)
        if (
            alone
            and link.length < MAX_ARCHWAY_LENGTH
            and not len(others.query(shapely.LineString(link.points), "crosses"))
        ):
            link.style = link.style._replace(level=Level.ARCHWAY, layer=0)


def _extend_structures(links: Sequence[Link]) -> None:
    for ends in ends_by_junction(links).values():
        if len(ends) != 2:
            continue
        (approach, approach_starts), (structure, structure_starts) = sorted(
            ends, key=lambda end: end[0].style.layer != 0
        )
        taken = min(STRUCTURE_EXTENSION, approach.length - MIN_APPROACH_LEFT)
        if approach.style.layer or not structure.style.layer or taken < 1.0:
            continue
        outward = approach.points if approach_starts else approach.points[::-1]
        along = distances_along(outward)
        cut = _points_at(outward, along, np.array([taken]))
        rest = np.concatenate([cut, outward[along > taken]])
        approach.points = rest if approach_starts else rest[::-1]
        extension = np.concatenate([outward[along < taken][1:], cut])
        parts = [extension[::-1], structure.points] if structure_starts else [structure.points, extension]
        structure.points = np.concatenate(parts)


def _points_at(points: Array, along: Array, wanted: Array) -> Array:
    return np.column_stack([np.interp(wanted, along, points[:, 0]), np.interp(wanted, along, points[:, 1])])


def _evenly(points: Array) -> Array:
    along = distances_along(points)
    steps = max(ceil(along[-1] / POINT_SPACING), 1)
    return _points_at(points, along, np.arange(steps + 1) * (along[-1] / steps))


def _rounded(points: Array, is_round_already: bool) -> Array:
    """Evenly spaced, with the corners between the map's straight lines eased. The ends stay where they are."""
    even = _evenly(points)
    if is_round_already or len(points) == 2:
        return even
    even[1:-1] = 0.5 * even[1:-1] + 0.25 * (even[2:] + even[:-2])
    return _evenly(even)


def _narrow_between_buildings(links: Sequence[Link], buildings: Sequence[shapely.Polygon]) -> None:
    streets = [link for link in links if link.style.level == Level.GROUND and link.style.width > MIN_WIDTH]
    if not streets or not buildings:
        return
    tried = [link.points[::BUILDING_SEARCH_STRIDE] for link in streets]
    counts = [len(points) for points in tried]
    places = np.asarray(shapely.points(np.concatenate(tried)))
    reach = np.repeat([0.5 * link.style.width + BUILDING_GAP for link in streets], counts)
    tree = shapely.STRtree(buildings)
    place, building = tree.query(places, "dwithin", reach)
    room = reach.copy()
    np.minimum.at(room, place, shapely.distance(places[place], tree.geometries[building]))
    for link, gaps in zip(streets, np.split(room, np.cumsum(counts)[:-1]), strict=True):
        width = 2.0 * (np.sort(gaps)[int(NEAR_BUILDINGS_SHARE * len(gaps))] - BUILDING_GAP)
        link.narrow_to(max(float(width), MAX_NARROWING * link.style.width, MIN_WIDTH))
