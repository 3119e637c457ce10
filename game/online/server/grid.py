"""Who starts a race, and from where."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from game.online.protocol.content import car_choice, entrant_of
from game.online.protocol.messages import MAX_RACERS, Rules, Starter
from game.race.entrant import Entrant
from game.race.line_up import line_up
from models.tracks.track import Track

from .garage import built_in
from .members import Participant, Roster


class GridSpot(NamedTuple):
    person: Participant
    starter: Starter
    entrant: Entrant


def form_grid(
    roster: Roster, willing: Sequence[Participant], track: Track, rules: Rules, number: int
) -> list[GridSpot]:
    """From the front, with the leader on points at the back. Everyone is told of the rivals on it."""
    room = min(MAX_RACERS, track.max_cars or MAX_RACERS)
    people = [person for person in roster if person in willing[:room]]
    # Rivals are matched to the first player's car. It is a built-in one here, so that they never drive a custom car.
    models = [entrant_of(person.name, built_in(person.car)) for person in people]
    entrants = line_up(track, models, min(rules.opponents, room - len(people)), rules.difficulty, seed=number)
    entrants[: len(people)] = [
        replace(entrant_of(person.name, person.car, model.grid_slot), remote=True)
        for person, model in zip(people, entrants, strict=False)
    ]
    for person in people:
        person.on_grid = True
        person.last_race = number
    people += [_rival(roster, entrant) for entrant in entrants[len(models) :]]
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
