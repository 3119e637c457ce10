"""Finds a place by its name, through Nominatim.

Its terms allow one request a second and ask that answers be cached. Both hold across copies of the game, since they
share one file.
"""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from game.saves.storage import write_atomically
from models.formats.files import FileError, between, one_line
from models.towns.map import Progress
from models.towns.sources.limits import centre_text, check_square, parse_centre

from ..orders import Place
from .client import ServiceError, Terms, TryAgainError, fetch, in_words

TERMS = Terms("search", silence=15.0, total=20.0, max_bytes=1_000_000, pauses=())
INTERVAL_SECONDS = 1.0  # from one answer to the next request
BUSY_PAUSE_SECONDS = 10.0  # after a busy answer that names no time
MAX_PAUSE_SECONDS = 3600.0  # that are remembered; a longer pause would be a clock's mistake
KEPT_SECONDS = 30 * 24 * 3600.0
MAX_KEPT_SEARCHES = 100
MAX_MATCHES = 8
MAX_TEXT_LENGTH = 200  # characters
MEMORY_FILE = "place-searches.json"
POSITION = "position"  # the kind of a place that was typed as numbers


class Match(Struct):
    """As the `jsonv2` format has it."""

    lat: Annotated[float, between(-90, 90)]
    lon: Annotated[float, between(-180, 180)]
    display_name: str
    name: str | None = None
    type: str = ""
    addresstype: str = ""
    address: dict[str, str] = {}


class Memory(Struct):
    not_before: float = 0.0  # s since 1970, before which no request may be sent
    answers: dict[str, tuple[float, list[Place]]] = {}


def search(text: str, address: str, cache: Path, progress: Progress) -> list[Place]:
    """A latitude and a longitude need no request. Raises FileError."""
    text = one_line(text, MAX_TEXT_LENGTH)
    is_postcode = text.replace(" ", "").isdigit()  # such as Sweden's 114 55
    if (centre := parse_centre(text)) and not is_postcode:
        check_square(centre, None)
        return [Place(centre_text(centre), "Latitude and longitude", POSITION, *centre)]
    if not text:
        return []
    path = cache / MEMORY_FILE
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=TERMS.total + INTERVAL_SECONDS):
            return _search(text, address, path, progress)
    except Timeout as error:
        raise ServiceError("Another copy of the game is searching. Try again in a moment.") from error
    except OSError as error:
        raise FileError(f"Searches cannot be kept in {cache}, as the service asks: {error.strerror}.") from error


def _search(text: str, address: str, path: Path, progress: Progress) -> list[Place]:
    memory, key = _remembered(path), f"{address} {text.casefold()}"
    if key in memory.answers:
        return memory.answers[key][1]
    pause = memory.not_before - time.time()
    if 2 * INTERVAL_SECONDS < pause <= MAX_PAUSE_SECONDS:
        raise ServiceError(f"The search service is busy. Try again {in_words(pause)}.")
    time.sleep(min(max(pause, 0.0), 2 * INTERVAL_SECONDS))
    # This process may be killed once its request has gone, so a pause that allows for connecting is noted first.
    _remember(path, memory, 2 * INTERVAL_SECONDS)
    query = {"q": text, "format": "jsonv2", "addressdetails": "1", "limit": str(MAX_MATCHES), "accept-language": "en"}
    try:
        places = _places(asyncio.run(fetch(TERMS, address, lambda *_: progress("Searching", 0.5), query)))
    except TryAgainError as error:
        _remember(path, memory, min(max(error.pause or BUSY_PAUSE_SECONDS, INTERVAL_SECONDS), MAX_PAUSE_SECONDS))
        raise
    memory.answers[key] = time.time(), places
    _remember(path, memory, INTERVAL_SECONDS)
    return places


def _places(answer: bytes) -> list[Place]:
    try:
        matches = msgspec.json.decode(answer, type=list[Match], strict=False)
    except (ValueError, RecursionError) as error:
        raise ServiceError(
            "The search service's answer is not a list of places. Check its address in Options."
        ) from error
    places: dict[tuple[str, str, str], Place] = {}
    for match in matches[:MAX_MATCHES]:
        parts = [one_line(part, MAX_TEXT_LENGTH) for part in match.display_name.split(",")]
        # A house has no name, and its number is the first part of its address.
        named = 1 if match.name or parts[0] != match.address.get("house_number") else 2
        name = one_line(match.name or " ".join(parts[:named]), MAX_TEXT_LENGTH)
        description = one_line(", ".join(parts[named:]), MAX_TEXT_LENGTH)
        kind = one_line((match.addresstype or match.type).replace("_", " "), MAX_TEXT_LENGTH)
        place = Place(name, description, kind, match.lat, match.lon, match.address.get("country_code", ""))
        places.setdefault((name, description, kind), place)  # a long street is found once for each of its pieces
    return list(places.values())


def _remembered(path: Path) -> Memory:
    memory = Memory()
    with suppress(OSError, ValueError, RecursionError):
        memory = msgspec.json.decode(path.read_bytes(), type=Memory)
    fresh = [(key, answer) for key, answer in memory.answers.items() if abs(time.time() - answer[0]) < KEPT_SECONDS]
    return Memory(memory.not_before, dict(fresh[-MAX_KEPT_SEARCHES:]))


def _remember(path: Path, memory: Memory, pause: float) -> None:
    memory.not_before = time.time() + pause
    write_atomically(path, msgspec.json.encode(memory), private=True)
