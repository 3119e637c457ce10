"""The slow work before a round. On a long track it takes seconds, so it is done away from the server's own thread."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from game.online.driving.round_config import room_for_cars
from game.online.protocol.content import entrant_of
from game.online.protocol.messages import CarChoice, Rules
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.line_up import line_up
from game.race.modes import RACE
from game.race.race import Race
from models.tracks.track import Track

from .candidate import Candidate
from .garage import built_in


class Preparation(NamedTuple):
    track: Track
    line_up: list[Entrant]  # one for each of the players' cars that the grid has room for, and then the rivals

    @property
    def player_places(self) -> int:
        return sum(not entrant.skill for entrant in self.line_up)


def prepare(candidate: Candidate, rules: Rules, cars: Sequence[CarChoice], seed: int) -> Preparation:
    """`cars` are those of the players, of whom there must be from 1 to MAX_RACERS."""
    track = candidate.build()
    places = room_for_cars(track)
    # Rivals are matched to the first player's car. That must be a built-in one, or they would drive the custom car too.
    players = [replace(entrant_of("", built_in(car)), remote=True) for car in cars[:places]]
    rivals = min(rules.opponents, places - len(players)) if rules.mode == "race" else 0
    entrants = line_up(track, players, rivals, rules.difficulty, seed)
    # A track's meshes and the rivals' plans are made on first use, and kept. After this, its races are quick to build.
    Race(RaceConfig(track, entrants, RACE, laps=1)).close()
    return Preparation(track, entrants)
