"""Notices when a car is hit, and works out where.

Reading Bullet's contacts on every tick would cost more than the car itself, so they are looked for only after a blow.
"""

from panda3d.core import Vec3

from .chassis import ROUNDING, hull_corners
from .saving import Saveable, plain_vector
from .snapshot import Impact
from .vehicle import Vehicle

MAX_TYRE_CHANGE = 0.1  # m/s that the tyres and springs alone can change a car's velocity by in one tick
CRASH_TICKS = 48  # blows closer together than this are one crash
MIN_CONTACT_ALIGNMENT = 0.3  # cosine between a contact's normal and a blow, for the contact to have dealt it
FLAT_FACE = 0.03  # m; corners of the hull that reach this nearly as far as the furthest touch along with it


class ImpactSensor(Saveable):
    """An accelerometer: a blow is a change of velocity that is too sudden for the tyres to have made."""

    VALUES = ("crashes", "crash_speed", "ticks_since_blow")

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self.crashes = 0  # so far
        self.crash_speed = 0.0  # m/s of all the blows in the latest crash
        self.end_crash()

    @property
    def in_crash(self) -> bool:
        """Whether the latest blow is so recent that another would be part of the same crash."""
        return self.ticks_since_blow < CRASH_TICKS

    def end_crash(self) -> None:
        self.ticks_since_blow = CRASH_TICKS

    def update(self, car: Vehicle, velocity_before: Vec3, ticks: int) -> bool:
        """Returns whether the car has been hit since it had `velocity_before`, that many ticks ago."""
        self.ticks_since_blow += ticks
        blow = (car.velocity - velocity_before).length()
        if blow <= self._threshold + MAX_TYRE_CHANGE * ticks:
            return False
        if self.ticks_since_blow > CRASH_TICKS:
            self.crashes += 1
            self.crash_speed = 0.0
        self.crash_speed += blow
        self.ticks_since_blow = 0
        return True


def locate_impact(slot: int, car: Vehicle, velocity_change: Vec3) -> Impact:
    """Needs BULLET_LOCK."""
    direction = velocity_change.normalized()
    if car.wall_normal is None and (contacts := _contacts_pushing(car, direction)):
        point = sum((point for point, _ in contacts), Vec3.zero()) / len(contacts)
        normal = sum((normal for _, normal in contacts), Vec3.zero()).normalized()
    else:
        # The wall guard stops a car short of touching, a landing comes through the wheels, and bodies that have
        # bounced apart have no contact left. The blow is then put on the part of the hull that faces it.
        normal = direction if car.wall_normal is None else car.wall_normal
        point = _furthest_point(car, -normal)
    offset = point - car.position
    local_point = offset.dot(car.forward.cross(car.up)), offset.dot(car.forward), offset.dot(car.up)
    impulse = car.settings.mass * velocity_change.length()
    return Impact(slot, plain_vector(point), plain_vector(normal), impulse, local_point)


def _contacts_pushing(car: Vehicle, direction: Vec3) -> list[tuple[Vec3, Vec3]]:
    """The point and the normal of each contact that pushes the car that way."""
    body = car.chassis.body
    result = car.chassis.world.contact_test(body)  # It owns the contacts' memory, so it must outlive the loop.
    found = []
    for contact in result.get_contacts():
        touch = contact.get_manifold_point()
        normal = touch.get_normal_world_on_b()  # It points from the second body to the first.
        if contact.get_node0() != body:
            normal = -normal
        if normal.dot(direction) > MIN_CONTACT_ALIGNMENT:
            found.append((Vec3(touch.get_position_world_on_b()), normal))
    return found


def _furthest_point(car: Vehicle, direction: Vec3) -> Vec3:
    """Of the hull, or the middle of a face or an edge that is square to that direction."""
    matrix = car.chassis.path.get_mat()
    corners = [Vec3(matrix.xform_point(corner)) for corner in hull_corners(car.settings)]
    reach = max(corner.dot(direction) for corner in corners)
    touching = [corner for corner in corners if corner.dot(direction) > reach - FLAT_FACE]
    return sum(touching, Vec3.zero()) / len(touching) + direction * ROUNDING
