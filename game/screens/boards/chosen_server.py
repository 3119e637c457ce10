"""The server whose leaderboards the player has chosen."""

from contextlib import suppress

import msgspec

from game.online.network.invite import Invite
from game.saves.json_file import JsonFile, Versioned
from game.saves.storage import Storage, write_atomically
from models.formats.files import FileError, one_line


class ChosenServer(Versioned, frozen=True, kw_only=True):
    invite: str = ""
    title: str = ""


class ChosenServerFile:
    """Only its owner can read it, since an invite holds a secret. One that cannot be read counts as no choice."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._path = storage.data / "board-server.json"
        self.invite: Invite | None = None
        self.title = ""
        with suppress(OSError, FileError):
            saved = JsonFile.read(self._path, ChosenServer).value
            self.invite, self.title = Invite.parse(saved.invite), one_line(saved.title)

    def choose(self, invite: Invite | None, title: str = "") -> None:
        if (invite, title) != (self.invite, self.title):
            self.invite, self.title = invite, title
            self._storage.in_background(self._path.name, self._save)

    def _save(self) -> None:
        if invite := self.invite:
            saved = ChosenServer(invite=invite.text, title=self.title)
            write_atomically(self._path, msgspec.json.encode(saved), private=True)
        else:
            self._path.unlink(missing_ok=True)
