"""What a server gives away, on a make-believe machine. Nothing here reaches a network."""

import asyncio
from contextlib import contextmanager
from ipaddress import ip_address

import pytest

from game.online.hosting import publisher
from game.online.hosting.publisher import ServerPublisher
from game.online.hosting.reach import Publicity
from game.online.network import upnp
from game.online.network.addresses import OwnAddresses
from tests.helpers import wait_for

from .stand_in_router import OUTSIDE, StandInRouter

SECRET = b"password"
HOME = OwnAddresses((ip_address("192.168.1.20"),), (ip_address("2001:db8::20"),))


@pytest.fixture
def announced(monkeypatch):
    invites = []

    async def announce(name, players, invite):
        invites.append(invite)
        await asyncio.Event().wait()

    monkeypatch.setattr(publisher, "own_addresses", lambda bind: HOME)
    monkeypatch.setattr(publisher, "announce", announce)
    return invites


@pytest.fixture
def router(monkeypatch):
    stand_in = StandInRouter()
    monkeypatch.setattr(upnp, "find_router", lambda own: upnp.open_router(stand_in, "http://router.invalid/root.xml"))
    return stand_in


@contextmanager
def published(publicity):
    server = ServerPublisher(publicity, "Mine", 5000, bytes(16), SECRET, lambda: 0)
    try:
        wait_for(lambda: server.invitation.settled)
        yield server.invitation.invite
    finally:
        server.withdraw()
        server.wait_until_withdrawn()


def hosts(invite):
    return [address.host for address in invite.addresses]


@pytest.mark.parametrize(("access", "secret"), [("invite", b""), ("network", SECRET), ("anyone", SECRET)])
def test_the_secret_is_announced_only_when_the_network_may_join(announced, router, access, secret):
    with published(Publicity("", access)) as invite:
        assert wait_for(lambda: announced)[0].secret == secret
        assert (invite.secret, hosts(invite), router.mappings) == (SECRET, ["192.168.1.20"], {})


def test_public_addresses_are_for_the_invite_alone_and_the_port_closes_afterwards(announced, router):
    with published(Publicity("", "network", internet=True, ask_router=True)) as invite:
        assert (hosts(invite), list(router.mappings)) == (["192.168.1.20", OUTSIDE, "2001:db8::20"], [5000])
        assert hosts(wait_for(lambda: announced)[0]) == ["192.168.1.20"]
    wait_for(lambda: not router.mappings)
