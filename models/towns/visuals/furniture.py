"""The models of a town's street furniture. Each stands on the origin, and faces -Y."""

from math import pi

import numpy as np

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, lathe, made_of, merge, polygon, rgb, sheet
from models.scenery.kit.palette import DARK, LAMP_GLOW, STEEL, WHITE
from models.scenery.squares import Model

from ..streetscape.streetscape import FOUNTAIN_RADIUS, FOUNTAIN_RIM, LAMP_REACH, SHOP_SIGN_SIZE, Kind

NAME_PLATE_SIZE = (2.3, 0.46)  # m
NAME_PLATE_HEIGHT = 2.72  # m to its middle
SIGN_HEIGHT = 2.45  # m to the middle of a traffic sign
SIGN_DEPTH = 0.09  # m from the middle of a post to the face of its sign
IRON = rgb("#3b4450")
TIMBER = rgb("#a9713f")
SIGN_WHITE = made_of(WHITE, Material.SIGN)
SIGN_RED = rgb("#dc3a2e", Material.SIGN)
SIGN_BLUE = rgb("#1f5fc0", Material.SIGN)
SIGN_YELLOW = rgb("#ffc93c", Material.SIGN)
CAR_PAINTS = ("#c8cdd4", "#39404d", "#a83a34", "#35609c", "#ecebe6", "#5d7f6a", "#7d8491", "#d9b04a")
SHOP_SIGN_DEPTH = 0.2  # m from the wall to its face
SHOP_SIGN_PAINTS = ("#1f5a45", "#23406e", "#7a2436", "#2b2e3c", "#a8402c", "#1d6470")
CANVASES = ("#d8402f", "#2c8a5a", "#2f62b0", "#eab030")
PRODUCE = ("#e8772a", "#7cb83e", "#d23a3a")
STONE = rgb("#d2c9b8", Material.CONCRETE)
SPRAY = rgb("#dff4fb")


def _post(height: float, colour: Array = STEEL) -> Mesh:
    return lathe([(0.06, -0.2), (0.06, height)], 3, colour)


def _panel(left: float, right: float, bottom: float, top: float, colour: Array, y: float = 0.0) -> Mesh:
    return polygon([(left, y, bottom), (right, y, bottom), (right, y, top), (left, y, top)], colour)


def _disc(sides: int, radius: float, colour: Array, layer: int = 0, z: float = SIGN_HEIGHT) -> Mesh:
    """With a level top edge. Each layer lies in front of the last."""
    angles = 0.5 * pi + (np.arange(sides) + 0.5) * 2.0 * pi / sides
    y = np.full(sides, -SIGN_DEPTH - 0.015 * layer)
    return polygon(np.column_stack([radius * np.cos(angles), y, z + radius * np.sin(angles)]), colour)


def _sign(sides: int, radius: float, colour: Array, *emblem: Mesh) -> Mesh:
    return merge([*emblem, _disc(sides, radius, colour), _disc(sides, radius, STEEL).flipped(), _post(SIGN_HEIGHT)])


def _lamp(lit: bool) -> Mesh:
    pole = lathe([(0.15, -0.2), (0.12, 1.0), (0.06, 6.6)], 4, IRON)
    section = np.array([(0.06, 0, 0.05), (0.0, 0, -0.07), (-0.06, 0, 0.05), (0.06, 0, 0.05)])
    arm = sheet([section + np.array([0, y, z]) for y, z in ((0.4 - LAMP_REACH, 7.0), (0.0, 6.5))], IRON)
    head = lathe([(0, 6.72), (0.36, 6.95), (0, 7.14)], 4, [LAMP_GLOW if lit else WHITE, IRON])
    return merge([pole, arm.flipped(), head.scaled(0.9, 2.0, 1.0).moved(y=-LAMP_REACH)])


def _name_sign() -> Mesh:
    half_width, half_height = 0.5 * np.array(NAME_PLATE_SIZE)
    bottom, top = NAME_PLATE_HEIGHT - half_height, NAME_PLATE_HEIGHT + half_height
    face = _panel(0.04 - half_width, half_width - 0.04, bottom + 0.04, top - 0.04, SIGN_BLUE, -0.02)
    rim = _panel(-half_width, half_width, bottom, top, SIGN_WHITE).two_sided()
    return merge([face, face.turned(pi), rim, _post(bottom)])


def _traffic_light(showing: int) -> Mesh:
    """`showing` counts from the top."""
    colours = [rgb(code) for code in ("#4a2022", "#4a3a1c", "#1c3f2c")]
    colours[showing] = rgb(("#ff4436", "#ffb02e", "#3df08a")[showing], Material.LAMP)
    lenses = [_disc(6, 0.13, colour, 5, 3.2 - 0.31 * index) for index, colour in enumerate(colours)]
    return merge([*lenses, box((0.38, 0.28, 1.04), (0, 0, 2.37), DARK), _post(2.4, IRON)])


def _bench() -> Mesh:
    seat = box((1.8, 0.48, 0.07), (0, -0.04, 0.42), TIMBER)
    back = _panel(-0.9, 0.9, 0.58, 0.86, TIMBER, 0.24).two_sided()
    leg = polygon([(0.72, -0.26, -0.1), (0.72, 0.28, -0.1), (0.72, 0.26, 0.8), (0.72, -0.2, 0.42)], IRON).two_sided()
    return merge([seat, back, leg.mirrored()])


def _fence(colour: Array) -> Mesh:
    rails = [_panel(-1.25, 1.25, z, z + 0.17, colour).two_sided() for z in (0.28, 0.7)]
    return merge([*rails, lathe([(0.08, -0.3), (0.08, 1.0)], 3, colour).moved(-1.2)])


