"""Guesses what the map leaves out: what a building is for, how tall it is, and what sort of roof it has."""

import numpy as np
import shapely

from models.geometry.mesh import Array
from models.towns.map import Tags, TownMap

from .blocks import UNKNOWN, RoofShape, chance, first_that_applies, middles, thickness
from .building import MAX_STOREY, MIN_STOREY, Use
from .regions import Region
from .tags import USUAL_STOREY
from .walls import ROOF_BAND

CELL_SIZE = 30.0  # m; a building's neighbourhood is a few of these each way
NEIGHBOURHOOD = (1.0, 2.0, 3.0, 2.0, 1.0)  # the weights of the cells across it
URBAN_DENSITY = 0.27  # the share of the land that is built on where houses give way to blocks
MAX_SHED_AREA = 22.0  # m²
MAX_GARAGE_AREA = 48.0  # m²
MAX_HOUSE_AREA = 280.0  # m²
MAX_TERRACE_THICKNESS = 11.0  # m
MIN_WORKS_THICKNESS = 17.0  # m
SHOP_REACH = 3.0  # m outside a building at which a shop may be mapped
SHOP_AMENITIES = {"restaurant", "cafe", "bar", "pub", "fast_food", "bank", "pharmacy", "post_office", "ice_cream"}
LAND_USES = {"industrial": Use.WORKS, "farmyard": Use.WORKS, "port": Use.WORKS, "retail": Use.STORE}
STOREYS = {
    Use.HOUSE: 2.8,
    Use.TERRACE: 2.9,
    Use.FLATS: USUAL_STOREY,
    Use.OFFICE: 3.5,
    Use.STORE: 4.0,
    Use.WORKS: 6.0,
    Use.CHURCH: 9.0,
    Use.TOWER: 8.0,
    Use.GARAGE: 2.5,
    Use.SHED: 2.4,
    Use.CANOPY: 3.2,
}  # m
CANOPY_DEPTH = 0.5  # m
MANSARD_PITCH = 1.7
MANSARD_HEIGHT = 2.8  # m
MAX_ROOF_HEIGHT = 4.6  # m; a deep building's roof is flat above this
MAX_CHURCH_ROOF_HEIGHT = 10.0  # m


def is_shop(tags: Tags) -> bool:
    return "shop" in tags or tags.get("amenity") in SHOP_AMENITIES


def guess_uses(blocks: Array, town_map: TownMap) -> None:
    outlines = blocks["outline"]
    area, depth, places = shapely.area(outlines), thickness(outlines), middles(outlines)
    blocks["density"] = _local_sum(places, np.where(blocks["min_height"] > 0.0, 0.0, area)) / CELL_SIZE**2
    tree = shapely.STRtree(outlines)
    shops = [(spot.x, spot.y) for spot in town_map.spots if is_shop(spot.tags)]
    blocks["has_shop"][tree.query_nearest(shapely.points(np.reshape(shops, (-1, 2))), SHOP_REACH)[1]] = True
    zoned = np.full(len(blocks), UNKNOWN)
    for zone in town_map.areas:
        if use := LAND_USES.get(zone.tags.get("landuse", "")):
            zoned[tree.query(zone.polygon, "intersects")] = use

    is_urban = blocks["density"] > URBAN_DENSITY
    floors = np.where(np.isnan(blocks["floors"]), blocks["height"] / USUAL_STOREY - 0.7, blocks["floors"])
    guesses = (
        (floors > 3.2, Use.FLATS),
        ((area < MAX_SHED_AREA) & ~(floors > 1.5), Use.SHED),
        ((area < MAX_GARAGE_AREA) & ~is_urban & ~(floors > 1.5), Use.GARAGE),
        ((zoned != UNKNOWN) & ~is_urban | (zoned == Use.WORKS), zoned),
        (is_urban & (area < 0.4 * MAX_HOUSE_AREA), Use.TERRACE),
        (is_urban, Use.FLATS),
        (area < MAX_HOUSE_AREA, Use.HOUSE),
        (blocks["has_shop"], Use.STORE),
        ((depth < MAX_TERRACE_THICKNESS) & (blocks["density"] < 0.6 * URBAN_DENSITY), Use.TERRACE),
        (depth > MIN_WORKS_THICKNESS, Use.WORKS),
    )
    guessed = first_that_applies(guesses, Use.FLATS)
    blocks["use"] = np.where(blocks["use"] == UNKNOWN, guessed, blocks["use"])


