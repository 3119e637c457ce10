"""Tracks and cars as they travel. No name that is received is ever used as a path."""

import hashlib
import zlib
from dataclasses import replace
from functools import cache, lru_cache

from game.race.entrant import Entrant
from models.cars.spec import CARS, Car, load_car, parse_car, shared_car_text
from models.catalogue import ARENAS, ROADS, find_track
from models.formats.files import MAX_BYTES, FileError, Source
from models.towns.file import is_town
from models.towns.parts import TownParts, town_parts
from models.tracks.reading import TABLE_SUFFIXES

from .messages import MAX_CAR_FILE_LENGTH, CarChoice, PackedTrack, ProtocolError
from .towns import town_offer

LOBBY_TRACK = "playground"


def pack_track(source: Source) -> PackedTrack:
    """Raises FileError for a challenge, or a damaged town."""
    if is_town(source):
        heading, data = town_parts(source)
        return PackedTrack("town", zlib.compress(heading.encode()), town_offer(data))
    text = zlib.compress(source.text.encode())
    if source.name == "playground":
        return PackedTrack("playground", text)
    if source.name in ARENAS:
        raise FileError(f"{source.name} has no road to race on")
    return PackedTrack("csv" if source.name.lower().endswith(TABLE_SUFFIXES) else "toml", text)


def unpack_track(packed: PackedTrack, town: bytes = b"") -> Source:
    """`town` is the data of its town, if it has one. Raises ProtocolError."""
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(packed.text, MAX_BYTES + 1).decode()
    except (zlib.error, UnicodeDecodeError):
        raise ProtocolError("the track is damaged") from None
    if not unpacker.eof:
        raise ProtocolError("the track is too long")
    if packed.town:
        return TownParts(text, town).source("Online track")
    return Source(packed.kind if packed.kind in ARENAS else f"Online track.{packed.kind}", text)


def track_digest(source: Source) -> bytes:
    """The same before a track is packed and after it is unpacked, but for a town, whose heading is written afresh."""
    arena = source.name if source.name in ARENAS else ""
    return hashlib.sha256(f"{arena}\n{source.text}".encode()).digest()


@cache
def built_in_tracks() -> dict[bytes, Source]:
    """By their digests. These need not be fetched."""
    return {track_digest(source): source for source in map(find_track, (*ROADS, LOBBY_TRACK))}


def car_choice(entrant: Entrant) -> CarChoice:
    """Raises FileError for a custom car whose file is too long to send."""
    car = entrant.car
    model = next((name for name in CARS if _car(name, "").source.text == car.source.text), "")
    file = "" if model else shared_car_text(car.source)
    if len(file) > MAX_CAR_FILE_LENGTH:
        raise FileError(f"{car.name} has too many figures to send")
    return CarChoice(model, entrant.paint, car.livery, entrant.setup, file)


def built_in_like(car: Car) -> Car | None:
    """The built-in car that drives just as this one does, whatever their looks."""
    return next((each for each in (_car(name, "") for name in CARS) if each.digest == car.digest), None)


def entrant_of(name: str, choice: CarChoice, grid_slot: int = 0) -> Entrant:
    """Raises ProtocolError if it is a custom car that the game would not load."""
    try:
        car = replace(_car(choice.model, choice.file), livery=choice.livery)
    except FileError as error:
        raise ProtocolError(str(error)) from None
    return Entrant(name, car, choice.paint, grid_slot, setup=choice.setup)


@lru_cache(maxsize=128)
def _car(model: str, file: str) -> Car:
    return parse_car(Source("Online car.toml", file)) if file else load_car(model)
