"""What the online menus keep from one day to the next: the host's choices, and the game to rejoin."""

import time
from typing import Self

import msgspec
from msgspec.structs import asdict, replace

from game.online.hosting.reach import Access
from game.online.network.invite import Invite
from game.online.protocol.messages import Rules
from game.saves.document import Document
from game.saves.json_file import JsonFile, Versioned
from game.saves.storage import Storage, write_atomically
from models.formats.files import FileError

REJOIN_SECONDS = 12 * 3600  # after joining a game, for which it is offered again


class HostChoices(Versioned, frozen=True, kw_only=True):
    access: Access = "invite"
    internet: bool = True
    # `Rules` is stored by the names of its fields, since its own encoding is a list that changes with the protocol.
    rules: dict[str, str | int | bool | None] = {}  # noqa: RUF012 (msgspec copies it)

    @property
    def chosen_rules(self) -> Rules:
        """The usual ones, if the file has been edited into something that is not allowed."""
        try:
            return msgspec.convert([self.rules.get(name, usual) for name, usual in asdict(Rules()).items()], Rules)
        except msgspec.ValidationError:
            return Rules()

    def merged(self, later: Self) -> Self:
        return later


class HostChoicesFile(Document[HostChoices]):
    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, storage.config / "hosting.json", HostChoices)

    def set(self, **changes: object) -> None:
        if replace(self.value, **changes) != self.value:
            self.change(lambda choices: replace(choices, **changes))

    def set_rules(self, rules: Rules) -> None:
        self.set(rules=asdict(rules))


class LastGame(Versioned, frozen=True, kw_only=True):
    invite: str = ""
    title: str = ""
    player: str = ""  # the name that the player had there, under which their points are kept
    joined: float = 0.0  # s since 1970


class LastGameFile:
    """Only its owner can read it, since an invite holds a secret. It is of no value once the game is over."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._path = storage.data / "last-game.json"
        self._game: LastGame | None
        try:
            self._game = JsonFile.read(self._path, LastGame).value
            Invite.parse(self._game.invite)
        except (OSError, FileError):
            self._game = None

    @property
    def game(self) -> LastGame | None:
        return self._game if self._game and time.time() < self._game.joined + REJOIN_SECONDS else None

    def remember(self, invite: Invite, title: str, player: str) -> None:
        self._game = LastGame(invite=invite.text, title=title, player=player, joined=time.time())
        self._storage.in_background(self._path.name, self._save)

    def forget(self, invite: Invite) -> None:
        """Unless the last game was another one."""
        if self._game and self._game.invite == invite.text:
            self._game = None
            self._storage.in_background(self._path.name, self._save)

    def _save(self) -> None:
        if game := self._game:
            write_atomically(self._path, msgspec.json.encode(game), private=True)
        else:
            self._path.unlink(missing_ok=True)
