"""What a simulation is built from: immutable values and arrays, in SI units.

The world has Z up. In a car's own frame X is right and Y is forward.
"""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field, fields, is_dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletConstraint, BulletRigidBodyNode

from input.steering import SteeringSettings

from .saving import Saved
from .tuning import (
    AirControlTuning,
    AssistTuning,
    BodyTuning,
    BrakeTuning,
    BumpStopTuning,
    DrivetrainTuning,
    TyreTuning,
    WallTuning,
)

TICK_RATE = 240  # Hz
DT = 1.0 / TICK_RATE  # s
UPDATE_TICKS = 4  # between updates of a car's forces, while nothing sudden is happening to it
GRAVITY = 9.81  # m/s²


@dataclass(frozen=True, slots=True)
class VehicleSettings:
    """The defaults make a mild front-drive hatchback."""

    mass: float = 1150.0  # kg
    size: tuple[float, float, float] = (1.76, 3.9, 1.42)  # m: width, length, roof height
    wheelbase: float = 2.5  # m, centred on the body
    track: float = 1.52  # m
    wheel_radius: float = 0.32  # m
    centre_height: float = 0.5  # m of the centre of mass above the road
    front_weight: float = 0.58  # share of the weight on the front axle

    spring_frequency: float = 1.6  # Hz
    damping_ratio: float = 0.55  # 1 is critical

    grip: float = 1.15  # peak friction of the front tyres on asphalt
    rear_grip: float = 1.1  # times the front's; above 1 the car runs wide before it spins
    loose_grip: float = 1.0  # multiplies the grip of gravel, grass and snow
    peak_slip: float = 0.13  # rad of slip at which a front tyre grips best

    torque_curve: tuple[tuple[float, float], ...] = ((900, 140), (4000, 240), (6800, 190))
    """(rpm, N m) at full throttle, from idle to the rev limit."""
    gear_ratios: tuple[float, ...] = (12.5, 8.2, 6.0, 4.7, 3.8)  # engine turns per wheel turn
    shift_time: float = 0.18  # s without drive
    front_drive: float = 1.0  # share of the drive at the front axle
    engine_braking: float = 0.2  # share of peak torque, at the rev limit

    brake_force: float = 14500.0  # N, all four wheels together
    front_brake: float = 0.68  # share of it at the front axle
    drag: float = 0.45  # N per (m/s)²
    downforce: float = 0.0  # N per (m/s)²

    rear_bar: float = 0.0  # share of a corner's load transfer that the anti-roll bars move to the rear axle
    camber_share: float = 0.0  # share of the body's lean that the tyres take too; below 0 they lean into a corner

    body: BodyTuning = field(default_factory=BodyTuning)
    tyres: TyreTuning = field(default_factory=TyreTuning)
    brakes: BrakeTuning = field(default_factory=BrakeTuning)
    drivetrain: DrivetrainTuning = field(default_factory=DrivetrainTuning)
    bump_stops: BumpStopTuning = field(default_factory=BumpStopTuning)
    walls: WallTuning = field(default_factory=WallTuning)
    air_control: AirControlTuning = field(default_factory=AirControlTuning)
    assists: AssistTuning = field(default_factory=AssistTuning)

    @property
    def axles(self) -> tuple[float, float]:
        """Y of the front and the rear axle, from the centre of mass."""
        return self.wheelbase * (1.0 - self.front_weight), -self.wheelbase * self.front_weight

    @property
    def body_centre(self) -> float:
        """Y of the middle of the body, from the centre of mass."""
        return self.wheelbase * (0.5 - self.front_weight)

    @property
    def steering(self) -> SteeringSettings:
        # Downforce adds grip with speed squared, which comes to a constant extra angle.
        aero = self.wheelbase * self.grip * self.downforce / self.mass
        return SteeringSettings(self.wheelbase, self.track, self.grip * GRAVITY, 0.36 * self.peak_slip + aero)


class Place(NamedTuple):
    """A point on the ground, and how to stand on it."""

    position: tuple[float, float, float] = (0.0, 0.0, 0.0)
    heading: float = 0.0  # rad left of +Y
    up: tuple[float, float, float] = (0.0, 0.0, 1.0)


class CarSetup(NamedTuple):
    settings: VehicleSettings = VehicleSettings()
    start: Place = Place()

    def to_plain(self) -> Saved:
        position, heading, up = self.start.position, self.start.heading, self.start.up
        return astuple(self.settings), (tuple(map(float, position)), float(heading), tuple(map(float, up)))

    @staticmethod
    def from_plain(saved: Saved) -> "CarSetup":
        settings, start = saved
        values: list[Any] = [
            part.type(*value) if isinstance(part.type, type) and is_dataclass(part.type) else value
            for part, value in zip(fields(VehicleSettings), settings, strict=True)
        ]
        return CarSetup(VehicleSettings(*values), Place(*start))


class StaticMesh(NamedTuple):
    triangles: NDArray[np.float32]  # (n, 3, 3)
    friction: float = 0.8  # against bodies; tyres take theirs from a Surface
    # The wall guard takes each face for a whole wall. Set this to False for small things, such as tree trunks.
    is_wall: bool = True
    surfaces: NDArray[np.uint8] | None = None  # (n,) indices into `tyres.SURFACES`, for a wheel on each triangle
    # Bullet then indexes it in a quarter of the memory, with bounds that have 16 bits across the whole mesh. That is
    # fine enough for a few km.
    compact: bool = False


PropShape = Literal["crate", "ball", "cone", "bale", "board", "fence", "pole", "post", "bin", "bench", "car", "stall"]


class Prop(NamedTuple):
    """A loose object, asleep until something touches it."""

    shape: PropShape
    size: float  # m: its longest edge, its diameter, or a cone's height
    mass: float  # kg
    position: tuple[float, float, float]  # of its centre
    heading: float = 0.0  # rad


class Body(NamedTuple):
    """A rigid body of the program's own."""

    name: str
    make: Callable[[], BulletRigidBodyNode]  # called on the physics thread, and again at each restore
    position: tuple[float, float, float] = (0.0, 0.0, 0.0)  # These two add to any pose that `make` gives it.
    heading: float = 0.0  # rad


class Joint(NamedTuple):
    """A constraint of the program's own. One that ends at a slot exists whenever a car is in that slot."""

    ends: tuple[str | int, ...]  # one or two: a Body's name, or a car's slot
    make: Callable[..., BulletConstraint]  # given the BulletRigidBodyNode at each end
    ends_collide: bool = False


@dataclass(frozen=True, slots=True)
class Scene:
    cars: Sequence[CarSetup | None] = (CarSetup(),)  # one for each slot; None leaves it empty for a later car
    meshes: Sequence[StaticMesh] = ()
    props: Sequence[Prop] = ()
    ground_plane: bool = True  # an endless floor at Z = 0
    stunts: bool = False  # cars can jump and, with `walker`, one driver at a time can get out
    reset_to_start: bool = True  # or else `Simulation.resets_asked` leaves it to the caller to `place` the car
    props_are_spread_out: bool = False  # then those far from any car cost nothing, and nothing else can hit them
    walker: bool = True
    bodies: Sequence[Body] = ()
    joints: Sequence[Joint] = ()

    @property
    def has_walker(self) -> bool:
        return self.stunts and self.walker

    @property
    def has_surfaces(self) -> bool:
        """Whether the simulation sets each tyre's surface. Wherever no mesh gives one, it is then asphalt."""
        return any(mesh.surfaces is not None for mesh in self.meshes)
