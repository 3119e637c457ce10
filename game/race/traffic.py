"""Keeps a town's few cars near the players, by moving them only from and to where no player can see."""

from cmath import rect
from collections.abc import Sequence
from math import pi
from random import Random

from panda3d.core import LVecBase3, Point3, Vec3

from game.drivers.town.driver import TrafficDriver
from game.drivers.town.network import LIKING, TrafficNetwork
from game.drivers.town.right_of_way import flat
from models.towns.graph import Leg
from models.towns.lanes import leg_towards, place_in_lane
from physics.settings import Place
from physics.simulation import Simulation
from physics.vehicle import Vehicle

from .damage import RaceDamage
from .field import Field

TURN_TICKS = 24  # between one car's being considered and the next one's
OUT_OF_SIGHT = 300.0  # m, from which a car is a speck even in the open
MIN_HIDDEN_DISTANCE = 55.0  # m; a nearer car could be heard, or seen by a camera that swings wide
LEAVING_DISTANCE = 110.0  # m, beyond which a car that is not coming nearer is wanted elsewhere
MAX_DISTANCE = 380.0  # m, beyond which any is
STRANDED_SECONDS = 8.0  # at rest, after which a car is wanted elsewhere
HIDDEN_RING = (70.0, 190.0)  # m from a player, where most places are tried
OPEN_RING = (OUT_OF_SIGHT, 350.0)  # m, for land that has nothing to hide behind
FIRST_RING = (35.0, 220.0)  # m, before the first frame
PLACES_TRIED = 3  # in a car's turn, the last of them in the open ring
FIRST_PLACES_TRIED = 60
STREET_REACH = 45.0  # m from a place that is tried
FULL_SPEED = 20.0  # m/s of a player, at which the places are furthest towards the front
FRONT_SPREAD = 0.9  # rad to either side of such a player's way
COMING_SHARE = 0.75  # of the cars on two-way streets, which set off towards the player
MIN_RUN = 120.0  # m of street ahead of a car that sets off
CAR_CLEARANCE = 30.0  # m from any other car
JUNCTION_CLEARANCE = 8.0  # m from either end of its street
# Cameras are anywhere near a car, and it moves on, so a place must be hidden from each of these points.
EYE_HEIGHT = 2.5  # m
EYE_SETBACKS = (0.0, 6.0, 9.0)  # m behind the car
EYE_LEAD_SECONDS = 0.7
TARGET_HEIGHT = 1.8  # m above the road
TARGET_REACH = 3.5  # m to either side, as the player sees it


class Traffic:
    """It remembers nothing, so a save has no part for it."""

    def __init__(self, network: TrafficNetwork, simulation: Simulation, field: Field, damage: RaceDamage) -> None:
        self._network = network
        self._simulation = simulation
        self._field = field
        self._damage = damage
        chance = Random(0)
        for slot, driver in field.traffic.items():
            players = self._players()
            places = (
                self._try_a_place(slot, chance.choice(players), FIRST_RING, chance) for _ in range(FIRST_PLACES_TRIED)
            )
            if players and (found := next(filter(None, places), None)):
                self._move(slot, *found, rolling=False)
            else:
                driver.navigator.find_street()

    def update(self) -> None:
        """Every TURN_TICKS."""
        ticks, traffic, players = self._simulation.ticks, self._field.traffic, self._players()
        if not (traffic and players):
            return
        slot = list(traffic)[ticks // TURN_TICKS % len(traffic)]
        car = self._simulation.car(slot)
        if not (_is_wanted_elsewhere(car, traffic[slot], players) and self.is_hidden(car.position)):
            return
        chance = Random(ticks)
        loneliest = min(players, key=self._count_cars_near)
        for ring in (*[HIDDEN_RING] * (PLACES_TRIED - 1), OPEN_RING):
            found = self._try_a_place(slot, loneliest, ring, chance)
            if found and self.is_hidden(Point3(*found[1].position)):
                self._move(slot, *found, rolling=True)
                return

    def is_hidden(self, point: LVecBase3) -> bool:
        """Whether no player could see a car there."""
        for player in self._players():
            away = point - player.position
            if away.length() > OUT_OF_SIGHT:
                continue
            if away.length() < MIN_HIDDEN_DISTANCE:
                return False
            across = Vec3(away[1], -away[0], 0.0).normalized() * TARGET_REACH
            eye, target = player.position + Vec3.up() * EYE_HEIGHT, point + Vec3.up() * TARGET_HEIGHT
            eyes = *(eye - player.forward * each for each in EYE_SETBACKS), eye + player.velocity * EYE_LEAD_SECONDS
            targets = target, target + across, target - across
            if any(self._simulation.can_see(each, seen) for each in eyes for seen in targets):
                return False
        return True

    def _players(self) -> list[Vehicle]:
        return [entry.racer.car for entry in self._field.entries.values() if not entry.entrant.traffic]

    def _count_cars_near(self, player: Vehicle) -> int:
        cars = map(self._simulation.car, self._field.traffic)
        return sum((car.position - player.position).length() < MAX_DISTANCE for car in cars)

    def _try_a_place(
        self, slot: int, player: Vehicle, ring: tuple[float, float], chance: Random
    ) -> tuple[Leg, Place] | None:
        """One at random in that ring round the player. The quicker they go, the more it is in front of them."""
        network, graph, here = self._network, self._network.graph, flat(player.position)
        spread = pi + (FRONT_SPREAD - pi) * min(1.0, abs(player.speed) / FULL_SPEED)
        travel = flat(player.velocity) + flat(player.forward) or 1.0
        spot = here + travel / abs(travel) * rect(chance.uniform(*ring), chance.uniform(-spread, spread))
        point = graph.nearest(spot.real, spot.imag, reach=STREET_REACH, among=network.used)
        if not point or chance.random() > LIKING[graph.streets[point.street].kind]:
            return None
        towards = here - flat(point.position)
        leg = leg_towards(point, towards.real, towards.imag)
        if not network.allows(leg) or (network.allows(leg.reversed()) and chance.random() > COMING_SHARE):
            leg = leg.reversed()
        progress, length = graph.progress(leg, point), graph.lengths[leg.street]
        if length < 2.0 * JUNCTION_CLEARANCE or network.run(leg, progress + MIN_RUN) < progress + MIN_RUN:
            return None
        progress = min(max(progress, JUNCTION_CLEARANCE), length - JUNCTION_CLEARANCE)
        place = place_in_lane(graph, leg, progress, network.drives_on_left)
        others = (racer.car for racer in self._field.racers.values() if racer.slot != slot)
        is_clear = all((car.position - Vec3(*place.position)).length() > CAR_CLEARANCE for car in others)
        return (leg, place) if is_clear else None

    def _move(self, slot: int, leg: Leg, place: Place, rolling: bool) -> None:
        """It is taken for another car, so it comes without its dents."""
        self._simulation.place(slot, self._simulation.on_the_ground(place))
        self._damage.repair(slot)
        speed = self._field.traffic[slot].set_off(leg)
        if rolling:
            self._simulation.set_speed(slot, speed)


def _is_wanted_elsewhere(car: Vehicle, driver: TrafficDriver, players: Sequence[Vehicle]) -> bool:
    if driver.stopped_for > STRANDED_SECONDS:
        return True
    for player in players:
        away = car.position - player.position
        is_closing = away.dot(car.velocity - player.velocity) < 0.0
        if away.length() < (MAX_DISTANCE if is_closing else LEAVING_DISTANCE):
            return False
    return True
