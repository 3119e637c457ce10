"""Cuts the text of a valid track file into its statements, exactly as they were written.

tomlkit does that for any TOML, but takes over ten seconds on a long track. A track has only plain values, lists of
flat tables and `[[tables]]`, which a few patterns cover.
"""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from models.formats.files import TOML_TEXT

_TEXT = TOML_TEXT.pattern  # a string or a comment
_GAP = r"(?:[\s,]++|#[^\n]*+)*+"
_KEY = rf"[\w-]++|{_TEXT}"
_LIST = rf"""\[(?:[^]"'#]++|{_TEXT})*+\]"""
_INLINE_TABLE = rf"""\{{(?:[^}}"'#]++|{_TEXT})*+\}}"""
_HEADER = rf"\[\[\s*+(?P<table>{_KEY})\s*+\]\]"
_ASSIGNMENT = rf"(?P<key>{_KEY})\s*+=\s*+"
_VALUE = rf"(?(key)(?:{_LIST}|{_TEXT}|[^\s#]++))"  # a header has none
_STATEMENT = re.compile(
    rf"(?P<above>{_GAP})(?P<head>{_HEADER}|{_ASSIGNMENT})(?P<value>{_VALUE})(?P<tail>[^\n]*+\n)",
    re.DOTALL,
)
_ITEM = re.compile(rf"({_GAP})({_INLINE_TABLE}|\])", re.DOTALL)
_COMMENT = re.compile("#.*")


class Statement(NamedTuple):
    key: str  # in lower case
    above: str  # blank lines, comments and its indent
    head: str  # `key = `, or `[[key]]`
    value: str  # empty for a `[[key]]` header
    tail: str  # the rest of its last line

    @property
    def text(self) -> str:
        return self.above + self.head + self.value + self.tail


class Statements(NamedTuple):
    settings: list[Statement]
    tables: list[list[Statement]]  # each with its `[[header]]` first
    ending: str  # blank lines and comments after the last statement


class ListItemText(NamedTuple):
    """One item of a list, exactly as it was written."""

    above: list[str]  # the comments on the lines above it
    text: str | None  # None unless it was an inline table
    beside: str = ""  # the comment at the end of its line


def split_statements(text: str) -> Statements:
    text = "\n".join(text.splitlines()) + "\n"
    at = 0
    sections: list[list[Statement]] = [[]]
    while found := _STATEMENT.match(text, at):
        if found["table"]:
            sections.append([])
        key = _unquoted(found["table"] or found["key"])
        sections[-1].append(Statement(key, *found.group("above", "head", "value", "tail")))
        at = found.end()
    return Statements(sections[0], sections[1:], text[at:])


def without_last_table(ending: str, name: str) -> str | None:
    """What comes before `[name]` in a text's `ending`, or None unless that table is all the rest of it."""
    header = re.match(rf"(?i)({_GAP})\[\s*+{name}\s*+\]", ending)
    if not header:
        return None
    _, tables, rest = split_statements(ending[header.end() :])
    return None if tables or not re.fullmatch(_GAP, rest) else re.sub(r"(?m)^\n\Z", "", header[1])


def split_list(value: str) -> tuple[list[ListItemText], list[str]]:
    """Returns the list's items, and the comments after the last one."""
    written = list[ListItemText]()
    for found in _ITEM.finditer(value, 1):
        same_line, _, later = found[1].partition("\n")
        beside, above = _COMMENT.findall(same_line), _COMMENT.findall(later)
        if beside and written:
            written[-1] = written[-1]._replace(beside=beside.pop())
        written.append(ListItemText(beside + above, found[2]))
    return written[:-1], written[-1].above


def as_list_item(table: list[Statement]) -> ListItemText:
    return ListItemText(_COMMENT.findall("".join(line.above + line.tail for line in table)), None)


@cache
def _unquoted(key: str) -> str:
    return next(iter(tomllib.loads(f"{key} = 0"))).lower()
