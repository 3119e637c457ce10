"""Rivals race each other and the player, and each level is a rung of the ladder."""

import json
import re
from contextlib import closing, contextmanager

import numpy as np
import pytest

from benchmarks.races import field, run_race
from game.cli.commands import main
from game.drivers.form import Form, Mistake
from game.drivers.key_driver import on_keys
from game.drivers.plan import NextCorner
from game.drivers.skill import AUTOPILOT, LEVELS, Skill
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.line_up import line_up, similar_cars
from game.race.modes import RACE
from game.race.race import Race
from game.race.time_trial import best_on_keys, drive_lap
from game.replay.file import load_replay
from game.replay.playback import Playback
from models.cars.spec import CARS, parse_car
from models.catalogue import CIRCUITS
from models.formats.files import Source
from physics.settings import UPDATE_TICKS
from tests.helpers import FAULTS, car, track

soak = pytest.mark.soak


def car_for(circuit, offset=0):
    return car(CARS[(CIRCUITS.index(circuit) + offset) % len(CARS)])


def assert_good_race(config):
    report = run_race(config)
    assert report.resets <= 1 and report.hard_contacts <= 3, report
    return report


def good_short_race(seed):
    return assert_good_race(field(track("tiny"), car("hatchback"), AUTOPILOT, "easy", seed=seed))


def test_a_short_race_is_a_race():
    assert good_short_race(0).passes >= 2


