"""What a driver hears of their own car."""

from math import exp, hypot, sqrt
from random import Random

from models.cars.spec import Car
from physics.settings import GRAVITY, VehicleSettings
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES, peak_friction

from .effects import POP_VARIANTS
from .engine_notes import timbre_of
from .mixer import Mixer

ENGINE_LEVEL = 0.17  # This is low enough for a crash to be much louder.
# The engine has a loop for each of these speeds, and crossfades between them.
LOADED_REVS = (0.22, 0.43, 0.66, 0.9)  # shares of the rev limit
OVERRUN_REVS = (0.25, 0.7)  # shares of the rev limit
LIMITER_REVS = 0.988  # share of the rev limit, above which the limiter is heard
POPPING_SECONDS = 1.1  # s for which the exhaust pops after the throttle is released
MIN_CRASH_SPEED = 6.0  # m/s lost in an impact
MIN_SCRUB_GRIP = 0.55  # share of the grip in use, above which the tyres are heard


def _crossfade_weights(points: tuple[float, ...], at: float) -> list[float]:
    """A weight for each of `points`. Only the two that `at` lies between have any."""
    at = min(max(at, points[0]), points[-1])
    shares = [0.0] * len(points)
    above = next(index for index in range(1, len(points)) if at <= points[index])
    shares[above] = (at - points[above - 1]) / (points[above] - points[above - 1])
    shares[above - 1] = 1.0 - shares[above]
    return shares


class EngineSound:
    """The engine, with its turbo, gear whine and exhaust pops.

    Loops are crossfaded by revs and by load, so that the resonances stay put as the pitch climbs.
    """

    def __init__(self, mixer: Mixer, car: Car, tunnels: bool) -> None:
        self._mixer = mixer
        self._timbre = timbre_of(car)
        self._max_rpm = car.settings.torque_curve[-1][0]
        self._layers = [
            *(mixer.engine(self._timbre, share * self._max_rpm, "loaded") for share in LOADED_REVS),
            *(mixer.engine(self._timbre, share * self._max_rpm, "overrun") for share in OVERRUN_REVS),
            mixer.engine(self._timbre, self._max_rpm, "limiter"),
        ]
        if tunnels:
            self._layers.append(mixer.engine(self._timbre, 0.7 * self._max_rpm, "tunnel"))
        self._turbo = mixer.loop("turbo")
        self._whine = mixer.loop("whine")
        self._rng = Random(0)
        self._load = 0.0
        self._boost = 0.0
        self._reverb = 0.0
        self._since_lift = POPPING_SECONDS

    def update(self, car: CarState, share: float, dt: float, pitch: float, in_tunnel: bool) -> None:
        """`share` scales the volume, from 0 to 1."""
        timbre = self._timbre
        revs = min(car.rpm / self._max_rpm, 1.0)
        # The load follows the throttle quickly enough for the cut in a gear change to be heard.
        self._load += (car.throttle - self._load) * (1.0 - exp(-30.0 * dt))
        self._reverb += ((1.0 if in_tunnel else 0.0) - self._reverb) * (1.0 - exp(-6.0 * dt))
        load = self._load
        limiting = revs > LIMITER_REVS
        powers = [  # in the order of `_layers`
            *(0.0 if limiting else load * weight for weight in _crossfade_weights(LOADED_REVS, revs)),
            *(0.33 * (1.0 - load) * weight for weight in _crossfade_weights(OVERRUN_REVS, revs)),
            1.3 * load if limiting else 0.0,
            self._reverb * (0.5 + 1.3 * load),
        ]
        volume = ENGINE_LEVEL * self._mixer.engine_volume * share
        for (voice, rpm), power in zip(self._layers, powers, strict=False):
            voice.set(volume * sqrt(max(power, 0.0)) * (0.5 + 0.5 * revs), pitch * car.rpm / rpm)
        self._whine.set(
            0.11 * volume * timbre.whine * min(1.0, abs(car.speed) / 20.0), pitch * (0.3 + abs(car.speed) / 45.0)
        )
        self._update_boost(car, revs, share, dt)
        self._turbo.set(0.16 * volume * timbre.turbo * self._boost, pitch * (0.45 + 0.75 * self._boost))
        self._since_lift = 0.0 if car.throttle > 0.3 else self._since_lift + dt
        pop_chance = 2.0 * timbre.pops_per_second * revs**2 * dt
        if 0.0 < self._since_lift < POPPING_SECONDS and self._rng.random() < pop_chance:
            self._mixer.play(
                f"pop {self._rng.randrange(POP_VARIANTS)}", share * self._rng.uniform(0.35, 0.8), of_engine=True
            )

    def _update_boost(self, car: CarState, revs: float, share: float, dt: float) -> None:
        if car.throttle < 0.2 and self._boost > 0.45:
            self._mixer.play("blow-off", 0.55 * share * self._timbre.turbo * self._boost, of_engine=True)
            self._boost = 0.25
        self._boost += (car.throttle * revs - self._boost) * (1.0 - exp(-1.8 * dt))

    def silence(self) -> None:
        for voice in (self._turbo, self._whine, *(voice for voice, _ in self._layers)):
            voice.set(0.0)


