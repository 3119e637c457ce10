"""The order in which a town is made up."""

from models.towns.map import TownMap
from models.tracks.generating import GeneratorRandom

from .geography import SIZE, Geography
from .houses import build_houses
from .land_use import plan_land
from .main_roads import lay_main_roads
from .names import Names
from .side_streets import grow_side_streets
from .sights import place_sights, place_trees_and_fountain
from .ways import map_ways


def generate_map(seed: str) -> TownMap:
    rng = GeneratorRandom(f"tandem town:{seed}")
    has_sea = rng.pick((False, True))
    geography = Geography(rng, has_sea)
    while not geography.has_room_for_roads:
        geography = Geography(rng, has_sea)
    names = Names(rng, has_sea)
    network = lay_main_roads(geography, names, rng)
    sights = place_sights(network, geography, names, rng)
    sites = [sight.polygon for sight in sights]
    grow_side_streets(network, geography, sites, names, rng)
    land = plan_land(network, geography, names, rng)
    houses, shops = build_houses(network, geography, [*land.kept_open, *sites], names, rng)
    return TownMap(
        name=names.town,
        size=SIZE,
        ways=map_ways(network),
        areas=[*land.areas, *sights, *houses],
        spots=[*place_trees_and_fountain(network, geography), *shops],
        heights=geography.heights(),
    )
