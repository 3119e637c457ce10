"""Reads the rows under a table's header, and says what is wrong with the first that is wrong."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array

from .files import FileError
from .table_bulk import read_bulk
from .table_cells import cells_of, is_units, key_of, number_of, without_comment
from .table_header import Header

MAX_UNIT_LINES = 6  # lines under the header that may give units, counting empty ones
# Lines that cannot be read in bulk take some twenty times as long, so a table may have only so many.
MAX_UNUSUAL_TEXT = 2_000_000  # characters


class RowReader:
    """Reads a table's chunks in order. `_read_line` defines the rules; `read_bulk` is a fast path for usual lines."""

    def __init__(self, name: str, header: Header, columns: Sequence[str], past_units: bool, gaps: bool) -> None:
        self.name = name
        self.header = header
        self.columns = columns
        self.gaps = gaps
        self.last_units_line = header.row + MAX_UNIT_LINES if past_units else 0
        self.lines = 0  # read so far
        self.marks: set[str] = set()  # the decimal marks met so far
        self.without_values = {""}  # lines already found to be empty, comments or the header again
        self.unusual_text = 0  # characters

    def read_chunk(self, chunk: str) -> tuple[Array, Array]:
        """The chunk's rows and their line numbers. Raises FileError."""
        values, is_row, is_comment, marks = read_bulk(chunk, self.header, self.gaps)
        numbers = np.arange(len(values)) + self.lines + 1
        is_row &= numbers > max(self.header.row, self.last_units_line)
        for mark in marks.keys() - self.marks:
            # The first row with each decimal mark is read alone, so that a mixture is reported where it begins.
            is_row[np.flatnonzero(is_row & marks[mark])[:1]] = False
        left_over = np.flatnonzero(~is_row & ~is_comment & (numbers > self.header.row)).tolist()
        lines = chunk.split("\n") if left_over else []
        for index in left_over:
            if lines[index] not in self.without_values and (row := self._read_line(lines[index], numbers[index])):
                values[index] = row
                is_row[index] = True
        self.lines += len(values)
        return values.compress(is_row, axis=0), numbers[is_row]

    def _read_line(self, line: str, number: int) -> list[float] | None:
        """The line's values, or None if it is not a row. Raises FileError."""
        _, separator, names, places = self.header
        where = f"{self.name}: row {number}"
        self.unusual_text += len(line)
        if self.unusual_text > MAX_UNUSUAL_TEXT:
            raise FileError(f"{where}: too many rows are oddly written, like this one; save the table as plain CSV")
        cells = without_comment(cells_of(self.name, line, separator), places)
        if not any(cells) or self._repeats_header(cells):
            self.without_values.add(line)
            return None
        if number <= self.last_units_line and is_units(cells, places):
            return None
        self.last_units_line = 0
        if any(cells[len(names) :]):
            hint = "; with decimal commas, separate the columns with semicolons" if separator == "," else ""
            raise FileError(f"{where}: {len(cells)} values under {len(names)} column names{hint}")
        wanted = [cells[place] if place < len(cells) else "" for place in places]
        row = [number_of(cell, f"{where}: {name}", self.gaps) for cell, name in zip(wanted, self.columns, strict=True)]
        self.marks |= {mark for mark in ".," if mark in "".join(wanted)}
        if len(self.marks) > 1:
            raise FileError(f"{where}: the numbers use both '.' and ','; use one as the decimal mark, and no grouping")
        return row

    def _repeats_header(self, cells: list[str]) -> bool:
        count = max(self.header.places) + 1
        return len(cells) >= count and all(key_of(cells[place]) == self.header.names[place] for place in range(count))
