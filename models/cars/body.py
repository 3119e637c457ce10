"""Lofts a car's body, and puts the car together at three levels of detail."""

from typing import NamedTuple

import numpy as np

from models.geometry.curves import smoothstep
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, merge, rgb, sheet

from . import fittings
from .cabin import build_cabin, rough_cabin
from .shape import ARCH_FLARE, ARCH_GAP, PAINT, PLASTIC, RUBBER, TYRE_WIDTH, CarShape


class CarModel(NamedTuple):
    shell: Mesh
    cabin: Mesh  # hidden from the driver's seat
    tail_lamps: Mesh
    wheel: Mesh  # a right-hand one, about the origin
    medium: Mesh  # for the middle distance: the whole car but its tail lamps, in a few hundred triangles
    distant: Mesh  # the same in about a hundred triangles


def painted(mesh: Mesh, paint: str) -> Mesh:
    """Replaces the placeholder colour PAINT with `paint`."""
    is_paint = (mesh.colours == PAINT).all(axis=-1)[..., None]
    return Mesh(mesh.triangles, np.where(is_paint, rgb(paint, Material.PAINT), mesh.colours))


def build_model(car: CarShape, fine: bool = True) -> CarModel:
    """A `fine` model has about twice as many triangles at the nearest level of detail."""
    arch = car.settings.wheel_radius + ARCH_GAP
    axle = 0.5 * car.settings.wheelbase
    # The body is lofted through cross-sections at `stations` along Y, which crowd round the arches and the ends.
    round_arch = np.cos(np.linspace(0.0, np.pi, 11 if fine else 6))
    arches = np.add.outer((-axle, axle), arch * np.array([-1.2, -1.02, *0.98 * round_arch, 1.02, 1.2])).ravel()
    outline = np.sin(np.linspace(-0.5, 0.5, 31 if fine else 13) * np.pi) * car.end
    outline = outline[np.abs(outline[:, None] - arches).min(axis=1) > 0.07]
    stations = np.concatenate([outline, arches, car.cabin_y[[0, 3]], (-car.end, car.end)])
    stations = np.unique(stations.clip(-car.end, car.end).round(3))
    if car.style.caged:
        wells = [fittings.wishbones(car)]
    else:
        well_width = 2.0 * car.wheel_x - TYRE_WIDTH - 0.12
        wells = [
            box((well_width, 2 * arch + 0.1, float(car.deck(y + arch)) - 0.32), (0, y, 0.22), RUBBER)
            for y in (-axle, axle)
        ]
    floor_width = 2 * float(car.side(axle if car.style.caged else 0.0)) - 0.18
    floor = box((floor_width, 2 * (axle - arch), 0.1), (0, 0, car.style.sill), RUBBER)
    details = merge([fittings.front_end(car), fittings.tail(car), fittings.extras(car)])
    shell = merge([details.in_reverse_order(), _loft(car, stations), floor, *wells])

    rough = _loft(car, np.array([-1, -0.92, -0.6, 0.55, 0.9, 1]) * car.end, rough=True)
    spans = np.ptp(details.triangles, axis=1)
    large_details = details.only((np.median(spans, axis=1) > 0.085) & (details.normals()[:, 2] > -0.9))
    medium = merge([large_details.in_reverse_order(), rough_cabin(car), rough, fittings.plain_wheels(car, 8)])
    blunt = _loft(car, np.array([-1, -0.7, 0.7, 1]) * car.end, rough=True)
    distant = merge([blunt, rough_cabin(car), fittings.plain_wheels(car, 4)])
    wheel = fittings.wheel(car, 25 if fine else 15)
    return CarModel(shell, build_cabin(car, fine), fittings.tail_lamps(car), wheel, medium, distant)


def _loft(car: CarShape, y: Array, rough: bool = False) -> Mesh:
    """The body's skin, through a cross-section at each `y`."""
    style = car.style
    radius = car.settings.wheel_radius
    side, deck = car.side(y), car.deck(y)
    from_axle = np.abs(np.abs(y) - 0.5 * car.settings.wheelbase)
    arch = radius + ARCH_GAP
    has_openings = not (rough or style.caged)  # for the wheels and the cabin
    low = car.underside(y)
    if has_openings:
        arch_top = radius + np.sqrt(np.maximum(arch**2 - from_axle**2, 0.0))
        low = np.maximum(low, np.where(from_axle < arch, arch_top, 0.0))
    flare = 0.0 if style.caged else ARCH_FLARE * smoothstep(1.25 * arch, arch, from_axle)
    wing = car.wing(y)
    shoulder = np.maximum(wing - 0.11, low + 0.04)
    band_low, band_high = (np.clip(share * car.height, low + 0.03, shoulder) for share in (0.3, 0.43))
    section = [  # (x, z) from the middle of the deck, out over the wing and down to the sill
        (0 * y, deck + 0.05), (0 * y + 0.07, deck + 0.05), (np.minimum(0.27, 0.4 * side), deck + 0.043),
        (0.5 * side, deck + 0.032), (np.maximum(side - 0.3, 0.55 * side), np.maximum(wing, deck + 0.015)),
        (side - 0.14, wing), (side - 0.06, wing - 0.035), (side - 0.01, shoulder),
        (side + 0.4 * flare, band_high), (side + 0.4 * flare, band_low),
        (side + flare, low + 0.025), (side + flare - 0.02, low),
    ]  # fmt: skip
    middle, stripe, band = (car.trim if on else PAINT for on in (*style.stripes, style.side_band))
    colours = np.array([middle, stripe, *[PAINT] * 6, band, PAINT, PLASTIC])
    grid = np.stack([np.stack([x, y, z], axis=-1) for x, z in section], axis=1)
    if rough:
        grid = grid[:, [0, 5, 8, 11]]
        colours = colours[[2, 2, 2]]
    within = (y[:-1] > car.cabin_y[0] - 0.01) & (y[1:] < car.cabin_y[3] + 0.01) & has_openings
    opening = within[:, None] & (grid[:-1, 1:, 0] < style.cabin_width[0] * car.width - 0.1)
    return merge([sheet(grid, colours, ~opening), _cap(grid[0], -1, rough), _cap(grid[-1], 1, rough)]).mirrored()


def _cap(edge: Array, direction: int, rough: bool) -> Mesh:
    """Closes the tail or the nose, through a bevel that catches the light."""
    middle = np.array([0.0, edge[0, 1], 0.5 * (edge[0, 2] + edge[-1, 2])])
    bevel = middle + (edge - middle) * (0.95, 1.0, 0.8) + (0.0, 0.022 * direction, 0.0)
    rings = [edge, edge * (0, 1, 1)] if rough else [edge, bevel, bevel * (0, 1, 1)]
    return sheet(np.stack(rings)[::direction], PAINT)
