"""What a replay is made from. The tick only appends to it, so other threads may read what is there."""

from array import array
from collections.abc import Sequence
from operator import itemgetter, mul

from game.race.laps import lap_times
from input.controls import COUNTERS, NEUTRAL, STEPS, Controls
from physics.settings import TICK_RATE
from physics.snapshot import CarState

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


class Recording:
    def __init__(self, cars: int, players: int) -> None:
        self.splits: list[list[int]] = [[] for _ in range(cars)]
        self.poses = array("f")
        """CHANNELS for each car in turn, after every POSE_EVERY ticks."""
        self.changes = [array("i") for _ in range(players)]
        """For each player: a tick, then the Controls from that tick on, in CONTROL_STEPS."""
        self.ticks = 0  # up to which all of it is complete
        self._last = [NEUTRAL] * players

    def holds(self, milliseconds: int, countdown: int) -> bool:
        """Whether the poses yet reach far enough past that time for a replay to include it."""
        return self.ticks >= countdown + milliseconds * TICK_RATE / 1000 + POSE_EVERY

    def whole_laps(self, countdown: int) -> list[int]:
        """The first car's lap times that can be replayed."""
        return lap_times([split for split in self.splits[0].copy() if self.holds(split, countdown)])

    def add_controls(self, tick: int, players: Sequence[Controls]) -> None:
        for player, controls in enumerate(players):
            if controls != self._last[player] and (controls := controls.sanitised()) != self._last[player]:
                self._last[player] = controls
                self.changes[player].extend([tick, *map(round, map(mul, controls, CONTROL_STEPS))])

    def add_pose(self, state: CarState, distance: float) -> None:
        self.poses.extend((*_kept(state), distance))
