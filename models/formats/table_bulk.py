"""Reads thousands of a table's lines at once, since Python is too slow to visit millions one by one.

It reports no errors. It reads the lines whose meaning is beyond doubt, and leaves the others to `table_rows`.
"""

import csv
import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

from .table_cells import BOOLEANS, GAPS, value_of
from .table_header import Header
from .table_layout import HASH, NEWLINE, SEPARATOR, SPACE, TableLayout, bytes_of, find_layout, next_of, translated

# The kinds of byte in a cell, as bits. Signs and exponents are of no kind.
DIGIT = 1
POINT = 2
COMMA = 4
OTHER = 8
KINDS = np.full(256, OTHER, np.uint8)
KINDS[list(string.digits.encode())] = DIGIT
KINDS[ord(".")] = POINT
KINDS[ord(",")] = COMMA
KINDS[list(b"+-eE")] = 0

# This translation turns a decimal comma into a point, and whichever byte ends a number into a semicolon.
FOR_LOADTXT = bytes.maketrans(bytes([ord(","), SEPARATOR, NEWLINE, SPACE, HASH]), b".;;;;")
# A word shorter than this is compared as one integer. It is padded with 0xFF bytes, which no cell holds.
WORD_BYTES = 8
# The padding for a word of each length.
WORD_FILLS = np.frombuffer(b"".join(bytes(size).ljust(WORD_BYTES, b"\xff") for size in range(WORD_BYTES + 1)), "<u8")
UNREAD = np.inf  # the value of a cell that cannot be read in bulk


class Bulk(NamedTuple):
    """Each array has one item for each line."""

    values: Array  # (lines, columns); meaningless where `is_row` is false
    is_row: Array
    is_comment: Array
    marks: dict[str, Array]  # for each decimal mark, whether the line's numbers have it


def read_bulk(text: str, header: Header, gaps: bool) -> Bulk:
    """Each line of `text`, the last included, ends with a line feed."""
    places, order = np.unique(header.places, return_inverse=True)
    layout = find_layout(text.replace("\N{MINUS SIGN}", "-"), header.separator, places[-1])
    data = layout.data
    spans = layout.cell_spans(places)
    kinds = np.bitwise_or.reduceat(translated(data, KINDS.tobytes()), spans.ravel())[::2]

    # The csv module refuses a longer cell, so such a line is left to it.
    short = np.diff(np.flatnonzero(bytes_of(text) == NEWLINE), prepend=-1) <= csv.field_size_limit()
    is_row = short & _has_text_before_any_hash(layout) & ~layout.has_text_past(len(header.names))
    # A last value that starts with '#' may be a failed formula, rather than a gap and a comment.
    is_row &= data[spans[len(places) - 1 :: len(places), 0]] != HASH

    in_row = is_row.repeat(len(places))
    numeric = (kinds & (DIGIT | OTHER)) == DIGIT
    numbers = in_row & numeric
    words = in_row & ~numeric
    values = np.zeros(len(spans))
    if numbers.any():
        values[numbers] = _read_numbers(data, spans.compress(numbers, axis=0))
    if words.any():
        values[words] = _read_words(data, spans.compress(words, axis=0), [*BOOLEANS, *GAPS] if gaps else [*BOOLEANS])
    is_row[np.flatnonzero(np.isinf(values)) // len(places)] = False

    row_kinds = np.bitwise_or.reduce(kinds.reshape(-1, len(places)).T.copy())
    marks = {".": (row_kinds & POINT) != 0, ",": (row_kinds & COMMA) != 0}
    return Bulk(values.reshape(-1, len(places))[:, order], is_row, short & _is_comment(layout), marks)


def _has_text_before_any_hash(layout: TableLayout) -> Array:
    """Whether each line is neither empty nor a comment."""
    visible = _is_between(layout.data, "!", "~")
    first = next_of(visible & ~np.roll(visible, 1), layout.starts)
    has_text: Array = (first < layout.stops) & (layout.data[first] != HASH)
    return has_text


def _is_comment(layout: TableLayout) -> Array:
    """Whether each line starts with a '#' that cannot be the start of a failed formula."""
    data = layout.data
    is_comment: Array = data[layout.starts] == HASH
    if is_comment.any():
        starts = layout.starts[is_comment]
        first_cells = layout.first_cells[is_comment]
        second = data[starts + 1]
        like_error = _is_between(second, "A", "Z") | (second == HASH) | _is_between(second, "\x80", "\xfe")
        prose = _is_between(data, "a", "z") | ((data == SPACE) & np.roll(_is_between(data, "!", "~"), -1))
        is_comment[is_comment.copy()] = ~like_error | (next_of(prose, starts) < layout.bounds[first_cells + 1])
    return is_comment


def _read_numbers(data: Array, spans: Array) -> Array:
    """The cells must hold only the characters of numbers. A malformed one, such as 1.2.3, gives UNREAD."""
    edges = np.zeros(len(data), bool)
    edges[spans.ravel()] = True
    in_span_or_at_its_end = np.logical_xor.accumulate(edges) | edges
    line = data.compress(in_span_or_at_its_end).tobytes().translate(FOR_LOADTXT)[:-1].decode()
    try:
        return np.loadtxt([line], delimiter=";", ndmin=1)
    except ValueError:
        values = np.fromiter(map(value_of, line.split(";")), float)
        return np.where(np.isnan(values), UNREAD, values)


def _read_words(data: Array, spans: Array, words: Sequence[str]) -> Array:
    """A cell that is none of `words`, in any letter case, gives UNREAD."""
    starts, ends = spans.T
    lowered = data.tobytes().lower() + bytes(WORD_BYTES)
    from_each_byte: Array = np.ndarray(len(data), "<u8", lowered, strides=(1,))
    cells = from_each_byte[starts] | WORD_FILLS.take(ends - starts, mode="clip")
    values = np.full(len(cells), UNREAD)
    for word in words:
        values[cells == np.frombuffer(word.encode().ljust(WORD_BYTES, b"\xff"), "<u8")] = value_of(word)
    return values


def _is_between(data: Array, first: str, last: str) -> Array:
    return (data >= ord(first)) & (data <= ord(last))
