"""Why an online game ended, or could not be joined, in words for the player."""

from typing import NamedTuple

from game.online.network.link import Ending
from game.online.protocol.greeting import OWN_GREETING, Greeting
from game.online.protocol.messages import GoodbyeReason


class Parting(NamedTuple):
    text: str
    failed: bool = True  # False when the game ran its course, or its host ended it
    can_rejoin: bool = False  # It is worth trying the same invite again.


LEFT = Parting("You left the game.", failed=False, can_rejoin=True)
NONSENSE = Parting("The server sent something that Tandem does not understand, so the game has ended.")
NOT_WELCOMED = Parting("The server answered, but never let you in. Try again.", can_rejoin=True)
TOO_SLOW = Parting("This computer fell too far behind the race. You can join again.", can_rejoin=True)
OWN_FAULT = Parting("A fault in Tandem has ended the connection. The log says more.", can_rejoin=True)
_LOST = Parting(
    "The connection was lost: your network is down, or the host's game has closed. If you join again, you keep your "
    "points.",
    can_rejoin=True,
)

GOODBYES: dict[GoodbyeReason, Parting] = {
    "full": Parting("The game is full.", can_rejoin=True),
    "wrong secret": Parting("This game needs an invite, and yours is not its latest. Ask the host to send it again."),
    "removed": Parting("The host removed you from the game."),
    "voted out": Parting("The other players voted to remove you from the game."),
    "joined again": Parting("You have joined this game from another window."),
    "flooding": Parting("The server dropped you, as your game sent too much at once.", can_rejoin=True),
    "malformed": Parting("The server dropped you, as it did not understand your game.", can_rejoin=True),
    "too slow": Parting("The server dropped you, as your connection could not keep up.", can_rejoin=True),
    "stopped": Parting("The host has ended the game.", failed=False),
    "last round": Parting("That was the last round.", failed=False),
}
LINK_ENDINGS: dict[Ending, Parting] = {
    Ending.CLOSED: _LOST,
    Ending.LOST: _LOST,
    Ending.BROKE_LIMITS: NONSENSE,
    Ending.NO_SUCH_HOST: Parting(
        "The server's name could not be looked up. Check your internet connection, and the address.", can_rejoin=True
    ),
    Ending.NO_ROUTE: Parting("This computer has no network that leads to the host. Are you online?", can_rejoin=True),
    Ending.NO_ANSWER: Parting(
        "Nobody answered. The game may have ended, or the host's firewall or router is keeping you out. The host's "
        "lobby says what to do about that.",
        can_rejoin=True,
    ),
    Ending.WRONG_IDENTITY: Parting("Another game is at that address now, so the invite is old. Ask for a new one."),
}
ONLY_ON_THE_HOSTS_NETWORK = Parting(
    "Nobody answered. This invite works only on the host's own network. If you are on it, the game has ended or a "
    "firewall is in the way. If not, the host must let in friends from the internet, and send a new invite.",
    can_rejoin=True,
)


def other_version(server: Greeting) -> Parting:
    versions = f"The server has Tandem {server.release_text}, and you have {OWN_GREETING.release_text}."
    if server > OWN_GREETING:
        return Parting(f"{versions} Update your game to join.")
    return Parting(f"{versions} The host must update before you can join.")


def unusable_track(problem: object) -> Parting:
    return Parting(f"The server's track cannot be driven: {problem}")
