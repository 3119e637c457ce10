"""The real UPnP library against a stand-in, with no sockets. `test_home_network.py` adds the network."""

import asyncio
import socket
from ipaddress import IPv4Address

import pytest
from async_upnp_client.const import HttpRequest
from hypothesis import given
from hypothesis import strategies as st

from game.online.network import router as router_module
from game.online.network.router import (
    LEASE_SECONDS,
    OTHER_PORTS,
    RENEW_SECONDS,
    PortForwarder,
    RouterError,
    RouterOutcome,
    RouterStatus,
)
from game.online.network.upnp import DeviceRequester, open_router

from .stand_in_router import OUTSIDE, StandInRouter, entry

HOST, PORT = "192.168.1.20", 24816
OPENED = RouterStatus(RouterOutcome.OPENED, IPv4Address(OUTSIDE), PORT)


def forwarder_for(router):
    return PortForwarder(lambda: open_router(router, "http://router.invalid/root.xml"), IPv4Address(HOST), PORT)


def renewed(forwarder):
    asyncio.run(forwarder.renew())
    return forwarder.status


def test_a_port_is_leased_renewed_in_time_and_removed_on_stopping(monkeypatch):
    router = StandInRouter()
    forwarder = forwarder_for(router)
    leases = []

    async def sleep(seconds):
        mapping = router.mappings[PORT]
        assert (mapping["InternalClient"], mapping["InternalPort"], forwarder.status) == (HOST, str(PORT), OPENED)
        leases.append((seconds, int(mapping["LeaseDuration"])))
        mapping["LeaseDuration"] = "1"
        if len(leases) == 3:
            raise asyncio.CancelledError

    monkeypatch.setattr(asyncio, "sleep", sleep)
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(forwarder.run())
    assert leases == [(RENEW_SECONDS, LEASE_SECONDS)] * 3
    assert 2 * RENEW_SECONDS < LEASE_SECONDS
    assert router.mappings == {}


@pytest.mark.parametrize("quirk", [{}, {"overwrites": True}, {"lists": False}])
def test_another_machines_port_is_left_alone_and_the_one_taken_instead_is_kept(quirk):
    theirs = {PORT: entry("192.168.1.21", PORT, "Tandem")}
    router = StandInRouter(mappings=dict(theirs), **quirk)
    forwarder = forwarder_for(router)
    status = renewed(forwarder)
    assert status.outcome is RouterOutcome.OPENED
    assert status.port in OTHER_PORTS
    assert router.mappings[status.port]["InternalPort"] == str(PORT)
    assert renewed(forwarder) == status
    asyncio.run(forwarder.remove())
    assert router.mappings == theirs


def test_a_port_that_was_forwarded_by_hand_is_used_and_never_removed():
    by_hand = {PORT: entry(HOST, PORT, "My racing game")}
    router = StandInRouter(mappings=dict(by_hand))
    forwarder = forwarder_for(router)
    assert renewed(forwarder) == OPENED
    asyncio.run(forwarder.remove())
    assert router.mappings == by_hand


@pytest.mark.parametrize("quirk", [{"only_permanent": True}, {"renews": False}, {"renews": False, "lists": False}])
def test_an_awkward_router_keeps_the_same_port_open(quirk):
    router = StandInRouter(**quirk)
    forwarder = forwarder_for(router)
    assert (renewed(forwarder), renewed(forwarder), list(router.mappings)) == (OPENED, OPENED, [PORT])
    asyncio.run(forwarder.remove())
    assert router.mappings == {}


@pytest.mark.parametrize(
    ("outside", "outcome"),
    [
        ("192.168.0.2", RouterOutcome.BEHIND_ROUTER),
        ("100.72.3.4", RouterOutcome.BEHIND_PROVIDER),
        ("192.0.0.2", RouterOutcome.BEHIND_PROVIDER),
        ("", RouterOutcome.OFFLINE),
        ("127.0.0.1", RouterOutcome.OFFLINE),
        ("example.invalid", RouterOutcome.OFFLINE),
    ],
)
def test_no_port_is_opened_where_nobody_outside_could_reach_it(outside, outcome):
    router = StandInRouter(outside)
    assert (renewed(forwarder_for(router)), router.mappings) == (RouterStatus(outcome), {})


def test_a_refusal_still_gives_the_address_and_is_not_final():
    router = StandInRouter(refuses=True)
    forwarder = forwarder_for(router)
    assert renewed(forwarder) == RouterStatus(RouterOutcome.REFUSED, IPv4Address(OUTSIDE))
    router.refuses = False
    assert renewed(forwarder) == OPENED


def test_a_router_that_hangs_neither_takes_the_address_from_the_invite_nor_holds_up_stopping(monkeypatch):
    router = StandInRouter()
    forwarder = forwarder_for(router)
    renewed(forwarder)
    router.async_http_request = lambda request: asyncio.Event().wait()
    monkeypatch.setattr(router_module, "ATTEMPT_SECONDS", 0.01)
    monkeypatch.setattr(router_module, "REMOVAL_SECONDS", 0.01)
    assert renewed(forwarder) == OPENED._replace(outcome=RouterOutcome.NO_ANSWER)
    asyncio.run(forwarder.remove())


@given(st.integers(0, 7), st.integers(0, 3000), st.integers(0, 40), st.text("<>/&\"'0a \0", max_size=4))
def test_no_damaged_answer_raises(which, at, length, inserted):
    router = StandInRouter()
    honest, answers = router.answer, iter(range(100))

    def answer(path, request):
        status, body = honest(path, request)
        start = at % len(body)
        return status, body[:start] + inserted + body[start + length :] if next(answers) == which else body

    router.answer = answer
    assert renewed(forwarder_for(router)).outcome is not RouterOutcome.ASKING


@pytest.mark.parametrize(
    "url",
    ["http://127.0.0.1:{}/", "http://127.0.0.2:1@127.0.0.1:{}/", "http://127.0.0.22:{}/", "https://127.0.0.2:{}/"],
)
def test_nothing_is_fetched_but_from_the_device_that_answered(url):
    with socket.create_server(("127.0.0.1", 0)) as other:
        request = HttpRequest("GET", url.format(other.getsockname()[1]), {}, None)
        with pytest.raises(RouterError, match="another machine"):
            asyncio.run(DeviceRequester("127.0.0.2").async_http_request(request))
