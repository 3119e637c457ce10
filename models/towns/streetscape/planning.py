"""From a map and its built streets to a streetscape."""

import numpy as np

from models.geometry.neighbours import pairs_within

from ..buildings.building import Buildings
from ..map import TownMap
from ..site import Site
from .boundaries import boundaries
from .clearance import Clearance
from .furnishing import Furnisher, furnish
from .junctions import find_approaches, find_crossings
from .markings import street_markings
from .paths import footpaths, tram_rails
from .planting import plant
from .props import PROP_KINDS, half_extents
from .shop_signs import shop_signs
from .streetscape import (
    FOUNTAIN_RADIUS,
    LOOSE_KINDS,
    MAX_PATCHES,
    MAX_THINGS,
    TREES,
    Kind,
    Paint,
    Streetscape,
    Things,
    joined,
)
from .survey import Survey

MIN_GAP = 0.25  # m between two loose things, or one and a trunk; if they touched, one would push the other over
TRUNK_RADIUS = 0.65  # m, of the largest
# They are laid end to end or side by side, and so are known to fit each other.
IN_ROWS = (Kind.FENCE, Kind.RAILING, Kind.PARKED_CAR, Kind.STALL)
MIN_ROW_SPACING = 2.0  # m between their middles


def plan_streetscape(town_map: TownMap, site: Site, buildings: Buildings) -> Streetscape:
    rng = np.random.default_rng(len(site.streets))
    survey = Survey(site.streets)
    clearance = Clearance(site, buildings.footprints())
    crossings = find_crossings(town_map, survey)
    approaches = find_approaches(town_map, survey, crossings)
    lines, line_paints = street_markings(site, survey, crossings, approaches)
    paths, rails = footpaths(town_map, site), tram_rails(town_map, site)
    furnisher = Furnisher(town_map, survey, clearance, rng)
    signs, shop_names = shop_signs(town_map, buildings, first_label=len(furnisher.names))
    things = joined(
        [
            signs,
            plant(town_map, survey, clearance, paths, rng),
            furnish(furnisher, crossings, approaches, paths),
            boundaries(town_map, survey, clearance, paths, rng),
        ]
    )
    things = _without_overlaps(things)
    is_loose = np.isin(things.kinds, LOOSE_KINDS)
    # Paint is drawn in this order, so rails lie over lines.
    paints = [np.full(len(paths), Paint.FOOTPATH), line_paints, np.full(len(rails), Paint.TRAM_RAIL)]
    return Streetscape(
        fixed=things.only(np.flatnonzero(~is_loose)[:MAX_THINGS]),
        loose=things.only(np.flatnonzero(is_loose)[:MAX_THINGS]),
        labels=furnisher.names + shop_names,
        patches=np.concatenate([paths, lines, rails])[-MAX_PATCHES:],
        paints=np.concatenate(paints).astype(np.uint8)[-MAX_PATCHES:],
    )


def _without_overlaps(things: Things) -> Things:
    """Without any loose thing that would touch a trunk, or an earlier loose thing."""
    radii = np.zeros(len(Kind))
    radii[list(TREES)] = TRUNK_RADIUS
    radii[Kind.FOUNTAIN] = FOUNTAIN_RADIUS
    radii[list(PROP_KINDS)] = [np.hypot(*half_extents(kind)[:2]) for kind in PROP_KINDS]
    kinds = things.kinds
    loose, touchable = np.flatnonzero(np.isin(kinds, LOOSE_KINDS)), np.flatnonzero(radii[kinds] > 0.0)
    ours, theirs, apart = pairs_within(things.feet[loose], things.feet[touchable], 2.0 * radii.max() + MIN_GAP)
    ours, theirs = loose[ours], touchable[theirs]
    in_a_row = (kinds[ours] == kinds[theirs]) & np.isin(kinds[ours], IN_ROWS)
    needed = np.where(in_a_row, MIN_ROW_SPACING, radii[kinds[ours]] + radii[kinds[theirs]] + MIN_GAP)
    kept = np.ones(len(things), bool)
    kept[ours[(ours > theirs) & (apart < needed)]] = False
    return things.only(kept)
