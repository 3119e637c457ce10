"""Where a body is and how it moves, as a value to keep, compare or send."""

from typing import NamedTuple

from panda3d.core import LVecBase3, Point3, Quat, Vec3


class Motion(NamedTuple):
    """In world coordinates. The vectors are its own, and nothing changes them."""

    position: Point3  # of the centre of mass
    rotation: Quat
    velocity: Vec3  # m/s
    spin: Vec3  # rad/s


def turn_between(before: Quat, after: Quat) -> Vec3:
    """The shortest turn from one rotation to another, as its axis times its angle. Past a radian it is too small."""
    turn = before.conjugate() * after
    return Vec3(turn[1], turn[2], turn[3]) * (2.0 if turn[0] > 0.0 else -2.0)


def turned(rotation: Quat, turn: LVecBase3) -> Quat:
    """The inverse of `turn_between`, for small turns."""
    result = rotation * Quat(1.0, 0.5 * turn[0], 0.5 * turn[1], 0.5 * turn[2])
    result.normalize()
    return result
