"""Bridges and tunnels: the ground that each covers, and its floor, walls and roof."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from models.geometry.mesh import Array, at_height
from models.towns.ground import Cover, Storey
from models.towns.street import HEADROOM, LEDGE_WIDTH

from .graphs import connected_parts
from .land import Earthworks
from .network import Link
from .outlines import corners, merged, strips
from .samples import MIN_GAP, WALL_THICKNESS
from .surface import StreetSurface
from .triangles import MAX_EDGE_LENGTH, GroundBuilder, triangulate

PARAPET_HEIGHT = 1.05  # m
DECK_THICKNESS = 0.5  # m
ROOF_TOP = HEADROOM + 0.3  # m over a tunnel's floor
PORTAL_LENGTH = 3.0  # m
CORNER_RADIUS = 4.0  # m
SPIRAL_BAND = 3.0  # m of height in each part of a structure that passes over itself
SEAM_OVERLAP = 0.15  # m by which a wall reaches into the next structure's
FLOOR_OVERLAP = 0.05  # m by which a floor reaches over the land, so that rounding leaves no crack between them
MIN_WALL_LENGTH = 1.5  # m; a shorter one would be only a post to hit
MIN_ROOF_WIDTH = 3.0  # m
LAMP_INTERVAL = 2  # samples
LAMP_SIZE = (2.2, 0.5)  # m along the tunnel, and across it
LAMP_DROP = 0.1  # m below the ceiling
PIER_INTERVAL = 6  # samples
PIER_THICKNESS = 1.2  # m
PIER_WIDTH_SHARE = 0.55  # of the street's
MIN_PIER_HEIGHT = 1.0  # m
PIER_FOOTING = 4.0  # m under the land, which reaches the bed of any water


class Structure:
    """Bridges, or tunnels, that share one floor, which nowhere passes over itself."""

    def __init__(self, surface: StreetSurface, rows: Array, mouths: Array) -> None:
        """`rows` are its samples. `mouths` says for every sample whether it is at a junction with the ground."""
        self._surface = surface
        self._samples = samples = surface.samples
        self._rows = np.union1d(rows, samples.next[rows])
        self._mouths = mouths
        self.storey = Storey.BRIDGE if samples.layer[rows[0]] > 0 else Storey.TUNNEL

    def floor_heights(self, xy: Array) -> Array:
        return self._surface.height_on(xy, self._rows)

    @cached_property
    def footprint(self) -> BaseGeometry:
        samples = self._samples
        runs = [run for run in self._runs(self._rows) if len(run) > 1]
        ends = np.concatenate([run[[0, -1]] for run in runs])
        joints = ends[~self._mouths[ends]]
        # Only at a junction has a run an end in common with another.
        numbers = np.where(samples.junction >= 0, samples.junction, -1 - np.arange(len(samples)))
        links = [
            Link(samples.links[samples.link[run[0]]].style, numbers[run[0]], numbers[run[-1]], samples.xy[run])
            for run in runs
        ]
        outline = merged(
            strips([link.points for link in links], [_half_width(link) for link in links], round_ends=False),
            shapely.buffer(shapely.points(samples.xy[joints]), samples.half_width[joints] + LEDGE_WIDTH, quad_segs=4),
            corners(links, _half_width, lambda _: CORNER_RADIUS),
        )
        return shapely.orient_polygons(shapely.segmentize(outline, MAX_EDGE_LENGTH))

    @property
    def open_part(self) -> BaseGeometry:
        """That of its footprint which a wall on the land could be in the way of."""
        if self.storey == Storey.BRIDGE:
            return self.footprint
        return shapely.intersection(self.footprint, shapely.buffer(self._openings, PORTAL_LENGTH, quad_segs=2))

    def is_enclosed(self, xy: Array) -> Array:
        """Whether each place is well away from any mouth, or gap in the walls."""
        surroundings = shapely.buffer(self._openings, PORTAL_LENGTH, quad_segs=2)
        return np.asarray(~shapely.contains_xy(surroundings, xy))

    def build(self, builder: GroundBuilder, earthworks: Earthworks, carriageway: BaseGeometry) -> None:
        """`carriageway` is that of the streets on the ground."""
        if self.storey == Storey.BRIDGE:
            floor = self._add_floor(builder, self.footprint)
            builder.add(floor[:, ::-1] - (0.0, 0.0, DECK_THICKNESS), Cover.DECK, self.storey)
            self._add_walls(builder, -DECK_THICKNESS, PARAPET_HEIGHT, Cover.PARAPET, Cover.PARAPET)
            self._add_piers(builder, earthworks)
            return
        # A tunnel's floor is darker than a street, and would show through one in patches.
        nearby = shapely.make_valid(shapely.clip_by_rect(carriageway, *self.footprint.buffer(1.0).bounds))
        paved = shapely.intersection(nearby, self._open_air(round_ends=True))
        self._add_floor(builder, shapely.difference(self.footprint, paved))
        self._add_walls(builder, -DECK_THICKNESS, ROOF_TOP, Cover.TUNNEL_WALL, Cover.WALL)
        self._add_roof(builder)

    def _on_floor(self, outline: BaseGeometry) -> Array:
        """(n, 3, 3) triangles that fill it."""
        xy, triangles, _ = triangulate(shapely.get_parts(shapely.segmentize(outline, MAX_EDGE_LENGTH)))
        return np.asarray(at_height(xy, self.floor_heights(xy))[triangles])

    def _add_floor(self, builder: GroundBuilder, outline: BaseGeometry) -> Array:
        floor = self._on_floor(shapely.buffer(outline, FLOOR_OVERLAP, join_style="mitre"))
        nearest, _ = self._surface.nearest(floor[..., :2].mean(axis=1), self._rows)
        builder.add(floor, self._surface.covers[nearest], self.storey)
        return floor

    def _add_roof(self, builder: GroundBuilder) -> None:
        """It stops short of any street in the open air, and has no part that would hang there with no wall."""
        covered = shapely.difference(self.footprint, self._open_air(round_ends=False))
        core = shapely.buffer(covered, -0.5 * MIN_ROOF_WIDTH, quad_segs=2)
        parts = shapely.get_parts(shapely.intersection(covered, shapely.buffer(core, MIN_ROOF_WIDTH, quad_segs=2)))
        is_held_up = shapely.dwithin(parts, self._wall_lines, WALL_THICKNESS) & (shapely.area(parts) > 0.0)
        outline = shapely.orient_polygons(
            shapely.segmentize(shapely.MultiPolygon(list(parts[is_held_up])), MAX_EDGE_LENGTH)
        )
        if outline.is_empty:
            return
        roof = self._on_floor(outline)
        builder.add(np.add(roof[:, ::-1], (0.0, 0.0, HEADROOM)), Cover.TUNNEL_CEILING, self.storey)
        builder.add(np.add(roof, (0.0, 0.0, ROOF_TOP)), Cover.WALL, self.storey)
        for line in self._lines(shapely.intersection(outline.boundary, self._openings)):
            floors = _at_both_ends(self.floor_heights(line))[::-1]
            builder.add_walls(_at_both_ends(line)[::-1], floors + HEADROOM, floors + ROOF_TOP, Cover.WALL, self.storey)
        self._add_lamps(builder, outline)

    def _add_lamps(self, builder: GroundBuilder, roof: BaseGeometry) -> None:
        rows = np.concatenate([run[1:-1:LAMP_INTERVAL] for run in self._runs(self._rows)])
        along = 0.5 * LAMP_SIZE[0] * self._samples.ahead[rows]
        left = 0.5 * LAMP_SIZE[1] * self._samples.ahead[rows, ::-1] * (-1, 1)
        clockwise = self._samples.xy[rows] + [along + left, along - left, -along - left, left - along]
        first, second, third, fourth = (
            at_height(xy, self.floor_heights(xy) + HEADROOM - LAMP_DROP)
            for xy in clockwise[:, shapely.contains_xy(roof, clockwise[..., 0], clockwise[..., 1]).all(axis=0)]
        )
        builder.add_quads((first, second, third, fourth), Cover.TUNNEL_LAMP, self.storey)

    def _runs(self, rows: Array) -> list[Array]:
        """Sorted rows, split into stretches that follow on along one link."""
        return np.split(rows, np.flatnonzero(self._samples.next[rows[:-1]] != rows[1:]) + 1)

    @cached_property
    def _sharing(self) -> list[Array]:
        """The runs of other streets that share the floor."""
        samples = self._samples
        others = np.setdiff1d(self._surface.overlaps.joined.graph.neighbours(self._rows)[1], self._rows)
        others = np.unique([samples.previous[others], others, samples.next[others]])
        return [run for run in self._runs(others) if len(run) > 1]

    def _open_air(self, round_ends: bool) -> BaseGeometry:
        """Over those of them that are on the ground."""
        samples = self._samples
        runs = [run for run in self._sharing if not samples.layer[run[0]]]
        half_widths = [samples.half_width[run[0]] + 0.8 * MIN_GAP for run in runs]
        return shapely.union_all(strips([samples.xy[run] for run in runs], half_widths, round_ends))

    @cached_property
    def _wall_lines(self) -> BaseGeometry:
        return shapely.difference(self.footprint.boundary, self._openings)

    @cached_property
    def _openings(self) -> BaseGeometry:
        """Where no wall may stand: across each mouth, and wherever another street shares the floor."""
        samples, runs = self._samples, self._sharing
        margin = np.where(samples.layer == 0, MIN_GAP, LEDGE_WIDTH - SEAM_OVERLAP)
        shared = strips(
            [samples.xy[run] for run in runs], [samples.half_width[run[0]] + margin[run[0]] for run in runs]
        )
        mouths = self._rows[self._mouths[self._rows]]
        across = samples.ahead[mouths, ::-1] * (-1, 1) * (samples.half_width[mouths, None] + LEDGE_WIDTH - 0.6)
        thresholds = [
            np.array([middle - half, middle + half]) for middle, half in zip(samples.xy[mouths], across, strict=True)
        ]
        return shapely.union_all([*shared, *strips(thresholds, [0.55] * len(mouths))])

    def _lines(self, parts_of_outline: BaseGeometry) -> Iterator[Array]:
        """Each has the floor on its left."""
        for line in shapely.get_parts(shapely.line_merge(parts_of_outline, directed=True)):
            if line.length > MIN_WALL_LENGTH:
                yield shapely.get_coordinates(shapely.remove_repeated_points(line, 0.01))

    def _add_walls(self, builder: GroundBuilder, bottom: float, top: float, inside: Cover, outside: Cover) -> None:
        for inner in self._lines(self._wall_lines):
            floor = self.floor_heights(inner)
            along = np.gradient(inner, axis=0)
            outer = inner + WALL_THICKNESS * along[:, ::-1] * (1, -1) / (np.hypot(along[:, :1], along[:, 1:]) + 1e-9)
            floors = _at_both_ends(floor)
            builder.add_walls(_at_both_ends(inner), floors + bottom, floors + top, inside, self.storey)
            # The back goes from the inner line's last point, round the outer line, to its first.
            back = np.concatenate([inner[-1:], outer[::-1], inner[:1]])
            floors = _at_both_ends(np.pad(floor[::-1], 1, "edge"))
            builder.add_walls(_at_both_ends(back), floors + bottom, floors + top, outside, self.storey)
            for height, (left, right) in ((top, (inner, outer)), (bottom, (outer, inner))):
                left, right = at_height(left, floor + height), at_height(right, floor + height)
                builder.add_quads((right[:-1], right[1:], left[1:], left[:-1]), outside, self.storey)

    def _add_piers(self, builder: GroundBuilder, earthworks: Earthworks) -> None:
        samples, surface = self._samples, self._surface
        stacked = surface.overlaps.stacked
        clear = np.setdiff1d(self._rows, np.concatenate([stacked.first, stacked.second]))
        rows = np.concatenate([run[len(run) % PIER_INTERVAL // 2 :: PIER_INTERVAL] for run in self._runs(clear)])
        tops = surface.heights[rows] - 0.8 * DECK_THICKNESS
        land, _ = earthworks.heights(samples.xy[rows])
        tall = tops - land > MIN_PIER_HEIGHT
        rows, tops, feet = rows[tall], tops[tall], land[tall] - PIER_FOOTING
        along = 0.5 * PIER_THICKNESS * samples.ahead[rows]
        left = samples.ahead[rows, ::-1] * (-1, 1) * PIER_WIDTH_SHARE * samples.half_width[rows, None]
        clockwise = samples.xy[rows] + [along + left, along - left, -along - left, left - along]
        for side in np.stack([clockwise, np.roll(clockwise, -1, axis=0)], axis=1):
            builder.add_walls(side, np.array([feet, feet]), np.array([tops, tops]), Cover.DECK, self.storey)


def find_structures(surface: StreetSurface) -> list[Structure]:
    samples, joined, stacked = surface.samples, surface.overlaps.joined, surface.overlaps.stacked
    side = np.sign(samples.layer)
    ties = joined.only((side[joined.first] == side[joined.second]) & (side[joined.first] != 0))
    parts = connected_parts(len(samples), ties.first, ties.second)
    spirals = parts[stacked.first][parts[stacked.first] == parts[stacked.second]]
    band = np.where(np.isin(parts, spirals), surface.heights // SPIRAL_BAND, 0.0)
    ties = ties.only(band[ties.first] == band[ties.second])
    parts = connected_parts(len(samples), ties.first, ties.second)
    mouths = (samples.junction >= 0) & np.isin(samples.junction, samples.junction[side == 0])
    # A link's last sample adds no floor of its own.
    rows = np.flatnonzero((side != 0) & (samples.next != np.arange(len(samples))))
    return [Structure(surface, rows[parts[rows] == part], mouths) for part in np.unique(parts[rows])]


def _half_width(link: Link) -> float:
    return 0.5 * link.style.width + LEDGE_WIDTH


def _at_both_ends(values: Array) -> Array:
    """From a value for each point of a line, (2, n) for its segments."""
    return np.array([values[:-1], values[1:]])
