from contextlib import closing

import numpy as np
import pytest

from benchmarks.manoeuvres import launch
from input.controls import Controls
from physics.settings import DT, Place, Prop, Scene
from physics.simulation import Simulation, make_exchange
from physics.snapshot import CarState, blend_cars, blend_props, blend_share


@pytest.fixture
def moving():
    scene = Scene(props=[Prop("ball", 1.0, 5.0, (9.0, 0.0, 20.0))])
    with closing(Simulation(scene)) as simulation:
        launch(simulation, 30.0)
        state = make_exchange(scene).state.back
        simulation.write(state)

        def tick():
            simulation.tick([Controls(throttle=0.3)])
            simulation.write(state)

        tick()
        yield simulation, state, tick


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("late", [0.0, 0.008])
def test_drawn_travel_is_speed_times_frame_time(moving, fps, late):
    _, state, tick = moving
    scheduled, drawn = 0.0, []
    for frame in range(1, 40):
        now = 0.02 + frame / fps
        while scheduled + DT + late * (frame % 2) <= now:
            scheduled += DT
            tick()
        drawn.append(blend_cars(state, blend_share(now, scheduled))[0])
    assert np.diff([car.y for car in drawn]) == pytest.approx([car.speed / fps for car in drawn[1:]], rel=0.01)


def test_a_teleport_is_not_blended(moving):
    simulation, state, tick = moving
    simulation.place(0, Place((100.0, 0.0, 0.0)))
    tick()
    assert blend_cars(state, 0.3)[0].x == pytest.approx(100.0, abs=0.01)


def test_a_quaternion_of_the_other_sign_blends_to_the_same_rotation(moving):
    _, state, _ = moving
    first = CarState._fields.index("qw")
    state["cars"][0, 0, first : first + 4] *= -1
    assert abs(blend_cars(state, 0.5)[0].qw) == pytest.approx(1.0, abs=0.01)


def test_props_sleep_until_woken_and_then_blend(moving):
    simulation, state, tick = moving
    moves = int(state["prop_moves"])
    tick()
    assert state["prop_moves"] == moves and blend_props(state, 0.5)[0, 3, 2] == 20.0
    simulation.keep_props_awake()
    for _ in range(100):
        tick()
    before, halfway, after = (blend_props(state, share)[0, 3, 2] for share in (0.0, 0.5, 1.0))
    assert 20.0 > before > halfway > after


@pytest.mark.parametrize("apart", [1, 2, 3])
def test_the_picture_is_the_same_however_many_ticks_went_unwritten(moving, apart):
    simulation, state, tick = moving
    for _ in range(apart - 1):
        simulation.tick([Controls(throttle=0.3)])
    a_tick_ago = simulation.car_now(0).position.y
    tick()
    assert state["apart"] == apart
    assert blend_cars(state, 0.0)[0].y == pytest.approx(a_tick_ago, abs=1e-3)
