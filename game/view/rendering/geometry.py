"""Turns arrays into Panda3D geometry."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import numpy as np
from panda3d.core import (
    BoundingBox,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    LODNode,
    NodePath,
    OmniBoundingVolume,
    Point3,
)

from models.geometry.mesh import MATERIAL, Array, Mesh
from physics.exchange import raw_bytes

COLOURED = np.dtype([("vertex", "f4", 3), ("color", "u1", 4)])
SURFACE = np.dtype([*COLOURED.descr, ("facing", "i1", 4), ("made_of", "u1", 4)])  # see glsl/surface.vert
NUMERIC_TYPES: dict[str, Any] = {"uint8": Geom.NT_uint8, "int8": Geom.NT_int8, "float32": Geom.NT_float32}
MAX_SHORT_INDEX = 0xFFFE  # The next one would end a strip.
CREASE_ANGLE = 0.72  # rad between two faces, beyond which their edge stays sharp


@cache
def _format(layout: np.dtype) -> GeomVertexFormat:
    contents: dict[str, Any] = {"vertex": Geom.C_point, "color": Geom.C_color}
    columns = GeomVertexArrayFormat()
    for name in layout.names or ():
        numeric_type = NUMERIC_TYPES[layout[name].base.name]
        columns.add_column(
            InternalName.make(name), layout[name].shape[0], numeric_type, contents.get(name, Geom.C_other)
        )
    return GeomVertexFormat.register_format(columns)


def coloured(triangles: Array, colours: Array, layout: np.dtype = COLOURED) -> Array:
    """Vertices with a position and a colour, in an array of shape (triangles, 3)."""
    vertices = np.zeros(triangles.shape[:2], layout)
    scaled = colours * np.float32(255.0) + np.float32(0.5)
    vertices["vertex"] = triangles
    vertices["color"] = scaled.clip(0.0, 255.0, out=scaled).astype(np.uint8)[..., :4]
    return vertices


def surface_vertices(mesh: Mesh, normals: Array | None = None, feet: Array | None = None) -> Array:
    """Flat-shaded unless `normals` are given. `feet` has, for each triangle, where its object stands on the ground."""
    vertices = coloured(*mesh, SURFACE)
    vertices["facing"][..., :3] = np.rint(127.0 * (mesh.normals()[:, None] if normals is None else normals))
    # The height above the object's foot is stored in quarters of a metre.
    height = 127 if feet is None else np.rint(4.0 * (mesh.triangles[..., 2] - feet[:, 2:])).clip(-127, 127)
    vertices["facing"][..., 3] = height
    vertices["made_of"][..., 0] = mesh.colours[..., MATERIAL]
    return vertices


def smooth_vertices(mesh: Mesh) -> Array:
    return surface_vertices(mesh, mesh.smooth_normals(CREASE_ANGLE))


def make_node(vertices: Array, changing: bool = False, indices: Array | None = None) -> GeomNode:
    """Every three vertices, or three `indices`, are a triangle.

    A `changing` node is never culled, so its bounds need no upkeep.
    """
    node = GeomNode("mesh")
    if not vertices.size:
        return node
    usage: Literal[2, 3] = Geom.UH_dynamic if changing else Geom.UH_static
    data = GeomVertexData("mesh", _format(vertices.dtype), usage)
    data.modify_array_handle(0).copy_data_from(raw_bytes(np.ascontiguousarray(vertices)))
    triangles = GeomTriangles(Geom.UH_static)
    if indices is None:
        triangles.add_consecutive_vertices(0, vertices.size)
    else:
        is_short = vertices.size <= MAX_SHORT_INDEX
        triangles.set_index_type(Geom.NT_uint16 if is_short else Geom.NT_uint32)
        packed = indices.astype(np.uint16 if is_short else np.uint32)
        triangles.modify_vertices().modify_handle().copy_data_from(raw_bytes(packed))
    geom = Geom(data)
    geom.add_primitive(triangles)
    corners = np.ascontiguousarray(vertices["vertex"].reshape(-1, 3).T)
    box = BoundingBox(Point3(*corners.min(axis=1)), Point3(*corners.max(axis=1)))
    geom.set_bounds(OmniBoundingVolume() if changing else box)
    node.add_geom(geom)
    node.set_bounds_type(BoundingBox.BT_box)
    return node


def rewrite(node: GeomNode, first: int, vertices: Array) -> None:
    """Overwrite a changing node's vertices from index `first`."""
    target = node.modify_geom(0).modify_vertex_data().modify_array_handle(0)
    target.copy_subdata_from(first * vertices.itemsize, vertices.nbytes, raw_bytes(vertices))


def add_lod_switch(
    parent: NodePath, centre: Array | tuple[float, float, float], nearest: float, farthest: float
) -> "NodePath[LODNode]":
    """Adds a node whose first child is drawn only while the camera is between those distances from `centre`."""
    switch = LODNode("range")
    switch.set_center(Point3(*centre))
    switch.add_switch(farthest, nearest)
    return parent.attach_new_node(switch)


def grouped(vertices: Array, keys: Array) -> Iterator[tuple[int, Array]]:
    """For each key: the index of its first triangle, and all its triangles in their original order."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=np.inf))
    # numpy moves plain bytes several times faster than records.
    ordered = vertices.view(np.uint8).take(order, axis=0).view(vertices.dtype)
    return zip(order[starts].tolist(), np.split(ordered, starts[1:]), strict=False)


def group_by_cell(vertices: Array, anchors: Array, size: float) -> tuple[Array, list[Array]]:
    """The middles of the cells of a map grid, and the triangles whose `anchors` are in each, for culling."""
    cells = np.floor(anchors[:, :2] / size).astype(np.int64)
    groups = dict(grouped(vertices, cells @ (1 << 20, 1)))
    return (cells[list(groups)] + 0.5) * size, list(groups.values())
