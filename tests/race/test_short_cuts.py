"""A real short cut costs more than it gains, and nothing that an honest driver does is taken for one."""

from argparse import Namespace
from contextlib import closing
from functools import cache, partial
from math import inf

import pytest
from msgspec import structs

from benchmarks import cheats, people
from benchmarks.short_cuts import StraightAcross, corner_cuts
from game.cli.simulate import simulate
from game.cli.verify_command import run_verify
from game.drivers.key_driver import KEY_PACES, on_keys
from game.drivers.skill import AUTOPILOT, FLAT_OUT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import FREE_DRIVE, RACE, TIME_TRIAL, EliminationMode
from game.race.penalties import SHORT_CUT
from game.race.race import Race
from game.race.racer import RacerState, standings
from game.race.time_trial import drive_lap
from game.replay.file import encode, load_replay
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import RecordedRace, Recording
from game.replay.verify import verify
from game.saves.profile import Profile
from game.saves.records import record_key
from game.session.result import classify
from game.session.session import Snapshot
from game.session.timekeeper import Timekeeper
from game.ui.penalty_notice import PenaltyNotice
from input.controls import Assists
from models.cars.spec import CARS
from models.catalogue import ROADS
from models.formats.files import Source
from models.tracks.circuit import Circuit
from tests.helpers import EVERY_ROAD, car, drive, drive_until, race_config, through_bytes, track
from tests.view.blank_canvas import blank_canvas

# Its main straight makes two detours over bare land, one after the line and one just before it.
DETOURS = """name = "Detours"
edges = "none"
theme = "speedway"
width = 8
points = [
  { x = 0, y = 0 },
  { x = 70, y = 0, radius = 14 }, { x = 86, y = -16, radius = 14 },
  { x = 106, y = -16, radius = 14 }, { x = 122, y = 0, radius = 14 },
  { x = 240, y = 0, radius = 40 }, { x = 240, y = 90, radius = 40 },
  { x = -200, y = 90, radius = 40 }, { x = -200, y = 0, radius = 40 },
  { x = -96, y = 0, radius = 14 }, { x = -80, y = -16, radius = 14 },
  { x = -60, y = -16, radius = 14 }, { x = -44, y = 0, radius = 14 },
]
"""
FIRST = 96.0  # X of the middle of a detour
LAST = -70.0
REACH = 60.0  # m either side of a detour's middle, between which a cut goes straight


@cache
def detours():
    return Circuit(Source("detours.toml", DETOURS))


def along(x):
    """The distance of that place on the main straight."""
    return detours().road.nearest((x, 0.0, 0.0))


def across(middle=FIRST, speed=inf):
    return partial(StraightAcross, start=along(middle - REACH), end=along(middle + REACH), speed=speed)


def on_the_detours(mode=RACE, laps=2, cars=1):
    entrants = [Entrant(f"Car {slot}", car("buggy"), "#ffffff", slot) for slot in range(cars)]
    return RaceConfig(detours(), entrants, mode, laps)


def put(race, slot, distance, lateral, speed, turned=0.0):
    place = detours().road.place(distance, lateral)
    race.simulation.place(slot, place._replace(heading=place.heading + turned))
    race.on_road[slot].progress.jump_to(distance, lateral)
    race.simulation.set_speed(slot, speed)


def past_the_first_detour(race, driver):
    racer = race.on_road[0]
    race.set_driver(0, driver(racer))
    drive_until(race, lambda: racer.distance > along(FIRST + REACH + 30), deadline=40)
    return racer


@cache
def recorded(mode, laps):
    """The first lap is cut at its first detour, and any other is honest."""
    recording = Recording(on_the_detours(mode, laps), [0])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(0, across()(race.on_road[0]))
        drive_until(race, lambda: race.racers[0].finish, deadline=90)
        drive(race, 0.2)
    return recording


def test_a_short_cut_costs_more_than_it_gains():
    honest, cut = (drive_lap(detours(), car("buggy"), each, rolling=False) for each in (cheats.LoneAutopilot, across()))
    assert honest.penalty == 0 and cut.seconds - cut.penalty < honest.seconds - 0.5
    assert honest.seconds + 0.5 < cut.seconds < honest.seconds + 5


def test_crawling_over_the_same_ground_costs_nothing_more():
    with closing(Race(on_the_detours())) as race:
        racer = past_the_first_detour(race, across(speed=7.0))
    assert racer.off_road > 3 and not racer.offences


def test_running_wide_costs_nothing_more():
    with closing(Race(on_the_detours())) as race:
        racer = race.on_road[0]
        put(race, 0, along(170), 0.0, 30)
        race.set_driver(0, cheats.BrakingLate(racer, None, floored_until=along(205)))
        drive(race, 8)
    assert racer.off_road > 1 and not racer.offences


