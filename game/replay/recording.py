"""What a replay is made from.

The tick only appends to its arrays, and a rewind replaces them all at once. So another thread may take a `copy`, and
read what is there.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter, mul

from game.race.config import RaceConfig
from game.race.laps import SECTORS, lap_times
from game.race.race import AfterTick, Race, SavedRace
from input.controls import COUNTERS, NEUTRAL, STEPS, Controls
from physics import bullet_step
from physics.settings import TICK_RATE
from physics.snapshot import CarState

from .props import COLUMNS, MOST_ROWS

POSE_EVERY = 16  # ticks
MAX_MINUTES, MAX_CAR_MINUTES = 180, 1500  # a recording stops at either

# What is kept of each pose, and to what precision.
CHANNELS = {
    "x": 0.005, "y": 0.005, "z": 0.005, "qw": 0.0005, "qx": 0.0005, "qy": 0.0005, "qz": 0.0005,
    "lift_fl": 0.01, "lift_fr": 0.01, "lift_rl": 0.01, "lift_rr": 0.01, "left_angle": 0.01, "right_angle": 0.01,
    "speed": 0.1, "slip": 0.02, "rpm": 50.0, "gear": 1.0, "throttle": 0.25, "brake": 0.25,
    "skid_fl": 0.25, "skid_fr": 0.25, "skid_rl": 0.25, "skid_rr": 0.25, "left_surface": 1.0, "right_surface": 1.0,
    "grounded": 1.0, "altitude": 0.02, "teleports": 1.0, "impacts": 1.0, "impact_speed": 1.0, "distance": 0.05,
}  # fmt: skip
CONTROL_STEPS = [1 if field in (*COUNTERS, "assists_off") else STEPS for field in Controls._fields]

_kept = itemgetter(*(CarState._fields.index(name) for name in CHANNELS if name != "distance"))


def most_ticks(cars: int) -> int:
    return int(min(MAX_MINUTES, MAX_CAR_MINUTES / cars) * 60 * TICK_RATE)


def rewound_laps(splits: Sequence[int], rewinds: Sequence[int], countdown: int) -> set[int]:
    """From 0."""
    return {bisect_right(splits, (tick - countdown) * 1000 / TICK_RATE) // SECTORS for tick in rewinds}


class Recording:
    def __init__(self, config: RaceConfig, cameras: Sequence[int]) -> None:
        self.config, self.cameras = config, cameras
        self.featured = cameras[0]
        """The car whose laps are saved by themselves, and become ghosts."""
        self.splits: list[list[int]] = [[] for _ in config.entrants]
        self.poses = array("f")
        """CHANNELS for each car in turn, after every POSE_EVERY ticks."""
        self.props = array("f")
        """For each prop that was awake at each pose: its index, the pose's, its position and its quaternion."""
        self.changes = {car: array("i") for car in config.people}
        """For each car that a person drives: a tick, then the Controls from that tick on, in CONTROL_STEPS."""
        self.ticks = 0  # up to which all of it is complete
        self.rewinds: tuple[int, ...] = ()
        """The ticks that were gone back to. What was undone is no part of it."""
        self._last: dict[int, Controls | None] = dict.fromkeys(config.people, NEUTRAL)

    def holds(self, milliseconds: int) -> bool:
        """Whether the poses yet reach far enough past that time for a replay to include it."""
        return self.ticks >= self.config.countdown + milliseconds * TICK_RATE / 1000 + POSE_EVERY

    def whole_laps(self) -> list[int]:
        """The featured car's lap times that can be replayed."""
        return lap_times([split for split in self.splits[self.featured].copy() if self.holds(split)])

    def rewound_laps(self) -> set[int]:
        """The featured car's."""
        return rewound_laps(self.splits[self.featured], self.rewinds, self.config.countdown)

    def rewind(self, race: Race) -> None:
        """Forget all after the moment that the race has gone back to."""
        tick, width = race.simulation.ticks, 1 + len(Controls._fields)
        pose = tick // POSE_EVERY
        vars(self).update(
            splits=[racer.splits for racer in race.racers],
            poses=self.poses[: (pose + 1) * len(race.racers) * len(CHANNELS)],
            props=self.props[: COLUMNS * bisect_right(self.props[1::COLUMNS], pose)],
            changes={car: rows[: width * bisect_left(rows[::width], tick)] for car, rows in self.changes.items()},
            ticks=min(self.ticks, pose * POSE_EVERY),
            rewinds=(*(earlier for earlier in self.rewinds if earlier < tick), tick),
            _last=dict.fromkeys(self.config.people),
        )

    def add_controls(self, tick: int, people: Sequence[Controls]) -> None:
        for car, controls in zip(self.config.people, people, strict=False):
            if controls != self._last[car] and (controls := controls.sanitised()) != self._last[car]:
                self._last[car] = controls
                self.changes[car].extend([tick, *map(round, map(mul, controls, CONTROL_STEPS))])

    def add_poses(self, race: Race) -> None:
        for state, racer in zip(race.simulation.car_states(), race.racers, strict=True):
            self.poses.extend((*_kept(state), racer.distance))
        if len(self.props) < MOST_ROWS * COLUMNS:
            for prop, *place in race.simulation.awake_props():
                self.props.extend((prop, race.simulation.ticks // POSE_EVERY, *place))
        self.ticks = race.simulation.ticks


class RecordedRace(Race):
    def __init__(
        self, recording: Recording, after_tick: AfterTick | None = None, step: bullet_step.Step = bullet_step.step
    ) -> None:
        super().__init__(recording.config, after_tick, step)
        self._recording, self._record_until = recording, most_ticks(len(self.racers))
        recording.splits = [racer.splits for racer in self.racers]
        recording.add_poses(self)

    def tick(self, people: Sequence[Controls] = ()) -> None:
        tick = self.simulation.ticks
        if tick < self._record_until:
            self._recording.add_controls(tick, people)
        super().tick(people)
        if tick < self._record_until and self.simulation.ticks % POSE_EVERY == 0:
            self._recording.add_poses(self)

    def restore(self, saved: SavedRace) -> None:
        super().restore(saved)
        self._recording.rewind(self)

    def record_past_the_last_split(self) -> None:
        """Tick on, with the controls as they are, until a sector that has only just ended can be replayed."""
        splits = self._recording.splits[self._recording.featured]
        for _ in range(2 * POSE_EVERY):
            if splits and not self._recording.holds(splits[-1]):
                self.tick()
