"""Cuts a road into stretches, each of which can be drawn in full or from afar."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import CHANNELS, Array, Mesh, merge
from models.scenery.visuals import Stretches

from .ribbon import Ribbon
from .road import Road

STRETCH, DISTANT_STRIDE = 16, 4  # samples


def near_and_far(road: Road, ribbons: Sequence[Ribbon]) -> tuple[Stretches, Stretches]:
    numbers = np.arange(len(road)) // STRETCH
    intricate = np.isin(numbers, numbers[(road.stunt | road.gap) > 0])
    numbered = [_numbered(ribbon, numbers) for ribbon in ribbons]
    near = merge(ribbon.mesh(road.rows) for ribbon in numbered)
    strides = ((DISTANT_STRIDE, ~intricate), (1, intricate))
    far = merge(ribbon.distant(stride, where) for ribbon in numbered for stride, where in strides)
    return _stretches(near), _stretches(far)


def _numbered(ribbon: Ribbon, numbers: Array) -> Ribbon:
    """The number rides along behind each colour, so the whole road is swept at once and not a stretch at a time."""
    column = np.broadcast_to(numbers[:, None, None], (*ribbon.colours.shape[:2], 1))
    return ribbon._replace(colours=np.concatenate([ribbon.colours, column], axis=2, dtype=np.float32))


def _stretches(mesh: Mesh) -> Stretches:
    return Stretches(Mesh(mesh.triangles, mesh.colours[..., :CHANNELS]), mesh.colours[:, 0, CHANNELS].astype(int))
