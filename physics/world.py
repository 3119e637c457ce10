"""Builds the Bullet world and its fixed ground."""

from functools import lru_cache

import numpy as np
from panda3d.bullet import (
    BulletPlaneShape,
    BulletRigidBodyNode,
    BulletShape,
    BulletTriangleMesh,
    BulletTriangleMeshShape,
    BulletWorld,
)
from panda3d.core import BitMask32, PTA_int, PTA_LVecBase3f, Vec3, load_prc_file_data

from .settings import GRAVITY, Scene, StaticMesh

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
SHARED_SHAPES = 4  # the meshes of about one track


def fixed_bodies(scene: Scene) -> list[BulletRigidBodyNode]:
    floor = [_fixed(BulletPlaneShape(Vec3.up(), 0.0), 0.8)] if scene.ground_plane else []
    return floor + [_fixed(_mesh_shape(mesh), mesh.friction, mesh.is_wall) for mesh in scene.meshes]


def copy_fixed(body: BulletRigidBodyNode) -> BulletRigidBodyNode:
    """For a second world. The two share their shape, which is all that is slow to build."""
    return _fixed(body.get_shape(0), body.get_friction(), body.get_into_collide_mask().has_bits_in_common(FIXED))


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


def _fixed(shape: BulletShape, friction: float, is_wall: bool = True) -> BulletRigidBodyNode:
    body = BulletRigidBodyNode("static")
    body.add_shape(shape)
    body.set_friction(friction)
    if not is_wall:
        body.set_into_collide_mask(LOOSE)
    return body


def _mesh_shape(mesh: StaticMesh) -> BulletShape:
    return _triangles_shape(np.asarray(mesh.triangles, np.float32).tobytes())


@lru_cache(maxsize=SHARED_SHAPES)
def _triangles_shape(corners: bytes) -> BulletShape:
    """A shape never changes, and is nearly all of a world's memory. So simulations of one track share theirs."""
    points, indices = PTA_LVecBase3f(), PTA_int()
    points.set_data(corners)
    indices.set_data(np.arange(len(points), dtype=np.intc).tobytes())
    triangles = BulletTriangleMesh()
    triangles.add_array(points, indices)
    # Compressed bounds are 16 bits across the whole mesh: too coarse for a long circuit.
    return BulletTriangleMeshShape(triangles, dynamic=False, compress=False)
