"""A track as a share code holds it: exactly, and in columns, which compress to half the size of its text."""

from itertools import accumulate, pairwise
from typing import Annotated, Any

import msgspec
from msgspec.structs import fields, replace

from models.formats.files import MAX_BYTES, FileError, Source, Table, between, within_limit

from .schema import FORMAT, MAX_ITEMS, MAX_POINTS, TrackFile, non_default_settings, shared_track_text

MAX_DECIMALS = 6
MAX_COLUMNS = 32
SOURCE_NAME = "the code's track"

Value = str | float | int | bool | None


class Differences(msgspec.Struct, array_like=True, tag=0):
    """A column of decimal numbers, each as its difference from the one before, in units of its last decimal place."""

    decimals: Annotated[int, between(0, MAX_DECIMALS)]
    steps: Annotated[list[int], msgspec.Meta(max_length=MAX_POINTS)]

    def values(self) -> list[float]:
        return [units / 10**self.decimals for units in accumulate(self.steps)]


class Plain(msgspec.Struct, array_like=True, tag=1):
    items: Annotated[list[Value], msgspec.Meta(max_length=MAX_POINTS)]

    def values(self) -> list[Value]:
        return self.items


Columns = Annotated[dict[str, Differences | Plain], msgspec.Meta(max_length=MAX_COLUMNS)]


class PackedTable(msgspec.Struct, array_like=True):
    settings: Annotated[dict[str, Value], msgspec.Meta(max_length=MAX_COLUMNS)]
    lists: Annotated[dict[str, Columns], msgspec.Meta(max_length=MAX_COLUMNS)]

    def unpacked(self) -> dict[str, Any]:
        return self.settings | {name: _rows(columns, MAX_ITEMS.get(name, 0)) for name, columns in self.lists.items()}


class PackedTrack(PackedTable):
    original: PackedTable | None = None

    @property
    def title(self) -> str:
        return str(self.settings.get("name"))

    def source(self) -> Source:
        """As an ordinary track file, with a file's limits. Raises FileError."""
        if isinstance(version := self.settings.get("format"), int) and version > FORMAT:
            raise FileError(f"{SOURCE_NAME} is of format {version}, which needs a newer version of Tandem")
        try:
            original = {"original": self.original.unpacked()} if self.original else {}
            text = shared_track_text(msgspec.convert(self.unpacked() | original, TrackFile))
            within_limit(text.encode(), MAX_BYTES)
        except ValueError as error:
            raise not_understood(error) from error
        return Source(SOURCE_NAME, text)


def pack_track(file: TrackFile) -> PackedTrack:
    """Without its description, as in a replay."""
    table = _packed({"format": file.format} | non_default_settings(replace(file, description="", original=None)))
    original = _packed(non_default_settings(file.original)) if file.original else None
    return PackedTrack(table.settings, table.lists, original)


def not_understood(error: Exception) -> FileError:
    return FileError(f"the code was not made by Tandem, or is over its limits ({str(error)[:100]!a})")


def _packed(settings: dict[str, Any]) -> PackedTable:
    lists = {name: _columns(settings.pop(name)) for name in MAX_ITEMS if settings.get(name)}
    return PackedTable({name: _shortest(value) for name, value in settings.items()}, lists)


def _columns(rows: tuple[Table, ...]) -> dict[str, Differences | Plain]:
    columns = {}
    for field in fields(rows[0]):
        values = [getattr(row, field.name) for row in rows]
        # Comparing as text tells -0.0 from 0.0, as the digest of a track at format 1 does.
        if set(map(repr, values)) != {repr(field.default)}:
            columns[field.name] = _column(values)
    return columns


def _column(values: list[Any]) -> Differences | Plain:
    if all(isinstance(value, float) for value in values):
        for decimals in range(MAX_DECIMALS + 1):
            units = [round(value * 10**decimals) for value in values]
            column = Differences(decimals, [after - before for before, after in pairwise([0, *units])])
            if column.values() == values and "-0.0" not in map(repr, values):
                return column
    return Plain(list(map(_shortest, values)))


def _shortest(value: Value) -> Value:
    """A whole number takes one to three bytes, and any other nine."""
    return int(value) if isinstance(value, float) and repr(value) == repr(float(int(value))) else value


def _rows(columns: dict[str, Differences | Plain], limit: int) -> list[dict[str, Value]]:
    """Raises ValueError. The limit is checked early, since a short code could ask for millions of values."""
    values = [column.values() for column in columns.values()]
    if any(len(column) > limit for column in values):
        raise ValueError("a list is too long")
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