def _railing() -> Mesh:
    rails = [_panel(-1.25, 1.25, z, z + 0.06, IRON) for z in (0.15, 0.94)]
    bars = [
        polygon([(x - 0.035, 0, -0.2), (x + 0.035, 0, -0.2), (x, 0, 1.25)], IRON) for x in np.linspace(-1.1, 1.1, 7)
    ]
    return merge([*rails, *bars]).two_sided()


def _parked_car(code: str) -> Mesh:
    paint, glass = rgb(code, Material.PAINT), rgb("#27334a", Material.GLASS)
    body = box((1.76, 4.2, 0.58), (0, 0, 0.26), paint, 0.95)
    cabin = box((1.62, 2.5, 0.5), (0, 0.35, 0.84), glass, 0.76)
    roof = box((1.25, 1.92, 0.05), (0, 0.35, 1.34), paint)
    wheel = lathe([(0.33, -0.2), (0.33, 0.0), (0, 0.02)], 6, DARK).turned(0.5 * pi, "y").scaled(-1, 1, 1)
    wheels = [wheel.moved(-0.9, y, 0.31) for y in (-1.35, 1.3)]
    headlamp = _panel(0.45, 0.8, 0.6, 0.74, WHITE, -2.08)
    tail_lamp = _panel(0.45, 0.8, 0.6, 0.74, rgb("#b02a24"), -2.08).turned(pi)
    shell = merge([roof, cabin, body])
    return merge([merge([*wheels, headlamp, tail_lamp]).mirrored(), shell.only(shell.normals()[:, 2] > -0.9)])


def _stall(code: str) -> Mesh:
    stripes = np.array([rgb(code), WHITE] * 3 + [rgb(code)])
    slope = [(-0.95, 1.85), (-0.9, 2.05), (0.0, 2.38), (0.9, 2.05), (0.95, 1.85)]
    canvas = sheet([[(x, y, z) for x in np.linspace(-1.4, 1.4, len(stripes) + 1)] for y, z in slope], stripes)
    trays = [
        box((0.7, 1.1, 0.16), (x, 0, 0.85), rgb(each)) for x, each in zip((-0.85, 0.0, 0.85), PRODUCE, strict=True)
    ]
    posts = _post(2.3, TIMBER).moved(1.3).mirrored()
    return merge([canvas.two_sided(), *trays, box((2.6, 1.4, 0.95), (0, 0, -0.1), TIMBER), posts])


def _fountain() -> Mesh:
    rim, inside = FOUNTAIN_RADIUS, FOUNTAIN_RADIUS - 0.3
    water = rgb("#3fa6d6", Material.WATER)
    basin = [(rim, -0.6), (rim, FOUNTAIN_RIM), (inside, FOUNTAIN_RIM), (inside, 0.5), (0.4, 0.5)]
    bowl = [(0.22, 1.5), (1.05, 1.85), (0.14, 1.8), (0.1, 2.6), (0.45, 2.9), (0.0, 3.3)]
    return lathe([*basin, *bowl], 8, [STONE, STONE, STONE, water, STONE, STONE, water, SPRAY, SPRAY, SPRAY])


def _shop_sign(code: str) -> Mesh:
    width, height = SHOP_SIGN_SIZE
    return box((width, SHOP_SIGN_DEPTH, height), (0, -0.5 * SHOP_SIGN_DEPTH, 0), rgb(code, Material.SIGN))


def furniture(lit: bool) -> dict[Kind, Model]:
    bar = _panel(-0.27, 0.27, SIGN_HEIGHT - 0.07, SIGN_HEIGHT + 0.07, SIGN_WHITE, -SIGN_DEPTH - 0.015)
    upright_triangle = _disc(3, 0.32, SIGN_WHITE, 1, 0.0).turned(pi, "y").moved(z=SIGN_HEIGHT - 0.07)
    walker = _disc(3, 0.14, DARK, 2, 0.0).turned(pi, "y").moved(z=SIGN_HEIGHT - 0.1)
    bus_flag = _disc(4, 0.5, SIGN_YELLOW)
    meshes = {
        Kind.LAMP: _lamp(lit),
        Kind.NAME_SIGN: _name_sign(),
        Kind.GIVE_WAY_SIGN: _sign(3, 0.55, SIGN_RED, _disc(3, 0.34, SIGN_WHITE, 1)),
        Kind.STOP_SIGN: _sign(8, 0.44, SIGN_RED),
        Kind.NO_ENTRY_SIGN: _sign(10, 0.38, SIGN_RED, bar),
        Kind.CROSSING_SIGN: _sign(4, 0.47, SIGN_BLUE, walker, upright_triangle),
        Kind.GREEN_LIGHT: _traffic_light(2),
        Kind.AMBER_LIGHT: _traffic_light(1),
        Kind.BUS_STOP: merge([bus_flag.two_sided(), box((0.36, 0.16, 0.6), (0, 0, 1.1), WHITE), _post(SIGN_HEIGHT)]),
        Kind.BIN: lathe([(0.24, -0.1), (0.3, 0.82), (0.31, 0.9), (0, 1.0)], 5, [rgb("#3d7a5a"), DARK, IRON]),
        Kind.BENCH: _bench(),
        Kind.RAILING: _railing(),
        Kind.FOUNTAIN: _fountain(),
    }
    return {kind: Model([mesh]) for kind, mesh in meshes.items()} | {
        Kind.FENCE: Model([_fence(rgb("#e9dcc3"))]),
        Kind.PARKED_CAR: Model([_parked_car(code) for code in CAR_PAINTS]),
        Kind.STALL: Model([_stall(code) for code in CANVASES]),
        Kind.SHOP_SIGN: Model([_shop_sign(code) for code in SHOP_SIGN_PAINTS]),
    }
