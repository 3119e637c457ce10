"""What a roof has when it is seen from near by: eaves or a parapet, and chimneys or a lift's machine room."""

import numpy as np

from models.geometry.mesh import Array, mix
from models.geometry.neighbours import least_in_each
from models.scenery.facades import Cladding, Faces

from .building import ROOF, WALL, Buildings, RoofPart, Use
from .edges import areas, leftward
from .roofs import CORNICE_OVERHANG, EAVES_OVERHANG
from .shapes import boxes, scattered, swept, trim_colours, unit_directions

FASCIA_DEPTH = 0.2  # m
# Cross-sections, as m out from a roof's edge and m up from it.
EAVES = ((-EAVES_OVERHANG - 0.05, -FASCIA_DEPTH), (0.0, -FASCIA_DEPTH), (0.0, 0.0))
PARAPET = ((-CORNICE_OVERHANG - 0.05, -0.22), (0.0, -0.05), (0.0, 0.5), (-0.3, 0.0))
LOW_PARAPET_SCALE = 0.3  # of its height, on a shed or a garage
CHIMNEY_SIZE = (1.0, 0.6)  # m
CHIMNEY_RISE = 0.8  # m above the ridge
CHIMNEY_BRICK = (168, 98, 78)
MIN_STACK_AREA = 28.0  # m² of a roof's triangle, for it to have a further chimney
MIN_PLANT_ROOM = 2.0  # m from the middle of a machine room to the edge of its roof
MAX_PLANT_ROOM = 3.6  # m, likewise


def roof_fittings(buildings: Buildings) -> list[Faces]:
    roofs = buildings.roofs
    ends, owners = roofs.vertices[roofs.rims], roofs.rim_owners
    colours, pitched = trim_colours(buildings)[owners], buildings.pitched[owners]
    heights = np.where(buildings.uses[owners] >= Use.GARAGE, LOW_PARAPET_SCALE, 1.0)
    corners = roofs.vertices[roofs.triangles]
    return [
        swept(ends[pitched], EAVES, owners[pitched], colours[pitched]),
        swept(ends[~pitched], PARAPET, owners[~pitched], colours[~pitched], heights[~pitched]),
        _chimneys(buildings, corners),
        _plant_rooms(buildings, corners),
    ]


def _chimneys(buildings: Buildings, corners: Array) -> Faces:
    """One stands near the top of each home's largest slope, and a block has more."""
    roofs = buildings.roofs
    slopes = np.flatnonzero((roofs.parts == RoofPart.SLOPE) & (buildings.uses[roofs.owners] <= Use.FLATS))
    sizes = areas(corners[slopes])
    chosen = (sizes > MIN_STACK_AREA) & (buildings.uses[roofs.owners[slopes]] != Use.HOUSE) & (scattered(slopes) < 0.5)
    chosen[least_in_each(roofs.owners[slopes], -sizes)] = True
    corners, owners = corners[slopes[chosen]], roofs.owners[slopes[chosen]]
    highest = corners[np.arange(len(corners)), corners[..., 2].argmax(axis=1)]
    places = mix(corners.mean(axis=1), highest, 0.55)
    downhill = unit_directions(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    is_brick = (scattered(owners) < 0.5)[:, None]
    colours = np.where(is_brick, CHIMNEY_BRICK, buildings.colours[owners, WALL])
    heights = np.column_stack([places[:, 2] - 1.0, highest[:, 2] + CHIMNEY_RISE])
    sizes = np.tile(CHIMNEY_SIZE, (len(owners), 1))
    return boxes(places[:, :2], leftward(downhill), sizes, heights, owners, colours, Cladding.RENDER)


def _plant_rooms(buildings: Buildings, corners: Array) -> Faces:
    """Each stands within the largest circle that fits in one of a flat roof's triangles."""
    roofs = buildings.roofs
    has_room = ~buildings.pitched & (buildings.uses >= Use.FLATS) & (buildings.uses <= Use.WORKS)
    flats = np.flatnonzero((roofs.parts == RoofPart.FLAT) & has_room[roofs.owners])
    corners, owners = corners[flats], roofs.owners[flats]
    opposite = np.linalg.norm(np.roll(corners, 1, axis=1) - np.roll(corners, 2, axis=1), axis=2)
    perimeters = np.maximum(opposite.sum(axis=1), 1e-6)
    radii = 2.0 * areas(corners) / perimeters
    places = (corners * opposite[..., None]).sum(axis=1) / perimeters[:, None]
    chosen = scattered(flats) < 0.3
    chosen[least_in_each(owners, -radii)] = True
    chosen &= radii > MIN_PLANT_ROOM
    places, owners, luck = places[chosen], owners[chosen], scattered(flats[chosen] + 1)

    walls = buildings.walls
    spans = walls.ends[:, 1] - walls.ends[:, 0]
    longest = least_in_each(walls.owners, -np.hypot(*spans.T))
    along = np.tile((1.0, 0.0), (len(buildings), 1))
    along[walls.owners[longest]] = unit_directions(spans[longest])
    sizes = np.minimum(radii[chosen], MAX_PLANT_ROOM)[:, None] * np.column_stack([1.2 + 0.4 * luck, 1.2 - 0.4 * luck])
    heights = np.column_stack([places[:, 2], places[:, 2] + 1.5 + 1.3 * luck])
    colours = buildings.colours[owners, WALL : ROOF + 1].mean(axis=1)
    return boxes(places[:, :2], along[owners], sizes, heights, owners, colours, Cladding.SHEET)
