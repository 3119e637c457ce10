"""The round signs that mark stunts, pads, checkpoints and tunnels, over the road and in its height profile."""

from collections.abc import Iterable, Sequence
from math import dist
from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath

from game.editor.model.features import Feature
from game.editor.model.pieces import BOOST_PAD, CHECKPOINT, CORKSCREW, GAP, JUMP, LOOP, TUNNEL, WALL_RIDE, Piece
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, INK, WHITE, Rgba
from models.geometry.mesh import Array
from models.tracks.outline import Outline

from .camera import OrbitCamera, ScreenPoint

STUNT_RADIUS = 14.0  # canvas units
MARK_RADIUS = 10.0  # canvas units
STALK_LENGTH = 20.0  # canvas units
GLYPH_STROKE = 2.2  # canvas units, on a stunt's badge
# A badge stands this high over the road, so that it does not hide its stunt.
HEIGHTS = {LOOP: 30.0, CORKSCREW: 21.0, GAP: 5.0, WALL_RIDE: 8.0, TUNNEL: 8.0}  # m
MAX_BADGES = 60
MAX_NAMED_BADGES = 12


def _curls(count: int, radius: float) -> Array:
    turn = np.linspace(0.0, 2.0 * np.pi * count, 20 * count)
    curl = np.column_stack(
        [np.linspace(-5.0, 5.0, len(turn)) * count**0.7 + radius * np.sin(turn), radius * np.cos(turn)]
    )
    return np.vstack([(-9.5, radius), curl, (9.5, radius)])


def _arc(x: float, y: float, radius: float, start: float, end: float) -> Array:
    turn = np.radians(np.linspace(start, end, 12))
    return np.column_stack([x + radius * np.cos(turn), y - radius * np.sin(turn)])


# Each is a few lines within about 10 canvas units of the origin, with y downwards.
GLYPHS: dict[Piece, Sequence[Array | Sequence[ScreenPoint]]] = {
    LOOP: [_arc(0, -1, 6.5, -90, 90), _arc(0, -1, 6.5, 90, 270), [(-10, 5.5), (10, 5.5)]],
    CORKSCREW: [_curls(2, 4.0)],
    GAP: [[(-11, 6), (-4, 2)], [(4, 2), (11, 6)], _arc(0, 1, 7, 35, 145)],
    JUMP: [[(-10, 6), (10, 6)], [(-9, 6), (0, 0)], [(0, -1), (0, 6)], _arc(9, 3, 10, 95, 135)],
    WALL_RIDE: [_arc(-6, -6, 12, -100, 10), [(-2, 0), (2, -5)]],
    BOOST_PAD: [[(x, y), (x + 6, 0)] for x in (-7, 1) for y in (-6, 6)],
    TUNNEL: [_arc(0, 1, 8, 0, 180), [(-8, 1), (-8, 7)], [(8, 1), (8, 7)]],
    CHECKPOINT: [[(-5, 9), (-5, -8)], [(-5, -8), (8, -3)], [(8, -3), (-5, 2)]],
}


class Badge(NamedTuple):
    feature: Feature
    spot: ScreenPoint
    foot: ScreenPoint  # the other end of its stalk


def radius_of(piece: Piece) -> float:
    return STUNT_RADIUS if piece.placing == "stunt" else MARK_RADIUS


def colour_of(piece: Piece) -> Rgba:
    if piece.placing == "stunt":
        return ACCENT
    return COOL if piece == BOOST_PAD else WHITE


def badges_over(features: Sequence[Feature], shape: Outline, camera: OrbitCamera) -> list[Badge]:
    if not features:
        return []
    samples = np.searchsorted(shape.along, [feature.middle for feature in features]).clip(None, len(shape.along) - 1)
    places = shape.centre[samples]
    feet = camera.project(places)
    tops = camera.project(places + np.outer([HEIGHTS.get(feature.piece, 0.0) for feature in features], (0, 0, 1)))
    badges = (
        Badge(feature, (x, y - STALK_LENGTH - radius_of(feature.piece)), tuple(foot))
        for feature, (x, y), foot in zip(features, tops.tolist(), feet.tolist(), strict=True)
        if 0.0 < x < camera.screen[0] and 0.0 < y < camera.screen[1]
    )
    return uncrowded(badges)


def uncrowded(badges: Iterable[Badge]) -> list[Badge]:
    """Leaves out those that would be mostly hidden by another. Stunts are kept first."""
    kept: list[Badge] = []
    for badge in sorted(badges, key=lambda badge: badge.feature.piece.placing != "stunt"):
        if all(dist(badge.spot, other.spot) > MARK_RADIUS for other in kept):
            kept.append(badge)
        if len(kept) == MAX_BADGES:
            break
    return kept


def badge_at(badges: Sequence[Badge], spot: ScreenPoint) -> Feature | None:
    near = (badge.feature for badge in badges if dist(badge.spot, spot) < radius_of(badge.feature.piece) + 2.0)
    return next(near, None)


class BadgePainter:
    """Each kind of badge is drawn once and then copied, since all are redrawn whenever the view moves."""

    def __init__(self) -> None:
        self._drawn: dict[tuple[Piece, bool, bool, float], NodePath] = {}

    def draw(self, pen: Pen, badges: Sequence[Badge], selected: Feature | None, zoom: float = 1.0) -> None:
        named = zoom == 1.0 and sum(badge.feature.piece.placing == "stunt" for badge in badges) <= MAX_NAMED_BADGES
        for feature, spot, foot in reversed(badges):
            if spot != foot:
                pen.stroke(np.array([foot, spot]), 2.0, np.array(colour_of(feature.piece)))
            key = feature.piece, feature == selected, named and feature.piece.placing == "stunt", pen.scale
            if key not in self._drawn:
                self._drawn[key] = _drawn_once(pen, *key[:3])
            self._drawn[key].instance_to(pen.group(spot[0], spot[1], zoom).path)


def _drawn_once(parent: Pen, piece: Piece, selected: bool, named: bool) -> NodePath:
    pen = parent.group()
    radius = radius_of(piece)
    if selected:
        pen.disc(0, 0, radius + 5.0, WHITE)
    pen.disc(0, 0, radius + 2.0, INK)
    pen.disc(0, 0, radius, colour_of(piece))
    size = radius / STUNT_RADIUS
    for line in GLYPHS[piece]:
        pen.line(np.multiply(line, size), GLYPH_STROKE * size**0.5, INK)
    if named:
        pen.text(piece.label, 0, -radius - 9, 13, WHITE, "centre", "Black", shadow=True)
    pen.path.detach_node()
    return pen.path
