"""Two simulations that stand for two machines, each of which owns one car and follows the other."""

from collections import deque
from contextlib import closing

import pytest
from panda3d.core import Vec3

from input.controls import NEUTRAL, Controls
from physics.settings import DT, TICK_RATE, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.stand_in import RemoteState, StandIn

FLAT_OUT = Controls(throttle=1.0)
REPORT_TICKS = 8
DELAY = 24  # ticks: 100 ms


def cars_at(*places):
    return Scene(cars=[CarSetup(start=Place((x, y, 0.0), heading)) for x, y, heading in places])


class Pair:
    """Machine 0 owns slot 0, and machine 1 slot 1."""

    def __init__(self, scene, delay=DELAY):
        self.machines = [Simulation(scene), Simulation(scene)]
        self.stand_ins = [StandIn(self.machines[0], 1), StandIn(self.machines[1], 0)]
        self.on_the_way = deque()
        self.delay = delay
        self.connected = True

    def drive(self, seconds, first=NEUTRAL, second=NEUTRAL):
        """Returns the worst distance between the first car and its stand-in."""
        worst = 0.0
        for _ in range(round(seconds * TICK_RATE)):
            self.machines[0].tick([first, self.stand_ins[0].controls])
            self.machines[1].tick([self.stand_ins[1].controls, second])
            now = self.machines[0].ticks
            if now % REPORT_TICKS == 0 and self.connected:
                self.on_the_way.append([RemoteState.of(self.machines[1], 1), RemoteState.of(self.machines[0], 0)])
            if self.on_the_way and self.on_the_way[0][0].tick + self.delay <= now:
                for stand_in, state in zip(self.stand_ins, self.on_the_way.popleft(), strict=True):
                    stand_in.receive(state)
            for stand_in in self.stand_ins:
                stand_in.after_tick()
            worst = max(worst, self.error)
        return worst

    @property
    def error(self):
        return (self.machines[0].motion(0).position - self.machines[1].motion(0).position).length()

    def close(self):
        for machine in self.machines:
            machine.close()


@pytest.fixture
def apart():
    with closing(Pair(cars_at((0.0, 0.0, 0.0), (-500.0, 0.0, 0.0)))) as pair:
        yield pair


def test_it_follows_a_car_through_swerves_and_braking_and_takes_no_blow_from_its_corrections(apart):
    moves = [
        (5.0, FLAT_OUT),
        *[(0.5, Controls(1.0, steer=side)) for side in (1, -1, 1, -1)],
        (1.5, Controls(brake=1.0)),
    ]
    assert max(apart.drive(seconds, controls) for seconds, controls in moves) < 0.15
    assert apart.machines[1].impact_sensor(0).crashes == 0


def test_a_correction_of_any_size_is_no_impact():
    with closing(Simulation(Scene())) as simulation:
        for tick in range(40):
            motion = simulation.motion(0)
            simulation.set_motion(0, motion._replace(velocity=Vec3(0.0, 9.0 * (tick % 3), 0.0)))
            simulation.tick([NEUTRAL])
        assert simulation.impact_sensor(0).crashes == 0


def test_a_shunt_happens_once_and_ends_as_it_does_on_one_machine():
    scene = cars_at((0.0, 0.0, 0.0), (0.0, 30.0, 0.0))
    with closing(Simulation(scene)) as offline, closing(Pair(scene)) as pair:
        while not offline.impact_sensor(1).crashes:
            offline.tick([FLAT_OUT, NEUTRAL])
        for _ in range(TICK_RATE // 2):
            offline.tick([FLAT_OUT, NEUTRAL])
        pair.drive(offline.ticks * DT, FLAT_OUT)
        assert offline.car_now(1).speed > 5.0
        for machine in pair.machines:
            for slot in (0, 1):
                assert (machine.motion(slot).velocity - offline.motion(slot).velocity).length() < 0.5
            assert machine.impact_sensor(1).crashes == offline.impact_sensor(1).crashes


def test_a_reset_is_a_jump_and_not_a_slide(apart):
    apart.drive(1.0, FLAT_OUT)
    before = apart.machines[1].car(0).teleports
    apart.machines[0].place(0, Place((2.0, 0.0, 0.0), 0.0))
    apart.drive((DELAY + REPORT_TICKS) * DT)
    assert apart.machines[1].car(0).teleports == before + 1
    assert apart.error < 0.05


def test_a_silent_car_is_parked_and_found_again_when_its_reports_come_back(apart):
    apart.drive(2.0, FLAT_OUT)
    apart.connected = False
    apart.drive(6.0, FLAT_OUT)
    assert apart.stand_ins[1].silence > 5.9 and abs(apart.machines[1].car(0).speed) < 0.5
    apart.connected = True
    apart.drive(0.6, FLAT_OUT)
    assert apart.error < 0.1


def test_an_early_report_waits_for_its_tick_and_an_overtaken_one_is_ignored():
    with closing(Simulation(Scene())) as simulation:
        stand_in, state = StandIn(simulation, 0), RemoteState.of(simulation, 0)
        stand_in.receive(state._replace(tick=10, controls=FLAT_OUT))
        stand_in.receive(state._replace(tick=2, controls=Controls(brake=1.0)))
        seen = []
        for _ in range(12):
            simulation.tick([stand_in.controls])
            stand_in.after_tick()
            seen.append(stand_in.controls)
        assert seen == [NEUTRAL] * 9 + [FLAT_OUT] * 3
