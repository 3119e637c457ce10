"""Fills a grid with rivals."""

import random
from collections.abc import Sequence
from dataclasses import replace

from .ai.skill import LEVELS, Level, Skill
from .config import Entrant

PLAYER_SLOT = 7  # the farthest back that a player starts
PAINTS = ("#f2542d", "#1f6fe0", "#f5b81c", "#e9edf2", "#21b07a", "#9b5de5", "#f06fa8", "#2cc4d9", "#30333f", "#a4d435")
RIVAL_NAMES = (
    "Swift", "Heron", "Lynx", "Otter", "Raven", "Viper", "Gecko", "Puffin", "Jackal", "Osprey", "Badger", "Cobra",
    "Dingo", "Egret", "Ferret", "Gannet", "Hornet", "Ibex", "Jay", "Koala", "Lemur", "Mako", "Newt", "Oryx",
    "Panther", "Quail", "Robin", "Stoat", "Tapir", "Urchin", "Vole", "Walrus", "Yak", "Zebra", "Asp",
    "Boar", "Crane", "Dove", "Elk",
)  # fmt: skip


def line_up(players: Sequence[Entrant], rivals: int, level: Level = "medium", seed: int = 0) -> list[Entrant]:
    """The players, then rivals in the first player's car.

    A rival's name goes with its skill, and the quicker ones start further back, so that there is racing to do.
    """
    chance = random.Random(seed).random
    first = min(rivals, PLAYER_SLOT)
    slots = [slot for slot in range(rivals + len(players)) if not first <= slot < first + len(players)]
    order = sorted(range(rivals), key=lambda rank: chance() * 0.6 * rivals - rank)
    paints = [paint for paint in PAINTS if paint not in {player.paint for player in players}]
    entrants = [replace(player, slot=first + index) for index, player in enumerate(players)]
    for rank in range(rivals):
        ability = 1.0 - rank / max(1, rivals - 1)
        skill = Skill(*(round(low + (high - low) * ability, 3) for low, high in zip(*LEVELS[level], strict=True)))
        entrants.append(
            Entrant(RIVAL_NAMES[rank], players[0].car, paints[rank % len(paints)], slots[order.index(rank)], skill)
        )
    return entrants
