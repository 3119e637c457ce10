"""Sweeps the road's cross-section round the lap. The same triangles are drawn and collide."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array, Mesh, box, merge, mix, polygon, rgb, shade, sheet
from models.scenery.terrain import Terrain
from models.scenery.themes import Theme
from physics.tyres import ASPHALT, SNOW, SURFACES

from .road import BARRIER_HEIGHT, BARRIER_THICKNESS, KERB_WIDTH, LEFT, RIGHT, SIGNS, Road

LINE_WIDTH = 0.28  # m
LINE = rgb("#f4f1ea")
PACKED_SNOW = rgb("#b9c6dc")
CONCRETE = rgb("#b4b0b2")
DECK = 1.2  # m of bridge under the road
BANK_REACH = 9.0  # m that an embankment spreads
DISTANT_STRIDE = 4  # samples
FOOTING = 0.3  # m that a barrier reaches below the verge


class Ribbon(NamedTuple):
    """A strip that runs round the lap."""

    grid: Array  # (samples + 1, columns, 3)
    colours: Array  # (samples, columns - 1, 4)
    outline: tuple[int, ...]  # the columns that matter from afar

    def mesh(self, rows: Array) -> Mesh:
        return sheet(self.grid[rows], self.colours[rows[:-1]])

    def distant(self, start: int, end: int) -> Mesh:
        grid = self.grid[start : end + 1 : DISTANT_STRIDE, self.outline]
        steps = np.arange(len(grid) - 1)
        rows = start + DISTANT_STRIDE * steps + 3 * (steps % 2)  # uneven, so that stripes stay stripes
        return sheet(grid, self.colours[rows][:, [(left + right - 1) // 2 for left, right in pairwise(self.outline)]])


def surface(road: Road, theme: Theme) -> Ribbon:
    """The road, kerbs and verges, from the left barrier to the right."""
    outer = np.stack([road.barrier + 0.1, road.edge + KERB_WIDTH, road.edge, road.edge - LINE_WIDTH, 0.36 * road.edge])
    lateral = np.concatenate([outer[:, LEFT], -outer[::-1, RIGHT]])
    count, samples = len(road), np.arange(len(road))
    rng = np.random.default_rng(count)
    paved = (road.surface == SURFACES.index(ASPHALT))[:, None]
    loose = np.where((road.surface == SURFACES.index(SNOW))[:, None], PACKED_SNOW, rgb(theme.gravel))
    tarmac = np.where(paved, rgb(theme.asphalt), loose)
    # Uneven tone is what shows speed on an untextured road.
    lanes = shade(tarmac, 1.0 + np.where(paved[:, 0], 0.018, 0.035) * rng.uniform(-1, 1, (3, count)))
    lanes[1] = shade(lanes[1], np.where(paved[:, 0], 0.97, 1.05))
    verge = shade(rgb(theme.verge), 1.0 + 0.028 * (-1) ** (samples // 2))
    shoulder = mix(verge, tarmac, np.where(paved[:, 0], 0.78, 0.45))
    stripes = np.array([rgb(code) for code in theme.kerb])[samples % 2]
    kerbs = np.where(road.kerb[..., None], stripes, shoulder)
    line = np.where(paved, LINE, shade(tarmac, 0.88))
    colours = np.stack([verge, kerbs[LEFT], line, *lanes, line, kerbs[RIGHT], verge], axis=1)
    return Ribbon(curves.closed(road.points(lateral).transpose(1, 0, 2)), colours, (0, 1, 2, 7, 8, 9))


def barriers(road: Road, theme: Theme) -> list[Ribbon]:
    stripes = np.array([rgb(code) for code in theme.barrier])
    cornering = curves.any_within(np.abs(road.curvature) > 1 / 110, 6)
    samples = np.arange(len(road))
    face = stripes[np.where(cornering, samples // 2 % 2, samples % 12 < 2).astype(int)]
    colours = np.stack([face, shade(face, 1.04), face], axis=1)
    walls = []
    for side in (LEFT, RIGHT):
        foot = road.points(SIGNS[side] * road.barrier[side])
        back = foot + np.pad(road.left * SIGNS[side] * BARRIER_THICKNESS, [(0, 0), (0, 1)])
        top, bottom = (0, 0, BARRIER_HEIGHT), (0, 0, FOOTING)
        grid = curves.closed(np.stack([foot - bottom, foot + top, back + top, back - bottom], axis=1))
        walls.append(Ribbon(grid[:, ::-1], colours, (0, 2, 3)) if side == LEFT else Ribbon(grid, colours, (0, 1, 3)))
    return walls


def embankments(road: Road, terrain: Terrain, theme: Theme) -> tuple[list[Ribbon], Mesh]:
    """The slopes that join the barriers' backs to the land, and what holds up the bridges."""
    tops, feet = [], []
    for side in (LEFT, RIGHT):
        back = road.barrier[side] + BARRIER_THICKNESS
        top = road.points(SIGNS[side] * back)
        top[:, 2] = road.points(SIGNS[side] * road.barrier[side])[:, 2] - 0.05
        spread = np.clip(2.0 * (top[:, 2] - terrain.height(top[:, :2])), 2.0, BANK_REACH)
        reach = np.maximum(np.minimum(back + curves.blur(spread, 3.0), road.room[side]), back)
        foot = road.points(SIGNS[side] * np.where(curves.any_within(road.bridge, 1), back, reach))
        ground = np.minimum(terrain.height(foot[:, :2]), top[:, 2]) - 0.4
        foot[:, 2] = np.where(road.bridge, top[:, 2] - DECK, ground)
        tops.append(top)
        feet.append(foot)

    parts = [sheet(curves.closed(np.stack(feet[::-1], axis=1)), CONCRETE, road.bridge[:, None])]
    slopes = []
    for pair in ((feet[LEFT], tops[LEFT]), (tops[RIGHT], feet[RIGHT])):
        slope = np.abs(pair[0] - pair[1])
        walled = slope[:, 2] > 0.9 * np.hypot(slope[:, 0], slope[:, 1])
        colours = np.where(
            walled[:, None], np.where(road.bridge[:, None], CONCRETE, rgb(theme.rock)), rgb(theme.land[0])
        )
        slopes.append(Ribbon(curves.closed(np.stack(pair, axis=1)), colours[:, None], (0, 1)))
    for end in np.flatnonzero(~road.bridge & curves.any_within(road.bridge, 1)):
        corners = [feet[LEFT][end], feet[RIGHT][end], tops[RIGHT][end], tops[LEFT][end]]
        parts.append(polygon(np.array(corners) - (0, 0, 0.2), CONCRETE).two_sided())
    return slopes, merge([*parts, *_pillars(road, terrain)])


def _pillars(road: Road, terrain: Terrain) -> list[Mesh]:
    below = road.centre[~curves.any_within(road.bridge, 25)]
    pillars = []
    for sample in np.flatnonzero(road.bridge)[::4]:
        for lateral in (road.edge[LEFT, sample], -road.edge[RIGHT, sample]):
            top: Array = road.points(lateral, sample)
            if np.hypot(*(below - top)[:, :2].T).min() > road.barrier.max() + 2.5:
                ground = float(terrain.height(top[:2])) - 1.0
                pillar = box((1.5, 1.5, top[2] - 0.5 * DECK - ground), (0, 0, ground), CONCRETE)
                pillars.append(pillar.turned(road.heading[sample]).moved(top[0], top[1]))
    return pillars
