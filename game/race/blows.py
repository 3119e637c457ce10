"""What a blow or a scrape does to a car's bodywork."""

from math import hypot, sqrt
from typing import NamedTuple

from models.cars.damage import DENT_STEP, MAX_SCRATCH, POINTS, Damage, Part, Strip
from physics.settings import VehicleSettings

Vector = tuple[float, float, float]

HARMLESS_SPEED = 1.2  # m/s of a blow that the panels spring back from, so that pushing a car leaves no dent
CRUSH_PER_SPEED = 0.026  # m of dent for each m/s beyond that, much as in crash tests
DENT_RADIUS = 0.7  # m from the middle of the lightest dent to its edge
DENT_SPREAD = 2.2  # m more for each m of depth
# A wall that a car hits as it slides along gouges the rest of that side, as the car turns to lie along it.
GOUGE_SHARE = 0.62  # of the dent's depth
FULL_GOUGE_SPEED = 14.0  # m/s along the wall
GOUGE_LENGTH = 8.0  # m over which it would fade to nothing
MAX_DEPTHS = {  # m
    Strip.FRONT: 0.6,
    Strip.REAR: 0.6,
    Strip.LEFT: 0.32,
    Strip.RIGHT: 0.32,
    Strip.TOP_LEFT: 0.32,
    Strip.TOP_RIGHT: 0.32,
}
MIN_SCRATCH_SPEED = 0.6  # m/s of a blow that marks the paint
SCRATCH_PER_SPEED = 1.3  # levels of scratch for each m/s of a blow
ROOF_WIDTH = 0.6  # share of the car's
FAR_SIDE_SHARE = 0.45  # of a blow to one edge of the roof, which the other edge feels
MIRROR_POINT = 5  # of a side's strip
MIRROR_SCRATCH = 9  # the level of scratch there, at which the mirror has been wiped off

# Stretches of a strip.
WHOLE = slice(None)
FIRST_CORNER = slice(0, 3)  # the left one of the nose or the tail
LAST_CORNER = slice(6, 9)
TAIL = slice(0, 1)
BOOT = slice(0, 3)
CABIN = slice(3, 6)
BY_THE_MIRROR = slice(MIRROR_POINT, MIRROR_POINT + 1)
FRONT_WHEEL = slice(6, 8)
NOSE = slice(8, 9)


class Blow(NamedTuple):
    point: Vector  # in the car's frame, like `normal`
    normal: Vector
    speed: float  # m/s by which it changed the car's velocity
    already: float = 0.0  # m/s of any earlier part of the same blow, whose damage has been done
    sliding: float = 0.0  # m/s at which the car goes on along a wall, forwards positive


class WeakSpot(NamedTuple):
    """The part breaks once any of those points is dented this deep."""

    strip: Strip
    points: slice
    depth: float  # m


def _on_top(points: slice, depth: float) -> list[WeakSpot]:
    return [WeakSpot(Strip.TOP_LEFT, points, depth), WeakSpot(Strip.TOP_RIGHT, points, depth)]


WEAK_SPOTS = {
    Part.FRONT_BUMPER: [WeakSpot(Strip.FRONT, WHOLE, 0.2)],
    Part.REAR_BUMPER: [
        WeakSpot(Strip.REAR, WHOLE, 0.17),
        WeakSpot(Strip.LEFT, TAIL, 0.25),
        WeakSpot(Strip.RIGHT, TAIL, 0.25),
    ],
    # A violent stop shears a wing's mounts, though nothing has touched it.
    Part.REAR_WING: [WeakSpot(Strip.REAR, WHOLE, 0.24), WeakSpot(Strip.FRONT, WHOLE, 0.55), *_on_top(BOOT, 0.05)],
    Part.LEFT_FENDER: [WeakSpot(Strip.LEFT, FRONT_WHEEL, 0.24), WeakSpot(Strip.FRONT, FIRST_CORNER, 0.52)],
    Part.RIGHT_FENDER: [WeakSpot(Strip.RIGHT, FRONT_WHEEL, 0.24), WeakSpot(Strip.FRONT, LAST_CORNER, 0.52)],
    Part.LEFT_MIRROR: [WeakSpot(Strip.LEFT, BY_THE_MIRROR, 0.05), WeakSpot(Strip.TOP_LEFT, CABIN, 0.12)],
    Part.RIGHT_MIRROR: [WeakSpot(Strip.RIGHT, BY_THE_MIRROR, 0.05), WeakSpot(Strip.TOP_RIGHT, CABIN, 0.12)],
    Part.LEFT_HEADLAMP: [WeakSpot(Strip.FRONT, FIRST_CORNER, 0.16), WeakSpot(Strip.LEFT, NOSE, 0.18)],
    Part.RIGHT_HEADLAMP: [WeakSpot(Strip.FRONT, LAST_CORNER, 0.16), WeakSpot(Strip.RIGHT, NOSE, 0.18)],
    Part.LEFT_TAIL_LAMP: [WeakSpot(Strip.REAR, FIRST_CORNER, 0.11), WeakSpot(Strip.LEFT, TAIL, 0.14)],
    Part.RIGHT_TAIL_LAMP: [WeakSpot(Strip.REAR, LAST_CORNER, 0.11), WeakSpot(Strip.RIGHT, TAIL, 0.14)],
    Part.WINDSCREEN: [WeakSpot(Strip.FRONT, WHOLE, 0.34), *_on_top(slice(4, 7), 0.05)],
    Part.REAR_WINDOW: [WeakSpot(Strip.REAR, WHOLE, 0.24), WeakSpot(Strip.FRONT, WHOLE, 0.5), *_on_top(CABIN, 0.09)],
    Part.LEFT_WINDOW: [WeakSpot(Strip.LEFT, CABIN, 0.15), WeakSpot(Strip.TOP_LEFT, CABIN, 0.09)],
    Part.RIGHT_WINDOW: [WeakSpot(Strip.RIGHT, CABIN, 0.15), WeakSpot(Strip.TOP_RIGHT, CABIN, 0.09)],
}
MIRRORS = {Strip.LEFT: Part.LEFT_MIRROR, Strip.RIGHT: Part.RIGHT_MIRROR}


