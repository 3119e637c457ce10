"""The messages, which arrive whole and in order. Decoding checks each one's types, sizes and ranges.

Each side first sends its `Greeting`. The player then sends `Join`, and gets `Welcome` or `Goodbye`. After `Welcome`
come the `Member`s, the `GameSettings`, the `Room`, the `Round`, and whatever has been said of that round so far.

Ticks count from the server's start, on the clock that everyone shares. Times are in ms.
"""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from game.drivers.skill import Level
from game.race.config import MAX_LAPS
from game.race.laps import SECTORS
from game.race.penalties import Offence
from game.saves import choices
from models.cars.setup import STOCK, Setup
from models.cars.spec import CARS, Livery
from models.formats.files import MAX_BYTES, Colour, Title, between
from models.towns.file import MAX_TOWN_BYTES

MAX_RACERS = 16  # cars in a race, with the computer's
MAX_PLAYERS = 64  # at once, watchers included
MAX_MEMBERS = 250  # with the computer's drivers, and players who have dropped and may come back
MAX_TRACKS = 40  # to vote on
MAX_ROUNDS = 99  # in a series
MAX_MINUTES = 60  # of a round of time attack
MAX_NAME_LENGTH = choices.MAX_NAME_LENGTH
MAX_CHAT_LENGTH = 160  # characters
MAX_CAR_FILE_LENGTH = 4000  # characters, as `shared_car_text` writes it
MAX_OFFENCES = 1000  # in one message
MAX_EVIDENCE_BYTES = 4000
MAX_PLAYER_MESSAGE_BYTES = 20_000  # but for a host's `AddTrack` and `TownPiece`
MAX_MESSAGE_BYTES = MAX_BYTES + 10_000  # The longest holds a track.
MAX_MILLISECONDS = 10**8
TOKEN_BYTES = 16
TOWN_PIECE_BYTES = 64_000
MAX_TOWN_DATA_BYTES = MAX_TOWN_BYTES * 3 // 4  # A town's file has its data in base64.

PRINTABLE = r"^[^\x00-\x1f\x7f-\x9f]*\Z"
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH, pattern=PRINTABLE)]
ChatText = Annotated[str, Meta(min_length=1, max_length=MAX_CHAT_LENGTH, pattern=PRINTABLE)]
MemberId = Annotated[int, between(0, MAX_MEMBERS - 1)]
TrackIndex = Annotated[int, between(0, MAX_TRACKS - 1)]
Count = Annotated[int, between(0, 10**9)]
Tick = Annotated[int, between(0, 2**40)]
Milliseconds = Annotated[int, between(0, MAX_MILLISECONDS)]
Laps = Annotated[int, between(1, MAX_LAPS)]
Sha256 = Annotated[bytes, Meta(min_length=32, max_length=32)]
Splits = Annotated[tuple[Milliseconds, ...], Meta(max_length=SECTORS * MAX_LAPS)]
Offences = Annotated[tuple[Offence, ...], Meta(max_length=MAX_OFFENCES)]
TownOffset = Annotated[int, between(0, MAX_TOWN_DATA_BYTES)]  # bytes
OnlineMode = Literal["race", "time-attack"]
Secret = Annotated[bytes, Meta(max_length=32)]
Token = Annotated[bytes, Meta(min_length=TOKEN_BYTES, max_length=TOKEN_BYTES)]

T = TypeVar("T")


class ProtocolError(ValueError):
    """The other side sent something that no game would."""


