from contextlib import closing

import numpy as np

from input.controls import Controls
from physics.prop_field import PropField, PropKind, displaced_in
from physics.settings import TICK_RATE, Scene
from physics.simulation import Simulation
from physics.snapshot import state_fields
from tests.helpers import through_bytes

LAMP = PropKind("pole", 7.0, 35.0)
AHEAD = 0


def lamps():
    """One in the car's way, one just beside that, and twenty thousand far off."""
    far_off = np.indices((200, 100)).reshape(2, -1).T * 10.0 + 500.0
    places = np.concatenate([[(0.0, 15.0), (1.4, 8.0)], far_off])
    count = len(places)
    return PropField([LAMP], np.zeros(count, int), np.column_stack([places, np.full(count, 3.6)]), np.zeros(count))


def drive(scene, simulation, seconds):
    """Gives the position of each prop that is then displaced."""
    for _ in range(round(seconds * TICK_RATE)):
        simulation.tick([Controls(throttle=0.5)])
    state = np.zeros((), state_fields(scene))
    simulation.write(state)
    numbers, matrices = displaced_in(state["props"][1])
    return dict(zip(numbers, matrices[:, 3, :3], strict=True))


def test_a_car_fells_the_lamp_that_it_hits_and_drives_on_and_no_other_moves():
    scene = Scene(props=lamps())
    with closing(Simulation(scene)) as simulation:
        simulation.set_speed(0, 15.0)
        displaced = drive(scene, simulation, 5.0)
        (car,) = simulation.car_states()
    assert list(displaced) == [AHEAD]
    assert displaced[AHEAD][2] < 2.0
    assert car.y > 60.0


def test_a_restored_lamp_stands_again_and_falls_as_it_did():
    scene = Scene(props=lamps())
    with closing(Simulation(scene)) as simulation:
        simulation.set_speed(0, 15.0)
        drive(scene, simulation, 0.3)
        saved = through_bytes(simulation.save())
        fallen = drive(scene, simulation, 2.0)[AHEAD]
        simulation.restore(saved)
        assert drive(scene, simulation, 0.0) == {}
        assert np.allclose(drive(scene, simulation, 2.0)[AHEAD], fallen, atol=0.05)
