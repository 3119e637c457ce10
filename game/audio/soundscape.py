"""What a set of cars sounds like from the camera."""

from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from math import sqrt

from panda3d.core import NodePath, Point3

from game.race.config import Entrant
from models.cars.spec import Car
from physics.snapshot import CarState
from physics.tyres import KERB, SURFACES

from .mixer import Mixer, Voice

ENGINE_LEVEL, RIVAL_LEVEL = 0.3, 0.13  # with the effects, these leave headroom at full volume
RIVAL_VOICES = 4
EARSHOT = 130.0  # m
SPEED_OF_SOUND = 340.0  # m/s


class Engine:
    """Three loops, faded by revs and by load."""

    def __init__(self, mixer: Mixer, car: Car) -> None:
        self._limit = car.settings.torque_curve[-1][0]
        self.layers = [
            mixer.engine(car.cylinders, share * self._limit, loaded)
            for share, loaded in ((0.35, True), (0.8, True), (0.5, False))
        ]
        self._load = 0.0

    def update(self, car: CarState, volume: float, dt: float, pitch: float) -> None:
        self._load += (car.throttle - self._load) * min(1.0, 14.0 * dt)
        revs = car.rpm / self._limit
        high = min(1.0, max(0.0, 2.5 * revs - 0.9))
        shares = (self._load * (1.0 - high), self._load * high, 0.3 * (1.0 - self._load))
        for (voice, rpm), share in zip(self.layers, shares, strict=True):
            voice.set(volume * sqrt(max(share, 0.0)) * (0.55 + 0.45 * min(revs, 1.0)), pitch * car.rpm / rpm)


def _rival_note(car: Car) -> tuple[int, float]:
    """The cylinders and the rpm of the one loop that it is heard by."""
    return car.cylinders, 0.7 * car.settings.torque_curve[-1][0]


class Soundscape:
    def __init__(self, mixer: Mixer, entrants: Sequence[Entrant], own: Sequence[int]) -> None:
        self._mixer = mixer
        self._engines = [Engine(mixer, entrants[index].car) for index in own]
        self._loops = {name: mixer.loop(name) for name in ("squeal", "loose", "kerb", "wind", "scrape")}
        self._engine_of = [_rival_note(entrant.car) for entrant in entrants]
        # Any of the nearest few may be of any kind, so each kind has voices enough for all of them.
        counts = Counter(self._engine_of if len(entrants) > len(own) else ())
        self._idle = {
            note: [mixer.engine(*note, loaded=True, positional=True) for _ in range(min(count, RIVAL_VOICES))]
            for note, count in counts.items()
        }
        self._rivals = [voice for voices in self._idle.values() for voice, _ in voices]
        for voice in self._rivals:
            voice.sound.set_3d_min_distance(7.0)
        self._voiced: dict[int, tuple[Voice, float]] = {}
        self._heard: dict[int, CarState] = {}

    def update(
        self,
        cars: Sequence[CarState],
        own: Sequence[int],
        scraping: Sequence[float],
        ear: NodePath,
        dt: float,
        pitch: float = 1.0,
    ) -> None:
        """`own` are the cars heard from inside. `pitch` is 0 when time stands still."""
        mixer, share = self._mixer, bool(pitch) / len(own)
        levels = dict.fromkeys(self._loops, 0.0)
        for index, engine in zip(own, self._engines, strict=False):
            car = cars[index]
            engine.update(car, ENGINE_LEVEL * mixer.engine_volume * share, dt, pitch)
            pace = min(1.0, abs(car.speed) / 30.0) * car.grounded
            under = SURFACES[int(car.left_surface)], SURFACES[int(car.right_surface)]
            loose = 0.5 * (under[0].loose + under[1].loose)
            skid = max(car.skid_fl, car.skid_fr, car.skid_rl, car.skid_rr) * min(1.0, 5.0 * pace)
            levels["squeal"] += 0.11 * skid * (1.0 - loose)
            levels["loose"] += loose * pace * (0.12 + 0.1 * skid)
            levels["kerb"] += 0.16 * pace * (KERB in under)
            levels["wind"] += 0.17 * min(1.0, abs(car.speed) / 75.0) ** 2
            levels["scrape"] += 0.18 * pace * abs(scraping[index])
            last = self._heard.get(index, car)
            if car.impacts > last.impacts:
                mixer.play("impact", min(1.2, 0.2 + 0.1 * car.impact_speed))
            if car.gear != last.gear:
                mixer.play("shift", 0.4)
        self._heard = {index: cars[index] for index in own}
        rate = pitch * (0.75 + min(abs(cars[own[0]].speed), 60.0) / 90.0)
        for name, voice in self._loops.items():
            voice.set(levels[name] * share * mixer.effects_volume, rate)
        if self._rivals:
            self._place_rivals(cars, own, ear, pitch)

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
        voices: list[Voice] = [voice for engine in self._engines for voice, _ in engine.layers]
        for voice in (*voices, *self._loops.values(), *self._rivals):
            voice.set(0.0)
