"""Reading and writing one JSON file, whose content has a schema and a format number.

A file's name that is not UTF-8 comes to Python with lone surrogates in it. The standard `json` module keeps those, as
escapes, and msgspec refuses them.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Generic, Self, TypeVar

import msgspec

from models.formats.files import FileError, read_source, within_limit

from .lenient import Json, LenientReader, as_json, patched
from .storage import write_atomically

MAX_BYTES = 20_000_000
MAX_NAMES_IN_NOTICE = 5


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    """The content of a file. Raise `format` when it changes meaning, so that older games leave it alone."""

    format: int = 1

    @classmethod
    def upgraded(cls, raw: Json, version: int) -> Json:
        """Converts the JSON of that earlier `version` of the format to this format."""
        return raw

    @classmethod
    def defaults(cls) -> Json:
        """The `defaults` to give to `LenientReader.read`."""
        return {}

    def merged(self, later: Self) -> Self:
        """Combines this with `later`, a stand-in that started empty while this file could not be read.

        Merging the same stand-in twice must give the same result as merging it once.
        """
        raise NotImplementedError


T = TypeVar("T", bound=Versioned)


@dataclass(frozen=True)
class JsonFile(Generic[T]):
    path: Path
    value: T
    raw: Json = field(default_factory=dict)  # the whole content, understood or not
    notices: list[str] = field(default_factory=list)  # for the player, about what was not understood

    @classmethod
    def read(cls, path: Path, schema: type[T]) -> Self:
        """Raises OSError if the file cannot be opened, and FileError if its content cannot be used."""
        try:
            text = read_source(path, MAX_BYTES).text
            raw = msgspec.convert(json.loads(text, parse_float=_finite, parse_constant=_finite), dict)
        except FileError as error:
            if isinstance(error.__cause__, OSError):
                raise error.__cause__ from None
            raise
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            raise FileError(f"{path} is damaged ({error})") from error
        stated = [raw.pop(key) for key in list(raw) if key.lower() == "format"]
        version = max((number for number in stated if isinstance(number, int)), default=1)
        current = schema().format
        if version > current:
            raise FileError(f"{path} is from a newer version of Tandem")
        try:
            if version < current:
                raw = schema.upgraded(raw, version)
            return cls._of(path, {"format": current} | raw, schema)
        except UnicodeEncodeError as error:  # a lone surrogate in a value that is not a file's name
            raise FileError(f"{path} is damaged ({error.reason})") from error

    @classmethod
    def _of(cls, path: Path, raw: Json, schema: type[T]) -> Self:
        # Nearly every file is as the game wrote it, and is read far faster in one go.
        with suppress(msgspec.ValidationError):
            value = msgspec.convert(raw, schema)
            if as_json(value) == raw and not schema.defaults():
                return cls(path, value, raw)
        reader = LenientReader()
        value = reader.read(raw, schema, schema.defaults())
        notices = []
        if reader.bad:
            notices.append(f"{path}: {_first_few(reader.bad, '; ')}. Defaults are used instead, and the rest is kept.")
        if reader.unknown:
            notices.append(f"{path}: not known, but kept: {_first_few(reader.unknown, ', ')}.")
        return cls(path, value, raw, notices)

    def write(self, path: Path, value: T) -> None:
        """Writes `value` to `path`, keeping whatever in this file was not understood. Raises OSError or FileError."""
        raw = patched(self.raw, as_json(self.value), as_json(value))
        content = f"{json.dumps(raw, ensure_ascii=False, indent=2)}\n".encode(errors="backslashreplace")
        write_atomically(path, within_limit(content, MAX_BYTES))


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError("a number is out of range")
    return number


def _first_few(names: list[str], separator: str) -> str:
    more = len(names) - MAX_NAMES_IN_NOTICE
    listed = separator.join(names[:MAX_NAMES_IN_NOTICE])
    return f"{listed}{separator}and {more} more" if more > 0 else listed
