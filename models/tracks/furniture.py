"""Trackside furniture and road markings: arches, the grid, chevrons, braking boards, posts and lamps."""

from collections.abc import Sequence
from math import cos, pi, sin

import numpy as np

from models.geometry import curves
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, beam, box, lathe, made_of, merge, polygon, rgb, sheet
from models.scenery.kit.palette import DARK, LAMP_GLOW, STEEL, WHITE
from models.scenery.themes import Theme
from models.scenery.visuals import Sign, TrackVisuals
from physics.settings import VehicleSettings
from physics.tyres import ASPHALT, SURFACES

from .racing_line import RacingLine
from .road import BARRIER_HEIGHT, BARRIER_THICKNESS, LEFT, RIGHT, SIGNS, UP, Edge, Road, Stunt
from .road_changes import Stations
from .road_mesh import LINE_PAINT
from .speeds import expected_speeds, speed_profile
from .track import Route

ACCENT = rgb("#ffb627", Material.SIGN)
BOOST_GLOW = rgb("#5cf2ff", Material.LAMP)
REFLECTOR = rgb("#ff5a3c", Material.SIGN)
ARCH_HEADROOM = 6.05  # m
FULL_ARCH_SPAN = 14.0  # m; a narrower arch has a smaller banner, which leaves room for its words
PAINTED_GRID_SLOTS = 12
CHEVRON_INTERVAL = 3  # samples
MARKER_INTERVAL = 4  # samples
CHEVRON_CURVATURE = 1 / 72  # 1/m; a tighter corner gets chevrons
# A corner tighter than this gets braking boards, if a car must also lose this much speed for it.
BRAKING_BOARD_CURVATURE = 1 / 120  # 1/m
BRAKING_BOARD_SPEED_DROP = 8.0  # m/s
BRAKING_BOARD_REACH = 1.2  # m behind the barrier's face


def add_furniture(
    visuals: TrackVisuals, route: Route, theme: Theme, title: str, sectors: int, stations: Sequence[Stations] = ()
) -> None:
    """With no `stations`, they are all along the road."""
    road = route.road
    add_arches(visuals, route, theme, title, sectors)
    visuals.markings += [*start_paint(road), _dashes(road), _boost_arrows(road)]
    add_rail_posts(visuals, road)
    add_braking_boards(visuals, road, route.line)
    for each in stations or [Stations.all_along(road)]:
        _chevrons(visuals, each)
        _marker_posts(visuals, each)
        if theme.lamps:
            _lamps(visuals, each, lit=theme.time != "day")


def add_arches(visuals: TrackVisuals, route: Route, theme: Theme, title: str, sectors: int) -> None:
    """At the start and the finish, and at each checkpoint or else each sector."""
    road = route.road
    _arch(visuals, road, 0, title.upper(), DARK, 1.0, chequered=road.closed)
    if not road.closed:
        _arch(visuals, road, round(road.finish / road.spacing), "FINISH", DARK, 1.0, chequered=True)
    gates = dict.fromkeys(route.checkpoints[1:].tolist(), "CHECKPOINT")
    if not len(route.checkpoints):
        for sector in range(1, sectors):
            gates[round(road.finish / road.spacing * sector / sectors)] = f"SECTOR {sector + 1}"
    darker_stripe = min((rgb(code) for code in theme.barrier), key=np.sum)
    for sample, text in gates.items():
        if _is_plain(road)[sample]:
            _arch(visuals, road, sample, text, darker_stripe, 0.75)


def start_paint(road: Road) -> list[Mesh]:
    """The start and finish lines, and the grid."""
    lines = [0.0] if road.closed else [0.0, road.finish]
    slots = range(min(PAINTED_GRID_SLOTS, road.grid_slots))
    return [*(_chequered_line(road, distance) for distance in lines), *(_grid_box(road, slot) for slot in slots)]


def _is_plain(road: Road) -> Array:
    """For each sample, whether things can stand upright beside the road and over it."""
    return np.asarray(~curves.any_within(road.curling | road.tunnel | road.gap | (road.stunt == Stunt.GAP), 1))


def _on_barrier(road: Road, side: Array | int, samples: Array | int) -> Array:
    """Points on top of the wall or, where there is no wall, on the ground in its place."""
    lift = np.where(road.sides[side, samples] == Edge.WALL, BARRIER_HEIGHT, 0.0)
    return road.beside(side, 0.5 * BARRIER_THICKNESS, lift, samples)


