"""Everything there is to draw of a track, sorted by how far away it should be drawn."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import EMPTY, Array, Mesh

from .sign import Sign as Sign
from .squares import SquareScenery

# A thing that does not stand on the ground is given a foot this far below it, so that it is drawn as clear of it.
OFF_GROUND_HEIGHT = 100.0  # m


class GroundedMesh(NamedTuple):
    """Things on the ground."""

    mesh: Mesh
    feet: Array  # for each triangle, (x, y, z) of the point at which its object meets the ground


class Stretches(NamedTuple):
    """A road, in lengths that change detail together."""

    mesh: Mesh = EMPTY
    numbers: Array = np.zeros(0, int)  # for each triangle, the index of its stretch


@dataclass
class TrackVisuals:
    road: Stretches = field(default_factory=Stretches)
    far_road: Stretches = field(default_factory=Stretches)
    land: list[Mesh] = field(default_factory=list)
    landmarks: list[Mesh] = field(default_factory=list)
    near: list[GroundedMesh] = field(default_factory=list)
    far: list[GroundedMesh] = field(default_factory=list)  # stands in for `near`
    ground_cover: list[GroundedMesh] = field(
        default_factory=list
    )  # blades, seen from both sides and lit as the ground is
    markings: list[Mesh] = field(default_factory=list)  # paint that lies on another surface
    stains: list[Mesh] = field(default_factory=list)  # see-through films that darken a surface: wear, and soft shade
    shadows: list[Mesh] = field(default_factory=list)  # painted shadows, for when the renderer casts none
    lamps: Array = field(default_factory=lambda: np.zeros((0, 3)))  # the middles of pools of light on the road
    signs: list[Sign] = field(default_factory=list)
    squares: SquareScenery | None = None

    def add_near(self, mesh: Mesh) -> None:
        """Adds a mesh that is fixed to something else, and not to the ground."""
        self.near.append(
            GroundedMesh(mesh, mesh.centres() - np.float32(OFF_GROUND_HEIGHT) * np.array([0, 0, 1], np.float32))
        )
