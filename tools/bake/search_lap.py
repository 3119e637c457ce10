"""One lap of a line that is being tried out, measured corner by corner."""

from contextlib import closing
from math import inf

import numpy as np
from msgspec import Struct

from game.drivers.practice import PractisedLine
from game.drivers.skill import FLAT_OUT
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.laps import lap_times
from game.race.modes import TIME_TRIAL
from game.race.race import Race
from game.race.racer import RoadRacer
from game.race.time_trial import Lap
from models.cars.spec import Car
from models.formats.files import digest
from models.geometry.mesh import Array
from models.tracks.road import KERB_WIDTH
from models.tracks.track import Route, Track
from physics.bullet_step import step_holding_gil
from physics.settings import UPDATE_TICKS

RUN_OUT = 100.0  # m past the line that count too, so that the last corner leads on to another lap
AMPLE_CLEARANCE = 3.0  # m; more than this is not recorded
MIN_AVERAGE_SPEED = 10.0  # m/s; a slower lap is given up on


class SearchLap(Struct, frozen=True, array_like=True):
    """Its lists have an item for each corner."""

    lap_ms: int | None  # None if it was given up on
    wall_hits: int
    resets: int
    off_road: float  # s
    sector_ms: list[int]  # up to where it was given up on
    exit_speeds: list[int]  # cm/s at the end of the sector
    inside_cm: list[int]  # the least by which it kept off the wall and the verge; negative if it did not
    outside_cm: list[int]
    ending: str  # a digest of the car's last place, which any change to the drive alters

    @property
    def lap(self) -> Lap:
        return Lap(self.lap_ms / 1000 if self.lap_ms else inf, self.wall_hits, self.resets, self.off_road)


def _sector_ends(route: Route) -> Array:
    """m from the start line. A corner's sector ends halfway to the next apex."""
    road = route.road
    apexes = route.apexes * road.spacing
    return np.append(apexes[:-1] + 0.5 * np.diff(apexes), road.finish + (RUN_OUT if road.closed else 0.0))


def drive_line(track: Track, car: Car, line: PractisedLine) -> SearchLap:
    assert track.route
    entrant = Entrant("Search", car, car.body.paint, skill=FLAT_OUT, line=line)
    config = RaceConfig(track, [entrant], TIME_TRIAL, countdown=TIME_TRIAL.countdown)
    ends, rows = _sector_ends(track.route), []
    with closing(Race(config, step=step_holding_gil)) as race:
        racer, end = race.on_road[0], float(ends[-1])

        def note() -> None:
            rows.append((race.time, racer.distance, racer.road_speed, racer.progress.lateral, _clearance(racer)))

        run(race, end / MIN_AVERAGE_SPEED, lambda: racer.distance >= end, note, UPDATE_TICKS)
        ending = digest(tuple(racer.car.position))[:8]
    times, distances, speeds, laterals, clearances = np.array(rows).T
    furthest = np.maximum.accumulate(distances)
    reached = ends[ends <= furthest[-1]]
    inside, outside = _least_by_corner(track.route, *(each[times > 0.0] for each in (distances, laterals, clearances)))
    return SearchLap(
        lap_ms=min(lap_times(racer.splits), default=None),
        wall_hits=racer.wall_hits,
        resets=racer.resets,
        off_road=round(racer.off_road, 3),
        sector_ms=_whole(1000 * np.diff(np.interp(reached, furthest, times), prepend=0.0)),
        exit_speeds=_whole(100 * np.interp(reached, furthest, speeds)),
        inside_cm=_whole(100 * inside),
        outside_cm=_whole(100 * outside),
        ending=ending,
    )


def _clearance(racer: RoadRacer) -> float:
    """m that the car could move sideways, away from the middle, before the lap stopped being clean."""
    here, lateral = racer.progress.sample, racer.progress.lateral
    to_verge = (here.left_edge if lateral > 0.0 else here.right_edge) + KERB_WIDTH - abs(lateral)
    to_wall = racer.nearest_wall - racer.car.settings.walls.standoff
    racer.nearest_wall = inf
    return min(to_verge, to_wall)


def _least_by_corner(route: Route, distances: Array, laterals: Array, clearances: Array) -> Array:
    """(2, corners): on the inside and on the outside, of the corner whose apex was nearest."""
    road = route.road
    gaps = np.abs(distances[:, None] - route.apexes * road.spacing)
    if road.closed:
        gaps = np.minimum(gaps, np.abs(road.length - gaps))
    corners = gaps.argmin(axis=1)
    sides = np.where(laterals * road.curvature[route.apexes][corners] > 0.0, 0, 1)
    least = np.full((2, len(route.apexes)), AMPLE_CLEARANCE)
    np.minimum.at(least, (sides, corners), clearances)
    return least


def _whole(values: Array) -> list[int]:
    return [round(value) for value in values.tolist()]
