"""Puts the names of the mapped shops over their windows."""

import numpy as np
import shapely

from models.formats.files import one_line
from models.geometry.neighbours import pairs_within

from ..buildings.building import Buildings
from ..buildings.fittings import shop_fronts
from ..buildings.guessing import is_shop
from ..map import TownMap
from .streetscape import SHOP_SIGN_SIZE, Kind, Things

REACH = 16.0  # m from where a shop is mapped to the middle of its front
MAX_NAME_LENGTH = 28  # characters; a longer name would be too small to read
MIN_SCALE = 0.55
LIFT = 0.16  # m above the top of the windows, which clears an awning


def shop_signs(town_map: TownMap, buildings: Buildings, first_label: int) -> tuple[Things, list[str]]:
    """The signs, and their labels. Each shop has the nearest front that no nearer shop has taken."""
    shops = [(spot.tags, shapely.Point(spot.x, spot.y)) for spot in town_map.spots if is_shop(spot.tags)]
    shops += [(area.tags, area.polygon.centroid) for area in town_map.areas if is_shop(area.tags)]
    names = [one_line(tags.get("name", ""), MAX_NAME_LENGTH + 1) for tags, _ in shops]
    lines, _ = shop_fronts(buildings, buildings.panel_lines()[0])
    middles, along = lines.mean(axis=1), lines[:, 1] - lines[:, 0]
    scales = np.minimum(np.hypot(along[:, 0], along[:, 1]) / SHOP_SIGN_SIZE[0], 1.0)
    shop, front, distance = pairs_within(shapely.get_coordinates([place for _, place in shops]), middles, REACH)
    shop_at: dict[int, int] = {}
    signed = set()
    for one, its_front in np.column_stack([shop, front])[np.argsort(distance, kind="stable")].tolist():
        is_free = one not in signed and its_front not in shop_at
        if is_free and 0 < len(names[one]) <= MAX_NAME_LENGTH and scales[its_front] >= MIN_SCALE:
            shop_at[its_front] = one
            signed.add(one)
    fronts, count = list(shop_at), len(shop_at)
    signs = Things(
        kinds=np.full(count, Kind.SHOP_SIGN, np.uint8),
        feet=middles[fronts] + (0.0, 0.0, LIFT),
        headings=np.arctan2(along[fronts, 1], along[fronts, 0]),
        scales=scales[fronts],
        slopes=np.zeros((count, 2)),
        labels=first_label + np.arange(count, dtype=np.int32),
    )
    return signs, [names[one] for one in shop_at.values()]
