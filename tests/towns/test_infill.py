import shapely

from models.towns.build import build_town
from models.towns.map import TownMap

from .maps import block, street_grid, way

SOMEWHERE = (48.0, 11.0)


def test_bare_residential_streets_get_houses_except_in_a_park_or_near_mapped_buildings():
    park, mapped = block(-115, -115, -5, -5, leisure="park"), block(20, 20, 32, 30)
    town = build_town(TownMap("Test", 300.0, street_grid(), [park, mapped], centre=SOMEWHERE))
    houses = [outline for outline in town.buildings.footprints() if not outline.equals(mapped.polygon)]
    streets = shapely.MultiLineString([street.points[:, :2] for street in town.site.streets])
    assert len(houses) > 40
    assert f"{len(houses)} houses there are guesses" in town.left_out[0]
    assert shapely.distance(houses, streets).min() > 6.0
    assert shapely.distance(houses, mapped.polygon).min() > 30.0
    assert not shapely.intersects(houses, park.polygon).any()
    assert len(shapely.union_all(houses).geoms) == len(houses)


def test_a_lone_lane_stays_in_open_country():
    town = build_town(TownMap("Test", 600.0, [way((-290, 0), (290, 0))], centre=SOMEWHERE))
    assert (len(town.buildings), town.left_out) == (0, ())
