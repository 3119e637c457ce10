"""The process behind a `HostedGame`."""

import logging
import os
import sys
from contextlib import suppress
from threading import Thread

import msgspec

from game.online.network.addresses import loopback_for, usual_bind
from game.online.network.identity import Identity
from game.online.network.invite import ANY_PORT, DEFAULT_PORT, Address, Invite, new_secret
from game.online.network.quic import QuicServer
from game.online.server.options import ServerOptions
from models.formats.files import MAX_TITLE_LENGTH, FileError, one_line

from .hosted_game import HostReport, HostRequest, encode_line
from .loop import StopRequest, on_stop_signals, serve
from .publisher import Invitation
from .reach import Publicity
from .tracks import load_rotation


def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    stop = StopRequest()
    if line := sys.stdin.readline():
        Thread(target=_stop_when_orphaned, args=(stop,), daemon=True).start()
        with on_stop_signals(stop.make):
            try:
                _host(msgspec.json.decode(line, type=HostRequest), stop)
            except FileError as error:
                _report(HostReport(failure=f"The game cannot be hosted: {error}."))


def _stop_when_orphaned(stop: StopRequest) -> None:
    """The system closes the pipe however the game ends, even if it is killed."""
    with suppress(OSError):
        os.read(sys.stdin.fileno(), 1)  # Python cannot exit while a thread is inside a read of `sys.stdin` itself.
    stop.make()


def _host(request: HostRequest, stop: StopRequest) -> None:
    """Raises FileError."""
    publicity = Publicity(usual_bind(), request.access, request.internet, ask_router=request.internet)
    # Each game has a new identity and new secrets, so an invite is good for one sitting.
    identity = Identity.generate()
    options = ServerOptions(
        one_line(request.name, MAX_TITLE_LENGTH) or "Tandem",
        request.rules,
        load_rotation(request.tracks),
        secret=new_secret(),
        host_secret=new_secret(),
        open=request.access == "anyone",
    )
    endpoint = _listen(identity, publicity.bind)
    own_address = Address(loopback_for(publicity.bind), endpoint.port)
    own_invite = Invite((own_address,), identity.fingerprint, options.host_secret)

    def on_invitation(invitation: Invitation) -> None:
        _report(HostReport(own_invite, invitation.invite, invitation.reach))

    serve(endpoint, identity.fingerprint, options, publicity, stop, on_invitation, on_results=lambda results: None)


def _listen(identity: Identity, bind: str) -> QuicServer:
    """On the usual port if it is free, since that is the one that a player forwards. Raises FileError."""
    try:
        return QuicServer(identity, bind, DEFAULT_PORT)
    except FileError:
        return QuicServer(identity, bind, ANY_PORT)


def _report(report: HostReport) -> None:
    with suppress(OSError):  # The game has ended, and so this process is about to.
        print(encode_line(report), flush=True)


if __name__ == "__main__":
    main()
