"""The server. It reads no real time and never blocks, so tests run it in simulated time."""

from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TYPE_CHECKING

from game.online.network.link import Closed, Ending, Endpoint, Opened, Received
from game.online.protocol.datagrams import NO_LAG, STAMP_BITS, STATE_TICKS, Uplink, stamp
from game.online.protocol.messages import GoodbyeReason, ProtocolError, Results, decode_from_player
from models.formats.files import MAX_TITLE_LENGTH
from physics.settings import DT

from .boards.visitors import Visitors
from .clock import ServerClock
from .door import Admission, Door
from .journal import Journal
from .members import Participant, Roster
from .names import visible_text
from .options import ServerOptions
from .player_link import Refusal
from .players import Players
from .programme import Programme
from .removal import Bans
from .rounds import Venue

if TYPE_CHECKING:  # Only a server that keeps boards needs SQLite.
    from .boards.keeper import BoardKeeper

CHORE_TICKS = 6 * STATE_TICKS  # between the updates of everything but the states
WAKE_MARGIN = 1e-6  # s after a tick, so that rounding never wakes the server just before it


class Server:
    """It takes over the endpoint. Call `update` when it is due or something arrives, and always `close` it."""

    def __init__(
        self,
        endpoint: Endpoint,
        clock: Callable[[], float],
        options: ServerOptions,
        on_results: Callable[[Results], None],
        work: Executor | None = None,
        boards: "BoardKeeper | None" = None,
    ) -> None:
        """Tracks are built on `work`, or else on a thread of the server's own. The caller closes `boards`."""
        self._endpoint = endpoint
        self._clock = ServerClock(clock)
        self._owns_work = work is None
        self._work = work or ThreadPoolExecutor(1, "tracks")
        self._roster = Roster(self._clock)
        self._journal = Journal(self._clock)
        venue, bans = Venue(self._clock, self._roster, self._journal), Bans(self._roster)
        self._door = Door(options, self._clock, self._roster, bans, self._journal)
        self._programme = Programme(venue, options, self._work, on_results)
        name = visible_text(options.name)[:MAX_TITLE_LENGTH] or "Tandem"
        self._players = Players(name, venue, self._programme, bans)
        self._visitors = Visitors(name, boards, self._clock, self._journal)
        self._next_downlink = 0  # tick
        self._next_chores = 0  # tick
        self.finished = False
        """Everyone has been sent away, after the last round or by `close`."""

    @property
    def players(self) -> int:
        return len(self._roster.present)

    def update(self) -> float:
        """Returns the seconds until it is next due."""
        clock = self._clock
        events = self._endpoint.poll()
        clock.read()
        if self.finished:
            self._endpoint.flush()
            return CHORE_TICKS * DT
        for event in events:
            if isinstance(event, Received):
                self._receive(event)
            else:
                self._open_or_close(event)
        physics_due = self._programme.round.advance()
        if clock.tick >= self._next_downlink:
            self._programme.round.send_states()
            for connection in self._roster.present.values():
                connection.send_more_town()
            self._next_downlink = (clock.tick // STATE_TICKS + 1) * STATE_TICKS
        boards_due = self._visitors.update()
        self._endpoint.flush()
        if clock.tick >= self._next_chores:
            self._next_chores = (clock.tick // CHORE_TICKS + 1) * CHORE_TICKS
            self._do_chores()
            self._endpoint.flush()
        if self._programme.round.checks.work(clock.tick, self._next_downlink * DT - clock.read()):
            return 0.0
        due = self._next_downlink if self._roster.present else self._next_chores
        if physics_due is not None:
            due = min(due, physics_due)
        return max(0.0, min(due * DT + WAKE_MARGIN - clock.read(), boards_due))

    def close(self) -> None:
        self._finish("stopped")
        self._endpoint.flush()
        self._endpoint.close()
        if self._owns_work:
            self._work.shutdown(wait=False, cancel_futures=True)

    def _open_or_close(self, event: Opened | Closed) -> None:
        if isinstance(event, Opened):
            self._door.open(event.link)
        elif person := self._players.by_link.get(event.link):
            self._players.part(person, None, "left" if event.ending is Ending.CLOSED else "dropped")
        elif event.link in self._visitors.by_link:
            self._visitors.part(event.link)
        else:
            self._door.pending.pop(event.link, None)

    def _receive(self, event: Received) -> None:
        if person := self._players.by_link.get(event.link):
            self._receive_from(person, event)
        elif event.link in self._visitors.by_link:
            self._visitors.receive(event)
        elif isinstance(admission := self._door.receive(event), Admission):
            self._players.admit(admission)
        elif admission:
            self._visitors.admit(*admission)

    def _receive_from(self, person: Participant, event: Received) -> None:
        try:
            self._roster.present[person].count(event.data, event.is_datagram)
            if event.is_datagram:
                self._take_uplink(person, Uplink.unpack(event.data))
            else:
                self._players.handle(person, decode_from_player(event.data))
        except ProtocolError as error:
            self._journal.note("%r broke the protocol: %.200r", person.name, str(error))
            self._players.part(person, "malformed")
        except Refusal as refusal:
            self._players.part(person, refusal.reason)

    def _take_uplink(self, person: Participant, uplink: Uplink) -> None:
        lag = (stamp(self._clock.now) - uplink.sent) % (1 << STAMP_BITS)
        self._roster.present[person].lag = min(lag, NO_LAG - 1)
        round_ = self._programme.round
        if uplink.state and uplink.round_tag == round_.relay.tag:
            round_.take_state(person, uplink.state)

    def _do_chores(self) -> None:
        for admission in self._door.admit_the_held():
            self._players.admit(admission)
        self._door.drop_the_late()
        self._programme.update()
        self._players.update()
        if self._programme.is_over:
            self._finish("last round")

    def _finish(self, reason: GoodbyeReason) -> None:
        if not self.finished:
            self.finished = True
            self._door.close(reason)
            self._visitors.close()
            for connection in self._roster.present.values():
                connection.close(reason)
            self._roster.present.clear()
            self._programme.round.close()
