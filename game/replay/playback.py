"""Reads a replay's poses back as car states at any moment. No physics is run."""

from bisect import bisect_right
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path

import numpy as np

from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.laps import SECTORS, lap_times
from game.race.penalties import OFFENCE_NAMES, marked_laps, total_penalty
from game.race.racer import NO_RACER, RacerState, timed_state
from models.cars.damage import Damage
from models.formats.files import FileError
from models.geometry.mesh import Array
from physics.settings import DT
from physics.snapshot import CarState
from physics.tyres import SURFACES

from .contents import Replay
from .damage import DamagePlayback
from .file import load_replay
from .props import PropPlayback
from .recording import CHANNELS, POSE_EVERY, rewound_laps

PERIOD = POSE_EVERY * DT
_NAMES = list(CHANNELS)
_DISTANCE = _NAMES.index("distance")
_TELEPORTS = _NAMES.index("teleports")
_NOT_BLENDED = [
    _NAMES.index(name) for name in ("gear", "left_surface", "right_surface", "grounded", "teleports", "impacts")
]
_INTO_STATE = [CarState._fields.index(name) for name in _NAMES[:_DISTANCE]]
_VELOCITY = slice(CarState._fields.index("vx"), CarState._fields.index("vz") + 1)
_STEER = CarState._fields.index("steer")
_LEFT = CarState._fields.index("left_angle")
_RIGHT = CarState._fields.index("right_angle")
_PRESENT = CarState._fields.index("present")
_TURNS = [CarState._fields.index(name) for name in ("front_turn", "rear_turn")]


