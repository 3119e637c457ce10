"""Brings format 1 of the settings up to format 2.

Format 1 knew only Panda3D's names for a pad's controls. A binding that the player chose keeps its name, and so its
physical control. A default, saved along with a rebound key, becomes the standard control that it was meant to be.
"""

from contextlib import suppress
from dataclasses import replace

import msgspec

from input.bindings import DEFAULTS, Binding
from input.layouts import PANDA_NAMES

from .lenient import Json, as_json

_OLD_NAMES = {str(control): source for control, source in PANDA_NAMES.items()}


def upgraded(raw: Json) -> Json:
    """Whatever cannot be understood is left for the reader to report."""
    for key, rebound in raw.items():
        if key.lower() == "rebound" and isinstance(rebound, dict):
            _upgrade_bindings(rebound)
    return raw


def _upgrade_bindings(rebound: Json) -> None:
    for action, slots in list(rebound.items()):
        if action.lower() not in DEFAULTS or not isinstance(slots, list):
            continue
        pad_default = DEFAULTS[action.lower()][2]
        for index, slot in enumerate(slots):
            with suppress(msgspec.ValidationError):
                old = msgspec.convert(slot, Binding)
                if (new := _upgraded_binding(old, pad_default)) != old:
                    slots[index] = slot | as_json(new)
                _unbind_from_rewind(rebound, old)


def _unbind_from_rewind(rebound: Json, chosen: Binding) -> None:
    """Format 1 had no rewind, so a player may have bound its default controls to something else. They keep them."""
    for index, default in enumerate(DEFAULTS["rewind"]):
        if default and default.name == chosen.name:
            rebound.setdefault("rewind", as_json(DEFAULTS["rewind"]))[index] = None


def _upgraded_binding(binding: Binding, default: Binding | None) -> Binding:
    if default and binding == _OLD_NAMES[default.name]:
        return default
    # On Windows, half of a 16-bit axis wrapped round. A binding learnt there lies outside -1 to 1, and is moved back.
    middle = 0.5 * (binding.rest + binding.full)
    if middle > 1.0:
        shift = -2.0
    elif middle < -1.0:
        shift = 2.0
    else:
        shift = 0.0
    return replace(binding, rest=binding.rest + shift, full=binding.full + shift)
