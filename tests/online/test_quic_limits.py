"""Junk, floods and peers that break the rules cost honest players nothing."""

import logging
import random
from contextlib import closing

import pytest

from benchmarks.online.network import Conditions
from benchmarks.online.relay import LOOPBACK, Relay
from game.online.network.link import Ending
from game.online.network.quic import connection, endpoint, retry, server, udp
from game.online.network.quic.link import HANDSHAKE_SECONDS

from .loopback import Loopback


@pytest.fixture
def net(caplog):
    caplog.set_level(logging.DEBUG)
    with Loopback() as loopback:
        yield loopback
    assert caplog.get_records("call") == []


def damaged(packet, rng):
    at = rng.randrange(min(len(packet), rng.choice((8, 40, 2000))))
    return rng.choice(
        (
            packet[:at],
            packet[:at] + bytes([packet[at] ^ 1 << rng.randrange(8)]) + packet[at + 1 :],
            packet[:at] + rng.randbytes(len(packet) - at),
            packet[:at] + rng.randbytes(rng.randrange(1, 9)) + packet[at:],
            packet + rng.randbytes(rng.randrange(1, 600)),
            rng.randbytes(rng.choice((0, 1, 30, 1200, 3000))),
        )
    )


class Mangler(Relay):
    """Follows each packet with damaged copies, and with a repeat."""

    def carry(self, packet, way, out_of, to):
        for each in (packet, *(damaged(packet, self._random) for _ in range(4)), packet):
            super().carry(each, way, out_of, to)


