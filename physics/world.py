"""Builds the Bullet world and its fixed ground."""

from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha1
from math import cos, sin

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import (
    BulletPlaneShape,
    BulletRigidBodyNode,
    BulletShape,
    BulletTriangleMesh,
    BulletTriangleMeshShape,
    BulletWorld,
)
from panda3d.core import BitMask32, Point3, PTA_int, PTA_LVecBase3f, Vec3, load_prc_file_data

from .saving import plain_vector
from .settings import GRAVITY, Place, Scene, StaticMesh

load_prc_file_data(
    __name__,
    # The cache keeps every moving body's transform from every step until someone collects it.
    # Nobody does without a ShowBase, and with one the main task pays for it.
    "transform-cache false\n"
    # Pushes overlapping bodies apart without giving them speed, so a crash does not launch a car.
    "bullet-split-impulse true\n",
)

# Every body has the LOOSE bit, so everything collides. Only walls and the ground have the FIXED bit as well,
# so that a ray can look for them alone.
LOOSE = BitMask32.bit(0)
FIXED = BitMask32.bit(1)
SURFACED = BitMask32.bit(2)  # on a mesh that gives a surface for each triangle
SHARED_SHAPES = 5  # the meshes of about one track
MAX_COMPACT_TRIANGLES = 1 << 21  # A compact index has 21 bits for a triangle's number.
GROUND_REACH = 1.5  # m above a place and below it, within which its ground is looked for
STANCE_LENGTH = 3.0  # m over which the ground's slope is measured
STANCE_WIDTH = 1.6  # m


def fixed_bodies(scene: Scene) -> list[BulletRigidBodyNode]:
    floor = [_fixed("floor", BulletPlaneShape(Vec3.up(), 0.0), 0.8, LOOSE | FIXED)] if scene.ground_plane else []
    return floor + [
        _fixed(mesh_name(index), _mesh_shape(mesh), mesh.friction, _mask(mesh))
        for index, mesh in enumerate(scene.meshes)
    ]


def on_the_ground(world: BulletWorld, place: Place) -> Place:
    """The same place, at the height and the slope of the ground there. With no ground near, it is left as it is."""
    ahead, reach = Vec3(-sin(place.heading), cos(place.heading), 0.0), Vec3.up() * GROUND_REACH
    left = Vec3.up().cross(ahead)
    offsets = [step * side for step in (ahead * STANCE_LENGTH, left * STANCE_WIDTH) for side in (0.5, -0.5)]
    points = [Point3(*place.position) + offset for offset in offsets]
    hits = [world.ray_test_closest(point + reach, point - reach, FIXED) for point in points]
    if not all(hit.has_hit() for hit in hits):
        return place
    front, back, left_side, right_side = (Vec3(hit.get_hit_pos()) for hit in hits)
    middle, up = (front + back + left_side + right_side) / 4, (front - back).cross(left_side - right_side)
    return Place(plain_vector(middle), place.heading, plain_vector(up))


def mesh_name(index: int) -> str:
    """Of the body for that one of `Scene.meshes`, in any world."""
    return f"mesh {index}"


def copy_fixed(body: BulletRigidBodyNode) -> BulletRigidBodyNode:
    """For a second world. The two share their shape, which is all that is slow to build."""
    return _fixed(body.name, body.get_shape(0), body.get_friction(), body.get_into_collide_mask())


def build_world(fixed: list[BulletRigidBodyNode]) -> BulletWorld:
    world = BulletWorld()
    world.set_gravity(Vec3(0.0, 0.0, -GRAVITY))
    world.set_force_update_all_aabbs(False)  # sleepers cost nothing
    for body in fixed:
        world.attach(body)
    return world


def empty_world(world: BulletWorld) -> None:
    # Joints and vehicles hold raw pointers to their bodies, so they must go first.
    for joint in world.get_constraints():
        world.remove(joint)
    for vehicle in world.get_vehicles():
        world.remove(vehicle)
    for body in world.get_rigid_bodies():
        world.remove(body)


def _fixed(name: str, shape: BulletShape, friction: float, mask: BitMask32) -> BulletRigidBodyNode:
    body = BulletRigidBodyNode(name)
    body.add_shape(shape)
    body.set_friction(friction)
    body.set_into_collide_mask(mask)
    return body


def _mask(mesh: StaticMesh) -> BitMask32:
    mask = LOOSE | FIXED if mesh.is_wall else LOOSE
    return mask if mesh.surfaces is None else mask | SURFACED


def _mesh_shape(mesh: StaticMesh) -> BulletShape:
    corners = np.ascontiguousarray(mesh.triangles, np.float32)
    compress = mesh.compact and len(corners) <= MAX_COMPACT_TRIANGLES
    return _triangles_shape(_Triangles(sha1(corners.data, usedforsecurity=False).digest(), corners), compress)


@dataclass(frozen=True)
class _Triangles:
    """Compared by their digest, so that a cache need keep no copy of them."""

    digest: bytes
    corners: NDArray[np.float32] = field(compare=False)


@lru_cache(maxsize=SHARED_SHAPES)
def _triangles_shape(triangles: _Triangles, compress: bool) -> BulletShape:
    """A shape never changes, and is nearly all of a world's memory. So simulations of one track share theirs."""
    return BulletTriangleMeshShape(_bullet_mesh(triangles.corners), dynamic=False, compress=compress)


def _bullet_mesh(corners: NDArray[np.float32]) -> BulletTriangleMesh:
    points, indices = PTA_LVecBase3f(), PTA_int()
    points.set_data(corners.tobytes())
    indices.set_data(np.arange(len(points), dtype=np.intc).tobytes())
    mesh = BulletTriangleMesh()
    mesh.add_array(points, indices)
    return mesh
