"""The models of a town's trees, hedges and boats."""

from collections.abc import Callable, Sequence

from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, lathe, merge, rgb, shade, sheet
from models.scenery.kit import KINDS
from models.scenery.kit.palette import BARK
from models.scenery.squares import Model
from models.scenery.themes import Theme

from ..streetscape.streetscape import HEDGE_LENGTH, Kind

FINE_DENSITY = 2.0  # From this density of scenery, plants beside a street get their richer models.
TONES = (0.92, 1.0, 1.08)
PINES = ("#2f6b4d", "#3b7a50")
BLOSSOM = "#eda3bd"
GREENS_PER_BLOSSOM = 5  # times the theme's greens


def _model(build: Callable[[Array], Mesh], codes: Sequence[str]) -> Model:
    return Model([build(shade(rgb(code), tone)).in_reverse_order() for code in codes for tone in TONES])


def _hedge(colour: Array) -> Mesh:
    half = 0.5 * HEDGE_LENGTH + 0.05
    section = [(0.5, -0.4), (0.48, 0.95), (0.0, 1.2), (-0.48, 0.95), (-0.5, -0.4)]
    ends = [[(x, 0.0, min(z, 0.95)) for _, z in section] for x in (-half - 0.2, half + 0.2)]
    rows = [[(x, y, z) for y, z in section] for x in (-half, half)]
    leaves = shade(colour, [0.85, 1.05, 1.05, 0.85])
    leaves[:, -1] = Material.GRASS  # Leaves would sway.
    return sheet([ends[0], *rows, ends[1]], leaves)


def _far_tree(colour: Array) -> Mesh:
    """On a stalk, since a town's trees are seen along its streets, with nothing in front of them."""
    crown = lathe([(0, 1.7), (3.2, 4.6), (0, 8.0)], 4, shade(colour, [0.82, 1.04]))
    return merge([lathe([(0.5, -0.5), (0.0, 4.0)], 3, BARK), crown])


def near_plants(theme: Theme, density: float) -> dict[Kind, Model]:
    def richest(name: str) -> Callable[[Array], Mesh]:
        return (density >= FINE_DENSITY and KINDS[name].fine) or KINDS[name].build

    tree = _model(richest("tree"), [*theme.woods, BLOSSOM]).variants
    return {
        Kind.TREE: Model([*tree[: -len(TONES)]] * GREENS_PER_BLOSSOM + [*tree[-len(TONES) :]]),
        Kind.WOOD_TREE: _model(KINDS["tree"].build, theme.woods),
        Kind.PINE: _model(richest("pine"), PINES),
        Kind.WOOD_PINE: _model(KINDS["pine"].build, PINES),
        Kind.CYPRESS: _model(KINDS["cypress"].build, ["#276b48"]),
        Kind.PALM: _model(KINDS["palm"].build, ["#3aa356", "#5cb84c"]),
        Kind.BUSH: _model(richest("bush"), ["#4aa24e", "#5fae49", "#3f9150", "#4aa24e", "#e07fa0"]),
        Kind.HEDGE: _model(_hedge, ["#3f8a48"]),
        Kind.BOAT: _model(KINDS["boat"].build, ["#e8452c", "#ffd23f", "#ffffff"]),
    }


def far_plants(theme: Theme) -> dict[Kind, Model]:
    """Each has its near model's colours in the same order, so that none changes colour as a camera nears."""
    tree = _model(_far_tree, [*theme.woods, BLOSSOM]).variants
    wood_tree, pine, cypress = (KINDS[name].far or KINDS[name].build for name in ("tree", "pine", "cypress"))
    pines = _model(pine, PINES)
    return {
        Kind.TREE: Model([*tree[: -len(TONES)]] * GREENS_PER_BLOSSOM + [*tree[-len(TONES) :]]),
        Kind.WOOD_TREE: _model(wood_tree, theme.woods),
        Kind.PINE: pines,
        Kind.WOOD_PINE: pines,
        Kind.CYPRESS: _model(cypress, ["#276b48"]),
        Kind.PALM: _model(_far_palm, ["#3aa356", "#5cb84c"]),
        Kind.BOAT: _model(KINDS["boat"].build, ["#e8452c", "#ffd23f", "#ffffff"]),
    }


def _far_palm(colour: Array) -> Mesh:
    crown = lathe([(0, 7.2), (3.0, 6.8), (0, 8.4)], 3, colour).moved(1.1)
    return merge([lathe([(0.45, -0.5), (0.0, 9.0)], 3, BARK).moved(0.6), crown])
