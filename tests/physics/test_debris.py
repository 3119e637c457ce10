from contextlib import closing, contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from panda3d.core import Quat, Vec3

from physics.bullet_step import BULLET_LOCK
from physics.debris import MAX_MOVING_STEPS, MAX_PIECES, Debris, blend_debris, pose_rows
from physics.settings import Scene, StaticMesh
from physics.simulation import Simulation
from tests.helpers import slab, through_bytes

TILES = [slab([(x, -20, 0), (x + 20, -20, 0), (x + 20, 20, 0), (x, 20, 0)]).triangles for x in range(-30, 200, 20)]
FLOOR = StaticMesh(np.concatenate(TILES))
MIRROR = (0.2, 0.09, 0.11)
BUMPER = (1.6, 0.3, 0.25)


@contextmanager
def over_a_floor():
    scene = Scene(meshes=[FLOOR], ground_plane=False)
    with closing(Simulation(scene)) as simulation, BULLET_LOCK, closing(Debris(simulation.fixed_bodies)) as debris:
        yield debris


def pieces(debris):
    return {int(row[0]): row[1:] for row in pose_rows(debris.poses) if row[0] >= 0}


def settle(debris):
    for _ in range(MAX_MOVING_STEPS + 2):
        if debris.is_moving:
            debris.step()
    assert not debris.is_moving


@settings(max_examples=25)
@given(st.sampled_from([MIRROR, BUMPER]), st.floats(0, 80), st.floats(-25, 8), st.floats(-12, 12))
def test_a_piece_comes_to_rest_on_a_thin_floor_however_it_is_thrown(size, speed, rising, spin):
    with over_a_floor() as debris:
        debris.add(7, size, Vec3(0, 0, 1), Quat(), Vec3(speed, 0, rising), Vec3(spin, 3, -spin))
        settle(debris)
        assert 0.4 * min(size) < pieces(debris)[7][2] < 0.55 * max(size)


def test_the_oldest_piece_makes_way_and_one_that_falls_off_the_world_is_removed():
    with over_a_floor() as debris:
        for key in range(MAX_PIECES + 3):
            debris.add(key, MIRROR, Vec3(key, 400 if key == 5 else 0, 1), Quat(), Vec3(0), Vec3(0))
        assert set(pieces(debris)) == set(range(3, MAX_PIECES + 3))
        settle(debris)
        assert set(pieces(debris)) == set(range(3, MAX_PIECES + 3)) - {5}


def test_a_restored_piece_flies_on_as_it_would_have():
    with over_a_floor() as debris, over_a_floor() as other:
        debris.add(0, BUMPER, Vec3(0, 0, 1), Quat(), Vec3(9, 0, 6), Vec3(1, 2, 3))
        debris.step()
        other.restore(through_bytes(debris.save()))
        for _ in range(30):
            debris.step()
            other.step()
        assert pieces(debris)[0][0] > 3 and pieces(other)[0] == pytest.approx(pieces(debris)[0], abs=0.01)


def test_blending_takes_the_short_way_round_and_never_mixes_two_pieces():
    before = np.array([(1, 0, 0, 0, 1, 0, 0, 0), (2, 0, 0, 0, 1, 0, 0, 0)], np.float32)
    after = np.array([(1, 4, 0, 0, -1, 0, 0, 0), (3, 9, 9, 9, 1, 0, 0, 0)], np.float32)
    assert blend_debris(before, after, 0.5).tolist() == [[1, 2, 0, 0, 1, 0, 0, 0], before[1].tolist()]
