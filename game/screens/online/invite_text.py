"""An invite as a player pastes or types it."""

import re
from dataclasses import replace

from game.online.network.invite import MAX_ADDRESSES, Address, Invite
from models.formats.files import FileError

MAX_TYPED_LENGTH = 1000  # characters
# A host whose router does not answer forwards the port by hand, and sends their public address after the invite.
_IPV4_AT_THE_END = re.compile(r"\s([0-9]{1,3}(?:\.[0-9]{1,3}){3}(?::[0-9]+)?)[\s.]*\Z")


def read_invite(text: str) -> Invite:
    """An IPv4 address at the end of the text is tried as well as the invite's own. Raises FileError."""
    invite = Invite.parse(text)
    if given := _IPV4_AT_THE_END.search(text):
        address = Address.parse(given[1], invite.addresses[0].port)
        others = [other for other in invite.addresses if other != address]
        return replace(invite, addresses=(address, *others[: MAX_ADDRESSES - 1]))
    return invite


def problem_with(text: str) -> str:
    """A sentence, or "" if the text holds an invite."""
    try:
        read_invite(text)
    except FileError as error:
        reason = str(error)
        return f"{reason[0].upper()}{reason[1:]}."
    return ""


def problem_with_pasted(text: str) -> str:
    return problem_with(text) if text else "There is no text on the clipboard. Copy the invite first."
