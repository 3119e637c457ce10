"""What is announced and what is believed, with no sockets. `test_home_network.py` adds the network."""

from dataclasses import replace
from ipaddress import ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st
from zeroconf import DNSCache, DNSPointer, ServiceInfo

from game.online.network import discovery
from game.online.network.addresses import OwnAddresses
from game.online.network.discovery import (
    MAX_CACHED_RECORDS,
    MAX_GAMES,
    SERVICE,
    LocalGame,
    LocalGames,
    announcement,
    discovery_addresses,
    forget_a_flood,
    games_heard,
    read_announcement,
)
from game.online.network.invite import Address, Invite
from game.online.protocol.greeting import OWN_GREETING

INVITE = Invite((Address("192.168.1.20", 24816),), bytes(range(16)), b"password")
FIELDS = announcement("Zoë's game", 3, INVITE).decoded_properties


def heard(hosts=("192.168.1.20",), port=24816, **changes):
    fields = {key: value for key, value in (FIELDS | changes).items() if value is not None}
    text = ServiceInfo(SERVICE, f"a.{SERVICE}", properties=fields).text
    return read_announcement(ServiceInfo(SERVICE, f"a.{SERVICE}", port, properties=text, parsed_addresses=list(hosts)))


def test_a_game_is_read_back_as_it_was_announced():
    assert heard() == LocalGame("Zoë's game", 3, INVITE, needs_invite=False, can_play=True)


def test_a_game_with_no_secret_in_its_announcement_needs_an_invite():
    assert read_announcement(announcement("Mine", 0, replace(INVITE, secret=b""))).needs_invite


def test_another_version_is_listed_but_cannot_be_played():
    assert not heard(version=OWN_GREETING._replace(protocol=999).pack().hex()).can_play


def test_only_local_addresses_are_believed():
    elsewhere = ["203.0.113.7", "127.0.0.1", "0.0.0.0", "224.0.0.251", "255.255.255.255", "2001:db8::1", "::1"]
    assert heard(elsewhere) is None
    assert heard([*elsewhere, "10.1.2.3"]).invite.addresses == (Address("10.1.2.3", 24816),)
    assert len(heard([f"10.0.0.{last}" for last in range(200)]).invite.addresses) == 4


def test_a_name_is_one_short_line_of_text():
    assert heard(name="\x01red\x01\x1b[2J\n\u202e" + "w" * 200).name == "red[2J " + "w" * 33


@pytest.mark.parametrize(
    "change",
    [
        {"name": "\n"},
        {"name": None},
        {"players": "65"},
        {"players": "-1"},
        {"version": "00"},
        {"id": "abcd"},
        {"secret": "ab" * 33},
        {"port": 0},
        {f"extra{index}": "x" * 200 for index in range(5)},
    ],
)
def test_an_unsound_announcement_is_left_out(change):
    assert heard(**change) is None


@given(st.dictionaries(st.sampled_from(sorted(FIELDS)), st.none() | st.binary(max_size=40)))
def test_whatever_is_listed_is_fit_to_show_and_to_join(changes):
    if game := heard(**changes):
        assert game.name.isprintable()
        assert Invite.parse(game.invite.text) == game.invite


def test_a_flood_is_cut_to_the_latest_and_a_bad_label_is_passed_over():
    labels = [*map(str, range(1000)), "x" * 100]
    pointers = [DNSPointer(SERVICE, 12, 1, 100, f"{label}.{SERVICE}", 1.0 + age) for age, label in enumerate(labels)]

    def load(info):
        sound = announcement(info.get_name(), 1, INVITE)
        info.text, info.port, info.addresses = sound.text, sound.port, sound.addresses
        return True

    assert [game.name for game in games_heard(pointers, load)] == labels[-MAX_GAMES:-1]


@pytest.mark.parametrize(("count", "left"), [(MAX_CACHED_RECORDS, MAX_CACHED_RECORDS), (MAX_CACHED_RECORDS + 1, 0)])
def test_a_flood_is_forgotten(count, left):
    cache = DNSCache()
    cache.async_add_records([DNSPointer(SERVICE, 12, 1, 4500, f"{label}.{SERVICE}") for label in range(count)])
    forget_a_flood(cache)
    assert len(cache.entries_with_name(SERVICE)) == left


def test_a_machine_on_the_open_internet_takes_no_part():
    local = (ip_address("10.0.0.5"), ip_address("100.64.0.5"))
    assert discovery_addresses(OwnAddresses(local, (ip_address("2001:db8::5"),))) == ["10.0.0.5"]
    assert discovery_addresses(OwnAddresses(local, (ip_address("203.0.113.5"),))) == []


def test_nothing_is_looked_for_on_loopback(monkeypatch):
    started = []
    monkeypatch.setattr(discovery, "AsyncZeroconf", started.append)
    games = LocalGames()
    games._job.join(20)
    games.close()
    assert (games.games, started) == ([], [])
