"""Reads a table of numbers as people and spreadsheets save it."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.geometry.mesh import Array

from .files import FileError, Source, not_utf_8, read_bytes
from .table_cells import cells_of, is_units, key_of
from .table_header import MAX_HEAD_CHARACTERS, find_header, lines_of
from .table_rows import MAX_UNIT_LINES, MAX_UNUSUAL_TEXT, RowReader

__all__ = ["column_names", "first_row", "key_of", "read_table", "read_table_file", "units_of"]

MAX_LINES = 6_000_000  # bounds the memory, and is more than 24 hours at 60 rows a second
# A chunk is small enough that no step of reading it holds the GIL for long, which would freeze the window.
CHUNK_SIZE = 200_000  # characters or bytes
CHUNK_MEMORY = 16_000_000  # bytes; more than the arrays made for one chunk take
MAX_NAME_LENGTH = 30  # characters of a column's name that are shown

Text = TypeVar("Text", str, bytes)


def read_table(
    source: Source, columns: Sequence[str], past_units: bool = False, gaps: bool = False
) -> tuple[Array, Array]:
    """The named columns as (rows, columns), and each row's line number. Raises FileError.

    The header may follow a title, start with '#', and list its columns in any order or case. With
    `past_units`, rows of words right under it are passed over. With `gaps`, a cell that is empty
    or holds a word such as "null" gives NaN.
    """
    return _read(source.name, lambda: _slices(source.text), columns, past_units, gaps)


def read_table_file(path: Path, limit: int, columns: Sequence[str]) -> tuple[Array, Array]:
    """As `read_table`, but never holds the whole text, which one emoji would make four times the file's size."""
    content = read_bytes(path, limit)
    try:
        return _read(str(path), lambda: codecs.iterdecode(_slices(content), "utf-8-sig"), columns)
    except UnicodeDecodeError as error:
        raise not_utf_8(str(path)) from error


def column_names(source: Source, columns: Sequence[str]) -> list[str]:
    """The names in the header that has those `columns`, as they are written. Empty if there is no such header."""
    lines = lines_of(source.text)
    try:
        header = find_header(source.name, lines, columns)
    except FileError:
        return []
    cells = cells_of(source.name, lines[header.row - 1].lstrip("# "), header.separator)
    names = (cell.partition("#")[0].strip()[:MAX_NAME_LENGTH] for cell in cells[: len(header.names)])
    return ["".join(filter(str.isprintable, name)) for name in names]


def units_of(source: Source, columns: Sequence[str]) -> list[set[str]]:
    """For each column, the words in the rows between its name and its numbers."""
    lines = lines_of(source.text)
    start, separator, names, places = find_header(source.name, lines, columns)
    rows = [
        cells_of(source.name, line, separator) + [""] * len(names) for line in lines[start : start + MAX_UNIT_LINES]
    ]
    return [{key_of(cells[place]) for cells in rows if is_units(cells, places)} for place in places]


def first_row(source: Source, columns: Sequence[str]) -> dict[str, str]:
    """The text of the line under the header that has those `columns`, by the key of each column's name."""
    lines = lines_of(source.text)
    start, separator, names, _ = find_header(source.name, lines, columns)
    line = next(filter(str.strip, lines[start:]), "")
    return dict(zip(names, cells_of(source.name, line, separator), strict=False))


def _read(
    name: str, pieces: Callable[[], Iterable[str]], columns: Sequence[str], past_units: bool = False, gaps: bool = False
) -> tuple[Array, Array]:
    """Each call of `pieces` gives the text from its start."""
    lines = sum(chunk.count("\n") for chunk in _whole_lines(name, pieces()))
    if lines > MAX_LINES:
        raise FileError(f"{name}: has {lines:,} lines; the limit is {MAX_LINES:,}")
    header = find_header(name, lines_of(_head(pieces())), columns)
    if twice := [column for column in columns if header.names.count(key_of(column)) > 1]:
        raise FileError(f"{name}: row {header.row}: two columns are called {twice[0]}")
    table = np.empty((lines, len(columns)))
    line_numbers = np.empty(lines, np.int32)
    rows = 0
    # Linux's allocator keeps freed memory in proportion to the largest block that it has seen freed. Without this one,
    # it gives each chunk's memory back to the system and asks for it again, which adds a quarter to the time.
    np.empty(CHUNK_MEMORY, np.uint8)
    reader = RowReader(name, header, columns, past_units, gaps)
    for chunk in _whole_lines(name, pieces()):
        values, chunk_numbers = reader.read_chunk(chunk)
        end = rows + len(values)
        table[rows:end] = values
        line_numbers[rows:end] = chunk_numbers
        rows = end
    if not rows:
        raise FileError(f"{name}: no rows under the header")
    return table[:rows], line_numbers[:rows]


def _slices(text: Text) -> Iterator[Text]:
    return (text[start : start + CHUNK_SIZE] for start in range(0, len(text), CHUNK_SIZE))


def _head(pieces: Iterable[str]) -> str:
    """Enough of the text to hold the header."""
    head = ""
    for piece in pieces:
        head += piece
        if len(head) >= MAX_HEAD_CHARACTERS:
            break
    return head


def _whole_lines(name: str, pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut only between lines, and with a line feed as the end of each."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for piece in pieces:
        lines, line_feed, rest = (rest + newlines.decode(piece)).rpartition("\n")
        if line_feed:
            yield lines + line_feed
        if len(rest) > MAX_UNUSUAL_TEXT:
            raise FileError(f"{name}: not a table (a line is over {MAX_UNUSUAL_TEXT:,} characters long)")
    if rest:
        yield rest + "\n"
