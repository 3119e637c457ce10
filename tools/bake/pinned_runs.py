"""Short runs that between them use every part of the physics, and of the computer's drivers.

Platforms round differently and a long run magnifies that, so these are short and are compared within a tolerance.
Each returns the x, the y and the speed of every car at its end.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from math import cos, pi, radians, sin

from game.drivers.driver import Scripted
from game.drivers.practice import practised_lines
from game.drivers.skill import AUTOPILOT, FLAT_OUT, Level, Skill
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.line_up import line_up
from game.race.modes import RACE, ROLLING_START, TIME_TRIAL
from game.race.race import Race
from input.controls import NEUTRAL, NO_ASSISTS, Assists, Controls
from models.cars.spec import CARS, load_car
from models.catalogue import load_track
from models.formats.files import Source
from models.tracks.circuit import Circuit
from models.tracks.road import RIGHT, Road
from models.tracks.track import Track
from physics.chassis import side_reach
from physics.settings import DT, TICK_RATE, CarSetup, Place, Scene
from physics.simulation import Simulation
from physics.tyres import ASPHALT, SURFACES, Surface
from physics.vehicle import Vehicle

Script = Callable[[float], Controls]
"""Of the seconds since the start."""

SETTLING_TICKS = TICK_RATE // 4
USUAL_ASSISTS = Assists()
TINY = """name = "Tiny"
points = [
  { x = 0, y = 0 }, { x = 80, y = 0, radius = 28 }, { x = 80, y = 60, radius = 28 },
  { x = -80, y = 60, radius = 28 }, { x = -80, y = 0, radius = 28 },
]
"""


@cache
def _track(name: str) -> Track:
    return Circuit(Source("tiny.toml", TINY)) if name == "tiny" else load_track(name)


def _road(track: Track) -> Road:
    assert track.route
    return track.route.road


def _hold(throttle: float = 0.0, brake: float = 0.0, steer: float = 0.0) -> Script:
    held = Controls(throttle, brake, steer)
    return lambda time: held


def _endings(cars: Iterable[Vehicle | None]) -> list[float]:
    return [figure for car in cars if car for figure in (car.position.x, car.position.y, car.speed)]


def _launch(simulation: Simulation, speed: float) -> None:
    """Settle the cars on their springs, then set them rolling."""
    for _ in range(SETTLING_TICKS):
        simulation.tick([NEUTRAL] * len(simulation.cars))
    for slot in range(len(simulation.cars)):
        simulation.set_speed(slot, speed)


def _alone(
    scene: Scene, script: Script, seconds: float, speed: float, surface: Surface, assists: Assists
) -> list[float]:
    with closing(Simulation(scene)) as simulation:
        for tyre in simulation.car(0).tyres:
            tyre.set_surface(surface)
        if speed:
            _launch(simulation, speed)
        for tick in range(round(seconds * TICK_RATE)):
            simulation.tick([script(tick * DT)._replace(assists_off=assists.off_bits)])
        return _endings([simulation.car_now(0)])


def _on_the_flat(
    car: str, script: Script, seconds: float, speed: float, surface: Surface = ASPHALT, assists: Assists = USUAL_ASSISTS
) -> list[float]:
    return _alone(Scene([CarSetup(load_car(car).settings)]), script, seconds, speed, surface, assists)


def _handbrake_then_power(time: float) -> Controls:
    steer = 1.0 if time < 1.5 else -0.5
    return Controls(throttle=1.0 if time > 0.4 else 0.0, steer=steer, handbrake=1.0 if time < 0.4 else 0.0)


def _into_a_wall(degrees: float, speed: float = 35.0) -> list[float]:
    """The wall is the right-hand one of the oval's straight, which runs along +X. The y is from its face."""
    car, oval, angle = load_car("muscle").settings, _track("speedway"), radians(degrees)
    wall = -float(_road(oval).barrier[RIGHT, 0])
    gap = side_reach(car, cos(angle), sin(angle)) + 0.1 + 0.1 * speed * sin(angle)
    scene = Scene([CarSetup(car, Place((-200.0, wall + gap, 0.0), -pi / 2 - angle))], oval.meshes, ground_plane=False)
    x, y, speed = _alone(scene, _hold(throttle=1, steer=-0.3), 1.2, speed, ASPHALT, USUAL_ASSISTS)
    return [x, y - wall, speed]