class Bodywork:
    """The rules for one kind of car. Each method returns the very damage that it was given, if nothing changes."""

    def __init__(self, car: VehicleSettings, parts: list[Part]) -> None:
        """`parts` are those that the car has."""
        self._parts = parts
        self._body_centre = car.body_centre
        width, length, _ = car.size
        shares = [point / (POINTS - 1) - 0.5 for point in range(POINTS)]
        self._across = [width * share for share in shares]  # m of each point from the middle of the body
        self._along = [length * share for share in shares]

    def struck(self, damage: Damage, blow: Blow) -> Damage:
        (x, y, _), (to_right, to_front, to_top) = blow.point, blow.normal
        y -= self._body_centre
        on_the_right = 0.5 + 0.5 * min(max(x / (ROOF_WIDTH * self._across[-1]), -1.0), 1.0)
        from_above = max(0.0, -to_top)
        dents, scratches = bytearray(damage.dents), bytearray(damage.scratches)
        for strip, share, places, at, sliding in (
            (Strip.FRONT if to_front < 0.0 else Strip.REAR, abs(to_front), self._across, x, 0.0),
            (Strip.RIGHT if to_right < 0.0 else Strip.LEFT, abs(to_right), self._along, y, blow.sliding),
            (Strip.TOP_LEFT, from_above * _top_share(1.0 - on_the_right), self._along, y, 0.0),
            (Strip.TOP_RIGHT, from_above * _top_share(on_the_right), self._along, y, 0.0),
        ):
            speed = share * (blow.already + blow.speed)
            if speed > MIN_SCRATCH_SPEED:
                radius = DENT_RADIUS + DENT_SPREAD * min(_crush(speed), MAX_DEPTHS[strip])
                profile = [_dent_profile(place - at, radius, sliding) for place in places]
                _dent(dents, scratches, strip, profile, speed, share * blow.already)
        if dents == damage.dents and scratches == damage.scratches:
            return damage
        return self._with_breakages(Damage(bytes(dents), bytes(scratches), damage.broken))

    def scraped(self, damage: Damage, side: Strip, rear: float, front: float) -> Damage:
        """By one level, along that side from `rear` to `front`, in m ahead of the middle of the body."""
        scratches = bytearray(damage.scratches)
        for index, place in enumerate(self._along, side * POINTS):
            if rear <= place <= front and scratches[index] < MAX_SCRATCH:
                scratches[index] += 1
        if scratches == damage.scratches:
            return damage
        broken = damage.broken
        if scratches[side * POINTS + MIRROR_POINT] >= MIRROR_SCRATCH and MIRRORS[side] in self._parts:
            broken |= 1 << MIRRORS[side]
        return Damage(damage.dents, bytes(scratches), broken)

    def _with_breakages(self, damage: Damage) -> Damage:
        broken = damage.broken
        depths = [damage.depth(strip) for strip in Strip]
        for part in self._parts:
            for strip, points, depth in WEAK_SPOTS[part]:
                if depths[strip] >= depth and damage.depth(strip, points) >= depth:
                    broken |= 1 << part
        return damage._replace(broken=broken)


def _top_share(nearness: float) -> float:
    """Of a blow from above, for a strip that it fell right on (1) or across the roof from (0)."""
    return min(1.0, FAR_SIDE_SHARE + 2.0 * (1.0 - FAR_SIDE_SHARE) * nearness)


def _crush(speed: float) -> float:
    """m"""
    return CRUSH_PER_SPEED * max(0.0, speed - HARMLESS_SPEED)


def _dent_profile(ahead: float, radius: float, sliding: float) -> float:
    """The share of a dent's depth at a point that many m ahead of its middle."""
    share = 1.0 - (ahead / radius) ** 2
    if ahead * sliding < 0.0:
        trail = GOUGE_SHARE * min(abs(sliding) / FULL_GOUGE_SPEED, 1.0) * (1.0 - (ahead / GOUGE_LENGTH) ** 2)
        share = max(share, trail)
    return max(share, 0.0)


def _dent(
    dents: bytearray, scratches: bytearray, strip: Strip, profile: list[float], speed: float, already: float
) -> None:
    """`profile` has a share for each point of the strip. `speed` includes `already`."""
    # Metal takes up energy as the square of its crush, so a second blow deepens a dent by less than the first made it.
    depth = sqrt(_crush(speed) ** 2 - _crush(already) ** 2)
    scratch = SCRATCH_PER_SPEED * sqrt(speed**2 - already**2)
    for index, share in enumerate(profile, strip * POINTS):
        if share:
            dents[index] = round(min(hypot(dents[index], share * depth / DENT_STEP), MAX_DEPTHS[strip] / DENT_STEP))
            scratches[index] = min(round(hypot(scratches[index], share * scratch)), MAX_SCRATCH)
