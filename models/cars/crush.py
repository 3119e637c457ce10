"""How far damage moves each point of a car, in the frame of a `CarShape`.

A point's movement depends only on where it is, so panels that meet still meet, and fittings stay on them. A wheel and
its arch move as one, and the crush goes into the bodywork around them.
"""

from typing import NamedTuple

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.mesh import Array

from .cabin import HELMET_RADIUS, helmet_centre
from .cockpit import driver_eye
from .damage import DENT_STEP, POINTS, Damage, Strip
from .shape import ARCH_GAP, TYRE_WIDTH, CarShape

MAX_SQUEEZE = 0.7  # share of its length that a stretch of the body can lose
SETBACK_SHARE = 0.3  # of a dent in the nose or the tail, by which the wheel behind it is pushed back
MAX_SETBACK = 0.15  # m
SETBACK_LENGTH = 0.6  # m of the body behind the wheel that takes it up
CRUMPLE_ZONE = 0.3  # m beyond an axle at which the crush ends, between the wheels
BUCKLE_SHARE = 0.5  # of a dent in the nose or the tail, by which the bonnet or the boot folds upwards
MAX_BUCKLE = 0.17  # m
MIN_BUCKLE = 0.04  # m that a bonnet can fold by, however little room there is under the driver's line of sight
SIGHT_SLOPE = 0.13  # down from the driver's eye to the road just ahead, which a folded bonnet must not hide
# A very hard blow to the nose goes through the whole shell, and so shows from behind: the roof and the boot kink.
SHELL_STRENGTH = 0.16  # m of dent in the nose that it stands
KINK_SHARE = 0.38  # of any more, by which they rise
WHEEL_PUSH_SHARE = 0.3  # of a dent beside a wheel, by which the wheel is pushed in
MAX_ARCH_DENT = 0.11  # m by which the lip of an arch goes in further than its wheel
SIDE_STRENGTH = 0.08  # m of dent in a side that the shell stands
RACKING_SHARE = 0.35  # of any more, by which the cabin leans away
SAG_SHARE = 0.7  # of a dent in the side of the tail, by which that corner hangs down
MAX_SAG = 0.11  # m
SOUND_MIDDLE = 0.35  # share of the width that a blow to the side does not reach
MAX_ROOF_SQUEEZE = 0.55  # share of the cabin's height
MAX_CAGE_SQUEEZE = 0.2  # share of a roll cage's height
ROOF_LEAN = 0.7  # m sideways for each m by which one edge of the roof is lower than the other
MAX_DECK_DENT = 0.07  # m in a bonnet or a boot, from above
WRINKLE_SHARE = 0.3  # of the crush at a point, by which it is wrinkled
MAX_WRINKLE = 0.036  # m
# Wrinkles are zigzag waves. Each row is a wave's cycles in a metre along X, Y and Z, then the way that it moves metal.
WRINKLES = np.array([
    (0.5, 2.3, 0.9, 0.8, 0.0, 0.5), (-0.9, 1.5, -1.7, 0.6, 0.0, -0.4), (1.9, 0.5, 1.1, 0.0, 0.8, 0.4),
    (1.3, -1.1, -1.5, 0.0, 0.5, -0.4),
])  # fmt: skip
_KNOTS = np.linspace(-1.0, 1.0, POINTS)


class Crushed(NamedTuple):
    offsets: Array  # (n, 3), in m
    crush: Array  # m of dent at each point


class _End(NamedTuple):
    """The nose or the tail. Its arrays say how much of each kind of movement each point takes, from 0 to 1."""

    strip: Strip
    direction: float  # of Y, out of the car
    max_buckle: float  # m
    setback: Array
    squeeze: Array
    buckle: Array
    wrinkle: Array


