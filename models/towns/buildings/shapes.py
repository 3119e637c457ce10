"""The few shapes that a building's fittings are made of, for many buildings at once."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import Array, mix
from models.scenery.facades import Cladding, Faces

from .building import WALL, Buildings
from .edges import leftward
from .solid import upright_quads

TRIM = (248, 244, 234)
TRIM_SHARE = 0.6  # of a cornice's colour; the rest is its wall's
GOLDEN_RATIO = 0.6180339887

Section = Sequence[tuple[float, float]]
"""A line across something that runs along a wall, as m out and m up. It runs anticlockwise round the solid."""


def scattered(numbers: Array) -> Array:
    """A share from 0 to 1 for each whole number, which is far from those of its neighbours."""
    return np.asarray(numbers * GOLDEN_RATIO % 1.0)


def trim_colours(buildings: Buildings) -> Array:
    return mix(buildings.colours[:, WALL].astype(float), TRIM, TRIM_SHARE)


def unit_directions(vectors: Array) -> Array:
    """As seen from above."""
    return np.asarray(vectors[:, :2] / np.maximum(np.hypot(vectors[:, :1], vectors[:, 1:2]), 1e-9))


def swept(
    ends: Array,
    section: Section,
    owners: Array,
    colours: Array,
    stretch: Array | float = 1.0,
    cladding: Cladding = Cladding.RENDER,
) -> Faces:
    """The section along each of (n, 2, 3) lines, which have the building on their left. `stretch` scales its height."""
    lines = _offset(ends, section, stretch)
    quads = np.concatenate([lines[:-1], lines[1:, :, ::-1]], axis=2).reshape(-1, 4, 3)
    strips = len(section) - 1
    return Faces(quads, np.tile(owners, strips), np.tile(colours, (strips, 1)), claddings=cladding)


def end_caps(ends: Array, section: Section, owners: Array, colours: Array) -> Faces:
    """They close both ends of what `swept` gives for a section of four points."""
    lines = _offset(ends, section, 1.0).transpose(1, 2, 0, 3)
    return Faces(
        np.concatenate([lines[:, 0, ::-1], lines[:, 1]])[:, ::-1], np.tile(owners, 2), np.tile(colours, (2, 1))
    )


def _offset(ends: Array, section: Section, stretch: Array | float) -> Array:
    """(points of the section, n, 2, 3)."""
    outward = -leftward(unit_directions(ends[:, 1] - ends[:, 0]))
    lines = np.empty((len(section), *ends.shape), np.float32)
    for line, (out, up) in zip(lines, section, strict=True):
        shift = np.column_stack([out * outward, np.broadcast_to(up * stretch, len(ends))])
        line[:] = ends + shift[:, None]
    return lines


def boxes(
    places: Array, along: Array, sizes: Array, heights: Array, owners: Array, colours: Array, cladding: Cladding
) -> Faces:
    """Four sides and a top. `sizes` are along and across, and `heights` are of the bottom and the top."""
    axes = np.stack([along, leftward(along)], axis=1) * sizes[..., None]
    plan = places[:, None] + np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]) @ axes
    sides = [upright_quads(plan[:, (side - 1, side)], heights[:, 0], heights[:, 1]) for side in range(4)]
    top = np.dstack([plan, heights[:, 1:].repeat(4, axis=1)]).astype(np.float32)
    return Faces(np.concatenate([*sides, top]), np.tile(owners, 5), np.tile(colours, (5, 1)), claddings=cladding)
