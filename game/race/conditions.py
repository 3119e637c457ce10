"""What the road and the other cars do to a car, which the simulation cannot know by itself."""

from panda3d.core import Vec3

from models.tracks.stunt_speeds import BOOST_ACCELERATION, MAX_BOOST_SPEED
from physics.impacts import ImpactSensor
from physics.saving import Saveable
from physics.simulation import Simulation

from .racer import RoadRacer

SLIPSTREAM_FROM, SLIPSTREAM_TO = 3.0, 40.0  # m behind a car
SLIPSTREAM_WIDTH = 1.6  # m to either side of it
SLIPSTREAM_SHELTER = 0.5  # share of the drag saved right behind it
NARROWING = 1.0  # m by which a barrier just ahead may be nearer than the one beside the car
HARMLESS = 1.0  # m/s lost in a nudge that does no more than scuff it
FORGIVEN = 1.5  # m/s of that forgotten each second
HARMLESS_BRUSH = 0.09  # share of its speed, against a wall, which takes its own toll
WALL_STUMBLE, CAR_STUMBLE, LONGEST_STUMBLE = 0.4, 0.7, 2.0  # s on the throttle: for each m/s lost beyond it; at most
SMASH, SMASH_STUMBLE = 15.0, 0.1  # m/s lost at once, and s longer for each beyond: a hairpin's wall is a fine brake
PUSH_STUMBLE, PUSHING, TOUCHING = 1.5, 12.0, 0.05  # s on the throttle for pushing a car: at over these m/s, this near
SCUFF, SCUFFED_POWER = 1.0, 0.6  # s on the throttle, and the power left, after any touch of a wall, or rub along a car
RUNNING_WIDE = 12.0  # m/s off the road that scuff it too: beside gravel, grass alone would cost nothing
MID_CORNER = 0.15  # how much time at full lock counts, after hitting a car
FREE_CUT, CUT_FORGOTTEN = 0.6, 0.2  # m saved off the road that cost nothing; and m of that forgotten each second
CUT_STUMBLE, LONGEST_FOR_A_CUT = 0.3, 12.0  # s on the throttle: for each m more, and at most
STUMBLING_POWER = 0.25  # enough to get away from a wall
COASTING_POWER = 0.05  # after hitting a car at speed: through slow bends, a quarter would not be missed


def apply_surfaces(racer: RoadRacer) -> None:
    tyres, progress, here = racer.car.tyres, racer.progress, racer.progress.sample
    on_the_road = tyres[1].x - here.right_edge < progress.lateral < here.left_edge - tyres[1].x and progress.on_course
    if on_the_road and tyres[0].surface is tyres[1].surface is here.surface:
        return
    for front, rear in ((tyres[0], tyres[2]), (tyres[1], tyres[3])):
        surface = progress.surface(-front.x)
        if surface is not front.surface:
            front.set_surface(surface)
            rear.set_surface(surface)


def apply_clearance(racer: RoadRacer, dt: float) -> None:
    """Spare the car's wall guard from looking, until its next turn, while the barriers are far off."""
    progress, car = racer.progress, racer.car
    gap = min(progress.sample.left_barrier - progress.lateral, progress.sample.right_barrier + progress.lateral)
    car.wall_guard.clearance = gap - NARROWING - car.velocity.length() * dt if progress.on_course else 0.0


def apply_boost(racer: RoadRacer, simulation: Simulation, slot: int, dt: float) -> None:
    car = racer.car
    if racer.progress.sample.boost and racer.progress.on_course and car.grounded and car.speed < MAX_BOOST_SPEED:
        simulation.push(slot, Vec3(*racer.progress.sample.ahead) * (BOOST_ACCELERATION * dt))


def apply_slipstream(racer: RoadRacer) -> None:
    shelter, lateral = 0.0, racer.progress.lateral
    for other in racer.neighbours:
        in_line = abs(other.progress.lateral - lateral) < SLIPSTREAM_WIDTH
        if in_line and SLIPSTREAM_FROM < (lead := racer.lead_of(other)) < SLIPSTREAM_TO:
            shelter = max(shelter, SLIPSTREAM_SHELTER * (1.0 - lead / SLIPSTREAM_TO))
    racer.car.drag_scale = 1.0 - shelter


