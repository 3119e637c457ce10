"""The straight skeletons of many polygons at once, which give the ridges, hips and valleys of their roofs.

Every side moves inwards, and the paths of the corners are the skeleton. In each round, every polygon goes on to its
next event: a side shrinks to nothing, or an inner corner runs into a side and splits it.
"""

from typing import NamedTuple

import numpy as np

from models.geometry.curves import cross
from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each, spans

from .edges import Edges, dot, meeting_point

# A square building has many events at the same instant. Moving its corners a little puts them in an order.
JITTER = 0.002  # m
TOLERANCE = 1e-7  # m
NO_SIDE = -1


class Skeleton(NamedTuple):
    nodes: Array  # (n, 3): x, y and how far the sides had moved; the first are the starts of the edges
    faces: Array  # (k,) rising: the edge whose face each entry of `corners` belongs to
    corners: Array  # (k,) the nodes round each face, anticlockwise from the start of its edge
    brinks: Array  # (b, 2) nodes: what was left of the sides where they were stopped, with the inside on their left
    brink_owners: Array  # (b,)


def skeleton_of(edges: Edges, speeds: Array, limits: Array) -> Skeleton:
    """A side with a speed of 0 stays where it is, as a gable does. Each polygon stops at its own limit.

    A polygon that crosses itself gives nonsense, so check what comes out.
    """
    jitter = np.random.default_rng(0).uniform(-JITTER, JITTER, edges.starts.shape)
    front = _Wavefront(Edges(edges.starts + jitter, edges.rings, edges.owners), speeds, limits)
    for _ in range(2 * np.bincount(edges.owners).max(initial=0)):
        if not front.advance():
            break
    return front.skeleton()


