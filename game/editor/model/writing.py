"""Writes a track by patching the text that it was opened from, so that its comments and formatting survive."""

from typing import Any, NamedTuple

from msgspec.structs import asdict

from models.formats.files import toml_value
from models.tracks.schema import TrackFile, inline_table, original_text, track_text

from .draft import PARTS, Draft, DraftItem
from .statements import ListItemText, Statement, as_list_item, split_list, split_statements, without_last_table


class Template(NamedTuple):
    """A track as it was opened."""

    file: TrackFile
    text: str = ""  # empty for a new track


def draft_text(draft: Draft, template: Template) -> str:
    if not template.text:
        return track_text(draft.file)
    if template.file == draft.file:
        return template.text
    statements, tables, ending = split_statements(template.text)
    comments = without_last_table(ending, "original") if template.file.original else ending
    if comments is None:  # The original was written by hand, in a way that cannot be patched.
        return track_text(draft.file)
    if template.file.original != draft.file.original:
        ending = comments + original_text(draft.file.original)
    before = asdict(template.file)
    changed = {key: value for key, value in asdict(draft.file).items() if value != before[key]}
    new_values = {key: value for key, value in changed.items() if key not in (*PARTS, "original")}
    if draft.file.original or any(statement.key == "format" for statement in statements):
        new_values["format"] = draft.file.format_to_write
    settings = _with_settings(statements, new_values)
    for part in PARTS:
        if part in changed:
            if part in settings:
                written, closing = split_list(settings[part].value)
            else:
                written = [as_list_item(table) for table in tables if table[0].key == part]
                closing = []
                tables = [table for table in tables if table[0].key != part]
                settings[part] = Statement(part, "\n", f"{part} = ", "", "\n")
            lines = _lines(draft.entries[part], before[part], written) + closing
            settings[part] = settings[part]._replace(value="[\n" + "".join(f"  {line}\n" for line in lines) + "]")
    return "".join(line.text for section in (settings.values(), *tables) for line in section) + ending


def _with_settings(statements: list[Statement], changed: dict[str, Any]) -> dict[str, Statement]:
    """Returns the statements by key, with the changes made.

    New settings go after the name. A setting that is now None is removed, since TOML has no null.
    """
    present = {statement.key for statement in statements}
    settings = {}
    for statement in statements:
        key = statement.key
        if key not in changed:
            settings[key] = statement
        elif changed[key] is None:
            settings[key] = statement._replace(head="", value="", tail="")
        else:
            settings[key] = statement._replace(value=toml_value(changed[key]))
        if key == "name":
            added = (new for new in changed if new not in present)
            settings |= {new: Statement(new, "", f"{new} = ", toml_value(changed[new]), "\n") for new in added}
    return settings


def _lines(entries: tuple[DraftItem, ...], items: tuple[Any, ...], written: list[ListItemText]) -> list[str]:
    """The lines of a list. Comments above a deleted item move to the next item that remains."""
    kept = {entry.origin for entry in entries}
    above = {}
    waiting: list[str] = []
    for index, old in enumerate(written):
        waiting += old.above
        if index in kept:
            above[index] = waiting
            waiting = []
    lines = []
    for item, origin in entries:
        if origin is None:
            lines.append(f"{inline_table(item)},")
        else:
            _, text, beside = written[origin]
            text = text if text and item == items[origin] else inline_table(item)
            lines += [*above[origin], f"{text},  {beside}".rstrip()]
    return lines + waiting
