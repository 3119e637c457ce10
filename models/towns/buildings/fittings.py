"""What stands out from a wall: shops' fascias and awnings, balconies, and the hoods over doors."""

import numpy as np

from models.geometry.mesh import Array
from models.geometry.neighbours import spans
from models.scenery.facades import OPENINGS, Cladding, Faces, Pattern

from .building import ROOF, Buildings, Use
from .shapes import Section, end_caps, scattered, swept, trim_colours, unit_directions

# Cross-sections, as m out from the wall and m up. None reaches as far as the kerb.
FASCIA = ((0.0, 0.0), (0.14, 0.0), (0.14, 0.55), (0.0, 0.55))
AWNING = ((0.0, -0.3), (0.85, -0.42), (0.85, -0.22), (0.0, 0.3))
BALCONY = ((0.0, -0.12), (0.85, -0.12), (0.85, 0.9), (0.0, 0.9))
DOOR_HOOD = ((0.0, 0.0), (0.6, 0.0), (0.6, 0.08), (0.0, 0.3))
FASCIA_HEIGHT = OPENINGS[Pattern.SHOP].head + OPENINGS[Pattern.SHOP].frame  # m above the floor
HOOD_HEIGHT = OPENINGS[Pattern.DOOR].head + 0.2  # m above the floor
HOOD_WIDTH = 1.7  # m
SHOP_BAYS = 2  # in each shop
SHOP_GAP = 0.12  # m at each end of a shop's front
AWNING_SHARE = 0.5  # of the shops
SHOP_COLOURS = np.array(
    [(200, 62, 48), (44, 118, 92), (44, 88, 150), (232, 170, 52), (122, 48, 70), (42, 140, 150), (52, 56, 74)]
)
MIN_BALCONY_BAYS = 3
BALCONY_GAP = 0.5  # m at each end of a wall
MAX_BALCONIES = 30  # above each other


def front_fittings(buildings: Buildings) -> list[Faces]:
    ends, bay_widths = buildings.panel_lines()
    return [
        *_fascias_and_awnings(buildings, ends),
        *_balconies(buildings, ends),
        *_door_hoods(buildings, ends, bay_widths),
    ]


def shop_fronts(buildings: Buildings, ends: Array) -> tuple[Array, Array]:
    """(n, 2, 3) lines along the top of each shop's windows, and each one's building. `ends` are the panels'."""
    panels = buildings.panels
    shops = np.flatnonzero(panels.patterns == Pattern.SHOP)
    bays = np.diff(panels.bays[shops], axis=1)[:, 0].clip(1)
    counts = np.maximum(bays // SHOP_BAYS, 1)
    index, number = spans(0 * counts, counts)
    stops = np.where(number + 1 == counts[index], bays[index], (number + 1) * SHOP_BAYS)
    shares = np.column_stack([number * SHOP_BAYS, stops]) / bays[index, None]
    panel = shops[index]
    lines = ends[panel, :1] + (ends[panel, 1:] - ends[panel, :1]) * shares[..., None]
    lines = _raised(_shortened(lines, SHOP_GAP), panels.heights[panel, 0] + FASCIA_HEIGHT)
    return lines, buildings.walls.owners[panels.walls[panel]]


def _fascias_and_awnings(buildings: Buildings, ends: Array) -> list[Faces]:
    lines, owners = shop_fronts(buildings, ends)
    shop = np.floor(lines[:, 0, :2] @ (7.0, 13.0))
    colours = SHOP_COLOURS[(scattered(shop) * len(SHOP_COLOURS)).astype(int)]
    is_shaded = scattered(shop**2) < AWNING_SHARE
    return [
        *_closed(lines[~is_shaded], FASCIA, owners[~is_shaded], colours[~is_shaded]),
        *_closed(lines[is_shaded], AWNING, owners[is_shaded], colours[is_shaded], Cladding.STRIPES),
    ]


def _balconies(buildings: Buildings, ends: Array) -> list[Faces]:
    panels = buildings.panels
    is_wide = np.diff(panels.bays, axis=1)[:, 0] >= MIN_BALCONY_BAYS
    chosen = np.flatnonzero((panels.patterns == Pattern.BALCONY) & is_wide)
    owners = buildings.walls.owners[panels.walls[chosen]]
    floors, tops = panels.heights[chosen].T
    counts = ((tops - floors) // buildings.storeys[owners]).clip(0, MAX_BALCONIES).astype(int)
    index, storey = spans(0 * counts, counts)
    owners = owners[index]
    lines = _raised(_shortened(ends[chosen], BALCONY_GAP)[index], floors[index] + storey * buildings.storeys[owners])
    return _closed(lines, BALCONY, owners, trim_colours(buildings)[owners])


def _door_hoods(buildings: Buildings, ends: Array, bay_widths: Array) -> list[Faces]:
    panels = buildings.panels
    owners = buildings.walls.owners[panels.walls]
    has_room = np.diff(panels.heights, axis=1)[:, 0] > HOOD_HEIGHT + 0.35
    doors = np.flatnonzero((panels.patterns == Pattern.DOOR) & has_room & (buildings.uses[owners] == Use.HOUSE))
    lines = _shortened(ends[doors], 0.5 * (bay_widths[doors, None, None] - HOOD_WIDTH))
    lines = _raised(lines, panels.heights[doors, 0] + HOOD_HEIGHT)
    return _closed(lines, DOOR_HOOD, owners[doors], buildings.colours[owners[doors], ROOF])


def _closed(
    lines: Array, section: Section, owners: Array, colours: Array, cladding: Cladding = Cladding.RENDER
) -> list[Faces]:
    return [swept(lines, section, owners, colours, cladding=cladding), end_caps(lines, section, owners, colours)]


def _shortened(lines: Array, gap: Array | float) -> Array:
    return np.asarray(lines + gap * unit_directions(lines[:, 1] - lines[:, 0])[:, None] * ((1.0,), (-1.0,)))


def _raised(lines: Array, heights: Array) -> Array:
    return np.dstack([lines, heights[:, None].repeat(2, axis=1)])
