"""Lofts a car's body and cabin, and puts the car together at three levels of detail."""

from typing import NamedTuple

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, merge, mix, polygon, rgb, sheet

from . import fittings
from .shape import GLASS, PAINT, PLASTIC, RUBBER, CarShape

ARCH_GAP = 0.065  # m


class CarModel(NamedTuple):
    shell: Mesh
    cabin: Mesh  # hidden from the driver's seat
    tail_lamps: Mesh
    wheel: Mesh  # a right-hand one, about the origin
    middling: Mesh  # the whole car but its tail lamps, in a few hundred triangles
    distant: Mesh  # and in about a hundred


def painted(mesh: Mesh, paint: str) -> Mesh:
    return Mesh(
        mesh.triangles,
        np.where((mesh.colours == PAINT).all(axis=-1)[..., None], rgb(paint, Material.PAINT), mesh.colours),
    )


def build_model(car: CarShape) -> CarModel:
    arch, axle = car.settings.wheel_radius + ARCH_GAP, 0.5 * car.settings.wheelbase
    outline = np.array([share for share, _ in (*car.style.deck, *car.style.plan)]) * car.end
    arches = np.add.outer((-axle, axle), arch * np.array([-1.03, -0.97, -0.7, -0.25, 0.25, 0.7, 0.97, 1.03]))
    outline = outline[np.abs(outline[:, None] - arches.ravel()).min(axis=1) > 0.07]
    stations = np.unique(
        np.concatenate([outline, arches.ravel(), car.cabin_y[[0, 3]], (-car.end, car.end)])
        .clip(-car.end, car.end)
        .round(3)
    )
    cabin, lamps = _cabin(car), fittings.tail_lamps(car)
    inner = car.settings.track - fittings.TYRE_WIDTH - 0.12
    wells = [box((inner, 2 * arch + 0.1, float(car.deck(y + arch)) - 0.3), (0, y, 0.2), RUBBER) for y in (-axle, axle)]
    floor = box((2 * car.width - 0.2, 2 * (axle - arch), 0.1), (0, 0, car.style.sill), RUBBER)
    # Shadows are cast by the faces turned from the sun, so an open underside would leave holes in them.
    half, reach = 0.5 * inner + 0.12, car.end - 0.1
    underside = polygon(
        [(x * half, y * reach, car.style.sill + 0.08) for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))], RUBBER
    )
    details = merge([fittings.face(car), fittings.tail(car), fittings.extras(car)])
    shell = merge([details.last_first(), _loft(car, stations), floor, *wells, underside])

    rough = _loft(car, np.array([-1, -0.92, -0.6, 0.55, 0.9, 1]) * car.end, rough=True)
    spans = np.ptp(details.triangles, axis=1)
    telling = details.only((np.median(spans, axis=1) > 0.085) & (details.normals()[:, 2] > -0.9))
    middling = merge([telling.last_first(), _cabin(car, rough=True), rough, fittings.plain_wheels(car, 8)])
    blunt = _loft(car, np.array([-1, -0.7, 0.7, 1]) * car.end, rough=True)
    distant = merge([blunt, _cabin(car, rough=True), fittings.plain_wheels(car, 4)])
    return CarModel(shell, cabin, lamps, fittings.wheel(car), middling, distant)


