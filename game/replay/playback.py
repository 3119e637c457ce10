"""Reads a replay's poses back as car states at any moment. No physics is run."""

from bisect import bisect_right
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from game.race.config import RaceConfig
from game.race.laps import SECTORS, lap_times
from game.race.racer import RacerState, timed_state
from physics.settings import DT
from physics.snapshot import CarState
from physics.tyres import SURFACES

from .file import Replay, load_replay
from .props import PropPlayback
from .recording import CHANNELS, POSE_EVERY

PERIOD = POSE_EVERY * DT
_NAMES = list(CHANNELS)
_DISTANCE, _TELEPORTS = _NAMES.index("distance"), _NAMES.index("teleports")
_STEPPED = [
    _NAMES.index(name) for name in ("gear", "left_surface", "right_surface", "grounded", "teleports", "impacts")
]
_INTO_STATE = [CarState._fields.index(name) for name in _NAMES[:_DISTANCE]]
_VELOCITY = slice(CarState._fields.index("vx"), CarState._fields.index("vz") + 1)
_STEER, _LEFT, _RIGHT = map(CarState._fields.index, ("steer", "left_angle", "right_angle"))
_TURNS = [CarState._fields.index(name) for name in ("front_turn", "rear_turn")]


class Playback:
    """Times are in seconds since the start of the race."""

    def __init__(self, replay: Replay, config: RaceConfig) -> None:
        self.replay, self.config = replay, config
        self._poses = poses = replay.pose_array()
        for name in ("left_surface", "right_surface"):
            poses[..., _NAMES.index(name)] %= len(SURFACES)
        poses[~poses[..., 3:7].any(axis=2), 3] = 1.0
        radii = np.array([entrant.car.settings.wheel_radius for entrant in config.entrants])
        self._turns = poses[..., _NAMES.index("speed")].cumsum(axis=0, dtype=float) * PERIOD / radii
        self._timed_state = cache(lambda car, sectors: timed_state(replay.drivers[car].splits[:sectors], replay.laps))
        self.start, self.end = ((tick - replay.countdown) * DT for tick in (replay.first_tick, replay.last_tick))

    def at(self, time: float, cars: slice = slice(None)) -> tuple[list[CarState], list[float]]:
        """Each car's state, and its distance round the circuit."""
        position = min(max((time - self.start) / PERIOD, 0.0), len(self._poses) - 1.001)
        index = int(position)
        before, after = self._poses[index : index + 2, cars].astype(float)
        change = (after - before) * (before[:, _TELEPORTS] == after[:, _TELEPORTS])[:, None]
        change[:, _STEPPED] = 0.0
        now = before + change * (position - index)
        states = np.zeros((len(now), len(CarState._fields)))
        states[:, _INTO_STATE], states[:, _VELOCITY] = now[:, :_DISTANCE], change[:, :3] / PERIOD
        turned, next_turned = self._turns[index : index + 2, cars]
        states[:, _TURNS] = (turned + (next_turned - turned) * (position - index))[:, None]
        states[:, _STEER] = 0.5 * (states[:, _LEFT] + states[:, _RIGHT])
        return [CarState._make(row) for row in states.tolist()], now[:, _DISTANCE].tolist()

    def racers(self, time: float, distances: list[float]) -> list[RacerState]:
        return [
            self._timed_state(car, bisect_right(driver.splits, 1000.0 * time))._replace(distance=distance)
            for car, (driver, distance) in enumerate(zip(self.replay.drivers, distances, strict=True))
        ]

    def props(self, time: float) -> np.ndarray:
        """Their matrices."""
        return self._props.matrices((time + self.replay.countdown * DT) / PERIOD)

    @cached_property
    def _props(self) -> PropPlayback:
        return PropPlayback(self.replay.props, self.config.track.props)

    def distances(self, car: int) -> np.ndarray:
        return self._poses[:, car, _DISTANCE]


def open_replay(path: Path) -> Playback:
    """On its own track. Raises FileError."""
    replay = load_replay(path)
    return Playback(replay, replay.config())


class Ghost:
    """The featured car's best lap in a replay. Raises ValueError if it holds no whole lap."""

    def __init__(self, playback: Playback) -> None:
        self._playback, self._car = playback, playback.replay.cameras[0]
        self.entrant = playback.config.entrants[self._car]
        splits = playback.replay.drivers[self._car].splits
        laps = lap_times(splits)
        whole = [lap for lap in range(len(laps)) if sum(laps[:lap]) / 1000 >= playback.start]
        if not whole:
            raise ValueError("it holds no whole lap")
        lap = min(whole, key=laps.__getitem__)
        self._stretch = 1.0
        self._start, self.lap_time = sum(laps[:lap]) / 1000, laps[lap] / 1000
        self.splits = [split / 1000 - self._start for split in splits[lap * SECTORS : (lap + 1) * SECTORS]]
        """Seconds into the lap at which each sector ends."""
        times = playback.start + PERIOD * np.arange(len(playback.distances(self._car))) - self._start
        during = (times > -2 * PERIOD) & (times < self.lap_time + 2 * PERIOD)
        self._times = times[during] if during.any() else times
        reached = (
            np.maximum.accumulate(playback.distances(self._car).astype(float)) - lap * playback.config.track.length
        )
        self._reached = reached[during] if during.any() else reached

    def pace_to(self, lap_time: float) -> None:
        """Run the same lap evenly slower or faster."""
        stretch = lap_time / self.lap_time
        self._stretch, self.lap_time, self._times = self._stretch * stretch, lap_time, self._times * stretch
        self.splits = [split * stretch for split in self.splits]

    def at(self, lap_seconds: float) -> CarState:
        """Before 0 it is coming up to the line."""
        time = self._start + min(lap_seconds, self.lap_time) / self._stretch
        (state,), _ = self._playback.at(time, slice(self._car, self._car + 1))
        return state

    def delta(self, lap_seconds: float, lap_distance: float) -> float:
        """Seconds behind the ghost; negative when ahead."""
        return lap_seconds - max(0.0, float(np.interp(lap_distance, self._reached, self._times)))
