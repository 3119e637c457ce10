"""What a driver hears of their own car."""

from math import exp, hypot, sqrt
from random import Random

from models.cars.spec import Car
from physics.settings import GRAVITY, VehicleSettings
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES, peak_friction

from .effects import POPS
from .engine_notes import character_of
from .mixer import Mixer

ENGINE_LEVEL = 0.17  # low enough that a crash can stand well over it
LOADED, OVERRUN = (0.22, 0.43, 0.66, 0.9), (0.25, 0.7)  # shares of the rev limit that have a loop of their own
ON_THE_LIMITER = 0.988
POPPING_FOR = 1.1  # s after lifting
CRASH = 6.0  # m/s lost
SCRUB_FROM = 0.55  # share of the grip


def _shares(points: tuple[float, ...], at: float) -> list[float]:
    """Of the loops at those points: all to the two that `at` lies between."""
    at, shares = min(max(at, points[0]), points[-1]), [0.0] * len(points)
    above = next(index for index in range(1, len(points)) if at <= points[index])
    shares[above] = (at - points[above - 1]) / (points[above] - points[above - 1])
    shares[above - 1] = 1.0 - shares[above]
    return shares


class EngineSound:
    """Loops faded by revs and by load, so that resonances stay put as the pitch climbs; and what goes with them."""

    def __init__(self, mixer: Mixer, car: Car, tunnels: bool) -> None:
        self._mixer, self._character, self._limit = mixer, character_of(car), car.settings.torque_curve[-1][0]
        self._layers = [
            *(mixer.engine(self._character, share * self._limit, "loaded") for share in LOADED),
            *(mixer.engine(self._character, share * self._limit, "overrun") for share in OVERRUN),
            mixer.engine(self._character, self._limit, "limiter"),
            *([mixer.engine(self._character, 0.7 * self._limit, "tunnel")] if tunnels else []),
        ]
        self._turbo, self._whine, self._chance = mixer.loop("turbo"), mixer.loop("whine"), Random(0)
        self._load = self._boost = self._ring = 0.0
        self._since_lift = POPPING_FOR

    def update(self, car: CarState, share: float, dt: float, pitch: float, in_tunnel: bool) -> None:
        """`share` is how much of it is heard."""
        character, revs = self._character, min(car.rpm / self._limit, 1.0)
        self._load += (car.throttle - self._load) * (1.0 - exp(-30.0 * dt))  # quick enough to hear a gear change cut it
        self._ring += (in_tunnel - self._ring) * (1.0 - exp(-6.0 * dt))
        load, limiting = self._load, revs > ON_THE_LIMITER
        powers = [
            *(load * each * (not limiting) for each in _shares(LOADED, revs)),
            *(0.33 * (1.0 - load) * each for each in _shares(OVERRUN, revs)),
            1.3 * load * limiting,
            self._ring * (0.5 + 1.3 * load),
        ]
        volume = ENGINE_LEVEL * self._mixer.engine_volume * share
        for (voice, rpm), power in zip(self._layers, powers, strict=False):
            voice.set(volume * sqrt(max(power, 0.0)) * (0.5 + 0.5 * revs), pitch * car.rpm / rpm)
        self._whine.set(
            0.11 * volume * character.whine * min(1.0, abs(car.speed) / 20.0), pitch * (0.3 + abs(car.speed) / 45.0)
        )
        self._spool(car, revs, share, dt)
        self._turbo.set(0.16 * volume * character.turbo * self._boost, pitch * (0.45 + 0.75 * self._boost))
        self._since_lift = 0.0 if car.throttle > 0.3 else self._since_lift + dt
        if 0.0 < self._since_lift < POPPING_FOR and self._chance.random() < 2.0 * character.pops * revs**2 * dt:
            self._mixer.play(
                f"pop {self._chance.randrange(POPS)}", share * self._chance.uniform(0.35, 0.8), of_engine=True
            )

    def _spool(self, car: CarState, revs: float, share: float, dt: float) -> None:
        if car.throttle < 0.2 and self._boost > 0.45:
            self._mixer.play("blow-off", 0.55 * share * self._character.turbo * self._boost, of_engine=True)
            self._boost = 0.25
        self._boost += (car.throttle * revs - self._boost) * (1.0 - exp(-1.8 * dt))

    def silence(self) -> None:
        for voice in (self._turbo, self._whine, *(voice for voice, _ in self._layers)):
            voice.set(0.0)


class ChassisSounds:
    """Tyres, wind and blows."""

    def __init__(self, mixer: Mixer, car: VehicleSettings) -> None:
        self._mixer, self._car = mixer, car
        self._before: CarState | None = None
        self._push = (0.0, 0.0)  # m/s^2, smoothed
        self.effort = 0.0
        """The share of the grip that is in use."""
        self.stunned = 0.0
        """From 1 just after a crash, for everything else to give way to it."""

    def levels(self, car: CarState, scraping: float, dt: float, in_tunnel: bool) -> dict[str, float]:
        """Of the loops that it feeds."""
        before, self._before = self._before or car, car
        self.stunned *= exp(-dt / 0.35)
        if car.impacts > before.impacts or car.hit_since(before, CRASH):
            self._strike(car.impact_speed, in_tunnel)
        elif dt and car.teleports == before.teleports:
            self._feel(car, before, dt)
        if car.gear != before.gear:
            self._mixer.play("shift", 0.4)
        pace = min(1.0, abs(car.speed) / 30.0) * car.grounded
        under = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
        loose, rolling = 0.5 * (under[0].loose + under[1].loose), min(1.0, 5.0 * pace)
        skid = max(car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr) * rolling
        strain = max(0.0, (self.effort - SCRUB_FROM) / (1.0 - SCRUB_FROM)) ** 2 * rolling
        return {
            "scrub": 0.11 * strain * (1.0 - loose) * (1.0 - 0.6 * skid),
            "squeal": 0.09 * skid * (1.0 - loose),
            "loose": loose * pace * (0.06 + 0.05 * strain + 0.06 * skid),
            "kerb": 0.12 * pace * (KERB in under),
            "wind": 0.16 * min(1.0, abs(car.speed) / 75.0) ** 2,
            "scrape": 0.2 * pace * abs(scraping),
        }

    def _feel(self, car: CarState, before: CarState, dt: float) -> None:
        """From the change of velocity, which a replay has too."""
        share, (x, y), build = 1.0 - exp(-dt / 0.15), self._push, self._car
        self._push = x + ((car.vx - before.vx) / dt - x) * share, y + ((car.vy - before.vy) / dt - y) * share
        grip = peak_friction(build, SURFACES[int(car.left_surface)])
        self.effort = min(
            1.0, hypot(*self._push) / (0.9 * grip * (GRAVITY + build.downforce * car.speed**2 / build.mass))
        )

    def _strike(self, speed: float, in_tunnel: bool) -> None:
        if speed < CRASH:
            self._mixer.play("impact", 0.35 + 0.22 * speed)
            return
        strength, self.stunned = min(2.6, 1.6 + 0.08 * speed), 1.0
        self._mixer.play("crash", strength)
        if in_tunnel:
            self._mixer.play("crash echo", 0.4 * strength)
