"""Computer drivers go round a car that has stopped, and get themselves out of trouble."""

from contextlib import closing
from math import pi
from random import Random

import pytest

from game.drivers.driver import Scripted
from game.drivers.skill import AUTOPILOT, LEVELS
from game.drivers.sweep import Box
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.line_up import line_up
from game.race.modes import RACE
from game.race.race import Race
from input.controls import Controls
from models.cars.spec import CARS
from models.catalogue import CIRCUITS, STAGES
from models.formats.files import Source
from models.tracks.circuit import Circuit
from tests.helpers import FAULTS, car, track

soak = pytest.mark.soak

PARKED = Controls(handbrake=1.0)
STUCK_SECONDS = 5.0
STUCK_WITHIN = 3.0  # m
ACROSS = pi / 2
SAMPLE_TICKS = 12
LANE = Circuit(
    Source(
        "lane.toml",
        """name = "Lane"
closed = false
width = 7
verge = 1.5
edges = "wall"
points = [{ x = 0, y = 0 }, { x = 200, y = 0 }, { x = 400, y = 0 }]
""",
    )
)


def put(race, slot, distance, lateral, turned=0.0, speed=0.0):
    place = race.config.track.road.place(distance, lateral)
    race.simulation.place(slot, place._replace(heading=place.heading + turned))
    race.on_road[slot].progress.jump_to(distance, lateral)
    race.simulation.set_speed(slot, speed)


class StuckWatch:
    """The longest that any of the racers has stayed in one place."""

    def __init__(self, race, racers):
        self.longest = 0.0
        self._race = race
        self._since = {racer: (racer.car.position * 1.0, race.time) for racer in racers}

    def __call__(self):
        for racer, (place, since) in self._since.items():
            self.longest = max(self.longest, self._race.time - since)
            if (racer.car.position - place).length() > STUCK_WITHIN:
                self._since[racer] = racer.car.position * 1.0, self._race.time


def drive_past(road, car_name, level, rivals, people, script=lambda time: PARKED, run_up=150.0, speed=10.0):
    """A file of rivals comes upon the `people`, each a distance, a lateral offset and an angle.

    Returns how often the rivals reset, how long the unluckiest was stuck, and how many blows the people took.
    """
    entrants = [Entrant(f"Person {number}", car(car_name), "#ff0000") for number in range(len(people))]
    with closing(Race(RaceConfig(road, line_up(road, entrants, rivals, level, one_make=True), RACE))) as race:
        racers = list(race.on_road.values())
        stopped, field = racers[: len(people)], racers[len(people) :]
        for racer, place in zip(stopped, people, strict=True):
            put(race, racer.slot, *place)
            race.set_driver(racer.slot, Scripted(script))
        for number, racer in enumerate(field):
            distance = people[0][0] - run_up - 10.0 * number
            put(race, racer.slot, distance, racer.progress.course.line_at(distance), speed=speed)

        def all_are_past():
            return min(racer.distance for racer in field) > max(racer.distance for racer in stopped) + 15.0

        watch = StuckWatch(race, field)
        assert run(race, 60.0, until=all_are_past, watch=watch, every=SAMPLE_TICKS)
        blows = sum(race.simulation.car_states()[racer.slot].impacts for racer in stopped)
        return sum(racer.resets for racer in field), watch.longest, blows


def assert_all_go_round(*arguments, **options):
    resets, stuck_for, blows = drive_past(*arguments, **options)
    assert resets == 0 and stuck_for < STUCK_SECONDS and blows == 0, (resets, stuck_for, blows)


@pytest.mark.parametrize(
    ("road", "car_name", "level", "rivals", "people"),
    [
        pytest.param("summit", "hatchback", "expert", 11, [(422.0, -3.4, -ACROSS)], marks=soak),
        ("meadow", "muscle", "hard", 3, [(948.0, 2.9, ACROSS), (953.5, -2.4, -0.2)]),
        pytest.param("harbour", "rally", "medium", 7, [(627.0, -3.5, pi), (639.0, 2.9, -2.3)], marks=soak),
        pytest.param("descent", "pickup", "expert", 11, [(1432.0, -2.2, -ACROSS), (1438.0, -0.3, -2.1)], marks=soak),
    ],
)
def test_rivals_go_round_parked_cars_without_touching_them(road, car_name, level, rivals, people):
    assert_all_go_round(track(road), car_name, level, rivals, people)


@soak
@pytest.mark.parametrize("seed", range(24))
def test_rivals_go_round_a_car_that_has_spun_at_any_corner(seed):
    random, roads = Random(seed), (*CIRCUITS, *STAGES)
    road = track(roads[seed % len(roads)])
    apexes = [apex * road.road.spacing for apex in road.route.apexes]
    apex = random.choice([each for each in apexes if 260.0 < each < road.road.finish - 80.0])
    spun = apex + random.uniform(0.0, 25.0), random.uniform(-3.0, 3.0), random.uniform(-pi, pi)
    assert_all_go_round(road, random.choice(CARS), random.choice(list(LEVELS)), 7, [spun])