@soak
def test_short_races_have_passes_and_differing_laps():
    reports = [good_short_race(seed) for seed in range(6)]
    assert all(report.passes >= 2 for report in reports)
    # In any one race, two cars in a queue may lap alike.
    assert np.mean([len({min(laps) // 50 for laps in report.laps}) for report in reports]) >= 7


@soak
@pytest.mark.parametrize("mixed", [True, False])
@pytest.mark.parametrize("level", LEVELS)
def test_eight_cars_pass_each_other_on_every_circuit(level, mixed):
    skill, offset = LEVELS[level][1], list(LEVELS).index(level)
    reports = [
        assert_good_race(field(track(circuit), car_for(circuit, offset), skill, level, seed=offset, mixed=mixed))
        for circuit in CIRCUITS
    ]
    assert np.mean([report.passes for report in reports]) >= 2
    assert np.mean([report.hard_contacts for report in reports]) <= 1


@soak
@pytest.mark.parametrize("seed", range(20))
def test_eight_cars_race_on_random_circuits(seed):
    assert_good_race(field(track(f"random:{seed}"), car(CARS[seed % 4]), AUTOPILOT, list(LEVELS)[seed // 5], seed=seed))


@soak
@pytest.mark.parametrize("circuit", CIRCUITS)
def test_from_last_the_autopilot_leads_an_easy_field_within_two_laps(circuit):
    assert run_race(field(track(circuit), car_for(circuit), AUTOPILOT, "easy", laps=2)).order[0] == 0


@soak
@pytest.mark.parametrize("circuit", CIRCUITS)
def test_a_cautious_driver_on_keys_can_win_on_easy(circuit):
    assert run_race(field(track(circuit), car_for(circuit, 1), None, "easy"), on_keys()).order[0] == 0


@soak
@pytest.mark.parametrize("grid", ["front", "back"])
def test_the_best_on_keys_must_fight_all_race_on_hard(grid):
    reports = [
        run_race(field(track(circuit), spec, None, "hard", grid=grid), best_on_keys(track(circuit), spec))
        for circuit in CIRCUITS
        for spec in [car_for(circuit, 2)]
    ]
    margins = [min(report.finishes[1:]) - report.finishes[0] for report in reports]
    assert max(margins) < 12 and np.mean(margins) > -15, margins  # it neither escapes nor is left behind
    if grid == "back":
        assert min(report.led_from for report in reports) > 60
        assert np.mean([report.close_racing for report in reports]) > 0.5


@soak
@pytest.mark.parametrize("grid", ["front", "back"])
@pytest.mark.parametrize("circuit", CIRCUITS)
def test_the_best_on_keys_cannot_beat_expert(circuit, grid):
    spec = car_for(circuit, 3)
    report = run_race(field(track(circuit), spec, None, "expert", grid=grid), best_on_keys(track(circuit), spec))
    assert report.order[0] != 0, report


@contextmanager
def duel(skills, starts, speed):
    """Two hatchbacks on Sunny Coast, already at speed on the racing line."""
    coast, pip = track("coast"), car("hatchback")
    entrants = [Entrant(str(slot), pip, "#ffffff", slot, skill) for slot, skill in enumerate(skills)]
    with closing(Race(RaceConfig(coast, entrants, RACE))) as race:
        for racer, start in zip(race.on_road.values(), starts, strict=True):
            racer.progress.jump_to(start, racer.progress.course.line_at(start))
            race.simulation.place(racer.slot, coast.road.place(start, racer.progress.lateral))
            race.simulation.set_speed(racer.slot, speed)
        yield race


def test_a_slightly_quicker_rival_takes_the_slipstream_and_passes_under_braking_with_room_left():
    skills = [Skill(0.7, 1, aggression=0), Skill(0.74, 1, aggression=1)]
    drag_saved, apart, passed_braking = [], [], []
    with duel(skills, (-200, -214), 28.0) as race:
        leader, chaser = race.on_road.values()

        def watch():
            drag_saved.append(1.0 - chaser.car.drag_scale)
            if abs(leader.lead_of(chaser)) < 3:
                apart.append(abs(leader.progress.lateral - chaser.progress.lateral))
                passed_braking.append(leader.car.drivetrain.brake > 0)

        run(race, 45, watch=watch, every=UPDATE_TICKS)
        assert chaser.distance > leader.distance + 4 and max(drag_saved) > 0.2
        assert min(apart) > 2 and any(passed_braking)
        assert [race.simulation.impact_sensor(slot).crashes for slot in (0, 1)] == [0, 0]


def test_a_rival_defends_the_inside_with_one_move():
    skills = [Skill(0.8, 1, aggression=1, seed=1), Skill(0.8, 1, aggression=0)]
    sides = []
    with duel(skills, (-120, -132), 35.0) as race:
        run(race, 8, watch=lambda: sides.append(race.driver(0).tactics.side), every=UPDATE_TICKS)
    assert [sides[0], sides[-1]] == [0, 1] and np.count_nonzero(np.diff(sides)) == 1  # the first corner is a left


def mistakes(seed, under_pressure):
    form = Form(1.0, np.random.default_rng(seed).random)
    for corner in range(3000):
        form.update(NextCorner(corner, 1.0, 5.0), 20.0, under_pressure, True, 5.0)
    return form.mistakes_made


def test_mistakes_are_seeded_come_under_pressure_and_are_rarely_spins():
    pressed = mistakes(0, True)
    assert pressed == mistakes(0, True) != mistakes(1, True) and len(pressed) > 3 * len(mistakes(0, False))
    assert 0 < pressed.count(Mistake.SPIN) < 0.1 * pressed.count(Mistake.RUNNING_WIDE)


@pytest.mark.parametrize("mistake", Mistake)
def test_each_mistake_costs_time_and_is_recovered_from(monkeypatch, mistake):
    steady = Skill(0.8, 1.0, nerves=0.01)
    usual, made = drive_lap(track("tiny"), car("muscle"), steady), []

    def err_once(form, corner, speed, *_):
        if corner.number == 0 and corner.distance_to_apex < speed and not made:
            made.append(form.begin(mistake, corner.side))
        update(form, corner, speed, *_)

    update = Form.update
    monkeypatch.setattr(Form, "update", err_once)
    lap = drive_lap(track("tiny"), car("muscle"), steady)
    assert lap.resets == 0 and (2 if mistake is Mistake.SPIN else 0.1) < lap.seconds - usual.seconds < 12


def test_a_mixed_field_has_other_cars_at_a_similar_pace():
    coast, pip = track("coast"), car("hatchback")
    seeds = range(len(similar_cars(coast, pip, "medium")))  # Each gives a lone rival the next of the cars.
    rivals = [line_up(coast, [Entrant("You", pip, "#ffffff")], 1, "medium", seed)[1] for seed in seeds]
    laps = [drive_lap(coast, rival.car, rival.skill._replace(nerves=0)).seconds for rival in rivals]
    assert len({rival.car.name for rival in rivals}) >= 3 and max(laps) < 1.03 * min(laps)


@pytest.mark.parametrize(("grid", "slot"), [("front", 0), ("middle", 7), ("back", 7), ("last", 15)])
def test_the_player_chooses_a_place_on_the_grid(grid, slot):
    player = Entrant("You", car("rally"), "#ffffff")
    assert line_up(track("tiny"), [player], 15, grid=grid, one_make=True)[0].grid_slot == slot


@pytest.mark.parametrize(
    ("options", "seconds"),
    [
        ("--track harbour --inputs {}/park-across.csv --opponents 15", 25),
        pytest.param("--track harbour --inputs {}/park-across.csv --opponents 15", 150, marks=soak),
        pytest.param("--track forest --inputs {}/park-across.csv --opponents 15", 170, marks=soak),
        pytest.param("--track {0}/garden.toml --car {0}/van.toml --autopilot --opponents 7", 200, marks=soak),
        ("--track {0}/garden.toml --car {0}/van.toml --autopilot --opponents 2", 60),
    ],
)
def test_rivals_need_no_reset_for_a_parked_car_or_a_heavy_one(tmp_path, capsys, options, seconds):
    arguments = [word.format(FAULTS) for word in options.split()]
    assert main(["simulate", *arguments, "--seconds", str(seconds), "--replay", str(tmp_path / "r"), "--json"]) == 0
    assert not any(each["resets"] for each in json.loads(capsys.readouterr().out)["cars"])
    replay = load_replay(tmp_path / "r")
    _, distances = Playback(replay, replay.config()).at(seconds)
    assert min(distances[1:]) > 7 * seconds


def odd_car(seed):
    """Each figure at one end of the manual's range or between, with an engine that can climb the track's hills."""
    rng = np.random.default_rng(seed)

    def between(low, high):
        return round(float(rng.choice([low, high, rng.uniform(low, high)])), 2)

    length, width, mass = between(2.5, 6), between(1.3, 2.4), between(400, 4000)
    figures = {
        "length_m": length, "width_m": width, "height_m": between(0.9, 2.2), "mass_kg": mass,
        "wheelbase_m": between(1.6, min(4, 0.74 * length)), "track_m": between(1.1, min(2.2, width - 0.16)),
        "centre_of_mass_height_m": between(0.25, 0.8), "front_weight_share": between(0.35, 0.68),
        "spring_frequency_hz": between(1.1, 3.5), "damping_ratio": between(0.25, 1), "radius_m": between(0.22, 0.5),
        "grip": between(0.5, 2), "rear_grip_ratio": between(0.8, 1.4), "loose_grip_ratio": between(0.6, 1.5),
        "peak_slip_deg": between(4, 14), "shift_time_s": between(0, 1), "front_drive_share": between(0, 1),
        "strength_g": between(0.3, 5), "front_share": between(0, 1), "drag_area_m2": between(0.2, 4),
        "downforce_area_m2": between(0, 6), "braking_share": between(0, 1),
        "torque_rpm_nm": [[900, torque := round(mass * between(0.08, 0.7))], [6800, torque]],
    }  # fmt: skip
    text = car("hatchback").source.text
    for name, value in figures.items():
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", text)
    return parse_car(Source("odd.toml", text))


@soak
@pytest.mark.parametrize("seed", range(30))
def test_any_car_within_the_manuals_ranges_races_with_no_reset(seed):
    config = field(track(str(FAULTS / "garden.toml")), odd_car(seed), AUTOPILOT, "hard", rivals=3, laps=2, mixed=False)
    assert run_race(config).resets == 0
