"""Cuts triangles up: into smaller ones that can bend, and along lines that are drawn on them."""

from typing import NamedTuple

import numpy as np

from .mesh import Array, Mesh

STROKE_LIFT = 0.004  # m above the surface, so that the two do not fight for the same pixels


def subdivided(corners: Array, max_edge: float) -> tuple[Array, Array]:
    """Smaller triangles, in their parents' order, and the index of each one's parent.

    `corners` is (n, 3, columns): a position, then whatever else is to be interpolated. An edge is only ever halved,
    and only for its own length, so the triangles on either side of it still share every corner.
    """
    parents = np.arange(len(corners))
    finished, finished_parents = [corners[:0]], [parents[:0]]
    while len(corners):
        edges = np.roll(corners[..., :3], -1, axis=1) - corners[..., :3]
        squares = (edges * edges).sum(axis=2)
        short = squares.max(axis=1) <= max_edge**2
        finished.append(corners[short])
        finished_parents.append(parents[short])
        longest_first = (squares[~short].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(corners[~short], longest_first[..., None], axis=1).swapaxes(0, 1)
        middle = 0.5 * (a + b)
        corners = np.concatenate([np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)])
        parents = np.tile(parents[~short], 2)
    parents = np.concatenate(finished_parents)
    order = np.argsort(parents, kind="stable")
    return np.concatenate(finished)[order], parents[order]


class Decal(NamedTuple):
    """Triangles that lie on others, and follow them as they bend. Each array has a row for each triangle."""

    hosts: Array  # the index of the triangle that it lies on
    weights: Array  # (n, 3, 3): for each of its corners, of the host's three
    offsets: Array  # (n, 3, 3), in m
    strokes: Array  # the index of the stroke that it is a part of

    def only(self, chosen: Array) -> "Decal":
        return Decal._make(column[chosen] for column in self)

    def on(self, hosts: Array) -> Array:
        """Its triangles, given the (n, 3, 3) corners of each one's host."""
        return np.asarray(self.weights @ hosts + self.offsets)


def draw_strokes(mesh: Mesh, chosen: Array, axes: tuple[int, int], lines: Array, widths: Array, tips: float) -> Decal:
    """Straight strokes on the `chosen` triangles. `lines` is (n, 2, 2): the ends of each, measured along two `axes`.

    `tips` is the share of its width that a stroke keeps at its ends.
    """
    hosts = np.flatnonzero(chosen)
    starts, spans = lines[:, 0], lines[:, 1] - lines[:, 0]
    flat = mesh.triangles[hosts][..., axes]
    low, high = flat.min(axis=1), flat.max(axis=1)
    overlap = (low <= lines.max(axis=1)[:, None]) & (high >= lines.min(axis=1)[:, None])
    strokes, near = np.nonzero(overlap[..., 0] & overlap[..., 1])
    from_start, span = flat[near] - starts[strokes, None], spans[strokes, None]
    aside = from_start[..., 0] * span[..., 1] - from_start[..., 1] * span[..., 0]
    along = (from_start * span).sum(axis=2) / (span * span).sum(axis=2)

    # A line enters a triangle by one edge, and leaves by another.
    crossed = (aside > 0.0) != (np.roll(aside, -1, axis=1) > 0.0)
    pairs, first = (index.reshape(-1, 2) for index in np.nonzero(crossed))
    second = (first + 1) % 3
    share = (aside[pairs, first] / (aside[pairs, first] - aside[pairs, second]))[..., None]
    weights = np.eye(3)[first] * (1.0 - share) + np.eye(3)[second] * share
    pairs = pairs[:, 0]
    reached = (weights * along[pairs, None]).sum(axis=2)
    within = reached.clip(0.0, 1.0)
    kept = np.abs(within[:, 1] - within[:, 0]) > 1e-3
    pairs, weights, reached, within = pairs[kept], weights[kept], reached[kept], within[kept]
    share = ((within - reached[:, :1]) / (reached[:, 1:] - reached[:, :1]))[..., None]
    weights = weights[:, :1] + (weights[:, 1:] - weights[:, :1]) * share

    hosts, strokes = hosts[near[pairs]], strokes[pairs]
    normals = mesh.only(hosts).normals()
    ends = weights @ mesh.triangles[hosts]
    across = np.cross(normals, ends[:, 1] - ends[:, 0])
    across /= np.linalg.norm(across, axis=1, keepdims=True) + 1e-12
    half_widths = 0.5 * widths[strokes, None] * np.maximum(np.sin(np.pi * within), tips)
    end, side = np.array([0, 1, 1, 0, 1, 0]), np.array([-1, -1, 1, -1, 1, 1])  # of a quad's two triangles' corners
    offsets = STROKE_LIFT * normals[:, None] + across[:, None] * (half_widths[:, end] * side)[..., None]
    weights, offsets = (column.reshape(-1, 3, 3).astype(np.float32) for column in (weights[:, end], offsets))
    return Decal(hosts.repeat(2), weights, offsets, strokes.repeat(2))
