"""Fills the land between the main roads with streets. Each is tried at random, and kept if it fits."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from models.geometry.mesh import Array
from models.towns.street import Level
from models.tracks.generating import GeneratorRandom

from .geography import SIZE, District, Geography
from .lines import STEP, gaps, headings, lengths_along, xy
from .names import Names
from .network import AVENUE, FARM_TRACK, OLD_LANE, OLD_STREET, SIDE_STREET, WORKS_ROAD, Network, Road, RoadType

CROSS_STREET_ATTEMPTS = 250
THROUGH_ATTEMPTS = 800  # in each round
DEAD_END_ATTEMPTS = 60  # in each round
ROUNDS = 2
MAX_POINTS = 60
MIN_POINTS = 7
DEAD_END_POINTS = 12
MIN_JUNCTION_SINE = 0.77  # of the angle at which a street leaves another
JUNCTION_GAP = 34.0  # m; a street that would join nearer than this to a junction joins at it
ROUNDABOUT_GAP = 70.0  # m from its middle to the next junction
RAMP_GAP = 36.0  # m from a bridge or a tunnel to the next junction
ARCHWAY_GAP = 20.0  # m
BARRIER_GAP = 20.0  # m from the water or the railway
SIGHT_GAP = 8.0  # m from the church or the like
MAX_REACH = 0.5 * SIZE - 50.0  # m east, west, north or south
MAX_HILL_SHARE = 0.15
RAMPED = (Level.BRIDGE, Level.TUNNEL)


class Style(NamedTuple):
    type: RoadType
    block: float  # m; the least from one street to the next
    max_curvature: float  # 1/m
    one_way_share: float


STYLES = {
    District.OLD_TOWN: Style(OLD_LANE, 42.0, 1 / 90.0, 0.5),
    District.TERRACES: Style(SIDE_STREET, 52.0, 1 / 250.0, 0.2),
    District.SUBURB: Style(SIDE_STREET, 56.0, 1 / 65.0, 0.0),
    District.WORKS: Style(WORKS_ROAD, 75.0, 1 / 600.0, 0.0),
    District.COUNTRY: Style(FARM_TRACK, 120.0, 1 / 110.0, 0.0),
}


def grow_side_streets(
    network: Network, geography: Geography, sights: list[Polygon], names: Names, rng: GeneratorRandom
) -> None:
    grower = _Grower(network, geography, sights, names, rng)
    # Streets between the spokes come first, as they run round the town and others can end on them.
    for road_type, straightness in ((AVENUE, 4.0), (OLD_STREET, 1.0)):
        starts = np.flatnonzero(np.concatenate([[road.type is road_type] * len(road.points) for road in network.roads]))
        for _ in range(CROSS_STREET_ATTEMPTS):
            grower.try_street(rng.pick(starts.tolist()), straightness=straightness)
    for _ in range(ROUNDS):
        for attempt in range(THROUGH_ATTEMPTS + DEAD_END_ATTEMPTS):
            grower.try_street(rng.pick(range(grower.point_count)), is_dead_end=attempt >= THROUGH_ATTEMPTS)


class _Grower:
    def __init__(
        self, network: Network, geography: Geography, sights: list[Polygon], names: Names, rng: GeneratorRandom
    ) -> None:
        self._network, self._geography, self._names, self._rng = network, geography, names, rng
        self._points = np.concatenate([road.points for road in network.roads])
        self._headings = np.concatenate([headings(road.points) for road in network.roads])
        self._junctions = np.setdiff1d(network.junctions(), network.market.points)
        off_ground = np.concatenate([road.points[np.isin(road.levels, RAMPED)] for road in network.roads])
        archway = np.concatenate([road.points[road.levels == Level.ARCHWAY] for road in network.roads])
        closed = gaps(self._points, off_ground) < RAMP_GAP
        closed |= np.isin(self._points, network.market.points) | (gaps(self._points, archway) < ARCHWAY_GAP)
        self._closed = set(self._points[closed | (gaps(self._points, np.array(network.roundabouts)) < ROUNDABOUT_GAP)])
        barriers = (geography.water | shapely.LineString(xy(network.railway.points))).buffer(BARRIER_GAP)
        self._barriers = barriers | shapely.union_all(sights).buffer(SIGHT_GAP)
        shapely.prepare(self._barriers)
        self._districts = self._districts_beside(self._points, self._headings)

    def _districts_beside(self, points: Array, ahead: Array) -> Array:
        """(n, 2), to the left and to the right."""
        return self._geography.districts(points[:, None] + ahead[:, None] * np.array([40j, -40j]))

    @property
    def point_count(self) -> int:
        return len(self._points)

    def try_street(self, index: int, is_dead_end: bool = False, straightness: float = 1.0) -> None:
        """From that point of all the roads so far. `straightness` divides the curvature of its district."""
        rng = self._rng
        side = rng.pick((0, 1))
        district = District(self._districts[index, side])
        start = self._junction_at(self._points[index])
        if start is None or district not in STYLES or (is_dead_end and district != District.SUBURB):
            return
        style = STYLES[district]
        first, last = (rng.between(-style.max_curvature, style.max_curvature) / straightness for _ in range(2))
        turned = rng.between(-0.15, 0.15) + np.cumsum(np.linspace(first, last, MAX_POINTS)) * STEP
        steps = STEP * self._headings[index] * (1j, -1j)[side] * np.exp(1j * turned)
        path = start + np.append(0.0, np.cumsum(steps))
        # Most attempts fail within a block of their start, which is cheap to see.
        if np.abs(self._points - path[4]).min() < MIN_JUNCTION_SINE * 4 * STEP:
            return
        line = path[:DEAD_END_POINTS] if is_dead_end else self._joined(path)
        if line is not None and self._fits(line, style.block, is_dead_end):
            name = self._names.side_street(district, is_dead_end, bend=abs(turned[len(line) - 2]))
            self._add(Road(name, style.type, line, one_way=rng.between(0.0, 1.0) < style.one_way_share))

    def _junction_at(self, place: complex) -> complex | None:
        """Where a street that comes to that point of a road can join it."""
        distances = np.abs(self._junctions - place)
        if distances.min() < JUNCTION_GAP:
            place = self._junctions[np.argmin(distances)]
        return None if place in self._closed else place

    def _near(self, line: Array, reach: float) -> Array:
        middle = line.mean()
        return np.asarray(self._points[np.abs(self._points - middle) < np.abs(line - middle).max() + reach])

    def _joined(self, path: Array) -> Array | None:
        """The path as far as the first road that it meets, bent a little so that it ends on a point of that road."""
        near = self._near(path, STEP)
        meetings = np.flatnonzero(gaps(path[2:], near) < 0.75 * STEP) + 2
        if not len(meetings) or meetings[0] < MIN_POINTS - 1:
            return None
        line = path[: meetings[0] + 1]
        end = self._junction_at(near[np.argmin(np.abs(near - line[-1]))])
        if end is None or abs(end - line[-1]) > 0.2 * STEP * len(line):
            return None
        line = line + (end - line[-1]) * np.linspace(0.0, 1.0, len(line)) ** 2
        line[-1] = end
        return np.asarray(line)

    def _fits(self, line: Array, block: float, is_dead_end: bool) -> bool:
        """One rule keeps both junctions square and blocks deep: a street must draw quickly away from all others."""
        along = lengths_along(line)
        from_junction = along if is_dead_end else np.minimum(along, along[-1] - along)
        return bool(
            (gaps(line, self._near(line, block)) >= np.minimum(block, MIN_JUNCTION_SINE * from_junction)).all()
            and np.abs(xy(line)).max() < MAX_REACH
            and self._geography.hill_share(line).max() < MAX_HILL_SHARE
            and not shapely.intersects_xy(self._barriers, line.real, line.imag).any()
            and abs(line[-1] - line[0]) > 1.1 * block
        )

    def _add(self, road: Road) -> None:
        self._network.roads.append(road)
        ahead = headings(road.points)
        self._points = np.concatenate([self._points, road.points])
        self._headings = np.concatenate([self._headings, ahead])
        self._districts = np.concatenate([self._districts, self._districts_beside(road.points, ahead)])
        self._junctions = np.concatenate([self._junctions, road.points[[0, -1]]])
