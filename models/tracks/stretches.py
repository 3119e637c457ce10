"""Cuts a road into stretches, each of which can be drawn in full or from afar."""

from collections.abc import Sequence

import numpy as np

from models.geometry.mesh import CHANNELS, Array, Mesh, merge
from models.scenery.visuals import Stretches

from .ribbon import Ribbon
from .road import Road, Stunt

STRETCH_SAMPLES = 16
DISTANT_STRIDE = 4  # samples between the rows of a distant mesh


def near_and_far(road: Road, ribbons: Sequence[Ribbon], rows: Array) -> tuple[Stretches, Stretches]:
    """`rows` are the samples at which the near mesh is cut."""
    numbers = np.arange(len(road)) // STRETCH_SAMPLES
    # A stretch with a stunt or a gap keeps every sample, even from afar.
    intricate = np.isin(numbers, numbers[(road.stunt != Stunt.NONE) | road.gap])
    numbered = [_numbered(ribbon, numbers) for ribbon in ribbons]
    near = merge(ribbon.mesh(rows) for ribbon in numbered)
    strides = ((DISTANT_STRIDE, ~intricate), (1, intricate))
    far = merge(ribbon.distant(stride, where) for ribbon in numbered for stride, where in strides)
    return _stretches(near), _stretches(far)


def _numbered(ribbon: Ribbon, numbers: Array) -> Ribbon:
    """Adds the stretch's number as an extra colour channel, so that the whole road can be swept in one go."""
    column = np.broadcast_to(numbers[:, None, None], (*ribbon.colours.shape[:2], 1))
    return ribbon._replace(colours=np.concatenate([ribbon.colours, column], axis=2, dtype=np.float32))


def _stretches(mesh: Mesh) -> Stretches:
    return Stretches(Mesh(mesh.triangles, mesh.colours[..., :CHANNELS]), mesh.colours[:, 0, CHANNELS].astype(int))
