"""Notices cars joining and leaving, from one snapshot to the next."""

from collections.abc import Sequence
from operator import is_

from game.race.config import RaceConfig
from game.race.entrant import Entrant


def starting_entrants(config: RaceConfig) -> list[Entrant | None]:
    """By slot, as in a snapshot."""
    return [*config.entrants, *[None] * config.spare_slots]


class SlotWatcher:
    """It goes by who is in each slot now, so a rewind, a seek or a skipped frame is nothing special."""

    def __init__(self, entrants: Sequence[Entrant | None]) -> None:
        self._entrants = entrants

    def changes(self, entrants: Sequence[Entrant | None]) -> list[tuple[int, Entrant | None]]:
        """Each slot whose entrant differs from the last call's, with whoever is in it now."""
        previous = self._entrants
        self._entrants = entrants
        if all(map(is_, previous, entrants)):
            return []
        return [(slot, entrant) for slot, entrant in enumerate(entrants) if entrant is not previous[slot]]
