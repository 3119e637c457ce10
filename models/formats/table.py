"""Reads a table of numbers as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array

from .files import FileError, Source

SEPARATORS = (",", ";", "\t", "|", " ")
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # but not a spreadsheet's #N/A or #DIV/0!
HEADER_WITHIN = 50  # lines


def read_table(source: Source, columns: Sequence[str]) -> tuple[Array, list[int]]:
    """The named columns as (rows, columns), and each row's line number. Raises FileError.

    The header may follow a title, start with '#', and list its columns in any order or case.
    """
    lines = source.text.splitlines()
    start, separator, header = _find_header(source.name, lines, columns)
    places = [header.index(_key(column)) for column in columns]
    rows, numbers, marks = [], [], set()
    for number, line in enumerate(lines[start + 1 :], start + 2):
        cells = _cells(source.name, line, separator)
        if not any(cells) or COMMENT.match(cells[0]) or _keys(cells) == header:
            continue
        where = f"{source.name}: row {number}"
        if any(cells[len(header) :]):
            hint = "; with decimal commas, separate the columns with semicolons" if separator == "," else ""
            raise FileError(f"{where}: {len(cells)} values under {len(header)} column names{hint}")
        cells += [""] * len(header)
        rows.append([_number(cells[place], f"{where}: {name}") for place, name in zip(places, columns, strict=True)])
        numbers.append(number)
        marks |= {mark for mark in ".," for place in places if mark in cells[place]}
        if len(marks) > 1:
            raise FileError(f"{where}: the numbers use both '.' and ','; use one as the decimal mark, and no grouping")
    if not rows:
        raise FileError(f"{source.name}: no rows under the header")
    return np.array(rows), numbers


def _find_header(name: str, lines: list[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
    fewest_missing = list(columns)
    for index, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in SEPARATORS:
            header = _keys(_cells(name, line.lstrip("# "), separator))
            missing = [column for column in columns if _key(column) not in header]
            if not missing:
                if twice := [column for column in columns if header.count(_key(column)) > 1]:
                    raise FileError(f"{name}: row {index + 1}: two columns are called {twice[0]}")
                return index, separator, header
            fewest_missing = min(fewest_missing, missing, key=len)
    raise FileError(f"{name}: no column called {', '.join(fewest_missing)}; the header needs {','.join(columns)}")


def _cells(name: str, line: str, separator: str) -> list[str]:
    try:
        line = line.strip() if separator == " " else line
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error as error:
        raise FileError(f"{name}: not a table ({error})") from error


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _keys(cells: list[str]) -> list[str]:
    return [_key(cell) for cell in cells]


def _number(cell: str, where: str) -> float:
    text = cell.lower().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        value = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise FileError(f"{where}: expected a number, got {repr(cell[:30]) if cell else 'nothing'}")
    return value
