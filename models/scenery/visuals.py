"""Everything there is to draw of a track, sorted by how far away it should be drawn."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import Array, Mesh

from .themes import Theme

LAMPLIGHT, POOL_RADIUS = (1.9, 1.5, 1.1), 7.5  # m
KNEE = 0.92  # brighter than this eases towards white, so that sunlit snow keeps its facets
LAMPS_WITHIN = 90.0  # m; more than a stretch of road is long


class Sign(NamedTuple):
    """Lettering, read by someone facing `heading`."""

    text: str
    position: tuple[float, float, float]
    heading: float
    size: float  # m
    colour: Array


@dataclass
class TrackVisuals:
    road: list[tuple[Mesh, Mesh]] = field(default_factory=list)  # stretches, each as seen from near and from far
    land: list[Mesh] = field(default_factory=list)
    landmarks: list[Mesh] = field(default_factory=list)
    near: list[tuple[Mesh, Array]] = field(default_factory=list)  # with each triangle's object's (x, y)
    far: list[tuple[Mesh, Array]] = field(default_factory=list)  # stands in for `near`
    markings: list[Mesh] = field(default_factory=list)  # paint that lies on another surface
    shadows: list[Mesh] = field(default_factory=list)  # for when the renderer casts none; glow is opacity
    lamps: Array = field(default_factory=lambda: np.zeros((0, 3)))  # the middles of pools of light on the road
    signs: list[Sign] = field(default_factory=list)

    def add_near(self, mesh: Mesh) -> None:
        self.near.append((mesh, mesh.centres()[:, :2]))


def bake_light(mesh: Mesh, theme: Theme, lamps: Array | None = None) -> Array:
    """Lit colours. The fourth channel is how much sun falls there, which a cast shadow takes away."""
    normals = mesh.normals()
    sun = np.maximum(normals @ theme.to_sun, 0.0)
    sky = 0.86 + 0.14 * normals[:, 2] + 0.05 * normals[:, 0]
    light = (np.outer(sky, theme.skylight) + np.outer(sun, theme.sunlight)).astype(np.float32)[:, None]
    pools: Array | float = 0.0
    if lamps is not None and len(lamps):
        near = lamps[np.abs(lamps - mesh.triangles[0, 0]).max(axis=1) < LAMPS_WITHIN]
        squared = ((mesh.triangles[:, :, None] - near) ** 2).sum(axis=3)
        pools = np.exp(-squared / POOL_RADIUS**2).sum(axis=2, keepdims=True)
        # Lamps shine down, and add nothing to what the sun has already made bright.
        light = light + pools * (0.6 + 0.4 * normals[:, 2, None, None]) * np.maximum(LAMPLIGHT - light, 0.0)
    glow = mesh.colours[..., 3:]
    baked = np.empty_like(mesh.colours)
    lit = mesh.colours[..., :3] * (light + (1.0 - light) * glow)
    over = np.maximum(lit - KNEE, 0.0)
    baked[..., :3] = lit - over * over / (over + 1.0 - KNEE) * (1.0 - glow)
    baked[..., 3:] = sun[:, None, None] * (1.0 - glow) * np.maximum(1.0 - pools, 0.0)
    return baked
