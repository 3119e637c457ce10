"""Draws a mesh into a small picture, with no graphics driver, so that any thread can."""

import numpy as np

from .mesh import Array

SUPERSAMPLING = 2  # samples along each side of a pixel


def seen_from(points: Array, heading: float, pitch: float) -> Array:
    """(right, down, away) of each point, looking `heading` rad left of +Y and `pitch` rad down."""
    ahead = np.array([-np.sin(heading), np.cos(heading), 0.0])
    right = np.array([np.cos(heading), np.sin(heading), 0.0])
    away = ahead * np.cos(pitch) - (0.0, 0.0, np.sin(pitch))
    return np.asarray(points @ np.column_stack([right, np.cross(away, right), away]))


def rasterise(triangles: Array, colours: Array, size: tuple[int, int]) -> Array:
    """`triangles` are (x, y, depth) in pixels from the top left, with RGB at each corner. Returns rows of RGBA."""
    width, height = SUPERSAMPLING * np.array(size)
    # Positions are complex numbers, x + iy. The imaginary part of conj(a) * b is then the cross product of a and b.
    corners = (triangles[..., :2] @ (1, 1j)) * SUPERSAMPLING - (0.5 + 0.5j)
    left, right = np.ceil(corners.real.min(axis=1)).clip(0), np.floor(corners.real.max(axis=1)).clip(None, width - 1)
    top, bottom = np.ceil(corners.imag.min(axis=1)).clip(0), np.floor(corners.imag.max(axis=1)).clip(None, height - 1)
    area = ((corners[:, 1] - corners[:, 0]).conj() * (corners[:, 2] - corners[:, 0])).imag
    box_width = (right - left + 1).clip(0).astype(int)
    box_height = (bottom - top + 1).clip(0).astype(int)
    front_facing = area < -1e-9
    counts = np.where(front_facing, box_width * box_height, 0)
    # The arrays below have a row for every sample in every triangle's bounding box.
    owner = np.arange(len(counts)).repeat(counts)
    index_in_box = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
    rows, columns = np.divmod(index_in_box, box_width[owner])
    x, y = left[owner] + columns, top[owner] + rows
    to_corners = corners[owner] - (x + 1j * y)[:, None]
    weights = (to_corners[:, [1, 2, 0]].conj() * to_corners[:, [2, 0, 1]]).imag / area[owner, None]
    inside = np.flatnonzero((weights >= -1e-6).all(axis=1))
    depths = (weights[inside] * triangles[owner[inside], :, 2]).sum(axis=1)
    inside = inside[np.argsort(-depths)]
    nearest = np.full((height, width), -1)
    # The samples are in order from far to near, so the nearest is written last and stays.
    nearest[y[inside].astype(int), x[inside].astype(int)] = inside
    drawn = nearest[nearest >= 0]
    picture = np.zeros((height, width, 4))
    picture[nearest >= 0] = np.column_stack(
        [np.einsum("nc,nck->nk", weights[drawn], colours[owner[drawn]]), np.ones(len(drawn))]
    )
    picture = picture.reshape(size[1], SUPERSAMPLING, size[0], SUPERSAMPLING, 4).mean(axis=(1, 3))
    picture[..., :3] /= np.maximum(picture[..., 3:], 1e-6)
    return np.asarray(picture)
