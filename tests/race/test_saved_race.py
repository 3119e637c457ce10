"""A saved race is plain data, from which any race with the same config carries on."""

import json
from collections import deque
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from panda3d.bullet import BulletWheel
from panda3d.core import LVecBase3

from game.drivers.driver import Scripted
from game.drivers.key_driver import KeyDriver
from game.drivers.skill import AUTOPILOT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.modes import COUNTDOWN, RACE, ROLLING_START, TIME_TRIAL, EliminationMode
from game.race.race import Race
from game.race.saved_bytes import from_bytes, to_bytes
from input.controls import Controls
from models.formats.files import Source
from models.tracks.circuit import Circuit
from tests.helpers import TINY, car, drive, race_config, run_python, through_bytes, track

FLOORED = Controls(throttle=1)


def alone_in(arena):
    return RaceConfig(track(arena), [Entrant("You", car("rally"), "#ffffff")])


def fenced():
    return replace(race_config(skill=None), track=Circuit(Source("fenced.toml", 'edges = "fence"\n' + TINY)))


def picture(race):
    racers = [racer.state() for racer in race.racers.values()]
    return race.simulation.car_states(), race.simulation.awake_props(), racers


def positions(cars):
    return [state[:3] for state in cars]


@pytest.mark.parametrize(
    "config",
    [lambda: race_config(skill=None, rivals=4, laps=9), fenced, lambda: alone_in("playground")],
    ids=["a race", "fences", "crates"],
)
def test_what_follows_a_restore_depends_only_on_what_was_saved(config):
    with closing(Race(config())) as race:
        drive(race, 4, FLOORED)
        if len(race.racers) == 1:
            assert run(race, 16, until=lambda: len(race.simulation.awake_props()) >= 2, every=24)
        saved, futures = race.save(), []
        drive(race, 0.25)
        unbroken = race.simulation.car_states()
        for detour in (Controls(1, steer=-1, doors=1), Controls(brake=1, resets=2, assists_off=7)):
            drive(race, 1.5, detour)
            race.restore(saved)
            drive(race, 0.25, FLOORED)
            assert np.allclose(positions(race.simulation.car_states()), positions(unbroken), atol=0.1)
            drive(race, 1)
            futures.append(picture(race))
        assert futures[0] == futures[1]


def busy_race(mode=RACE):
    """With rivals, a driver on keys, and room for one more."""
    race = Race(race_config(skill=None, rivals=5, level="hard", mode=mode, spare_slots=1))
    race.set_driver(0, KeyDriver(race.on_road[0]))
    return race


def carry_on(content):
    with closing(busy_race()) as race:
        race.restore(from_bytes(content))
        run(race, 3)
        return picture(race)


def test_a_race_saved_to_bytes_carries_on_in_another_process(tmp_path):
    with closing(busy_race()) as race:
        run(race, 2)
        race.join(Entrant("Late", car("kart"), "#00ff00", 6, AUTOPILOT))
        run(race, 2)
        content = to_bytes(race.save())
        run(race, 3)
        unbroken = race.simulation.car_states()
    (file := tmp_path / "race.bin").write_bytes(content)
    result = run_python(
        f"import json, pathlib, {__name__} as test\n"
        f"print(json.dumps(test.carry_on(pathlib.Path({str(file)!r}).read_bytes())))"
    )
    cars, _, _ = here = carry_on(content)
    assert json.loads(result.stdout or result.stderr) == json.loads(json.dumps(here))
    assert np.allclose(positions(cars), positions(unbroken), atol=0.5) and all(state.present for state in cars)


def test_a_second_race_restored_from_a_save_has_cars_of_its_own():
    config = race_config(rivals=3)
    with closing(Race(config)) as first, closing(Race(config)) as second:
        run(first, 3)
        saved = first.save()
        second.restore(saved)
        run(second, 3)
        assert first.save() == saved
        first.restore(saved)
        run(first, 3)
        assert picture(first) == picture(second)


def test_a_save_from_another_kind_of_driver_is_refused():
    with closing(busy_race()) as race:
        saved = race.save()
    with closing(Race(race.config)) as with_a_person, pytest.raises(ValueError, match="another kind of driver"):
        with_a_person.restore(saved)


# These say only how far the work has got, or are set again before they are read. While an entrant's own driver has
# the car, it is compared as `driver`. Props are compared by how they move, in the test of what follows a restore.
NOT_STATE = {
    "raw_controls", "held", "_wheels_are_stale", "_just_restored", "_publisher", "_last_states", "impacts",
    "new_impacts", "resets_asked", "_props", "_roster", "_script", "own_driver",
}  # fmt: skip
WHEEL_SETTINGS = (
    "wheel_radius", "suspension_stiffness", "wheels_damping_compression", "wheels_damping_relaxation", "friction_slip",
)  # fmt: skip


def differences(one, other, path, seen):
    """Walks two objects side by side, through every object of the project's that they hold."""
    if one is other or id(one) in seen:
        return
    if isinstance(one, BulletWheel):
        one, other = ({name: getattr(wheel, name) for name in WHEEL_SETTINGS} for wheel in (one, other))
    elif type(one).__module__.startswith(("physics", "game", "input")) and hasattr(one, "__dict__"):
        seen.add(id(one))
        one, other = ({name: value for name, value in vars(it).items() if name not in NOT_STATE} for it in (one, other))
    if isinstance(one, dict) and one.keys() == other.keys():
        for key in one:
            yield from differences(one[key], other[key], f"{path}.{key}", seen)
    elif isinstance(one, list | tuple | deque | LVecBase3) and other is not None and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(*pair, f"{path}[{index}]", seen)
    elif isinstance(one, int | float | str | bytes | dict | list | tuple | deque | None) and one != other:
        yield path


def weaving(race):
    race.set_driver(0, Scripted(lambda time: Controls(1, 0, np.sin(2 * time), time % 2 > 1.7, assists_off=time // 1)))
    return race


def in_a_loop():
    race = Race(race_config("launch", "rally"))
    race.on_road[0].progress.jump_to(860.0, 0.0)
    race.simulation.place(0, race.config.track.road.place(860.0, 0.0))
    race.simulation.set_speed(0, 32.0)
    return race


RACES = {
    "an elimination": (lambda: busy_race(EliminationMode(3)), 7),
    "crashes": (lambda: weaving(Race(race_config(skill=None, rivals=2, countdown=COUNTDOWN // 6))), 6),
    "a rolling start": (lambda: Race(race_config(skill=None, mode=TIME_TRIAL, countdown=ROLLING_START)), 2.5),
    "a loop": (in_a_loop, 2),
    "gravel": (lambda: Race(race_config("meadow", "rally")), 2),
    "the long jump": (lambda: weaving(Race(alone_in("long-jump"))), 6),
    "bowling": (lambda: weaving(Race(alone_in("bowling"))), 6),
}


@pytest.mark.parametrize("name", RACES)
def test_a_race_that_is_restored_is_like_the_saved_one_in_every_attribute(name):
    build, seconds = RACES[name]
    with closing(build()) as race:
        for _ in range(5):
            run(race, seconds / 5)
            with closing(build()) as twin:
                assert list(differences(race, twin, "race", set()))
                twin.restore(through_bytes(race.save()))
                assert list(differences(race, twin, "race", set())) == []