def _is_nose_to_tail(racer: RoadRacer) -> bool:
    return any(
        racer.half_along < racer.lead_of(other) < racer.half_along + other.half_along + TOUCHING
        and abs(other.progress.lateral - racer.progress.lateral) < racer.half_across + other.half_across
        for other in racer.within_reach
    )


class Stumble(Saveable):
    """Running into something, or cutting a corner, knocks the engine off its stride.

    Otherwise a wall or a rival would be a fine brake, and the shortest way round a hairpin would be across it.
    """

    VALUES = (
        "_head_on",
        "_unanswered",
        "_off_road",
        "_knocked_for",
        "_scuffed_for",
        "_hit_a_car",
        "_smashed",
        "_cut",
        "_lately_cut",
    )

    def __init__(self, sensor: ImpactSensor) -> None:
        self._sensor = sensor
        self._head_on = self._unanswered = self._off_road = 0.0
        self._knocked_for = self._scuffed_for = 0.0  # s on the throttle
        self._hit_a_car = self._smashed = False
        self._cut = self._lately_cut = 0.0  # m

    def apply(self, racer: RoadRacer, dt: float) -> None:
        car = racer.car
        blow, self._head_on = self._sensor.frontal_loss - self._head_on, self._sensor.frontal_loss
        if blow and racer.progress.sample.curling and not racer.scraping:
            blow = 0.0  # it is only the nose on the road, which takes its own toll
        if racer.progress.cut != self._cut or self._lately_cut:
            self._charge_for_cut(racer, dt)
        # Or a rival that is leant on gently would do the braking.
        if racer.within_reach and car.speed > PUSHING and _is_nose_to_tail(racer):
            self._knocked_for, self._hit_a_car = max(self._knocked_for, PUSH_STUMBLE), True
        ran_wide, self._off_road = racer.off_road > self._off_road and car.speed > RUNNING_WIDE, racer.off_road
        if racer.scraping or blow or ran_wide:
            self._scuffed_for = SCUFF
        elif not (self._unanswered or self._knocked_for or car.drivetrain.power < 1.0):
            return
        self._unanswered = max(0.0, self._unanswered - FORGIVEN * dt) * self._sensor.in_crash + blow
        harmless = max(HARMLESS, HARMLESS_BRUSH * car.speed * bool(car.wall_guard.touching_for))
        if blow and self._unanswered > harmless:
            self._hit_a_car = bool(racer.neighbours) and not car.wall_guard.touching_for
            added = (CAR_STUMBLE if self._hit_a_car else WALL_STUMBLE) * (self._unanswered - harmless)
            self._smashed = blow > SMASH or (self._smashed and bool(self._knocked_for))
            longest = LONGEST_STUMBLE + SMASH_STUMBLE * max(0.0, blow - SMASH)
            self._knocked_for = max(self._knocked_for, min(longest, self._knocked_for + added))
            self._unanswered = harmless
        # Only time on the throttle counts, or it would pass unfelt on the way into a corner.
        felt = dt * car.drivetrain.throttle / car.drivetrain.power
        racer.paying_for_a_cut &= bool(self._knocked_for)
        # Nor is power missed mid-corner, but a lesser blow on a wall takes its own toll.
        if self._knocked_for and (self._hit_a_car or self._smashed or racer.paying_for_a_cut):
            felt *= max(MID_CORNER, 1.0 - abs(car.steer) / car.steering.lock(car.speed))
        if self._knocked_for:
            self._knocked_for = max(0.0, self._knocked_for - felt)
        else:
            self._scuffed_for = max(0.0, self._scuffed_for - felt)
        knocked = COASTING_POWER if self._hit_a_car and car.speed > PUSHING else STUMBLING_POWER
        car.drivetrain.power = knocked if self._knocked_for else SCUFFED_POWER if self._scuffed_for else 1.0

    def _charge_for_cut(self, racer: RoadRacer, dt: float) -> None:
        self._lately_cut = max(0.0, self._lately_cut + racer.progress.cut - self._cut - CUT_FORGOTTEN * dt)
        self._cut = racer.progress.cut
        if self._lately_cut > FREE_CUT:
            self._knocked_for = min(LONGEST_FOR_A_CUT, self._knocked_for + CUT_STUMBLE * (self._lately_cut - FREE_CUT))
            self._lately_cut, racer.paying_for_a_cut = FREE_CUT, True
