"""The medal times of release 0.3.0's built-in roads and cars, under physics 2. Nothing may bake them again.

That release stored no medal with a record. Later ones do, so a later change of physics needs no table like this.
"""

from functools import cache
from pathlib import Path

import msgspec


@cache
def physics_2_times() -> dict[str, dict[str, float]]:
    """By the key of a record."""
    return msgspec.json.decode(Path(__file__).with_suffix(".json").read_bytes(), type=dict[str, dict[str, float]])
