"""The lobby, and when it ends."""

from functools import cache

from game.online.protocol.content import LOBBY_TRACK
from game.online.protocol.datagrams import CarReport
from game.online.protocol.messages import MAX_RACERS, BeginRun, Round
from models.catalogue import find_track

from .candidate import Candidate, candidate_for
from .members import Participant
from .rounds import Presence, ServerRound, Venue

ALL_READY_SECONDS = 3.0
MOST_READY_SECONDS = 30.0
HALF_READY_SECONDS = 60.0  # as when a host who is ready has just been joined by one friend
DROP_IN_SECONDS = 10.0  # for the vote, where nobody need be ready
IDLE_SECONDS = 30.0  # with nothing pressed, after which someone who is not ready is taken to be away


@cache
def _playground() -> Candidate:
    return candidate_for("Playground", find_track(LOBBY_TRACK))


class Lobby(ServerRound):
    def __init__(self, venue: Venue, number: int, town: Candidate | None, wait_for: int, drop_in: bool) -> None:
        """It is in that town, or else in the playground. With `drop_in`, nobody need be ready for the next round."""
        place = town or _playground()
        super().__init__(venue, Round(number, "lobby", place.offer), place)
        self._wait_for = wait_for
        self._drop_in = drop_in
        self._countdowns: dict[float, int] = {}  # the tick at which each that is running ends, by its length
        self._forced = False
        for person in self.roster.present:
            person.ready = False
            person.last_active = self.clock.now

    @property
    def starts(self) -> int | None:
        """The tick."""
        return min(self._countdowns.values(), default=None)

    @property
    def is_over(self) -> bool:
        return bool(self.roster.present) and (
            self._forced or (self.starts is not None and self.clock.tick >= self.starts)
        )

    @property
    def players_wanted(self) -> int:
        """A host who is alone is waiting for friends, and can start without them at any time."""
        present = self.roster.present
        wanted = self._wait_for or (2 if any(person.host for person in present) else 1)
        return max(0, wanted - len(present))

    def entrants(self) -> list[Participant]:
        """Those who are there to race, as far as a grid has room. Whoever sat out the last race goes first."""
        present = list(self.roster.present)
        willing = present if self._forced else [person for person in present if not self._is_idle(person)]
        return sorted(willing or present, key=lambda person: (-person.last_sat_out, not person.ready))[:MAX_RACERS]

    def begin_run(self, person: Participant, message: BeginRun) -> None:
        self.driving.add(person)

    def presence(self, person: Participant) -> Presence:
        return "waiting"

    def move_on(self) -> None:
        self._forced = True

    def update(self) -> None:
        self._notice_drivers()
        self._forced = self._forced and bool(self.roster.present)
        self._countdowns = {
            seconds: self._countdowns.get(seconds, self.clock.tick_in(seconds)) for seconds in self._running()
        }

    def _running(self) -> list[float]:
        """Each countdown runs for as long as its own condition holds, so no one player can put off the longer ones."""
        if self.players_wanted:
            return []
        present = self.roster.present
        ready = sum(person.ready for person in present)
        awake = sum(not self._is_idle(person) for person in present)
        conditions = {
            ALL_READY_SECONDS: ready == len(present),
            MOST_READY_SECONDS: 2 * ready > awake,
            HALF_READY_SECONDS: ready > 0 and 2 * ready >= awake,
            DROP_IN_SECONDS: self._drop_in,
        }
        return [seconds for seconds, holds in conditions.items() if holds]

    def _is_idle(self, person: Participant) -> bool:
        return not person.ready and self.clock.now >= person.last_active + IDLE_SECONDS

    def _notice_drivers(self) -> None:
        for person in self.driving:
            if not person.ready and (sighting := self.relay.latest.get(person.id)):
                controls = CarReport.unpack(sighting.state, sighting.tick).controls
                if controls.throttle or controls.steer:
                    person.last_active = self.clock.now
