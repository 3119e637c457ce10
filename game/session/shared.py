"""A drive against the time in a share code."""

from game.replay.contents import PHYSICS_VERSION
from game.sharing.shared_track import TimeToBeat

from .config import RivalTime, SessionConfig

OTHER_PHYSICS = "Cars handled differently in the version that it was driven with."


def against_time(plan: SessionConfig, time: TimeToBeat) -> SessionConfig:
    """Making the ghost can take a second, so keep this off the main task. Raises FileError."""
    car = time.car()
    remark = "" if time.physics == PHYSICS_VERSION else OTHER_PHYSICS
    return plan.against(RivalTime(time.driver, car, time.seconds), time.ghost(plan.race.track, car), remark)
