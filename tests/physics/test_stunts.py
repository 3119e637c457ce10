from contextlib import closing
from math import hypot

import numpy as np
import pytest

from input.controls import Controls
from physics.settings import DT, GRAVITY, TICK_RATE, CarSetup, Place, Prop, Scene
from physics.simulation import Simulation, make_exchange
from physics.snapshot import blend_props
from tests.helpers import slab

WALL = slab([(-3, -9, 0), (-3, 9, 0), (-3, 9, 9), (-3, -9, 9)])


def run(simulation, seconds, **controls):
    states = []
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([Controls(**controls)])
        states.append(simulation.walker_state())
    return states


@pytest.fixture
def on_foot():
    with closing(Simulation(Scene(meshes=[WALL], stunts=True))) as simulation:
        assert run(simulation, 1.0, doors=1)[-1].on_foot
        yield simulation


@pytest.mark.parametrize(("x", "y"), [(0, 1), (0, -1), (-1, 1), (-0.707, -0.707)])
def test_it_runs_at_ten_metres_a_second_in_any_direction(on_foot, x, y):
    first, *_, last = run(on_foot, 0.1, doors=1, walk_x=x, walk_y=y)
    assert hypot(last.x - first.x, last.y - first.y) / (0.1 - DT) == pytest.approx(10.0, rel=0.005)
    assert last.vx * y == pytest.approx(last.vy * x, abs=0.01)


def test_it_stops_at_once_and_the_car_stays_parked(on_foot):
    run(on_foot, 0.5, doors=1, walk_y=1, throttle=1)
    first, *_, last = run(on_foot, 0.5, doors=1)
    assert abs(last.y - first.y) < 0.001 and abs(on_foot.cars[0].position.y) < 0.01


def test_a_hop_is_ballistic_while_running(on_foot):
    flight = run(on_foot, 1.3, doors=1, hops=1, walk_y=1)
    assert flight[0].vz == pytest.approx(5.0, abs=0.05)
    assert max(state.z for state in flight) == pytest.approx(25 / (2 * GRAVITY), abs=0.03)
    assert flight[-1].z == pytest.approx(0.0, abs=0.02)


@pytest.mark.parametrize("against_wall", [0, -1])
def test_pressing_on_every_tick_never_hops_in_the_air(on_foot, against_wall):
    run(on_foot, 0.5, doors=1, walk_x=against_wall)
    heights = [run(on_foot, DT, doors=1, hops=tick + 1, walk_x=against_wall)[0].z for tick in range(3 * TICK_RATE)]
    assert 1.2 < max(heights) < 1.32
    assert max(heights[300:]) > 1.2  # but it does hop again once it has landed


def test_the_door_must_be_within_reach(on_foot):
    run(on_foot, 1.5, doors=1, walk_y=1)
    assert run(on_foot, 0.1, doors=2)[-1].on_foot
    run(on_foot, 1.5, doors=2, walk_y=-1)
    assert not run(on_foot, 1.0, doors=3, throttle=1)[-1].on_foot and on_foot.cars[0].speed > 2


@pytest.mark.parametrize("stunts", [True, False])
def test_the_car_jumps_from_the_ground_only_and_only_where_allowed(stunts):
    with closing(Simulation(Scene(stunts=stunts))) as simulation:
        run(simulation, 0.2)
        heights = []
        for tick in range(TICK_RATE):
            simulation.tick([Controls(jumps=1 + tick)])
            heights.append(simulation.cars[0].position.z - 0.5)
    assert 1.2 < max(heights) < 2.5 if stunts else max(heights) < 0.01


def test_a_car_smashes_through_crates():
    scene = Scene(
        props=[Prop("crate", 0.9, 9.0, (x * 0.93, 30.0, 0.45 + 0.9 * z)) for x in range(-3, 4) for z in range(4)]
    )
    state = make_exchange(scene).state.back
    with closing(Simulation(scene)) as simulation:
        run(simulation, 8.0, throttle=1)
        simulation.write(state)
        assert simulation.cars[0].position.y > 60 and simulation.cars[0].up.z > 0.9
    moved = np.linalg.norm(blend_props(state, 1.0)[:, 3, :3] - [prop.position for prop in scene.props], axis=1)
    assert (moved > 1).sum() >= 12


def test_any_driver_can_get_out_but_only_one_at_a_time():
    scene = Scene([CarSetup(start=Place((x, 0.0, 0.0))) for x in (0.0, 4.0)], stunts=True)
    with closing(Simulation(scene)) as simulation:
        for tick in range(TICK_RATE):
            simulation.tick([Controls(throttle=1, doors=tick > 5), Controls(throttle=1, doors=1)])
        assert simulation.walker_state().left(1) and not simulation.walker_state().left(0)
        assert simulation.cars[0].speed > 2 and abs(simulation.cars[1].speed) < 0.1
