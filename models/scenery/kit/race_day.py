"""The spectators, and what they bring with them."""

from functools import cache
from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, lathe, made_of, merge, polygon, rgb, sheet

from .kind import ONE_SIZE, Lettering, SceneryKind
from .palette import BARK, BRIGHT, DARK, STEEL, WHITE, WINDOW

SKIN = np.array([rgb(code, Material.SIGN) for code in ("#f2c9a5", "#d39c6e", "#8d5a3b")])
SLOGANS = ("TANDEM", "FLAT OUT", "TANDEM", "LATE APEX", "ONE MORE")


@cache
def _figure(cheering: bool) -> Mesh:
    """About 1.6 m tall, facing +X. What is white takes the shirt's colour, and what is dark the skin's."""
    body = lathe([(0.2, 0.0), (0.36, 1.05), (0, 1.2)], 3, WHITE).scaled(-0.7, 1.15, 1.0)
    head = lathe([(0.0, 1.08), (0.21, 1.42), (0, 1.6)], 3, DARK).scaled(-1.0, 1.0, 1.0)
    if not cheering:
        return merge([body, head])
    arm = polygon([(0.05, 0.2, 0.95), (0.05, 0.38, 0.92), (0.2, 0.52, 1.8)], DARK)
    return merge([body, head, arm, arm.scaled(1, -1, 1)])


def _row_of_people(x: float, z: float, half_width: float, rng: np.random.Generator) -> Mesh:
    seats = np.arange(-half_width, half_width + 0.1)
    seats = seats[rng.random(len(seats)) < 0.78]
    rows = []
    for cheering, taken in ((True, seats[::3]), (False, np.delete(seats, np.s_[::3]))):
        places = np.column_stack(np.broadcast_arrays(x, taken + rng.uniform(-0.15, 0.15, len(taken)), z))
        figure = _figure(cheering)
        crowd = figure.copies(places, rng.uniform(-0.4, 0.4, len(taken)), rng.uniform(0.85, 1.05, len(taken)))
        shirts, skins = (
            rng.choice(colours, len(taken)).repeat(len(figure.triangles), axis=0)[:, None]
            for colours in (made_of(BRIGHT, Material.SIGN), SKIN)
        )
        rows.append(Mesh(crowd.triangles, np.where((crowd.colours == WHITE).all(axis=2, keepdims=True), shirts, skins)))
    return merge(rows)


def _terraces(rows: int, half_width: float, colour: Array) -> Mesh:
    """Steps full of people, rising away from X = 5."""
    rng = np.random.default_rng([rows, round(255 * colour[0])])
    parts = []
    for row in reversed(range(rows)):
        x, top = 4 - 2.1 * row, 1.4 + 1.25 * row
        parts.append(box((2.1, 2 * half_width, top + 3), (x, 0, -3), STEEL if row else colour))
        parts.append(_row_of_people(x, top, half_width - 1, rng))
    return merge(parts)


def _bleachers(colour: Array) -> Mesh:
    pennant = _flag(colour).scaled(1, 1, 1.25).copies(np.array([(-0.6, y, 0) for y in (-6.2, 6.2)]), pi / 2)
    return merge([_terraces(3, 6.0, colour), pennant]).moved(-2.0)


def _hoarding(colour: Array) -> Mesh:
    posts = box((0.2, 0.25, 4.5), (0, 0, -2), STEEL).copies(np.array([(-0.15, y, 0) for y in (-4, 4)]))
    edges = np.array([-5.5, -5.0, -4.7, -4.4, 4.4, 4.7, 5.0, 5.5])
    slant = np.where(np.abs(edges) < 5.5, 0.3, 0.0)
    face = [[(0, y, z) for y in edges + lean * slant] for z, lean in ((2.0, -1), (4.6, 1))]
    plain, white = made_of(colour, Material.SIGN), made_of(WHITE, Material.SIGN)
    stripes = np.array([plain, white, plain, plain, plain, white, plain])
    back = polygon([(0, 5.5, 2), (0, -5.5, 2), (0, -5.5, 4.6), (0, 5.5, 4.6)], STEEL)
    return merge([posts, back, sheet(face, stripes)])


def _grandstand(colour: Array) -> Mesh:
    roof = box((11.5, 30.6, 0.4), (-0.6, 0, 10.4), colour)
    back = box((0.4, 30, 13.5), (-5.6, 0, -3), WHITE)
    posts = [box((0.3, 0.3, 13.5), (4.6, y, -3), WHITE) for y in (-14.8, 0, 14.8)]
    return merge([back, _terraces(5, 15.0, colour), *posts, roof])


def _far_grandstand(colour: Array) -> Mesh:
    return merge([box((11.5, 30.6, 0.4), (-0.6, 0, 10.4), colour), box((4, 30, 13.5), (-3.8, 0, -3), STEEL)])


def _tent(colour: Array) -> Mesh:
    return lathe([(2.7, -1), (2.7, 2.1), (3.0, 2.1), (0.7, 3.4), (0, 4.5)], 4, [WHITE, DARK, colour, colour])


def _camper(colour: Array) -> Mesh:
    chassis = box((2.1, 5.6, 1.0), (0, 0, -0.6), DARK)
    lower_body = box((2.3, 6.2, 1.0), (0, 0, 0.4), colour)
    upper_body = box((2.3, 6.2, 1.4), (0, 0, 1.4), WHITE, 0.93)
    windows = box((2.36, 4.6, 0.55), (0, 0.5, 1.7), WINDOW)
    return merge([chassis, lower_body, upper_body, windows])


def _flag(colour: Array) -> Mesh:
    heights = ((2.2, 2.6), (3.6, 3.7), (5.1, 4.9), (6.8, 6.0))
    cloth = sheet([[(0, 0, pole), (1.05, 0.3, fly)] for pole, fly in heights], made_of(colour, Material.CLOTH))
    # Cloth sways in the wind, so the edge at the pole is given another material, which keeps it in place.
    cloth.colours[cloth.triangles[..., 0] == 0.0] = made_of(colour, Material.MATTE)
    return merge([lathe([(0.07, -1), (0.04, 6.9)], 3, WHITE), cloth.two_sided()])


def _balloon(colour: Array) -> Mesh:
    envelope = lathe([(1.2, 3), (5.5, 9), (7, 13.5), (5.2, 18), (0, 20)], 10, colour)
    gores = np.arctan2(*envelope.centres()[:, :2].T) // (pi / 5) % 2 == 0
    envelope.colours[gores] = WHITE
    return merge([envelope, box((1.7, 1.7, 1.4), (0, 0, 0.6), BARK)]).moved(z=58)


KINDS = {
    "bleachers": SceneryKind(_bleachers, 4.2, sizes=ONE_SIZE, built=True, spacing=1.8),
    "hoarding": SceneryKind(
        _hoarding, 2.4, far=_hoarding, sizes=ONE_SIZE, built=True, spacing=8.0, lettering=Lettering(SLOGANS, 3.3, 1.4)
    ),
    "grandstand": SceneryKind(_grandstand, 8.0, far=_far_grandstand, sizes=ONE_SIZE, built=True, spacing=1.95),
    "tent": SceneryKind(_tent, 2.8, 3.0, built=True),
    "camper": SceneryKind(_camper, 3.0, 2.5, sizes=ONE_SIZE, built=True),
    "flag": SceneryKind(_flag, 0.4, solid=False, sizes=ONE_SIZE, built=True),
    "balloon": SceneryKind(_balloon, 1.0, solid=False, landmark=True),
}
