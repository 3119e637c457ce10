"""Finds a table's header among the title and the comments above its rows."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

from .files import FileError
from .table_cells import cells_of, key_of, keys_of, value_of, without_comment

SEPARATORS = (",", ";", "\t", "|", " ")
# The search for a header ends at whichever of these limits comes first.
MAX_TITLE_LINES = 50  # not counting comments and empty lines
MAX_HEAD_LINES = 1000  # counting comments, but not empty lines
MAX_HEAD_CHARACTERS = 200_000


class Header(NamedTuple):
    row: int  # from 1
    separator: str
    names: list[str]  # of all its columns, as `key_of` gives them
    places: list[int]  # the indices of the wanted columns


def lines_of(text: str) -> list[str]:
    """The first lines of the text, in which a header is looked for."""
    # `splitlines` would also end a comment at a form feed and the like.
    return re.split(r"\r\n|\r|\n", text[:MAX_HEAD_CHARACTERS])


def _numbered(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, with their numbers."""
    return compress(enumerate(lines, first), lines)


def find_header(name: str, lines: list[str], columns: Sequence[str]) -> Header:
    """A comment may name the columns too, so one is the header only if no plain header comes before the numbers."""
    fewest_missing = list(columns)
    lines_left = MAX_TITLE_LINES
    commented: list[Header] = []
    for row, line in islice(_numbered(lines, 1), MAX_HEAD_LINES):
        if fitting := _headers_of_row(commented, name, line):
            # Prose has more words than a header, so the shortest wins. Of two as short, the later one wins.
            return min(fitting, key=lambda header: (len(header.names), -header.row))
        for separator in SEPARATORS:
            cells = cells_of(name, line.lstrip("# "), separator)
            missing, names = _column_names(cells, columns)
            if not missing:
                header = Header(row, separator, names, [names.index(key_of(column)) for column in columns])
                if not line.lstrip().startswith("#") and "#" not in "".join(cells[: max(header.places)]):
                    return header
                commented.append(header)
            fewest_missing = min(fewest_missing, missing, key=len)
        if line.partition("#")[0].strip():
            lines_left -= 1
        if not lines_left:
            break
    if commented:
        return min(commented, key=lambda header: len(header.names))  # reading its rows will say what is wrong
    raise FileError(f"{name}: no column called {', '.join(fewest_missing)}; the header needs {','.join(columns)}")


def _column_names(cells: list[str], columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """Which of `columns` a header lacks, and the names in it up to any comment that follows them."""
    wanted = set(keys_of(columns))
    unseen = set(wanted)
    names: list[str] = []
    for cell in cells:
        text, mark, comment = cell.partition("#")
        if mark and not text and not unseen:
            break
        key = key_of(text)
        names.append(key_of(cell) if mark and key not in wanted else key)
        unseen.discard(names[-1])
        # A '#' that ends the name of another column, as in "lap #", is part of it.
        if mark and text and (comment or key in wanted) and not unseen:
            break
    return [column for column in columns if key_of(column) in unseen], names


def _headers_of_row(headers: list[Header], name: str, line: str) -> list[Header]:
    """The `headers` under which the line is a row of numbers."""
    fitting = []
    for separator in sorted({header.separator for header in headers}, key=SEPARATORS.index):
        cells = cells_of(name, line, separator)
        # This check saves trying each line of a long run of comments under all the comments before it.
        if any(math.isfinite(value_of(cell.partition("#")[0].strip())) for cell in cells):
            fitting += [header for header in headers if header.separator == separator and _is_row_of(header, cells)]
    return fitting


def _is_row_of(header: Header, cells: list[str]) -> bool:
    cells = without_comment(cells, header.places)
    return all(place < len(cells) and math.isfinite(value_of(cells[place])) for place in header.places)
