"""Houses, city blocks and towers of all sorts."""

from collections.abc import Callable
from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, beam, box, lathe, made_of, merge, polygon, shade, sheet

from .kind import ONE_SIZE, SceneryKind
from .palette import BARK, DARK, LAMP_GLOW, LIT_WINDOW, SNOW_CAP, STEEL, TILES, WHITE, WINDOW


def windows(depth: float, width: float, height: float, storey: float, bay: float, lit_share: float) -> Mesh:
    """Panes on all four walls of a box."""
    rng = np.random.default_rng(round(depth * width * height))
    walls = []
    for turn, (out, across) in enumerate([(depth, width), (width, depth)] * 2):
        bays, floors = max(1, int(across / bay)), max(1, int(height / storey))
        y = ((np.arange(bays) - (bays - 1) / 2)[:, None] + (-0.3, 0.3)).ravel() * bay
        z = (np.arange(floors)[:, None] + (0.35, 0.78)).ravel() * storey
        grid = np.stack(np.broadcast_arrays(0.5 * out + 0.1, y, z[:, None]), axis=-1)
        panes = np.outer(np.arange(len(z) - 1) % 2 == 0, np.arange(len(y) - 1) % 2 == 0)
        colours = np.where(rng.random((*panes.shape, 1)) < lit_share, LIT_WINDOW, WINDOW)
        walls.append(sheet(grid, colours, panes).turned(turn * pi / 2))
    return merge(walls)


def _house(colour: Array, roof: Array = TILES) -> Mesh:
    gable = polygon([(3.5, -4.5, 5.4), (3.5, 4.5, 5.4), (3.5, 0, 8.0)], colour).mirrored()
    slopes = sheet([[(x, y, z) for x in (-4.1, 4.1)] for y, z in ((-5.3, 5.0), (0, 8.1), (5.3, 5.0))], roof)
    chimney = box((0.8, 0.8, 2.2), (1.5, 2, 6.3), WHITE)
    walls = box((7, 9, 8.4), (0, 0, -3), colour)
    return merge([walls, gable, slopes.two_sided(), chimney, windows(7, 9, 5.4, 2.7, 2.6, 0.6)])


def _block(colour: Array) -> Mesh:
    walls = box((16, 20, 20), (0, 0, -3), colour)
    cornice = box((16.8, 20.8, 0.8), (0, 0, 17), shade(colour, 0.75))
    machine_room = box((5, 6, 2.5), (-2, 3, 17.8), STEEL)
    sign = box((0.5, 11, 0.7), (8.3, 0, 3.7), made_of(np.minimum(shade(colour**3, 2.6), 1.0), Material.LAMP))
    return merge([walls, cornice, machine_room, sign, windows(16, 20, 17, 4.2, 5.2, 0.42)])


def _tower(colour: Array) -> Mesh:
    crown = [box((13, 13, 7), (0, 0, 50), shade(colour, 0.8)), lathe([(0.5, 57), (0, 70)], 3, STEEL)]
    return merge([box((20, 20, 56), (0, 0, -6), colour), *crown, windows(20, 20, 50, 6.2, 9.5, 0.4)])


def _lighthouse(colour: Array) -> Mesh:
    profile = [
        (3.6, -4),
        (3.1, 5),
        (2.8, 10),
        (2.5, 15),
        (2.2, 20),
        (3.2, 20.6),
        (1.7, 20.7),
        (1.7, 23.2),
        (2.3, 23.2),
        (0, 25.6),
    ]
    return lathe(profile, 8, [WHITE, colour, WHITE, colour, DARK, DARK, LAMP_GLOW, DARK, colour])


def _water_tower(colour: Array) -> Mesh:
    legs = [beam((x, y, -2), (0.6 * x, 0.6 * y, 9), 0.3, BARK) for x in (-2.5, 2.5) for y in (-2.5, 2.5)]
    return merge([*legs, lathe([(0, 9), (2.8, 9), (2.8, 13), (3.1, 13), (0, 14.6)], 8, [DARK, colour, DARK, WHITE])])


def _turbine(colour: Array) -> Mesh:
    blade = polygon([(1.6, 0, 0), (1.6, 1.5, 5), (1.6, 0, 24), (1.6, -0.5, 5)], colour).two_sided()
    rotor = merge(blade.turned(0.5 + index * 2 * pi / 3, "x") for index in range(3))
    mast = lathe([(1.5, -6), (0.8, 44)], 5, colour)
    nacelle = box((4, 1.8, 1.8), (-0.5, 0, 43.3), colour)
    return merge([mast, nacelle, rotor.moved(z=44.2)])


def _from_afar(build: Callable[[Array], Mesh]) -> Callable[[Array], Mesh]:
    """A builder of the same thing without its dark windows, its small parts and its undersides."""

    def simplified(colour: Array) -> Mesh:
        mesh = build(colour)
        first_edge = np.linalg.norm(mesh.triangles[:, 1] - mesh.triangles[:, 0], axis=1)
        second_edge = np.linalg.norm(mesh.triangles[:, 2] - mesh.triangles[:, 1], axis=1)
        large = first_edge * second_edge > 6.0
        lit_window = (mesh.colours[:, 0] == LIT_WINDOW).all(axis=1)
        dark_window = (mesh.colours[:, 0] == WINDOW).all(axis=1)
        not_underside = mesh.normals()[:, 2] > -0.9
        return mesh.only((large | lit_window) & ~dark_window & not_underside)

    return simplified


KINDS = {
    "house": SceneryKind(_house, 6.0, 6.0, _from_afar(_house), (0.9, 1.2), built=True),
    "chalet": SceneryKind(lambda colour: _house(colour, SNOW_CAP), 6.0, 6.0, built=True, landmark=True),
    "block": SceneryKind(_block, 11.5, 8.0, _from_afar(_block), (0.85, 1.15), built=True),
    "tower": SceneryKind(_tower, 14.0, 0.0, _from_afar(_tower), (0.7, 1.5), built=True),
    "lighthouse": SceneryKind(_lighthouse, 4.0, 20.0, sizes=(1.2, 1.2), built=True, landmark=True),
    "water tower": SceneryKind(_water_tower, 3.0, 12.0, sizes=ONE_SIZE, built=True, landmark=True),
    "turbine": SceneryKind(_turbine, 3.0, landmark=True),
}
