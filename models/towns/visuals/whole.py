"""All of a town that is drawn, handed out a square at a time."""

from collections.abc import Set
from math import cos, pi, sin

import numpy as np

from models.geometry.mesh import EMPTY, Array, Mesh, merge
from models.geometry.squares import Square, SquareIndex
from models.scenery.facades import Facades
from models.scenery.kit.palette import DARK, WHITE
from models.scenery.sign import Sign
from models.scenery.squares import Copies, Detail, Model, PropLooks
from models.scenery.themes import Theme
from models.scenery.visuals import TrackVisuals

from ..buildings.meshes import DrawnBuildings
from ..streetscape.props import half_extents
from ..streetscape.streetscape import NO_LABEL, SHOP_SIGN_SIZE, Kind, Things
from ..town import Town
from .decals import PAINTS, Railways, lit_places, painted, pools_of_light, tree_shadows
from .furniture import NAME_PLATE_HEIGHT, NAME_PLATE_SIZE, SHOP_SIGN_DEPTH, SIGN_DEPTH, SIGN_HEIGHT, furniture
from .ground import DrawnGround
from .horizon import horizon
from .palette import Palette
from .plants import far_plants, near_plants

# From afar, one tree in so many is drawn, at so many times its size.
THINNING = {
    Detail.FAR: (1, 1.0),
    Detail.ROUGH: (2, 1.15),
    Detail.DISTANT: (4, 1.4),
    Detail.REMOTE: (8, 1.7),
    Detail.FAINT: (24, 2.3),
}
GRID_STEPS = {Detail.DISTANT: 1, Detail.REMOTE: 2, Detail.FAINT: 4}  # cells of the ground that are drawn as one
LEANS_WITH_THE_GROUND = (Kind.HEDGE, Kind.FENCE, Kind.RAILING, Kind.BENCH, Kind.PARKED_CAR)
POOL_STRENGTH = {"day": 0.0, "dusk": 0.45, "night": 1.0}
FIXED_WORDS = {Kind.STOP_SIGN: ("STOP", WHITE), Kind.BUS_STOP: ("BUS", DARK)}


def town_visuals(town: Town, theme: Theme, density: float) -> TrackVisuals:
    return TrackVisuals(squares=TownScenery(town, theme, density))


