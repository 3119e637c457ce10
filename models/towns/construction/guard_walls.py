"""Low walls along the streets, wherever a car that left one would fall, or be rolled over by a steep bank."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from models.geometry.mesh import Array, at_height
from models.towns.ground import Cover, Storey

from .graphs import connected_parts
from .land import Earthworks
from .land_use import LandUse
from .relief import StreetEdges
from .triangles import GroundBuilder, leftward_at_vertices

HEIGHT = 0.85  # m
FOOTING = 0.5  # m below the street's edge
THICKNESS = 0.55  # m at its foot; its back slopes
FROM_PAVEMENT = 0.2  # m
FROM_KERB = 1.5  # m, where there is no pavement, which leaves room for lamps and signs
MIN_DROP = 1.8  # m
MIN_RISE = 3.8  # m
REACH = 5.0  # m beyond the wall, within which the land must fall or rise that far
SPREAD = 2  # edges by which a wall carries on past each end of the danger
MIN_LENGTH = 6.0  # m; a shorter wall would be only a post to hit


def add_guard_walls(
    builder: GroundBuilder,
    edges: StreetEdges,
    earthworks: Earthworks,
    land_use: LandUse,
    kept_clear: Sequence[BaseGeometry],
) -> None:
    vertices, starts, ends, is_pavement = edges
    xy, z = vertices[:, :2], vertices[:, 2]
    outward = -leftward_at_vertices(xy, starts, ends)
    offsets = np.full(len(xy), FROM_KERB)
    offsets[starts[is_pavement]] = offsets[ends[is_pavement]] = FROM_PAVEMENT
    fronts, backs = (xy + outward * (offsets[:, None] + beyond) for beyond in (0.0, THICKNESS))

    beyond = fronts[starts] + REACH * outward[starts]
    rises = earthworks.heights(beyond)[0] - z[starts]
    is_dangerous = (rises < -MIN_DROP) | (rises > MIN_RISE) | land_use.is_water(beyond)
    walled = _long_enough(is_dangerous, xy, starts, ends)
    for _ in range(SPREAD):
        walled = np.isin(starts, ends[walled]) | np.isin(ends, starts[walled]) | walled
    starts, ends = starts[walled], ends[walled]
    bases = shapely.linestrings(np.stack([fronts[starts], fronts[ends], backs[ends], backs[starts]], axis=1))
    in_the_way = shapely.STRtree(np.asarray(bases)).query(np.array(kept_clear, object), "intersects")[1]
    walled = _long_enough(~np.isin(np.arange(len(starts)), in_the_way), xy, starts, ends)
    starts, ends = starts[walled], ends[walled]

    feet, tops, heels = at_height(fronts, z - FOOTING), at_height(fronts, z + HEIGHT), at_height(backs, z - FOOTING)
    builder.add_quads((feet[ends], feet[starts], tops[starts], tops[ends]), Cover.PARAPET, Storey.LAND)
    builder.add_quads((heels[starts], heels[ends], tops[ends], tops[starts]), Cover.PARAPET, Storey.LAND)
    caps = np.stack([feet, heels, tops], axis=1)
    builder.add(caps[np.setdiff1d(starts, ends)], Cover.PARAPET, Storey.LAND)
    builder.add(caps[np.setdiff1d(ends, starts), ::-1], Cover.PARAPET, Storey.LAND)


def _long_enough(chosen: Array, xy: Array, starts: Array, ends: Array) -> Array:
    """Those of the chosen edges that are in a run of MIN_LENGTH or more."""
    runs = connected_parts(len(xy), starts[chosen], ends[chosen])[starts]
    lengths = np.bincount(runs, chosen * np.hypot(*(xy[ends] - xy[starts]).T), len(xy))
    return np.asarray(chosen & (lengths[runs] >= MIN_LENGTH))
