"""A client on the real network, with a thread that keeps it up to date whatever the rest of the game is doing."""

import hmac
import logging
import os
import threading
import time
from ipaddress import ip_address
from pathlib import Path

from game.online.network.identity import Identity
from game.online.network.invite import Invite
from game.online.network.link import Ending
from game.online.network.quic import QuicClient
from game.online.protocol.datagrams import STATE_RATE
from game.online.protocol.messages import MAX_NAME_LENGTH, TOKEN_BYTES, CarChoice, Join
from models.formats.files import FileError, one_line

from . import endings
from .client import Client

KEY_FILE = "player-key.toml"
DEFAULT_NAME = "Driver"
LONGEST_WAIT = 0.5 / STATE_RATE  # s

log = logging.getLogger("tandem.online")


class Connection:
    """It begins to join at once, and never blocks until `close`. Always `close` it."""

    def __init__(self, invite: Invite, name: str, car: CarChoice, data_folder: Path) -> None:
        token = player_token(data_folder / KEY_FILE, invite.fingerprint)
        join = Join(one_line(name, MAX_NAME_LENGTH) or DEFAULT_NAME, invite.secret, token, car)
        is_local = all(_is_private(address.host) for address in invite.addresses)
        no_answer = endings.ONLY_ON_THE_HOSTS_NETWORK if is_local else endings.LINK_ENDINGS[Ending.NO_ANSWER]
        self.invite = invite
        self._endpoint = QuicClient(invite.addresses, invite.fingerprint)
        self.client = Client(self._endpoint, time.perf_counter, join, no_answer)
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="network", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Safe to repeat."""
        if not self._closing:
            self._closing = True
            self._thread.join()
            self.client.close()

    def _run(self) -> None:
        try:
            while not self._closing:
                self.client.update()
                self._endpoint.wait(LONGEST_WAIT)
        except Exception:  # Nothing waits on this thread, so the game would otherwise hang with no reason given.
            log.exception("The network thread failed.")
            self.client.end(endings.OWN_FAULT)


def unique_name() -> str:
    """For a player who gave none. A server takes two with one name and one key for the same person."""
    return f"{DEFAULT_NAME} {os.getpid()}"


def player_token(key_file: Path, server: bytes) -> bytes:
    """With a key that cannot be read, it is good for one sitting."""
    try:
        key = Identity.load_or_create(key_file)
    except FileError as error:
        log.warning("%s. Your points will not be kept if you have to join again.", error)
        key = Identity.generate()
    return token_for(key, server)


def token_for(key: Identity, server: bytes) -> bytes:
    """By this a server knows a player who comes back. No server can work out their token for another."""
    return hmac.digest(key.seed, server, "sha256")[:TOKEN_BYTES]


def _is_private(host: str) -> bool:
    try:
        return ip_address(host).is_private
    except ValueError:  # It is a name.
        return False
