"""Watches a town's traffic, while a stand-in for a player roams by its rules, and then stands in the street.

python -m benchmarks.towns.traffic [TOWN ...] [--seeds N] [--minutes N]
"""

import json
from argparse import ArgumentParser
from collections import Counter
from contextlib import closing
from math import dist

import numpy as np
from panda3d.core import Vec3

from game.drivers.driver import HeldControls
from game.drivers.skill import Skill
from game.drivers.town.driver import TrafficDriver
from game.drivers.town.network import network_of
from game.race import headless
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.race import Race
from game.race.traffic import OUT_OF_SIGHT, TURN_TICKS
from input.controls import Controls
from models.cars.spec import load_car
from models.catalogue import build_track
from models.towns.ground import CARRIAGEWAY
from models.tracks.track import Track
from physics.settings import DT
from physics.vehicle import Vehicle

from ..harness import Report
from .choosing import chosen_towns, made_up_towns, parse_options

DEFAULT_SEEDS = 3
MINUTES = 5.0
DRIVING_SHARE = 0.75  # of the time; the player stands still for the rest
SAMPLE_SECONDS = TURN_TICKS * DT
NEAR = 150.0  # m from the player
MIN_SPEED = 1.0  # m/s, below which a car is waiting
JUNCTION_REACH = 12.0  # m from a street's end, within which a car may be on either side
CENTRE_TOLERANCE = 0.2  # m
CAMERA_SETBACK = 6.5  # m
CAMERA_HEIGHT = 2.0  # m above the car's centre
ROOF_HEIGHT = 0.8  # m above a car's centre
TOUCHING = 6.0  # m between two cars' centres
DEAD_END_PATIENCE = 3.0  # s that the player stands at one before turning round


class Observer:
    """The player is in slot 0."""

    def __init__(self, race: Race) -> None:
        assert race.config.roamed_site
        self._race = race
        self._site = race.config.roamed_site
        self._network = network_of(self._site)
        self._cars = {slot: racer.car for slot, racer in race.racers.items() if slot}
        self._player = race.racers[0].car
        self._places = {slot: (Vec3(car.position), car.teleports) for slot, car in self._cars.items()}
        self._crashes = dict.fromkeys(race.racers, 0)
        self._waits = dict.fromkeys(self._cars, 0.0)  # s
        self._samples = 0
        self.counts: Counter[str] = Counter()
        self.metres = 0.0
        self.longest_wait = 0.0  # s, while the player was on the move
        self.trouble: list[tuple[str, int, int, int]] = []  # what, the second, x and y

    def sample(self, player_is_driving: bool) -> None:
        self._samples += 1
        for slot, car in self._cars.items():
            self._note_moves(slot, car)
            self._note_crashes(slot, car)
            speed = car.velocity.length()
            self.metres += speed * SAMPLE_SECONDS
            self.counts["near"] += (car.position - self._player.position).length() < NEAR
            self._waits[slot] = self._waits[slot] + SAMPLE_SECONDS if speed < MIN_SPEED else 0.0
            if player_is_driving:
                self.longest_wait = max(self.longest_wait, self._waits[slot])
            if speed > MIN_SPEED and self._samples % 5 == 0:
                self._note_side(car)

    def _note(self, what: str, car: Vehicle) -> None:
        self.counts[what] += 1
        self.trouble.append((what, round(self._race.time), round(car.position[0]), round(car.position[1])))

    def _note_moves(self, slot: int, car: Vehicle) -> None:
        before, teleports = self._places[slot]
        if car.teleports != teleports:
            self.counts["moved"] += 1
            self._waits[slot] = 0.0
            if self._is_in_view(before) or self._is_in_view(Vec3(car.position)):
                self._note("moved in view", car)
        self._places[slot] = Vec3(car.position), car.teleports

    def _is_in_view(self, place: Vec3) -> bool:
        """Of a chase camera that could look in any direction."""
        camera = self._player.position - self._player.forward * CAMERA_SETBACK + Vec3.up() * CAMERA_HEIGHT
        is_near = (place - self._player.position).length() < OUT_OF_SIGHT - CAMERA_SETBACK
        return is_near and self._race.simulation.can_see(camera, place + Vec3.up() * ROOF_HEIGHT)

    def _note_crashes(self, slot: int, car: Vehicle) -> None:
        crashes = self._race.simulation.impact_sensor(slot).crashes
        if crashes != self._crashes[slot]:
            self._crashes[slot] = crashes
            self._note("hit the player" if dist(car.position, self._player.position) < TOUCHING else "crash", car)

    def _note_side(self, car: Vehicle) -> None:
        graph = self._network.graph
        x, y, z = car.position
        self.counts["moving"] += 1
        self.counts["off"] += self._site.probe.at(np.array([(x, y, z)])).covers[0] not in CARRIAGEWAY
        point = graph.nearest(x, y, z, among=self._network.used)
        if not point or not JUNCTION_REACH < point.along < graph.lengths[point.street] - JUNCTION_REACH:
            return
        east, north = point.ahead
        is_forward = east * car.velocity[0] + north * car.velocity[1] > 0.0
        left = east * (y - point.position[1]) - north * (x - point.position[0])
        towards_its_kerb = left if is_forward == self._site.drives_on_left else -left
        is_wrong = not is_forward if graph.streets[point.street].one_way else towards_its_kerb < -CENTRE_TOLERANCE
        self.counts["between junctions"] += 1
        self.counts["wrong side"] += is_wrong

    def report(self) -> Report:
        counts = self.counts
        return {
            "traffic_km": round(self.metres / 1000, 1),
            "cars_within_150_m": round(counts["near"] / self._samples, 1),
            "wrong_side_percent": round(100 * counts["wrong side"] / max(counts["between junctions"], 1), 1),
            "off_the_street_percent": round(100 * counts["off"] / max(counts["moving"], 1), 1),
            "crashes": counts["crash"],
            "hit_the_player": counts["hit the player"],
            "longest_wait_s": round(self.longest_wait),
            "moved": counts["moved"],
            "moved_in_view": counts["moved in view"],
            "trouble": self.trouble[:6],
        }


