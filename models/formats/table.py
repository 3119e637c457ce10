"""Reads a table of numbers as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array

from .files import FileError, Source

SEPARATORS = (",", ";", "\t", "|", " ")
HEADER_WITHIN = 50  # lines, not counting comments and empty ones
UNIT_ROWS = 6  # lines, counting empty ones
HEAD, HEAD_LINES = 200_000, 1000  # characters, and lines with any text, within which a header is looked for
# What a spreadsheet saves for a formula that failed. Other languages have other words, of the same shape.
KNOWN_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!")
ERROR_SHAPE = re.compile(r"##+|#[¡¿]?[^\W\d_a-z][^\sa-z#]*")  # or a column that was too narrow
GAPS = ("", "-", "na", "n/a", "nan", "null")  # what loggers write, in any letter case, for a reading that they lack


class Header(NamedTuple):
    row: int  # from 1
    separator: str
    names: list[str]  # of all its columns, as keys
    places: list[int]  # of the wanted ones


def read_table(
    source: Source, columns: Sequence[str], past_units: bool = False, gaps: bool = False
) -> tuple[Array, list[int]]:
    """The named columns as (rows, columns), and each row's line number. Raises FileError.

    The header may follow a title, start with '#', and list its columns in any order or case. With
    `past_units`, rows of words right under it are passed over. With `gaps`, a cell that is empty
    or is one of GAPS gives NaN.
    """
    start, separator, header, places = _find_header(source.name, _lines(source, HEAD), columns)
    if twice := [column for column in columns if header.count(key_of(column)) > 1]:
        raise FileError(f"{source.name}: row {start}: two columns are called {twice[0]}")
    rows: list[list[float]] = []
    numbers, marks = [], set()
    for number, line in _numbered(_lines(source)[start:], start + 1):
        cells = _without_comment(_cells(source.name, line, separator), places)
        if not any(cells) or _keys(cells)[: max(places) + 1] == header[: max(places) + 1]:
            continue
        if past_units and not rows and number <= start + UNIT_ROWS and _is_units(cells, places):
            continue
        where = f"{source.name}: row {number}"
        if any(cells[len(header) :]):
            hint = "; with decimal commas, separate the columns with semicolons" if separator == "," else ""
            raise FileError(f"{where}: {len(cells)} values under {len(header)} column names{hint}")
        cells += [""] * len(header)
        named = zip(places, columns, strict=True)
        rows.append([_number(cells[place], f"{where}: {name}", gaps) for place, name in named])
        numbers.append(number)
        marks |= {mark for mark in ".," for place in places if mark in cells[place]}
        if len(marks) > 1:
            raise FileError(f"{where}: the numbers use both '.' and ','; use one as the decimal mark, and no grouping")
    if not rows:
        raise FileError(f"{source.name}: no rows under the header")
    return np.array(rows), numbers


def column_names(source: Source, columns: Sequence[str]) -> list[str]:
    """Of the header that has those `columns`, as they are written; none if there is no such header."""
    lines = _lines(source, HEAD)
    try:
        header = _find_header(source.name, lines, columns)
    except FileError:
        return []
    cells = _cells(source.name, lines[header.row - 1].lstrip("# "), header.separator)
    return [
        "".join(filter(str.isprintable, cell.partition("#")[0].strip()[:30])) for cell in cells[: len(header.names)]
    ]


def units_of(source: Source, columns: Sequence[str]) -> list[set[str]]:
    """For each column, the words in the rows between its name and its numbers."""
    lines = _lines(source, HEAD)
    start, separator, names, places = _find_header(source.name, lines, columns)
    rows = [_cells(source.name, line, separator) + [""] * len(names) for line in lines[start : start + UNIT_ROWS]]
    return [{key_of(cells[place]) for cells in rows if _is_units(cells, places)} for place in places]


def _lines(source: Source, characters: int | None = None) -> list[str]:
    # `splitlines` would also end a comment at a form feed and the like.
    return re.split(r"\r\n|\r|\n", source.text[:characters])


def _numbered(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """Those that are not empty."""
    return compress(enumerate(lines, first), lines)


def _is_units(cells: list[str], places: list[int]) -> bool:
    wanted = [cells[place] for place in places if place < len(cells)]
    return not any(math.isfinite(_value(cell)) or ERROR_SHAPE.fullmatch(cell) for cell in wanted)


def _find_header(name: str, lines: list[str], columns: Sequence[str]) -> Header:
    """A comment may name the columns too, so one is the header only if no plain header comes before the numbers."""
    fewest_missing, lines_left = list(columns), HEADER_WITHIN
    commented: list[Header] = []
    for row, line in islice(_numbered(lines, 1), HEAD_LINES):
        # Prose has more words than a header has; of two alike, the one nearer the numbers is theirs.
        if fitting := [header for header in commented if _is_row_of(header, name, line)]:
            return min(fitting, key=lambda header: (len(header.names), -header.row))
        for separator in SEPARATORS:
            cells = _cells(name, line.lstrip("# "), separator)
            missing, names = _column_names(cells, columns)
            if not missing:
                header = Header(row, separator, names, [names.index(key_of(column)) for column in columns])
                if not line.lstrip().startswith("#") and "#" not in "".join(cells[: max(header.places)]):
                    return header
                commented.append(header)
            fewest_missing = min(fewest_missing, missing, key=len)
        lines_left -= bool(line.partition("#")[0].strip())
        if not lines_left:
            break
    if commented:
        return min(commented, key=lambda header: len(header.names))  # reading its rows will say what is wrong
    raise FileError(f"{name}: no column called {', '.join(fewest_missing)}; the header needs {','.join(columns)}")


def _column_names(cells: list[str], columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """Which of `columns` a header lacks, and the names in it up to any comment that follows them."""
    wanted = set(_keys(columns))
    names: list[str] = []
    for cell in cells:
        text, mark, comment = cell.partition("#")
        if mark and not text and wanted <= set(names):
            break
        names.append(key_of(text) if key_of(text) in wanted else key_of(cell))
        # A '#' that ends the name of another column, as in "lap #", is part of it.
        if mark and text and (comment or key_of(text) in wanted) and wanted <= set(names):
            break
    return [column for column in columns if key_of(column) not in names], names


def _is_row_of(header: Header, name: str, line: str) -> bool:
    cells = _without_comment(_cells(name, line, header.separator), header.places)
    return all(place < len(cells) and math.isfinite(_value(cells[place])) for place in header.places)


def _without_comment(cells: list[str], places: list[int]) -> list[str]:
    """A comment is a whole line, or follows the last wanted value: before that, a '#' may be part of a label."""
    first = next(filter(None, cells), "")
    if first.startswith("#") and not _is_failed_formula(first, cells, places):
        return []
    last = max(places)
    for place in range(last, len(cells)):
        text, mark, _ = cells[place].partition("#")
        if mark and (text or place > last):  # a wanted cell that starts with '#' is wrong, and is shown as it is
            return [*cells[:place], text.strip()]
    return cells


def _is_failed_formula(first: str, cells: list[str], places: list[int]) -> bool:
    """Only the rest of the row tells #WERT! from #TODO."""
    if not ERROR_SHAPE.fullmatch(first):
        return False
    wanted = [cells[place] if place < len(cells) else "" for place in places]
    values = [re.sub(r"(?<=[^#])\s*#.*", "", cell).strip() for cell in wanted if cell or first not in KNOWN_ERRORS]
    return all(math.isfinite(_value(cell)) or ERROR_SHAPE.fullmatch(cell) for cell in values)


def _cells(name: str, line: str, separator: str) -> list[str]:
    try:
        line = line.strip() if separator == " " else line
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error as error:
        raise FileError(f"{name}: not a table ({error})") from error


def key_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _keys(cells: Sequence[str]) -> list[str]:
    return [key_of(cell) for cell in cells]


def _value(cell: str) -> float:
    """NaN if it is no number."""
    text = cell.lower().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return math.nan


def _number(cell: str, where: str, gaps: bool) -> float:
    if gaps and cell.lower() in GAPS:
        return math.nan
    if not math.isfinite(value := _value(cell)):
        raise FileError(f"{where}: expected a number, got {repr(cell[:30]) if cell else 'nothing'}")
    return value
