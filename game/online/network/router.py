"""Keeps a port open on the home router for as long as a game is hosted."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto
from ipaddress import IPv4Address
from typing import NamedTuple, Protocol

from .addresses import is_local, is_public, is_shared

DESCRIPTION = "Tandem"  # in the router's list of forwarded ports
LEASE_SECONDS = 1200  # so that the port closes by itself after a crash or a power cut
PERMANENT = 0  # as a lease
RENEW_SECONDS = 300.0
RETRY_SECONDS = 30.0  # after a failure, since the player may be turning UPnP on
ATTEMPT_SECONDS = 15.0  # for finding the router and opening the port
REMOVAL_SECONDS = 1.0
OTHER_PORTS = range(20_000, 32_768)  # to choose from when the game's own port is taken
OTHER_PORT_TRIES = 4

# UPnP's error codes.
PORT_TAKEN = (718, 729)
ONLY_PERMANENT_LEASES = 725

log = logging.getLogger("tandem.online")


class RouterError(Exception):
    def __init__(self, problem: str, code: int | None = None) -> None:
        super().__init__(problem)
        self.code = code


class PortMapping(NamedTuple):
    """Where the router sends what arrives on one of its UDP ports."""

    host: str
    port: int
    description: str


class Router(Protocol):
    """Each call may raise RouterError. Every `port` is a UDP port on the router's outside."""

    async def outside_address(self) -> IPv4Address | None: ...

    async def add_mapping(self, port: int, mapping: PortMapping, lease_seconds: int) -> None: ...

    async def find_mapping(self, port: int) -> PortMapping | None: ...

    async def remove_mapping(self, port: int) -> None: ...


class RouterOutcome(Enum):
    NOT_ASKED = auto()
    ASKING = auto()
    OPENED = auto()
    NO_ANSWER = auto()
    REFUSED = auto()
    OFFLINE = auto()  # it has no outside address
    BEHIND_ROUTER = auto()  # its outside address is a private one
    BEHIND_PROVIDER = auto()  # carrier-grade NAT


class RouterStatus(NamedTuple):
    outcome: RouterOutcome
    outside: IPv4Address | None = None  # the router's address, if it is a public one
    port: int | None = None  # on the outside, if it was opened


class PortForwarder:
    def __init__(self, find_router: Callable[[], Awaitable[Router | None]], host: IPv4Address, port: int) -> None:
        self.status = RouterStatus(RouterOutcome.ASKING)
        """Any thread may read it."""
        self._find_router = find_router
        self._mapping = PortMapping(str(host), port, DESCRIPTION)
        self._outside_port = port  # It is tried first each time, so that invites that have been sent keep working.
        self._to_remove: tuple[Router, int] | None = None

    async def run(self) -> None:
        """Until it is cancelled. It then closes the port."""
        try:
            while True:
                await self.renew()
                await asyncio.sleep(RENEW_SECONDS if self.status.outcome is RouterOutcome.OPENED else RETRY_SECONDS)
        finally:
            await self.remove()

    async def renew(self) -> None:
        """The router is looked for afresh each time, since one that has restarted answers at another address."""
        try:
            async with asyncio.timeout(ATTEMPT_SECONDS):
                status = await self._attempt()
        except (RouterError, TimeoutError) as error:
            log.warning("The router did not answer properly: %s", str(error) or "it took too long")
            status = RouterStatus(RouterOutcome.NO_ANSWER)
        if status.outcome is RouterOutcome.NO_ANSWER and self.status.outside:
            # The port may well still be open, so the invite keeps its address.
            status = self.status._replace(outcome=RouterOutcome.NO_ANSWER)
        self.status = status

    async def remove(self) -> None:
        if self._to_remove:
            router, port = self._to_remove
            self._to_remove = None
            with suppress(RouterError, TimeoutError):  # The lease will run out instead.
                await asyncio.wait_for(router.remove_mapping(port), REMOVAL_SECONDS)

    async def _attempt(self) -> RouterStatus:
        if not (router := await self._find_router()):
            return RouterStatus(RouterOutcome.NO_ANSWER)
        outside = await router.outside_address()
        if outside and is_shared(outside):
            return RouterStatus(RouterOutcome.BEHIND_PROVIDER)
        if outside and is_local(outside):
            return RouterStatus(RouterOutcome.BEHIND_ROUTER)
        if not outside or not is_public(outside):
            return RouterStatus(RouterOutcome.OFFLINE)
        try:
            for port in (self._outside_port, *random.sample(OTHER_PORTS, OTHER_PORT_TRIES)):
                if await self._open(router, port):
                    self._outside_port = port
                    return RouterStatus(RouterOutcome.OPENED, outside, port)
        except RouterError as error:
            log.warning("The router did not open a port: %s", error)
        return RouterStatus(RouterOutcome.REFUSED, outside)

    async def _open(self, router: Router, port: int) -> bool:
        """False if the port leads somewhere else."""
        existing = await router.find_mapping(port)
        if existing and (existing.host, existing.port) != (self._mapping.host, self._mapping.port):
            self._to_remove = None  # Some routers would let us replace or remove another machine's mapping.
            return False
        is_held = self._to_remove is not None and self._to_remove[1] == port
        if existing and existing.description != DESCRIPTION and not is_held:
            return True  # The player has forwarded it by hand, so it stays as it is.
        if await self._add(router, port):
            return True
        if not (existing or is_held):
            return False
        await router.remove_mapping(port)  # This router renews nothing: it calls even our own mapping a conflict.
        return await self._add(router, port)

    async def _add(self, router: Router, port: int, lease_seconds: int = LEASE_SECONDS) -> bool:
        """False if the port is taken."""
        try:
            await router.add_mapping(port, self._mapping, lease_seconds)
        except RouterError as error:
            if error.code == ONLY_PERMANENT_LEASES and lease_seconds != PERMANENT:
                return await self._add(router, port, PERMANENT)
            if error.code in PORT_TAKEN:
                return False
            raise
        self._to_remove = (router, port)
        return True
