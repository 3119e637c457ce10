"""What a car can hit of the buildings."""

import numpy as np

from models.geometry.mesh import Array

from .building import Buildings, RoofPart

QUAD_TRIANGLES = (0, 1, 2, 0, 2, 3)


def solid_triangles(buildings: Buildings) -> Array:
    """(n, 3, 3): the walls, the ceilings of passages, and the roofs that a car could land on."""
    walls, roofs = buildings.walls, buildings.roofs
    quads = upright_quads(walls.ends, walls.bottoms, buildings.eaves[walls.owners])
    is_solid = buildings.reachable[roofs.owners] | (roofs.parts == RoofPart.UNDERSIDE)
    overhead = roofs.vertices[roofs.triangles[is_solid]].astype(np.float32)
    triangles = np.concatenate([quads[:, QUAD_TRIANGLES].reshape(-1, 3, 3), overhead])
    # A triangle with no area gives Bullet no normal.
    doubled_areas = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.asarray(triangles[np.abs(doubled_areas).sum(axis=1) > 1e-3])


def upright_quads(ends: Array, bottoms: Array, tops: Array) -> Array:
    """(n, 4, 3) above (n, 2, 2) lines, from the bottom of the first end. They are seen from the right of the line."""
    quads = np.empty((len(ends), 4, 3), np.float32)
    quads[:, :2, :2] = ends
    quads[:, 2:, :2] = ends[:, ::-1]
    quads[:, :2, 2] = bottoms[:, None]
    quads[:, 2:, 2] = tops[:, None]
    return quads