class TownScenery:
    """A `SquareScenery`."""

    def __init__(self, town: Town, theme: Theme, density: float) -> None:
        self._theme = theme
        self._streetscape = streetscape = town.streetscape
        palette = Palette(theme)
        self._ground = DrawnGround(town.site, palette)
        self._railways = Railways(town.site.railways)
        self._fixed, self._loose = (SquareIndex(things.feet) for things in (streetscape.fixed, streetscape.loose))
        self._patches = SquareIndex(streetscape.patches[:, 0])
        lit = theme.time != "day"
        self._near_models = near_plants(theme, density) | furniture(lit)
        self._far_models = far_plants(theme)
        self.half_width = self._ground.half_width
        self._buildings = DrawnBuildings(town.buildings, self.half_width)
        self.horizon = [*horizon(town.site, self._ground.heights, palette, theme, density), self._ground.rim()]
        self.lamps = lit_places(streetscape.loose.only((streetscape.loose.kinds == Kind.LAMP) & lit))
        self.words = [*streetscape.labels, *(word for word, _ in FIXED_WORDS.values())]
        self.prop_count = len(streetscape.loose)

    def height(self, square: Square) -> float:
        return float(self._ground.heights.at(np.array(square.middle)))

    def ground(self, square: Square, detail: Detail) -> Mesh:
        match detail:
            case Detail.NEAR:
                return self._ground.exact(square)
            case Detail.FAR:
                return self._ground.without_kerbs(square)
            case Detail.ROUGH:
                return self._ground.rough(square)
        return self._ground.coarse(square, GRID_STEPS[detail])

    def standing(self, square: Square, detail: Detail) -> list[Copies]:
        numbers = self._fixed.within(square)
        if detail == Detail.NEAR:
            return _copies(self._streetscape.fixed, numbers, self._near_models)
        one_in, scale = THINNING[detail]
        far = _copies(self._streetscape.fixed, numbers[::one_in], self._far_models)
        return [copies._replace(scales=scale * copies.scales) for copies in far]

    def buildings(self, square: Square, detail: Detail) -> Facades:
        return self._buildings.within(square, detail)

    def markings(self, square: Square) -> Mesh:
        chosen = self._patches.within(square)
        paint = painted(self._streetscape.patches[chosen], PAINTS[self._streetscape.paints[chosen]])
        return merge([paint, self._railways.within(square)])

    def shadows(self, square: Square) -> Mesh:
        return tree_shadows(self._streetscape.fixed.only(self._fixed.within(square)), self._theme)

    def props(self, square: Square, without: Set[int]) -> PropLooks:
        loose = self._streetscape.loose
        numbers = np.array([number for number in self._loose.within(square).tolist() if number not in without], int)
        things = loose.only(numbers)
        fixed = self._streetscape.fixed.only(self._fixed.within(square))
        strength = POOL_STRENGTH[self._theme.time]
        pools = pools_of_light(things.only(things.kinds == Kind.LAMP), strength) if strength else EMPTY
        return PropLooks(_copies(loose, numbers, self._near_models), pools, [*self._signs(things), *self._signs(fixed)])

    def loose_prop(self, number: int) -> Mesh:
        kind = Kind(self._streetscape.loose.kinds[number])
        variants = self._near_models[kind].variants
        variant = int(_variants(self._streetscape.loose.feet[number]))
        return variants[variant % len(variants)].moved(z=-half_extents(kind)[2])

    def _signs(self, things: Things) -> list[Sign]:
        signs = []
        lettered = things.only((things.labels != NO_LABEL) | np.isin(things.kinds, list(FIXED_WORDS)))
        rows = (lettered.kinds, lettered.feet, lettered.headings, lettered.scales, lettered.labels)
        for kind, (x, y, z), heading, scale, label in zip(*(values.tolist() for values in rows), strict=True):
            if kind in FIXED_WORDS:
                word, colour = FIXED_WORDS[kind]
                middle = _in_front((x, y, z + SIGN_HEIGHT), heading, SIGN_DEPTH + 0.02)
                signs.append(Sign(word, middle, heading, 0.28, colour, 0.7))
                continue
            name = self._streetscape.labels[label]
            if kind == Kind.SHOP_SIGN:
                width, height = (scale * length for length in SHOP_SIGN_SIZE)
                middle = _in_front((x, y, z + 0.5 * height), heading, scale * SHOP_SIGN_DEPTH + 0.03)
                signs.append(Sign(name, middle, heading, 0.8 * height, WHITE, width - 0.3))
                continue
            for facing in (heading, heading + pi):
                middle = _in_front((x, y, z + NAME_PLATE_HEIGHT), facing, 0.04)
                signs.append(Sign(name, middle, facing, 0.3, WHITE, NAME_PLATE_SIZE[0] - 0.2))
        return signs


def _in_front(point: tuple[float, float, float], heading: float, distance: float) -> tuple[float, float, float]:
    x, y, z = point
    return x + distance * sin(heading), y - distance * cos(heading), z


def _variants(feet: Array) -> Array:
    """It goes by the place, so that a thing keeps its colour when a route clears others away."""
    return np.asarray(np.abs(feet[..., 0] * 131.0 + feet[..., 1] * 71.0).astype(int))


def _copies(things: Things, numbers: Array, models: dict[Kind, Model]) -> list[Copies]:
    copies = []
    kinds = things.kinds[numbers]
    for kind in set(kinds.tolist()) & models.keys():
        chosen = numbers[kinds == kind]
        feet = things.feet[chosen]
        slopes = things.slopes[chosen] if kind in LEANS_WITH_THE_GROUND else np.zeros((len(chosen), 2))
        copies.append(
            Copies(models[kind], feet, things.headings[chosen], things.scales[chosen], _variants(feet), slopes)
        )
    return copies
