"""A server and its players on a simulated network, in simulated time."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from math import inf
from typing import Any

from game.drivers.driver import MakeDriver
from game.drivers.skill import Skill
from game.online.client.client import Client
from game.online.client.headless import HeadlessPlayer
from game.online.client.view import GameView
from game.online.protocol.datagrams import STATE_RATE
from game.online.protocol.messages import TOKEN_BYTES, CarChoice, Join, Results, Rules
from game.online.server.boards.keeper import BoardKeeper
from game.online.server.options import ServerOptions
from game.online.server.server import Server
from models.catalogue import build_track, find_track
from models.formats.files import Source

from .network import PERFECT, Conditions, SimulatedEndpoint, SimulatedLink, SimulatedNetwork

SECRET = b"the invite's secret"
HOST_SECRET = b"the host's own secret"
STEP = 0.001  # s
IDLE_UPDATE_SECONDS = 0.5 / STATE_RATE  # between the updates of a client to which nothing has happened

_built = lru_cache(maxsize=4)(build_track)


class ImmediateExecutor(Executor):
    """It does each job as it is given."""

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


def token_of(computer: str) -> bytes:
    return sha256(computer.encode()).digest()[:TOKEN_BYTES]


@dataclass(eq=False)
class Seat:
    """One player's machine."""

    client: Client
    endpoint: SimulatedEndpoint
    link: SimulatedLink  # its own end
    clock_offset: float  # s by which its clock is ahead of the network's
    results: list[Results]  # that its `player` has seen
    player: HeadlessPlayer | None = None
    stalled_until: float = -inf  # on the network's clock. Until then, the machine does nothing.
    due: float = -inf  # on the network's clock

    @property
    def view(self) -> GameView:
        assert self.client.view, self.client.parting
        return self.client.view


class SimulatedGame:
    """Always `close` it. The shared clock is the network's."""

    def __init__(
        self,
        rules: Rules | None = None,
        tracks: tuple[str | Source, ...] = ("speedway",),
        seed: int = 0,
        step: float = STEP,
        work: Executor | None = None,
        boards: BoardKeeper | None = None,
        **options: Any,
    ) -> None:
        """`options` are those of `ServerOptions`. Nothing is noticed sooner than the end of a `step`."""
        self.network = SimulatedNetwork(seed)
        self.seats: list[Seat] = []
        self.results: list[Results] = []
        """The server's."""
        self._step = step
        sources = [find_track(track) if isinstance(track, str) else track for track in tracks]
        titles = [track if isinstance(track, str) else track.name for track in tracks]
        usual = ServerOptions("Test", rules or Rules(), list(zip(titles, sources, strict=True)), SECRET)
        self.options = replace(usual, **options)
        work = work or ImmediateExecutor()
        self.server = Server(self.network.server, self.network.clock, self.options, self.results.append, work, boards)
        self._server_due = 0.0

    @property
    def now(self) -> float:
        return self.network.now

    def add_client(
        self,
        name: str,
        conditions: Conditions = PERFECT,
        clock_offset: float = 0.0,
        car: CarChoice | None = None,
        secret: bytes = SECRET,
        computer: str = "",
        address: str = "",
    ) -> Seat:
        """It joins, and does nothing more by itself. Each name has its own `computer`, unless one is given."""
        endpoint = self.network.connect(conditions, address)
        join = Join(name, secret, token_of(computer or name), car or CarChoice())
        client = Client(endpoint, lambda: self.network.now + clock_offset, join)
        self.seats.append(Seat(client, endpoint, endpoint.links[0], clock_offset, []))
        return self.seats[-1]

    def add_player(
        self,
        name: str,
        conditions: Conditions = PERFECT,
        clock_offset: float = 0.0,
        skill: Skill | None = None,
        make_driver: MakeDriver | None = None,
        sees_all: bool = True,
        **joining: Any,
    ) -> Seat:
        """A `HeadlessPlayer`. `joining` is as for `add_client`."""
        seat = self.add_client(name, conditions, clock_offset, **joining)
        seat.player = HeadlessPlayer(seat.client, seat.results.append, skill, make_driver, _built, sees_all)
        return seat

    def remove(self, seat: Seat, killed: bool = False) -> None:
        """A machine that is `killed` says nothing as it goes."""
        if killed:
            seat.link.cut()
        if seat.player:
            seat.player.close()
        seat.client.close()
        self.seats.remove(seat)

    def step(self) -> None:
        network = self.network
        network.advance(self._step)
        now = network.now
        if network.server.events or now >= self._server_due:
            self._server_due = now + self.server.update()
        for seat in self.seats:
            if (seat.endpoint.events or now >= seat.due) and now >= seat.stalled_until:
                seat.client.update()
                next_tick = seat.player.update() - seat.clock_offset if seat.player else inf
                seat.due = min(next_tick, now + IDLE_UPDATE_SECONDS)

    def run(self, seconds: float, until: Callable[[], object] = lambda: False) -> bool:
        """For that long, unless `until` is true after some step. Returns whether it was."""
        end = self.now + seconds
        while self.now < end:
            self.step()
            if until():
                return True
        return False

    def close(self) -> None:
        for seat in self.seats.copy():
            self.remove(seat)
        self.server.close()
