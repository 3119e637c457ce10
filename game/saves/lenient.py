"""Reads what can be read of a JSON file that a player may have edited, and writes changes back around the rest."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
from msgspec import inspect

Json = Any
"""Dicts, lists and plain values, as they are in a file."""


def as_json(value: object) -> Json:
    """Converts `value` to plain JSON data. JSON has no infinity and no NaN, so those become null."""
    return json.loads(json.dumps(msgspec.to_builtins(value)), parse_constant=lambda _: None)


class LenientReader:
    """Reads JSON into a type, ignoring letter case. A bad value is skipped, and the values around it are kept.

    A type inside `Annotated` is read whole or not at all. `read` also corrects the case of keys and choices in the JSON
    that it is given, in place.
    """

    def __init__(self) -> None:
        self.unknown: list[str] = []
        """The paths of the keys that were not recognised, such as "rebound.accelerate"."""
        self.bad: list[str] = []
        """A message for each value that was skipped, which says what it should have been."""

    def read(self, raw: Json, kind: Any, defaults: Json = None, place: str = "") -> Any:
        """Converts `raw` to `kind`. Raises ValidationError if none of it can be used.

        `defaults` has the shape of `raw`. It gives the keys that a dict may have, and replacements for the bad items of
        a tuple. A Struct or a dataclass has defaults of its own. `place` names `raw` in messages.
        """
        origin, parts = get_origin(kind), get_args(kind)
        if isinstance(raw, dict) and (table := _struct_type_in(kind)):
            kinds = get_type_hints(table, include_extras=True)
            return msgspec.convert(self._entries(raw, kinds, defaults or {}, place), table)
        if isinstance(raw, dict) and origin is dict:
            return self._entries(raw, dict.fromkeys(defaults or raw, parts[1]), defaults or {}, place)
        if isinstance(raw, list) and origin is tuple and defaults and len(raw) == len(parts):
            items = [msgspec.convert(default, part) for default, part in zip(defaults, parts, strict=True)]
            for index, part in enumerate(parts):
                with suppress(msgspec.ValidationError):
                    items[index] = self._part(raw, index, part, None, f"{place} #{index + 1}")
            return tuple(items)
        return msgspec.convert(raw, kind)

    def _entries(self, raw: dict[str, Json], kinds: dict[str, Any], defaults: Json, place: str) -> dict[str, Any]:
        entries = {}
        for given in list(raw):
            key = given.lower() if given not in kinds and given.lower() not in raw else given
            if key not in kinds:
                self.unknown.append(_within(place, given))
                continue
            raw[key] = raw.pop(given)
            with suppress(msgspec.ValidationError):
                entries[key] = self._part(raw, key, kinds[key], defaults.get(key), _within(place, key))
        return entries

    def _part(self, raw: Json, key: str | int, kind: Any, defaults: Json, place: str) -> Any:
        """Like `read`, for `raw[key]`. A failure is also added to `bad`."""
        if isinstance(raw[key], str) and raw[key].lower() in get_args(kind):
            raw[key] = raw[key].lower()
        already_noted = len(self.bad)
        try:
            return self.read(raw[key], kind, defaults, place)
        except msgspec.ValidationError:
            if len(self.bad) == already_noted:
                self.bad.append(f"{place} {_requirement(inspect.type_info(kind))}")
            raise


def patched(raw: Json, before: Json, after: Json) -> Json:
    """Applies to `raw` the changes from `before`, which is what `raw` was read as, to `after`.

    Anything in `raw` that was not understood stays, unless it has been changed.
    """
    if raw == before:
        return after
    if all(isinstance(each, dict) for each in (raw, before, after)):
        known = {key: patched(raw[key], before.get(key), item) if key in raw else item for key, item in after.items()}
        return known | {key: item for key, item in raw.items() if key not in before and key not in after}
    if all(isinstance(each, list) for each in (raw, before, after)) and len(raw) == len(before) == len(after):
        # Items are replaced whole, since a bad one was read as a default that need not match it part for part.
        return [given if old == new else new for given, old, new in zip(raw, before, after, strict=True)]
    return raw if before == after else after


def _struct_type_in(kind: Any) -> Any:
    """The Struct or dataclass that `kind` is, or that it includes if it is a union. None if there is none."""
    options: Iterable[Any] = get_args(kind) if isinstance(kind, UnionType) else [kind]
    classes = (option for option in options if isinstance(option, type))
    return next((option for option in classes if issubclass(option, msgspec.Struct) or is_dataclass(option)), None)


def _within(place: str, key: str) -> str:
    key = "".join(filter(str.isprintable, key[:60]))
    return f"{place}.{key}" if place else key


def _requirement(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType() | inspect.FloatType() if kind.le is not None:
            wanted = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return f"must be {wanted} from {kind.ge} to {kind.le}"
        case inspect.LiteralType():
            return f"must be one of {', '.join(map(str, kind.values))}"
        case inspect.BoolType():
            return "must be true or false"
    return "cannot be read"
