"""Steps a setting through its choices, so that stepping back restores the draft exactly.

A choice can change more than its own setting: a stunt straightens the road, and a radius shrinks its neighbours. So
each step is applied to the draft as it was before the first step, and that draft is itself one of the choices.
"""

from dataclasses import replace
from typing import Any

from models.tracks.stunts import DEFAULT_SIZES, MAX_RADIUS

from . import edits
from .draft import Draft, Stepping
from .fields import SettingField
from .stunt_room import with_room_for_its_stunt

# Stepping starts from these values when the setting is unset.
DEFAULT_VALUES = {"radius": 40.0, "size": 14.0}  # m


def stepped(draft: Draft, field: SettingField, step: int) -> Draft:
    """Moves `field` on by `step` choices. Numbers stop at their ends, and other choices wrap round."""
    if draft.stepping and draft.stepping.key == field.key:
        _, start, earlier_steps = draft.stepping
    else:
        start = replace(draft, stepping=None)
        earlier_steps = 0
    steps = earlier_steps + step
    if field.key == "z":
        after = edits.raised(start, steps)
    else:
        lower, higher = _other_choices(start, field)
        if field.wraps:
            steps %= 1 + len(higher) + len(lower)
        else:
            steps = max(-len(lower), min(len(higher), steps))
        # Positive steps index `higher`, and negative steps count back from the end of `lower`.
        after = _with_choice(start, field, [None, *higher, *lower][steps]) if steps else start
    if not steps:
        return start
    if not field.wraps and step > 0 and earlier_steps > 0 and after.file == draft.file:
        # A step that changed nothing is not counted, so that the next step back has an effect.
        return draft
    return replace(after, stepping=Stepping(field.key, start, steps))


def _other_choices(start: Draft, field: SettingField) -> tuple[list[Any], list[Any]]:
    """Returns the choices before the current value, and those after it.

    The current value is among them only if the selected items do not all share it.
    """
    value = field.value(start)
    options = list(field.options)
    if field.wraps:
        split = options.index(value) + 1
    else:
        options = [option if option is None else float(option) for option in options]
        if field.key == "size" and (stunt := start.selected_items[-1].stunt):
            # A stunt's usual size shows as a number, so it is no choice of its own.
            value = value or DEFAULT_SIZES[stunt]
            options = [size for size in options if size and (stunt == "gap" or size <= MAX_RADIUS)]
        level = getattr(start.settings, field.key, DEFAULT_VALUES.get(field.key)) if value is None else value
        split = len([option for option in options if option is None or option <= level])
    lower = [option for option in options[:split] if option != value or field.is_mixed(start)]
    return lower, options[split:]


def _with_choice(start: Draft, field: SettingField, value: Any) -> Draft:
    draft = edits.changed(start, **{field.key: value})
    if field.key in ("stunt", "size"):
        return with_room_for_its_stunt(draft)
    return edits.with_radii_fitted(draft) if field.key in ("radius", "closed") else draft