class Playback:
    """Times are in seconds since the start of the race. Raises FileError."""

    def __init__(self, replay: Replay, config: RaceConfig) -> None:
        self.replay = replay
        self.config = config
        self.start, self.end = ((tick - replay.countdown) * DT for tick in (replay.first_tick, replay.last_tick))
        self._poses = poses = replay.pose_array()
        for name in ("left_surface", "right_surface"):
            poses[..., _NAMES.index(name)] %= len(SURFACES)
        poses[~poses[..., 3:7].any(axis=2), 3] = 1.0  # A quaternion of zeros is no rotation at all.
        self._everyone = list(config.entrants)
        self._numbers = self._follow_slots()
        radii = np.array([entrant.car.settings.wheel_radius for entrant in self._everyone])
        self._turns = (poses[..., _NAMES.index("speed")] / radii[self._numbers]).cumsum(axis=0) * PERIOD
        self._splits = splits = [driver.splits for driver in replay.everyone]
        self._offences = offences = [driver.offences for driver in replay.everyone]
        self._timed_state = cache(
            lambda number, sectors, taken: timed_state(splits[number][:sectors], offences[number][:taken], replay.laps)
        )

    def _follow_slots(self) -> np.ndarray:
        """The number of the entrant in each slot at each pose, or -1. Those who join are added to `_everyone`."""
        numbers = np.full(self._poses.shape[:2], -1, np.int16)
        numbers[:, : len(self._everyone)] = range(len(self._everyone))
        for tick, slot, entrant in self.replay.all_slot_changes():
            first_pose = max(0, (tick - self.replay.first_tick) // POSE_EVERY + 1)
            numbers[first_pose:, slot] = len(self._everyone) if entrant else -1
            if entrant:
                self._everyone.append(entrant)
        return numbers

    def _pose_position(self, time: float) -> float:
        return min(max((time - self.start) / PERIOD, 0.0), len(self._poses) - 1.001)

    def _numbers_at(self, time: float) -> list[int]:
        return list(self._numbers[int(self._pose_position(time))].tolist())

    def entrants(self, time: float) -> list[Entrant | None]:
        """By slot."""
        return [self._everyone[number] if number >= 0 else None for number in self._numbers_at(time)]

    def at(self, time: float, slots: slice = slice(None)) -> tuple[list[CarState], list[float]]:
        """Each slot's state, and its distance round the circuit."""
        position = self._pose_position(time)
        index = int(position)
        before, after = self._poses[index : index + 2, slots].astype(float)
        change = after - before
        change[before[:, _TELEPORTS] != after[:, _TELEPORTS]] = 0.0
        change[:, _NOT_BLENDED] = 0.0
        now = before + change * (position - index)
        states = np.zeros((len(now), len(CarState._fields)))
        states[:, _INTO_STATE] = now[:, :_DISTANCE]
        states[:, _VELOCITY] = change[:, :3] / PERIOD
        turned, next_turned = self._turns[index : index + 2, slots]
        states[:, _TURNS] = (turned + (next_turned - turned) * (position - index))[:, None]
        states[:, _STEER] = 0.5 * (states[:, _LEFT] + states[:, _RIGHT])
        states[:, _PRESENT] = self._numbers[index, slots] >= 0
        return [CarState._make(row) for row in states.tolist()], now[:, _DISTANCE].tolist()

    def racers(self, time: float, distances: list[float]) -> list[RacerState]:
        return [
            self._racer(number, time)._replace(distance=distance, number=number, traffic=self._everyone[number].traffic)
            if number >= 0
            else NO_RACER
            for number, distance in zip(self._numbers_at(time), distances, strict=True)
        ]

    def _racer(self, number: int, time: float) -> RacerState:
        taken = bisect_right(self._offences[number], 1000.0 * time, key=attrgetter("time"))
        return self._timed_state(number, bisect_right(self._splits[number], 1000.0 * time), taken)

    def props(self, time: float) -> np.ndarray:
        """Their matrices."""
        return self._props.matrices((time + self.replay.countdown * DT) / PERIOD)

    @cached_property
    def _props(self) -> PropPlayback:
        return PropPlayback(self.replay.props, self.config.track.props)

    def damage(self, time: float) -> tuple[tuple[Damage, ...], np.ndarray | None]:
        """Each slot's, and the poses of the parts that have come off."""
        tick = time / DT + self.replay.countdown
        return self._damage.cars(tick), self._damage.debris(tick)

    @cached_property
    def _damage(self) -> DamagePlayback:
        return DamagePlayback(self.replay.damage_changes, self.replay.debris, self.replay.slots)

    def distances(self, car: int) -> np.ndarray:
        return self._poses[:, car, _DISTANCE]


def open_replay(path: Path) -> Playback:
    """On its own track. Raises FileError."""
    replay = load_replay(path)
    return Playback(replay, replay.config())


def open_ghost(path: Path) -> "Ghost":
    """The best lap in a replay file. Raises FileError."""
    return ghost_in(open_replay(path), path.name)


def ghost_in(playback: Playback, name: str) -> "Ghost":
    """`name` is for the message. Raises FileError."""
    try:
        return Ghost(playback)
    except ValueError as error:
        raise FileError(f"{name} cannot be raced: {error}") from error


class Ghost:
    """The featured car's best lap in a replay. Raises ValueError if it holds no whole lap."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        replay = playback.replay
        self._car = replay.cameras[0]
        self.track = playback.config.track
        self.entrant = playback.config.entrants[self._car]
        self.physics = replay.physics
        splits, offences = replay.drivers[self._car].splits, replay.drivers[self._car].offences
        laps = lap_times(splits)
        whole = [lap for lap in range(len(laps)) if sum(laps[:lap]) / 1000 >= playback.start]
        if not whole:
            raise ValueError("it holds no whole lap")
        is_single_run = replay.laps == 1
        flaws = {} if is_single_run else {lap: OFFENCE_NAMES[kind] for lap, kind in marked_laps(offences).items()}
        flaws |= dict.fromkeys(rewound_laps(splits, replay.rewinds, replay.countdown), "rewind")
        lap = min(whole, key=lambda each: (each in flaws, laps[each]))
        self.flaw = flaws.get(lap, "")
        """What kept the lap from counting, such as "short cut". It is empty if the lap counted."""
        self.penalty = total_penalty(offences) if is_single_run else 0
        """Seconds that were added to `lap_time` in the result."""
        self._stretch = 1.0
        self._start = sum(laps[:lap]) / 1000
        self.lap_time = laps[lap] / 1000
        self.splits = [split / 1000 - self._start for split in splits[lap * SECTORS : (lap + 1) * SECTORS]]
        """Seconds into the lap at which each sector ends."""
        times = playback.start + PERIOD * np.arange(len(playback.distances(self._car))) - self._start
        during = (times > -2 * PERIOD) & (times < self.lap_time + 2 * PERIOD)
        self._times = times[during] if during.any() else times
        reached = np.maximum.accumulate(playback.distances(self._car).astype(float)) - lap * self.track.length
        self._reached = reached[during] if during.any() else reached

    def pace_to(self, lap_time: float) -> None:
        """Run the same lap evenly slower or faster."""
        stretch = lap_time / self.lap_time
        self._stretch *= stretch
        self.lap_time = lap_time
        self._times = self._times * stretch
        self.splits = [split * stretch for split in self.splits]

    def at(self, lap_seconds: float) -> CarState:
        """Before 0 it is coming up to the line."""
        time = self._start + min(lap_seconds, self.lap_time) / self._stretch
        (state,), _ = self._playback.at(time, slice(self._car, self._car + 1))
        return state

    def reached(self, lap_seconds: Array) -> Array:
        """How far into the lap it has got at each of those times."""
        return np.asarray(np.interp(lap_seconds, self._times, self._reached))

    def delta(self, lap_seconds: float, lap_distance: float) -> float:
        """Seconds behind the ghost; negative when ahead."""
        return lap_seconds - max(0.0, float(np.interp(lap_distance, self._reached, self._times)))