def _arch(
    visuals: TrackVisuals, road: Road, sample: int, text: str, colour: Array, size: float, chequered: bool = False
) -> None:
    feet = np.array([_on_barrier(road, side, sample) for side in (LEFT, RIGHT)])
    heading = float(road.heading[sample])
    span = float(np.hypot(*(feet[0] - feet[1])[:2]))
    size *= min(1.0, span / FULL_ARCH_SPAN)
    x, y, _ = feet.mean(axis=0)
    base = max(road.beside(side, samples=sample)[2] for side in (LEFT, RIGHT)) + ARCH_HEADROOM
    posts = [
        box((0.55, 0.9 * size, base - foot[2] + 0.1), (0, 0, 0), STEEL).turned(heading).moved(*foot) for foot in feet
    ]
    height = 2.3 * size
    banner = [box((span + 1.0, 1.0, height), (0, 0, 0), colour), box((span + 1.2, 1.2, 0.2), (0, 0, -0.2), ACCENT)]
    if chequered:
        across, up = np.meshgrid(np.arange(5) * height / 4, np.arange(5) * height / 4)
        squares = np.dstack([0.5 * span + 0.4 - height + across, np.full(up.shape, -0.56), up])
        flags = sheet(squares, made_of(WHITE, Material.SIGN), np.indices((4, 4)).sum(axis=0) % 2 == 0).mirrored()
        banner += [flags, flags.turned(pi)]
    visuals.landmarks += [*posts, merge(banner).in_reverse_order().turned(heading).moved(x, y, base)]
    for facing, words in ((heading, text), (heading + pi, "TANDEM")):
        text_size = min(0.72 * height, 1.35 * (span - 2 * height) / len(words))
        middle = (x + 0.62 * sin(facing), y - 0.62 * cos(facing), base + 0.5 * height)
        visuals.signs.append(Sign(words, middle, facing, text_size, WHITE))


def _chequered_line(road: Road, distance: float) -> Mesh:
    left, right = road.edge[:, round(distance / road.spacing) % len(road)]
    squares = round((left + right) / 0.8)
    lateral = np.linspace(left, -right, squares + 1)
    colours = np.array([LINE_PAINT, DARK])[np.indices((3, squares)).sum(axis=0) % 2]
    return sheet(road.at(distance + np.linspace(0, 2.4, 4)[:, None], lateral), colours)


def _grid_box(road: Road, slot: int) -> Mesh:
    distance, lateral = road.grid_slot(slot)
    grid = road.at(distance + np.array([[1.2], [2.6], [2.8]]), lateral + np.array([1.35, 1.2, -1.2, -1.35]))
    return sheet(grid, LINE_PAINT, [[True, False, True], [True, True, True]])


def _dashes(road: Road) -> Mesh:
    samples = np.arange(len(road))
    paved = road.surface == SURFACES.index(ASPHALT)
    clear_of_grid = (samples > 2) & (samples < len(road) - 22)
    painted = (samples % 4 == 0) & paved & clear_of_grid & ~(road.gap | road.boost | road.curling)
    strip = road.points(np.broadcast_to([[0.09], [-0.09]], (2, len(road)))).transpose(1, 0, 2)
    return sheet(curves.closed(strip), rgb("#dedcd8", Material.ASPHALT), painted[:, None])


def _boost_arrows(road: Road) -> Mesh:
    arrows = []
    for sample in np.flatnonzero(road.boost):
        along = sample * road.spacing + np.array([[0.0], [1.2]]) + (0.0, 1.6, 0.0)
        arrows.append(sheet(road.at(along, np.array([0.8, 0.0, -0.8]) * road.edge[:, sample].min()), BOOST_GLOW))
    return merge(arrows)


def add_rail_posts(visuals: TrackVisuals, road: Road) -> None:
    post = lathe([(0.11, -0.1), (0.11, 0.8)], 3, DARK)
    sides, samples = np.nonzero((road.sides == Edge.RAIL) & ~road.gap & (road.axes[:, UP, 2] > 0.9))
    if len(samples):
        visuals.add_near(post.copies(road.beside(sides, 0.24, samples=samples), road.heading[samples]))


def _marker_posts(visuals: TrackVisuals, stations: Stations) -> None:
    """Posts along an edge with no barrier. They give a sense of speed, and show the way at night."""
    road, numbers, furnished = stations
    post = lathe([(0.09, -0.2), (0.08, 0.72), (0.08, 0.98), (0, 1.0)], 3, [WHITE, REFLECTOR, WHITE])
    bare = (road.sides == Edge.NONE) & _is_plain(road) & ~road.bridge
    sides, samples = np.nonzero(bare & furnished & (numbers % MARKER_INTERVAL == 2))
    visuals.add_near(post.copies(road.beside(sides, 0.3, samples=samples), road.heading[samples]))


