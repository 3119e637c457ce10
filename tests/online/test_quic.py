"""What honest players get from the real network."""

import random
import socket
import struct
from threading import Event, Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.online.network import Conditions
from benchmarks.online.relay import LOOPBACK
from game.online.network.addresses import household
from game.online.network.identity import Identity
from game.online.network.invite import Address
from game.online.network.link import (
    DEFAULT_CLIENT_MESSAGE_BYTES,
    DEFAULT_SERVER_MESSAGE_BYTES,
    IDLE_SECONDS,
    MAX_DATAGRAM_BYTES,
    Ending,
)
from game.online.network.quic import QuicServer, endpoint, udp
from game.online.network.quic.framing import MessageReader, MessageWriter
from game.online.protocol.messages import MAX_MESSAGE_BYTES, MAX_PLAYER_MESSAGE_BYTES
from models.formats.files import FileError

from .loopback import IDENTITY, STEP, Loopback

LOSSY = Conditions(delay=0.05, jitter=0.01, loss=0.05)
CUT = Conditions(loss=1.0)
EIGHT_CARS_BYTES = 254


@pytest.fixture
def net():
    with Loopback() as loopback:
        yield loopback


def race(net, client, up, down, is_over, size=EIGHT_CARS_BYTES):
    """Sends datagrams both ways at 30 Hz. Returns how many the client was sent, and the age of each that arrived."""
    sent, ages = 0, []
    while not is_over():
        sent += 1
        down.send_datagram(struct.pack("d", net.now).ljust(size))
        for step in range(8):
            if step == 3:
                up.send_datagram(bytes(40))
            known = len(net.events[client])
            net.step()
            arrived = [event.data for event in net.events[client][known:] if event.is_datagram]
            ages += [net.now - struct.unpack_from("d", datagram)[0] for datagram in arrived]
    return sent, ages


def test_the_default_limits_are_the_protocols():
    assert (DEFAULT_SERVER_MESSAGE_BYTES, DEFAULT_CLIENT_MESSAGE_BYTES) == (MAX_PLAYER_MESSAGE_BYTES, MAX_MESSAGE_BYTES)


@given(st.lists(st.binary(max_size=20)), st.integers(1, 30))
def test_messages_are_the_same_however_the_stream_is_sliced(messages, size):
    writer, reader, read = MessageWriter(), MessageReader(), []
    for message in messages:
        writer.add(message)
    while writer.waiting_bytes:
        data = writer.take(size)
        assert 0 < len(data) <= size
        read += reader.read(data, longest=20)
    assert read == messages


def test_messages_arrive_whole_once_and_in_order_under_loss(net):
    client, up, down = net.join(net.relay(LOSSY).address)
    messages = [random.Random(size).randbytes(size) for size in (0, 1, 20_000, 5, 1200, 0, 7000)]
    for message in messages:
        up.send(message)
        down.send(message)
    assert up.backlog > 28_000
    net.until(lambda: len(net.messages(client)) == len(net.messages(net.server)) == len(messages))
    assert net.messages(client) == net.messages(net.server) == messages
    assert (up.backlog, down.address) == (0, LOOPBACK)


@pytest.mark.parametrize("seeds", [range(50), pytest.param(range(50, 250), marks=pytest.mark.soak)])
def test_every_join_succeeds_under_heavy_loss(seeds):
    for seed in seeds:
        with Loopback() as net:
            net.join(net.relay(LOSSY._replace(loss=0.1), seed).address)


def test_the_longest_datagram_arrives_and_a_longer_is_a_mistake(net):
    client, _, down = net.join()
    down.send_datagram(bytes(MAX_DATAGRAM_BYTES))
    net.until(lambda: net.datagrams(client) == [bytes(MAX_DATAGRAM_BYTES)])
    with pytest.raises(ValueError, match="too long"):
        down.send_datagram(bytes(MAX_DATAGRAM_BYTES + 1))


