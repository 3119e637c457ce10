"""Which parts of a car can break, and where those are that come off. All is in the frame of a `CarShape`."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from models.geometry.mesh import EMPTY, Array, Mesh

from . import fittings
from .cabin import mirror
from .damage import HEADLAMPS, TAIL_LAMPS, WINDOWS, Part
from .shape import ARCH_FLARE, ARCH_GAP, CarShape
from .spec import Car

BUMPER_DEPTH = 0.26  # m that a bumper's skin wraps round the car's corners
FENDER_WIDTH = 0.24  # m that a fender reaches in from the side of the body
MIN_THICKNESS = 0.08  # m of a loose part's box


class LoosePart(NamedTuple):
    fitting: Mesh  # what is bolted on
    skin: Array | None  # the lowest and the highest corner of a box, within which the body's skin goes with it
    centre: tuple[float, float, float]  # of a box round both
    size: tuple[float, float, float]  # m


@lru_cache(maxsize=16)
def loose_parts(car: Car) -> dict[Part, LoosePart]:
    """Those that this car has."""
    shape = CarShape(car)
    front_skin, rear_skin = _bumper_skins(shape)
    parts = {
        Part.FRONT_BUMPER: _loose_part(fittings.front_bumper(shape), front_skin),
        Part.REAR_BUMPER: _loose_part(fittings.rear_bumper(shape), rear_skin),
    }
    if len((wing := fittings.rear_wing(shape)).triangles):
        parts[Part.REAR_WING] = _loose_part(wing)
    if not shape.style.caged:
        fender = _fender_skin(shape)
        parts[Part.LEFT_FENDER] = _loose_part(EMPTY, np.sort(fender * (-1, 1, 1), axis=0))
        parts[Part.RIGHT_FENDER] = _loose_part(EMPTY, fender)
        parts[Part.LEFT_MIRROR] = _loose_part(mirror(shape).scaled(-1, 1, 1))
        parts[Part.RIGHT_MIRROR] = _loose_part(mirror(shape))
    return parts


def breakable_parts(car: Car) -> list[Part]:
    windows = [] if CarShape(car).style.caged else list(WINDOWS)
    if car.body.style == "racer":
        windows.remove(Part.REAR_WINDOW)
    return [*loose_parts(car), *HEADLAMPS, *TAIL_LAMPS, *windows]


def _loose_part(fitting: Mesh, skin: Array | None = None) -> LoosePart:
    corners = fitting.triangles.reshape(-1, 3)
    if skin is not None:
        corners = np.concatenate([corners, skin])
    low, high = corners.min(axis=0), corners.max(axis=0)
    x, y, z = (0.5 * (low + high)).tolist()
    width, length, height = np.maximum(high - low, MIN_THICKNESS).tolist()
    return LoosePart(fitting, skin, (x, y, z), (width, length, height))


def _bumper_skins(car: CarShape) -> list[Array]:
    """The front one and the rear one. Each stops under the lamps."""
    skins = []
    for direction, below_deck in ((1.0, 0.13), (-1.0, 0.18)):
        inner = direction * (car.end - BUMPER_DEPTH)
        half = float(car.side(inner)) + 0.02
        low = float(car.underside(np.array(inner))) - 0.01
        high = max(float(car.deck(direction * car.end)) - below_deck, low + 0.12)
        skins.append(np.sort([(-half, inner, low), (half, direction * (car.end + 0.03), high)], axis=0))
    return skins


def _fender_skin(car: CarShape) -> Array:
    """The right-hand one."""
    axle = 0.5 * car.settings.wheelbase
    radius = car.settings.wheel_radius
    reach = 1.2 * (radius + ARCH_GAP)
    side = float(car.side(axle))
    top = float(car.wing(np.array([axle - reach, axle])).max()) + 0.03
    front = min(axle + reach, car.end - BUMPER_DEPTH)
    return np.array([(side - FENDER_WIDTH, axle - reach, radius + 0.1), (side + ARCH_FLARE, front, top)])
