"""Paints any part of a town's map at any scale. It needs no window, and belongs on a worker thread."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from game.ui.palette import Rgba, from_code
from models.geometry.coverage import coverage
from models.geometry.mesh import Array
from models.towns.heights import HeightGrid
from models.towns.street import StreetKind
from models.towns.town import Town

from . import style
from .shapes import Strokes, shapes_of

MIN_COVERAGE = 0.004  # of a pixel; less would not change its colour
SHADOW_SCALE = 1.5  # m to the pixel; from further away, buildings cast no shadows


class Sheet(NamedTuple):
    """The part of a town that a picture shows, with north at the top."""

    x: float  # m, of its middle
    y: float  # m
    width: int  # pixels
    height: int  # pixels
    scale: float  # m to the pixel
    unit: float = 1.0  # pixels to the canvas unit, in which the widths of lines are given

    @property
    def bounds(self) -> Array:
        """Its south-west corner and its north-east one."""
        return np.asarray((self.x, self.y) + 0.5 * self.scale * np.outer((-1, 1), (self.width, self.height)))

    def to_pixels(self, points: Array) -> Array:
        (west, _), (_, north) = self.bounds
        return np.asarray(
            (points[..., :2] - np.array((west, north), np.float32)) * (np.array((1, -1), np.float32) / self.scale)
        )


class MarkedLine(NamedTuple):
    points: Array  # (n, 2) or (n, 3)
    colour: Rgba


def sheet_around(points: Array, width: int, height: int, unit: float, margin: float) -> Sheet:
    """One that shows `margin` times as much as the points need."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    x, y = (0.5 * (low + high)).tolist()
    return Sheet(x, y, width, height, margin * float(((high - low + 1.0) / (width, height)).max()), unit)


class _Picture:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.planes = np.empty((3, sheet.height, sheet.width), np.float32)
        self.planes[:] = np.array(from_code(style.BEYOND_COLOUR)[:3], np.float32)[:, None, None]

    def fill(self, polygons: Array, colour: str | Rgba, opacity: float = 1.0) -> None:
        if not len(polygons):
            return
        sheet = self._sheet
        shares = coverage(sheet.to_pixels(polygons), sheet.width, sheet.height).ravel()
        touched = np.flatnonzero(shares > MIN_COVERAGE)
        shares = opacity * shares[touched]
        channels = from_code(colour) if isinstance(colour, str) else colour
        for plane, channel in zip(self.planes.reshape(3, -1), channels, strict=False):
            under = plane[touched]
            plane[touched] = under + (channel - under) * shares

    def shade(self, shading: HeightGrid, reach: float) -> None:
        """The grid is interpolated along one axis and then the other, which is far quicker than pixel by pixel."""
        sheet = self._sheet
        (west, _), (_, north) = sheet.bounds
        xs = west + (np.arange(sheet.width) + 0.5) * sheet.scale
        ys = north - (np.arange(sheet.height) + 0.5) * sheet.scale
        light = shading.heights
        for places in (xs, ys):
            cells = np.interp(places, shading.lines, np.arange(len(shading.lines)))
            before = np.minimum(cells.astype(int), len(shading.lines) - 2)
            share = (cells - before).astype(np.float32)
            light = light[:, before] * (1.0 - share) + light[:, before + 1] * share
            light = np.where(np.abs(places) < reach, light, 0.0).T
        self.planes *= 1.0 + style.SHADING_STRENGTH * light

    @property
    def pixels(self) -> Array:
        return np.asarray((self.planes.clip(0.0, 1.0) * 255.0 + 0.5).astype(np.uint8).transpose(1, 2, 0))


def paint_map(town: Town, sheet: Sheet, lines: Sequence[MarkedLine] = ()) -> Array:
    """Rows of RGB bytes, from the top."""
    shapes = shapes_of(town)
    picture = _Picture(sheet)
    bounds = sheet.bounds
    unit = sheet.scale * sheet.unit  # m
    thin_unit = unit * min(1.0, sqrt(style.THINNING_SCALE / unit))  # m

    def paint_streets(streets: dict[StreetKind, Strokes], round_casing: bool) -> None:
        widths = {kind: thin_unit * style.STREET_STYLES[kind].min_width for kind in streets}
        border = thin_unit * style.CASING_WIDTH
        casings = [strokes.within(bounds, widths[kind], border, round_casing) for kind, strokes in streets.items()]
        picture.fill(np.concatenate([np.zeros((0, 4, 2)), *casings]), style.CASING_COLOUR)
        for kind, strokes in streets.items():
            picture.fill(strokes.within(bounds, widths[kind]), style.STREET_STYLES[kind].colour)

    picture.fill(shapes.reach * np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]]), style.LAND_COLOUR)
    for colour, triangles in shapes.areas.items():
        if colour == style.WATER_COLOUR and shapes.shading:  # Water is level, whatever its bed does.
            picture.shade(shapes.shading, shapes.reach)
        picture.fill(triangles.within(bounds), colour)
    buildings = shapes.buildings.within(bounds + style.SHADOW_LENGTH * np.array([[-1], [1]]))
    if sheet.scale < SHADOW_SCALE:
        picture.fill(buildings + style.SHADOW_LENGTH * np.array((0.7, -0.7), np.float32), style.SHADOW_COLOUR)
    picture.fill(buildings, style.BUILDING_COLOUR)
    picture.fill(
        shapes.tunnels.within(bounds, thin_unit * style.TUNNEL_WIDTH), style.TUNNEL_COLOUR, style.TUNNEL_OPACITY
    )
    picture.fill(shapes.railways.within(bounds, thin_unit * style.RAILWAY_WIDTH), style.RAILWAY_COLOUR)
    paint_streets(shapes.streets, round_casing=True)
    # A bridge's casing ends square, or it would cut across the street that leads on to it.
    paint_streets(shapes.bridges, round_casing=False)
    for line in lines:
        strokes = Strokes([line.points], [0.0])
        width = unit * style.MARKED_LINE_WIDTH
        picture.fill(strokes.within(bounds, width, unit * style.CASING_WIDTH), style.CASING_COLOUR)
        picture.fill(strokes.within(bounds, width), line.colour)
    return picture.pixels
