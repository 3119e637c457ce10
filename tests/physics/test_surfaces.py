from contextlib import closing

import numpy as np
import pytest
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode

from input.controls import Controls
from physics.settings import TICK_RATE, Body, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.tyres import ASPHALT, GRASS, GRAVEL, SNOW, SURFACES
from tests.helpers import slab, through_bytes

FLAT_OUT = Controls(throttle=1.0)


def patch(west, east, south, north, *surfaces, z=0.0):
    """With a surface for each of its two triangles, or one for both."""
    mesh = slab([(west, south, z), (east, south, z), (east, north, z), (west, north, z)])
    return mesh._replace(surfaces=np.resize([SURFACES.index(each) for each in surfaces], 2).astype(np.uint8))


def drive(simulation, seconds, controls=FLAT_OUT):
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([controls])
    return [tyre.surface for tyre in simulation.car(0).tyres]


@pytest.mark.parametrize("solid", [True, False])
def test_each_tyre_has_the_surface_of_its_own_mesh_and_triangle(solid):
    meshes = [patch(-9, 0, -9, 9, GRAVEL), patch(0, 1.52, -9, 9, GRASS, SNOW)]
    with closing(Simulation(Scene(meshes=meshes, ground_plane=False))) as simulation:
        simulation.set_solid(0, solid)
        assert drive(simulation, 0.1, Controls()) == [GRAVEL, SNOW, GRAVEL, GRASS]


def test_a_car_on_a_bridge_does_not_feel_the_grass_below():
    deck = slab([(-9, -9, 0.3), (9, -9, 0.3), (9, 9, 0.3), (-9, 9, 0.3)])
    scene = Scene([CarSetup(start=Place((0.0, 0.0, 0.3)))], [patch(-50, 50, -50, 50, GRASS), deck], ground_plane=False)
    with closing(Simulation(scene)) as simulation:
        assert drive(simulation, 0.5) == [ASPHALT] * 4
        assert drive(simulation, 3.0) == [GRASS] * 4


def test_snow_slows_a_launch_and_ends_with_its_mesh():
    with closing(Simulation(Scene())) as dry, closing(Simulation(Scene(meshes=[patch(-9, 9, -9, 9, SNOW)]))) as snowy:
        drive(dry, 1.5)
        assert drive(snowy, 1.5) == [SNOW] * 4
        assert snowy.car(0).speed < 0.8 * dry.car(0).speed
        assert drive(snowy, 2.5) == [ASPHALT] * 4


def test_a_mesh_that_is_all_asphalt_changes_nothing():
    paved = patch(-50, 50, -50, 50, ASPHALT)
    motions = []
    for mesh in (paved, paved._replace(surfaces=None)):
        with closing(Simulation(Scene(meshes=[mesh], ground_plane=False))) as simulation:
            drive(simulation, 2.0, Controls(throttle=1.0, steer=0.4))
            motions.append(simulation.motion(0))
    assert motions[0] == motions[1]


def test_any_simulation_carries_on_alike_from_a_save_on_a_patch():
    scene = Scene(meshes=[patch(-9, 9, 1, 6, GRASS, GRAVEL)])
    with closing(Simulation(scene)) as first, closing(Simulation(scene)) as second:
        under = drive(first, 1.3)
        saved = through_bytes(first.save())
        first.restore(saved), second.restore(saved)
        assert [tyre.surface for tyre in second.car(0).tyres] == under != [ASPHALT] * 4
        assert drive(first, 2.0) == drive(second, 2.0) == [ASPHALT] * 4
        assert first.motion(0) == second.motion(0)


@pytest.mark.parametrize("surfaces", [[0], [0, len(SURFACES)], [-1, 0]])
def test_surfaces_that_do_not_fit_the_mesh_are_refused(surfaces):
    with pytest.raises(ValueError, match="for each triangle"):
        Simulation(Scene(meshes=[patch(0, 1, 0, 1, GRASS)._replace(surfaces=np.array(surfaces))]))


def test_a_wheel_on_a_body_of_the_programs_own_has_asphalt():
    def make_board():
        node = BulletRigidBodyNode("board")
        node.add_shape(BulletBoxShape((3.0, 3.0, 0.1)))
        return node

    scene = Scene(meshes=[patch(-9, 9, -9, 9, GRASS)], bodies=[Body("board", make_board)])
    with closing(Simulation(scene)) as simulation:
        assert drive(simulation, 0.3, Controls()) == [ASPHALT] * 4
