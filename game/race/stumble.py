"""Cuts a car's power for a while after it runs into something, or cuts a corner.

Otherwise a wall or a rival would be a good brake, and the shortest way round a hairpin would be across it. A stumble
is the deep cut, and a scuff the lighter one that follows any touch. Both last for seconds on the throttle.
"""

from physics.impacts import ImpactSensor
from physics.saving import Saveable

from .racer import RoadRacer

HARMLESS_LOSS = 1.0  # m/s that a crash may cost with only a scuff
HARMLESS_BRUSH = 0.09  # share of its speed that a car may lose on a wall with only a scuff
LOSS_FADE = 1.5  # m/s of a crash's loss that are forgotten each second
WALL_STUMBLE = 0.4  # s for each m/s lost on a wall, beyond what is harmless
CAR_STUMBLE = 0.7  # s for each m/s lost on a car, beyond what is harmless
MAX_STUMBLE = 2.0  # s, unless it is a smash
SMASH_LOSS = 15.0  # m/s lost at once
SMASH_STUMBLE = 0.1  # s more for each m/s beyond that, or the wall of a hairpin would be a good brake
PUSH_STUMBLE = 1.5  # s for pushing another car
PUSH_SPEED = 12.0  # m/s above which that counts
PUSH_GAP = 0.05  # m from nose to tail
SCUFF_SECONDS = 1.0
RUNNING_WIDE_SPEED = 12.0  # m/s above which leaving the road is a scuff, since grass beside gravel costs nothing
FULL_LOCK_SHARE = 0.15  # of each second that counts at full lock, where power is not missed
FREE_CUT = 0.6  # m that a short cut may save at no cost
CUT_FADE = 0.2  # m of a short cut that are forgotten each second
CUT_STUMBLE = 0.3  # s for each m saved beyond FREE_CUT
MAX_CUT_STUMBLE = 12.0  # s
SCUFFED_POWER = 0.6
STUMBLING_POWER = 0.25  # enough to get away from a wall
COASTING_POWER = 0.05  # after hitting a car at speed, since slow bends need no more than STUMBLING_POWER


class Stumble(Saveable):
    VALUES = (
        "_frontal_loss", "_off_road", "_cut", "_uncharged_loss", "_uncharged_cut", "_stumble_left", "_scuff_left",
        "_hit_a_car", "_smashed",
    )  # fmt: skip

    def __init__(self, racer: RoadRacer, sensor: ImpactSensor) -> None:
        self._racer = racer
        self._sensor = sensor
        # These three are running totals, as they were at the last update.
        self._frontal_loss = 0.0
        self._off_road = 0.0
        self._cut = 0.0
        self._uncharged_loss = 0.0  # m/s
        self._uncharged_cut = 0.0  # m
        self._stumble_left = 0.0  # s
        self._scuff_left = 0.0  # s
        self._hit_a_car = False
        self._smashed = False

    def apply(self, dt: float) -> None:
        racer, car = self._racer, self._racer.car
        loss = self._sensor.frontal_loss - self._frontal_loss
        self._frontal_loss = self._sensor.frontal_loss
        if loss and racer.progress.sample.curling and not racer.scraping:
            loss = 0.0  # The nose has only met the road as it curls up.
        if racer.progress.cut != self._cut or self._uncharged_cut:
            self._charge_for_cut(dt)
        # A gentle push deals no blow, yet the car ahead would still do the braking.
        if racer.within_reach and car.speed > PUSH_SPEED and _is_nose_to_tail(racer):
            self._stumble_left = max(self._stumble_left, PUSH_STUMBLE)
            self._hit_a_car = True
        ran_wide = racer.off_road > self._off_road and car.speed > RUNNING_WIDE_SPEED
        self._off_road = racer.off_road
        if racer.scraping or loss or ran_wide:
            self._scuff_left = SCUFF_SECONDS
        elif not (self._uncharged_loss or self._stumble_left or car.drivetrain.power < 1.0):
            return
        self._charge_for_crash(loss, dt)
        self._wear_off(dt)

    def _charge_for_cut(self, dt: float) -> None:
        cut = self._racer.progress.cut
        self._uncharged_cut = max(0.0, self._uncharged_cut + cut - self._cut - CUT_FADE * dt)
        self._cut = cut
        if self._uncharged_cut > FREE_CUT:
            added = CUT_STUMBLE * (self._uncharged_cut - FREE_CUT)
            self._stumble_left = min(MAX_CUT_STUMBLE, self._stumble_left + added)
            self._uncharged_cut = FREE_CUT
            self._racer.paying_for_a_cut = True

    def _charge_for_crash(self, loss: float, dt: float) -> None:
        racer, car = self._racer, self._racer.car
        earlier = max(0.0, self._uncharged_loss - LOSS_FADE * dt) if self._sensor.in_crash else 0.0
        self._uncharged_loss = earlier + loss
        on_a_wall = car.wall_guard.touching_for > 0.0
        harmless = max(HARMLESS_LOSS, HARMLESS_BRUSH * car.speed) if on_a_wall else HARMLESS_LOSS
        if loss and self._uncharged_loss > harmless:
            self._hit_a_car = bool(racer.neighbours) and not on_a_wall
            self._smashed = loss > SMASH_LOSS or (self._smashed and self._stumble_left > 0.0)
            added = (CAR_STUMBLE if self._hit_a_car else WALL_STUMBLE) * (self._uncharged_loss - harmless)
            longest = MAX_STUMBLE + SMASH_STUMBLE * max(0.0, loss - SMASH_LOSS)
            self._stumble_left = max(self._stumble_left, min(longest, self._stumble_left + added))
            self._uncharged_loss = harmless

    def _wear_off(self, dt: float) -> None:
        racer, car, drivetrain = self._racer, self._racer.car, self._racer.car.drivetrain
        # Only time on the throttle counts, or the cut would pass unnoticed on the way into a corner.
        served = dt * drivetrain.throttle / drivetrain.power
        if self._stumble_left:
            if self._hit_a_car or self._smashed or racer.paying_for_a_cut:
                served *= max(FULL_LOCK_SHARE, 1.0 - abs(car.steer) / car.steering.lock(car.speed))
            self._stumble_left = max(0.0, self._stumble_left - served)
        else:
            racer.paying_for_a_cut = False
            self._scuff_left = max(0.0, self._scuff_left - served)
        if self._stumble_left:
            drivetrain.power = COASTING_POWER if self._hit_a_car and car.speed > PUSH_SPEED else STUMBLING_POWER
        else:
            drivetrain.power = SCUFFED_POWER if self._scuff_left else 1.0


def _is_nose_to_tail(racer: RoadRacer) -> bool:
    return any(
        racer.half_along < racer.lead_of(other) < racer.half_along + other.half_along + PUSH_GAP
        and abs(other.progress.lateral - racer.progress.lateral) < racer.half_across + other.half_across
        for other in racer.within_reach
    )
