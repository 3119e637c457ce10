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

from models.geometry.mesh import Array, Mesh
from physics.exchange import raw_bytes

COLOURED = np.dtype([("vertex", "f4", 3), ("color", "u1", 4)])
WITH_NORMALS = np.dtype([*COLOURED.descr, ("normal", "f4", 3)])


@cache
def _format(layout: np.dtype) -> GeomVertexFormat:
    meanings: dict[str, Any] = {"vertex": Geom.C_point, "color": Geom.C_color, "normal": Geom.C_normal}
    columns = GeomVertexArrayFormat()
    for name in layout.names or ():
        numbers: Any = Geom.NT_uint8 if layout[name].base == np.uint8 else Geom.NT_float32
        columns.add_column(InternalName.make(name), layout[name].shape[0], numbers, meanings.get(name, Geom.C_other))
    return GeomVertexFormat.register_format(columns)


def coloured(triangles: Array, colours: Array, layout: np.dtype = COLOURED) -> Array:
    """(triangles, 3) vertices."""
    vertices = np.empty(triangles.shape[:2], layout)
    vertices["vertex"], vertices["color"] = triangles, np.clip(colours, 0.0, 1.0) * 255.0 + 0.5
    return vertices


def lit_vertices(mesh: Mesh) -> Array:
    """For the LIT shader, where alpha runs from gloss at 0 to glow at 1."""
    vertices = coloured(mesh.triangles, mesh.colours * (1, 1, 1, 0.5) + (0, 0, 0, 0.5), WITH_NORMALS)
    vertices["normal"] = mesh.normals()[:, None]
    return vertices


def make_node(vertices: Array, changing: bool = False) -> GeomNode:
    """Every three vertices are a triangle. A `changing` node is never culled, so its bounds need no upkeep."""
    node = GeomNode("mesh")
    if not vertices.size:
        return node
    usage: Literal[2, 3] = Geom.UH_dynamic if changing else Geom.UH_static
    data = GeomVertexData("mesh", _format(vertices.dtype), usage)
    data.modify_array_handle(0).copy_data_from(raw_bytes(np.ascontiguousarray(vertices)))
    triangles = GeomTriangles(Geom.UH_static)
    triangles.add_consecutive_vertices(0, vertices.size)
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


def ranged(
    parent: NodePath, centre: Array | tuple[float, float, float], nearest: float, farthest: float
) -> "NodePath[LODNode]":
    """Its first child is drawn only between those distances from `centre`."""
    switch = LODNode("range")
    switch.set_center(Point3(*centre))
    switch.add_switch(farthest, nearest)
    return parent.attach_new_node(switch)


def squares(vertices: Array, anchors: Array, size: float) -> Iterator[tuple[tuple[float, float], Array]]:
    """Split triangles into map squares by their (x, y) `anchors`, so that each can be culled."""
    cells = np.floor(anchors / size).astype(np.int64)
    keys = cells[:, 0] * (1 << 20) + cells[:, 1]
    order = np.argsort(keys, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        x, y = (cells[group[0]] + 0.5) * size
        yield (x, y), vertices[group]