def test_a_free_drive_has_no_rule():
    with closing(Race(on_the_detours(FREE_DRIVE, None))) as race:
        racer = past_the_first_detour(race, across())
    assert racer.off_road > 1 and not racer.offences


@pytest.mark.parametrize(("rival_behind", "penalised"), [(0.5, False), (60.0, True)])
def test_a_car_that_is_pushed_to_the_inside_is_excused(rival_behind, penalised):
    with closing(Race(on_the_detours(cars=2))) as race:
        put(race, 0, along(FIRST - 32), 2.5, 20)
        put(race, 1, along(FIRST - 32) - rival_behind, 0.0, 20, turned=0.25 if rival_behind < 5 else 0.0)
        racer = past_the_first_detour(race, across())
        assert penalised or race.simulation.impact_sensor(1).crashes
    assert racer.off_road > 1 and bool(racer.offences) == penalised


def test_a_cut_is_undone_by_going_back_and_judged_alike_from_the_middle_of_it():
    with closing(Race(on_the_detours())) as race:
        racer = race.on_road[0]
        race.set_driver(0, across()(racer))
        drive_until(race, lambda: racer.distance > along(FIRST + 10))
        saved = through_bytes(race.save())
        (first,) = past_the_first_detour(race, across()).offences
        race.restore(saved)
        assert not racer.offences and racer.state().penalty == 0
        (again,) = past_the_first_detour(race, across()).offences
    assert again.penalty == first.penalty and again.time == pytest.approx(first.time, abs=200)


@pytest.mark.parametrize(("speed", "marked"), [(12.0, [0]), (30.0, [0, 1])])
def test_a_cut_before_the_line_marks_the_next_lap_only_if_it_gives_that_a_flying_start(speed, marked):
    with closing(Race(on_the_detours(TIME_TRIAL, None))) as race:
        racer = race.on_road[0]
        race.set_driver(0, across(LAST)(racer))
        drive_until(race, lambda: racer.distance > detours().length - 2)
        race.simulation.set_speed(0, speed)
        drive(race, 2.5)
    assert [cut.lap for cut in racer.offences] == marked and not any(cut.penalty for cut in racer.offences)


def keep_records(recording):
    with closing(Profile()) as profile:
        Timekeeper(profile.records, profile.medals, recording, None).keep_records()
    ghosts = profile.records.ghost_files(record_key(detours(), car("buggy")))
    return profile.records.get(detours(), car("buggy")).lap_ms, [int(ghost.stem[-8:]) for ghost in ghosts]


def test_a_marked_lap_sets_no_record_and_leaves_no_ghost_but_the_next_does():
    recording = Recording(on_the_detours(TIME_TRIAL, None), [0])
    with closing(RecordedRace(recording)) as race:
        racer = race.on_road[0]
        race.set_driver(0, across()(racer))
        drive_until(race, lambda: len(recording.whole_laps()) == 1)
        assert keep_records(recording) == (0, []) and racer.state().best_lap == 0
        race.set_driver(0, on_keys(0.5)(racer))
        drive_until(race, lambda: len(recording.whole_laps()) == 2)
    cut, slow = recording.whole_laps()
    assert cut < slow and keep_records(recording) == (slow, [slow]) and racer.state().best_lap == slow / 1000
    assert Ghost(Playback(make_replay(recording), recording.config)).lap_time == slow / 1000


def test_a_single_run_counts_with_its_penalty():
    recording = recorded(TIME_TRIAL, 1)
    ((cut,), (driven,)) = recording.offences[0], recording.whole_laps()
    assert cut.penalty >= 2 and keep_records(recording) == (driven + 1000 * cut.penalty, [])


def test_a_replay_shows_the_penalty_from_its_moment_and_does_not_hold_without_it(tmp_path, capsys):
    recording, path = recorded(TIME_TRIAL, 1), tmp_path / "cut.tandem"
    (cut,) = recording.offences[0]
    path.write_bytes(encode(make_replay(recording)))
    replay = load_replay(path)
    playback = Playback(replay, recording.config)
    assert [playback.racers(cut.time / 1000 + after, [0.0])[0].penalty for after in (-0.1, 0.1)] == [0, cut.penalty]
    assert run_verify(Namespace(file=path)) == 0
    assert f"(short cut), plus a penalty of {cut.penalty} s" in capsys.readouterr().out
    pardoned = structs.replace(replay, drivers=[structs.replace(replay.drivers[0], offences=())])
    assert not verify(pardoned, recording.config).holds