class ChassisSounds:
    """Tyres, wind, gear changes and impacts."""

    def __init__(self, mixer: Mixer, car: VehicleSettings) -> None:
        self._mixer = mixer
        self._car = car
        self._previous: CarState | None = None
        self._acceleration = (0.0, 0.0)  # m/s^2, smoothed
        self.grip_used = 0.0
        """The share of the grip that is in use."""
        self.ducking = 0.0
        """How much the car's other sounds are turned down: 1 just after a crash, decaying to 0."""

    def levels(self, car: CarState, scraping: float, dt: float, in_tunnel: bool) -> dict[str, float]:
        """Plays any one-shot sounds that are due, and returns the volume of each loop, by name."""
        previous = self._previous or car
        self._previous = car
        self.ducking *= exp(-dt / 0.35)
        if car.impacts > previous.impacts or car.hit_since(previous, MIN_CRASH_SPEED):
            self._play_impact(car.impact_speed, in_tunnel)
        elif dt and car.teleports == previous.teleports:
            self._measure_grip(car, previous, dt)
        if car.gear != previous.gear:
            self._mixer.play("shift", 0.4)
        pace = min(1.0, abs(car.speed) / 30.0) if car.grounded else 0.0
        surfaces = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
        loose = (0.5 if surfaces[0].loose else 0.0) + (0.5 if surfaces[1].loose else 0.0)
        rolling = min(1.0, 5.0 * pace)
        skid = max(car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr) * rolling
        strain = max(0.0, (self.grip_used - MIN_SCRUB_GRIP) / (1.0 - MIN_SCRUB_GRIP)) ** 2 * rolling
        return {
            "scrub": 0.11 * strain * (1.0 - loose) * (1.0 - 0.6 * skid),
            "squeal": 0.09 * skid * (1.0 - loose),
            "loose": loose * pace * (0.06 + 0.05 * strain + 0.06 * skid),
            "kerb": 0.12 * pace if KERB in surfaces else 0.0,
            "wind": 0.16 * min(1.0, abs(car.speed) / 75.0) ** 2,
            "scrape": 0.2 * pace * abs(scraping),
        }

    def _measure_grip(self, car: CarState, previous: CarState, dt: float) -> None:
        """Works from the change of velocity, since a replay has that too."""
        settings = self._car
        blend = 1.0 - exp(-dt / 0.15)
        x, y = self._acceleration
        self._acceleration = (
            x + ((car.vx - previous.vx) / dt - x) * blend,
            y + ((car.vy - previous.vy) / dt - y) * blend,
        )
        friction = peak_friction(settings, SURFACES[int(car.left_surface)])
        max_acceleration = 0.9 * friction * (GRAVITY + settings.downforce * car.speed**2 / settings.mass)
        self.grip_used = min(1.0, hypot(*self._acceleration) / max_acceleration)

    def _play_impact(self, speed: float, in_tunnel: bool) -> None:
        if speed < MIN_CRASH_SPEED:
            self._mixer.play("impact", 0.35 + 0.22 * speed)
            return
        strength = min(2.6, 1.6 + 0.08 * speed)
        self.ducking = 1.0
        self._mixer.play("crash", strength)
        if in_tunnel:
            self._mixer.play("crash echo", 0.4 * strength)
