"""Which other cars are in a run, and passing them their states and their times."""

from collections import deque
from collections.abc import Iterable
from math import dist, inf

from game.online.driving.shared_race import SharedRace
from game.online.protocol.content import entrant_of
from game.online.protocol.datagrams import STATE_RATE, STATE_TICKS, Downlink, round_tag, tick_and_position
from game.online.protocol.messages import CarChoice, Round
from physics.stand_in import MAX_AGE

from .view import GameView

KEPT_DOWNLINKS = 5 * STATE_RATE  # while the race is not ticking
GONE_SECONDS = 0.7  # with no state, after which a car leaves the lobby or a time attack
LEAVING_SIGHT = 1.25  # times the distance at which a car comes into sight, so that none flickers in and out


class OtherCars:
    """A race has its whole grid, and any other round has whichever cars the server sends states of.

    With a `sight`, in m, only those that could touch the player's own are kept: the ones that near to it, and none
    while it is not being heard. So a machine that has fallen behind has just one car to catch up with.
    """

    def __init__(self, shared: SharedRace, round_: Round, own: int | None, sight: float = inf) -> None:
        """`own` is the player's id, if they drive."""
        self._shared = shared
        self._round = round_
        self._own = own
        self._sight = sight
        self._grid = {starter.member: starter.car for starter in round_.grid}
        self._cars = {member: car for member, car in self._grid.items() if member != own}  # of those in the run
        self._downlinks: deque[Downlink] = deque(maxlen=KEPT_DOWNLINKS)
        self._absent: dict[int, bytes] = {}  # the latest state of each member who has no car here
        self._told: dict[int, tuple[int, int]] = {}  # by member: the splits and the offences that their car has had

    def take(self, downlink: Downlink) -> None:
        """On whichever thread updates the client."""
        if downlink.round_tag == round_tag(self._round.number):
            self._downlinks.append(downlink)

    def after_tick(self, view: GameView, is_heard: bool) -> None:
        shared = self._shared
        while self._downlinks:
            for member, state in self._downlinks.popleft().states:
                if member in shared.slots:
                    shared.receive(member, state)
                else:
                    self._absent[member] = state
        is_due = shared.race.simulation.ticks % STATE_TICKS == 1 and view.round is self._round
        if is_due:
            self._pass_on_times(view)  # first, since they say which lap a state is on
        shared.after_tick(is_heard)
        if is_due:
            sight = self._sight if is_heard or self._sight == inf else 0.0
            self._remove_cars(view, sight)
            self._add_a_car(view, sight)

    def _car_of(self, member: int, view: GameView) -> CarChoice | None:
        """None if they should have none here."""
        if self._grid:
            return None if member in view.withdrawn else self._grid.get(member)
        return view.members[member].car if member in view.members else None

    def _pass_on_times(self, view: GameView) -> None:
        for member in self._cars.keys() & view.times.keys():
            times, (splits, offences) = view.times[member], self._told.get(member, (0, 0))
            if len(times.splits) > splits or len(times.offences) > offences:
                self._shared.add_times(member, times.splits[splits:], times.offences[offences:])
                self._told[member] = len(times.splits), len(times.offences)

    def _remove_cars(self, view: GameView, sight: float) -> None:
        shared = self._shared
        for member, car in list(self._cars.items()):
            gone = not self._grid and shared.unheard_for(member) > GONE_SECONDS
            position = shared.race.racers[shared.slots[member]].car.position
            if gone or self._car_of(member, view) != car or self._distance_to(position) > LEAVING_SIGHT * sight:
                shared.remove(member)
                del self._cars[member]
                self._told.pop(member, None)

    def _add_a_car(self, view: GameView, sight: float) -> None:
        """One at a time, so that no tick is made late."""
        shared, absent, self._absent = self._shared, self._absent, {}
        for member, state in absent.items():
            car = self._car_of(member, view)
            tick, position = tick_and_position(state, shared.tick)
            can_be_followed = abs(shared.tick - tick) < MAX_AGE
            if car and shared.has_room and can_be_followed and self._distance_to(position) < sight:
                self._cars[member] = car
                shared.add(member, entrant_of(view.members[member].name, car), state)
                return

    def _distance_to(self, position: Iterable[float]) -> float:
        if self._own is None or self._sight == inf:
            return 0.0
        return dist(self._shared.race.racers[self._shared.slots[self._own]].car.position, position)
