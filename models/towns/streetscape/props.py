"""The streetscape's loose things, as the physics takes them."""

from collections.abc import Sequence

import numpy as np

from physics.prop_field import PropField, PropKind
from physics.props import BOX_PROPORTIONS
from physics.settings import Prop

from .streetscape import LOOSE_KINDS, Kind, Streetscape

# A prop is held this far above the highest ground under it, or Bullet would push it out of place.
GROUND_GAP = 0.12  # m
_SIGN = PropKind("post", 2.8, 12.0)
_TRAFFIC_LIGHT = PropKind("post", 3.4, 22.0)
_FENCE = PropKind("fence", 2.5, 12.0)
PROP_KINDS = {
    Kind.LAMP: PropKind("pole", 7.0, 35.0),
    Kind.NAME_SIGN: _SIGN,
    Kind.GIVE_WAY_SIGN: _SIGN,
    Kind.STOP_SIGN: _SIGN,
    Kind.NO_ENTRY_SIGN: _SIGN,
    Kind.CROSSING_SIGN: _SIGN,
    Kind.GREEN_LIGHT: _TRAFFIC_LIGHT,
    Kind.AMBER_LIGHT: _TRAFFIC_LIGHT,
    Kind.BUS_STOP: _SIGN,
    Kind.BIN: PropKind("bin", 1.0, 9.0),
    Kind.BENCH: PropKind("bench", 1.8, 24.0),
    Kind.FENCE: _FENCE,
    Kind.RAILING: _FENCE,
    Kind.PARKED_CAR: PropKind("car", 4.2, 600.0),
    Kind.STALL: PropKind("stall", 2.8, 40.0),
}


def half_extents(kind: Kind) -> tuple[float, float, float]:
    """Of a loose thing's box."""
    shape, size, _ = PROP_KINDS[kind]
    x, y, z = (0.5 * size * share for share in BOX_PROPORTIONS[shape])
    return x, y, z


def street_props(streetscape: Streetscape, extra: Sequence[Prop] = ()) -> PropField:
    """In the order of `streetscape.loose`, and then `extra`."""
    things = streetscape.loose
    kind_of = np.searchsorted(LOOSE_KINDS, things.kinds)
    halves = np.array([half_extents(kind) for kind in LOOSE_KINDS])[kind_of]
    rise = np.abs(things.slopes).sum(axis=1) * halves[:, :2].max(axis=1)
    positions = things.feet.astype(float)
    positions[:, 2] += halves[:, 2] + rise + GROUND_GAP
    return PropField(
        [*(PROP_KINDS[kind] for kind in LOOSE_KINDS), *(PropKind(prop.shape, prop.size, prop.mass) for prop in extra)],
        np.concatenate([kind_of, len(LOOSE_KINDS) + np.arange(len(extra))]),
        np.concatenate([positions, np.reshape([prop.position for prop in extra], (-1, 3))]),
        np.concatenate([things.headings, [prop.heading for prop in extra]]),
    )
