"""A small difference between two motions of one car, and what becomes of it."""

from math import exp
from typing import NamedTuple

from panda3d.core import Vec3

from .motion import Motion, turn_between, turned
from .settings import DT

# On the ground, errors of height and tilt up to these are left to the springs, which a correction would only excite.
SPRUNG_HEIGHT = 0.25  # m
SPRUNG_TILT = 0.25  # rad
# The tyres and the levelling soon take out a difference of spin, so it adds less and less to the turn.
SPIN_FADE_SECONDS = 0.15
PATH_FOLLOWING = 0.7  # share of a turn of its nose that a car's path follows within the age of a report


class Offset(NamedTuple):
    position: Vec3
    turn: Vec3
    velocity: Vec3
    spin: Vec3

    @staticmethod
    def between(before: Motion, after: Motion) -> "Offset":
        turn = turn_between(before.rotation, after.rotation)
        return Offset(
            after.position - before.position, turn, after.velocity - before.velocity, after.spin - before.spin
        )

    def after(self, ticks: int, rolling: Vec3) -> "Offset":
        """What it grows into, left alone. `rolling` is the car's velocity if it is on the ground, or else zero."""
        position, turn, velocity, spin = self
        seconds = ticks * DT
        left = exp(-seconds / SPIN_FADE_SECONDS)
        further = spin * (SPIN_FADE_SECONDS * (1.0 - left))
        swerve = further.cross(rolling) * PATH_FOLLOWING
        return Offset(position + (velocity + swerve * 0.5) * seconds, turn + further, velocity + swerve, spin * left)

    def less(self, other: "Offset") -> "Offset":
        return Offset(self[0] - other[0], self[1] - other[1], self[2] - other[2], self[3] - other[3])

    def times(self, of_place: float, of_speed: float) -> "Offset":
        """The first share is of the position and the turn, and the second of the velocity and the spin."""
        return Offset(self[0] * of_place, self[1] * of_place, self[2] * of_speed, self[3] * of_speed)

    def along_the_ground(self, normal: Vec3) -> "Offset":
        position, turn, velocity, spin = self
        height, yaw = position.dot(normal), normal * turn.dot(normal)
        if abs(height) > SPRUNG_HEIGHT or (turn - yaw).length() > SPRUNG_TILT:
            return self
        return Offset(
            position - normal * height, yaw, velocity - normal * velocity.dot(normal), normal * spin.dot(normal)
        )

    def added_to(self, motion: Motion) -> Motion:
        position, rotation, velocity, spin = motion
        return Motion(position + self.position, turned(rotation, self.turn), velocity + self.velocity, spin + self.spin)
