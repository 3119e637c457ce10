"""A player's link to the server. It reads no real time and never blocks, so tests run it in simulated time."""

import logging
from collections.abc import Callable
from math import inf
from threading import RLock

from game.online.network.link import Closed, Ending, Endpoint, Event, Link, Opened, Received
from game.online.protocol.content import unpack_track
from game.online.protocol.datagrams import STATE_RATE, Downlink, Uplink, round_tag, stamp
from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import (
    FetchTrack,
    FromPlayer,
    Goodbye,
    Join,
    PackedTrack,
    ProtocolError,
    Round,
    TownPiece,
    TrackContent,
    Welcome,
    decode_from_server,
    encode,
)
from game.online.protocol.towns import ReceivedTowns
from physics.settings import DT

from . import endings
from .clock import SharedClock
from .endings import Parting
from .view import GameView

IDLE_UPLINK_SECONDS = 1.5 / STATE_RATE  # with no state to send, after which a datagram goes for the clock's sake
WELCOME_SECONDS = 15.0  # from the link opening, for the server to let the player in and set their clock
# A full game sends a newcomer a few hundred messages at once. A server that keeps this up is only wasting their time.
MAX_MESSAGES_A_SECOND = 2000

log = logging.getLogger("tandem.online")


class Client:
    """It takes over the endpoint. Any thread may use it, and one must call `update` at least 30 times a second."""

    def __init__(
        self,
        endpoint: Endpoint,
        clock: Callable[[], float],
        join: Join,
        no_answer: Parting = endings.LINK_ENDINGS[Ending.NO_ANSWER],
    ) -> None:
        self.view: GameView | None = None
        """None until the player is in, with a round to drive and a clock to drive it by."""
        self.parting: Parting | None = None
        """Once this is set, the game is over. `view` stays as it last was."""
        self.on_downlink: Callable[[Downlink], None] | None = None
        self.local_time = clock
        self.clock = SharedClock(0.0)
        self.last_heard = inf
        """The `local_time` of the server's latest datagram."""
        self._endpoint = endpoint
        self._join = join
        self._no_answer = no_answer
        self._lock = RLock()
        self._link: Link | None = None
        self._greeted = False
        self._opened_at = inf
        self._view: GameView | None = None  # from the `Welcome` on
        self._towns = ReceivedTowns()
        self._awaiting_town: PackedTrack | None = None
        self._last_uplink = -inf
        self._second = 0
        self._messages_this_second = 0

    @property
    def shared_time(self) -> float:
        """s on the shared clock."""
        return self.local_time() + self.clock.offset

    def seconds_until(self, tick: int) -> float:
        return tick * DT - self.shared_time

    def update(self) -> None:
        with self._lock:
            try:
                for event in self._endpoint.poll():
                    if not self.parting:
                        self._handle(event)
            except ProtocolError as error:
                log.warning("The server broke the protocol: %r", str(error)[:200])
                self.end(endings.NONSENSE)
            now = self.local_time()
            if self._view and self._view.round and self.clock.settled:
                self.view = self._view
            elif now > self._opened_at + WELCOME_SECONDS:
                self.end(endings.NOT_WELCOMED)
            if self._view and now > self._last_uplink + IDLE_UPLINK_SECONDS:
                self.send_state(0, b"")
            self._endpoint.flush()

    def send(self, message: FromPlayer) -> None:
        """It does nothing before the player is in, or after the game is over."""
        with self._lock:
            if self._link and self._view:
                self._link.send(encode(message))
                self._endpoint.flush()

    def send_state(self, round_number: int, state: bytes) -> None:
        with self._lock:
            if self._link:
                self._last_uplink = self.local_time()
                self._link.send_datagram(Uplink(round_tag(round_number), stamp(self._last_uplink), state).pack())
                self._endpoint.flush()

    def mute(self, member: int, muted: bool) -> None:
        with self._lock:
            if self._view and self.view:
                self.view = self._view = self._view.with_muted(member, muted)

    def end(self, parting: Parting) -> None:
        """The first reason is the one that stands."""
        with self._lock:
            self.parting = self.parting or parting
            if self._link:
                self._link.close()
                self._link = None

    def close(self) -> None:
        with self._lock:
            self.end(endings.LEFT)
            self._endpoint.close()

    def _handle(self, event: Event) -> None:
        match event:
            case Opened(link):
                self._link = link
                self._opened_at = self.local_time()
                link.send(OWN_GREETING.pack())
            case Closed() if self._view and self._view.results and self._view.results.is_last:
                # A server that is stopping does not wait long for its goodbye to cross a bad line.
                self.end(endings.GOODBYES["last round"])
            case Closed(_, ending):
                self.end(self._no_answer if ending is Ending.NO_ANSWER else endings.LINK_ENDINGS[ending])
            case Received(_, data, is_datagram=True):
                if self._view:
                    self._take_datagram(Downlink.unpack(data))
            case Received(link, data) if not self._greeted:
                self._greeted = True
                if OWN_GREETING.can_play_with(server := Greeting.unpack(data)):
                    link.send(encode(self._join))
                else:
                    self.end(endings.other_version(server))
            case Received(_, data):
                self._take_message(data)

    def _take_datagram(self, downlink: Downlink) -> None:
        self.last_heard = self.local_time()
        self.clock.add(downlink, self.last_heard)
        if on_downlink := self.on_downlink:
            on_downlink(downlink)

    def _take_message(self, data: bytes) -> None:
        self._count_message()
        message = decode_from_server(data)
        if isinstance(message, Goodbye):
            self.end(endings.GOODBYES[message.reason])
        elif isinstance(message, Welcome) and not self._view:
            self._view = GameView(message.member, message.game)
            self.clock = SharedClock(message.tick * DT - self.local_time())
        elif isinstance(message, Welcome) or not self._view:
            raise ProtocolError("there must be one welcome, before all else")
        elif isinstance(message, TownPiece):
            self._towns.take(message)
            self._view = self._with_town_so_far(self._view)
        elif isinstance(message, TrackContent) and message.track.town:
            self._awaiting_town = message.track
            self._view = self._with_town_so_far(self._view)
        else:
            self._view = self._view.after(message)
            if isinstance(message, Round) and not self._view.track:
                town = message.track.town
                self._view = self._view._replace(fetched=0.0)
                self.send(FetchTrack(message.track.digest, self._towns.bytes_of(town) if town else 0))

    def _with_town_so_far(self, view: GameView) -> GameView:
        """Raises ProtocolError."""
        packed = self._awaiting_town
        if not (packed and packed.town):
            return view
        if data := self._towns.whole(packed.town):
            self._awaiting_town = None
            view = view.with_track(unpack_track(packed, data))
        return view._replace(fetched=self._towns.bytes_of(packed.town) / packed.town.size)

    def _count_message(self) -> None:
        if (second := int(self.local_time())) != self._second:
            self._second = second
            self._messages_this_second = 0
        self._messages_this_second += 1
        if self._messages_this_second > MAX_MESSAGES_A_SECOND:
            raise ProtocolError("too many messages")