def guess_forms(blocks: Array, region: Region) -> None:
    """Sets the roofs and the storeys, and `eaves` and `bottom` as heights above the ground."""
    use = blocks["use"]
    blocks["is_guessed"] = np.isnan(blocks["height"]) & np.isnan(blocks["floors"])
    storey = np.array([STOREYS.get(each, USUAL_STOREY) for each in Use])[use]
    # A hall's storey is tall only when it is the only one.
    storey = np.where(blocks["floors"] > 1.0, np.minimum(storey, 4.0), storey)
    floors = np.where(np.isnan(blocks["floors"]), _guess_floors(blocks, region), blocks["floors"])
    _guess_roofs(blocks, region, np.where(np.isnan(blocks["height"]), floors, blocks["height"] / storey - 1.0))

    rise = np.minimum(blocks["roof_height"], blocks["pitch"] * thickness(blocks["outline"]))
    measured = np.maximum(blocks["height"] - rise, np.minimum(blocks["height"], 2.4))
    walls = np.where(np.isnan(measured), floors * storey + ROOF_BAND + np.where(blocks["has_shop"], 0.6, 0.0), measured)
    is_tall = np.isin(use, (Use.CHURCH, Use.TOWER))
    storey = np.where(is_tall, STOREYS[Use.TOWER], storey)
    floors = np.where(np.isnan(blocks["floors"]) | is_tall, np.rint(walls / storey), np.rint(floors)).clip(1.0)
    fitted = (walls - ROOF_BAND) / floors
    blocks["storey"] = np.where(np.isnan(measured) & ~is_tall, storey, fitted).clip(MIN_STOREY, MAX_STOREY)
    is_canopy = use == Use.CANOPY
    blocks["min_height"][is_canopy] = np.maximum(walls[is_canopy] - CANOPY_DEPTH, 2.6)
    blocks["bottom"] = blocks["min_height"]
    blocks["eaves"] = np.maximum(walls, blocks["min_height"] + CANOPY_DEPTH)


def _guess_floors(blocks: Array, region: Region) -> Array:
    use, density = blocks["use"], blocks["density"]
    area, places = shapely.area(blocks["outline"]), middles(blocks["outline"])
    luck = chance(blocks, "floors")
    is_block = np.isin(use, (Use.FLATS, Use.OFFICE))
    # Blocks are taller where land is scarce, and where they are large. A few are towers.
    block = np.interp(density, (0.1, URBAN_DENSITY, 0.45), (2.6, 3.8, 5.2)) * np.interp(area, (60, 500), (0.75, 1.1))
    block *= 0.82 + 0.36 * luck + np.where((luck > 0.9) & (area > 350.0) & (area < 1600.0), region.high_rise, 0.0)
    known = np.where(np.isnan(blocks["floors"]), blocks["height"] / USUAL_STOREY - 0.5, blocks["floors"])
    is_house = np.isin(use, (Use.HOUSE, Use.TERRACE))
    house = np.where(luck < region.bungalows + np.where(area > 160.0, 0.15, 0.0), 1.0, 2.0)
    house = np.where((use == Use.TERRACE) & (density > URBAN_DENSITY), 2.2 + 3.0 * density * luck + 0.6, house)
    floors = np.select([is_block, is_house], [block, house], 1.0)
    for is_alike in (is_block, is_house):
        is_known = is_alike & (known < 13.0)
        weight = _local_sum(places, is_known.astype(float))
        mean = _local_sum(places, np.where(is_known, known, 0.0)) / np.maximum(weight, 1e-9)
        trust = np.where(is_alike, weight / (weight + 0.02), 0.0)
        floors += trust * (mean + 0.9 * (luck - 0.5) - floors)
    # Nothing is guessed to be a needle.
    return np.asarray(np.rint(np.minimum(floors, 1.2 * thickness(blocks["outline"]))).clip(1.0))


