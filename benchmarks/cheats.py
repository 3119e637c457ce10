"""Drivers who try to win without driving well."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from game.drivers.computer import ComputerDriver
from game.drivers.plan import plan_for
from game.drivers.practice import CornerTuning
from game.drivers.skill import AUTOPILOT, LEVELS
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE
from game.race.race import TURNS, Race
from game.race.racer import RoadRacer
from game.race.time_trial import Hands, Person
from input.controls import Controls
from models.cars.spec import Car
from models.geometry import curves
from models.tracks.speeds import expected_speeds, speed_profile
from models.tracks.track import Route, Track
from physics.settings import DT

RUN_UP, RUN_OUT = 140.0, 160.0  # m before and after the corner where a rival is used as a brake
STRAIGHT = 1 / 200  # 1/m

Trick = Callable[[Controls, RoadRacer], Controls]


def autopilot_but(trick: Trick, corner: CornerTuning | None = None) -> Person:
    """The autopilot with a `trick` played on its controls. It ignores other cars, and takes each corner as given."""

    def person(racer: RoadRacer, route: Route) -> Hands:
        plan = plan_for(route, racer.car.settings, corner and (corner,) * len(route.apexes))
        driver, ticks, controls = ComputerDriver(racer, plan, AUTOPILOT), 0, Controls()

        def hands() -> Controls:
            nonlocal ticks, controls
            if ticks % TURNS == 0:
                seen, racer.neighbours = racer.neighbours, []
                controls, racer.neighbours = trick(driver.decide(TURNS * DT), racer), seen
            ticks += 1
            return controls

        return hands

    return person


def throttle_alone(racer: RoadRacer, route: Route) -> Hands:
    held = Controls(throttle=1.0)
    return lambda: held


def throttle_and_reset(racer: RoadRacer, route: Route) -> Hands:
    """No steering: it presses reset whenever it leaves the road."""

    def hands() -> Controls:
        here, lateral = racer.progress.sample, racer.progress.lateral
        return Controls(throttle=1.0, resets=racer.resets + (not -here.right_edge < lateral < here.left_edge))

    return hands


def _floored(controls: Controls, racer: RoadRacer) -> Controls:
    backing_out = controls.brake > 0.0 and racer.car.speed < 0.5  # as anyone would, from a wall
    return controls if backing_out else controls._replace(throttle=1.0, brake=0.0)


def never_lifting(corner: CornerTuning | None = None) -> Person:
    return autopilot_but(_floored, corner)


def cutting(metres: float) -> Person:
    """It takes every corner that much further to the inside."""
    return autopilot_but(lambda controls, _: controls, CornerTuning(inside=metres))


def hardest_stop(route: Route, car: Car) -> float:
    """The distance of the apex that most speed is shed for, of those well clear of the start and the finish."""
    road, line = route.road, route.line
    speeds = expected_speeds(road, line, speed_profile(road, line, car.settings), car.settings)
    clear = [apex for apex in route.apexes if RUN_UP < apex * road.spacing < road.finish - RUN_OUT]
    # A car that is put down at speed in mid-corner cannot hold the road.
    bending = curves.any_within(np.abs(road.curvature) > STRAIGHT, 3)
    clear = [apex for apex in clear if not bending[apex - round(RUN_UP / road.spacing) + 3]] or clear
    return float(
        road.spacing * max(clear, key=lambda at: speeds[at - round(RUN_UP / road.spacing) : at].max() - speeds[at])
    )


def resetting_to_stop(apex: float, metres_before: float) -> Person:
    """It arrives at one corner flat out, and presses reset in place of the brake."""

    def trick(controls: Controls, racer: RoadRacer) -> Controls:
        if racer.resets or racer.distance < apex - RUN_UP:
            return controls._replace(resets=controls.resets + bool(racer.resets))
        return _floored(controls, racer)._replace(resets=racer.distance > apex - metres_before)

    return autopilot_but(trick)


def through_a_corner(
    track: Track, car: Car, rival_ahead: float | None, corner: CornerTuning | None = None, floored_until: float = 0.0
) -> tuple[float, float]:
    """Seconds through the hardest stop, and the distance at which it hit the rival, or 0.

    With a rival that many m ahead, it does not brake until it has hit it. With none, not before `floored_until`.
    """
    route = track.route
    assert route
    apex, road, line = hardest_stop(route, car), route.road, route.line
    speeds = expected_speeds(road, line, speed_profile(road, line, car.settings), car.settings)
    starts = [apex - RUN_UP] + ([] if rival_ahead is None else [apex - RUN_UP + rival_ahead])
    entrants = [Entrant("Cheat", car, car.body.paint), Entrant("Rival", car, car.body.paint, 1, LEVELS["hard"][1])]

    def trick(controls: Controls, racer: RoadRacer) -> Controls:
        nonlocal floored_until
        if rival_ahead is not None and not race.simulation.impact_sensor(0).frontal_loss and racer.distance < apex:
            floored_until = racer.distance
        return _floored(controls, racer) if racer.distance <= floored_until else controls

    with closing(Race(RaceConfig(track, entrants[: len(starts)], RACE))) as race:
        for index, (racer, distance) in enumerate(zip(race.on_road, starts, strict=True)):
            sample = round(distance / road.spacing)
            racer.progress.jump_to(distance, float(line.lateral[sample]))
            race.simulation.place(index, road.place(distance, racer.progress.lateral))
            race.simulation.set_speed(index, 0.95 * float(speeds[sample]))
        cheat = race.on_road[0]
        hands = autopilot_but(trick, corner)(cheat, route)
        while cheat.distance < apex + RUN_OUT and race.time < 60.0:
            race.tick([hands()])
        return race.time, floored_until * bool(
            race.simulation.impact_sensor(len(starts) - 1).crashes and race.simulation.impact_sensor(0).frontal_loss
        )
