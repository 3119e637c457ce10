"""What one line of a table says: its cells, its comment and its numbers."""

import csv
import math
import re
from collections.abc import Sequence

from .files import FileError

# A spreadsheet in English saves one of these for a formula that failed.
KNOWN_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!")
# Matches such an error in any language, and the row of hashes that stands for a number too wide for its column.
ERROR_SHAPE = re.compile(r"##+|#[¡¿]?[^\W\d_a-z][^\sa-z#]*")
GAPS = ("", "-", "na", "n/a", "nan", "null")  # what loggers write, in any letter case, for a reading that they lack
BOOLEANS = {"true": "1", "false": "0"}


def cells_of(name: str, line: str, separator: str) -> list[str]:
    try:
        line = line.strip() if separator == " " else line
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error as error:
        raise FileError(f"{name}: not a table ({error})") from error


def without_comment(cells: list[str], places: list[int]) -> list[str]:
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
    return all(math.isfinite(value_of(cell)) or ERROR_SHAPE.fullmatch(cell) for cell in values)


def is_units(cells: list[str], places: list[int]) -> bool:
    """Whether the row could give units: no wanted cell holds a number or a failed formula."""
    wanted = [cells[place] for place in places if place < len(cells)]
    return not any(math.isfinite(value_of(cell)) or ERROR_SHAPE.fullmatch(cell) for cell in wanted)


def key_of(name: str) -> str:
    """The form in which column names are compared: lower case, with only letters and digits."""
    return re.sub(r"[\W_]", "", name.lower())


def keys_of(cells: Sequence[str]) -> list[str]:
    return [key_of(cell) for cell in cells]


def value_of(cell: str) -> float:
    """The cell's number, or NaN if it holds none."""
    text = _plain_spelling(cell)
    try:
        return float(BOOLEANS.get(text, text))
    except ValueError:
        return math.nan


def number_of(cell: str, where: str, gaps: bool) -> float:
    """As `value_of`, but raises FileError if the cell holds no number, unless it is a gap and `gaps` are allowed."""
    if gaps and _plain_spelling(cell) in GAPS:
        return math.nan
    if not math.isfinite(value := value_of(cell)):
        raise FileError(f"{where}: expected a number, got {repr(cell[:30]) if cell else 'nothing'}")
    return value


def _plain_spelling(cell: str) -> str:
    return cell.lower().replace(",", ".").replace("\N{MINUS SIGN}", "-")
