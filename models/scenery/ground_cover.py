"""Tufts of grass and flowers, on whatever ground will grow them."""

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import MATERIAL, Mesh, blend, made_of, rgb, shade

from .themes import Theme
from .visuals import GroundedMesh

# Tufts on a square metre at a scenery density of 2. They grow in number with the square of the density's excess over 1.
TUFTS_PER_M2 = {Material.GRASS: 0.85, Material.SAND: 0.05}
MAX_TUFTS = 70_000
BLADES_PER_TUFT = 3
FLOWERING_SHARE = 0.035  # of the tufts
STRAW = rgb("#9a9a52")


def ground_cover(ground: Mesh, theme: Theme, density: float) -> list[GroundedMesh]:
    if theme.ground not in TUFTS_PER_M2:
        return []
    soil = ground.only((ground.colours[:, 0, MATERIAL] == theme.ground) & (ground.normals()[:, 2] > 0.7))
    edges = soil.triangles[:, 1:] - soil.triangles[:, :1]
    areas = 0.5 * np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    wanted = areas * TUFTS_PER_M2[theme.ground] * (density - 1.0) ** 2
    rng = np.random.default_rng(len(wanted))
    counts = rng.poisson(wanted * min(1.0, MAX_TUFTS / (wanted.sum() + 1e-9)))
    facets = np.arange(len(wanted)).repeat(counts)
    # Each tuft stands at a random point of its triangle. A point that falls outside is folded back in.
    shares = rng.random((len(facets), 2), np.float32)
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1.0, 1.0 - shares, shares)
    feet = soil.triangles[facets, 0] + np.einsum("na,nak->nk", shares, edges[facets])

    roots = made_of(soil.colours[facets, 0], Material.CLOTH)
    dryness = 0.15 if theme.ground == Material.GRASS else 0.49
    tips = shade(blend(roots, STRAW, dryness), rng.uniform(0.9, 1.3, len(feet)))
    if theme.flowers:
        flowering = rng.random(len(feet)) < FLOWERING_SHARE
        tips[flowering] = rng.choice([rgb(code, Material.CLOTH) for code in theme.flowers], flowering.sum())
    # The grass is taller in clumps, so that it does not look mown.
    tallness = 0.3 + 0.13 * np.sin(0.31 * feet[:, 0] + 2.0 * np.sin(0.23 * feet[:, 1]))
    feet = feet.repeat(BLADES_PER_TUFT, axis=0)
    height = tallness.repeat(BLADES_PER_TUFT) * rng.uniform(0.55, 1.25, len(feet))
    angle = rng.uniform(0.0, 2.0 * np.pi, len(feet))
    outward = np.column_stack([np.cos(angle), np.sin(angle), 0.0 * angle])
    across = 0.055 * outward[:, [1, 0, 2]] * (-1, 1, 0)
    root = feet + 0.06 * outward
    blades = np.stack([root - across, root + across, root + (0.5 * outward + (0, 0, 1)) * height[:, None]], axis=1)
    colours = np.stack([shade(roots, 0.92)] * 2 + [tips], axis=1).repeat(BLADES_PER_TUFT, axis=0)
    return [GroundedMesh(Mesh(blades.astype(np.float32), colours), feet)]
