"""Every car's damage in a race: it notices blows and scrapes, sheds parts and, if so set, handicaps the cars."""

from functools import lru_cache
from operator import itemgetter

from panda3d.core import LVecBase3, Vec3

from models.cars.damage import UNDAMAGED, Damage, Part, Strip
from models.cars.parts import breakable_parts, loose_parts
from models.cars.spec import Car
from physics.bullet_step import Step
from physics.debris import STEP_TICKS
from physics.saving import Saved, plain_vector
from physics.simulation import Simulation
from physics.snapshot import Impact
from physics.vehicle import Vehicle

from .blows import Blow, Bodywork, Vector
from .config import RaceConfig
from .field import Field
from .handicap import handicap_of
from .racer import LEFT_BARRIER, Racer
from .wreckage import Wreckage

SAME_BLOW_TICKS = 4  # The physics may deal one blow in parts, this close together.
FROM_BENEATH = 0.6  # Z of a blow's normal in the car's frame, above which the wheels or the floor have taken it
MAX_SHED = 6  # parts in one step of the wreckage; in a pile-up the rest wait, so that no tick is late
KICK_TICKS = 3 * STEP_TICKS  # between searches for cars that are driving over lost parts
SCRAPE_TICKS = 8 * STEP_TICKS  # between searches for cars that rub; each one deepens a scratch by a level
MIN_SCRAPE_SPEED = 3.0  # m/s
MAX_CAR_LENGTH = 6.0  # m
RUBBING_GAP = 0.04  # m between two cars' sides
RUBBING_ALIGNMENT = 0.97  # cosine between two cars' headings, for their sides to lie along each other
RUBBING_HEIGHT = 0.6  # m by which one car may be above the other
STRAIGHT_SIDE = 0.8  # share of a car's length, between its rounded corners


@lru_cache(maxsize=16)
def bodywork_of(car: Car) -> Bodywork:
    return Bodywork(car.settings, breakable_parts(car))