class _Wavefront:
    """The moving corners are linked into rings. A corner never changes course: an event ends it and starts others."""

    def __init__(self, edges: Edges, speeds: Array, limits: Array) -> None:
        self._edges = edges
        self._speeds = speeds
        self._limits = limits
        self._offsets = dot(edges.inward, edges.starts)
        self._now = np.zeros(len(limits))
        count = len(edges)
        room = 6 * count
        self._nodes = [np.column_stack([edges.starts, np.zeros(count)])]
        self._node_count = count
        self._count = 0
        self._sides = np.zeros((room, 2), int)  # the edges before and after each corner
        self._next, self._previous, self._source, self._sink = np.full((4, room), -1)
        self._place, self._velocity = np.zeros((2, room, 2))  # where it would have been at time 0
        self._alive = np.zeros(0, int)
        self._stopped = np.zeros(room, bool)
        own = self._start(np.arange(count), edges.preceding, np.arange(count))
        self._link(own, edges.following)

    def advance(self) -> bool:
        """Takes each polygon through one event. Returns whether any was still moving."""
        alive = self._alive[self._sink[self._alive] < 0]
        self._alive = alive = alive[np.argsort(self._owners(alive), kind="stable")]
        if not len(alive) or self._count + 2 * len(alive) > len(self._sink):
            return False
        inner, struck, split_times = self._splits(alive)
        corners = np.concatenate([alive, inner])
        targets = np.concatenate([np.full(len(alive), NO_SIDE), struck])
        times = np.concatenate([self._collapse_times(alive), split_times])
        soonest = least_in_each(self._owners(corners), times)
        corners, targets, times = corners[soonest], targets[soonest], times[soonest]
        owners = self._owners(corners)
        in_time = times < self._limits[owners]
        self._now[owners] = np.minimum(times, self._limits[owners])

        stopped = alive[np.isin(self._owners(alive), owners[~in_time])]
        self._sink[stopped] = self._add_nodes(stopped)
        self._stopped[stopped] = True
        self._collapse(corners[in_time & (targets == NO_SIDE)])
        splits = in_time & (targets != NO_SIDE)
        self._split(corners[splits], targets[splits])
        return True

    def _collapse_times(self, corners: Array) -> Array:
        """When the side after each corner shrinks to nothing."""
        ahead, along = self._next[corners], self._edges.directions[self._sides[corners, 1]]
        shrinking = dot(along, self._velocity[corners] - self._velocity[ahead])
        times = dot(along, self._place[ahead] - self._place[corners]) / np.maximum(shrinking, 1e-12)
        return np.where(shrinking > 1e-12, np.maximum(times, self._now[self._owners(corners)]), np.inf)

    def _splits(self, alive: Array) -> tuple[Array, Array, Array]:
        """Each inner corner that is on course for a side, the corner before that side, and when they meet."""
        edges, owners = self._edges, self._owners(alive)
        is_inner = cross(*edges.directions[self._sides[alive].T]) < 0.0
        pair, other = spans(*(np.searchsorted(owners, owners[is_inner], side) for side in ("left", "right")))
        corner, struck = alive[is_inner][pair], alive[other]
        side = self._sides[struck, 1]
        closing = self._speeds[side] - dot(edges.inward[side], self._velocity[corner])
        times = (dot(edges.inward[side], self._place[corner]) - self._offsets[side]) / np.maximum(closing, 1e-12)
        possible = (closing > 1e-9) & (times > self._now[owners[other]] - TOLERANCE)
        possible &= times < self._limits[owners[other]]
        corner, struck, side, times = corner[possible], struck[possible], side[possible], times[possible]
        # Meeting the next side but one is a collapse of the side between.
        hits = (side != self._sides[corner, 0]) & (side != self._sides[corner, 1])
        hits &= (struck != self._next[corner]) & (self._next[struck] != self._previous[corner])
        along, place = edges.directions[side], self._at(corner, times)
        hits &= dot(along, place - self._at(struck, times)) > -TOLERANCE
        hits &= dot(along, self._at(self._next[struck], times) - place) > -TOLERANCE
        return corner[hits], struck[hits], times[hits]

    def _collapse(self, corners: Array) -> None:
        ahead = self._next[corners]
        before, after = self._previous[corners], self._next[ahead]
        # The slower corner's place is the more exact.
        is_slower = np.abs(self._velocity[corners]).sum(axis=1) < np.abs(self._velocity[ahead]).sum(axis=1)
        nodes = self._add_nodes(np.where(is_slower, corners, ahead))
        self._sink[corners] = self._sink[ahead] = nodes
        is_last = before == after
        self._sink[before[is_last]] = nodes[is_last]
        goes_on = ~is_last
        merged = self._start(nodes[goes_on], self._sides[corners[goes_on], 0], self._sides[ahead[goes_on], 1])
        self._link(before[goes_on], merged)
        self._link(merged, after[goes_on])

    def _split(self, corners: Array, struck: Array) -> None:
        before, after, beyond = self._previous[corners], self._next[corners], self._next[struck]
        self._sink[corners] = nodes = self._add_nodes(corners)
        first = self._start(nodes, self._sides[corners, 0], self._sides[struck, 1])
        second = self._start(nodes, self._sides[struck, 1], self._sides[corners, 1])
        for tail, head in ((before, first), (first, beyond), (struck, second), (second, after)):
            self._link(tail, head)

    def _start(self, nodes: Array, before: Array, after: Array) -> Array:
        corners = self._count + np.arange(len(nodes))
        self._count += len(nodes)
        self._source[corners] = nodes
        self._sides[corners] = np.column_stack([before, after])
        first, second = self._edges.inward[before], self._edges.inward[after]
        self._place[corners] = meeting_point(first, self._offsets[before], second, self._offsets[after])
        self._velocity[corners] = meeting_point(first, self._speeds[before], second, self._speeds[after])
        self._alive = np.concatenate([self._alive, corners])
        return corners

    def _link(self, tails: Array, heads: Array) -> None:
        self._next[tails] = heads
        self._previous[heads] = tails

    def _owners(self, corners: Array) -> Array:
        return np.asarray(self._edges.owners[self._sides[corners, 1]])

    def _at(self, corners: Array, times: Array) -> Array:
        return np.asarray(self._place[corners] + self._velocity[corners] * times[:, None])

    def _add_nodes(self, corners: Array) -> Array:
        times = self._now[self._owners(corners)]
        self._nodes.append(np.column_stack([self._at(corners, times), times]))
        self._node_count += len(corners)
        return np.arange(self._node_count - len(corners), self._node_count)

    def skeleton(self) -> Skeleton:
        ended, stopped = np.flatnonzero(self._sink >= 0), np.flatnonzero(self._stopped)
        source, sink = self._source[ended], self._sink[ended]
        brinks = np.column_stack([self._sink[stopped], self._sink[self._next[stopped]]])
        # A corner's path leads up the face before it, and down the face after it.
        faces = np.concatenate([self._sides[ended, 0], self._sides[ended, 1], self._sides[stopped, 1]])
        tails = np.concatenate([source, sink, brinks[:, 1]])
        heads = np.concatenate([sink, source, brinks[:, 0]])
        faces, corners = _walk_round(self._edges, faces * self._node_count + tails, heads, self._node_count)
        return Skeleton(np.concatenate(self._nodes), faces, corners, brinks, self._owners(stopped))


def _walk_round(edges: Edges, keys: Array, heads: Array, node_count: int) -> tuple[Array, Array]:
    """Follows each face's paths from the end of its edge back to the start. A key is a face and a path's first node."""
    order = np.argsort(keys)
    keys, heads = np.append(keys[order], -1), np.append(heads[order], -1)
    face, node = np.arange(len(edges)), edges.following
    steps = [(face, face)]
    for _ in range(3 * np.bincount(edges.owners).max(initial=0)):
        if not len(face):
            break
        steps.append((face, node))
        wanted = face * node_count + node
        path = np.searchsorted(keys[:-1], wanted)
        goes_on = (keys[path] == wanted) & (heads[path] != face)
        face, node = face[goes_on], heads[path[goes_on]]
    faces, corners = map(np.concatenate, zip(*steps, strict=True))
    order = np.argsort(faces, kind="stable")
    return faces[order], corners[order]
