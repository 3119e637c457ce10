"""The driver on foot: an upright capsule in the same world as the cars."""

from math import hypot

from panda3d.bullet import BulletCapsuleShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import NodePath, Point3, Vec3

from .snapshot import WalkerState
from .vehicle import Vehicle
from .world import LOOSE

RUN_SPEED = 10.0  # m/s
HOP_SPEED = 5.0  # m/s
HEIGHT = 1.8  # m
RADIUS = 0.35  # m
MASS = 80.0  # kg
MAX_CONTACT_GAP = 0.015  # m; less than a hop rises in its first tick
DOOR_REACH = 6.0  # m from the car's centre


class Walker:
    def __init__(self, world: BulletWorld) -> None:
        self.car: int | None = None
        """The slot of the car whose driver is on foot. There is one walker, so the others stay in."""
        self._teleports = 0
        self.attach(world)

    def attach(self, world: BulletWorld) -> None:
        """Build its body afresh. It is in that world only while a driver is on foot."""
        self._world = world
        self._body = BulletRigidBodyNode("walker")
        self._body.add_shape(BulletCapsuleShape(RADIUS, HEIGHT - 2.0 * RADIUS))
        self._body.set_mass(MASS)
        self._body.set_into_collide_mask(LOOSE)
        self._body.set_angular_factor(Vec3.zero())
        self._body.set_deactivation_enabled(False)
        self._path = NodePath(self._body)

    @property
    def on_foot(self) -> bool:
        return self.car is not None

    def use_door(self, slot: int, car: Vehicle) -> None:
        """Get out, or get back in if the car is within reach."""
        if not self.on_foot:
            self._world.attach(self._body)
            self.car = slot
            self.stand_beside(car)
        elif slot == self.car and (self._path.get_pos() - car.position).length() < DOOR_REACH:
            self.get_in()

    def get_in(self) -> None:
        self._world.remove(self._body)
        self.car = None

    def stand_beside(self, car: Vehicle) -> None:
        """At the first door that is clear, or else on the roof."""
        left = Vec3(-car.forward.y, car.forward.x, 0.0).normalized() * (0.5 * car.settings.size[0] + 2.0 * RADIUS)
        centre = Point3(car.position) + Vec3.up() * (0.5 * HEIGHT - car.settings.centre_height + 0.1)
        for offset in (left, -left, Vec3.up() * (car.settings.size[2] + 0.3)):
            self._path.set_pos(centre + offset)
            if not self._contact_heights():
                break
        self._body.set_linear_velocity(Vec3.zero())
        self._teleports += 1

    def walk(self, x: float, y: float) -> None:
        """Set the horizontal velocity. Gravity keeps the vertical."""
        length = hypot(x, y)
        scale = RUN_SPEED / (length if length > 0.99 else 1.0)
        self._body.set_linear_velocity(Vec3(x * scale, y * scale, self._body.get_linear_velocity().z))
        # Friction while running would let the walker hang on a wall.
        self._body.set_friction(0.0 if length else 1.5)

    def hop(self) -> None:
        # Contact decides, not vertical speed, which is also zero at the top of a jump.
        if any(height < 0.5 * RADIUS for height in self._contact_heights()):
            velocity = self._body.get_linear_velocity()
            self._body.set_linear_velocity(Vec3(velocity.x, velocity.y, HOP_SPEED))

    def _contact_heights(self) -> list[float]:
        """m above the feet of every point that touches something."""
        feet = self._path.get_z() - 0.5 * HEIGHT
        result = self._world.contact_test(self._body)  # owns the points' memory
        contacts = result.get_contacts()
        points = [contact.get_manifold_point() for contact in contacts]
        return [point.get_position_world_on_b().z - feet for point in points if point.get_distance() < MAX_CONTACT_GAP]

    def state(self) -> WalkerState:
        x, y, z = self._path.get_pos()
        vx, vy, vz = self._body.get_linear_velocity()
        return WalkerState(x, y, z - 0.5 * HEIGHT, vx, vy, vz, self.on_foot, self._teleports, self.car or 0)

    def restore(self, state: WalkerState) -> None:
        """Just after `attach`."""
        self.car = int(state.car) if state.on_foot else None
        self._teleports = int(state.teleports)
        self._path.set_pos(state.x, state.y, state.z + 0.5 * HEIGHT)
        self._body.set_linear_velocity(Vec3(state.vx, state.vy, state.vz))
        if self.on_foot:
            self._world.attach(self._body)

    def release(self) -> None:
        del self._path, self._body, self._world