def _shunt() -> list[float]:
    ahead = CarSetup(load_car("hatchback").settings, Place((0.7, 9.0, 0.0)))
    with closing(Simulation(Scene([CarSetup(load_car("muscle").settings), ahead]))) as simulation:
        _launch(simulation, 12.0)
        for _ in range(TICK_RATE):
            simulation.tick([Controls(throttle=1.0), NEUTRAL])
        return _endings(simulation.cars)


def _entrant(car: str, skill: Skill | None = None, grid_slot: int = 0) -> Entrant:
    return Entrant("Tester", load_car(car), "#ff0000", grid_slot, skill)


def _drive(
    config: RaceConfig, seconds: float, script: Script, places: Sequence[tuple[float, float]] = (), speed: float = 0.0
) -> list[float]:
    """Every person follows the `script`. The `places` are (distance, lateral), by slot."""
    with closing(Race(config)) as race:
        for slot, (distance, lateral) in enumerate(places):
            race.simulation.place(slot, _road(config.track).place(distance, lateral))
            race.on_road[slot].progress.jump_to(distance, lateral)
        if speed:
            _launch(race.simulation, speed)
        for slot in config.people:
            race.set_driver(slot, Scripted(script))
        run(race, seconds - race.time)
        return _endings(race.simulation.cars)


def _scripted(
    track: str, car: str, seconds: float, script: Script, places: Sequence[tuple[float, float]] = (), speed: float = 0.0
) -> list[float]:
    """A person for each of the `places`, or else one on the grid."""
    people = [_entrant(car, grid_slot=slot) for slot in range(max(1, len(places)))]
    return _drive(RaceConfig(_track(track), people, RACE), seconds, script, places, speed)


def _racing(
    track: str,
    seconds: float,
    car: str = "hatchback",
    skill: Skill | None = AUTOPILOT,
    rivals: int = 0,
    level: Level = "medium",
    throttle: float = 0.0,
    places: Sequence[tuple[float, float]] = (),
    speed: float = 0.0,
) -> list[float]:
    """With no `skill`, the player holds that `throttle`."""
    entrants = line_up(_track(track), [_entrant(car, skill)], rivals, level, one_make=True)
    return _drive(RaceConfig(_track(track), entrants, RACE), seconds, _hold(throttle), places, speed)


def _over_the_verge_and_reset(time: float) -> Controls:
    return Controls(throttle=1.0, steer=0.2, resets=1 if time > 3.5 else 0)


def _before_the_jump(metres: float) -> list[tuple[float, float]]:
    road = _road(_track("canyon"))
    return [(float(road.kicker.argmax()) * road.spacing - metres, 0.0)]


def _rolling_start() -> list[float]:
    config = RaceConfig(_track("coast"), [_entrant("hatchback", AUTOPILOT)], TIME_TRIAL, countdown=ROLLING_START)
    return _drive(config, 2.0, _hold())


def _sums_of_the_lines() -> list[float]:
    return [sum(map(sum, line)) for _, line in sorted(practised_lines().items())]


_FLOORED = _hold(throttle=1)
_TIMID = Skill(0.9, 1.0, aggression=0.0)
_NERVOUS = Skill(0.7, 0.9, nerves=1.0, seed=42)  # With this seed, it runs wide at its first corner.
_BEFORE_A_CORNER = [(35.0, -2.0)]