def _loft(car: CarShape, y: Array, rough: bool = False) -> Mesh:
    style, radius = car.style, car.settings.wheel_radius
    side, deck = car.side(y), car.deck(y)
    from_axle, arch = np.abs(np.abs(y) - 0.5 * car.settings.wheelbase), radius + ARCH_GAP
    overhang = np.maximum(np.abs(y) / car.end - 0.85, 0.0) * (0.1 if car.kind == "racer" else 0.5)
    cut = (from_axle < arch) & (not rough)
    low = np.where(cut, radius + np.sqrt(np.maximum(arch**2 - from_axle**2, 0.0)), style.sill + overhang)
    # Where the deck is lower than the wheels, the wings rise over them.
    wing = np.maximum(deck - 0.02, radius + arch + 0.09 - 0.62 * from_axle**2)
    shoulder = np.maximum(wing - 0.09, low + 0.05)
    band_low, band_high = (np.clip(share * car.height, low + 0.05, shoulder) for share in (0.3, 0.43))
    section = [
        (0 * y, deck + 0.045), (0 * y + 0.07, deck + 0.045), (0 * y + 0.27, deck + 0.038),
        (0.5 * side, deck + 0.025), (side - 0.36, np.maximum(wing, deck + 0.015)),
        (side - 0.13, wing), (side - 0.025, shoulder),
        (side, band_high), (side, band_low), (side, low + 0.045), (side - 0.03, low),
    ]  # fmt: skip
    middle, stripe, band = (car.trim if on else PAINT for on in (*style.stripes, style.side_band))
    colours = np.array([middle, stripe, PAINT, PAINT, PAINT, PAINT, PAINT, band, PAINT, PLASTIC])
    grid = np.stack([np.stack([x, y, z], axis=-1) for x, z in section], axis=1)
    if rough:
        grid, colours = grid[:, [0, 5, 7, 10]], colours[[2, 2, 2]]
    within = (y[:-1] > car.cabin_y[0] - 0.01) & (y[1:] < car.cabin_y[3] + 0.01) & (not rough)
    opening = within[:, None] & (grid[:-1, 1:, 0] < style.cabin_width[0] * car.width - 0.03)
    ends = [
        sheet(np.stack([grid[row] * (0, 1, 1), grid[row]])[::direction], PAINT) for row, direction in ((0, 1), (-1, -1))
    ]
    return merge([sheet(grid, colours, ~opening), *ends]).mirrored()


def _cabin(car: CarShape, rough: bool = False) -> Mesh:
    lower, upper = car.cabin_frame()
    across = np.stack([upper * (-1, 1, 1), upper], axis=1)
    if rough:
        top = sheet(across, np.array([GLASS, car.trim if car.style.trim_roof else PAINT, GLASS])[:, None])
        return merge([top, sheet(np.stack([upper, lower], axis=1), GLASS).mirrored()])
    roof_colours = [car.trim if on or car.style.trim_roof else PAINT for on in (*car.style.stripes, False, False)]
    x, crown = np.array([0, 0.07, 0.27, upper[1, 0] - 0.08, upper[1, 0]]), np.array([0.04, 0.04, 0.036, 0.028, 0])
    rows = np.array([upper[1, 1], upper[1, 1] + 0.12, upper[2, 1] - 0.12, upper[2, 1]])[:, None]
    roof = np.stack(np.broadcast_arrays(x, rows, upper[1, 2] + crown * np.array([0, 1, 1, 0])[:, None]), axis=-1)
    pillar_low, pillar_high = mix(lower[1], lower[2], 0.36), mix(upper[1], upper[2], 0.36)
    closed_tail = car.kind == "racer"
    sides = [
        _window([pillar_low, lower[3], upper[2], pillar_high], 0.11),
        _window([lower[0], pillar_low, pillar_high, upper[1]], 0.2 if car.kind == "hatchback" else 0.3, closed_tail),
        sheet(roof, np.array(roof_colours)),
    ]
    screen = _window([across[3, 1], across[3, 0], across[2, 0], across[2, 1]], 0.09)
    rear = _window([across[0, 0], across[0, 1], across[1, 1], across[1, 0]], 0.2, closed_tail)
    mirror = box(
        (0.2, 0.09, 0.11),
        lower[3] + (0.16, -0.3, 0.07 + 0.12 * closed_tail),
        car.trim if closed_tail else PAINT,
        0.85,
    )
    return merge([merge([*sides, mirror]).mirrored(), screen, rear])


def _window(corners: list[Array], border: float, blind: bool = False) -> Mesh:
    """A painted frame round a pane. Corners are anticlockwise from outside."""
    outer = np.array([*corners, corners[0]])
    inner = mix(outer, outer[:4].mean(axis=0), border)
    return merge([sheet([outer, inner], PAINT), polygon(inner[:4], PAINT if blind else GLASS)])