def _chevrons(visuals: TrackVisuals, stations: Stations) -> None:
    """On the outside of each tight corner, pointing the way round."""
    road, numbers, furnished = stations
    for side, sign in ((RIGHT, 1), (LEFT, -1)):
        tight = (sign * road.curvature > CHEVRON_CURVATURE) & (road.walled[side] | road.bridge) & _is_plain(road)
        add_chevrons(visuals, road, side, np.flatnonzero(tight & furnished & (numbers % CHEVRON_INTERVAL == 0)))


def add_chevrons(visuals: TrackVisuals, road: Road, side: int, samples: Array) -> None:
    """Boards on that side's barrier, which point away from it."""
    upper = polygon([(-0.5, -0.07, 0.95), (-0.05, -0.07, 0.95), (0.5, -0.07, 1.45), (0.05, -0.07, 1.45)], ACCENT)
    arrow = merge([upper, upper.moved(z=-0.95).scaled(1, 1, -1).moved(z=0.95)])
    board = merge(
        [box((1.5, 0.08, 1.2), (0, 0, 0.35), DARK), box((0.12, 0.06, 0.4), (0, 0, 0), STEEL), arrow]
    ).in_reverse_order()
    sign = 1 if side == RIGHT else -1
    visuals.add_near(
        board.scaled(sign, 1, 1).copies(_on_barrier(road, side, samples), road.heading[samples] - sign * 0.8)
    )


def add_braking_boards(visuals: TrackVisuals, road: Road, line: RacingLine) -> None:
    """Boards that count down the metres to each corner where an ordinary car has to brake hard."""
    car = VehicleSettings()
    speeds = expected_speeds(road, line, speed_profile(road, line, car), car)
    turning = np.abs(road.curvature) > BRAKING_BOARD_CURVATURE
    approach_samples = round(160 / road.spacing)
    plain = _is_plain(road)
    board = merge(
        [
            box((2.0, 0.1, 1.3), (0, 0, 0.5), made_of(WHITE, Material.SIGN)),
            box((0.15, 0.08, 0.5), (0, 0, 0), STEEL),
        ]
    )
    for entry in np.flatnonzero(turning & ~curves.following(turning, -1)):
        approach = np.arange(entry - approach_samples, entry)
        corner = np.arange(entry, entry + 15) % len(road)
        if speeds[approach].max() - speeds[corner].min() < BRAKING_BOARD_SPEED_DROP:
            continue
        for metres in (50, 100, 150):
            sample = int(entry) - round(metres / road.spacing)
            if turning[np.arange(sample, entry)].any():
                break
            side = RIGHT if road.curvature[entry] > 0 else LEFT
            has_room = not road.cramped or road.room[side, sample] > road.barrier[side, sample] + BRAKING_BOARD_REACH
            if not (road.walled[side, sample] and plain[sample] and has_room):
                continue
            spot = _on_barrier(road, side, sample)
            visuals.landmarks.append(board.turned(road.heading[sample]).moved(*spot))
            x, y = spot[:2] - 0.12 * road.ahead[sample]
            visuals.signs.append(Sign(str(metres), (x, y, spot[2] + 1.15), road.heading[sample], 1.0, DARK))


def _lamps(visuals: TrackVisuals, stations: Stations, lit: bool) -> None:
    road, numbers, furnished = stations
    head = box((1.1, 0.45, 0.2), (2.4, 0, 7.2), LAMP_GLOW if lit else WHITE)
    lamp = merge([lathe([(0.14, 0), (0.08, 7.0)], 4, DARK), beam((0, 0, 6.9), (2.0, 0, 7.35), 0.12, DARK), head])
    samples = np.flatnonzero(numbers[:-4] % 11 == 6)
    samples[numbers[samples] % CHEVRON_INTERVAL == 0] += 1  # a chevron may stand there
    # No lamp stands under a bridge, since it would pierce the deck.
    decks = road.centre[road.bridge & ~road.raised]
    deck_distances = np.linalg.norm(road.centre[samples, None] - decks, axis=2).min(axis=1, initial=np.inf)
    samples = samples[(deck_distances > 24.0) | curves.any_within(road.bridge, 10)[samples]]
    samples = samples[(_is_plain(road) & (road.walled.all(axis=0) | road.bridge))[samples]]
    # The lamps change sides, starting afresh wherever the numbers do.
    restarts = np.cumsum(numbers == 0)[samples]
    sides = (np.arange(len(samples)) - np.searchsorted(restarts, restarts)) % 2
    samples, sides = samples[furnished[samples]], sides[furnished[samples]]
    visuals.add_near(lamp.copies(_on_barrier(road, sides, samples), road.heading[samples] + pi * sides))
    if lit:
        pools = road.points(SIGNS[sides, 0] * (road.barrier[sides, samples] - 3.0), samples)
        visuals.lamps = np.concatenate([visuals.lamps, pools])
