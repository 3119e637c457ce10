"""What a set of cars sounds like from the camera."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from math import sqrt

from panda3d.core import NodePath, Point3

from game.race.config import RaceConfig
from game.session.session import Snapshot
from physics.snapshot import CarState

from .engine_notes import character_of
from .mixer import Mixer, Voice
from .own_car import ChassisSounds, EngineSound

RIVAL_LEVEL, RIVAL_VOICES = 0.085, 4
RAIN_LEVEL = 0.045
GIVING_WAY = 0.6  # share of the rest that a crash silences
EARSHOT = 130.0  # m
SPEED_OF_SOUND = 340.0  # m/s


class Soundscape:
    def __init__(self, mixer: Mixer, config: RaceConfig, listeners: int) -> None:
        self._mixer, self._config, route = mixer, config, config.track.route
        self._tunnels: list[bool] = route.road.tunnel.tolist() if route and route.road.tunnel.any() else []
        self._own: dict[int, tuple[EngineSound, ChassisSounds]] = {}
        self._loops = {
            name: mixer.loop(name) for name in ("scrub", "squeal", "loose", "kerb", "wind", "scrape", "rain")
        }
        # The character and the rpm of the one loop that each is heard by as a rival.
        self._engine_of = [
            (character_of(each.car), 0.7 * each.car.settings.torque_curve[-1][0]) for each in config.entrants
        ]
        # Any of the nearest few may be of any kind, so each kind has voices enough for all of them.
        counts = Counter(self._engine_of if len(config.entrants) > listeners else ())
        self._idle = {
            note: [mixer.engine(*note, "loaded", positional=True) for _ in range(min(count, RIVAL_VOICES))]
            for note, count in counts.items()
        }
        self._rivals = [voice for voices in self._idle.values() for voice, _ in voices]
        self._voiced: dict[int, tuple[Voice, float]] = {}

    def update(self, snapshot: Snapshot, own: Sequence[int], ear: NodePath, dt: float, pitch: float = 1.0) -> None:
        """`own` are the cars heard from inside. `pitch` is 0 when time stands still."""
        mixer, config, cars = self._mixer, self._config, snapshot.cars
        share, effort = bool(pitch) / len(own), 0.0
        for index in self._own.keys() - own:
            self._own.pop(index)[0].silence()
        levels = defaultdict[str, float](float)
        for index in own:
            if index not in self._own:
                engine = EngineSound(mixer, config.entrants[index].car, bool(self._tunnels))
                self._own[index] = engine, ChassisSounds(mixer, config.vehicles[index])
            (engine, chassis), car, racer = self._own[index], cars[index], snapshot.racers[index]
            in_tunnel, heard = self._is_in_tunnel(racer.distance), share * (1.0 - GIVING_WAY * chassis.stunned)
            engine.update(car, heard, dt, pitch, in_tunnel)
            for name, level in chassis.levels(car, racer.scraping, dt, in_tunnel).items():
                levels[name] += level * heard
            levels["rain"] += (
                RAIN_LEVEL * share * (config.track.theme.raining and not in_tunnel) * (1.0 + abs(car.speed) / 50.0)
            )
            effort = max(effort, chassis.effort)
        rate = pitch * (0.75 + min(abs(cars[own[0]].speed), 60.0) / 90.0)
        rates = {"scrub": pitch * (0.3 + 0.95 * effort), "rain": pitch}  # the tyres' note climbs towards their limit
        for name, voice in self._loops.items():
            voice.set(levels[name] * mixer.effects_volume, rates.get(name, rate))
        if self._rivals:
            self._place_rivals(cars, own, ear, pitch)

    def _is_in_tunnel(self, distance: float) -> bool:
        route = self._config.track.route
        return bool(route and self._tunnels and self._tunnels[int(distance / route.road.spacing) % len(self._tunnels)])

    def _place_rivals(self, cars: Sequence[CarState], own: Sequence[int], ear: NodePath, pitch: float) -> None:
        me = cars[own[0]]
        gaps = {index: (car.x - me.x) ** 2 + (car.y - me.y) ** 2 for index, car in enumerate(cars) if index not in own}
        nearest = nsmallest(RIVAL_VOICES, gaps, gaps.__getitem__)
        # A car keeps its voice while it stays near, so that no pitch jumps.
        for index in self._voiced.keys() - nearest:
            self._voiced[index][0].set(0.0)
            self._idle[self._engine_of[index]].append(self._voiced.pop(index))
        for index in nearest:
            if index not in self._voiced:
                self._voiced[index] = self._idle[self._engine_of[index]].pop()
            voice, rpm = self._voiced[index]
            car, gap = cars[index], sqrt(gaps[index]) + 0.1
            parting = ((car.x - me.x) * (car.vx - me.vx) + (car.y - me.y) * (car.vy - me.vy)) / gap
            x, y, z = ear.get_relative_point(ear.get_parent(), Point3(car.x, car.y, car.z))
            voice.sound.set_3d_attributes(x, y, z, 0.0, 0.0, 0.0)
            volume = RIVAL_LEVEL * (0.6 + 0.4 * car.throttle) * max(0.0, 1.0 - gap / EARSHOT) * bool(pitch)
            voice.set(volume * self._mixer.engine_volume, pitch * car.rpm / rpm * (1.0 - parting / SPEED_OF_SOUND))

    def close(self) -> None:
        for engine, _ in self._own.values():
            engine.silence()
        for voice in (*self._loops.values(), *self._rivals):
            voice.set(0.0)
