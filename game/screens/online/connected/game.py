"""The online game as its screens share it: what the server has said, and what the player asks of it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from game.online.client.client import Client
from game.online.client.view import GameView
from game.online.hosting.hosted_game import HostedGame
from game.online.network.invite import Invite
from game.online.protocol.content import pack_track
from game.online.protocol.messages import (
    AddTrack,
    CarChoice,
    ChooseCar,
    MoveOn,
    Round,
    SetReady,
    VoteForTrack,
    VoteToRemove,
)
from game.online.protocol.towns import town_pieces
from game.saves.profile import Profile
from game.shell import clipboard
from game.shell.screen import Ui
from models.formats.files import Source
from models.towns.parts import town_parts

from . import words

T = TypeVar("T")
INVITE_FILE = "invite.txt"
SILENT_SECONDS = 1.0  # without a datagram, after which the player is told
PRESENCE_SECONDS = 5.0
# A choice is sent once it has stood for this long, so that stepping through a list sends no flood.
READY_DELAY = 0.1  # s
VOTE_DELAY = 0.3  # s
CAR_DELAY = 0.6  # s
ANSWER_SECONDS = 1.5  # for which a choice that has been sent is shown in place of what the server says


class Request(Generic[T]):
    """A choice that shows at once, without waiting for the server to agree."""

    def __init__(self, send: Callable[[T], None], delay: float) -> None:
        self._send = send
        self._delay = delay
        self._value: T | None = None
        self._age = 0.0  # s

    def make(self, value: T) -> None:
        self._value = value
        self._age = 0.0

    def or_else(self, confirmed: T) -> T:
        return confirmed if self._value is None else self._value

    def update(self, dt: float) -> None:
        if self._value is None:
            return
        if self._age < self._delay <= self._age + dt:
            self._send(self._value)
        self._age += dt
        if self._age > self._delay + ANSWER_SECONDS:
            self._value = None


class OnlineGame:
    def __init__(self, ui: Ui, profile: Profile, client: Client, invite: Invite, hosted: HostedGame | None) -> None:
        """The player must be in already, by that `invite`."""
        assert client.view
        self.ui = ui
        self.profile = profile
        self.client = client
        self.hosted = hosted
        self.view: GameView = client.view
        """It stays the same throughout a frame."""
        self.voted_against: set[int] = set()
        self._own_invite = invite
        self._pointer = ui.window.pointer
        self._quiet_for = 0.0  # s since the server was told that the player is there
        self._ready = Request[bool](lambda ready: client.send(SetReady(ready)), READY_DELAY)
        self._vote = Request[int | None](self._send_vote, VOTE_DELAY)
        self._car = Request[CarChoice](lambda car: client.send(ChooseCar(car)), CAR_DELAY)

    def update(self, dt: float) -> None:
        self.view = self.client.view or self.view
        for request in (self._ready, self._vote, self._car):
            request.update(dt)
        self._show_presence(dt)
        if self.voted_against:
            self.voted_against &= {member.id for member, _ in self.view.people}

    def _show_presence(self, dt: float) -> None:
        """A race leaves out those who seem to be away, and the server cannot see that someone is busy in a menu."""
        devices, pointer = self.ui.devices, self.ui.window.pointer
        is_active = devices.moves or devices.keyboard.pressed or pointer != self._pointer
        self._pointer = pointer
        self._quiet_for += dt
        if is_active and self.in_lobby and self._quiet_for > PRESENCE_SECONDS:
            self._quiet_for = 0.0
            self.client.send(SetReady(self.is_ready))

    @property
    def round(self) -> Round:
        assert self.view.round
        return self.view.round

    @property
    def in_lobby(self) -> bool:
        return self.round.kind == "lobby"

    @property
    def is_roaming(self) -> bool:
        """Whether this is a lobby in a town."""
        return self.in_lobby and bool(self.round.track.town)

    @property
    def is_host(self) -> bool:
        return bool(self.hosted) or self.view.my_status.host

    @property
    def is_silent(self) -> bool:
        return self.client.local_time() > self.client.last_heard + SILENT_SECONDS

    @property
    def lobby_wait(self) -> str:
        starts = self.view.room.starts
        return words.lobby_wait(self.view, self.is_ready, None if starts is None else self.client.seconds_until(starts))

    @property
    def is_ready(self) -> bool:
        return self._ready.or_else(self.view.my_status.ready)

    def toggle_ready(self) -> None:
        self._ready.make(not self.is_ready)

    @property
    def vote(self) -> int | None:
        vote = self._vote.or_else(self.view.my_status.vote)
        return vote if vote is not None and vote < len(self.view.settings.tracks) else None

    def vote_for(self, track: int) -> None:
        self._vote.make(track)

    def _send_vote(self, track: int | None) -> None:
        if track is not None:
            self.client.send(VoteForTrack(track))

    def choose_car(self, car: CarChoice) -> None:
        if car != self._car.or_else(self.view.members[self.view.me].car):
            self._car.make(car)

    def toggle_vote_to_remove(self, member: int) -> None:
        self.voted_against ^= {member}
        self.client.send(VoteToRemove(member, member in self.voted_against))

    def add_track(self, title: str, source: Source) -> None:
        """For the host. They must have been asked first if it is a real town. Raises FileError."""
        packed = pack_track(source)
        if packed.town and packed.town != self.round.track.town:
            for piece in town_pieces(packed.town, town_parts(source).data):
                self.client.send(piece)
        self.client.send(AddTrack(title, packed))

    def move_on(self) -> None:
        self.client.send(MoveOn(self.round.number))

    @property
    def invite(self) -> Invite | None:
        """To give to a friend. A host's own would make the friend a host too."""
        if self.hosted:
            return self.hosted.invite
        return None if self.is_host else self._own_invite

    def copy_invite(self) -> None:
        if invite := self.invite:
            self.ui.notify(clipboard.copy_or_save(invite.text, "The invite", self.profile.storage.data / INVITE_FILE))
