"""Makes an ordinary Road of a route. Its surface is the town's own ground, and only its barriers are new."""

from collections.abc import Iterable

import numpy as np

from models.formats.files import FileError
from models.geometry import curves
from models.geometry.mesh import Array
from models.towns.graph import graph_of
from models.towns.route_path import RoutePath
from models.towns.site import Site
from models.towns.street import HEADROOM, Level
from models.towns.surfaces import surface_indices
from models.tracks.centre_line import sample_count
from models.tracks.crossings import find_room
from models.tracks.road import BARRIER_THICKNESS, LEFT, RIGHT, SIGNS, Edge, Road, level_axes

from .centre_line import CentreLine, is_drivable, smooth_line
from .street_line import StreetLine, extent, line_of
from .survey import Survey, Surveyor

# The centre line keeps clear of kerbs and walls, where the street is wide enough. In a tight corner it must cut closer.
KERB_CLEARANCE = 2.7  # m, which leaves a lane on the inside
TIGHT_KERB_CLEARANCE = 1.7  # m
TIGHT_RADII = (7.0, 11.0)  # m, between which the one gives way to the other
MAX_CLEARANCE_SHARE = 0.42  # of the street's width
CLEARING_PASSES = 2
WALL_CLEARANCE = 2.4  # m from the centre line, where the street is wide enough
WALL_TOLERANCE = 0.3  # m less that will do
ON_A_WALL = 0.8  # m
WALL_PUSH_BLUR = 3.0  # points
MIN_PUSH_WEIGHT = 0.1  # less than that of one point, after the blur
MAX_WALL_PASSES = 8
# These are how far along the line a move is spread: where it is moved clear, and everywhere else.
PUSHED_SPREAD = 3.0  # m
HELD_SPREAD = 7.0  # m
MIN_VERGE = 1.8  # m from the street's edge to the barrier, where nothing is in the way
MAX_VERGE = 3.0  # m
RUN_OFF = 2.0  # m more, on the outside of a corner
CORNER_CURVATURE = 1 / 45  # 1/m; a tighter corner has run-off, and a wall outside it in place of a rail
WALL_GAP = 0.15  # m from a barrier's face to anything solid behind it
MIN_BARRIER = 1.6  # m from the centre line
MIN_EDGE = 1.3  # m from the centre line
TAPER_SAMPLES = 2  # each way, over which a barrier moves in for something
JUNCTION_WIDENING = 1.5  # m beyond its street's width that the road may spread, round a corner
OVERHEAD_HEIGHTS = (HEADROOM + 1.5, HEADROOM + 4.5)  # m, at which the probe would find a deck that an arch would hit
DECIMALS = 4  # Rounding hides the last bits, in which platforms differ, from what is decided next.


def build_road(site: Site, path: RoutePath, solids: Iterable[Array]) -> Road:
    """`solids` are the triangles of all that stands in the town. Raises FileError."""
    streets = line_of(graph_of(site), path)
    line = smooth_line(streets, *extent(streets, path))
    if not is_drivable(line, streets):
        raise FileError("the route has a corner that is too tight, or runs into itself; lay it out again")
    surveyor = Surveyor(site.probe, solids, line)
    for _ in range(CLEARING_PASSES):
        line = _clear_of_kerbs(line, streets, surveyor).resampled(len(line.xy), streets.length)
    line = _clear_of_walls(line, streets, surveyor)
    if line.closed:
        line = line.beginning_at(path.start, streets.length)
    line = line.resampled(sample_count(line.length, line.closed), streets.length)
    line = line._replace(xy=line.xy.round(DECIMALS))
    if path.reverse:
        line = line.reversed()
    road = _road_along(site, line, streets, surveyor)
    if line.closed:
        return road
    start, finish = sorted(int(np.abs(line.distances - mark).argmin()) for mark in (path.start, path.finish))
    return road.opened(start, (len(road) - 1 - finish) * road.spacing)


def _clear_of_kerbs(line: CentreLine, streets: StreetLine, surveyor: Surveyor) -> CentreLine:
    """The map's widths gave the line its shape. This moves it where the town as built leaves less room."""
    reach = np.full(len(line.xy), KERB_CLEARANCE / MAX_CLEARANCE_SHARE)
    survey = surveyor.measure(line, streets.at(line.distances)[:, 2], reach)
    left, right = np.minimum(survey.carriageway, survey.walls - WALL_GAP)
    radius = curves.lowest_within(1.0 / np.maximum(np.abs(line.curvature), 1e-3), 4)
    wanted = np.interp(radius, TIGHT_RADII, (TIGHT_KERB_CLEARANCE, KERB_CLEARANCE))
    clearance = np.minimum(wanted, MAX_CLEARANCE_SHARE * (left + right))
    offsets = np.clip(0.0, clearance - right, left - clearance).round(DECIMALS)
    return line.bent_towards(offsets, np.where(offsets == 0.0, HELD_SPREAD, PUSHED_SPREAD))


