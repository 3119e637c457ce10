"""The players' choices of car. Each change is work for everyone's game, so quick changes are taken as one."""

from msgspec.structs import replace

from game.online.protocol.content import entrant_of
from game.online.protocol.messages import CarChoice, ProtocolError
from game.race.line_up import PAINTS

from .limits import CUSTOM_CAR_COST
from .members import Participant, Roster


class CarChanges:
    def __init__(self, roster: Roster, custom_cars: bool) -> None:
        self._roster = roster
        self._custom_cars = custom_cars
        self._waiting: dict[Participant, None] = {}  # an ordered set

    def ask(self, person: Participant, car: CarChoice) -> None:
        person.wanted_car = car
        self._waiting[person] = None

    def allow_custom_cars(self, allowed: bool) -> None:
        if allowed != self._custom_cars:
            self._custom_cars = allowed
            self._waiting |= {person: None for person in self._roster.present if person.wanted_car.file}

    def update(self, at_once: bool = False) -> None:
        for person in list(self._waiting):
            if not person.connection:
                del self._waiting[person]
            elif at_once or person.car_changes.take(CUSTOM_CAR_COST if person.wanted_car.file else 1):
                del self._waiting[person]
                earlier = person.car
                self.grant(person)
                if person.car != earlier:
                    self._roster.broadcast(person.introduction)

    def grant(self, person: Participant) -> None:
        """Give them the car that they want, or a built-in one in its place."""
        person.car = person.wanted_car
        if person.car.file and not (self._custom_cars and _loads(person.car)):
            person.car = built_in(person.car)
            person.notify("custom car refused")
        person.car = self._told_apart(person)

    def _told_apart(self, person: Participant) -> CarChoice:
        """Most people never choose a paint, and would all be in the same one. A paint that was chosen is kept."""
        car, taken = person.car, {other.car.paint for other in self._roster.present if other is not person}
        if car.paint not in taken or car.paint != entrant_of("", car).car.body.paint:
            return car
        return replace(car, paint=next((paint for paint in PAINTS if paint not in taken), car.paint))


def built_in(car: CarChoice) -> CarChoice:
    return CarChoice(paint=car.paint, livery=car.livery) if car.file else car


def _loads(car: CarChoice) -> bool:
    try:
        entrant_of("", car)
    except ProtocolError:
        return False
    return True
