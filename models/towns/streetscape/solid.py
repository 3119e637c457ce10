"""What a car cannot drive through."""

import numpy as np

from models.geometry.mesh import Array, lathe, rgb

from .streetscape import FOUNTAIN_RADIUS, FOUNTAIN_RIM, TREES, Kind, Streetscape

# A trunk is a tall spike with three faces, which is the fewest that a town's many trees can have.
_BASE = np.array([(0.0, 0.44, -1.0), (-0.38, -0.22, -1.0), (0.38, -0.22, -1.0)])
_TRUNK = np.stack([_BASE, np.roll(_BASE, -1, axis=0), np.tile((0.0, 0.0, 9.0), (3, 1))], axis=1)
_BASIN = lathe([(FOUNTAIN_RADIUS, -1.0), (FOUNTAIN_RADIUS, FOUNTAIN_RIM), (0.0, 2.0)], 8, rgb("#000000")).triangles


def obstacle_triangles(streetscape: Streetscape) -> Array:
    """(n, 3, 3) of the trunks and the fountains."""
    parts = []
    for kinds, shape in ((TREES, _TRUNK), ((Kind.FOUNTAIN,), _BASIN)):
        things = streetscape.fixed.only(np.isin(streetscape.fixed.kinds, kinds))
        parts.append((shape * things.scales[:, None, None, None] + things.feet[:, None, None]).reshape(-1, 3, 3))
    return np.concatenate(parts, dtype=np.float32)