def _clear_of_walls(line: CentreLine, streets: StreetLine, surveyor: Surveyor) -> CentreLine:
    """Smoothing draws a sharp corner in against a house, or even through the end of a wall. This shifts it back out."""
    for _ in range(MAX_WALL_PASSES):
        middles = streets.at(line.distances)
        left, right = surveyor.to_walls(line, middles[:, 2])
        nearest = np.minimum(left, right)
        shortfall = np.minimum(WALL_CLEARANCE, MAX_CLEARANCE_SHARE * (left + right)) - nearest
        # A wall so near may be on the wrong side of the line, and only the street's middle tells which way is clear.
        on_a_wall = nearest < ON_A_WALL
        towards_the_middle = np.sign(((middles[:, :2] - line.xy) * line.left).sum(axis=1))
        offsets = np.where(on_a_wall, towards_the_middle, np.sign(left - right) * shortfall).round(DECIMALS)
        pushed = on_a_wall | (shortfall > WALL_TOLERANCE)
        if not pushed.any():
            break
        # The corner moves as a whole, and so keeps its shape.
        pushes = curves.blur(line.left * (offsets * pushed)[:, None], WALL_PUSH_BLUR, line.closed)
        weights = curves.blur(pushed.astype(float), WALL_PUSH_BLUR, line.closed)
        peaks = -curves.lowest_within(-weights, round(3 * WALL_PUSH_BLUR))
        moved = line.xy + pushes / np.maximum(peaks, MIN_PUSH_WEIGHT)[:, None]
        line = line._replace(xy=moved).resampled(len(moved), streets.length)
    return line


def _road_along(site: Site, line: CentreLine, streets: StreetLine, surveyor: Surveyor) -> Road:
    count, left, curvature = len(line.xy), line.left, line.curvature
    half_widths = 0.5 * streets.each(line.distances, lambda street: street.width)
    verges = streets.each(line.distances, lambda street: street.pavement).clip(MIN_VERGE, MAX_VERGE)
    outside = np.array([curves.any_within(-sign * curvature > CORNER_CURVATURE, 2) for sign in SIGNS[:, 0]])
    cornering = outside.any(axis=0)
    reach = half_widths + JUNCTION_WIDENING + verges + RUN_OFF * cornering + BARRIER_THICKNESS
    survey = surveyor.measure(line, streets.at(line.distances)[:, 2], reach)
    room, _ = find_room(line.xy, survey.heights, left, np.ones(count, bool), reach)
    # The carriageway runs on into each side street, but the road does not.
    widest = half_widths + JUNCTION_WIDENING * curves.blur(cornering.astype(float), 2.0)
    edge = np.minimum(survey.carriageway, widest)
    barrier = _barriers(survey, room, edge + verges + RUN_OFF * outside)
    across_a_street = survey.carriageway > barrier
    walled = np.array([curves.any_within(side, 1) for side in across_a_street | outside])
    centre = np.column_stack([line.xy, survey.heights])
    levels = streets.each(line.distances, lambda street: street.level)
    under_a_deck = [~np.isnan(site.probe.at(np.add(centre, (0, 0, up))).heights) for up in OVERHEAD_HEIGHTS]
    nowhere = np.zeros(count, bool)
    return Road(
        centre=centre,
        axes=level_axes(left[:, ::-1] * (1, -1)),
        left=left,
        curvature=curvature,
        tilt=survey.tilt,
        dish=np.zeros(count),
        edge=np.maximum([curves.smooth_below(side, 1) for side in np.minimum(edge, barrier)], MIN_EDGE),
        barrier=barrier,
        room=np.minimum(room, survey.walls),
        sides=np.where(walled, Edge.WALL, Edge.RAIL),
        kerb=np.array([nowhere, nowhere]),
        trap=np.array([nowhere, nowhere]),
        surface=surface_indices(streets.each(line.distances, lambda street: street.surface)).astype(int),
        kicker=np.zeros(count),
        bridge=levels == Level.BRIDGE,
        raised=nowhere,
        tunnel=np.any([levels == Level.TUNNEL, levels == Level.ARCHWAY, *under_a_deck], axis=0),
        boost=nowhere,
        checkpoint=nowhere,
        stunt=np.zeros(count, int),
        gap=nowhere,
        length=line.length if line.closed else line.length * count / (count - 1),
        closed=line.closed,
        cramped=True,
    )


def _barriers(survey: Survey, room: Array, wanted: Array) -> Array:
    """They stand in front of all that is solid, so a car that runs wide glances off a smooth face."""
    limit = np.minimum.reduce([survey.walls - WALL_GAP, survey.level_ground, room - BARRIER_THICKNESS])
    smooth = [
        curves.smooth_below(np.minimum(curves.blur(wanted[side], 2.0), limit[side]), TAPER_SAMPLES)
        for side in (LEFT, RIGHT)
    ]
    return np.asarray(np.maximum(smooth, MIN_BARRIER).round(DECIMALS))
