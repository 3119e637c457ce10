"""Who starts a race, and from where."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from game.online.protocol.content import car_choice, entrant_of
from game.online.protocol.messages import Starter
from game.race.entrant import Entrant

from .members import Participant, Roster


class GridSpot(NamedTuple):
    person: Participant
    starter: Starter
    entrant: Entrant


def form_grid(roster: Roster, players: Sequence[Participant], line_up: Sequence[Entrant]) -> list[GridSpot]:
    """From the front, with the leader on points at the back. Everyone is told of the rivals on it.

    `line_up` may have more places for players than are needed, if some have left since it was made.
    """
    people = [person for person in roster if person in players]
    entrants = [
        replace(entrant_of(person.name, person.car, place.grid_slot), remote=True)
        for person, place in zip(people, line_up, strict=False)
    ]
    for person in people:
        person.on_grid = True
    rivals = [entrant for entrant in line_up if entrant.skill]
    people += [_rival(roster, entrant) for entrant in rivals]
    entrants += rivals
    order = sorted(zip(people, entrants, strict=True), key=lambda pair: (pair[0].points, pair[1].grid_slot))
    return [
        GridSpot(person, Starter(person.id, person.car), replace(entrant, name=person.name, grid_slot=slot))
        for slot, (person, entrant) in enumerate(order)
    ]


def _rival(roster: Roster, entrant: Entrant) -> Participant:
    """The same one as in the series' earlier rounds."""
    known = (each for each in roster if each.computer and each.asked_name == entrant.name)
    rival = next(known, None) or roster.add(entrant.name)
    rival.on_grid = True
    rival.car = car_choice(entrant)
    roster.broadcast(rival.introduction)
    return rival
