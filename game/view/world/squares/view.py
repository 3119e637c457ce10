"""What is built for each square, and the layers in which it is drawn."""

from collections.abc import Callable, Iterator, Set
from math import inf
from typing import Final

from panda3d.core import ColorBlendAttrib, NodePath, TextFont, TextNode

from game.view.rendering.geometry import add_lod_switch, coloured, make_node, surface_vertices
from game.view.rendering.layers import CASTS_SHADOW, Layer, add_layer, place_in
from game.view.rendering.quality import Quality
from models.geometry.mesh import Array
from models.geometry.squares import TOP_LEVEL, Square
from models.scenery.sign import Sign
from models.scenery.squares import Copies, Detail, SquareScenery
from models.scenery.themes import Theme

from ..lettering import add_text
from .buildings import BuildingSquares
from .layout import Layout
from .tree import Eye, SquareTree
from .vertices import Glow, Stamps, joined

LETTERING_RANGE = 110.0  # m from a camera to the middle of a square
WORK_SHARE = 0.05  # of each frame's time, for each tree


class SquaresView:
    """It is the `Builder` of all but the buildings."""

    def __init__(
        self,
        root: NodePath,
        lettering: NodePath,
        shadows: NodePath,
        scenery: SquareScenery,
        quality: Quality,
        theme: Theme,
    ) -> None:
        self.scenery = scenery
        self._theme = theme
        self._layout = layout = Layout(scenery, quality)
        self._stamps = Stamps()
        self._glow = Glow(scenery.lamps, scenery.half_width)
        self._font: TextFont | None = None
        self._respell: Callable[[str], str] = str
        self._glyphs = TextNode("every letter")
        self._displaced: Set[int] = frozenset()
        self._lettering = lettering
        self._markings = add_layer(root, Layer.MARKINGS, "surface PAINTED_ON")
        self._pools = add_layer(root, Layer.STAINS, "film")
        _brighten_what_is_behind(self._pools)
        self._shadows = shadows
        # For each square that is built in full: its nodes in the layers above, and the parent and nodes of its props.
        self._decals: dict[Square, list[NodePath]] = {}
        self._props: dict[Square, tuple[NodePath, list[NodePath]]] = {}
        self._unlettered: dict[Square, list[Sign]] = {}
        horizon = add_layer(root, Layer.LAND, "surface")
        horizon.hide(CASTS_SHADOW)
        for mesh in scenery.horizon:
            horizon.attach_new_node(make_node(surface_vertices(mesh)))
        self._ground_casts_shadows = len(quality.shadow_reaches) > 1
        buildings = BuildingSquares(root, scenery, layout, theme)
        self._trees = (
            SquareTree(add_layer(root, Layer.SCENERY, "surface SWAYS"), layout, self),
            SquareTree(buildings.layer, layout, buildings),
        )

    def follow(self, eyes: list[Eye], dt: float) -> None:
        """Call it every frame, with the (x, y) of each camera."""
        if self._unlettered and self._font:
            self._letter(self._font, *self._unlettered.popitem())
        for tree in self._trees:
            tree.follow(eyes, WORK_SHARE * dt)

    def build_all_round(self, eyes: list[Eye]) -> None:
        for tree in self._trees:
            tree.follow(eyes, inf)
        while self._unlettered and self._font:
            self._letter(self._font, *self._unlettered.popitem())

    def set_font(self, font: TextFont, respell: Callable[[str], str]) -> None:
        """Call it on the main task, which owns the font."""
        self._font, self._respell = font, respell
        # A letter's first use would have the font's whole texture uploaded again, in the middle of a drive.
        self._glyphs.font = font
        self._glyphs.text = "".join({letter for text in self.scenery.words for letter in respell(text)})
        self._glyphs.force_update()
        while self._unlettered:
            self._letter(font, *self._unlettered.popitem())

    def set_displaced(self, numbers: Set[int], changed_squares: Set[Square]) -> None:
        """Those props are no longer drawn in their first places."""
        self._displaced = numbers
        for square in changed_squares & self._props.keys():
            self._build_props(square, self._props[square][0])

    def show_every_prop(self) -> None:
        if self._displaced:
            self.set_displaced(frozenset(), set(self._props))

    def build_far(self, square: Square, parent: NodePath) -> Iterator[None]:
        detail = self._layout.detail(square)
        # The ground of a large square is too much work for one frame, unless it is coarse.
        pieces = square.quarters() if detail <= Detail.ROUGH and square.level > 1 else [square]
        parts = [self._copied(self.scenery.standing(square, detail))]
        for piece in filter(self._layout.has, pieces):
            yield
            parts.append(self._glow.of_mesh(self.scenery.ground(piece, detail)))
        yield
        parent.attach_new_node(make_node(joined(parts)))
        if not self._ground_casts_shadows or square.level == TOP_LEVEL:
            parent.hide(CASTS_SHADOW)
        yield

    def build_near(self, square: Square, parent: NodePath) -> Iterator[None]:
        scenery = self.scenery
        self._decals[square] = decals = []
        ground = parent.attach_new_node(make_node(self._glow.of_mesh(scenery.ground(square, Detail.NEAR))))
        place_in(ground, Layer.ROAD)  # A tunnel's walls or a bank can hide most of the scenery.
        if not self._ground_casts_shadows:
            ground.hide(CASTS_SHADOW)
        yield
        parent.attach_new_node(make_node(self._copied(scenery.standing(square, Detail.NEAR))))
        yield
        decals += self._add_decal(self._markings, square, self._glow.of_mesh(scenery.markings(square)))
        decals += self._add_decal(self._shadows, square, coloured(*scenery.shadows(square)))
        yield
        self._build_props(square, parent)

    def discard_near(self, square: Square) -> None:
        for path in self._decals.pop(square, []):
            path.remove_node()
        self._discard_props(square)

    def _build_props(self, square: Square, parent: NodePath) -> None:
        self._discard_props(square)
        looks = self.scenery.props(square, self._displaced)
        standing = parent.attach_new_node(make_node(self._copied(looks.copies)))
        self._props[square] = parent, [standing, *self._add_decal(self._pools, square, coloured(*looks.lamplight))]
        if looks.signs:
            self._unlettered[square] = looks.signs

    def _discard_props(self, square: Square) -> None:
        self._unlettered.pop(square, None)
        if square in self._props:
            for path in self._props.pop(square)[1]:
                path.remove_node()

    def _letter(self, font: TextFont, square: Square, signs: list[Sign]) -> None:
        texts = NodePath("signs")
        for sign in signs:
            add_text(texts, sign._replace(text=self._respell(sign.text)), font, self._theme)
        texts.flatten_strong()
        switch = add_lod_switch(self._lettering, self._layout.middle(square), 0.0, LETTERING_RANGE)
        texts.reparent_to(switch)
        self._props[square][1].append(switch)

    def _copied(self, groups: list[Copies]) -> Array:
        return self._glow.lit(joined([self._stamps.vertices(copies) for copies in groups]))

    def _add_decal(self, layer: NodePath, square: Square, vertices: Array) -> list[NodePath]:
        if not vertices.size:
            return []
        switch = add_lod_switch(layer, self._layout.middle(square), 0.0, self._layout.near_range)
        switch.attach_new_node(make_node(vertices))
        return [switch]


def _brighten_what_is_behind(path: NodePath) -> None:
    """Multiplies the picture by 1 plus the node's colour, and leaves its alpha, which holds the amount of bloom."""
    blend: Final = ColorBlendAttrib
    path.set_attrib(blend.make(blend.M_add, blend.O_fbuffer_color, blend.O_one, blend.M_add, blend.O_zero, blend.O_one))
