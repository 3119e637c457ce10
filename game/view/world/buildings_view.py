"""A town's buildings as scene-graph nodes. The `facade` program draws their windows and doors."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import GeomNode, NodePath

from game.view.rendering.geometry import add_lod_switch, make_node
from game.view.rendering.layers import Layer, add_layer
from game.view.rendering.lighting import uniform_array
from game.view.rendering.quality import Quality
from models.geometry.mesh import Array
from models.scenery.facades import COURSES, OPENINGS, BuildingMeshes, Cladding, Faces, Pattern
from models.scenery.themes import Theme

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
MAX_NEAR_RANGE = 260.0  # m from the camera to the middle of a cell that is drawn in full
CELL_SHARE = 0.6  # a cell's width, as a share of that range
DISTRICT_CELLS = 4  # along each side of a district, whose cells are drawn as one from afar
FAR_RANGE = 6.0  # times the quality's detail range


def add_buildings(root: NodePath, meshes: BuildingMeshes, quality: Quality, theme: Theme) -> None:
    layer = add_layer(root, Layer.SCENERY, "facade" if theme.time == "day" else "facade LIT")
    layer.set_shader_inputs(
        openings=uniform_array(np.reshape([OPENINGS[pattern] for pattern in Pattern], (-1, 4))),
        courses=uniform_array(np.array([COURSES[cladding] for cladding in Cladding])),
    )
    near_range = min(quality.detail_range, MAX_NEAR_RANGE)
    cell_size = CELL_SHARE * near_range
    cells, cell_of, cell_middles = _grouped(meshes.feet, meshes.feet[:, :2] // cell_size)
    _, district_of, district_middles = _grouped(cell_middles, cells // DISTRICT_CELLS)
    near, far = ([_vertices(faces, meshes.accents) for faces in each] for each in (meshes.near, meshes.far))
    near_nodes = _nodes(meshes.near, near, cell_of, len(cells))
    far_nodes = _nodes(meshes.far, far, cell_of, len(cells))
    district_nodes = _nodes(meshes.far, far, district_of[cell_of], len(district_middles))

    # A district is drawn cell by cell while any of its cells could be near.
    offsets = np.linalg.norm(cell_middles - district_middles[district_of], axis=1)
    districts = []
    for district, (middle, node) in enumerate(zip(district_middles, district_nodes, strict=True)):
        reach = near_range + offsets[district_of == district].max()
        districts.append(NodePath("district"))
        _add_near_and_far(layer, middle, districts[-1], reach, node, FAR_RANGE * quality.detail_range)
    for middle, district, close, distant in zip(cell_middles, district_of, near_nodes, far_nodes, strict=True):
        _add_near_and_far(districts[district], middle, NodePath(close), near_range, distant, 1e5)


def _add_near_and_far(
    parent: NodePath, middle: Array, near: NodePath, near_range: float, far: GeomNode, far_range: float
) -> None:
    switch = add_lod_switch(parent, middle, 0.0, near_range)
    switch.node().add_switch(far_range, near_range)
    near.reparent_to(switch)
    switch.attach_new_node(far)


def _grouped(places: Array, squares: Array) -> tuple[Array, Array, Array]:
    """The distinct squares, the index among them of each place's square, and the mean of the places in each."""
    distinct, group = np.unique(squares, axis=0, return_inverse=True)
    group = group.ravel()
    return distinct, group, np.column_stack([np.bincount(group, axis) / np.bincount(group) for axis in places.T])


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


def _nodes(lists: Sequence[Faces], vertices: Sequence[Array], group_of: Array, count: int) -> list[GeomNode]:
    """A node for each of `count` groups of buildings. `group_of` has each building's."""
    pieces: list[list[Array]] = [[] for _ in range(count)]
    patterns = []
    for sides, triangles in TRIANGLES.items():
        alike = [index for index, words in enumerate(vertices) if words.shape[1] == sides]
        groups = np.concatenate([group_of[lists[index].owners] for index in alike])
        ordered = np.concatenate([vertices[index] for index in alike]).take(np.argsort(groups, kind="stable"), axis=0)
        sizes = np.bincount(groups, minlength=count)
        for piece, words in zip(pieces, np.split(ordered, np.cumsum(sizes)[:-1]), strict=True):
            piece.append(words)
        patterns.append(sides * np.arange(sizes.max())[:, None] + triangles)
    nodes = []
    for roofs, walls in pieces:
        indices = np.concatenate(
            [patterns[1][: len(walls)].ravel(), patterns[0][: len(roofs)].ravel() + 4 * len(walls)]
        )
        nodes.append(make_node(np.concatenate([walls.ravel(), roofs.ravel()]).view(FACADE), indices=indices))
    return nodes
