"""Ties a replay's poses, which are what people see and race against, to the drive that is being checked."""

import numpy as np

from game.checks.comparison import TOLERANCE
from game.checks.evidence import WINDOW_SECONDS, Declared, EvidenceWindow
from game.checks.faults import Allowance, CheckFailedError
from game.checks.witness import SLOT
from game.race.race import Race
from models.geometry.mesh import Array
from physics.settings import DT

from .recording import CHANNELS, POSE_EVERY, pose_of

PLACE_TOLERANCE = 0.015  # m, for the rounding of a pose and of a window
TURN_TOLERANCE = 0.005  # between two quaternions, which is about half a degree
# When a window ends with the two cars apart, they may have been further apart than that within it.
KNOCK_MARGIN = 3.0  # times the Difference, over a window
KNOCK_TURN = 10.0  # of the quaternion, for each m that this gives
RESCUE_TOLERANCE = 10.0  # m, since nothing is known of where the car was just before
DISTANCE_TOLERANCE = 15.0  # m along the road, since a car is followed only while it is on the course
MAX_SPEED_GAIN = 5.0  # m/s, between the last window and the pose after it
# The other channels can flicker between two values, or take a moment to settle, so a few poses may differ in them.
DETAIL_STEPS = 2.5
MAX_ODD_POSES = 20.0
ODD_POSE_RATE = 1.0  # of them a second

_STEPS = np.array(list(CHANNELS.values()))
_PLACE = slice(0, 3)
_TURN = slice(3, 7)
_DISTANCE = list(CHANNELS).index("distance")
_TELEPORTS = list(CHANNELS).index("teleports")
_FROM_THE_WHOLE_DRIVE = ("teleports", "impacts", "impact_speed")  # so a part of it cannot give them
_CHAOTIC = ("rpm", "skid_fl", "skid_fr", "skid_rl", "skid_rr")  # while wheels spin; they give only sound and smoke
_DETAILS = [
    index for index, name in enumerate(CHANNELS) if index >= _TURN.stop and name not in _FROM_THE_WHOLE_DRIVE + _CHAOTIC
]
_REASON = "its pictures of the car do not match its driving"


class PoseCheck:
    """Each method raises CheckFailedError."""

    def __init__(self, poses: Array, first_tick: int) -> None:
        """`poses` are the checked car's, from `first_tick` on."""
        self._poses = poses
        self._first_tick = first_tick
        self._seen: list[tuple[Array, Array]] = []  # in this window: the replay's pose, and the checked car's
        self.odd_poses = Allowance(MAX_ODD_POSES, ODD_POSE_RATE, _REASON)

    def after_tick(self, race: Race) -> None:
        index, between = divmod(race.simulation.ticks - self._first_tick, POSE_EVERY)
        if not between and 0 <= index < len(self._poses):
            own = pose_of(race.simulation.car_states()[SLOT], race.racers[SLOT].distance)
            self._seen.append((self._poses[index], np.array(own)))

    def check(self, window: EvidenceWindow, difference: float) -> None:
        """After that window has been driven, with a Difference of that size."""
        seen, self._seen = self._seen, []
        margin = KNOCK_MARGIN * difference * WINDOW_SECONDS  # m
        for shown, driven in seen:
            apart = _distance(shown[_PLACE], driven[_PLACE])
            if Declared.RESCUED in window.declared:
                holds = min(apart, _distance(shown[_PLACE], np.array(window.motion.position))) < RESCUE_TOLERANCE
            else:
                turn = min(_distance(shown[_TURN], driven[_TURN]), _distance(shown[_TURN], -driven[_TURN]))
                holds = apart < PLACE_TOLERANCE + margin and turn < TURN_TOLERANCE + KNOCK_TURN * margin
            if not holds or shown[_DISTANCE] > driven[_DISTANCE] + DISTANCE_TOLERANCE:
                raise CheckFailedError(_REASON)
            is_odd = difference <= TOLERANCE and (np.abs(shown - driven) > DETAIL_STEPS * _STEPS)[_DETAILS].any()
            self.odd_poses.charge(float(is_odd), POSE_EVERY * DT)

    def check_the_pose_after(self, window: EvidenceWindow) -> None:
        """The last window. A ghost crosses the line on its way to that pose."""
        index = (window.end - self._first_tick) // POSE_EVERY + 1
        if 0 <= index < len(self._poses):
            seconds = (self._first_tick + index * POSE_EVERY - window.end) * DT
            reach = (window.motion.velocity.length() + MAX_SPEED_GAIN) * seconds + PLACE_TOLERANCE
            shown, before = self._poses[index], self._poses[max(0, index - 1)]
            was_reset = shown[_TELEPORTS] != before[_TELEPORTS]  # It is then not blended with the one before.
            if not was_reset and _distance(shown[_PLACE], np.array(window.motion.position)) > reach:
                raise CheckFailedError(_REASON)

    def check_not_beyond(self, tick: int, distance: float) -> None:
        """Of all the poses before that tick, checked or not. A ghost's gap is measured from the furthest so far."""
        earlier = self._poses[: max(0, (tick - self._first_tick) // POSE_EVERY), _DISTANCE]
        if (earlier > distance + DISTANCE_TOLERANCE).any():
            raise CheckFailedError(_REASON)


def _distance(one: Array, other: Array) -> float:
    return float(np.linalg.norm(one - other))
