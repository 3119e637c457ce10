"""The props and the other cars round a replay's first car, as the replay itself shows them."""

from collections.abc import Iterator

import numpy as np
from panda3d.core import LVecBase3, Point3, Vec3

from game.checks.evidence import EvidenceWindow
from game.checks.surroundings import PROP_SIZE, SeenCar, Surroundings, reach_of
from game.checks.witness import SLOT
from game.course.progress import Course
from game.race.config import RaceConfig
from models.geometry.mesh import Array
from physics.settings import DT

from .contents import Replay
from .packing import unpack
from .props import COLUMNS, STEPS
from .recording import CHANNELS, POSE_EVERY

PROP_POSES = 2  # before and after a window, in which a prop that it touched must be seen to move
SIGHT = 100.0  # m; a car that is further off can have no effect
POSE_SECONDS = POSE_EVERY * DT
_DISTANCE = list(CHANNELS).index("distance")


class LoneSurroundings(Surroundings):
    """No other car is allowed for, and only a prop that was on the move."""

    def __init__(self, replay: Replay, config: RaceConfig) -> None:
        super().__init__(config.track)
        rows = unpack(replay.props, COLUMNS)
        rows = rows[np.argsort(rows[:, 1], kind="stable")]
        self._prop_poses = np.ascontiguousarray(rows[:, 1])
        self._prop_places = rows[:, 2:5]
        self._reach = reach_of(config.vehicles[SLOT]) + PROP_SIZE

    def may_have_a_prop(self, window: EvidenceWindow, had_one: bool) -> bool:
        poses = (window.end - window.ticks) // POSE_EVERY - PROP_POSES, window.end // POSE_EVERY + PROP_POSES + 1
        moving = self._prop_places[slice(*np.searchsorted(self._prop_poses, poses))] * STEPS[2:5]
        ranges = np.linalg.norm(moving - tuple(window.motion.position), axis=1)
        reach = self._reach + window.motion.velocity.length() * window.ticks * DT
        return bool((ranges < reach).any()) and super().may_have_a_prop(window, had_one)


class RaceSurroundings(LoneSurroundings):
    """The other cars are taken to have been where their poses put them."""

    def __init__(self, replay: Replay, config: RaceConfig, poses: Array) -> None:
        """Raises FileError."""
        super().__init__(replay, config)
        self._first_tick = replay.first_tick
        self._poses = poses
        latecomers = [change.entrant.car.settings for change in replay.all_slot_changes() if change.entrant]
        self._car_reach = max(map(reach_of, [*config.vehicles, *latecomers]))

    def cars_near(self, position: LVecBase3, tick: int, course: Course) -> Iterator[SeenCar]:
        pose = min(max(0, (tick - self._first_tick) // POSE_EVERY), len(self._poses) - 2)
        share = (tick - self._first_tick) / POSE_EVERY - pose
        recent = self._poses[max(0, pose - 2) : pose + 3]
        for slot, (before, after) in enumerate(self._poses[pose : pose + 2].swapaxes(0, 1)):
            now = before + (after - before) * share
            there = Point3(*now[:3])
            if slot != SLOT and (there - position).length() < SIGHT:
                velocities = [Vec3(*step) for step in np.diff(recent[:, slot, :3], axis=0) / POSE_SECONDS]
                yield SeenCar.on(course, there, velocities, self._car_reach, float(now[_DISTANCE]), 0.0)