class CrushField:
    """All that does not depend on the damage is worked out once, here."""

    def __init__(self, car: CarShape, points: Array) -> None:
        """`points` is (n, 3)."""
        self._car = car
        self._x, self._y, self._z = x, y, z = points.T.astype(float)
        self._axle = 0.5 * car.settings.wheelbase
        self._arch = car.settings.wheel_radius + ARCH_GAP
        tyre = car.wheel_x - 0.5 * TYRE_WIDTH  # X of its inner side
        on_body = y.clip(-car.end, car.end)
        self._deck = deck = car.deck(on_body)
        side = car.side(on_body)
        self._across, self._along = x / car.width, y / car.end
        self._between_wheels = smoothstep(tyre - 0.03, tyre - (0.1 if car.style.caged else 0.33), np.abs(x))
        # A whole arch is pushed back by as much as its wheel.
        self._setback_across = _mix(np.sign(x) * car.wheel_x / car.width, self._across, self._between_wheels)
        self._on_deck = smoothstep(deck - 0.28, deck - 0.04, z)
        self._in_cabin = ((z - deck - 0.04) / (car.height - deck - 0.04)).clip(0.0, 1.0)
        if car.style.caged:  # The cage bends round its driver.
            from_helmet = np.linalg.norm(points - helmet_centre(car), axis=1)
            clear_of_helmet = smoothstep(HELMET_RADIUS, HELMET_RADIUS + 0.15, from_helmet)
            self._in_cabin *= clear_of_helmet
            self._on_deck *= clear_of_helmet
        self._overhang = max(car.end - self._axle - self._arch, 0.02)
        self._crumple_zone = car.end - self._axle + CRUMPLE_ZONE
        self._max_squeeze = MAX_SQUEEZE * _mix(self._overhang, 0.8 * self._crumple_zone, self._between_wheels)
        self._ends = [self._end(Strip.FRONT, 1.0), self._end(Strip.REAR, -1.0)]

        from_axle = np.abs(np.abs(y) - self._axle)
        self._by_wheel = smoothstep(self._arch + 0.25, self._arch, from_axle)
        self._axle_along = np.sign(y) * self._axle / car.end
        by_height = np.interp(z / deck, (0.2, 0.58, 1.0, 1.6), (0.55, 1.0, 0.6, 0.2))
        self._door = _ramp(SOUND_MIDDLE * side, side, np.abs(x)) * by_height
        self._max_door = MAX_SQUEEZE * (1.0 - SOUND_MIDDLE) * side
        from_hub = np.hypot(from_axle, z - car.settings.wheel_radius)
        at_hub = smoothstep(0.8 * self._arch, 0.4 * self._arch, from_hub)
        self._with_wheel = _ramp(0.0, tyre, np.abs(x))
        self._arch_lip = _ramp(side - 0.3, side, np.abs(x)) * (1.0 - at_hub)
        self._sag = _ramp(car.end - self._overhang, car.end, -y) * _ramp(0.0, side, np.abs(x)) * (1.0 - self._in_cabin)
        self._max_roof = (MAX_CAGE_SQUEEZE if car.style.caged else MAX_ROOF_SQUEEZE) * (car.height - deck)

        roof_tail, roof_front = car.cabin_y[1:3]
        roof = np.interp(y, (roof_tail, 0.5 * (roof_tail + roof_front), roof_front), (-0.25, 1.0, -0.3))
        self._kink = roof * self._in_cabin + 0.7 * self._ends[1].buckle

        waves = 4.0 * np.abs(points @ WRINKLES[:, :3].T % 1.0 - 0.5) - 1.0
        self._wrinkles = waves @ WRINKLES[:, 3:]
        # Over a tyre, metal may wrinkle only upwards and sideways.
        over_tyre = smoothstep(self._arch + 0.15, self._arch, from_hub)
        over_tyre *= 1.0 - self._between_wheels
        self._wrinkles[:, 1] *= 1.0 - over_tyre
        self._wrinkles[:, 2] = _mix(self._wrinkles[:, 2], np.abs(self._wrinkles[:, 2]), over_tyre)

    def _end(self, strip: Strip, direction: float) -> _End:
        car, out = self._car, direction * self._y
        behind_wheel = self._axle - self._arch
        setback = _ramp(max(behind_wheel - SETBACK_LENGTH, 0.0), behind_wheel, out)
        ahead_of_wheel = _ramp(car.end - self._overhang, car.end, out)
        zone = _ramp(car.end - self._crumple_zone, car.end, out)
        squeeze = _mix(ahead_of_wheel, zone, self._between_wheels) * (1.0 - 0.5 * self._in_cabin)
        hinge = float(np.clip(direction * car.cabin_y[3 if direction > 0 else 0], behind_wheel, car.end - 0.6))
        ridge = hinge + 0.55 * (car.end - hinge)
        max_buckle = MAX_BUCKLE
        if direction > 0:
            _, eye_y, eye_z = driver_eye(car)
            room = eye_z - SIGHT_SLOPE * (ridge - eye_y) - float(car.deck(ridge))
            max_buckle = min(max(room, MIN_BUCKLE), MAX_BUCKLE)
        fold = np.interp(out, (hinge, ridge, car.end), (0.0, 1.0, -0.1))
        buckle = fold * self._on_deck * (1.0 - self._in_cabin) * (0.4 + 0.6 * self._between_wheels)
        return _End(strip, direction, max_buckle, setback, squeeze, buckle, _ramp(min(hinge, self._axle), car.end, out))

    def crushed(self, damage: Damage) -> Crushed:
        offsets, crush = self._pushed_in(damage)
        offsets += self._wrinkles * _limited(WRINKLE_SHARE * crush, MAX_WRINKLE)[:, None]
        return Crushed(offsets.astype(np.float32), crush.astype(np.float32))

    def torn_off(self) -> Array:
        """The offsets that bend a part as it comes off."""
        return np.asarray(MAX_WRINKLE * self._wrinkles, np.float32)

    def wheel_offsets(self, damage: Damage) -> Array:
        """For points that are the wheels' hubs, which go with their arches but do not wrinkle."""
        return self._pushed_in(damage).offsets

    def _pushed_in(self, damage: Damage) -> Crushed:
        depths = DENT_STEP * np.frombuffer(damage.dents, np.uint8).reshape(len(Strip), POINTS)
        offsets, crush = np.zeros((len(self._x), 3)), np.zeros(len(self._x))
        for end in self._ends:
            if depths[end.strip].any():
                self._crush_end(end, depths[end.strip], offsets, crush)
        if depths[Strip.FRONT].max() > SHELL_STRENGTH:
            excess = np.maximum(np.interp(self._across, _KNOTS, depths[Strip.FRONT]) - SHELL_STRENGTH, 0.0)
            kink = KINK_SHARE * excess * self._kink
            offsets[:, 2] += kink
            np.maximum(crush, np.abs(kink), out=crush)
        for strip, direction in ((Strip.LEFT, -1.0), (Strip.RIGHT, 1.0)):
            if depths[strip].any():
                self._crush_side(direction, depths[strip], offsets, crush)
        if depths[Strip.TOP_LEFT :].any():
            self._crush_top(depths[Strip.TOP_LEFT], depths[Strip.TOP_RIGHT], offsets, crush)
        return Crushed(offsets, crush)

    def _crush_end(self, end: _End, depths: Array, offsets: Array, crush: Array) -> None:
        depth = np.interp(self._across, _KNOTS, depths)
        behind = np.interp(self._setback_across, _KNOTS, depths)
        setback = np.minimum(SETBACK_SHARE * behind, MAX_SETBACK)
        squeeze = _limited(np.maximum(depth - setback, 0.0), self._max_squeeze)
        offsets[:, 1] -= end.direction * (setback * end.setback + squeeze * end.squeeze)
        offsets[:, 2] += _limited(BUCKLE_SHARE * depth, end.max_buckle) * end.buckle
        np.maximum(crush, depth * end.wrinkle, out=crush)

    def _crush_side(self, direction: float, depths: Array, offsets: Array, crush: Array) -> None:
        on_this_side = direction * self._x > 0.0
        depth = np.interp(self._along, _KNOTS, depths) * on_this_side
        wheel_push = WHEEL_PUSH_SHARE * np.interp(self._axle_along, _KNOTS, depths) * on_this_side
        lip = _limited(np.maximum(depth - wheel_push, 0.0), MAX_ARCH_DENT)
        at_wheel = wheel_push * self._with_wheel + lip * self._arch_lip
        offsets[:, 0] -= direction * _mix(_limited(depth, self._max_door) * self._door, at_wheel, self._by_wheel)
        offsets[:, 0] -= direction * RACKING_SHARE * max(depths.max() - SIDE_STRENGTH, 0.0) * self._in_cabin
        offsets[:, 2] -= _limited(SAG_SHARE * depth, MAX_SAG) * self._sag
        np.maximum(crush, depth * np.maximum(self._door, self._sag), out=crush)

    def _crush_top(self, left: Array, right: Array, offsets: Array, crush: Array) -> None:
        left, right = np.interp(self._along, _KNOTS, left), np.interp(self._along, _KNOTS, right)
        depth = _mix(left, right, (0.5 + 0.8 * self._across).clip(0.0, 1.0))
        roof = _limited(depth, self._max_roof) * self._in_cabin
        deck = _limited(0.5 * depth, MAX_DECK_DENT) * self._on_deck * self._between_wheels * (1.0 - self._in_cabin)
        offsets[:, 2] -= roof + deck
        offsets[:, 0] += ROOF_LEAN * (left - right).clip(-self._max_roof, self._max_roof) * self._in_cabin
        np.maximum(crush, depth * np.maximum(self._in_cabin, 0.4 * self._on_deck), out=crush)


def _ramp(start: Array | float, end: Array | float, at: Array) -> Array:
    return np.asarray(((at - start) / np.maximum(end - start, 1e-3)).clip(0.0, 1.0))


def _mix(first: Array | float, second: Array | float, share: Array | float) -> Array:
    return np.asarray(first + (second - first) * share)


def _limited(depth: Array, limit: Array | float) -> Array:
    """Metal stiffens as it folds up: a shallow dent is as deep as asked, and a deep one only nears the limit."""
    return np.asarray(limit * np.tanh(depth / limit))
