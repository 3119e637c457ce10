"""Where a car is put back on the road: never further on, and never in another's path."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from panda3d.core import Vec3

from game.course.progress import Sample
from models.towns.addresses import address_at, way_to
from models.towns.site import Site
from models.towns.starts import places_near
from models.tracks.road import Stunt
from physics.drivetrain import REST_SPEED
from physics.settings import GRAVITY, Place
from physics.simulation import Simulation
from physics.vehicle import Vehicle

from .config import RaceConfig
from .racer import Racer, RoadRacer
from .score import NO_TARGET
from .town_racer import TownRacer

SEARCH_STEP = 2.5  # m further back, for each place that is tried
SEARCH_STEPS = 240  # enough to clear the whole field
SETBACK_SECONDS = 0.5  # of travel at its speed, so that a reset is no way to stop for a corner
CLEARANCE = 6.5  # m along the road from any other car
# A place is in the path of any car that could not stop for it, with this reaction time and this share of its grip.
REACTION_SECONDS = 1.0
BRAKING_SHARE = 0.5
PASSING_GAP = 1.0  # m between a car at the roadside and one going by
WALL_GAP = 0.25  # m
TOWN_PLACES = 40  # that are tried, back along the lane
PATH_HALF_WIDTH = 2.3  # m to either side of where a car in a town is heading


def move_to_safety(racer: Racer, on_road: Iterable[RoadRacer], config: RaceConfig, simulation: Simulation) -> None:
    """Stand the car still: just behind where it is, on the road or the nearest street, or at an arena's first start."""
    if isinstance(racer, RoadRacer):
        others = [other for other in on_road if other is not racer]
        spot = next(spots(racer, others), None) or last_resort(racer, others)
        racer.progress.jump_to(*spot)
        place = racer.progress.course.road.place(*spot)
    elif isinstance(racer, TownRacer) and config.roamed_site:
        place = place_in_town(racer, config.roamed_site, simulation)
    else:
        starts = map(config.track.start, range(config.max_cars))
        clear = (start for start in starts if simulation.is_clear(start, CLEARANCE, ignoring=racer.slot))
        place = next(clear, config.track.start(0))
    simulation.place(racer.slot, place)


def place_in_town(racer: TownRacer, site: Site, simulation: Simulation) -> Place:
    """In its lane, and where no other car is or is about to be."""
    x, y, z = racer.car.position
    places = list(islice(places_near(site, x, y, z, *_way_to_face(racer, site)), TOWN_PLACES))
    others = [car for car in simulation.cars if car and car is not racer.car]
    clear = (place for place in places if all(_is_clear_of(car, place) for car in others))
    return simulation.on_the_ground(next(clear, places[0]))


def _way_to_face(racer: TownRacer, site: Site) -> tuple[float, float]:
    """East and north: the way to its delivery, if it has one, and otherwise the way that it was going."""
    if racer.score and racer.score.target != NO_TARGET:
        x, y, z = racer.car.position
        way = way_to(site, (x, y, z), address_at(site, *racer.score.target))
        east, north, _ = (way[1] - way[0]).tolist()
        return east, north
    return racer.travel


def _is_clear_of(car: Vehicle, place: Place) -> bool:
    offset, speed = Vec3(*place.position) - car.position, car.velocity.length()
    ahead = offset.dot(car.velocity.normalized())
    in_its_path = 0.0 < ahead < _stopping_distance(car) and offset.length_squared() - ahead**2 < PATH_HALF_WIDTH**2
    return offset.length() > CLEARANCE and not (in_its_path and speed > REST_SPEED)


def spots(racer: RoadRacer, others: Sequence[RoadRacer]) -> Iterator[tuple[float, float]]:
    """(distance, lateral), the nearest first: the middle of the road or, with traffic coming, beside it."""
    course, half_width = racer.progress.course, 0.5 * racer.car.settings.size[0]
    for distance in _places_back(racer):
        behind = [(other, course.lead(other.distance, distance)) for other in others]
        if any(abs(lead) < CLEARANCE for _, lead in behind):
            continue
        coming = [other for other, lead in behind if 0.0 < lead < _stopping_distance(other.car)]
        if not coming:
            yield distance, 0.0
            continue
        line = course.line_at(distance)
        for lateral in sorted(_roadsides(course.sample_at(distance), half_width), key=lambda side: -abs(side - line)):
            paths = [(other, path) for other in coming for path in (line, other.progress.lateral)]
            if all(
                abs(lateral - path) > half_width + 0.5 * other.car.settings.size[0] + PASSING_GAP
                for other, path in paths
            ):
                yield distance, lateral


def last_resort(racer: RoadRacer, others: Sequence[RoadRacer]) -> tuple[float, float]:
    """With no place out of everyone's path: the nearest that is not taken."""
    lead = racer.progress.course.lead
    free = (at for at in _places_back(racer) if all(abs(lead(other.distance, at)) > CLEARANCE for other in others))
    return next(free, racer.distance), 0.0


def _places_back(racer: RoadRacer) -> Iterator[float]:
    """From just behind it, unless it has fallen or needs a run-up, and there is a checkpoint to go back to."""
    course, road = racer.progress.course, racer.progress.course.road
    start = racer.distance - SETBACK_SECONDS * max(racer.car.speed, 0.0)
    round_the_lap = racer.distance % course.length
    can_go_on = racer.progress.on_course and racer.progress.sample.can_start and course.sample_at(start).can_start
    if course.checkpoints and not can_go_on and round_the_lap < road.finish:
        start = racer.distance - round_the_lap + course.checkpoints[bisect_right(course.checkpoints, round_the_lap) - 1]
    if road.seam:
        behind = (racer.distance - (road.seam + 1) * course.spacing) % course.length  # m back to the road's beginning
        earliest = racer.distance - behind + CLEARANCE
        start = max(start, earliest + SEARCH_STEP)
    for step in range(1, SEARCH_STEPS + 1):
        distance = start - SEARCH_STEP * step
        if road.seam and distance < earliest - WALL_GAP:
            return
        sample = round(distance / course.spacing) % len(road)
        if not (road.curling[sample] or road.stunt[sample] == Stunt.GAP):
            yield distance


def _stopping_distance(car: Vehicle) -> float:
    speed = max(car.speed, 0.0)
    return CLEARANCE + REACTION_SECONDS * speed + speed**2 / (2.0 * BRAKING_SHARE * GRAVITY * car.tyres[0].friction)


def _roadsides(here: Sample, half_width: float) -> Iterator[float]:
    """Where there is room for most of the car beyond the road's edge, and no gravel trap to bog it down."""
    for sign, edge, barrier, trap in (
        (1.0, here.left_edge, here.left_barrier, here.left_trap),
        (-1.0, here.right_edge, here.right_barrier, here.right_trap),
    ):
        middle = min(edge + half_width + PASSING_GAP, barrier - half_width - WALL_GAP)
        if middle > edge + 0.5 * half_width and not trap:
            yield sign * middle