def _guess_roofs(blocks: Array, region: Region, floors: Array) -> None:
    use, luck, depth = blocks["use"], chance(blocks, "roof"), thickness(blocks["outline"])
    homely = np.where(chance(blocks, "hips") < region.hipped, RoofShape.HIPPED, RoofShape.GABLED)
    is_old = (luck < region.pitched_blocks) & (floors < 7.5) & (depth < 19.0)
    guesses = (
        (use == Use.CANOPY, RoofShape.FLAT),
        (np.isin(use, (Use.HOUSE, Use.TERRACE)) | (blocks["roof_height"] > 0.0) & (floors < 3.0), homely),
        (use == Use.CHURCH, RoofShape.GABLED),
        (np.isin(use, (Use.GARAGE, Use.SHED)) & (luck < 0.6) & (blocks["density"] < URBAN_DENSITY), homely),
        ((use == Use.WORKS) & (luck < 0.5) & (depth < 22.0), RoofShape.GABLED),
        (
            (use == Use.FLATS) & is_old & (floors > 3.5) & (chance(blocks, "mansard") < region.mansards),
            RoofShape.MANSARD,
        ),
        ((use == Use.FLATS) & is_old | (blocks["roof_height"] > 0.0), RoofShape.HIPPED),
    )
    guessed = first_that_applies(guesses, RoofShape.FLAT)
    blocks["roof_shape"] = shape = np.where(blocks["roof_shape"] == UNKNOWN, guessed, blocks["roof_shape"])
    pitches = (
        (shape == RoofShape.MANSARD, MANSARD_PITCH),
        ((shape == RoofShape.SPIRE) & np.isin(use, (Use.CHURCH, Use.TOWER)), 3.0),
        ((shape == RoofShape.DOME) | (use == Use.CHURCH), 1.0),
        (use == Use.WORKS, 0.2),
        (np.isin(use, (Use.GARAGE, Use.SHED)), 0.7 * region.pitch),
    )
    pitch = first_that_applies(pitches, region.pitch * (0.8 + 0.4 * chance(blocks, "pitch")))
    tagged = blocks["roof_height"]
    is_turned = np.isin(shape, (RoofShape.SPIRE, RoofShape.DOME))
    fitted = np.where(is_turned, tagged / depth, (tagged / (0.65 * depth)).clip(0.15, 3.0))
    blocks["pitch"] = np.where(np.isnan(tagged) | (shape == RoofShape.MANSARD), pitch, fitted)
    limits = (
        (shape == RoofShape.FLAT, 0.0),
        (~np.isnan(tagged), tagged),
        (shape == RoofShape.MANSARD, MANSARD_HEIGHT),
        (is_turned, np.minimum(pitch * depth, 2.0 * MAX_CHURCH_ROOF_HEIGHT)),
        (use == Use.CHURCH, MAX_CHURCH_ROOF_HEIGHT),
    )
    blocks["roof_height"] = first_that_applies(limits, MAX_ROOF_HEIGHT)


def _local_sum(places: Array, values: Array) -> Array:
    """For each place, the weighted mean over the cells round it of the sum of the values in a cell."""
    cells = ((places - places.min(axis=0)) // CELL_SIZE).astype(int) + len(NEIGHBOURHOOD)
    grid = np.zeros(cells.max(axis=0) + len(NEIGHBOURHOOD))
    np.add.at(grid, tuple(cells.T), values)
    for axis in (0, 1):
        grid = np.apply_along_axis(np.convolve, axis, grid, np.divide(NEIGHBOURHOOD, sum(NEIGHBOURHOOD)), "same")
    return np.asarray(grid[tuple(cells.T)])
