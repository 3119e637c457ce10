"""What the road and the other cars do to a car, which the simulation cannot know by itself."""

from panda3d.core import Vec3

from models.tracks.stunt_speeds import BOOST_ACCELERATION, MAX_BOOST_SPEED
from physics.simulation import Simulation

from .racer import RoadRacer

SLIPSTREAM_START = 3.0  # m behind a car
SLIPSTREAM_END = 40.0  # m behind a car
SLIPSTREAM_WIDTH = 1.6  # m to each side of it
SLIPSTREAM_SAVING = 0.5  # share of the drag, right behind it
MAX_NARROWING = 1.0  # m by which a barrier just ahead may be nearer than the one beside the car


class RoadConditions:
    def __init__(self, racer: RoadRacer, simulation: Simulation) -> None:
        self._racer = racer
        self._simulation = simulation

    def apply(self, dt: float) -> None:
        """Just after the car has been located."""
        racer = self._racer
        if racer.progress.course.route.sets_surfaces:
            apply_surfaces(racer)
        _apply_clearance(racer, dt)
        progress, car = racer.progress, racer.car
        if progress.sample.boost and progress.on_course and car.grounded and car.speed < MAX_BOOST_SPEED:
            self._simulation.push(racer.slot, Vec3(*progress.sample.ahead) * (BOOST_ACCELERATION * dt))


def apply_surfaces(racer: RoadRacer) -> None:
    tyres, progress, here = racer.car.tyres, racer.progress, racer.progress.sample
    lateral, facing, pointing_left = progress.lateral, racer.facing, racer.pointing_left
    on_the_road = racer.half_across - here.right_edge < lateral < here.left_edge - racer.half_across
    unchanged = here.surface is tyres[0].surface is tyres[1].surface is tyres[2].surface is tyres[3].surface
    if on_the_road and unchanged and progress.on_course:
        return
    for tyre in tyres:
        surface = progress.surface(tyre.y * pointing_left - tyre.x * facing)
        if surface is not tyre.surface:
            tyre.set_surface(surface)


def _apply_clearance(racer: RoadRacer, dt: float) -> None:
    """While the barriers are far off, the car's wall guard need cast no rays until the next update."""
    progress, car = racer.progress, racer.car
    gap = min(progress.sample.left_barrier - progress.lateral, progress.sample.right_barrier + progress.lateral)
    car.wall_guard.clearance = gap - MAX_NARROWING - car.velocity.length() * dt if progress.on_course else 0.0


def apply_slipstream(racer: RoadRacer) -> None:
    saving = 0.0
    for other in racer.neighbours:
        in_line = abs(other.progress.lateral - racer.progress.lateral) < SLIPSTREAM_WIDTH
        if in_line and SLIPSTREAM_START < (lead := racer.lead_of(other)) < SLIPSTREAM_END:
            saving = max(saving, SLIPSTREAM_SAVING * (1.0 - lead / SLIPSTREAM_END))
    racer.car.drag_scale = 1.0 - saving
