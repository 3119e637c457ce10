"""Short runs that between them use every part of the physics, and the figures that pin each physics version.

Platforms round differently and a long run magnifies that, so these are short and are compared within a tolerance.
After raising PHYSICS_VERSION, `python -m tests.race.pinned_runs` writes the new version's figures.
"""

import json
from contextlib import closing
from functools import partial

from benchmarks.manoeuvres import drive, flat, hold, into_wall, launch
from game.drivers.driver import Scripted
from game.drivers.practice import practised_lines
from game.drivers.skill import FLAT_OUT, Skill
from game.race.headless import run
from game.race.modes import ROLLING_START, TIME_TRIAL
from game.race.race import Race
from game.replay.file import PHYSICS_VERSION
from input.controls import NEUTRAL, NO_ASSISTS, Assists, Controls
from models.cars.spec import CARS
from physics.settings import TICK_RATE, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.tyres import ASPHALT, SURFACES
from tests import helpers

PINS = helpers.SAMPLES / f"physics-{PHYSICS_VERSION}.json"
TOLERANCE = 0.02  # m, and m/s


def ending(rows):
    return [rows.x[-1], rows.y[-1], rows.speed[-1]]


def endings(cars):
    return [figure for car in cars for figure in (car.position.x, car.position.y, car.speed)]


def on_the_flat(name, script, seconds, speed, surface=ASPHALT, assists=None):
    return ending(drive(flat(helpers.car(name).settings), script, seconds, speed, surface, assists or Assists()))


def handbrake_then_power(time, _):
    return Controls(time > 0.4, 0, 1 if time < 1.5 else -0.5, time < 0.4)


def into_a_wall(angle):
    return ending(into_wall(helpers.car("muscle").settings, angle, 35.0, 1.2, throttle=1, steer=-0.3))


def shunt():
    ahead = CarSetup(helpers.car("hatchback").settings, Place((0.7, 9.0, 0.0)))
    with closing(Simulation(Scene([CarSetup(helpers.car("muscle").settings), ahead]))) as simulation:
        launch(simulation, 12.0)
        for _ in range(TICK_RATE):
            simulation.tick([Controls(1), NEUTRAL])
        return endings(simulation.cars)


def racing(planned, seconds, script=lambda time: NEUTRAL, places=(), speed=0.0):
    with closing(Race(planned)) as race:
        for index, (distance, lateral) in enumerate(places):
            race.simulation.place(index, planned.track.road.place(distance, lateral))
            race.racers[index].progress.jump_to(distance, lateral)
        if speed:
            launch(race.simulation, speed)
        if not planned.entrants[0].skill:
            race.set_driver(0, Scripted(script))
        run(race, seconds - race.time)
        return endings(race.simulation.cars)


def slipstream():
    planned = helpers.race_config("speedway", "racer", None, 1, "hard")
    return racing(planned, 4.0, lambda time: Controls(1), [(90.0, -7.0), (102.0, -7.0)], 55.0)


def round_a_stopped_car():
    return racing(helpers.race_config("coast", skill=None, rivals=1), 5.0, places=[(40.0, -5.0), (0.0, -5.0)])


def in_a_queue():
    config = helpers.race_config("speedway", skill=Skill(0.9, 1.0, aggression=0.0), rivals=1, level="easy")
    return racing(config, 5.0, places=[(90.0, 0.0), (100.0, 0.0)], speed=35.0)


def over_the_verge_and_reset():
    return racing(helpers.race_config("coast", skill=None), 4.5, lambda time: Controls(1, 0, 0.2, resets=time > 3.5))


def over_a_jump():
    """It ends in the air, as platforms differ on which tick the wheels land."""
    planned = helpers.race_config("canyon", "rally")
    lip = planned.track.road.kicker.argmax() * planned.track.road.spacing
    return racing(planned, 5.0, places=[(lip - 60.0, 0.0)])


def over_a_stunt(name, distance, speed, seconds):
    return racing(helpers.race_config(name, "rally"), seconds, places=[(distance, 0.0)], speed=speed)


RUNS = {
    **{f"{name}, flat out": partial(on_the_flat, name, hold(throttle=1), 6.0, 0.0) for name in CARS},
    **{f"{name}, drifting": partial(on_the_flat, name, handbrake_then_power, 2.5, 20.0) for name in CARS},
    **{f"on {on.name}": partial(on_the_flat, "rally", hold(throttle=1, steer=1), 2.0, 15.0, on) for on in SURFACES},
    "braking in a bend": partial(on_the_flat, "racer", hold(brake=1, steer=1), 1.5, 45.0),
    "locked wheels": partial(on_the_flat, "hatchback", hold(brake=1, steer=1), 2.0, 30.0, assists=NO_ASSISTS),
    "wheelspin": partial(on_the_flat, "muscle", hold(throttle=1, steer=1), 1.5, 12.0, assists=NO_ASSISTS),
    "reversing": partial(on_the_flat, "hatchback", hold(brake=1, steer=0.5), 3.0, 0.0),
    "along a wall": partial(into_a_wall, 4),
    "into a wall": partial(into_a_wall, 15),
    "a shunt": shunt,
    "a crash, and its stumble": lambda: racing(
        helpers.race_config("harbour", skill=None), 5.0, lambda time: Controls(1, 0, 0.5)
    ),
    "a rolling start": lambda: racing(helpers.race_config("coast", mode=TIME_TRIAL, countdown=ROLLING_START), 2.0),
    "a practised lap": lambda: racing(helpers.race_config("harbour", skill=FLAT_OUT), 12.0),
    "a nervous rival": lambda: racing(helpers.race_config("tiny", skill=Skill(0.7, 0.9, nerves=1.0, seed=31)), 10.0),
    "the lessons": lambda: [sum(map(sum, lesson)) for _, lesson in sorted(practised_lines().items())],
    "in a queue": in_a_queue,
    "a slipstream": slipstream,
    "round a stopped car": round_a_stopped_car,
    "over the verge, and reset": over_the_verge_and_reset,
    "over a jump": over_a_jump,
    "into a loop": partial(over_a_stunt, "launch", 860.0, 32.0, 1.2),
    "a boost pad, and a gap": partial(over_a_stunt, "launch", 255.0, 25.0, 2.7),
    "onto a wall": partial(over_a_stunt, "walls", 110.0, 35.0, 1.5),
    "a stage's start": lambda: racing(helpers.race_config("meadow", rivals=3), 4.0),
    "the autopilot": lambda: racing(helpers.race_config("tiny"), 10.0),
    "a start in traffic": lambda: racing(helpers.race_config("coast", rivals=5, level="hard"), 4.0),
}


def worst_difference(name):
    pinned = json.loads(PINS.read_text("utf-8"))[name]
    return max(abs(figure - pin) for figure, pin in zip(RUNS[name](), pinned, strict=True))


if __name__ == "__main__":
    rows = [f' "{name}": {[round(float(figure), 4) for figure in each()]}' for name, each in RUNS.items()]
    with PINS.open("x", encoding="utf-8") as file:  # never over the figures that a version already has
        file.write("{\n" + ",\n".join(rows) + "\n}\n")