def test_a_race_of_eight_takes_under_ten_kilobytes_a_second_and_no_datagram_waits(net):
    relay = net.relay(LOSSY)
    client, up, down = net.join(relay.address)
    net.run(1.0)
    before, end = relay.down.bytes, net.now + 10.0
    sent, ages = race(net, client, up, down, lambda: net.now > end)
    assert (relay.down.bytes - before) / 10.0 < 10_000
    assert len(ages) > 0.9 * sent and max(ages) < LOSSY.delay + LOSSY.jitter + 4 * STEP
    assert up.round_trip == pytest.approx(2 * LOSSY.delay, abs=0.02)


@pytest.mark.parametrize("size", [200_000, pytest.param(MAX_MESSAGE_BYTES, marks=pytest.mark.soak)])
def test_a_long_message_crosses_under_loss_and_holds_no_datagram_back(net, size):
    client, up, down = net.join(net.relay(LOSSY).address)
    down.send(message := random.Random(0).randbytes(size))
    deadline = net.now + size / 20_000
    sent, ages = race(net, client, up, down, lambda: not down.backlog or net.now > deadline)
    assert len(ages) > 0.88 * sent and max(ages) < LOSSY.delay + LOSSY.jitter + 4 * STEP
    net.until(lambda: net.messages(client) == [message], seconds=3.0)


def test_long_datagrams_on_a_very_bad_line_do_not_starve_messages(net):
    client, up, down = net.join(net.relay(Conditions(delay=0.15, loss=0.1)).address)
    for _ in range(10):
        end = net.now + 3.0
        race(net, client, up, down, lambda: net.now > end, MAX_DATAGRAM_BYTES)  # noqa: B023
        assert down.backlog == 0
        down.send(b"chat")


def test_a_host_sends_a_long_track_at_full_speed_without_it_counting_as_a_flood(net):
    _, up, down = net.join()
    down.max_message_bytes = MAX_MESSAGE_BYTES
    up.send(bytes(MAX_MESSAGE_BYTES))
    net.until(lambda: net.messages(net.server), seconds=10.0)


def test_a_quiet_link_stays_up_and_rides_out_a_break_but_a_cut_one_is_lost(net):
    relay = net.relay()
    client, up, _ = net.join(relay.address)
    net.run(3 * IDLE_SECONDS, step=0.1)
    relay.conditions = CUT
    up.send(b"late")
    net.run(0.7 * IDLE_SECONDS, step=0.1)
    relay.conditions = Conditions()
    net.until(lambda: net.messages(net.server), seconds=2.0, step=0.02)
    net.run(2.0, step=0.1)
    relay.conditions = CUT
    net.run(IDLE_SECONDS - 0.5, step=0.1)
    assert net.endings(client) == net.endings(net.server) == []
    net.run(2.0, step=0.1)
    assert net.endings(client) == net.endings(net.server) == [Ending.LOST]


def test_a_link_follows_a_player_whose_router_gives_them_a_new_port(net):
    relay = net.relay(Conditions(delay=0.02))
    client, up, down = net.join(relay.address)
    for turn in range(3):
        net.run(0.5)
        relay.rebind()
        up.send(b"still here")
        down.send(bytes([turn]))
        net.until(lambda: net.messages(client)[-1:] == [bytes([turn])], seconds=2.0)  # noqa: B023


@pytest.mark.parametrize("seed", range(3))
def test_the_last_message_arrives_before_the_close_and_the_closer_hears_no_more(net, seed):
    client, up, down = net.join(net.relay(Conditions(0.05, 0.01, 0.1), seed).address)
    down.send(bytes(5000))
    down.close()
    down.send(b"too late")
    up.send(b"unheard")
    net.until(lambda: net.endings(client))
    net.until(lambda: not net.server.due)
    assert (net.messages(client), net.endings(client)) == ([bytes(5000)], [Ending.CLOSED])
    assert len(net.events[net.server]) == 1


def test_closing_an_endpoint_tells_the_other_end_and_frees_the_port(net):
    client, _, down = net.join()
    down.send(b"goodbye")
    net.server.close()
    net.until(lambda: net.endings(client), seconds=1.0)
    assert (net.messages(client), net.endings(client)) == ([b"goodbye"], [Ending.CLOSED])
    QuicServer(IDENTITY, LOOPBACK, net.server.port).close()


