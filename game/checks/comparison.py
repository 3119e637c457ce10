"""Compares where a window left the checker's car with where the player says that it left theirs.

Alone on the road the two agree to about a millimetre a second, and any difference counts. Where something else may
have touched the car, only what it gained counts.
"""

from collections.abc import Sequence
from math import hypot
from typing import NamedTuple

from panda3d.core import Vec3

from physics.motion import Motion, turn_between

from .evidence import WINDOW_SECONDS

TOLERANCE = 0.003  # m/s. With 3% more power, the weakest car differs by more than this at its top speed.
SPIN_ARM = 0.1  # m; an error of spin counts as the speed that it has this far from the centre
POSITION_TOLERANCE = 0.002  # m
POSITION_ROUNDING = 4e-6  # m for each m from the origin, since positions are 32-bit and are rounded on every tick
PUSH_SPEED = 1.0  # m/s that a car may end up above the speed of one that pushes it
BOUNCE = 0.5  # share of the closing speed that may be added to that
LEAN_SPEED = 6.0  # m/s by which cars that lean on each other may change each other's velocity in a window
CRAWLING_SPEED = 3.0  # m/s
SHAKING_SPEED = 0.1  # m/s
# Bullet moves overlapping bodies apart without giving them speed.
CAR_SEPARATION = 0.3  # m in a window, from another car
SEPARATION = 0.05  # m in a window, from anything else


class Difference(NamedTuple):
    """Each is in m/s. A difference of position counts as the speed that would cover it in a window."""

    size: float  # whatever its direction or its cause
    doubtful: float  # Honest drives have little of this, and seldom.
    unexplained: float  # Nothing that the checker knows of can have caused it.
    from_outside: float  # It is put down to a wall, a prop or a car.


def alone(checked: Motion, reported: Motion) -> Difference:
    size = _size(checked, reported)
    return Difference(size, size, size, 0.0)


def among_things(start: Motion, checked: Motion, reported: Motion) -> Difference:
    """Walls and props can slow a car and knock it aside, but can neither drive it on nor help it round a bend."""
    change = reported.velocity - checked.velocity
    speed_gain = reported.velocity.length() - checked.velocity.length()
    travel_gain = _travel(start, reported) - _travel(start, checked) - _position_tolerance(checked) / WINDOW_SECONDS
    turning, ahead = checked.velocity - start.velocity, checked.velocity.normalized()
    turning -= ahead * turning.dot(ahead)
    turning_gain = change.dot(turning.normalized()) + 2.0 * min(0.0, speed_gain)
    doubtful = max(0.0, speed_gain, travel_gain, turning_gain)
    unexplained = _too_fast(start, checked, reported, _own_speed(start, checked))
    outside = max(change.length(), _displacement(checked, reported))
    return Difference(_size(checked, reported), doubtful, unexplained, outside)


def is_crawling(*motions: Motion) -> bool:
    return all(motion.velocity.length() < CRAWLING_SPEED for motion in motions)


def shaking(start: Motion, checked: Motion, reported: Motion) -> Difference:
    """A car that is stuck, nosing at a tree or dragging its side shakes in a way that no second copy repeats."""
    size = _size(checked, reported)
    unexplained = _too_fast(start, checked, reported, _own_speed(start, checked) + SHAKING_SPEED)
    return Difference(size, 0.0, unexplained, size)


def among_cars(
    start: Motion, checked: Motion, reported: Motion, touching: Sequence[Vec3], pushing: Sequence[Vec3]
) -> Difference:
    """`touching` and `pushing` are the velocities that the other cars may have had."""
    own_speed = _own_speed(start, checked)
    top_speed = max([own_speed, *(_pushed_speed(start.velocity, own_speed, other) for other in pushing)])
    change = (reported.velocity - checked.velocity).length()
    closing = max((other - start.velocity).length() for other in touching)
    max_change = (1.0 + BOUNCE) * closing + LEAN_SPEED + (checked.velocity - start.velocity).length()
    unexplained = max(_too_fast(start, checked, reported, top_speed, CAR_SEPARATION), change - max_change)
    gain = max(0.0, reported.velocity.length() - own_speed)
    displaced = max(0.0, _displacement(checked, reported) - change)
    return Difference(_size(checked, reported), unexplained, unexplained, gain + displaced)


def _size(checked: Motion, reported: Motion) -> float:
    turn = turn_between(checked.rotation, reported.rotation).length() / WINDOW_SECONDS
    spin = max(turn, (reported.spin - checked.spin).length())
    return max((reported.velocity - checked.velocity).length(), _displacement(checked, reported), SPIN_ARM * spin)


def _position_tolerance(motion: Motion) -> float:
    return POSITION_TOLERANCE + POSITION_ROUNDING * motion.position.length()


def _displacement(checked: Motion, reported: Motion) -> float:
    apart = (reported.position - checked.position).length()
    return max(0.0, apart - _position_tolerance(checked)) / WINDOW_SECONDS


def _travel(start: Motion, end: Motion) -> float:
    return (end.position - start.position).length() / WINDOW_SECONDS


def _own_speed(start: Motion, checked: Motion) -> float:
    """The most that it can have had by itself. Whatever slowed the checker's car may just have missed the player's."""
    return max(start.velocity.length(), checked.velocity.length(), _travel(start, checked))


def _too_fast(
    start: Motion, checked: Motion, reported: Motion, top_speed: float, separation: float = SEPARATION
) -> float:
    travel = _travel(start, reported) - (separation + _position_tolerance(checked)) / WINDOW_SECONDS
    return max(0.0, reported.velocity.length() - top_speed, travel - top_speed)


def _pushed_speed(velocity: Vec3, own_speed: float, other: Vec3) -> float:
    """The most that a car with that `other` velocity can leave it with."""
    along = other.dot(velocity.normalized())
    across = (other - velocity.normalized() * along).length()
    ahead = max(own_speed, along + BOUNCE * max(0.0, along - velocity.length()))
    return hypot(ahead, (1.0 + BOUNCE) * across) + PUSH_SPEED
