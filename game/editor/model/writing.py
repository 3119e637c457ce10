"""Writes a track over the text that it was opened from, so that its comments and its spelling stay."""

import re
from typing import Any, NamedTuple

import tomlkit
from tomlkit.items import AoT, Array, Comment

from models.formats.files import Source
from models.tracks.reading import parse_track
from models.tracks.schema import FORMAT, inline_table, pairs, settings_of, track_text

from .draft import PARTS, Draft, Entry

BETWEEN_ITEMS = re.compile(r"(?:[\s,]|#[^\n]*)*")


class Written(NamedTuple):
    """One item of a list, as its author left it."""

    above: list[str]
    text: str | None  # None unless it was an inline table
    beside: str = ""


def draft_text(draft: Draft, template: str) -> str:
    if not template:
        return track_text(draft.file)
    before, _ = parse_track(Source("track.toml", template))
    if before == draft.file:
        return template
    document = tomlkit.parse("\n".join(template.splitlines()) + "\n")
    spelt = {key.lower(): key for key in document}
    old, new = settings_of(before), settings_of(draft.file)
    changed = {
        key: getattr(draft.file, key) for key in (*old, *new) if key not in PARTS and old.get(key) != new.get(key)
    }
    for key, value in (changed | {"format": FORMAT}).items():
        if key in spelt:
            document[spelt[key]] = value
    # tomlkit would put these after the points.
    document[spelt["name"]].trivia.trail += "".join(
        f"{pair}\n" for pair in pairs({key: changed[key] for key in changed if key not in spelt})
    )
    for part in PARTS:
        if (items := getattr(before, part)) != getattr(draft.file, part):
            key = spelt.get(part, part)
            written, closing = _as_written(document.get(key))
            lines = _lines(draft.entries[part], items, written) + closing
            array = tomlkit.array("[\n" + "".join(f"  {line}\n" for line in lines) + "]")
            if isinstance(document.get(key), AoT):
                del document[key]
            elif key not in document and not isinstance(document[spelt["points"]], AoT):
                document.add(tomlkit.nl())
            document[key] = array
    return tomlkit.dumps(document)


def _lines(entries: tuple[Entry, ...], items: tuple[Any, ...], written: list[Written]) -> list[str]:
    """Comments on lines of their own outlast the item that they stood above."""
    kept, lines, above = {entry.origin for entry in entries}, [], {}
    waiting: list[str] = []
    for place, old in enumerate(written):
        waiting = waiting + old.above
        if place in kept:
            above[place], waiting = waiting, []
    for item, origin in entries:
        if origin is None:
            lines.append(f"{inline_table(item)},")
        else:
            _, text, beside = written[origin]
            text = text if text and item == items[origin] else inline_table(item)
            lines += [*above[origin], f"{text},  {beside}".rstrip()]
    return lines + waiting


def _as_written(items: object) -> tuple[list[Written], list[str]]:
    """And the comments after the last."""
    if isinstance(items, AoT):
        return [Written(_comments_in(table), None) for table in items], []
    if not isinstance(items, Array):
        return [], []
    # tomlkit says what each item's text is, but not which comment goes with it.
    text, at, written = items.as_string(), 1, list[Written]()
    for own in [*(item.as_string() for item in items), "]"]:
        between = BETWEEN_ITEMS.match(text, at)
        assert between
        same_line, _, later = between[0].partition("\n")
        beside, above = re.findall("#.*", same_line), re.findall("#.*", later)
        if beside and written:
            written[-1] = written[-1]._replace(beside=beside.pop())
        written.append(Written(beside + above, own))
        at = between.end() + len(own)
    return written[:-1], written[-1].above


def _comments_in(table: Any) -> list[str]:
    items = [table, *(item for _, item in table.value.body)]
    commented = (item for item in items if isinstance(item, Comment) or not item.as_string().isspace())
    return [item.trivia.comment for item in commented if item.trivia.comment]
