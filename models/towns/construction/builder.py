"""The order in which a town's streets and ground are made."""

from math import ceil

import numpy as np

from models.formats.files import FileError
from models.geometry.mesh import at_height
from models.towns.ground import KERB_HEIGHT, TILE_SIZE
from models.towns.map import MARGIN, Progress, TownMap
from models.towns.site import MAX_STREET_LENGTH, Site
from models.towns.street import Street, StreetKind

from .crossings import describe_level_crossings, settle_crossings
from .guard_walls import add_guard_walls
from .land import SEA_LEVEL, Earthworks, land_to_the_horizon, natural_land, sea_of
from .land_use import LandUse
from .network import plan_network
from .overlaps import with_corners_joined
from .paving import pave, street_outlines
from .relief import Relief
from .structures import find_structures
from .surface import StreetSurface, fit_surface
from .triangles import GroundBuilder


def build_site(town_map: TownMap, progress: Progress = lambda *_: None) -> tuple[Site, list[str]]:
    """With it comes a sentence for each thing that was left out or changed. Raises FileError if it has no streets."""
    progress("Joining the streets", 0.0)
    links, left_out = plan_network(town_map)
    if not any(link.style.kind != StreetKind.RAILWAY and not link.style.layer for link in links):
        raise FileError(f"{town_map.name} has no streets that a car can drive on")
    if sum(link.length for link in links) > MAX_STREET_LENGTH:
        limit = f"{MAX_STREET_LENGTH / 1000:,.0f} km"
        raise FileError(f"{town_map.name} has more streets than the limit of {limit}; try a smaller square")
    reach = TILE_SIZE * ceil((0.5 * town_map.size + MARGIN) / TILE_SIZE)
    land, land_use = natural_land(town_map, reach), LandUse(town_map, reach)

    progress("Laying the kerbs", 0.1)
    samples, overlaps = settle_crossings(links)
    outlines = street_outlines(links)
    overlaps = with_corners_joined(overlaps, samples, outlines.carriageway)

    progress("Levelling the streets", 0.25)
    under_water = samples.layer < 0
    under_water[under_water] = land_use.is_water(samples.xy[under_water])
    surface = fit_surface(samples, overlaps, land.at(samples.xy), under_water)
    structures = find_structures(surface)

    progress("Paving", 0.45)
    paving = pave(outlines, [structure.footprint for structure in structures], land_use, reach)

    progress("Building bridges and tunnels", 0.8)
    earthworks, builder, sea = Earthworks(land, surface), GroundBuilder(), sea_of(town_map)
    relief = Relief(paving, surface, earthworks)
    relief.build(builder, structures, sea)
    ways_in = [outlines.carriageway, outlines.ballast, *(structure.open_part for structure in structures)]
    add_guard_walls(builder, relief.street_edges(), earthworks, land_use, ways_in)
    for structure in structures:
        structure.build(builder, earthworks, outlines.carriageway)
    streets = _streets(surface)
    site = Site(
        size=town_map.size,
        drives_on_left=town_map.drives_on_left,
        streets=[street for street in streets if street.kind != StreetKind.RAILWAY],
        railways=[street for street in streets if street.kind == StreetKind.RAILWAY],
        ground=builder.finished(),
        land=land_to_the_horizon(town_map),
        sea_level=None if sea is None else SEA_LEVEL,
    )
    return site, left_out + describe_level_crossings(samples, surface.overlaps)


def _streets(surface: StreetSurface) -> list[Street]:
    samples = surface.samples
    heights = surface.height_beside(samples.xy, np.arange(len(samples)))
    heights[(samples.kind == StreetKind.RAILWAY) & (samples.layer == 0)] += KERB_HEIGHT
    streets = []
    for link, points in zip(samples.links, np.split(at_height(samples.xy, heights), samples.firsts[1:]), strict=True):
        style = link.style._asdict()
        del style["layer"]
        streets.append(Street(start=link.start, end=link.end, points=points, **style))
    return streets
