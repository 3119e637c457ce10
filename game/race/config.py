"""What is to be driven: the track, the rules and who takes part."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from models.arenas.arena import Arena
from models.cars.spec import Car
from models.catalogue import Track
from models.tracks.road import Road
from physics.settings import TICK_RATE, CarSetup, Scene

Mode = Literal["time-trial", "race", "free"]
Level = Literal["easy", "medium", "hard"]

MAX_CARS, MAX_PLAYERS, MAX_LAPS = 40, 4, 99
COUNTDOWN = 3 * TICK_RATE
PLAYER_SLOT = 7  # the farthest back that a player starts


class Skill(NamedTuple):
    """How hard a computer driver tries. Its car is the same as anyone's."""

    pace: float  # share of the grip it dares to use
    throttle: float  # the most it presses


AUTOPILOT = Skill(0.95, 1.0)
LEVELS: dict[Level, tuple[Skill, Skill]] = {  # the slowest and the fastest of the field
    "easy": (Skill(0.48, 0.55), Skill(0.58, 0.68)),
    "medium": (Skill(0.66, 0.76), Skill(0.79, 0.92)),
    "hard": (Skill(0.86, 0.92), Skill(0.98, 1.0)),
}
PAINTS = ("#f2542d", "#1f6fe0", "#f5b81c", "#e9edf2", "#21b07a", "#9b5de5", "#f06fa8", "#2cc4d9", "#30333f", "#a4d435")
RIVAL_NAMES = (
    "Swift", "Heron", "Lynx", "Otter", "Raven", "Viper", "Gecko", "Puffin", "Jackal", "Osprey", "Badger", "Cobra",
    "Dingo", "Egret", "Ferret", "Gannet", "Hornet", "Ibex", "Jay", "Koala", "Lemur", "Mako", "Newt", "Oryx",
    "Panther", "Quail", "Robin", "Stoat", "Tapir", "Urchin", "Vole", "Walrus", "Yak", "Zebra", "Asp",
    "Boar", "Crane", "Dove", "Elk",
)  # fmt: skip


@dataclass(frozen=True)
class Entrant:
    name: str
    car: Car
    paint: str
    slot: int = 0  # on the grid, from the front
    skill: Skill | None = None  # None for a person


@dataclass(frozen=True)
class RaceConfig:
    track: Track
    entrants: Sequence[Entrant]  # the players first
    mode: Mode = "free"
    laps: int | None = None  # None never ends
    countdown: int = 0  # ticks
    players: int = 1  # cars that get a camera, whoever drives them
    start_at: float | None = None  # m round a circuit, for a lone car that does not start from the grid

    @property
    def stunts(self) -> bool:
        return isinstance(self.track, Arena) and self.track.walled

    def start_on(self, road: Road, entrant: Entrant) -> tuple[float, float]:
        """(distance, lateral)"""
        return road.grid_slot(entrant.slot) if self.start_at is None else (self.start_at, 0.0)

    @property
    def scene(self) -> Scene:
        track = self.track
        if isinstance(track, Arena):
            cars = [CarSetup(entrant.car.settings, track.start(entrant.slot)) for entrant in self.entrants]
            return Scene(cars, track.meshes, track.props, ground_plane=True, stunts=self.stunts)
        cars = [
            CarSetup(entrant.car.settings, track.road.place(*self.start_on(track.road, entrant)))
            for entrant in self.entrants
        ]
        return Scene(cars, track.meshes, ground_plane=False)


def line_up(players: Sequence[Entrant], rivals: int, level: Level = "medium", seed: int = 0) -> list[Entrant]:
    """The players, then rivals in the first player's car.

    A rival's name goes with its skill, and the quicker ones start further back, so that there is racing to do.
    """
    chance = random.Random(seed).random
    first = min(rivals, PLAYER_SLOT)
    slots = [slot for slot in range(rivals + len(players)) if not first <= slot < first + len(players)]
    order = sorted(range(rivals), key=lambda rank: chance() * 0.6 * rivals - rank)
    paints = [paint for paint in PAINTS if paint not in {player.paint for player in players}]
    entrants = [
        Entrant(player.name, player.car, player.paint, first + index, player.skill)
        for index, player in enumerate(players)
    ]
    for rank in range(rivals):
        ability = 1.0 - rank / max(1, rivals - 1)
        skill = Skill(*(round(low + (high - low) * ability, 3) for low, high in zip(*LEVELS[level], strict=True)))
        entrants.append(
            Entrant(RIVAL_NAMES[rank], players[0].car, paints[rank % len(paints)], slots[order.index(rank)], skill)
        )
    return entrants