class MessagePart(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A value inside a message."""


class Message(MessagePart, frozen=True, tag=True):
    pass


class CarChoice(MessagePart, frozen=True):
    model: Annotated[str, Meta(max_length=20)] = CARS[0]  # one of CARS, or "" for a custom car
    paint: Colour = "#f2542d"
    livery: Livery = "factory"
    setup: Setup = STOCK
    file: Annotated[str, Meta(max_length=MAX_CAR_FILE_LENGTH)] = ""  # a custom car's

    def __post_init__(self) -> None:
        if self.model not in (("",) if self.file else CARS) or not self.setup.in_range:
            raise ValueError("there is no such car")


class Rules(MessagePart, frozen=True):
    mode: OnlineMode = "race"
    # None is the usual: the race mode's own number, or in time attack as many as the time allows.
    laps: Laps | None = None
    minutes: Annotated[int, between(1, MAX_MINUTES)] = 5  # of a round of time attack
    contact: bool = True  # in a race
    opponents: Annotated[int, between(0, MAX_RACERS - 1)] = 0  # computer rivals, as far as the grid has room
    difficulty: Level = "medium"
    series: Annotated[int, between(1, MAX_ROUNDS)] = 4  # rounds, after which the points start again
    custom_cars: bool = False


class TownOffer(MessagePart, frozen=True):
    """It stands for a town's data, which is the same whatever the route or the weather."""

    digest: Sha256
    size: Annotated[int, between(1, MAX_TOWN_DATA_BYTES)]  # bytes


class TrackOffer(MessagePart, frozen=True):
    title: Title
    digest: Sha256  # of its PackedTrack's content, with its town's data
    town: TownOffer | None = None


class PackedTrack(MessagePart, frozen=True):
    kind: Literal["toml", "csv", "playground", "town"]
    text: Annotated[bytes, Meta(max_length=MAX_BYTES)]  # compressed; of a town's file, only the heading
    town: TownOffer | None = None

    def __post_init__(self) -> None:
        if (self.kind == "town") != bool(self.town):
            raise ValueError("a town has data apart, and no other track does")


# From a player.


class Join(Message, frozen=True):
    name: Name
    secret: Secret  # the invite's, or the host's own; empty for an open game
    # The same whenever this player joins this server, and of no use with any other. With `name`, it is who they are.
    token: Token
    car: CarChoice


class ChooseCar(Message, frozen=True):
    """It takes effect at once in the lobby and in time attack, and from the next round for someone in a race."""

    car: CarChoice


class SetReady(Message, frozen=True):
    ready: bool


class VoteForTrack(Message, frozen=True):
    track: TrackIndex


class VoteToRemove(Message, frozen=True):
    member: MemberId
    in_favour: bool


class Say(Message, frozen=True):
    text: ChatText


class FetchTrack(Message, frozen=True):
    """Only the round's own track can be fetched, and once in each round."""

    digest: Sha256
    town_held: TownOffset = 0  # of its town, if it has one. The rest follows the `TrackContent`.


class BeginRun(Message, frozen=True):
    """The player has built the round, and put their car on the grid. `Times` and `Evidence` now belong to this run.

    A race has one run, which waits for the `Start`. In the lobby and in time attack, every restart is a new one.
    """

    round: Count
    start: Tick  # of the green light, from which times count. A race ignores it.
    car: CarChoice  # as the server last gave it for this player


class Evidence(Message, frozen=True):
    """The next moments of the run, for the lap checks."""

    round: Count
    data: Annotated[bytes, Meta(max_length=MAX_EVIDENCE_BYTES)]


class Retire(Message, frozen=True):
    """From this race. The player then watches."""

    round: Count


# From the host alone.


class SetRules(Message, frozen=True):
    """They hold from the next round."""

    rules: Rules


class AddTrack(Message, frozen=True):
    """To the vote, with the host's own vote on it. If the list is full, the oldest without a vote makes room.

    A town's pieces come first, unless the lobby is in that town. If it is not, the lobby moves there.
    """

    title: Title
    track: PackedTrack


class Remove(Message, frozen=True):
    member: MemberId


class MoveOn(Message, frozen=True):
    """From the lobby, start without waiting for anyone. In a round, take the results as things stand."""

    round: Count


# From either.


class TownPiece(Message, frozen=True):
    """From the server, or from the host."""

    town: TownOffer
    offset: TownOffset
    data: Annotated[bytes, Meta(min_length=1, max_length=TOWN_PIECE_BYTES)]


class Times(Message, frozen=True):
    """A car's splits and offences since its last `Times`. In a race, the server passes each on to everyone else."""

    round: Count
    member: MemberId
    splits: Splits
    offences: Offences

    def after(self, earlier: "Times | None") -> "Times":
        """With the same car's earlier ones before them."""
        if not earlier:
            return self
        return Times(self.round, self.member, earlier.splits + self.splits, earlier.offences + self.offences)


# From the server.


class Welcome(Message, frozen=True):
    member: MemberId
    game: Title  # its name
    tick: Tick  # now


GoodbyeReason = Literal[
    "full", "wrong secret", "removed", "voted out", "joined again", "flooding", "malformed", "too slow", "stopped",
    "last round",
]  # fmt: skip


class Goodbye(Message, frozen=True):
    reason: GoodbyeReason


class Member(Message, frozen=True):
    """Someone new, or with a new car. It comes before any other message that has their `id`."""

    id: MemberId
    name: Name  # No two are alike.
    car: CarChoice  # a built-in one in place of a custom one that the rules do not allow
    computer: bool = False


class GameSettings(Message, frozen=True):
    rules: Rules
    tracks: Annotated[tuple[Title, ...], Meta(min_length=1, max_length=MAX_TRACKS)]  # to vote on


class Status(MessagePart, frozen=True):
    member: MemberId
    # Someone who has dropped stays in the list for as long as they have points or a lap to come back to.
    presence: Literal["waiting", "loading", "driving", "watching", "dropped"] = "waiting"
    host: bool = False
    ready: bool = False
    vote: TrackIndex | None = None
    ping: Milliseconds = 0
    points: Count = 0  # in this series
    best_lap: Milliseconds = 0  # in this round of time attack, once it has been checked; 0 for none
    votes_to_remove: Count = 0


class Room(Message, frozen=True):
    """Sent when it changes, at most a few times a second. A member who is not in it has gone for good."""

    statuses: Annotated[tuple[Status, ...], Meta(max_length=MAX_MEMBERS)]
    rounds_done: Count = 0  # in this series
    starts: Tick | None = None  # when the lobby will end, once enough people are ready
    players_wanted: Count = 0  # more, before the server starts a round


class Starter(MessagePart, frozen=True):
    member: MemberId
    car: CarChoice


class Round(Message, frozen=True):
    """Where everyone now drives. The lobby comes before the first round, after each, and on moving to a town."""

    number: Count  # It rises with each of these messages, the lobby's too.
    kind: Literal["lobby", "race", "time-attack"]
    track: TrackOffer
    laps: Laps | None = None
    contact: bool = True
    grid: Annotated[tuple[Starter, ...], Meta(max_length=MAX_RACERS)] = ()  # of a race, from the front

    def __post_init__(self) -> None:
        starters = {starter.member for starter in self.grid}
        if len(starters) != len(self.grid) or (self.kind == "race") != bool(self.grid):
            raise ValueError("a race has a grid, with nobody on it twice")


class TrackContent(Message, frozen=True):
    track: PackedTrack


class Start(Message, frozen=True):
    """A race's green light, once its starters have loaded. It leaves time for the whole countdown."""

    round: Count
    tick: Tick


class Deadline(Message, frozen=True):
    """When the round will end: in time attack from the outset, and in a race once someone has finished."""

    round: Count
    tick: Tick


class Withdrawn(Message, frozen=True):
    """That car is out of the race, since its driver has retired, dropped or never loaded."""

    round: Count
    member: MemberId


Outcome = Literal["finished", "estimated", "no finish", "dropped", "refused"]


class Result(MessagePart, frozen=True):
    member: MemberId
    name: Name
    outcome: Outcome
    time: Milliseconds | None  # of the race with its penalty, or of the best lap in time attack
    best_lap: Milliseconds  # 0 for none
    penalty: Count  # s
    points: Count  # for this round
    total: Count  # in the series


class Results(Message, frozen=True):
    """In finishing order. The lobby's `Round` follows after a few seconds, or else a `Goodbye`."""

    round: Count
    results: Annotated[tuple[Result, ...], Meta(max_length=MAX_MEMBERS)]
    rounds_done: Count
    series: Count  # It is over when that many rounds are done.
    is_last: bool = False  # The server stops after these.


class Chat(Message, frozen=True):
    member: MemberId
    text: ChatText


NoticeKind = Literal[
    "joined", "rejoined", "left", "dropped", "removed", "voted out", "vote to remove", "lap refused", "fastest lap",
    "custom car refused", "track refused", "chat too fast",
]  # fmt: skip


class Notice(Message, frozen=True):
    """Something to tell the player, which their own game puts into words."""

    kind: NoticeKind
    name: Name  # of whom it is about


FromPlayer = (
    Join | ChooseCar | SetReady | VoteForTrack | VoteToRemove | Say | FetchTrack | BeginRun | Evidence | Retire
    | SetRules | AddTrack | Remove | MoveOn | TownPiece | Times
)  # fmt: skip
FromServer = (
    Welcome | Goodbye | Member | GameSettings | Room | Round | TrackContent | Start | Deadline | Withdrawn
    | Results | Chat | Notice | TownPiece | Times
)  # fmt: skip

encode = msgspec.msgpack.encode
_from_player: "msgspec.msgpack.Decoder[FromPlayer]" = msgspec.msgpack.Decoder(FromPlayer)
_from_server: "msgspec.msgpack.Decoder[FromServer]" = msgspec.msgpack.Decoder(FromServer)
_DECODING_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def decode(decoder: "msgspec.msgpack.Decoder[T]", data: bytes) -> T:
    """Raises ProtocolError."""
    try:
        return decoder.decode(data)
    except _DECODING_ERRORS as error:
        raise ProtocolError(str(error)) from None


def decode_from_player(data: bytes) -> FromPlayer:
    """Raises ProtocolError."""
    return decode(_from_player, data)


def decode_from_server(data: bytes) -> FromServer:
    """Raises ProtocolError."""
    return decode(_from_server, data)
