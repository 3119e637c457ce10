"""Reads a table of numbers as people and spreadsheets save it."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array

from .files import FileError, Source
from .table_cells import cells_of, is_units, key_of, keys_of, number_of, without_comment
from .table_header import HEAD, find_header, lines_of, numbered

__all__ = ["column_names", "key_of", "read_table", "units_of"]

UNIT_ROWS = 6  # lines, counting empty ones


def read_table(
    source: Source, columns: Sequence[str], past_units: bool = False, gaps: bool = False
) -> tuple[Array, list[int]]:
    """The named columns as (rows, columns), and each row's line number. Raises FileError.

    The header may follow a title, start with '#', and list its columns in any order or case. With
    `past_units`, rows of words right under it are passed over. With `gaps`, a cell that is empty
    or is one of GAPS gives NaN.
    """
    start, separator, header, places = find_header(source.name, lines_of(source, HEAD), columns)
    if twice := [column for column in columns if header.count(key_of(column)) > 1]:
        raise FileError(f"{source.name}: row {start}: two columns are called {twice[0]}")
    rows: list[list[float]] = []
    numbers, marks = [], set()
    for number, line in numbered(lines_of(source)[start:], start + 1):
        cells = without_comment(cells_of(source.name, line, separator), places)
        if not any(cells) or keys_of(cells)[: max(places) + 1] == header[: max(places) + 1]:
            continue
        if past_units and not rows and number <= start + UNIT_ROWS and is_units(cells, places):
            continue
        where = f"{source.name}: row {number}"
        if any(cells[len(header) :]):
            hint = "; with decimal commas, separate the columns with semicolons" if separator == "," else ""
            raise FileError(f"{where}: {len(cells)} values under {len(header)} column names{hint}")
        cells += [""] * len(header)
        named = zip(places, columns, strict=True)
        rows.append([number_of(cells[place], f"{where}: {name}", gaps) for place, name in named])
        numbers.append(number)
        marks |= {mark for mark in ".," for place in places if mark in cells[place]}
        if len(marks) > 1:
            raise FileError(f"{where}: the numbers use both '.' and ','; use one as the decimal mark, and no grouping")
    if not rows:
        raise FileError(f"{source.name}: no rows under the header")
    return np.array(rows), numbers


def column_names(source: Source, columns: Sequence[str]) -> list[str]:
    """Of the header that has those `columns`, as they are written; none if there is no such header."""
    lines = lines_of(source, HEAD)
    try:
        header = find_header(source.name, lines, columns)
    except FileError:
        return []
    cells = cells_of(source.name, lines[header.row - 1].lstrip("# "), header.separator)
    return [
        "".join(filter(str.isprintable, cell.partition("#")[0].strip()[:30])) for cell in cells[: len(header.names)]
    ]


def units_of(source: Source, columns: Sequence[str]) -> list[set[str]]:
    """For each column, the words in the rows between its name and its numbers."""
    lines = lines_of(source, HEAD)
    start, separator, names, places = find_header(source.name, lines, columns)
    rows = [cells_of(source.name, line, separator) + [""] * len(names) for line in lines[start : start + UNIT_ROWS]]
    return [{key_of(cells[place]) for cells in rows if is_units(cells, places)} for place in places]
