"""Makes a server known: its invite, its announcement on the local network, and a port on the router."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from game.online.network.addresses import own_addresses
from game.online.network.async_job import AsyncJob
from game.online.network.discovery import announce, discovery_addresses
from game.online.network.invite import MAX_ADDRESSES, Address, Invite
from game.online.network.router import REMOVAL_SECONDS, PortForwarder, RouterOutcome, RouterStatus

from .reach import Publicity, find_reach


class Invitation(NamedTuple):
    invite: Invite
    reach: str  # who can join, and what to do about it
    settled: bool  # False while the router's first answer is awaited


class ServerPublisher:
    """Its work is done on other threads. For a server on loopback it starts none, and opens no socket."""

    def __init__(
        self, publicity: Publicity, name: str, port: int, fingerprint: bytes, secret: bytes, players: Callable[[], int]
    ) -> None:
        self._publicity = publicity
        self._port = port
        self._invite = Invite((), fingerprint, secret)
        self._own = own_addresses(publicity.bind)
        self._jobs: list[AsyncJob] = []
        self._forwarder: PortForwarder | None = None
        self._router = RouterStatus(RouterOutcome.NOT_ASKED)
        self._given_up_at = 0.0
        if hosts := discovery_addresses(self._own)[:MAX_ADDRESSES]:
            addresses = tuple(Address(host, port) for host in hosts)
            announced = Invite(addresses, fingerprint, b"" if publicity.access == "invite" else secret)
            self._jobs.append(AsyncJob("Announcing the game", announce(name, players, announced)))
        if publicity.ask_router and self._own.home and not self._own.has_public_ipv4:
            from game.online.network.upnp import find_router  # It takes a while to import, and few servers need it.

            self._forwarder = PortForwarder(partial(find_router, self._own.home), self._own.home, port)
            self._jobs.append(AsyncJob("Asking the router", self._forwarder.run()))
        self._invitation = self._invitation_for(self._router)

    @property
    def invitation(self) -> Invitation:
        if self._forwarder and self._forwarder.status != self._router:
            self._router = self._forwarder.status
            self._invitation = self._invitation_for(self._router)
        return self._invitation

    def withdraw(self) -> None:
        """Starts to take back the announcement and the port, and returns at once."""
        self._given_up_at = perf_counter() + REMOVAL_SECONDS
        for job in self._jobs:
            job.cancel()

    def wait_until_withdrawn(self) -> None:
        for job in self._jobs:
            job.join(max(0.0, self._given_up_at - perf_counter()))

    def _invitation_for(self, router: RouterStatus) -> Invitation:
        addresses, words = find_reach(self._publicity, self._port, self._own, router)
        return Invitation(replace(self._invite, addresses=addresses), words, router.outcome is not RouterOutcome.ASKING)
