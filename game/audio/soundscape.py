"""What a set of cars sounds like from the camera."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from math import dist, sqrt

from panda3d.core import NodePath, Point3

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import DeliveriesMode
from game.session.session import Snapshot
from models.cars.damage import HEADLAMPS, TAIL_LAMPS, WINDOWS, Part
from models.cars.spec import Car
from physics.snapshot import CarState

from .delivery_sounds import DeliverySounds
from .engine_notes import EngineTimbre, timbre_of
from .mixer import Mixer, Voice
from .own_car import ChassisSounds, EngineSound

RIVAL_LEVEL = 0.085  # share of full volume
MAX_RIVAL_VOICES = 4  # Only the nearest rivals are heard.
RAIN_LEVEL = 0.045
CRASH_DUCKING = 0.6  # share of a car's other sounds that its crash silences
MAX_RIVAL_DISTANCE = 130.0  # m
SPEED_OF_SOUND = 340.0  # m/s
MAX_BREAKAGE_DISTANCE = 45.0  # m
GLASS_PARTS = {*HEADLAMPS, *TAIL_LAMPS, *WINDOWS}
BREAKAGE_STRENGTH = 0.6  # It is heard over a crash, and the two together must not clip.

RivalEngine = tuple[EngineTimbre, float]
"""A rival is heard as a single loop. This is the timbre and the rpm of that loop."""


def rival_engine(car: Car) -> RivalEngine:
    return timbre_of(car), 0.7 * car.settings.torque_curve[-1][0]


class Soundscape:
    def __init__(self, mixer: Mixer, config: RaceConfig, listeners: int) -> None:
        self._mixer = mixer
        self._config = config
        route = config.track.route
        self._tunnels: list[bool] = route.road.tunnel.tolist() if route and route.road.tunnel.any() else []
        self._own: dict[int, tuple[EngineSound, ChassisSounds]] = {}
        self._loops = {
            name: mixer.loop(name) for name in ("scrub", "squeal", "loose", "kerb", "wind", "scrape", "rain")
        }
        self._deliveries = DeliverySounds(mixer) if isinstance(config.mode, DeliveriesMode) else None
        self._has_rivals = config.slots > listeners
        self._entrants: dict[int, Entrant] = {}
        self._rival_engines: dict[int, RivalEngine] = {}
        self._free_voices = defaultdict[RivalEngine, list[tuple[Voice, float]]](list)
        self._voices_in_use: dict[int, tuple[Voice, float]] = {}
        for slot, entrant in enumerate(config.entrants):
            self.set_slot(slot, entrant)

    def set_slot(self, slot: int, entrant: Entrant | None) -> None:
        """Silences the car in that slot, and gets ready to sound the entrant's."""
        self._entrants.pop(slot, None)
        if slot in self._own:
            self._own.pop(slot)[0].silence()
        if slot in self._voices_in_use:
            self._release_voice(slot)
        # The nearest rivals may all have the same kind of engine, so each kind gets enough voices for that.
        old_engine = self._rival_engines.pop(slot, None)
        if old_engine and self._count_cars_with(old_engine) < MAX_RIVAL_VOICES:
            self._free_voices[old_engine].pop()
        if entrant:
            self._entrants[slot] = entrant
        if entrant and self._has_rivals:
            engine = rival_engine(entrant.car)
            self._rival_engines[slot] = engine
            if self._count_cars_with(engine) <= MAX_RIVAL_VOICES:
                self._free_voices[engine].append(self._mixer.engine(*engine, "loaded", positional=True))

    def _count_cars_with(self, engine: RivalEngine) -> int:
        return list(self._rival_engines.values()).count(engine)

    def _release_voice(self, slot: int) -> None:
        self._voices_in_use[slot][0].set(0.0)
        self._free_voices[self._rival_engines[slot]].append(self._voices_in_use.pop(slot))

    def update(self, snapshot: Snapshot, own: Sequence[int], listener: NodePath, dt: float, pitch: float = 1.0) -> None:
        """`own` are the slots heard from inside, which may be empty. `pitch` is 0 when time stands still."""
        mixer = self._mixer
        track = self._config.track
        cars = snapshot.cars
        share = 1.0 / len(own) if pitch else 0.0
        grip_used = 0.0
        for index in self._own.keys() - own:
            self._own.pop(index)[0].silence()
        levels = defaultdict[str, float](float)
        for index in own:
            car = cars[index]
            racer = snapshot.racers[index]
            entrant = self._entrants.get(index)
            in_tunnel = self._is_in_tunnel(racer.distance)
            if track.theme.raining and not in_tunnel:
                levels["rain"] += RAIN_LEVEL * share * (1.0 + abs(car.speed) / 50.0 if entrant else 1.0)
            if not entrant:
                continue
            if self._deliveries:
                self._deliveries.update(index, racer)
            if index not in self._own:
                engine = EngineSound(mixer, entrant.car, bool(self._tunnels))
                self._own[index] = engine, ChassisSounds(mixer, entrant.vehicle_on(track))
            engine, chassis = self._own[index]
            heard = share * (1.0 - CRASH_DUCKING * chassis.ducking)
            engine.update(car, heard, dt, pitch, in_tunnel)
            for name, level in chassis.levels(car, racer.scraping, dt, in_tunnel).items():
                levels[name] += level * heard
            grip_used = max(grip_used, chassis.grip_used)
        rate = pitch * (0.75 + min(abs(cars[own[0]].speed), 60.0) / 90.0)
        # The tyres' pitch climbs as they near the limit of their grip.
        rates = {"scrub": pitch * (0.3 + 0.95 * grip_used), "rain": pitch}
        for name, voice in self._loops.items():
            voice.set(levels[name] * mixer.effects_volume, rates.get(name, rate))
        if self._has_rivals:
            self._place_rivals(cars, own, listener, pitch)

    def play_breakage(self, car: CarState, parts: Sequence[Part], listeners: Sequence[CarState]) -> None:
        """Those parts of `car` have just broken. It is as loud as it is for the nearest of the `listeners`."""
        gap = min(dist(car[:3], listener[:3]) for listener in listeners)
        if gap < MAX_BREAKAGE_DISTANCE:
            for name in {"glass" if part in GLASS_PARTS else "clatter" for part in parts}:
                self._mixer.play(name, BREAKAGE_STRENGTH * (1.0 - gap / MAX_BREAKAGE_DISTANCE) ** 2)

    def _is_in_tunnel(self, distance: float) -> bool:
        route = self._config.track.route
        return bool(route and self._tunnels and self._tunnels[int(distance / route.road.spacing) % len(self._tunnels)])

    def _place_rivals(self, cars: Sequence[CarState], own: Sequence[int], listener: NodePath, pitch: float) -> None:
        me = cars[own[0]]
        if own[0] not in self._entrants:
            # An empty slot still has the velocity that its last car left with.
            me = me._replace(vx=0.0, vy=0.0)
        squared_gaps = {
            index: (cars[index].x - me.x) ** 2 + (cars[index].y - me.y) ** 2
            for index in self._rival_engines
            if index not in own
        }
        nearest = nsmallest(MAX_RIVAL_VOICES, squared_gaps, squared_gaps.__getitem__)
        # A car keeps its voice while it stays near, so that no pitch jumps.
        for index in self._voices_in_use.keys() - nearest:
            self._release_voice(index)
        for index in nearest:
            if index not in self._voices_in_use:
                self._voices_in_use[index] = self._free_voices[self._rival_engines[index]].pop()
            voice, rpm = self._voices_in_use[index]
            car = cars[index]
            gap = sqrt(squared_gaps[index]) + 0.1
            receding_speed = ((car.x - me.x) * (car.vx - me.vx) + (car.y - me.y) * (car.vy - me.vy)) / gap
            x, y, z = listener.get_relative_point(listener.get_parent(), Point3(car.x, car.y, car.z))
            voice.sound.set_3d_attributes(x, y, z, 0.0, 0.0, 0.0)
            volume = (
                RIVAL_LEVEL * (0.6 + 0.4 * car.throttle) * max(0.0, 1.0 - gap / MAX_RIVAL_DISTANCE) if pitch else 0.0
            )
            doppler = 1.0 - receding_speed / SPEED_OF_SOUND
            voice.set(volume * self._mixer.engine_volume, pitch * car.rpm / rpm * doppler)

    def close(self) -> None:
        for engine, _ in self._own.values():
            engine.silence()
        for voice in (*self._loops.values(), *(voice for voice, _ in self._voices_in_use.values())):
            voice.set(0.0)
