"""Decides which streets can really pass over one another.

Guessed widths make streets overlap that do not, and streets that overlap share a surface. That can leave too short a
way from a bridge to the street under it for any ramp. Narrowing the streets there often helps. Where it does not, the
two cross on the level, so that both stay open.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within
from models.towns.street import POINT_SPACING, StreetKind

from .levels import lifted_clear
from .network import Link
from .overlaps import PARALLEL, STAGGER, Overlaps, find_overlaps
from .samples import Samples
from .style import MIN_WIDTH

NARROWING_REACH = 90.0  # m from a crossing that has no room
MIN_SAMPLES_ALONGSIDE = 4
STILL_TOUCHING_SHARE = 0.25  # of the stretch along which two streets overlap, since they may fork there
MAX_NARROWING = 0.55  # times a street's width
MAX_LIFTS = 8  # A crossing that is still not clear after these is lifting the street under it too.


def settle_crossings(links: Sequence[Link]) -> tuple[Samples, Overlaps]:
    """It may narrow some of the links."""
    samples = Samples(links)
    found = find_overlaps(samples)
    overlaps = _possible(found)
    troubled = _level_crossings(samples, overlaps)
    if not len(troubled):
        return samples, overlaps
    _narrow(samples, found, samples.xy[troubled[:, 0]])
    samples = Samples(links)
    return samples, _possible(find_overlaps(samples))


def describe_level_crossings(samples: Samples, overlaps: Overlaps) -> list[str]:
    """A sentence for each two streets that are mapped on different layers, but cross on the level."""
    names = (
        sorted({_name(samples.links[link]) for link in samples.link[pair]})
        for pair in _level_crossings(samples, overlaps)
    )
    crossings = (" crosses ".join(pair) if len(pair) == 2 else f"{pair[0]} crosses another" for pair in names)
    return [
        f"{each[0].upper()}{each[1:]} on the level: there is no room for a ramp." for each in dict.fromkeys(crossings)
    ]


def _name(link: Link) -> str:
    return link.style.name or ("the railway" if link.style.kind == StreetKind.RAILWAY else "an unnamed street")


def _possible(overlaps: Overlaps) -> Overlaps:
    """Tries each crossing in turn on level land, together with those that have passed."""
    while True:
        levels = np.zeros(overlaps.pairs.count)
        passed = np.zeros(len(overlaps.stacked_crossing), bool)
        for crossing in np.unique(overlaps.stacked_crossing):
            tried = passed | (overlaps.stacked_crossing == crossing)
            stacked = overlaps.stacked.only(tried)
            lifted = lifted_clear(levels, stacked.first, stacked.second, overlaps.joined, MAX_LIFTS)
            if lifted is not None:
                levels, passed = lifted, tried
        if passed.all():
            return overlaps
        # A new level crossing is a short cut, which may leave another with no room.
        overlaps = overlaps.levelled(overlaps.stacked_crossing[~passed])


def _level_crossings(samples: Samples, overlaps: Overlaps) -> Array:
    """(n, 2) samples, one pair for each two links of different layers whose middles cross on one surface."""
    joined = overlaps.joined
    near = joined.only(
        (samples.layer[joined.first] != samples.layer[joined.second]) & (joined.distance < POINT_SPACING)
    )
    pairs = np.column_stack([near.first, near.second])
    pairs = pairs[np.unique(samples.link[pairs], axis=0, return_index=True)[1]]

    def cross(first: Link, second: Link) -> bool:
        meet = {first.start, first.end} & {second.start, second.end}
        return not meet and bool(shapely.LineString(first.points).intersects(shapely.LineString(second.points)))

    return np.asarray(pairs[[cross(samples.links[one], samples.links[other]) for one, other in samples.link[pairs]]])


def _narrow(samples: Samples, overlaps: Overlaps, places: Array) -> None:
    """Parts the streets that run side by side near those places."""
    joined = overlaps.joined
    mapped_widths = [link.style.width for link in samples.links]
    near = np.zeros(len(samples), bool)
    near[pairs_within(samples.xy, places, NARROWING_REACH)[0]] = True
    parallel = np.abs((samples.ahead[joined.first] * samples.ahead[joined.second]).sum(axis=1)) > PARALLEL
    alongside = joined.only(near[joined.first] & parallel & (samples.link[joined.first] != samples.link[joined.second]))
    link_pairs = np.sort(samples.link[[alongside.first, alongside.second]].T, axis=1)
    for link_pair in np.unique(link_pairs, axis=0):
        pairs = alongside.only((link_pairs == link_pair).all(axis=1))
        apart = np.full(len(samples), np.inf)
        np.minimum.at(apart, pairs.first, pairs.distance)
        apart = apart[np.isfinite(apart)]
        if len(apart) < MIN_SAMPLES_ALONGSIDE:
            continue
        rows = [pairs.first[0], pairs.second[0]]
        distance = np.quantile(apart, STILL_TOUCHING_SHARE)
        room = 2.0 * (np.sqrt(max(distance**2 - STAGGER**2, 0.0)) - samples.margin[rows].sum())  # for both widths
        widths = np.array([mapped_widths[link] for link in samples.link[rows]])
        narrowest = np.minimum(widths, np.maximum(MAX_NARROWING * widths, MIN_WIDTH))
        if narrowest.sum() <= room < widths.sum():
            fitting = narrowest + (widths - narrowest) * (room - narrowest.sum()) / (widths - narrowest).sum()
            for link, width in zip(samples.link[rows], fitting.tolist(), strict=True):
                samples.links[link].narrow_to(width)
