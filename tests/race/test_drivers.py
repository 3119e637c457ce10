from contextlib import closing
from dataclasses import replace

import pytest

from game.race.entrant import Entrant
from game.race.line_up import line_up
from game.race.race import Race
from models.cars.spec import CARS
from models.catalogue import CIRCUITS
from tests.helpers import FAULTS, autopilot_lap, car, drive_until, race_config, run_python, track
from tests.models.layouts import AWKWARD

soak = pytest.mark.soak


def finish(planned):
    deadline = planned.laps * planned.track.length / 8 + 60
    with closing(Race(planned)) as race:
        drive_until(race, lambda: all(racer.finish for racer in race.racers.values()), deadline)
    return race.racers


@pytest.mark.parametrize(
    ("circuit", "name"),
    [
        pytest.param(circuit, name, marks=() if CIRCUITS.index(circuit) == CARS.index(name) else pytest.mark.soak)
        for circuit in CIRCUITS
        for name in CARS
    ],
)
def test_the_autopilot_laps_every_circuit_in_every_car(circuit, name):
    lap = autopilot_lap(circuit, name)
    assert 40 <= lap.seconds <= 100 and lap.resets == lap.wall_hits == 0


@pytest.mark.parametrize("name", ["racer", *(pytest.param(name, marks=soak) for name in CARS if name != "racer")])
@pytest.mark.parametrize("layout", AWKWARD)
def test_the_autopilot_laps_awkward_imports(layout, name):
    assert finish(replace(race_config(car_name=name, laps=1), track=AWKWARD[layout]()))[0].resets == 0


@pytest.mark.parametrize("name", [name if name == "rally" else pytest.param(name, marks=soak) for name in CARS])
def test_the_autopilot_keeps_to_the_road_while_braking_through_a_fast_kink(name):
    racer = finish(race_config(str(FAULTS / "kink-after-a-straight.toml"), name, laps=1))[0]
    assert racer.off_road == 0.0 and racer.resets == 0


@pytest.mark.parametrize("turned", [0.0, 1.57])
@pytest.mark.parametrize("distance", [60.0, 110.0])
def test_a_rival_goes_round_a_stopped_car(distance, turned):
    planned = race_config(skill=None, rivals=1, level="hard")
    road = planned.track.road
    lateral = float(planned.track.route.line.lateral[round(distance / road.spacing)])
    with closing(Race(planned)) as race:
        place = road.place(distance, lateral)
        race.simulation.place(0, place._replace(heading=place.heading + turned))
        race.racers[0].progress.jump_to(distance, lateral)
        drive_until(race, lambda: race.racers[1].distance >= road.length + distance + 20, deadline=50)
        assert [car.impacts for car in race.simulation.car_states()] == [0, 0]
        assert [racer.resets for racer in race.racers.values()] == [0, 0]


@pytest.mark.parametrize(
    ("lateral", "turned"), [(0, 3.1), (9.3, 1.57), (-9.3, -2.2)], ids=["backwards", "nose to the wall", "wedged"]
)
def test_a_driver_recovers_from_a_spin_without_a_reset(lateral, turned):
    with closing(Race(race_config())) as race:
        place = race.config.track.road.place(10, lateral)
        race.simulation.place(0, place._replace(heading=place.heading + turned))
        drive_until(race, lambda: race.racers[0].distance >= 80, deadline=20)
        assert race.racers[0].resets == 0


@pytest.mark.parametrize(("players", "rivals"), [(1, 0), (1, 39), (4, 3), (2, 38)])
def test_everyone_gets_a_slot_and_a_name_of_their_own(players, rivals):
    people = [Entrant(str(index), car("rally"), "#f2542d") for index in range(players)]
    field = line_up(track("tiny"), people, rivals, one_make=True)
    assert sorted(entrant.grid_slot for entrant in field) == list(range(players + rivals))
    assert len({entrant.name for entrant in field}) == len(field)
    assert all(entrant.paint != "#f2542d" for entrant in field[players:])


@soak
def test_memory_is_flat_over_a_simulated_hour(pytestconfig):
    result = run_python(
        f"""
import resource
from game.race.core import RaceCore, make_exchange
from game.race.headless import run
from game.race.race import Race
from tests.helpers import race_config
planned = race_config("coast", rivals=1)
core, state = RaceCore(Race(planned)), make_exchange(planned).state.back
for minutes in (5, {20 if pytestconfig.getoption("sample") else 60}):
    run(core.race, 60 * minutes - core.race.time, watch=lambda: core.write(state))
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
""",
        timeout=900,
    )
    early, late = map(int, result.stdout.split())
    assert late < 1.01 * early
