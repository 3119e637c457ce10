"""A race as the physics thread runs it: people's controls come from the exchange, and snapshots go into it."""

from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from input.controls import Controls
from models.cars.damage import Damage
from physics.exchange import Exchange
from physics.settings import UPDATE_TICKS
from physics.snapshot import state_fields

from .config import RaceConfig
from .damage_state import DamageWriter, damage_fields
from .race import Race, SavedRace
from .racer import NO_RACER, RacerState
from .rewind import SAVE_TICKS, History

_RACER = Struct(f"{len(RacerState._fields)}d")  # several times as quick as giving numpy a row
_NUMBER = RacerState._fields.index("number")


def make_exchange(config: RaceConfig) -> Exchange:
    controls = [("people", np.float64, (len(config.people), len(Controls._fields))), ("rewind", np.int64, ())]
    state = [
        *state_fields(config.scene),
        *damage_fields(config.slots),
        ("racers", np.float64, (config.slots, len(RacerState._fields))),
        ("rewinds", np.int64, ()),  # so far
        # While this is above 0, the previous and the current state are saved moments, to be blended by this share.
        ("rewinding", np.float64, ()),
    ]
    return Exchange(np.zeros((), controls), np.zeros((), state))


class Moment(NamedTuple):
    race: SavedRace
    racers: NDArray[np.float64]  # as `write` has them
    damage: tuple[Damage, ...]
    debris: bytes

    @staticmethod
    def of(race: Race, racers: NDArray[np.float64]) -> "Moment":
        return Moment(race.save(), racers.copy(), race.damage.cars, race.damage.wreckage.poses)


class RaceCore:
    """It takes over the race, and closes it. Only a lone person can rewind, and not once they have finished."""

    def __init__(self, race: Race, can_rewind: bool = True) -> None:
        self.race = race
        self._people = race.config.people
        self._history = History[Moment]() if can_rewind and len(self._people) == 1 else None
        self._rewinds = 0
        self._racer_rows = np.zeros((race.config.slots, len(RacerState._fields)))
        self._rows_tick = 0  # up to which the rows are current
        self._fill_every_row()
        self._damage = DamageWriter(race.config.slots)

    def advance(self, controls: NDArray[Any]) -> None:
        race, history = self.race, self._history
        if history:
            if controls["rewind"] and self._may_rewind() and history.step_back():
                return
            if history.rewinding:
                race.restore(history.let_go().race)
                self._rewinds += 1
                self._fill_every_row()
        for slot, row in zip(self._people, controls["people"].tolist(), strict=True):
            if self._has_its_starter(slot):
                race.hold(slot, Controls._make(row))
        race.tick()
        if history and race.simulation.ticks % SAVE_TICKS == 0 and race.time > 0.0:
            history.keep(Moment.of(race, self._latest_rows()))

    def _may_rewind(self) -> bool:
        (slot,) = self._people
        return self._has_its_starter(slot) and not self.race.racers[slot].finish

    def _has_its_starter(self, slot: int) -> bool:
        """Whether whoever started in that slot is still in it. Starters have the numbers of their slots."""
        racer = self.race.racers.get(slot)
        return racer is not None and racer.number == slot

    def write(self, state: NDArray[Any]) -> None:
        state["rewinds"] = self._rewinds
        if self._history and self._history.rewinding:
            earlier, later, state["rewinding"] = self._history.playhead()
            self.race.simulation.write_saved(state, earlier.race.simulation, later.race.simulation)
            # The cars are drawn as the later moment has them, so a slot that changed hands must name the later entrant.
            same_entrant = earlier.racers[:, _NUMBER] == later.racers[:, _NUMBER]
            state["racers"] = np.where(same_entrant[:, None], earlier.racers, later.racers)
            self._damage.write(state, earlier.damage, earlier.debris, later.debris)
        else:
            self.race.simulation.write(state)
            state["racers"] = self._latest_rows()
            state["rewinding"] = 0.0
            damage = self.race.damage
            self._damage.write(state, damage.cars, damage.wreckage.poses, damage.wreckage.next_poses)

    def _latest_rows(self) -> NDArray[np.float64]:
        racers, ticks = self.race.racers, self.race.simulation.ticks
        if racers is not self._racers_in_rows:  # A car has joined or left.
            self._fill_every_row()
        # A racer changes only when it is updated, so only those of the ticks since the last call are packed.
        for tick in range(max(self._rows_tick, ticks - UPDATE_TICKS), ticks):
            for slot in range(tick % UPDATE_TICKS, len(self._racer_rows), UPDATE_TICKS):
                if slot in racers:
                    _RACER.pack_into(self._racer_rows.data, slot * _RACER.size, *racers[slot].state())
        self._rows_tick = ticks
        return self._racer_rows

    def _fill_every_row(self) -> None:
        self._racers_in_rows = racers = self.race.racers
        self._rows_tick = self.race.simulation.ticks
        for slot in range(len(self._racer_rows)):
            self._racer_rows[slot] = racers[slot].state() if slot in racers else NO_RACER

    def close(self) -> None:
        self.race.close()