class Recorder(Relay):
    """Keeps what clients send, and passes on only as many of the server's packets as it `lets_down`."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.requests = []
        self.lets_down = float("inf")

    def carry(self, packet, way, out_of, to):
        if way is self.up:
            self.requests.append(packet)
        if way is self.up or self.down.packets < self.lets_down:
            super().carry(packet, way, out_of, to)


def assert_works(net, client, up, down):
    up.send_datagram(b"up")
    down.send(b"down")
    net.until(lambda: b"up" in net.datagrams(net.server) and b"down" in net.messages(client), seconds=0.5)


def test_a_message_past_the_limit_ends_the_link_as_soon_as_its_length_is_known(net):
    client, up, down = net.join()
    up.send(bytes(down.max_message_bytes))
    net.until(lambda: net.messages(net.server))
    up._connection.write((down.max_message_bytes + 1).to_bytes(4, "little"), False)
    net.until(lambda: net.endings(client))
    assert (net.endings(net.server), net.endings(client)) == ([Ending.BROKE_LIMITS], [Ending.CLOSED])


def flood_of_datagrams(link):
    for _ in range(60):
        link.send_datagram(bytes(700))


def flood_of_empty_messages(link):
    link._connection.write(bytes(4000), False)


def second_stream(link):
    link._connection.send_stream_data(link._connection._own_stream + 4, b"more")


def more_handshake(link):
    link._connection._core.send_crypto(connection.Epoch.ONE_RTT, 0, bytes(100))


@pytest.mark.parametrize("offence", [flood_of_datagrams, flood_of_empty_messages, second_stream, more_handshake])
def test_a_client_that_breaks_the_rules_is_dropped_and_nobody_else_notices(net, offence):
    honest = net.join()
    _, link, _ = net.join()
    for _ in range(240):
        if not net.endings(net.server) and link._connection:
            offence(link)
            link.send_datagram(b"")
            net.step()
    net.until(lambda: net.endings(net.server), seconds=0.1)
    assert_works(net, *honest)
    assert net.endings(net.server) == [Ending.BROKE_LIMITS]


@pytest.mark.parametrize("offence", [second_stream, more_handshake])
def test_a_server_that_breaks_the_rules_only_ends_the_game(net, offence):
    client, _, down = net.join()
    offence(down)
    net.until(lambda: net.endings(client))
    assert net.endings(client) == [Ending.BROKE_LIMITS]


def test_a_peer_that_talks_but_acknowledges_nothing_is_lost(net):
    relay = net.relay(kind=Recorder)
    _, up, _ = net.join(relay.address)
    up._give_up_at = float("inf")
    up.on_pong = lambda: None
    relay.lets_down = 0
    for _ in range(120):
        up.send_datagram(b"here")
        net.step(0.1)
    assert net.endings(net.server) == [Ending.LOST]


def test_a_link_that_calls_for_too_many_packets_at_once_is_dropped(net, monkeypatch):
    _, _, down = net.join()
    monkeypatch.setattr(connection, "MAX_BURST", 3)
    down.send(bytes(10_000))
    net.until(lambda: net.endings(net.server) == [Ending.BROKE_LIMITS], seconds=0.1)


def test_a_panic_in_the_library_ends_only_that_link(net):
    class Panic(BaseException):
        pass

    def panic(*_):
        raise Panic

    honest = net.join()
    _, up, down = net.join()
    down._connection.receive = down._connection.close = panic
    up.send(b"anything")
    assert_works(net, *honest)
    net.until(lambda: net.endings(net.server) == [Ending.BROKE_LIMITS])


def test_an_unproven_address_gets_less_than_it_sent_and_leaves_nothing_behind(net):
    relay = net.relay(kind=Recorder)
    net.join(relay.address)
    with closing(udp.open_socket(LOOPBACK, 0)) as elsewhere:
        for request in relay.requests[:4]:  # two that ask, and two with a token for the relay's address
            udp.send(elsewhere, request, net.address)
            net.run(0.05)
            answers = [answer for answer, _ in iter(lambda: udp.receive(elsewhere), None)]
            assert sum(map(len, answers)) < len(request) / 10
    assert len(net.server.due) == 1


def test_a_token_is_good_only_at_its_address_and_for_a_short_time(net):
    relay = net.relay(kind=Recorder)
    *_, down = net.join(relay.address)
    validator, request = net.server._validator, relay.requests[2]
    assert isinstance(validator.examine(request, down.peer, net.now), retry.ProvenRequest)
    assert validator.examine(request, ("127.0.0.2", down.peer[1]), net.now) is None
    assert validator.examine(request, down.peer, net.now + 2 * retry.TOKEN_PERIOD) is None


@pytest.mark.parametrize(
    "limit",
    [
        "MAX_HALF_OPEN",
        "MAX_HALF_OPEN_AN_ADDRESS",
        "MAX_HANDSHAKES_A_SECOND",
        "MAX_HANDSHAKES_A_SECOND_AN_ADDRESS",
        "MAX_LINKS",
        "MAX_LINKS_AN_ADDRESS",
    ],
)
def test_unfinished_handshakes_are_bounded_and_forgotten(net, monkeypatch, limit):
    monkeypatch.setattr(server, limit, 2)
    for _ in range(4):
        relay = net.relay(kind=Recorder)
        relay.lets_down = 1  # the retry
        net.client(relay.address)
    net.run(0.1)
    assert len(net.server.due) == 2
    net.run(2.5 * HANDSHAKE_SECONDS, step=0.5)
    assert (net.server.due, net.server._by_id, net.events[net.server]) == ({}, {}, [])
    net.join()


def test_a_poll_reads_only_so_much_junk(net, monkeypatch):
    honest = net.join()
    monkeypatch.setattr(server, "MAX_PACKETS_A_POLL", 10)
    with closing(udp.open_socket(LOOPBACK, 0)) as noise:
        for _ in range(50):
            udp.send(noise, b"junk", net.address)
        net.server.poll()
        net.server.wait(endpoint.MAX_WAIT)
        assert udp.receive(net.server._socket)
    assert_works(net, *honest)


def fuzz_packets(net, seed):
    relay = net.relay(Conditions(0.01, 0.01, 0.02), seed, Mangler)
    client = net.client(relay.address)
    net.until(lambda: net.events[client], step=0.02)
    # The first packets have no secret key, so whoever sits on the path can stop a handshake, but never fake one.
    if not net.links(client):
        return False
    sent = [bytes([number]) * 300 for number in range(20)]
    net.events[net.server].clear()
    for message in sent:
        net.links(client)[0].send(message)
        net.step(0.02)
    net.until(lambda: net.messages(net.server) == sent, step=0.02)
    assert net.endings(client) == []
    client.close()
    return True


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 80), marks=pytest.mark.soak)])
def test_damaged_and_repeated_packets_never_harm_an_open_link(seeds):
    opened = 0
    for seed in seeds:
        with Loopback() as net:
            opened += fuzz_packets(net, seed)
    assert opened > len(seeds) / 2


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 300), marks=pytest.mark.soak)])
def test_a_damaged_handshake_from_either_end_raises_nothing_and_opens_nothing(seeds, monkeypatch):
    """The damage is done before encryption, so it reaches the TLS parser."""
    drain = connection.QuicSession._drain_tls

    def drain_damaged(self):
        waiting = self._tls._outbound
        if waiting and self._is_client == bool(seed % 2):
            at = rng.randrange(len(waiting))
            piece = waiting[at]
            data = damaged(piece.data, rng)[: len(piece.data) - 1].ljust(len(piece.data) - 1)
            waiting[at] = type(piece)(piece.epoch, piece.offset, data + bytes([piece.data[-1] ^ 1]))
        drain(self)

    monkeypatch.setattr(connection.QuicSession, "_drain_tls", drain_damaged)
    for seed in seeds:
        rng = random.Random(seed)
        with Loopback() as net:
            client = net.client()
            net.run(0.1, step=0.01)
            net.run(HANDSHAKE_SECONDS + 1.0, step=1.0)
            assert len(net.events[client]) == len(net.endings(client)) == 1
            assert net.events[net.server] == []