class RaceDamage:
    """Call `update` after each tick that had impacts, and after every STEP_TICKS. Always `close` it."""

    def __init__(self, config: RaceConfig, simulation: Simulation, field: Field, step: Step) -> None:
        self._mode = config.damage
        self._simulation = simulation
        self._field = field
        self.cars: tuple[Damage, ...] = (UNDAMAGED,) * config.slots
        """By slot. It is replaced whenever one of them changes."""
        self.wreckage = Wreckage(simulation, step)
        self._torn: tuple[tuple[int, int, Vector], ...] = ()  # a slot, a Part and a blow, for the wreckage's next step
        self._latest_blows: dict[int, tuple[int, float]] = {}  # by slot: its tick, and its m/s so far
        self._find_bodyworks()

    def update(self) -> None:
        if self._mode == "off":
            return
        for impact in self._simulation.impacts:
            self._take_blow(impact)
        ticks = self._simulation.ticks
        if ticks % STEP_TICKS:
            return
        if ticks % SCRAPE_TICKS == 0:
            self._find_scrapes()
        if self._torn:
            self._shed_parts()
        if not self.wreckage.is_empty:
            self.wreckage.advance()
            if ticks % KICK_TICKS == 0:
                self.wreckage.kick(self._field.racers.values())

    def change_slot(self, slot: int) -> None:
        """Just after a car has joined or left. The last car's damage and lost parts go with it."""
        self._replace(slot, UNDAMAGED)
        self._clear_lost_parts(slot)
        self._find_bodyworks()

    def repair(self, slot: int) -> None:
        """The car is as new again, and its lost parts are gone."""
        if self.cars[slot] is not UNDAMAGED:
            self.inflict(slot, UNDAMAGED)
            self._clear_lost_parts(slot)

    def _clear_lost_parts(self, slot: int) -> None:
        self._torn = tuple([torn for torn in self._torn if torn[0] != slot])
        self.wreckage.clear_slot(slot)

    def inflict(self, slot: int, damage: Damage, blow: Vector = (0.0, 0.0, 0.0)) -> None:
        """Make that the car's damage. `blow` is the change in the car's velocity, which throws any parts off."""
        before = self.cars[slot]
        if damage is before:
            return
        self._replace(slot, damage)
        if broken := damage.broken_since(before):
            loose = loose_parts(self._field.entries[slot].entrant.car)
            self._torn += tuple([(slot, int(part), blow) for part in broken if part in loose])
        if self._mode == "full":
            car = self._simulation.car(slot)
            handicap_of(damage, car.settings).apply(car)

    def _replace(self, slot: int, damage: Damage) -> None:
        self.cars = (*self.cars[:slot], damage, *self.cars[slot + 1 :])

    def _find_bodyworks(self) -> None:
        self._bodyworks = {slot: bodywork_of(entry.entrant.car) for slot, entry in self._field.entries.items()}

    def _take_blow(self, impact: Impact) -> None:
        slot, car, normal = impact.slot, self._simulation.car(impact.slot), Vec3(*impact.normal)
        speed = impact.impulse / car.settings.mass
        local_normal = _in_frame_of(car, normal)
        if local_normal[2] > FROM_BENEATH:
            return
        tick = self._simulation.ticks
        latest_tick, latest_speed = self._latest_blows.get(slot, (0, 0.0))
        already = latest_speed if tick - latest_tick <= SAME_BLOW_TICKS else 0.0
        self._latest_blows[slot] = latest_tick if already else tick, already + speed
        sliding = car.speed if car.wall_guard.touching_for else 0.0
        blow = Blow(impact.local_point, local_normal, speed, already, sliding)
        damage = self._bodyworks[slot].struck(self.cars[slot], blow)
        self.inflict(slot, damage, plain_vector(normal * (already + speed)))

    def _shed_parts(self) -> None:
        for slot, part, blow in self._torn[:MAX_SHED]:
            car = self._field.entries[slot].entrant.car
            self.wreckage.tear_off(slot, car, Part(part), self.cars[slot], Vec3(*blow))
        self._torn = self._torn[MAX_SHED:]

    def _find_scrapes(self) -> None:
        """Rubbing is too gentle to be an impact, so it is found from where the cars are."""
        places = []
        for racer in self._field.racers.values():
            car = racer.car
            if racer.solid:
                places.append((car.position[0], car.position[1], racer))
            if racer.scraping and abs(car.speed) > MIN_SCRAPE_SPEED:
                side = Strip.LEFT if racer.scraping == LEFT_BARRIER else Strip.RIGHT
                self._scrape(racer, side, 0.0, car.settings.size[1])
        places.sort(key=itemgetter(0))
        for index, (x, y, racer) in enumerate(places):
            for other_x, other_y, other in places[index + 1 :]:
                if other_x - x > MAX_CAR_LENGTH:
                    break
                if abs(other_y - y) < MAX_CAR_LENGTH and _sides_rub(racer.car, other.car):
                    self._rub(racer, other.car)
                    self._rub(other, racer.car)

    def _rub(self, racer: Racer, other: Vehicle) -> None:
        across, along, _ = _in_frame_of(racer.car, other.position - racer.car.position)
        self._scrape(racer, Strip.RIGHT if across > 0.0 else Strip.LEFT, along, other.settings.size[1])

    def _scrape(self, racer: Racer, side: Strip, middle: float, length: float) -> None:
        """Against something of that `length`, whose `middle` is that many m ahead of the car's."""
        reach, slot = 0.5 * STRAIGHT_SIDE * length, racer.slot
        self.inflict(slot, self._bodyworks[slot].scraped(self.cars[slot], side, middle - reach, middle + reach))

    def save(self) -> Saved:
        damaged = tuple([(slot, damage) for slot, damage in enumerate(self.cars) if damage is not UNDAMAGED])
        return damaged, self._torn, tuple(self._latest_blows.items()), self.wreckage.save()

    def restore(self, saved: Saved) -> None:
        """After the field has been restored. Each car has saved its own handicap."""
        damaged, self._torn, blows, wreckage = saved
        self._latest_blows = dict(blows)
        by_slot = {slot: Damage._make(damage) for slot, damage in damaged}
        self.cars = tuple([by_slot.get(slot, UNDAMAGED) for slot in range(len(self.cars))])
        self.wreckage.restore(wreckage)
        self._find_bodyworks()

    def close(self) -> None:
        self.wreckage.close()


def _in_frame_of(car: Vehicle, vector: LVecBase3) -> Vector:
    return vector.dot(car.forward.cross(car.up)), vector.dot(car.forward), vector.dot(car.up)


def _sides_rub(car: Vehicle, other: Vehicle) -> bool:
    (width, length, _), (other_width, other_length, _) = car.settings.size, other.settings.size
    offset = other.position - car.position
    if abs(offset.dot(car.right)) > 0.5 * (width + other_width) + RUBBING_GAP:
        return False
    return (
        abs(offset.dot(car.ahead)) < 0.5 * STRAIGHT_SIDE * (length + other_length)
        and abs(offset.dot(car.normal)) < RUBBING_HEIGHT
        and abs(car.ahead.dot(other.ahead)) > RUBBING_ALIGNMENT
        and max(abs(car.speed), abs(other.speed)) > MIN_SCRAPE_SPEED
    )
