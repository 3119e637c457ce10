"""All that a player's game knows of an online game, as one value that each message from the server replaces."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from game.online.protocol.content import built_in_tracks, entrant_of, track_digest, unpack_track
from game.online.protocol.messages import (
    MAX_OFFENCES,
    Chat,
    Deadline,
    GameSettings,
    Member,
    Notice,
    NoticeKind,
    ProtocolError,
    Results,
    Room,
    Round,
    Rules,
    Start,
    Status,
    Times,
    TrackContent,
    Withdrawn,
)
from game.race.config import MAX_LAPS
from game.race.laps import SECTORS
from models.formats.files import Source

KEPT_LINES = 100
_NOTHING: Mapping[int, Any] = MappingProxyType({})

News = (
    Member | GameSettings | Room | Round | TrackContent | Start | Deadline | Withdrawn | Results | Chat | Notice | Times
)


class ChatLine(NamedTuple):
    number: int  # It rises with each line.
    name: str  # of who said it, or of whom the notice is about
    text: str = ""
    notice: NoticeKind | None = None
    member: int | None = None  # who said it


class GameView(NamedTuple):
    me: int
    name: str  # the game's
    members: Mapping[int, Member] = _NOTHING
    settings: GameSettings = GameSettings(Rules(), ())
    room: Room = Room(())
    lines: tuple[ChatLine, ...] = ()
    lines_so_far: int = 0
    muted: frozenset[int] = frozenset()
    results: Results | None = None  # the latest
    # The rest is of the round under way.
    round: Round | None = None
    track: Source | None = None  # None while it is being fetched
    fetched: float = 0.0  # the share of its town that has come, while `track` is None
    start: int | None = None  # tick
    deadline: int | None = None  # tick
    withdrawn: frozenset[int] = frozenset()
    times: Mapping[int, Times] = _NOTHING  # all of each member's so far, in a race

    @property
    def everyone(self) -> list[tuple[Member, Status]]:
        return [(self.members[status.member], status) for status in self.room.statuses]

    @property
    def people(self) -> list[tuple[Member, Status]]:
        """Those who are connected."""
        return [each for each in self.everyone if not each[0].computer and each[1].presence != "dropped"]

    @property
    def my_status(self) -> Status:
        return next((status for status in self.room.statuses if status.member == self.me), Status(self.me))

    @property
    def round_is_over(self) -> bool:
        return bool(self.round and self.results and self.results.round == self.round.number)

    @property
    def drives(self) -> bool:
        """Whether this player has a car in the round. If not, they watch."""
        if not self.round or self.round.kind != "race":
            return True
        return self.me not in self.withdrawn and any(starter.member == self.me for starter in self.round.grid)

    def after(self, news: News) -> "GameView":
        """Raises ProtocolError."""
        match news:
            case Member():
                entrant_of(news.name, news.car)
                return self._replace(members={**self.members, news.id: news})
            case GameSettings():
                return self._replace(settings=news)
            case Room():
                return self._with_room(news)
            case Round():
                return self._in_round(news)
            case TrackContent():
                return self.with_track(unpack_track(news.track))
            case Chat():
                speaker = self._member(news.member)
                return self if speaker.id in self.muted else self._with_line(speaker.name, news.text, None, speaker.id)
            case Notice():
                return self._with_line(news.name, "", news.kind, None)
            case Results():
                return self._replace(results=news)
        if not self.round or news.round != self.round.number:
            return self
        match news:
            case Start():
                return self._replace(start=news.tick) if self.start is None else self
            case Deadline():
                return self._replace(deadline=news.tick)
            case Withdrawn():
                return self._replace(withdrawn=self.withdrawn | {news.member})
            case Times():
                return self._with_times(news)

    def with_muted(self, member: int, muted: bool) -> "GameView":
        """What they have already said goes too."""
        if not muted:
            return self._replace(muted=self.muted - {member})
        lines = tuple(line for line in self.lines if line.member != member)
        return self._replace(muted=self.muted | {member}, lines=lines)

    def _member(self, member: int) -> Member:
        if member not in self.members:
            raise ProtocolError("there is no such member")
        return self.members[member]

    def _with_room(self, room: Room) -> "GameView":
        """Those who have gone stay in `members`, since a grid or a result may still name them."""
        present = {self._member(status.member).id for status in room.statuses}
        if len(present) < len(room.statuses):
            raise ProtocolError("a member is listed twice")
        return self._replace(room=room, muted=self.muted & present)

    def _in_round(self, new: Round) -> "GameView":
        if self.round and new.number <= self.round.number:
            raise ProtocolError("the rounds are out of order")
        self._member(self.me)
        for starter in new.grid:
            entrant_of(self._member(starter.member).name, starter.car)
        same_track = self.round and self.round.track.digest == new.track.digest
        track = self.track if same_track else built_in_tracks().get(new.track.digest)
        return self._replace(round=new, track=track, start=None, deadline=None, withdrawn=frozenset(), times=_NOTHING)

    def with_track(self, source: Source) -> "GameView":
        """One that was fetched for an earlier round may come too late to be wanted."""
        wanted = self.round and track_digest(source) == self.round.track.digest
        return self._replace(track=source) if wanted and not self.track else self

    def _with_line(self, name: str, text: str, notice: NoticeKind | None, member: int | None) -> "GameView":
        line = ChatLine(self.lines_so_far, name, text, notice, member)
        return self._replace(lines=(*self.lines, line)[-KEPT_LINES:], lines_so_far=self.lines_so_far + 1)

    def _with_times(self, new: Times) -> "GameView":
        times = new.after(self.times.get(new.member))
        if len(times.splits) > SECTORS * MAX_LAPS or len(times.offences) > MAX_OFFENCES:
            raise ProtocolError("a car has too many times")
        if list(times.splits) != sorted(times.splits):
            raise ProtocolError("a car's times run backwards")
        return self._replace(times={**self.times, new.member: times})
