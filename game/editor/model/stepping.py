"""Steps a setting through its choices, so that looking at one changes nothing.

A choice can change more than its own setting: a stunt straightens the road, and a radius shrinks its neighbours. So
each step is made from the draft as it was before the first, and that draft is one of the places to step to.
"""

from dataclasses import replace
from typing import Any

from . import edits
from .draft import Draft, Stepping
from .fields import Field
from .stunt_room import with_room_for_its_stunt

DEFAULT_VALUES = {"radius": 40.0, "size": 14.0}


def stepped(draft: Draft, field: Field, step: int) -> Draft:
    """Numbers stop at their ends, and all else goes round."""
    if draft.stepping and draft.stepping.key == field.key:
        _, start, before = draft.stepping
    else:
        start, before = replace(draft, stepping=None), 0
    steps = before + step
    if field.key == "z":
        after = edits.raised(start, steps)
    else:
        lower, higher = _other_choices(start, field)
        if field.wraps:
            steps %= 1 + len(higher) + len(lower)
        else:
            steps = max(-len(lower), min(len(higher), steps))
        after = _with_choice(start, field, [None, *higher, *lower][steps]) if steps else start
    if not steps:
        return start
    if not field.wraps and step > 0 and before > 0 and after.file == draft.file:
        return draft  # there is no room for more, so a step back must show at once
    return replace(after, stepping=Stepping(field.key, start, steps))


def _other_choices(start: Draft, field: Field) -> tuple[list[Any], list[Any]]:
    """Those before its value, and those after. Its value itself is a choice only if the selection differs in it."""
    value, options = field.value(start), list(field.options)
    if field.wraps:
        split = options.index(value) + 1
    else:
        options = [option if option is None else float(option) for option in options]
        level = getattr(start.settings, field.key, DEFAULT_VALUES.get(field.key)) if value is None else value
        split = sum(option is None or option <= level for option in options)
    return [option for option in options[:split] if option != value or field.is_mixed(start)], options[split:]


def _with_choice(start: Draft, field: Field, value: Any) -> Draft:
    draft = edits.changed(start, **{field.key: value})
    if field.key in ("stunt", "size"):
        return with_room_for_its_stunt(draft)
    return edits.with_radii_fitted(draft) if field.key in ("radius", "closed") else draft
