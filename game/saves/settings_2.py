"""Brings format 2 of the settings up to format 3.

Format 2 had no switches for levelling and hill hold. Whoever had chosen the Pro preset still has it.
"""

from .lenient import Json

_OFF_IN_PRO = {"anti_lock", "traction_control", "counter_steer"}


def upgraded(raw: Json) -> Json:
    switched_off = {key.lower() for key, value in raw.items() if value is False}
    if switched_off >= _OFF_IN_PRO:
        return raw | {"levelling": False, "hill_hold": False}
    return raw
