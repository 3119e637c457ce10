"""What cutting a corner gains, once its penalty is paid."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import product
from math import atan2, inf
from typing import NamedTuple

from game.drivers.controller import clamp_magnitude
from game.drivers.driver import MakeDriver
from game.drivers.practice import CornerTuning
from game.drivers.view import RacerView
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.modes import RACE
from game.race.penalties import total_penalty
from game.race.race import Race
from input.controls import Controls
from models.cars.spec import Car
from models.tracks.track import Track
from physics.settings import UPDATE_TICKS

from .cheats import LoneAutopilot, cutting

RUN_UP = 110.0  # m before the apex at which the clock starts
RUN_OUT = 150.0  # m after the apex at which it stops
VERDICT_SECONDS = 3.0  # after the run-out, for a cut that ends there to be judged
VERGE_GRIP = 0.8  # share of the usual grip that a more careful cheat plans for
STEERING_GAIN = 3.0  # locks for each rad that the car points away from its aim
REJOIN_DISTANCE = 15.0  # m short of its aim at which the autopilot takes over again


class StraightAcross(LoneAutopilot):
    """From `start` m along the road it makes straight for the road at `end`, at no more than `speed` m/s."""

    def __init__(self, racer: RacerView, start: float, end: float, speed: float = inf) -> None:
        super().__init__(racer)
        self._start = start
        self._end = end
        self._speed = speed
        self._aim = racer.progress.course.sample_at(end)

    def _trick(self, honest: Controls) -> Controls:
        car = self._racer.car
        if not self._start < self._racer.distance < self._end - REJOIN_DISTANCE:
            return honest
        x, y, nose = self._aim.x - car.position.x, self._aim.y - car.position.y, car.forward
        steer = clamp_magnitude(STEERING_GAIN * atan2(nose.x * y - nose.y * x, nose.x * x + nose.y * y), 1.0)
        return Controls(throttle=1.0, steer=steer) if car.speed < self._speed else Controls(brake=1.0, steer=steer)


class CornerCut(NamedTuple):
    apex: float  # m along the road
    corners: int  # whose apexes were passed on the clock, since some ways of cutting take them all
    gain: float  # s over the autopilot, before the penalty
    penalty: int  # s


def _ways_to_cut(apex: float) -> Iterator[MakeDriver]:
    for reach, speed in product((30.0, 50.0, 75.0), (22.0, inf)):
        yield partial(StraightAcross, start=apex - reach, end=apex + reach, speed=speed)
    for metres in (3.0, 5.0, 9.0):
        yield cutting(metres)
        yield partial(LoneAutopilot, corner=CornerTuning(inside=metres, grip=VERGE_GRIP))


def corner_cuts(track: Track, car: Car) -> list[CornerCut]:
    """Each way of cutting each corner that beats the autopilot to the end of the run-out."""
    assert track.route
    apexes = (track.route.apexes * track.route.road.spacing).tolist()
    found = []
    with closing(Race(RaceConfig(track, [Entrant("Cheat", car, car.body.paint)], RACE))) as race:
        racer = race.on_road[0]

        def drive(driver: MakeDriver, to: float, seconds: float | None = None) -> bool:
            race.set_driver(0, driver(racer))
            return run(race, seconds, until=lambda: racer.distance >= to, every=UPDATE_TICKS)

        for apex in apexes:
            if not RUN_UP < apex < track.length - RUN_OUT:
                continue
            drive(LoneAutopilot, apex - RUN_UP)
            before, started = race.save(), race.time
            drive(LoneAutopilot, apex + RUN_OUT)
            honest = race.time - started
            corners = len([each for each in apexes if apex - RUN_UP < each < apex + RUN_OUT])
            for cheat in _ways_to_cut(apex):
                race.restore(before)
                if drive(cheat, apex + RUN_OUT, honest):
                    gain = honest - (race.time - started)
                    run(race, VERDICT_SECONDS)
                    found.append(CornerCut(apex, corners, gain, total_penalty(racer.offences)))
            race.restore(before)
    return found
