"""The computer's cars, which the server drives among stand-ins for the players."""

from collections.abc import Iterator, Sequence

from game.online.driving.shared_race import SharedRace
from game.online.protocol.messages import Round, Times
from game.race.config import RaceConfig
from game.race.race import Race
from game.race.racer import RacerState

MAX_TICKS_AT_ONCE = 24  # so that a server that is catching up still passes states on


class RivalField:
    """Always `close` it."""

    def __init__(self, config: RaceConfig, announcement: Round) -> None:
        self._round = announcement.number
        members = [starter.member for starter in announcement.grid]
        self.shared = SharedRace(Race(config), members, 0, announcement.contact, own=None)
        self._racers = {
            member: self.shared.race.racers[slot] for slot, member in enumerate(members) if config.entrants[slot].skill
        }
        self._sent = dict.fromkeys(self._racers, (0, 0))  # how many splits and offences

    def start(self, tick: int) -> None:
        """That is the green light's."""
        self.shared.first_tick = tick - self.shared.race.config.countdown

    def drive_to(self, tick: int) -> None:
        for _ in range(min(tick - self.shared.tick, MAX_TICKS_AT_ONCE)):
            self.shared.race.tick()
            self.shared.after_tick()

    def states(self) -> Iterator[tuple[int, bytes]]:
        """With each one's member."""
        if self.shared.race.simulation.ticks:
            for member in self._racers:
                yield member, self.shared.state_of(member)

    def new_times(self) -> Sequence[Times]:
        news = []
        for member, racer in self._racers.items():
            splits, offences = self._sent[member]
            self._sent[member] = len(racer.splits), len(racer.offences)
            if self._sent[member] != (splits, offences):
                news.append(Times(self._round, member, tuple(racer.splits[splits:]), tuple(racer.offences[offences:])))
        return news

    def standing_of(self, member: int) -> RacerState:
        return self._racers[member].state()

    def close(self) -> None:
        self.shared.race.close()
