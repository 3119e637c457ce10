"""Who can reach a server: the addresses for its invite, and the same in plain words."""

from typing import Literal, NamedTuple

from game.online.network.addresses import OwnAddresses, is_loopback, loopback_for
from game.online.network.invite import Address
from game.online.network.router import RouterOutcome, RouterStatus

MAX_LOCAL_ADDRESSES = 2  # in an invite, which each address makes longer

# Who may join without being sent the invite: nobody, people on the same network, or anyone who finds the server.
Access = Literal["invite", "network", "anyone"]
JOINERS: dict[Access, str] = {
    "invite": "Whoever has the invite",
    "network": "Anyone on your network, and whoever has the invite,",
    "anyone": "Anyone who can reach this computer",
}

NEARBY = "Only people on your network can join"
ELSEWHERE = "let a friend host, or use a rented server"
FIREWALL = "If your firewall asks, allow Tandem."


class Publicity(NamedTuple):
    """How widely a server makes itself known."""

    bind: str
    access: Access = "invite"
    internet: bool = False  # whether the invite has public addresses
    ask_router: bool = False
    public_address: Address | None = None  # from someone who knows better than the machine does


class Reach(NamedTuple):
    addresses: tuple[Address, ...]
    words: str


def find_reach(publicity: Publicity, port: int, own: OwnAddresses, router: RouterStatus) -> Reach:
    local = [Address(str(ip), port) for ip in own.local[:MAX_LOCAL_ADDRESSES]]
    if given := publicity.public_address:
        return Reach(
            (given, *local), f"Players can join at {given}, if that leads to UDP port {port} on this computer."
        )
    public = [Address(str(ip), port) for ip in own.public if publicity.internet]
    if router.outside:
        # Even if the router refused, this is right once the player has forwarded the port.
        public.insert(0, Address(str(router.outside), router.port or port))
    if not local and not public:
        return Reach((Address(loopback_for(publicity.bind), port),), _why_alone(publicity, own))
    if not publicity.internet:
        return Reach(tuple(local), f"{NEARBY}. {FIREWALL}")
    return Reach((*local, *public), _internet_words(port, own, router))


def _why_alone(publicity: Publicity, own: OwnAddresses) -> str:
    if is_loopback(publicity.bind):
        return f"Only this computer can join, since the game is hosted on {publicity.bind}."
    if own.public:
        return "Only this computer can join, since it is on no home network. Host for friends anywhere instead."
    return "Only this computer can join, since it is on no network. Connect it to one, and host again."


def _internet_words(port: int, own: OwnAddresses, router: RouterStatus) -> str:
    if own.has_public_ipv4:
        return f"Friends anywhere can join, if the firewall lets UDP port {port} in."
    forward = f"forward UDP port {port} to {own.home}"
    nearby = "Only people on your network, and perhaps friends with IPv6, can join" if own.public else NEARBY
    match router.outcome:
        case RouterOutcome.ASKING:
            return "People on your network can join. Asking your router to let others in..."
        case RouterOutcome.OPENED:
            return f"Friends anywhere can join: your router has opened a port. {FIREWALL}"
        case RouterOutcome.REFUSED:
            return f"{nearby}: your router would not open a port. In its settings, {forward}. Or {ELSEWHERE}."
        case RouterOutcome.NO_ANSWER if router.outside:
            return f"Your router has stopped answering. If friends cannot join, {forward} in its settings."
        case RouterOutcome.NO_ANSWER:
            return (
                f"{nearby}: your router did not answer. In its settings, turn on UPnP, or {forward} and send your "
                f"public address after the invite. Or {ELSEWHERE}."
            )
        case RouterOutcome.OFFLINE:
            return f"{nearby}: your router says that it is not connected to the internet."
        case RouterOutcome.BEHIND_ROUTER:
            return f"{nearby}: your router is behind another one, which the game cannot ask. Instead, {ELSEWHERE}."
        case RouterOutcome.BEHIND_PROVIDER:
            return f"{nearby}: your provider shares one address between its customers. Instead, {ELSEWHERE}."
        case RouterOutcome.NOT_ASKED if own.home:
            return f"{nearby}. For others, {forward} and give --public-address, or try --ask-router."
    return f"{nearby}: this computer has no router to ask. Instead, {ELSEWHERE}."