@pytest.mark.parametrize(
    ("turned", "controls"),
    [(0.0, Controls(throttle=0.08)), (pi, Controls(throttle=0.08)), (ACROSS, Controls(throttle=0.15, steer=-1.0))],
    ids=["crawling", "the wrong way", "in circles"],
)
def test_rivals_do_not_ram_a_slow_car(turned, controls):
    assert_all_go_round(track("speedway"), "hatchback", "hard", 3, [(250.0, -3.0, turned)], lambda time: controls)


def test_a_rival_that_has_stopped_right_behind_a_parked_car_backs_up_and_goes_round():
    assert_all_go_round(track("harbour"), "muscle", "easy", 1, [(60.0, 0.0, ACROSS)], run_up=4.0, speed=0.0)


def test_rivals_squeeze_past_a_car_that_all_but_shuts_the_road():
    resets, stuck_for, _ = drive_past(LANE, "pickup", "medium", 3, [(150.0, 0.0, ACROSS)], run_up=60.0)
    assert resets == 0 and stuck_for < STUCK_SECONDS


def test_rivals_wait_for_cars_that_shut_the_road_and_go_on_when_they_leave():
    abreast = [(150.0, lateral, 0.0) for lateral in (-3.2, 0.0, 3.2)]
    entrants = [
        Entrant(str(slot), car("pickup"), "#ff0000", slot, AUTOPILOT if slot > 2 else None) for slot in range(5)
    ]
    with closing(Race(RaceConfig(LANE, entrants, RACE))) as race:
        for slot, place in enumerate([*abreast, (100.0, 0.0), (90.0, 0.0)]):
            put(race, slot, *place)
        run(race, 16.0)
        assert [state.impacts for state in race.simulation.car_states()] == [0] * 5
        for slot in range(3):
            race.hold(slot, Controls(throttle=1.0))
        assert run(race, 12.0, until=lambda: min(race.on_road[3].distance, race.on_road[4].distance) > 170.0)
        assert race.racers[3].resets == race.racers[4].resets == 0


def recover(road, car_name, skill, places):
    """Returns how often the drivers reset, and how long the unluckiest was stuck."""
    entrants = [Entrant(str(slot), car(car_name), "#ff0000", slot, skill) for slot in range(len(places))]
    with closing(Race(RaceConfig(road, entrants, RACE))) as race:
        for slot, place in enumerate(places):
            put(race, slot, *place)
        racers = list(race.on_road.values())
        watch = StuckWatch(race, racers)

        def all_are_away():
            return all(racer.distance > places[-1][0] + 50.0 for racer in racers)

        assert run(race, 25.0, until=all_are_away, watch=watch, every=SAMPLE_TICKS)
        return sum(racer.resets for racer in racers), watch.longest


@pytest.mark.parametrize(
    "places",
    [[(100.0, 1.5, ACROSS)], [(100.0, 0.0, pi)], [(100.0, 1.2, 0.5), (103.0, -1.4, 1.2)]],
    ids=["nose to the wall", "backwards", "wedged with another"],
)
def test_a_driver_gets_out_of_trouble_between_close_walls_without_a_reset(places):
    resets, stuck_for = recover(LANE, "hatchback", AUTOPILOT, places)
    assert resets == 0 and stuck_for < STUCK_SECONDS


@pytest.mark.parametrize("seed", [seed if seed < 2 else pytest.param(seed, marks=soak) for seed in range(60)])
def test_a_driver_that_is_flung_off_the_road_is_never_stuck_for_long(seed):
    random = Random(seed)
    roads = ("summit", "coast", "meadow", str(FAULTS / "imports" / "stacked-hairpins.gpx"), "forest", "harbour")
    road = track(roads[seed % len(roads)])
    flung = random.uniform(50.0, road.road.finish - 120.0), 0.0, random.uniform(-pi, pi), random.uniform(0.0, 25.0)
    _, stuck_for = recover(road, random.choice(CARS), random.choice([AUTOPILOT, LEVELS["easy"][0]]), [flung])
    assert stuck_for < STUCK_SECONDS


@pytest.mark.parametrize(
    ("centre", "heading", "gap"), [(6 + 0j, 1 + 0j, 2.0), (6 + 0j, 1j, 3.0), (2.5j, 1 + 0j, 0.5), (2.5j, 1j, -0.5)]
)
def test_the_gap_between_two_outlines_depends_on_how_they_are_turned(centre, heading, gap):
    one, other = Box(0j, 1 + 0j, 2.0, 1.0), Box(centre, heading, 2.0, 1.0)
    assert one.gap_to(other) == other.gap_to(one) == pytest.approx(gap)
