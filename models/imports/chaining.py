"""Joins a file's lines into one: the parts of a ride, or the ways of a map, in any order and either direction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .survey import Z

TOUCH_DISTANCE = 2.0  # m between ends that count as the same place
MAX_BREAK = 3000.0  # m that may be crossed from one part of a recording to the next
# A gap between separate lines is crossed only if it is within both of these limits.
MAX_GAP = 250.0  # m
MAX_GAP_SHARE = 0.3  # of the shorter line
U_TURN_COSINE = -0.87  # no road turns more sharply than this at a junction
HEADING_DISTANCE = 20.0  # m over which the direction of a line's end is measured
CIRCUIT_WEIGHT = 1.5  # a circuit scores this many times its length, so that it is preferred to an open road
MAX_SEARCHED_LINES = 500  # only the longest lines are searched
MAX_SEARCH_STEPS = 20_000  # from each end of each starting line
MAX_STARTING_LINES = 5

# Line n has ends 2n, its start, and 2n + 1. A chain lists the end by which it enters each line, so `end ^ 1` is
# the end by which it leaves.
Chain = list[int]


class Joined(NamedTuple):
    line: Array
    used: list[int]  # indices of the lines that it is made of


def length_of(line: Array) -> float:
    return float(np.hypot(*np.diff(line[:, :Z], axis=0).T).sum())


def along_chain(lines: list[Array], chain: Chain) -> Array:
    return np.concatenate([lines[end // 2][::-1] if end % 2 else lines[end // 2] for end in chain])


def plain_chains(lines: list[Array]) -> list[Chain]:
    """Puts every line in a chain. Lines join where there is no choice: only two ends meet, or one follows the last."""
    ends = np.array([line[index, :Z] for line in lines for index in (0, -1)]) @ (1, 1j)
    partners = np.full(len(ends), -1)
    _, places, counts = np.unique(np.round(ends / TOUCH_DISTANCE), return_inverse=True, return_counts=True)
    pairs = np.argsort(places, kind="stable")[counts.repeat(counts) == 2].reshape(-1, 2)
    finishes = 2 * np.flatnonzero(np.abs(ends[2::2] - ends[1:-1:2]) <= TOUCH_DISTANCE) + 1
    partners[finishes], partners[finishes + 1] = finishes + 1, finishes
    first, second = pairs[(partners[pairs] < 0).all(axis=1)].T
    partners[first], partners[second] = second, first
    unused = set(range(len(lines)))
    partner_of = partners.tolist()

    def onward(chain: Chain) -> Chain:
        while (end := partner_of[chain[-1] ^ 1]) // 2 in unused:
            unused.remove(end // 2)
            chain.append(end)
        return chain

    chains = []
    for line in range(len(lines)):
        if line in unused:
            unused.remove(line)
            chains.append(_reversed(onward(_reversed(onward([2 * line])))))
    return chains


def joined(lines: list[Array], recordings: list[int]) -> Joined:
    """The longest chain that can be found, preferring one that closes.

    `recordings` has a number for each line. The parts of one recording have the same, and are in order.
    """
    lengths = np.array([length_of(line) for line in lines])
    searched = np.sort(np.argsort(-lengths, kind="stable")[:MAX_SEARCHED_LINES])
    network = _Network([lines[index] for index in searched], lengths[searched], np.take(recordings, searched))
    chains: list[tuple[float, Chain]] = []
    for first in np.argsort(-network.lengths, kind="stable").tolist():
        if len(chains) < MAX_STARTING_LINES and not any(first == end // 2 for _, chain in chains for end in chain):
            chains.append(network.best_through(first))
    _, best = max(chains, key=lambda found: found[0])
    chain = network.in_file_order(best)
    chain = [2 * int(searched[end // 2]) + end % 2 for end in chain]
    return Joined(along_chain(lines, chain), [end // 2 for end in chain])


class _Network:
    """Which ends of which lines can be joined, and the search for the best chain through them."""

    def __init__(self, lines: list[Array], lengths: Array, recordings: Array) -> None:
        self.lengths = lengths
        self._recordings = recordings
        inward = [way for line in lines for way in (line[:, :Z], line[::-1, :Z])]
        ends = np.array([way[0] for way in inward]) @ (1, 1j)
        headings = np.array([_heading(way) for way in inward])
        self._gaps = np.abs(ends[:, None] - ends)
        self._straightness = -headings @ headings.T
        self._links = [self._links_from(end) for end in range(len(ends))]

    def best_through(self, line: int) -> tuple[float, Chain]:
        score, chain = self._extended([2 * line])
        return (score, chain) if self._closes(chain) else self._extended(_reversed(chain))

    def in_file_order(self, chain: Chain) -> Chain:
        """The chain in the direction that most of it was drawn in. If it closes, it starts at the earliest line."""
        if sum(self.lengths[end // 2] * (-1 if end % 2 else 1) for end in chain) < 0.0:
            chain = _reversed(chain)
        first = chain.index(min(chain)) if self._closes(chain) else 0
        return chain[first:] + chain[:first]

    def _closes(self, chain: Chain) -> bool:
        return bool(self._gaps[chain[-1] ^ 1, chain[0]] <= TOUCH_DISTANCE)

    def _links_from(self, end: int) -> list[int]:
        """The ends that a chain may go on to, the likeliest first."""
        line = end // 2
        next_part = end + 1 if end % 2 else end - 1
        resumes = 0 <= next_part < len(self._gaps) and self._recordings[next_part // 2] == self._recordings[line]
        links = [next_part] if resumes and self._gaps[end, next_part] <= MAX_BREAK else []
        gaps = np.where(self._straightness[end] > U_TURN_COSINE, self._gaps[end], np.inf)
        gaps[[end, end ^ 1, *links]] = np.inf
        touching = np.flatnonzero(gaps <= TOUCH_DISTANCE).tolist()
        if touching:
            return links + sorted(touching, key=lambda other: -self._straightness[end, other])
        nearest = int(gaps.argmin())
        if gaps[nearest] <= min(MAX_GAP, MAX_GAP_SHARE * self.lengths[[line, nearest // 2]].min()):
            links.append(nearest)
        return links

    def _extended(self, chain: Chain) -> tuple[float, Chain]:
        """The best score and chain from a depth-first search onward from its last end. Gaps count against a chain."""
        chain = list(chain)
        taken = {end // 2 for end in chain}
        exits = [end ^ 1 for end in chain[:-1]]
        totals = [float(self.lengths[list(taken)].sum() - self._gaps[exits, chain[1:]].sum())]
        best = (self._score(chain, totals[-1]), list(chain))
        untried: list[Iterator[int]] = [iter(self._links[chain[-1] ^ 1])]
        for _ in range(MAX_SEARCH_STEPS):
            if (end := next((end for end in untried[-1] if end // 2 not in taken), None)) is None:
                if len(untried) == 1:
                    break
                taken.remove(chain.pop() // 2)
                untried.pop()
                totals.pop()
                continue
            totals.append(totals[-1] + self.lengths[end // 2] - self._gaps[chain[-1] ^ 1, end])
            chain.append(end)
            taken.add(end // 2)
            untried.append(iter(self._links[end ^ 1]))
            if (score := self._score(chain, totals[-1])) > best[0]:
                best = (score, list(chain))
        return best

    def _score(self, chain: Chain, metres: float) -> float:
        return CIRCUIT_WEIGHT * metres if self._closes(chain) else metres


def _reversed(chain: Chain) -> Chain:
    return [end ^ 1 for end in reversed(chain)]


def _heading(xy: Array) -> Array:
    """The unit vector along which the line sets off."""
    start = xy[:100]
    step = start[min(int(np.searchsorted(curves.distances(start), HEADING_DISTANCE)), len(start) - 1)] - start[0]
    return np.asarray(step / (np.hypot(*step) + 1e-9))
