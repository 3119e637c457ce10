"""A dedicated server's identity and secret, kept so that its invite still works after a restart.

An invite names a port, so they are kept by port, and servers that share a machine have nothing in common.
A server that takes any free port keeps nothing.
"""

from pathlib import Path
from typing import Annotated

from msgspec import Meta

from game.online.network.identity import MAX_FILE_BYTES, Identity
from game.online.network.invite import ANY_PORT, MAX_SECRET_BYTES, SECRET_BYTES, new_secret
from game.saves.storage import data_folder, write_atomically
from models.formats.files import FileError, Table, parse_toml, read_source

FORMAT = 1


class _SecretFile(Table, frozen=True, kw_only=True):
    format: int
    secret: Annotated[str, Meta(pattern=rf"^([0-9a-f]{{2}}){{{SECRET_BYTES},{MAX_SECRET_BYTES}}}\Z")]


def kept_identity(port: int) -> Identity:
    """Raises FileError."""
    return Identity.generate() if port == ANY_PORT else Identity.load_or_create(_folder(port) / "identity.toml")


def kept_secret(port: int, renew: bool) -> bytes:
    """Call it only once the port is ours, or `renew` could replace a running server's. Raises FileError."""
    if port == ANY_PORT:
        return new_secret()
    path = _folder(port) / "secret.toml"
    try:
        if renew or not path.exists():
            text = f'# Keep this file private.\nformat = {FORMAT}\nsecret = "{new_secret().hex()}"\n'
            write_atomically(path, text.encode(), private=True)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    try:
        return bytes.fromhex(parse_toml(read_source(path, MAX_FILE_BYTES), _SecretFile, FORMAT).secret)
    except FileError as error:
        raise FileError(f"{error} (--new-invite replaces this file)") from error


def boards_file(port: int) -> Path | None:
    """A player's token depends on the server's identity, so the boards are kept beside that, or not at all."""
    return None if port == ANY_PORT else _folder(port) / "boards.sqlite"


def _folder(port: int) -> Path:
    return data_folder() / "servers" / str(port)
