"""What a share code holds: a track, and perhaps a time to beat on it, with or without its ghost."""

from typing import Annotated, NamedTuple

import msgspec

from game.replay.contents import PHYSICS_VERSION
from game.replay.pacemaker import pacemaker
from game.replay.playback import Ghost
from models.cars.spec import CARS, MAX_CAR_BYTES, Car, built_in_name, load_car, parse_car, shared_car_text
from models.catalogue import ARENAS
from models.code_contents import CodeContents, contents_of
from models.formats.codes import write_code
from models.formats.files import MAX_TITLE_LENGTH, FileError, Source, one_line
from models.towns.codes import town_code
from models.towns.file import is_town
from models.tracks.packing import not_understood, pack_track
from models.tracks.reading import parse_track
from models.tracks.track import Track

from .ghost_path import GhostPath, Milliseconds, path_of

UNSIGNED = "A friend"


class TimeToBeat(msgspec.Struct, frozen=True, array_like=True):
    """The sender's word for it. Nothing in a code proves that the time was driven."""

    signature: Annotated[str, msgspec.Meta(max_length=MAX_TITLE_LENGTH)]  # It may be empty.
    car_text: Annotated[str, msgspec.Meta(max_length=MAX_CAR_BYTES)]  # a built-in car's name, or else its file
    milliseconds: Milliseconds  # with any penalty
    physics: int = PHYSICS_VERSION
    path: GhostPath | None = None

    @property
    def driver(self) -> str:
        return one_line(self.signature) or UNSIGNED

    @property
    def seconds(self) -> float:
        return self.milliseconds / 1000

    def car(self) -> Car:
        """Raises FileError."""
        return load_car(self.car_text) if self.car_text in CARS else parse_car(Source("the code's car", self.car_text))

    def ghost(self, track: Track, car: Car) -> Ghost | None:
        """The sender's own lap or, without one, the computer's at that pace. None if the computer cannot get round."""
        if self.path:
            return self.path.ghost(track, car, self.physics)
        try:
            return pacemaker(track, car, self.seconds)
        except FileError:
            return None


class NeedsAFileError(FileError):
    """The track is a town that no code can hold."""


class SharedTrack(NamedTuple):
    source: Source
    time: TimeToBeat | None = None

    def code(self) -> str:
        """Raises FileError."""
        if self.source.name in ARENAS:
            raise FileError(f"{self.source.name} is an arena, which everyone has, so it has no code")
        time = msgspec.Raw(msgspec.msgpack.encode(self.time))
        if not is_town(self.source):
            contents = CodeContents(pack_track(parse_track(self.source)[0]), time)
        elif town := town_code(self.source):
            contents = CodeContents(None, time, town)
        else:
            raise NeedsAFileError("that town is too large for a code")
        return write_code(msgspec.msgpack.encode(contents))


def read_shared(code: str) -> SharedTrack:
    """Raises FileError."""
    contents = contents_of(code)
    return SharedTrack(contents.track.source(), time_in(contents))


def time_in(contents: CodeContents) -> TimeToBeat | None:
    """Raises FileError."""
    try:
        time: TimeToBeat | None = msgspec.msgpack.decode(contents.time_to_beat, type=TimeToBeat | None)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise not_understood(error) from error
    return time


def signature_for(ghost: Ghost, own_name: str) -> str:
    """A lap that the computer drove goes out under the computer's name."""
    return ghost.entrant.name if ghost.entrant.skill else own_name


def time_of_record(signature: str, car: Car, milliseconds: int) -> TimeToBeat:
    return TimeToBeat(
        one_line(signature, MAX_TITLE_LENGTH), built_in_name(car) or shared_car_text(car.source), milliseconds
    )


def time_of_lap(signature: str, ghost: Ghost) -> TimeToBeat:
    """Raises FileError for a lap that did not count."""
    if ghost.flaw:
        raise FileError(f"the lap has a {ghost.flaw} in it, so it sets no time to beat")
    time = time_of_record(signature, ghost.entrant.car, round(1000 * (ghost.lap_time + ghost.penalty)))
    return msgspec.structs.replace(time, physics=ghost.physics, path=path_of(ghost))
