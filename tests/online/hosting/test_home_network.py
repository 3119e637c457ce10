"""Discovery and the router over real sockets, inside network namespaces."""

import time

import pytest

from game.online.network.discovery import LIFETIME_SECONDS
from game.online.network.invite import DEFAULT_PORT, Address, Invite
from tests.helpers import wait_for

from .home_network import HOST, ROUTER, home_network
from .stand_in_router import OUTSIDE

pytestmark = pytest.mark.soak
PROGRAMS = ("-m", "tests.online.hosting.programs")
SERVER = ("main.py", "server", "--json", "--track", "coast")


@pytest.fixture
def network():
    with home_network() as made:
        yield made


def start_router(network, behaviour="sound"):
    router = network.router.python("-m", "tests.online.hosting.router_program", behaviour)
    router.until()
    return router


def joins(machine, invite):
    now = machine.python(*PROGRAMS, "guest", invite, "Guest").until(lambda now: now["in"] or now["parting"])
    return now["in"]


@pytest.mark.parametrize("access", ["invite", "network"])
def test_a_neighbour_sees_a_game_come_fill_and_go(network, access):
    router = start_router(network)
    browser = network.router.python(*PROGRAMS, "browser")
    host = network.host.python(*PROGRAMS, "host", access, "local")
    invite = host.until(lambda now: now["invite"])["invite"]
    (game,) = browser.until()
    assert (game["name"], game["players"], game["needs_invite"]) == ("Zoë's game", 0, access == "invite")
    assert Invite.parse(invite).addresses == (Address(HOST, DEFAULT_PORT),)
    assert joins(network.router, game["invite"]) == (access == "network")
    if access == "invite":
        assert joins(network.router, invite)
    browser.until(lambda games: games and games[0]["players"] == 1)
    host.process.kill()
    browser.until(lambda games: games == [], LIFETIME_SECONDS / 2)
    assert router.printed == [{"ports": [], "asked at": []}]


def test_a_server_stays_listed_while_it_runs_and_drops_out_when_killed(network, pytestconfig):
    if pytestconfig.getoption("sample"):
        lifetime, command = 3, (*PROGRAMS, "short_lived", *SERVER[1:])
    else:
        lifetime, command = LIFETIME_SECONDS, SERVER
    server = network.host.python(*command)
    server.until()
    browser = network.router.python(*PROGRAMS, "browser")
    browser.until()
    if not pytestconfig.getoption("sample"):
        time.sleep(2 * lifetime)
    assert len([games for games in browser.printed if games]) == 1
    assert browser.printed[-1]
    server.process.kill()
    browser.until(lambda games: games == [], lifetime + 10)


@pytest.mark.parametrize("behaviour", ["sound", "port taken"])
def test_an_outsider_joins_through_the_router_which_is_tidied_when_the_game_is_killed(network, behaviour):
    network.host.ip("addr add 2001:db8::20/64 dev eth0 nodad", "route add default via 2001:db8::1")
    router = start_router(network, behaviour)
    before = router.printed[-1]["ports"]
    host = network.host.python(*PROGRAMS, "host", "invite", "internet")
    invite = host.until(lambda now: "anywhere" in now["reach"])["invite"]
    local, outside, ipv6 = Invite.parse(invite).addresses
    assert (local.host, outside.host, ipv6.host) == (HOST, OUTSIDE, "2001:db8::20")
    assert (outside.port == DEFAULT_PORT) == (behaviour == "sound")
    assert joins(network.outsider, invite)
    router.until(lambda now: outside.port in now["ports"])
    host.process.kill()
    router.until(lambda now: now["ports"] == before)


@pytest.mark.parametrize("behaviour", ["points elsewhere", "redirects", "says too much"])
def test_a_device_that_misbehaves_counts_as_no_router(network, behaviour):
    router = start_router(network, behaviour)
    host = network.host.python(*PROGRAMS, "host", "invite", "internet")
    now = host.until(lambda now: now["reach"] and "Asking" not in now["reach"])
    assert f"forward UDP port {DEFAULT_PORT} to {HOST}" in now["reach"]
    assert router.printed[-1] == {"ports": [], "asked at": [] if behaviour == "points elsewhere" else [ROUTER]}


def test_a_server_asks_the_router_only_when_told_to_and_stops_even_if_it_hangs(network):
    router = start_router(network, "hangs on removal")
    assert network.host.python(*SERVER, "--port", 5001).until()["addresses"] == [f"{HOST}:5001"]
    server = network.host.python(*SERVER, "--port", 5002, "--ask-router")
    assert server.until()["addresses"] == [f"{HOST}:5002", f"{OUTSIDE}:5002"]
    assert router.until(lambda now: now["ports"])["ports"] == [5002]
    server.process.terminate()
    assert (server.wait(), len(server.lines)) == (0, 1)


def test_a_server_on_loopback_sends_nothing_to_the_network(network):
    start_router(network)
    server = network.host.python(*SERVER, "--bind", "127.0.0.1", "--ask-router", "--access", "anyone")
    assert joins(network.host, server.until()["invite"])
    server.process.terminate()
    assert (server.wait(), network.host.packets_sent("eth0")) == (0, 0)
    network.host.python(*SERVER).until()
    assert wait_for(lambda: network.host.packets_sent("eth0"))
