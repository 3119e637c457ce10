"""2D drawing, with text rendered at its true pixel size.

Positions are in canvas units from the top left corner. The window is always at least 960 by 720 of them.
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import (
    BitMask32,
    Camera,
    CardMaker,
    ColorWriteAttrib,
    DepthTestAttrib,
    DepthWriteAttrib,
    DynamicTextFont,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    RenderState,
    SamplerState,
    TextNode,
    Texture,
    TransparencyAttrib,
    Vec3,
)

from game.view.rendering.geometry import coloured, make_node
from models.geometry import curves
from models.geometry.mesh import Array, Mesh, graded_sheet, merge, polygon, sheet

from .outlines import circle, rounded_box
from .palette import INK, PANEL, WHITE, Rgba
from .text import Label, Weight, load_font

Align = Literal["left", "centre", "right"]

PLATE_CAMERA_MASK = BitMask32.bit(0)  # for the camera that draws before the world
OVERLAY_CAMERA_MASK = BitMask32.bit(1)  # for the camera that draws after the world
MIN_WIDTH = 960.0  # canvas units
MIN_HEIGHT = 720.0  # canvas units
_ALIGN: dict[Align, Literal[0, 1, 2]] = {
    "left": TextNode.A_left,
    "centre": TextNode.A_center,
    "right": TextNode.A_right,
}


class Canvas:
    def __init__(self, window: GraphicsOutput, camera: "NodePath[Camera]") -> None:
        camera.node().set_camera_mask(OVERLAY_CAMERA_MASK)
        camera.node().get_display_region(0).set_clear_depth_active(False)  # Nothing in 2D is depth tested.
        render2d = camera.get_top()
        self._root = render2d.attach_new_node("canvas")
        self._root.set_bin("unsorted", 0)
        self._root.set_transparency(TransparencyAttrib.M_alpha)
        self._hideable = self._root.attach_new_node("hideable")
        self._fonts: dict[tuple[Weight, int, bool], DynamicTextFont] = {}
        self._add_plate_camera(window, render2d)
        self.resize((1, 1))

    def _add_plate_camera(self, window: GraphicsOutput, render2d: NodePath) -> None:
        """Add a camera that writes each `Pen.plate` to the depth buffer first, so that the world is hidden there."""
        window.set_clear_color(INK)
        lens = OrthographicLens()
        lens.set_film_size(2, 2)
        lens.set_near_far(-0.01, 1000)
        camera = Camera("plates", lens)
        camera.set_camera_mask(PLATE_CAMERA_MASK)
        depth = DepthWriteAttrib.make(DepthWriteAttrib.M_on), DepthTestAttrib.make(DepthTestAttrib.M_always)
        camera.set_initial_state(RenderState.make(ColorWriteAttrib.make(0), *depth, 1))
        self._root.hide(PLATE_CAMERA_MASK)
        region = window.make_display_region()
        region.set_sort(-1)
        region.set_camera(render2d.attach_new_node(camera))

    def resize(self, pixels: tuple[int, int]) -> None:
        self.pixels = pixels
        self.scale = min(pixels[0] / MIN_WIDTH, pixels[1] / MIN_HEIGHT)
        self.width, self.height = pixels[0] / self.scale, pixels[1] / self.scale
        self._root.set_pos_hpr_scale((-1, 0, 1), (0, 0, 0), (2.0 / self.width, 1.0, 2.0 / self.height))
        self._fonts.clear()

    def layer(self, order: int = 0, always_shown: bool = False) -> "Pen":
        parent = self._root if always_shown else self._hideable
        return Pen(self, parent.attach_new_node("layer", order), self.scale, self.width, self.height)

    def show(self, shown: bool) -> None:
        if shown:
            self._hideable.unstash()
        else:
            self._hideable.stash()

    def visible_texts(self) -> list[str]:
        shown = (path.node() for path in self._root.find_all_matches("**/+TextNode") if not path.is_hidden())
        return [node.text for node in shown if isinstance(node, TextNode)]

    def font(self, weight: Weight, pixels: int, halo: bool = False) -> DynamicTextFont:
        if (weight, pixels, halo) not in self._fonts:
            self._fonts[weight, pixels, halo] = load_font(weight, pixels, halo)
        return self._fonts[weight, pixels, halo]


class Pen:
    """Draws under one node of the scene graph. What is drawn later goes on top."""

    def __init__(self, canvas: Canvas, path: NodePath, scale: float, width: float, height: float) -> None:
        self._canvas = canvas
        self.path = path
        self.scale = scale
        self.width = width
        self.height = height

    def group(
        self, x: float = 0.0, y: float = 0.0, zoom: float = 1.0, size: tuple[float, float] | None = None
    ) -> "Pen":
        path = self.path.attach_new_node("group")
        path.set_pos_hpr_scale((self._snap_to_pixel(x), 0, -self._snap_to_pixel(y)), (0, 0, 0), Vec3(zoom))
        width, height = size or (self.width, self.height)
        return Pen(self._canvas, path, self.scale * zoom, width / zoom, height / zoom)

    def move(self, x: float, y: float) -> None:
        self.path.set_pos(x, 0, -y)

    def show(self, shown: object) -> None:
        if shown:
            self.path.show()
        else:
            self.path.hide()

    def clear(self) -> None:
        self.path.get_children().detach()

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Rgba = WHITE,
        align: Align = "left",
        weight: Weight = "Bold",
        wrap: float = 0.0,
        shadow: bool = False,
        fit: float = 0.0,
        halo: bool = False,
    ) -> Label:
        """`y` is the baseline. Text wider than `fit` is cut short."""
        pixels = max(4, round(size * self.scale))
        node = TextNode("text")
        node.font = self._canvas.font(weight, pixels, halo)
        node.align = _ALIGN[align]
        if wrap:
            node.set_wordwrap(wrap / size)
        if shadow:
            node.set_shadow(0.035, 0.035)
            node.set_shadow_color(*INK[:3], 0.7)
        label = Label(self.path.attach_new_node(node), node)
        label.path.set_pos_hpr_scale(
            (self._snap_to_pixel(x), 0, -self._snap_to_pixel(y)), (0, 0, 0), Vec3(pixels / self.scale)
        )
        label.set(text, fit)
        label.tint(colour)
        return label

    def haloed_text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Rgba = WHITE,
        align: Align = "left",
        fit: float = 0.0,
    ) -> None:
        """For over a picture. The letters are drawn again on top, since each one's halo covers the one before it."""
        self.text(text, x, y, size, INK, align, fit=fit, halo=True)
        self.text(text, x, y, size, colour, align, fit=fit)

    def box(
        self, x: float, y: float, width: float, height: float, colour: Rgba = PANEL, radius: float = 10.0
    ) -> NodePath:
        return self.shape(self.box_outline(x, y, width, height, radius), colour)

    def box_outline(self, x: float, y: float, width: float, height: float, radius: float = 10.0) -> Array:
        return rounded_box(self._snap_to_pixel(x), self._snap_to_pixel(y), width, height, radius, self.scale)

    def disc(self, x: float, y: float, radius: float, colour: Rgba) -> NodePath:
        return self.shape(circle(x, y, radius, self.scale), colour)

    def shape(self, outline: ArrayLike, colour: Rgba) -> NodePath:
        """Fill a convex, clockwise outline. Its edge fades over one pixel, since the window has no multisampling."""
        return self._add(merge(self._inside_and_edge(outline, colour)))

    def plate(self, outline: ArrayLike) -> NodePath:
        """Draw an INK background that goes under everything else on the canvas.

        Its inside is a hole in the world, which shows the window's clear colour, so those pixels are never shaded.
        """
        inside, path = map(self._add, self._inside_and_edge(outline, INK))
        inside.reparent_to(path)
        inside.hide(OVERLAY_CAMERA_MASK)
        inside.show_through(PLATE_CAMERA_MASK)
        return path

    def _inside_and_edge(self, outline: ArrayLike, colour: Rgba) -> tuple[Mesh, Mesh]:
        points = np.asarray(outline, float)
        outward = curves.tangents(points)[:, ::-1] * (1, -1) * (0.5 / self.scale)
        rim = _to_3d(np.stack([curves.closed(points - outward), curves.closed(points + outward)]))
        return polygon(rim[0, :-1], np.array(colour)), graded_sheet(rim, _with_opacities(colour, (1, 0)))

    def line(
        self, path: ArrayLike, width: float, colour: Rgba, closed: bool = False, edge: Rgba | None = None
    ) -> NodePath:
        """Draw a smooth line. An `edge` colour outlines it, which keeps it visible on any background."""
        points = np.asarray(path, float)
        along = curves.tangents(points) if closed else np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
        feather = 0.5 / self.scale
        outer = 0.5 * width + (1.6 if edge else feather)
        offsets = np.array([-outer, feather - 0.5 * width, 0.5 * width - feather, outer])
        grid = points + across * offsets[:, None, None]
        if closed:
            grid = np.concatenate([grid, grid[:, :1]], axis=1)
        colours = _with_opacities(colour, (0, 1, 1, 0))
        if edge:
            colours[[0, 3]] = (*edge[:3], 0.7)
        return self._add(graded_sheet(_to_3d(grid), colours))

    def stroke(self, path: Array, widths: ArrayLike, colours: Array, keep: ArrayLike = True) -> None:
        """Draw a cheaper `line`, with hard edges. `widths`, `colours` and `keep` may vary from point to point."""
        along = np.gradient(path, axis=0)
        across = along[:, ::-1] * (1, -1) * (0.5 * np.asarray(widths) / (np.hypot(*along.T) + 1e-9))[:, None]
        tints = np.broadcast_to(colours, (len(path), 4))
        kept = np.broadcast_to(keep, len(path))
        self._add(sheet(_to_3d(np.stack([path - across, path + across])), tints[:-1], kept[:-1])).set_two_sided(True)

    def triangles(self, corners: Array, colours: Array) -> None:
        """`corners` has the shape (n, 3, 2), and `colours` has a row for each triangle."""
        self._add(Mesh(_to_3d(corners), colours[:, None])).set_two_sided(True)

    def picture(self, pixels: Array | Texture, x: float, y: float, width: float, height: float) -> None:
        """`pixels` are as for `make_texture`."""
        card = CardMaker("picture")
        card.set_frame(x, x + width, -y - height, -y)
        texture = pixels if isinstance(pixels, Texture) else make_texture(pixels)
        self.path.attach_new_node(card.generate()).set_texture(texture)

    def gradient(self, stops: list[tuple[float, Rgba]]) -> NodePath:
        """Fill the whole height with colours that blend from left to right, through (x, colour) stops."""
        grid = np.array([[(x, 0.0), (x, self.height)] for x, _ in stops])
        return self._add(graded_sheet(_to_3d(grid), np.array([colour for _, colour in stops])[:, None]))

    def _snap_to_pixel(self, units: float) -> float:
        return round(units * self.scale) / self.scale

    def _add(self, mesh: Mesh) -> NodePath:
        return self.path.attach_new_node(make_node(coloured(*mesh)))


def make_texture(pixels: Array) -> Texture:
    """`pixels` are rows of RGB from the top, as bytes or as shares from 0 to 1."""
    if pixels.dtype != np.uint8:
        pixels = (pixels.clip(0.0, 1.0) * 255).astype(np.uint8)
    texture = Texture()
    texture.setup_2d_texture(pixels.shape[1], pixels.shape[0], Texture.T_unsigned_byte, Texture.F_rgb8)
    texture.set_ram_image(pixels[::-1, :, ::-1].tobytes())
    texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
    return texture


def _to_3d(points: Array) -> Array:
    return np.stack([points[..., 0], 0 * points[..., 0], -points[..., 1]], axis=-1)


def _with_opacities(colour: Rgba, opacities: tuple[float, ...]) -> Array:
    return np.array([[(*colour[:3], colour[3] * opacity)] for opacity in opacities])
