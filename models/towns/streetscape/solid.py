"""What a car cannot drive through."""

import numpy as np

from models.geometry.mesh import Array

from .streetscape import TREES, Streetscape

# A trunk is a tall spike with three faces, which is the fewest that a town's many trees can have.
_BASE = np.array([(0.0, 0.44, -1.0), (-0.38, -0.22, -1.0), (0.38, -0.22, -1.0)])
_TRUNK = np.stack([_BASE, np.roll(_BASE, -1, axis=0), np.tile((0.0, 0.0, 9.0), (3, 1))], axis=1)


def trunk_triangles(streetscape: Streetscape) -> Array:
    """(n, 3, 3)"""
    trees = streetscape.fixed.only(np.isin(streetscape.fixed.kinds, TREES))
    trunks = _TRUNK * trees.scales[:, None, None, None] + trees.feet[:, None, None]
    return np.asarray(trunks.reshape(-1, 3, 3), np.float32)