def test_of_several_addresses_only_one_that_leads_to_the_right_server_is_kept(net):
    stranger = net.serve(Identity.generate())
    dead, slow, fast = net.relay(CUT), net.relay(Conditions(0.1)), net.relay(Conditions(0.02))
    _, up, _ = net.join(Address(LOOPBACK, stranger.port), dead.address, slow.address, fast.address, fast.address)
    up.send(b"secret")
    net.run(10.0, step=0.02)
    assert net.events[stranger] == [] and not stranger.due
    assert len(net.links(net.server)) == 1 and net.messages(net.server) == [b"secret"]
    assert up.round_trip < 0.1


def test_a_server_with_the_right_certificate_but_not_its_key_is_refused(net):
    impostor = Identity.generate()
    vars(impostor)["certificate"] = IDENTITY.certificate
    assert impostor.fingerprint == IDENTITY.fingerprint
    client = net.client(Address(LOOPBACK, net.serve(impostor).port))
    net.until(lambda: net.events[client])
    assert net.endings(client) == [Ending.WRONG_IDENTITY]


def test_a_failed_join_names_the_likeliest_cause(net, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    name, silent = Address("nowhere.invalid", 1), net.relay(CUT).address
    stranger = Address(LOOPBACK, net.serve(Identity.generate()).port)
    clients = [net.client(name), net.client(name, silent), net.client(name, silent, stranger)]
    net.run(10.0, step=0.05)
    assert [net.endings(client) for client in clients] == [
        [Ending.NO_SUCH_HOST],
        [Ending.NO_ANSWER],
        [Ending.WRONG_IDENTITY],
    ]
    monkeypatch.setattr(udp, "send", lambda *_: False)
    assert [event.ending for event in net.client().poll()] == [Ending.NO_ROUTE]


def test_a_slow_name_holds_nothing_up(net, monkeypatch):
    answer = Event()

    def look_up(host, port, **_):
        answer.wait(30.0)
        return [(socket.AF_INET, socket.SOCK_DGRAM, 0, "", (LOOPBACK, port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    name = Address("slow.invalid", net.server.port)
    net.join(name, net.address)
    by_name = net.client(name)
    net.run(0.1)
    assert net.events[by_name] == []
    answer.set()
    while not by_name.due:
        by_name.wait(0.01)
        by_name.poll()
    net.until(lambda: net.links(by_name))


def test_a_port_in_use_or_a_bad_address_is_refused_in_plain_words(net):
    for bind, port, problem in [
        (LOOPBACK, net.server.port, "is in use"),
        ("no such place", 0, "is not an IP address"),
        (LOOPBACK, 70_000, "is not a port"),
    ]:
        with pytest.raises(FileError, match=problem):
            QuicServer(IDENTITY, bind, port)


def test_a_server_on_every_address_falls_back_to_ipv4(monkeypatch):
    def only_ipv4(host, port):
        if ":" in host:
            raise OSError("no IPv6")
        return host

    monkeypatch.setattr(udp, "open_socket", only_ipv4)
    assert udp.listen("", 0) == "0.0.0.0"


def test_addresses_are_counted_by_household():
    assert udp.plain_host(("::ffff:192.0.2.7", 1, 0, 0)) == "192.0.2.7"
    assert household("2001:db8::1") == household("2001:db8::2") != household("2001:db8:0:1::1")


def test_a_packet_ends_a_wait_on_another_thread(net, monkeypatch):
    client, _, down = net.join()
    net.run(0.5)
    monkeypatch.setattr(endpoint, "MAX_WAIT", 60.0)
    monkeypatch.setattr(client, "clock", lambda: 0.0)  # so that no timer is near
    waiter = Thread(target=client.wait, args=(60.0,), daemon=True)
    waiter.start()
    waiter.join(0.02)
    assert waiter.is_alive()
    down.send(b"wake up")
    net.server.flush()
    waiter.join(30.0)
    assert not waiter.is_alive()
