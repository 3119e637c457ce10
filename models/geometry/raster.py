"""Draws a mesh into a small picture, with no graphics driver, so that any thread can."""

import numpy as np

from .mesh import Array

SAMPLES = 2  # each way in a pixel


def seen_from(points: Array, heading: float, pitch: float) -> Array:
    """(right, down, away) of each point, looking `heading` rad left of +Y and `pitch` rad down."""
    ahead, right = np.array([-np.sin(heading), np.cos(heading), 0.0]), np.array([np.cos(heading), np.sin(heading), 0.0])
    away = ahead * np.cos(pitch) - (0.0, 0.0, np.sin(pitch))
    return np.asarray(points @ np.column_stack([right, np.cross(away, right), away]))


def rasterise(triangles: Array, colours: Array, size: tuple[int, int]) -> Array:
    """`triangles` are (x, y, depth) in pixels from the top left, with RGB at each corner. Returns rows of RGBA."""
    width, height = SAMPLES * np.array(size)
    corners = (triangles[..., :2] @ (1, 1j)) * SAMPLES - (0.5 + 0.5j)
    left, right = np.ceil(corners.real.min(axis=1)).clip(0), np.floor(corners.real.max(axis=1)).clip(None, width - 1)
    top, bottom = np.ceil(corners.imag.min(axis=1)).clip(0), np.floor(corners.imag.max(axis=1)).clip(None, height - 1)
    area = ((corners[:, 1] - corners[:, 0]).conj() * (corners[:, 2] - corners[:, 0])).imag
    across = (right - left + 1).clip(0).astype(int)
    counts = across * (bottom - top + 1).clip(0).astype(int) * (area < -1e-9)  # the rest face away
    # Every sample in every triangle's bounding box.
    owner = np.arange(len(counts)).repeat(counts)
    rows, columns = np.divmod(np.arange(len(owner)) - (counts.cumsum() - counts)[owner], across[owner])
    x, y = left[owner] + columns, top[owner] + rows
    to_corners = corners[owner] - (x + 1j * y)[:, None]
    weights = (to_corners[:, [1, 2, 0]].conj() * to_corners[:, [2, 0, 1]]).imag / area[owner, None]
    inside = np.flatnonzero((weights >= -1e-6).all(axis=1))
    inside = inside[np.argsort(-(weights[inside] * triangles[owner[inside], :, 2]).sum(axis=1))]
    nearest = np.full((height, width), -1)
    nearest[y[inside].astype(int), x[inside].astype(int)] = inside  # the last one written wins
    picture, drawn = np.zeros((height, width, 4)), nearest[nearest >= 0]
    picture[nearest >= 0] = np.column_stack(
        [np.einsum("nc,nck->nk", weights[drawn], colours[owner[drawn]]), np.ones(len(drawn))]
    )
    picture = picture.reshape(size[1], SAMPLES, size[0], SAMPLES, 4).mean(axis=(1, 3))
    picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
    return np.asarray(picture)
