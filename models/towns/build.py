"""From a map to a town."""

from dataclasses import replace

from models.formats.files import MAX_TITLE_LENGTH, one_line

from .buildings.planning import plan_buildings
from .construction.builder import build_site
from .infill import guess_houses
from .map import Progress, TownMap
from .streetscape.planning import plan_streetscape
from .town import Town

__all__ = ["build_site", "build_town"]

SITE_SHARE = 0.7  # of the time
BUILDINGS_SHARE = 0.15  # of the time


def build_town(town_map: TownMap, progress: Progress = lambda *_: None) -> Town:
    """Raises FileError if the map has no streets."""
    site, left_out = build_site(town_map, lambda doing, share: progress(doing, SITE_SHARE * share))
    progress("Putting up the buildings", SITE_SHARE)
    # A made-up map leaves nothing out.
    if town_map.centre and (houses := guess_houses(town_map, site)):
        town_map = replace(town_map, areas=[*town_map.areas, *houses])
        left_out.append(f"The map has no buildings along some streets, so {len(houses):,} houses there are guesses.")
    buildings, not_built = plan_buildings(town_map, site)
    progress("Planting trees and painting lines", SITE_SHARE + BUILDINGS_SHARE)
    streetscape = plan_streetscape(town_map, site, buildings)
    return Town(
        name=one_line(town_map.name, MAX_TITLE_LENGTH) or "Town",
        credits=tuple(town_map.credits),
        left_out=(*town_map.left_out, *left_out, *not_built),
        centre=town_map.centre,
        site=site,
        buildings=buildings,
        streetscape=streetscape,
    )
