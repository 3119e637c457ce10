"""The player's car is driven at another, whose owner's race runs beside theirs with no delay."""

from contextlib import closing
from dataclasses import replace

import pytest
from panda3d.core import Vec3

from benchmarks.online.collisions import STRAIGHT, following
from game.drivers.driver import Scripted
from game.online.driving.shared_race import SharedRace
from game.online.protocol.datagrams import CarReport
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import RACE
from game.race.race import Race
from input.controls import Controls
from models.catalogue import build_track
from physics.settings import TICK_RATE
from tests.helpers import car

TRACK = build_track(STRAIGHT)
AHEAD, BEHIND = 0, 1


class TwoMachines:
    def __init__(self, ahead, behind, contact=True):
        self.shared = []
        self.connected = True
        for own, make_driver in enumerate((ahead, behind)):
            entrants = [
                Entrant(str(slot), car("hatchback"), "#ffffff", 4 * slot, remote=slot != own) for slot in (0, 1)
            ]
            race = Race(RaceConfig(TRACK, entrants, RACE))
            race.set_driver(own, make_driver(race.on_road[own]))
            self.shared.append(SharedRace(race, [0, 1], 0, contact, own))

    def drive(self, seconds, until=lambda: False):
        for _ in range(round(seconds * TICK_RATE)):
            for shared in self.shared:
                shared.race.tick()
                shared.after_tick()
            if self.shared[0].tick % 8 == 0:
                self.shared[AHEAD].receive(BEHIND, self.shared[BEHIND].state_of(BEHIND))
                if self.connected:
                    self.shared[BEHIND].receive(AHEAD, self.shared[AHEAD].state_of(AHEAD))
            if until():
                return True
        return False

    def racer(self, slot, on=BEHIND):
        return self.shared[on].race.racers[slot]

    @property
    def lead(self):
        return self.racer(AHEAD).distance - self.racer(BEHIND).distance

    @property
    def crashes(self):
        """Of each player's own car."""
        return [shared.race.simulation.impact_sensor(own).crashes for own, shared in enumerate(self.shared)]

    def close(self):
        for shared in self.shared:
            shared.race.close()


def at(speed):
    return following(lambda time: (0.0, speed))


def then(first, seconds, second):
    """One speed, and then another."""
    return following(lambda time: (0.0, first if time < seconds else second))


def test_a_moving_car_is_hit_on_both_machines():
    with closing(TwoMachines(at(8.0), at(20.0))) as pair:
        assert pair.drive(10.0, lambda: all(pair.crashes))


@pytest.mark.parametrize(
    ("ahead", "contact"),
    [
        (at(8.0), False),
        (at(0.0), True),
        (lambda racer: Scripted(lambda time: Controls(brake=1.0) if time > 2.0 else Controls(throttle=1.0)), True),
    ],
    ids=["contact is off", "stopped", "backing into the field"],
)
def test_a_car_with_no_contact_is_driven_through_on_both_machines(ahead, contact):
    with closing(TwoMachines(ahead, then(2.0, 4.0, 25.0), contact)) as pair:
        assert pair.drive(16.0, lambda: pair.lead < -8.0)
        assert abs(pair.racer(AHEAD).car.position.x - pair.racer(BEHIND).car.position.x) < 3.0
        assert pair.crashes == [0, 0]


def test_a_silent_car_has_no_contact_until_it_is_heard_again():
    with closing(TwoMachines(at(15.0), at(12.0))) as pair:
        pair.drive(5.0)
        pair.connected = False
        assert not pair.drive(0.3, lambda: not pair.racer(AHEAD).solid)
        assert pair.drive(0.3, lambda: not pair.racer(AHEAD).solid)
        pair.connected = True
        assert pair.drive(0.3, lambda: pair.racer(AHEAD).solid)


def test_a_car_whose_states_keep_coming_but_late_has_no_contact():
    with closing(TwoMachines(at(15.0), at(12.0))) as pair:
        pair.drive(4.0)
        pair.connected = False
        on_their_way = []

        def pass_on_late():
            on_their_way.append(pair.shared[AHEAD].state_of(AHEAD))
            if len(on_their_way) > 0.6 * TICK_RATE:
                pair.shared[BEHIND].receive(AHEAD, on_their_way.pop(0))

        pair.drive(1.0, pass_on_late)
        assert not pair.racer(AHEAD).solid


def test_a_car_that_claims_to_be_somewhere_else_on_the_road_has_no_contact():
    """Or it could drive the wrong way, and claim a stretch that runs in that direction."""
    with closing(TwoMachines(at(15.0), at(12.0))) as pair:
        pair.drive(4.0)
        owner = pair.shared[AHEAD]
        true_state = owner.state_of
        owner.state_of = lambda own: CarReport.unpack(true_state(own), owner.tick)._replace(round_the_road=0.4).pack()
        pair.drive(0.2)
        assert not pair.racer(AHEAD).solid


def test_a_reset_car_has_no_contact_until_it_is_up_to_speed():
    resetting = Scripted(lambda time: Controls(throttle=1.0, resets=float(time > 6.0)))
    with closing(TwoMachines(lambda racer: resetting, at(3.0))) as pair:
        pair.drive(5.9)
        assert pair.racer(AHEAD).solid
        pair.drive(0.2)
        assert not pair.drive(1.7, lambda: pair.racer(AHEAD).solid)
        assert pair.drive(3.0, lambda: pair.racer(AHEAD).solid)
        assert pair.racer(AHEAD).car.speed > 6.0


def test_a_car_does_not_turn_solid_inside_another():
    with closing(TwoMachines(at(12.0), at(13.0))) as pair:
        for shared in pair.shared:
            shared.contact._allowed = False
        assert pair.drive(30.0, lambda: pair.lead < 0.5)
        for shared in pair.shared:
            shared.contact._allowed = True
        assert pair.drive(10.0, lambda: pair.racer(AHEAD).solid)
        assert pair.lead < -4.0
        assert pair.crashes == [0, 0]


def test_only_its_owner_rescues_a_car():
    entrant = Entrant("A", car("hatchback"), "#ffffff")
    for remote, resets in ((False, 1), (True, 0)):
        with closing(Race(RaceConfig(TRACK, [replace(entrant, remote=remote)], RACE))) as race:
            motion = race.simulation.motion(0)
            race.simulation.set_motion(0, motion._replace(position=motion.position + Vec3(300, 0, 200)))
            for _ in range(3 * TICK_RATE):
                race.tick()
            assert race.racers[0].resets == resets
