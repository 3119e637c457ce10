"""Hedges and fences: those that are mapped, and those likely between a garden and its street."""

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import pairs_within, spans

from ..ground import Cover
from ..map import TownMap
from ..street import Level, StreetKind
from .clearance import Clearance, Room
from .lines import Lines, heading_of, spaced
from .props import PROP_KINDS
from .streetscape import HEDGE_LENGTH, Kind, Things, joined
from .survey import Survey, ways_where

FENCE_LENGTH = PROP_KINDS[Kind.FENCE].size  # m
LENGTHS = {Kind.HEDGE: HEDGE_LENGTH, Kind.FENCE: FENCE_LENGTH, Kind.RAILING: FENCE_LENGTH}
ROOMS = {kind: Room(0.5 * length, 0.1, 1.2, 1.4, max_slope=0.35) for kind, length in LENGTHS.items()}
ROOMS[Kind.HEDGE] = ROOMS[Kind.HEDGE]._replace(half_depth=0.5, from_walls=1.8)
MAX_PIECES = 15_000  # of each kind, mapped or guessed
PLOT_WIDTH = 17.0  # m of street that one garden has
GATEWAY = 4.0  # m of that which is left open
HOUSE_REACH = 20.0  # m from the front of a garden to its house
FRONT_GAP = 0.9  # m from the back of the pavement
FRONT_SHARES = {Kind.HEDGE: 0.42, Kind.FENCE: 0.2}  # of the gardens
MAPPED_ROOM = 5.0  # m round a mapped one, within which none is guessed
WOODEN = ("wood", "split_rail", "pole", "picket")


def boundaries(
    town_map: TownMap, survey: Survey, clearance: Clearance, footpaths: Array, rng: np.random.Generator
) -> Things:
    lines = {
        Kind.HEDGE: ways_where(town_map, lambda tags: tags.get("barrier") == "hedge"),
        Kind.FENCE: ways_where(
            town_map, lambda tags: tags.get("barrier") == "fence" and tags.get("fence_type") in WOODEN
        ),
        Kind.RAILING: ways_where(
            town_map, lambda tags: tags.get("barrier") == "fence" and tags.get("fence_type") not in WOODEN
        ),
    }
    mapped = joined([_along(kind, each, clearance) for kind, each in lines.items()])
    guessed = _garden_fronts(survey, clearance, rng)
    kept = np.ones(len(guessed), bool)
    kept[pairs_within(guessed.feet, mapped.feet, MAPPED_ROOM)[0]] = False
    kept[pairs_within(guessed.feet, footpaths.mean(axis=1), 3.0)[0]] = False
    return joined([mapped, guessed.only(kept)])


def _along(kind: Kind, lines: Lines, clearance: Clearance) -> Things:
    line, along, _ = (values[:MAX_PIECES] for values in spaced(0.0, lines.lengths, LENGTHS[kind]))
    starts, ends = (lines.at(line, along + share * LENGTHS[kind]) for share in (-0.5, 0.5))
    return _between(kind, starts, ends, clearance)


def _between(kind: Kind, starts: Array, ends: Array, clearance: Clearance, only_on: tuple[Cover, ...] = ()) -> Things:
    headings = heading_of(ends - starts) + 0.5 * np.pi
    return clearance.stand(kind, 0.5 * (starts + ends), headings, ROOMS[kind], only_on=only_on)


def _garden_fronts(survey: Survey, clearance: Clearance, rng: np.random.Generator) -> Things:
    lived_on = (survey.levels == Level.GROUND) & np.isin(survey.kinds, (StreetKind.SECONDARY, StreetKind.RESIDENTIAL))
    lasts = np.where(lived_on, survey.lengths - survey.setbacks[1::2] - 1.0, 0.0)
    streets, along, widths = (values.repeat(2) for values in spaced(survey.setbacks[::2] + 1.0, lasts, PLOT_WIDTH))
    lefts = (
        np.tile((1.0, -1.0), len(streets) // 2) * (survey.half_widths + survey.pavements.clip(1.2) + FRONT_GAP)[streets]
    )
    middles = survey.lines.beside(streets, along, lefts)
    gardens = np.flatnonzero(clearance.site.probe.at(middles[:, :2]).covers == Cover.GARDEN)
    gardens = rng.permutation(gardens[clearance.near_a_building(middles[gardens], HOUSE_REACH)])
    counts = (len(gardens) * np.array(list(FRONT_SHARES.values()))).astype(int)
    fronts = []
    for kind, plots in zip(FRONT_SHARES, np.split(gardens, np.cumsum(counts)), strict=False):
        length = LENGTHS[kind]
        pieces = ((widths[plots] - GATEWAY) // length).clip(0).astype(int)
        row, piece = (values[:MAX_PIECES] for values in spans(np.zeros_like(pieces), pieces))
        plot = plots[row]
        first = along[plot] + (piece - 0.5 * pieces[row]) * length
        starts, ends = (survey.lines.beside(streets[plot], first + step, lefts[plot]) for step in (0.0, length))
        fronts.append(_between(kind, starts, ends, clearance, (Cover.GARDEN,)))
    return joined(fronts)
