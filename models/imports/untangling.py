"""Finds the road in a line that goes over itself.

Laps, a ride out and back, a wrong turn and a loop's approach are all one thing: a stretch that is covered twice. There
are four ways to cut the line so that it is covered once. Whichever keeps the most of the ride is taken. If even that
would lose too much, both passes stay, to be laid side by side.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models.geometry import curves
from models.geometry.mesh import Array

from .chaining import CIRCUIT_WEIGHT
from .meetings import Approaches, find_approaches, find_meetings, followed_back
from .smoothing import SAMPLE_SPACING

MAX_PASS_GAP = 24.0  # m by which two passes along one road may be recorded apart, here and there
# Two passes share a road from the first place to the last where they are this near. The limit grows with the noise.
SAME_WAY_GAP = 12.0  # m
# Passes in opposite directions must be nearer, since a hairpin's legs and a circuit's straights can be close.
OPPOSITE_WAY_GAP = 6.0  # m
MIN_SHARED_LENGTH = 15.0  # m; any less is a touch
MIN_SAME_WAY_SHARED_LENGTH = 45.0  # m; any less is a crossing at a narrow angle

# Cutting off a hairpin's tip leaves a turn sharper than this. Cutting off a dead end leaves a gentler one.
HAIRPIN_COSINE = -0.5
MAX_HAIRPIN_LEG = 60.0  # m
APPROACH_SAMPLES = 8  # before and after a junction, over which its turn is measured

# A knot is a loop too small to have room for a bridge, so it is cut out.
MAX_KNOT_LENGTH = 240.0  # m
MAX_KNOT_GAP = 0.75 * SAMPLE_SPACING  # m between the samples at which it crosses itself
MAX_KNOT_RISE = 7.0  # m; a real loop that climbs this much passes over itself

MAX_CUT_SHARE = 0.15  # of the ride that may be cut in all, before passes are kept side by side
MAX_FREE_CUT = 300.0  # m; a cut that loses less is made even when that share is used up
MIN_ROAD_LENGTH = 150.0  # m
SAMPLES_PER_PLACE = 8
MAX_END_GAP = 30.0  # m between ends that are joined
MAX_END_TRIM_SHARE = 0.05  # of a line that may be trimmed to bring its ends that near
LAP_CUT_CANDIDATES = 24  # places at which cutting a lap is tried


class Cut(NamedTuple):
    kept: Array  # indices of samples
    closed: bool


class Untangler:
    """`xyz` has a sample every SAMPLE_SPACING. If `closed`, its ends are near enough to be joined."""

    def __init__(self, xyz: Array, closed: bool, noise: float) -> None:
        self._xy, self._z = xyz[:, :2], xyz[:, 2]
        self.now = Cut(np.arange(len(xyz)), closed)  # what is left after the cuts so far
        self._approaches = find_approaches(self._xy, MAX_PASS_GAP)
        shared = (_shared_part(meeting, noise) for meeting in find_meetings(self._approaches) if _is_long(meeting))
        self._shared = sorted(filter(_is_long, shared), key=lambda meeting: -len(meeting.later))
        # Every sample is at a place, which it shares with each other pass along that road.
        first = np.arange(len(xyz))
        for meeting in self._shared:
            np.minimum.at(first, meeting.later, meeting.earlier)
        self._place = followed_back(first) // SAMPLES_PER_PLACE
        self._metres = SAMPLE_SPACING * np.bincount(self._place)  # of the ride at each place
        self._allowance = MAX_CUT_SHARE * SAMPLE_SPACING * len(xyz)  # m that may still be cut
        self._doubled = np.zeros(len(xyz), bool)  # the samples of passes that are kept side by side

    def untangle(self) -> None:
        for meeting in self._shared:
            while _is_long(meeting := self._still_there(meeting)) and self._resolve(meeting):
                pass
        self._cut_knots()
        if not self.now.closed:
            self._close_up()

    def cut_between(self, earlier: int, later: int) -> None:
        """Makes whichever cut keeps the most, so that the line does not pass both of those samples."""
        cuts = self._cuts([(earlier, later)], earlier + APPROACH_SAMPLES, later - APPROACH_SAMPLES)
        self.now = max(cuts, key=self._score, default=self.now)

    def cut_ends(self, first: int, last: int) -> None:
        kept = self.now.kept
        self.now = Cut(kept[(kept >= first) & (kept <= last)], False)

    def covered_again(self) -> Array:
        """For each sample, whether what is kept goes along its road."""
        return np.isin(self._place, self._place[self.now.kept])

    def laps(self) -> float:
        """How many times the ride goes round what is kept; 0 if that is no circuit."""
        return self._covered(self.now) / (SAMPLE_SPACING * len(self.now.kept)) if self.now.closed else 0.0

    def _resolve(self, meeting: Approaches) -> bool:
        """Cuts out one of the meeting's two passes, unless that loses too much. Returns whether it made a cut."""
        earlier, later = meeting.earlier, meeting.later
        if meeting.facing[0] > 0.0:
            parts = np.array_split(np.arange(len(later)), min(LAP_CUT_CANDIDATES, len(later)))
            joints = [part[meeting.gap[part].argmin()] for part in parts]
            cuts = list(self._cuts([(earlier[k], later[k]) for k in joints], earlier.max(), later[0]))
        elif self._is_hairpin(meeting):
            return False
        else:
            outer, inner = (earlier[-1], later[-1]), (earlier[0], later[0])
            cuts = list(self._cuts([outer], earlier.max(), later[0], loops=[inner]))
        if not cuts:
            return False
        best = max(cuts, key=self._score)
        metres = self._covered(self.now)
        # Where the line starts or ends on the shared stretch, the second pass leads nowhere.
        at_an_end = any(metres - self._covered(cut) < MAX_END_GAP for cut in cuts)
        both = np.concatenate([earlier, later])
        third_pass = self._doubled[both].sum() * SAMPLE_SPACING > MIN_SHARED_LENGTH
        affordable = self._score(self.now) - self._score(best) < max(self._allowance, MAX_FREE_CUT)
        if not (affordable or at_an_end or third_pass):
            self._doubled[both] = True
            return False
        self._allowance -= metres - self._covered(best)
        self.now = best
        return True

    def _cuts(
        self, joints: list[tuple[int, int]], start: int, finish: int, loops: list[tuple[int, int]] | None = None
    ) -> Iterator[Cut]:
        """Keep only what lies between two passes, or leave just that out, or finish early, or start late."""
        kept, closed = self.now
        choices = [
            *(Cut(kept[(kept >= earlier) & (kept < later)], True) for earlier, later in loops or joints),
            *(Cut(kept[(kept < earlier) | (kept > later)], closed) for earlier, later in joints),
            *(Cut(part, self._ends_meet(part)) for part in (kept[kept < finish], kept[kept > start])),
        ]
        return (cut for cut in choices if MIN_ROAD_LENGTH < SAMPLE_SPACING * len(cut.kept) < SAMPLE_SPACING * len(kept))

    def _ends_meet(self, kept: Array) -> bool:
        return len(kept) > 0 and bool(np.hypot(*(self._xy[kept[0]] - self._xy[kept[-1]])) < MAX_END_GAP)

    def _samples_at_each_place(self, cut: Cut) -> Array:
        return np.bincount(self._place[cut.kept], minlength=len(self._metres))

    def _covered(self, cut: Cut) -> float:
        """m of the ride, counting every pass, whose road is kept."""
        return float(self._metres[self._samples_at_each_place(cut) > 0].sum())

    def _score(self, cut: Cut) -> float:
        """The metres of the ride that are covered. A circuit gets a bonus for the places that it passes only once."""
        samples = self._samples_at_each_place(cut)
        score = self._metres[samples > 0].sum()
        if cut.closed:
            passed_once = (samples > 0) & (samples < 1.5 * SAMPLES_PER_PLACE)
            score += (CIRCUIT_WEIGHT - 1.0) * self._metres[passed_once].sum()
        return float(score)

    def _still_there(self, approaches: Approaches) -> Approaches:
        there = np.zeros(len(self._xy), bool)
        there[self.now.kept] = True
        return approaches.only(there[approaches.earlier] & there[approaches.later])

    def _is_hairpin(self, meeting: Approaches) -> bool:
        kept = self.now.kept
        start, tip, tip_end, end = np.searchsorted(kept, [*meeting.earlier[[-1, 0]], *meeting.later[[0, -1]]])
        if (tip_end - tip) * SAMPLE_SPACING > 2.0 * MAX_HAIRPIN_LEG or (tip - start) * SAMPLE_SPACING > MAX_HAIRPIN_LEG:
            return False
        if start < APPROACH_SAMPLES or end + APPROACH_SAMPLES >= len(kept):
            return False
        ahead = curves.tangents(
            self._xy[kept[[start - APPROACH_SAMPLES, start, end, end + APPROACH_SAMPLES]]], closed=False
        )
        return bool(ahead[0] @ ahead[-1] < HAIRPIN_COSINE)

    def _close_up(self) -> None:
        """Makes a circuit of a ride that comes round near its start, but stops a little before or after it."""
        kept = self.now.kept
        spare = int(MAX_END_TRIM_SHARE * len(kept))
        starts = self._xy[kept[: spare + 1]] @ (1, 1j)
        finishes = self._xy[kept[::-1][: spare + 1]] @ (1, 1j)
        gaps = np.abs(starts[:, None] - finishes)
        trimmed = np.add.outer(np.arange(spare + 1), np.arange(spare + 1))
        gaps[trimmed > spare] = np.inf
        if gaps.min() < MAX_END_GAP:
            first, last = np.unravel_index(gaps.argmin(), gaps.shape)
            self.now = Cut(kept[first : len(kept) - last], True)

    def _cut_knots(self) -> None:
        """Cuts out small loops, as in a car park or once round a roundabout."""
        touches = self._approaches.only(self._approaches.gap < MAX_KNOT_GAP)
        touches = touches.only(np.abs(self._z[touches.later] - self._z[touches.earlier]) < MAX_KNOT_RISE)
        while len((touches := self._still_there(touches)).later):
            kept = self.now.kept
            spans = SAMPLE_SPACING * (np.searchsorted(kept, touches.later) - np.searchsorted(kept, touches.earlier))
            spans[(spans > MAX_KNOT_LENGTH) | (spans > SAMPLE_SPACING * len(kept) - MIN_ROAD_LENGTH)] = 0.0
            if not spans.any():
                break
            earlier, later = touches.earlier[spans.argmax()], touches.later[spans.argmax()]
            self.now = self.now._replace(kept=kept[(kept < earlier) | (kept > later)])


def _is_long(meeting: Approaches) -> bool:
    if not len(meeting.later):
        return False
    return len(meeting.later) * SAMPLE_SPACING >= (
        MIN_SAME_WAY_SHARED_LENGTH if meeting.facing[0] > 0.0 else MIN_SHARED_LENGTH
    )


def _shared_part(meeting: Approaches, noise: float) -> Approaches:
    """From where the two stretches become one road to where they part; nothing, if they are two roads."""
    max_gap = (SAME_WAY_GAP if meeting.facing[0] > 0.0 else OPPOSITE_WAY_GAP) + 2.0 * noise
    close = np.flatnonzero(meeting.gap < max_gap)
    return meeting.only(np.arange(close[0], close[-1] + 1) if len(close) else close)
