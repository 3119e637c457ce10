"""The buildings of each square as scene-graph nodes. The `facade` program draws their windows and doors."""

from collections.abc import Iterator

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.view.rendering.geometry import make_node
from game.view.rendering.layers import CASTS_SHADOW, Layer, add_layer
from game.view.rendering.lighting import uniform_array
from models.geometry.mesh import Array
from models.geometry.squares import TOP_LEVEL, Square
from models.scenery.facades import COURSES, OPENINGS, Cladding, Facades, Faces, Pattern
from models.scenery.squares import Detail, SquareScenery
from models.scenery.themes import Theme

from .layout import Layout

FACADE = np.dtype(  # see glsl/facade.vert
    [
        ("vertex", "f4", 3),
        ("grid", "f4", 2),
        ("color", "u1", 4),
        ("facing", "i1", 4),
        ("facade", "u1", 4),
        ("accent", "u1", 4),
    ]
)
GEOMETRY_WORDS = 5  # of four bytes in a vertex. The rest are alike for all of a face's corners, but for the lamplight.
TRIANGLES = {3: (0, 1, 2), 4: (0, 1, 2, 0, 2, 3)}  # of a face with so many corners


class BuildingSquares:
    """A `Builder`. Buildings have a tree of their own, in `layer`, because they have a program of their own."""

    def __init__(self, root: NodePath, scenery: SquareScenery, layout: Layout, theme: Theme) -> None:
        self._scenery = scenery
        self._layout = layout
        self.layer = add_layer(root, Layer.SCENERY, "facade" if theme.time == "day" else "facade LIT")
        self.layer.set_shader_inputs(
            openings=uniform_array(np.reshape([OPENINGS[pattern] for pattern in Pattern], (-1, 4))),
            courses=uniform_array(np.array([COURSES[cladding] for cladding in Cladding])),
        )

    def build_far(self, square: Square, parent: NodePath) -> Iterator[None]:
        if square.level == TOP_LEVEL:
            parent.hide(CASTS_SHADOW)
        return self._build(square, self._layout.detail(square), parent)

    def build_near(self, square: Square, parent: NodePath) -> Iterator[None]:
        return self._build(square, Detail.NEAR, parent)

    def discard_near(self, square: Square) -> None:
        """All of a square's buildings go with its node."""

    def _build(self, square: Square, detail: Detail, parent: NodePath) -> Iterator[None]:
        facades = self._scenery.buildings(square, detail)
        yield
        if facades.faces:
            parent.attach_new_node(_node(facades))
        yield


def _vertices(faces: Faces, accents: Array) -> Array:
    """(faces, corners, words). Whole words are moved several times faster than the fields of a record."""
    corners = faces.corners
    count, sides, _ = corners.shape
    normals = np.cross(
        corners[:, 2] - corners[:, 0], corners[:, -1] - corners[:, 1] if sides == 4 else corners[:, 2] - corners[:, 1]
    )
    shared = np.zeros((count, 4, 4), np.uint8)
    colour, facing, facade, accent = shared.transpose(1, 0, 2)
    colour[:, :3], colour[:, 3] = faces.colours, 255
    lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None] + 1e-12
    facing.view(np.int8)[:, :3], facing[:, 3] = np.rint(127.0 * normals / lengths), faces.on_ground
    facade[:, 0], facade[:, 1] = faces.patterns, faces.claddings
    accent[:, :3] = accents[faces.owners]
    words = np.zeros((count, sides, FACADE.itemsize // 4), np.uint32)
    words.view(np.float32)[..., :3] = corners
    if faces.grid is not None and faces.cells is not None:
        words.view(np.float32)[..., 3:GEOMETRY_WORDS] = faces.grid
        facade[:, 2:] = np.rint(10.0 * faces.cells).clip(0, 255)
    words[..., GEOMETRY_WORDS:] = shared.view(np.uint32).reshape(count, 1, 4)
    if faces.lamplight is not None:
        words.view(np.uint8)[..., -1] = 255.0 * faces.lamplight
    return words


def _node(facades: Facades) -> GeomNode:
    vertices, indices, first = [], [], 0
    for faces in facades.faces:
        count, sides, _ = faces.corners.shape
        vertices.append(_vertices(faces, facades.accents).ravel())
        indices.append((first + sides * np.arange(count)[:, None] + TRIANGLES[sides]).ravel())
        first += sides * count
    return make_node(np.concatenate(vertices).view(FACADE), indices=np.concatenate(indices))
