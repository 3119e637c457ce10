"""Ties a race on this machine to the same race on others: states come in for remote cars, and go out for its own."""

from collections.abc import Sequence
from dataclasses import replace

from game.online.protocol.datagrams import CarReport
from game.race.entrant import Entrant
from game.race.penalties import Offence
from game.race.race import Race
from game.race.racer import RoadRacer
from game.race.remote_racer import RemoteRacer
from physics.settings import DT
from physics.stand_in import RemoteState, StandIn

from .contact import CHECK_TICKS, Contact, within

TOUCHING_GAP = 0.1  # m
SILENT_SECONDS = 0.45  # since a car's newest state, after which it may be too far out to touch


class SharedRace:
    """Call `after_tick` after each of the race's ticks. Only the thread that ticks the race may use it."""

    def __init__(self, race: Race, members: Sequence[int], first_tick: int, contact: bool, own: int | None) -> None:
        """`members` has the id of each of the race's entrants. `first_tick` is the shared tick that it begins at.

        `own` is the slot of the player's car, if this is a player's machine and they have one.
        """
        self.race = race
        self.first_tick = first_tick
        self.slots = {member: slot for slot, member in enumerate(members)}
        """By member."""
        entrants = race.config.entrants
        self._stand_ins = {slot: StandIn(race.simulation, slot) for slot, each in enumerate(entrants) if each.remote}
        self._joining: dict[int, bytes] = {}  # by slot: the state of a car that will be there after the next tick
        # By slot: the newest state's tick, and its share of the way round the road.
        self._located: dict[int, tuple[int, float]] = {}
        self._own = own
        self.contact = Contact(race, contact, own)

    @property
    def tick(self) -> int:
        """On the shared clock."""
        return self.first_tick + self.race.simulation.ticks

    @property
    def has_room(self) -> bool:
        return len(self.slots) < self.race.config.slots

    def add(self, member: int, entrant: Entrant, state: bytes) -> None:
        """There must be room."""
        self.slots[member] = slot = self.race.join(replace(entrant, remote=True))
        self._joining[slot] = state

    def remove(self, member: int) -> None:
        """It does nothing if they have no car here."""
        if (slot := self.slots.pop(member, None)) is not None:
            self.race.leave(slot)
            self._stand_ins.pop(slot, None)
            self._joining.pop(slot, None)

    def receive(self, member: int, state: bytes) -> None:
        """It is ignored unless they have a remote car here."""
        if (slot := self.slots.get(member)) in self._stand_ins:
            self._receive(slot, state)

    def add_times(self, member: int, splits: Sequence[int], offences: Sequence[Offence]) -> None:
        if isinstance(racer := self.race.racers.get(self.slots.get(member, -1)), RemoteRacer):
            racer.add_times(splits, offences)

    def unheard_for(self, member: int) -> float:
        """s since a state of theirs was of use; 0 for a car that is driven here or is just joining."""
        stand_in = self._stand_ins.get(self.slots[member])
        return (self.race.simulation.ticks - stand_in.heard_tick) * DT if stand_in else 0.0

    def state_of(self, member: int) -> bytes:
        """Of a car that is driven here, as it is now."""
        racer = self.race.racers[self.slots[member]]
        _, motion, controls, steer, gear, resets = RemoteState.of(self.race.simulation, racer.slot)
        round_the_road = racer.distance / racer.progress.course.length % 1.0 if isinstance(racer, RoadRacer) else 0.0
        return CarReport(self.tick, motion, controls, steer, gear, resets, round_the_road).pack()

    def after_tick(self, is_heard: bool = True) -> None:
        """Unless the player's own car `is_heard`, others drive through it, so it must not be hit by them here."""
        race = self.race
        while self._joining:
            slot, state = self._joining.popitem()
            self._stand_ins[slot] = StandIn(race.simulation, slot)
            self._receive(slot, state)
        silent = [] if is_heard or self._own is None else [self._own]
        for slot, stand_in in self._stand_ins.items():
            earlier = stand_in.latest
            stand_in.after_tick()
            race.hold(slot, stand_in.controls)
            if stand_in.latest is not earlier:
                self._locate(slot)
            if stand_in.silence > SILENT_SECONDS:
                silent.append(slot)
        self.contact.after_tick(silent)
        if race.simulation.ticks % CHECK_TICKS == 0:
            self._note_touches()

    def _note_touches(self) -> None:
        racers = self.race.racers
        local = [racer.car for slot, racer in racers.items() if racer.solid and slot not in self._stand_ins]
        for slot, stand_in in self._stand_ins.items():
            if racers[slot].solid and any(within(TOUCHING_GAP, racers[slot].car, car) for car in local):
                stand_in.note_touch()

    def _receive(self, slot: int, state: bytes) -> None:
        tick, motion, controls, steer, gear, resets, round_the_road = CarReport.unpack(state, self.tick)
        self._stand_ins[slot].receive(RemoteState(tick - self.first_tick, motion, controls, steer, gear, resets))
        self._located[slot] = tick, round_the_road

    def _locate(self, slot: int) -> None:
        """While this machine is catching up, the newest state is of a moment that it has yet to reach."""
        tick, round_the_road = self._located[slot]
        if isinstance(racer := self.race.racers[slot], RemoteRacer) and tick <= self.tick:
            since = racer.car.speed * (self.tick - tick) * DT
            racer.keep_near(round_the_road * racer.progress.course.length + since)