def test_simulate_reports_the_cut_beside_the_time_that_was_driven():
    def take_over(race):
        if race.simulation.ticks == 1:
            race.set_driver(0, across()(race.on_road[0]))

    (report,) = simulate(on_the_detours(laps=1), None, 60, Assists(), after_tick=take_over)["cars"]
    (cut,) = report["offences"]
    assert cut["lap"] == 1 and cut["penalty_s"] == report["penalty_s"] >= 2
    assert report["time_s"] == pytest.approx(report["laps_s"][0] + report["penalty_s"])


def test_the_result_and_the_running_order_include_penalties():
    config = race_config(rivals=3, laps=1)
    length = config.track.length
    racers = [
        RacerState(length + 30, finish=20.0, penalty=3, setback=60, number=0),
        RacerState(length + 10, finish=21.0, number=1),
        RacerState(length - 10, gap=2.0, penalty=4, setback=80, number=2),
        RacerState(length - 20, gap=2.5, number=3),
    ]
    assert standings(racers) == [1, 0, 3, 2]
    result = classify(config, Snapshot(21.6, config.entrants, [], racers, standings(racers)))
    assert [(placing.car, placing.penalty) for placing in result] == [(1, 0), (3, 0), (0, 3), (2, 4)]
    assert [placing.time for placing in result] == pytest.approx([21.0, 22.6, 23.0, 26.0], abs=0.1)


def test_the_leader_goes_out_of_an_elimination_if_a_cut_put_it_there():
    config = on_the_detours(EliminationMode(interval=10), None, cars=2)
    with closing(Race(config)) as race:
        cheat, honest = race.on_road.values()
        race.set_driver(0, across()(cheat))
        race.set_driver(1, cheats.LoneAutopilot(honest))
        drive_until(race, lambda: cheat.finish)
    assert cheat.distance > honest.distance and cheat.out and not honest.out


def test_the_notice_says_what_each_cut_cost_and_a_rewind_takes_it_back():
    notice = PenaltyNotice(blank_canvas().layer(), blank_canvas().layer())

    def shown(racer, dt=0.1):
        notice.update(racer._replace(latest_offence=SHORT_CUT), dt)
        labels = ((notice._notice, notice._cost), (notice._status, notice._figure))
        return ["" if group.path.is_hidden() else label._text for group, label in labels]

    assert shown(RacerState()) == ["", ""]
    assert shown(RacerState(offences=1, penalty=2, lap_marked=1)) == ["2 seconds added", "+2 s"]
    assert shown(RacerState(offences=1, penalty=2), dt=5) == ["", "+2 s"]
    assert shown(RacerState(offences=2, penalty=5, lap_marked=1)) == ["3 seconds added", "+5 s"]
    assert shown(RacerState()) == ["", ""]
    assert shown(RacerState(offences=1, lap_marked=1)) == ["No record this lap", "no record"]
    assert shown(RacerState(offences=1), dt=5) == ["", ""]


def test_running_into_the_car_ahead_is_no_excuse():
    with closing(Race(on_the_detours(cars=2))) as race:
        put(race, 0, along(FIRST - REACH), 0.0, 22)
        put(race, 1, along(FIRST - REACH) + 4.5, 0.0, 17)
        race.set_driver(1, cheats.LoneAutopilot(race.on_road[1]))
        racer = past_the_first_detour(race, across())
        assert race.simulation.impact_sensor(1).crashes and racer.offences


@pytest.mark.soak
@pytest.mark.parametrize(("road", "name"), EVERY_ROAD)
def test_good_driving_is_never_penalised(road, name):
    for driver in (AUTOPILOT, FLAT_OUT, on_keys(KEY_PACES[0]), on_keys(KEY_PACES[-1])):
        assert drive_lap(track(road), car(name), driver).penalty == 0


EACH_ROAD_ONCE = [(road, CARS[index % len(CARS)]) for index, road in enumerate(ROADS)]


@pytest.mark.soak
@pytest.mark.parametrize(("road", "name"), EACH_ROAD_ONCE)
def test_clumsy_driving_is_not_penalised(road, name):
    for seed in range(3):
        for driver in (people.casual(seed), people.novice(seed)):
            assert drive_lap(track(road), car(name), driver, give_up=300).penalty == 0


@pytest.mark.soak
@pytest.mark.parametrize(
    ("road", "name"), [("forest", "rally"), ("park", "buggy"), ("meadow", "rally"), ("descent", "buggy")]
)
def test_no_way_of_cutting_gains_more_than_a_few_tenths_a_corner(road, name):
    cuts = corner_cuts(track(road), car(name))
    assert cuts and max((cut.gain - cut.penalty) / cut.corners for cut in cuts) < 0.5
