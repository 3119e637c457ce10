"""Finds the lines, cells and comments in a long piece of a table, as indices into an array of its bytes."""

from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

NEWLINE = ord("\n")
SPACE = ord(" ")
QUOTE = ord('"')
HASH = ord("#")
# UTF-8 never uses these two bytes.
SEPARATOR = 0xFF  # stands between cells, whatever the table's own separator is
TWO_QUOTES = 0xFE  # stands for a pair of quotes


class TableLayout(NamedTuple):
    """Cells are counted through the whole text. All but the first two fields have one item for each line."""

    data: Array  # the bytes, with SEPARATOR between cells and no quotes or spaces around them
    bounds: Array  # cell n lies between the bytes at bounds[n] and bounds[n + 1]
    first_cells: Array
    last_cells: Array  # the cells that hold `stops`
    starts: Array
    stops: Array  # at the comment that follows the values, or else at the line feed

    def cell_spans(self, places: Array) -> Array:
        """(cells, 2): the start and end of the cells in columns `places`, line after line. A missing cell is empty."""
        spans = np.empty((len(self.starts), len(places), 2), np.intp)
        for column, place in enumerate(places):
            cells = self.first_cells + place
            np.minimum(self.bounds.take(cells, mode="clip") + 1, self.stops, out=spans[:, column, 0])
            np.minimum(self.bounds.take(cells + 1, mode="clip"), self.stops, out=spans[:, column, 1])
        return spans.reshape(-1, 2)

    def has_text_past(self, columns: int) -> Array:
        """For each line, whether any cell after that many holds something."""
        first_spare = np.minimum(self.first_cells + columns, self.last_cells + 1)
        spare_bytes: Array = self.stops - self.bounds[first_spare]
        separators: Array = self.last_cells + 1 - first_spare
        return spare_bytes > separators


def find_layout(text: str, separator: str, last_place: int) -> TableLayout:
    """Each line of `text` ends with a line feed. A comment can start in the cell at `last_place`, or after it."""
    data = _tidied(text, separator)
    bounds = np.flatnonzero(_is_bound(data))
    breaks = np.flatnonzero(data.take(bounds) == NEWLINE)
    first_cells, last_cells = breaks[:-1], breaks[1:] - 1
    starts, stops = bounds[first_cells] + 1, bounds[last_cells + 1]
    if "#" in text:
        stops = np.minimum(stops, next_of(data == HASH, bounds.take(first_cells + last_place, mode="clip")))
        last_cells = bounds.searchsorted(stops) - 1
        stops[data[stops - 1] == SPACE] -= 1
    return TableLayout(data, bounds, first_cells, last_cells, starts, stops)


def next_of(wanted: Array, starts: Array) -> Array:
    """For each of `starts`, the next index at which `wanted` is true, or else the last index of all."""
    places = np.append(np.flatnonzero(wanted), len(wanted) - 1)
    return places.take(places.searchsorted(starts), mode="clip")


def bytes_of(text: str) -> Array:
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def translated(data: Array, table: bytes) -> Array:
    """Each byte looked up in `table`. This is quicker than indexing with numpy."""
    return np.frombuffer(data.tobytes().translate(table), np.uint8)


def _tidied(text: str, separator: str) -> Array:
    """The result starts with a line feed too, so that every cell has a bound on each side."""
    if separator == " ":
        text = "\n".join(map(str.strip, text.split("\n")))
    data = _with_single_spaces(bytes_of("\n" + text))
    data = translated(data, bytes.maketrans(separator.encode(), bytes([SEPARATOR])))
    if '"' in text:
        data = _unquoted(data, ord(separator))
    # Tabs become spaces only after unquoting, since a quote that follows a tab does not open a quotation.
    data = _with_single_spaces(translated(data, bytes.maketrans(b"\t", b" ")))
    bound = _is_bound(data)
    return _without(data, (data == SPACE) & (np.roll(bound, 1) | np.roll(bound, -1)))


def _unquoted(data: Array, separator: int) -> Array:
    """Without the quotes that enclose cells, and with the separators inside them turned back into text.

    This follows the csv module. A pair of quotes neither opens nor closes a quotation. A single quote at the start of
    a cell switches between the two states. After any other single quote, as after a line feed, no quotation is open.
    """
    # Pairing from the right leaves the odd one of a run at its start, where it may open a cell.
    data = np.frombuffer(data.tobytes()[::-1].replace(b'""', bytes([TWO_QUOTES]))[::-1], np.uint8).copy()
    quote = data == QUOTE
    bound = _is_bound(data)
    starts_cell = np.roll(bound | ((data == SPACE) & np.roll(bound, 1)), 1)
    events = np.flatnonzero(quote | (data == NEWLINE))
    switches = (quote & starts_cell).take(events)
    switched = np.logical_xor.accumulate(switches)
    closings = np.flatnonzero(~switches)
    open_after = switched ^ switched.take(closings).repeat(np.diff(closings, append=len(events)))
    quoted = open_after.repeat(np.diff(events, append=len(data)))

    data[quoted & (data == SEPARATOR)] = separator
    around_nothing = (data == TWO_QUOTES) & starts_cell & ~quoted
    return _without(data, (quote & (starts_cell | np.roll(quoted, 1))) | around_nothing)


def _with_single_spaces(data: Array) -> Array:
    space = data == SPACE
    return _without(data, space & np.roll(space, 1))


def _is_bound(data: Array) -> Array:
    is_bound: Array = (data == SEPARATOR) | (data == NEWLINE)
    return is_bound


def _without(data: Array, unwanted: Array) -> Array:
    return data.compress(~unwanted) if unwanted.any() else data
