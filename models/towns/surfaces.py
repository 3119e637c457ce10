"""What a tyre feels on each kind of a town's ground."""

import numpy as np

from models.geometry.mesh import Array
from physics.tyres import ASPHALT, GRASS, GRAVEL, KERB, SAND, SETTS, SURFACES, Surface

from .ground import Cover

_UNLIKE_ASPHALT = {
    Cover.COBBLES: SETTS,
    Cover.GRAVEL: GRAVEL,
    Cover.KERB: KERB,
    Cover.VERGE: GRASS,
    Cover.GRASS: GRASS,
    Cover.GARDEN: GRASS,
    Cover.PARK: GRASS,
    Cover.PITCH: GRASS,
    Cover.WOOD: GRASS,
    Cover.FIELD: GRASS,
    Cover.SAND: SAND,
    Cover.ROCK: GRAVEL,
    Cover.BALLAST: GRAVEL,
    Cover.BED: SAND,
}


def surface_of(cover: Cover) -> Surface:
    return _UNLIKE_ASPHALT.get(cover, ASPHALT)


def surface_indices(covers: Array) -> Array:
    """For each Cover, an index into SURFACES, as `StaticMesh.surfaces` has them."""
    return np.array([SURFACES.index(surface_of(cover)) for cover in Cover], np.uint8).take(covers)