def roaming(track: Track, traffic: bool = True) -> RaceConfig:
    spec = load_car("hatchback")
    return RaceConfig(track, [Entrant("You", spec, spec.body.paint)], traffic=traffic)


def drive_by_the_rules(race: Race) -> TrafficDriver:
    """Gives the player's car a driver like the traffic's. The traffic still takes it for a player's."""
    assert race.config.roamed_site
    car, sensor, network = race.racers[0].car, race.simulation.impact_sensor(0), network_of(race.config.roamed_site)
    driver = TrafficDriver(0, car, sensor, Skill(1.0, 1.0, seed=99), network, race.road_users_near)
    driver.navigator.find_street()
    race.set_driver(0, driver)
    return driver


def measure(track: Track, minutes: float = MINUTES) -> Report:
    with closing(Race(roaming(track))) as race:
        player = drive_by_the_rules(race)
        observer = Observer(race)

        def watch() -> None:
            observer.sample(player_is_driving=True)
            if player.navigator.has_arrived and player.stopped_for > DEAD_END_PATIENCE:
                race.simulation.place(0, track.start(0))
                player.navigator.find_street()

        headless.run(race, 60.0 * minutes * DRIVING_SHARE, watch=watch, every=TURN_TICKS)
        race.set_driver(0, HeldControls(Controls(handbrake=1.0)))
        standing = 60.0 * minutes * (1.0 - DRIVING_SHARE)
        headless.run(race, standing, watch=lambda: observer.sample(player_is_driving=False), every=TURN_TICKS)
        return observer.report()


def run() -> Report:
    return {name: measure(build_track(town)) for name, town in made_up_towns(DEFAULT_SEEDS)}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.towns.traffic", description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=MINUTES, help=f"in each town (default: {MINUTES:g})")
    options = parse_options(parser, DEFAULT_SEEDS)
    for name, town in chosen_towns(parser, options):
        print(name, json.dumps(measure(build_track(town), options.minutes)), flush=True)


if __name__ == "__main__":
    main()
