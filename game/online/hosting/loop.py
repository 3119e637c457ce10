"""The one loop that runs a server in real time."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

from game.online.network.quic import QuicServer
from game.online.protocol.messages import Results
from game.online.server.options import ServerOptions
from game.online.server.server import Server
from physics.thread import SWITCH_INTERVAL, fine_timer

from .publisher import Invitation, ServerPublisher
from .reach import Publicity

if TYPE_CHECKING:  # Only a server that keeps boards needs SQLite.
    from game.online.server.boards.keeper import BoardKeeper

MAX_WAIT_SECONDS = 0.1  # between looks at whether to stop
# Ctrl+C; a service manager's request; and, where the system has them, a closed terminal and Ctrl+Break.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class StopRequest:
    """A plain flag. An `Event` takes a lock, which a second signal could find already held."""

    def __init__(self) -> None:
        self.made = False

    def make(self) -> None:
        self.made = True


@contextmanager
def on_stop_signals(act: Callable[[], object]) -> Iterator[None]:
    """A closed terminal is still ignored under `nohup`."""
    ignored = getattr(signal, "SIGHUP", None)
    numbers = [number for number in STOP_SIGNALS if number != ignored or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: act()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def serve(
    endpoint: QuicServer,
    fingerprint: bytes,
    options: ServerOptions,
    publicity: Publicity,
    stop: StopRequest,
    on_invitation: Callable[[Invitation], None],
    on_results: Callable[[Results], None],
    boards: "BoardKeeper | None" = None,
) -> None:
    """Until the last round or a request to stop. However it ends, the players are told and the endpoint is closed."""
    sys.setswitchinterval(SWITCH_INTERVAL)  # Work on other threads must not hold up the relaying of cars.
    with ExitStack() as stack:
        stack.enter_context(fine_timer())
        server = Server(endpoint, perf_counter, options, on_results, boards=boards)
        name, secret = options.name, options.secret
        publisher = ServerPublisher(publicity, name, endpoint.port, fingerprint, secret, lambda: server.players)
        # These run in reverse order, so that the router and the players are told at the same time.
        stack.callback(publisher.wait_until_withdrawn)
        stack.callback(server.close)
        stack.callback(publisher.withdraw)
        invitation = None
        while not (stop.made or server.finished):
            if publisher.invitation != invitation:
                invitation = publisher.invitation
                on_invitation(invitation)
            endpoint.wait(min(server.update(), MAX_WAIT_SECONDS))
