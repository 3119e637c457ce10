"""Games on the same network, by multicast DNS. Anyone there can announce anything, so nothing heard is trusted."""

import asyncio
import heapq
from collections.abc import Callable, Iterable
from ipaddress import ip_address
from itertools import islice
from typing import NamedTuple

from zeroconf import (  # type: ignore[attr-defined]
    BadTypeInNameException,
    DNSCache,
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    ServiceInfo,
    Zeroconf,
)
from zeroconf.asyncio import AsyncZeroconf

from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import MAX_PLAYERS
from models.formats.files import MAX_TITLE_LENGTH, FileError, one_line

from .addresses import OwnAddresses, is_local, own_addresses, usual_bind
from .async_job import AsyncJob
from .invite import FINGERPRINT_BYTES, MAX_ADDRESSES, MAX_SECRET_BYTES, Address, Invite

SERVICE = "_tandem._udp.local."
MAX_GAMES = 32  # in the list
MAX_TEXT_BYTES = 1000  # of an announcement's fields together
MAX_CACHED_RECORDS = 4000  # from every device on the network. A game has about five.
# A game repeats itself unasked, so it is listed even if its firewall keeps questions out.
REPEAT_SECONDS = 5.0
LIFETIME_SECONDS = 16  # of an announcement, after which a game that was killed leaves the list
REFRESH_SECONDS = 0.25  # of the list, and of the count of players

# DNS's own numbers.
_QUERY = 0
_POINTER_TYPE = 12
_INTERNET_CLASS = 1


class LocalGame(NamedTuple):
    name: str
    players: int
    invite: Invite  # with no secret, if the game needs an invite
    needs_invite: bool
    can_play: bool  # False if it is a version that this one cannot play with
    is_newer: bool = False  # than this version


def announcement(name: str, players: int, invite: Invite) -> ServiceInfo:
    """It carries the invite's secret, if it has one. Its addresses must be IP addresses, all with the same port."""
    fields = {"name": name, "players": players, "version": OWN_GREETING.pack().hex(), "id": invite.fingerprint.hex()}
    if invite.secret:
        fields["secret"] = invite.secret.hex()
    # Two games may have the same name, and the computer's own name is nobody's business.
    label = f"tandem-{invite.fingerprint.hex()}"
    return ServiceInfo(
        SERVICE,
        f"{label}.{SERVICE}",
        port=invite.addresses[0].port,
        properties=fields,
        server=f"{label}.local.",
        host_ttl=LIFETIME_SECONDS,
        other_ttl=LIFETIME_SECONDS,
        parsed_addresses=[address.host for address in invite.addresses],
    )


def read_announcement(info: ServiceInfo) -> LocalGame | None:
    """None unless it is sound. Only local addresses are kept, so that it cannot send players out to the internet."""
    if len(info.text) > MAX_TEXT_BYTES or not info.port:
        return None
    fields = {key: value or "" for key, value in info.decoded_properties.items()}
    try:
        name = one_line(fields["name"], MAX_TITLE_LENGTH)
        players = int(fields["players"])
        greeting = Greeting.unpack(bytes.fromhex(fields["version"]))
        fingerprint = bytes.fromhex(fields["id"])
        secret = bytes.fromhex(fields.get("secret", ""))
    except (KeyError, ValueError):
        return None
    hosts = islice((host for host in info.parsed_addresses() if is_local(ip_address(host))), MAX_ADDRESSES)
    addresses = tuple(Address(host, info.port) for host in sorted(hosts))
    in_range = 0 <= players <= MAX_PLAYERS and len(fingerprint) == FINGERPRINT_BYTES and len(secret) <= MAX_SECRET_BYTES
    if not (name and addresses and in_range):
        return None
    invite = Invite(addresses, fingerprint, secret)
    can_play = OWN_GREETING.can_play_with(greeting)
    return LocalGame(name, players, invite, not secret, can_play, is_newer=greeting > OWN_GREETING)


def discovery_addresses(own: OwnAddresses) -> list[str]:
    """Where to announce and to listen. Multicast DNS answers whoever asks, so not on a machine that anyone can ask."""
    if own.has_public_ipv4:
        return []
    return [str(ip) for ip in own.local if ip.version == 4 and is_local(ip)]


def forget_a_flood(cache: DNSCache) -> None:
    """Real games soon repeat themselves. Once the library's cache is full, it drops their short-lived records first."""
    records = [record for name in cache.names() for record in cache.entries_with_name(name)]
    if len(records) > MAX_CACHED_RECORDS:
        cache.async_remove_records(records)


async def announce(name: str, count_players: Callable[[], int], invite: Invite) -> None:
    """On each of the invite's addresses, until it is cancelled."""
    clock = asyncio.get_running_loop().time
    async with AsyncZeroconf([address.host for address in invite.addresses]) as dns:
        await dns.zeroconf.async_wait_for_start()
        while True:
            players, due = count_players(), clock() + REPEAT_SECONDS
            await (await dns.async_update_service(announcement(name, players, invite)))
            while count_players() == players and clock() < due:
                forget_a_flood(dns.zeroconf.cache)
                await asyncio.sleep(REFRESH_SECONDS)


def games_heard(pointers: Iterable[DNSPointer], load: Callable[[ServiceInfo], bool]) -> list[LocalGame]:
    """In order of name. The most lately heard are kept, since a pointer stays in the cache long after its game."""
    games = []
    for pointer in heapq.nlargest(MAX_GAMES, pointers, key=lambda pointer: pointer.created):
        try:
            info = ServiceInfo(SERVICE, pointer.alias)
        except BadTypeInNameException:
            continue
        if load(info) and (game := read_announcement(info)):
            games.append(game)
    return sorted(games, key=lambda game: (game.name.casefold(), game.invite.fingerprint))


class LocalGames:
    """Keeps `games` up to date, from another thread, until it is closed. Nothing here blocks."""

    def __init__(self) -> None:
        self.games: list[LocalGame] = []
        self._job = AsyncJob("Looking for games", self._browse())

    def close(self) -> None:
        self._job.cancel()

    async def _browse(self) -> None:
        try:
            interfaces = discovery_addresses(own_addresses(usual_bind()))
        except FileError:  # Hosting reports it.
            return
        if not interfaces:
            return
        # The library's browser would remember every game that it was ever told of, so its cache is read instead.
        async with AsyncZeroconf(interfaces) as dns:
            await dns.zeroconf.async_wait_for_start()
            query = DNSOutgoing(_QUERY)
            query.add_question(DNSQuestion(SERVICE, _POINTER_TYPE, _INTERNET_CLASS))
            dns.zeroconf.async_send(query)
            while True:
                self._refresh(dns.zeroconf)
                await asyncio.sleep(REFRESH_SECONDS)

    def _refresh(self, zeroconf: Zeroconf) -> None:
        forget_a_flood(zeroconf.cache)
        pointers = (record for record in zeroconf.cache.entries_with_name(SERVICE) if isinstance(record, DNSPointer))
        self.games = games_heard(pointers, lambda info: info.load_from_cache(zeroconf))