# No computer driver decides anything in these, and none has a rolling start.
# A run over a jump ends in the air, as platforms differ on which tick the wheels land.
PHYSICS_RUNS: dict[str, Callable[[], list[float]]] = {
    **{f"{car}, flat out": partial(_on_the_flat, car, _FLOORED, 6.0, 0.0) for car in CARS},
    **{f"{car}, drifting": partial(_on_the_flat, car, _handbrake_then_power, 2.5, 20.0) for car in CARS},
    **{f"on {on.name}": partial(_on_the_flat, "rally", _hold(throttle=1, steer=1), 2.0, 15.0, on) for on in SURFACES},
    "braking in a bend": partial(_on_the_flat, "racer", _hold(brake=1, steer=1), 1.5, 45.0),
    "locked wheels": partial(_on_the_flat, "hatchback", _hold(brake=1, steer=1), 2.0, 30.0, assists=NO_ASSISTS),
    "wheelspin": partial(_on_the_flat, "muscle", _hold(throttle=1, steer=1), 1.5, 12.0, assists=NO_ASSISTS),
    "reversing": partial(_on_the_flat, "hatchback", _hold(brake=1, steer=0.5), 3.0, 0.0),
    "along a wall": partial(_into_a_wall, 4.0),
    "into a wall": partial(_into_a_wall, 15.0),
    "a shunt": _shunt,
    "a crash": partial(_scripted, "harbour", "hatchback", 5.0, _hold(throttle=1, steer=0.5)),
    "over the verge, and reset": partial(_scripted, "coast", "hatchback", 4.5, _over_the_verge_and_reset),
    "a slipstream, unsteered": partial(_scripted, "speedway", "racer", 3.0, _FLOORED, [(20.0, 0.0), (35.0, 0.0)], 55.0),
    "over a jump, unsteered": lambda: _scripted("canyon", "rally", 1.4, _FLOORED, _before_the_jump(25.0), 27.0),
    "into a loop, unsteered": partial(_scripted, "launch", "rally", 1.2, _FLOORED, [(860.0, 0.0)], 32.0),
    "a boost pad, and a gap, unsteered": partial(_scripted, "launch", "rally", 2.7, _FLOORED, [(255.0, 0.0)], 25.0),
    "onto a wall, unsteered": partial(_scripted, "walls", "rally", 1.5, _FLOORED, [(110.0, 0.0)], 35.0),
}

DRIVER_RUNS: dict[str, Callable[[], list[float]]] = {
    "a rolling start": _rolling_start,
    "a practised lap": partial(_racing, "harbour", 12.0, skill=FLAT_OUT),
    "the practised lines": _sums_of_the_lines,
    "a nervous rival": partial(_racing, "tiny", 3.5, skill=_NERVOUS, places=_BEFORE_A_CORNER, speed=22.0),
    "in a queue": partial(
        _racing, "speedway", 5.0, skill=_TIMID, rivals=1, level="easy", places=[(90.0, 0.0), (100.0, 0.0)], speed=35.0
    ),
    "a slipstream": partial(
        _racing, "speedway", 4.0, "racer", None, 1, "hard", 1.0, places=[(90.0, -7.0), (102.0, -7.0)], speed=55.0
    ),
    "round a stopped car": partial(_racing, "coast", 5.0, skill=None, rivals=1, places=[(40.0, -5.0), (0.0, -5.0)]),
    "over a jump": lambda: _racing("canyon", 5.0, "rally", places=_before_the_jump(60.0)),
    "into a loop": partial(_racing, "launch", 1.2, "rally", places=[(860.0, 0.0)], speed=32.0),
    "a boost pad, and a gap": partial(_racing, "launch", 2.7, "rally", places=[(255.0, 0.0)], speed=25.0),
    "onto a wall": partial(_racing, "walls", 1.5, "rally", places=[(110.0, 0.0)], speed=35.0),
    "a stage's start": partial(_racing, "meadow", 4.0, rivals=3),
    "the autopilot": partial(_racing, "tiny", 3.5, places=_BEFORE_A_CORNER, speed=22.0),
    "a start in traffic": partial(_racing, "coast", 4.0, rivals=5, level="hard"),
}
