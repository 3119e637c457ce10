"""What lies beside a wall: the ground, another building, or a street."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.geometry.neighbours import least_in_each, pairs_within, spans
from models.towns.site import Site
from models.towns.street import Level

from .blocks import reduced
from .clearance import Volumes
from .edges import Edges, dot

PARTY_GAP = 0.28  # m; buildings that are closer than this share a wall
STREET_REACH = 26.0  # m from a wall to the middle of a street that it faces
MIN_FACING = 0.6  # the cosine of the angle between a wall's normal and the way to its street
NO_STREET = 99  # in place of a StreetKind


def ground_at(site: Site, places: Array) -> Array:
    heights = site.probe.at(places).heights
    missing = np.isnan(heights)
    heights[missing] = site.land.at(places[missing])
    return heights


def places_along(edges: Edges, edge: Array, shares: Array) -> Array:
    """Points just outside those edges."""
    starts = edges.starts[edge]
    return np.asarray(starts + (edges.ends[edge] - starts) * shares[:, None] - PARTY_GAP * edges.inward[edge])


def heights_beside(edges: Edges, edge: Array, shares: Array, volumes: Volumes, owners: Array) -> tuple[Array, Array]:
    """At each share of the way along those edges, which must be in order: the top of any other building that stands
    there, or -inf; and whether the way there is roofed over. `owners` has the block of each of `edges`.
    """
    every = np.arange(len(edges))
    corners = [places_along(edges, every, np.full(len(edges), share)) for share in (0.0, 1.0)]
    near, volume = shapely.STRtree(volumes.outlines).query(shapely.linestrings(np.stack(corners, axis=1)))
    is_other = (volumes.owners[volume] != owners[near]) | volumes.is_split[volume]
    near, volume = near[is_other], volume[is_other]
    pair, sample = spans(np.searchsorted(edge, near), np.searchsorted(edge, near, "right"))
    volume = volume[pair]
    shapely.prepare(volumes.outlines)
    inside = shapely.contains_xy(volumes.outlines[volume], places_along(edges, edge[sample], shares[sample]))
    stands = inside & ~volumes.raised[volume]
    tops = reduced(np.maximum, volumes.tops[volume[stands]], sample[stands], len(edge), -np.inf)
    in_passage = inside & volumes.raised[volume] & volumes.is_split[volume]
    return tops, np.isin(np.arange(len(edge)), sample[in_passage])


def streets_faced(site: Site, edges: Edges, chosen: Array) -> tuple[Array, Array]:
    """For each edge, the m from the kerb of the nearest street in front of it, or inf; and that street's kind."""
    distances, kinds = np.full(len(edges), np.inf), np.full(len(edges), NO_STREET)
    streets = [street for street in site.streets if street.level == Level.GROUND]
    if not streets:
        return distances, kinds
    points = [street.points[::2, :2] for street in streets]
    street = np.repeat(np.arange(len(streets)), [len(each) for each in points])
    places = np.concatenate(points)
    centres = 0.5 * (edges.starts + edges.ends)[chosen]
    wall, point, distance = pairs_within(centres, places, STREET_REACH)
    in_front = dot(centres[wall] - places[point], edges.inward[chosen][wall]) > MIN_FACING * distance
    wall, street = np.flatnonzero(chosen)[wall[in_front]], street[point[in_front]]
    from_kerb = distance[in_front] - np.array([0.5 * each.width for each in streets])[street]
    nearest = least_in_each(wall, from_kerb)
    distances[wall[nearest]] = from_kerb[nearest]
    kinds[wall[nearest]] = np.array([each.kind for each in streets])[street[nearest]]
    return distances, kinds
