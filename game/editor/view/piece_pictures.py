"""The palette's pictures, each made from the meshes that the game itself builds for that piece."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from game.editor.model.pieces import (
    BOOST_PAD,
    CHECKPOINT,
    CORKSCREW,
    GAP,
    JUMP,
    LOOP,
    PILLARS,
    TUNNEL,
    WALL_RIDE,
    Piece,
)
from game.ui.pictures import car_mesh, mesh_picture
from models.arenas.figures import prop_mesh
from models.cars.spec import CARS, load_car
from models.geometry.mesh import Array, Mesh, merge, mix, rgb
from models.scenery.kit import KINDS
from models.scenery.themes import THEMES
from models.scenery.visuals import TrackVisuals
from models.tracks.furniture import add_furniture
from models.tracks.landmarks import landmark_colours
from models.tracks.road_builder import build_road
from models.tracks.road_mesh import barriers, embankments, surface, tunnels
from models.tracks.roadside import SIZE_AND_MASS, roadside_props
from models.tracks.schema import ControlPoint, ThemeName, TrackFile
from models.tracks.track import Route

from .world import LEVEL_TERRAIN

THEME: ThemeName = "parkland"
SKY = rgb("#6fa8e0")[:3], rgb("#cfe3f2")[:3]  # at the top of a picture, and at its bottom
GRASS = rgb("#8fbf5a")[:3], rgb("#5f9a45")[:3]
SCENERY_VIEW = (1.0, 0.25)  # rad of heading and of downward pitch
PROP_VIEW = (0.5, 0.3)  # rad of heading and of downward pitch
SCENERY_FILL = 0.8  # of the picture
MARKING_LIFT = 0.08  # m, so that paint is not lost in the road that it lies on
SAMPLE_ROAD_LENGTH = 480.0  # m
DECK_HEIGHT = 9.0  # m
EDGE_FRAME = -4.0  # m across the road; an edge's picture is framed on what lies to the left of this
# A car in the air shows what a ramp is for. It is drawn larger than life, at these places.
FLYING_CARS = {GAP: (0.0, 0.0, 8.0), JUMP: (0.0, 7.0, 5.5)}
FLYING_CAR_SCALE = 2.6
FLYING_CAR_PITCH = 0.15  # rad
FLYING_CAR_PAINT = "#ffb627"


class View(NamedTuple):
    """How a piece of road is shown. The road runs along +Y, and the piece is at the origin."""

    heading: float  # rad
    pitch: float  # rad, downwards
    start: float  # m along the road, of the part that is framed
    end: float
    fill: float = 0.94


SURFACE_VIEW = View(0.5, 0.5, -8.0, 8.0, 1.15)
EDGE_VIEW = View(0.8, 0.3, -4.5, 4.5, 0.85)
VIEWS = {
    LOOP: View(1.1, 0.2, -24.0, 24.0),
    CORKSCREW: View(1.15, 0.5, -48.0, 48.0),
    GAP: View(1.3, 0.25, -22.0, 22.0, 1.0),
    JUMP: View(1.35, 0.15, -12.0, 14.0, 1.0),
    WALL_RIDE: View(0.25, 0.35, -24.0, 20.0, 1.05),
    BOOST_PAD: View(0.3, 0.75, -2.0, 14.0, 1.1),
    TUNNEL: View(0.45, 0.2, -6.0, 16.0),
    PILLARS: View(1.0, 0.2, -16.0, 16.0, 1.0),
    CHECKPOINT: View(0.4, 0.2, -5.0, 5.0),
}


@lru_cache(maxsize=256)
def piece_picture(piece: Piece, size: tuple[int, int]) -> Array:
    """Rows of RGB."""
    if piece.goes_on_the_road:
        view = VIEWS.get(piece, SURFACE_VIEW if piece.key == "surface" else EDGE_VIEW)
        mesh = _sample_road(piece)
        corners = mesh.triangles.reshape(-1, 3)
        subject = corners[(view.start < corners[:, 1]) & (corners[:, 1] < view.end)]
        if piece.key == "edges":
            subject = subject[subject[:, 0] < EDGE_FRAME]
        nearby = mesh.only(np.abs(mesh.centres()[:, 1]) < 4.0 * (view.end - view.start))
        picture = mesh_picture(nearby, subject, (view.heading, view.pitch), view.fill, size)
    else:
        mesh = scenery_mesh(piece, THEME)
        angles = PROP_VIEW if piece.placing == "props" else SCENERY_VIEW
        picture = mesh_picture(mesh, mesh.triangles.reshape(-1, 3), angles, SCENERY_FILL, size)
    is_on_the_ground = piece.placing in ("mark", "paint") and piece != PILLARS
    backdrop = mix(*(GRASS if is_on_the_ground else SKY), np.linspace(0.0, 1.0, size[1]))[:, None]
    return mix(backdrop, picture[..., :3], picture[..., 3])


@cache
def scenery_mesh(piece: Piece, theme: ThemeName) -> Mesh:
    """A prop or a landmark at its true size, standing at the origin."""
    if piece.placing == "landmarks":
        return KINDS[piece.value].build(rgb(landmark_colours(piece.value, THEMES[theme])[0]))
    size = SIZE_AND_MASS[piece.value][0]
    mesh = prop_mesh(piece.value).scaled(size, size, size)
    return mesh.moved(z=-float(mesh.triangles[..., 2].min()))


@cache
def _sample_road(piece: Piece) -> Mesh:
    theme = THEMES[THEME]
    road = build_road(_sample_file(piece))
    slopes, supports = embankments(road, LEVEL_TERRAIN, theme)
    ribbons = [surface(road, theme), *barriers(road, theme)[0], *(slopes if road.raised.any() or piece == JUMP else ())]
    vaults, portals = tunnels(road, theme)
    furniture = TrackVisuals()
    add_furniture(furniture, Route(road, theme.verge_surface), theme, piece.name, 1)
    meshes = [ribbon.mesh(road.rows).two_sided() for ribbon in (*ribbons, *vaults)]
    meshes += [portals, supports, *(mesh.moved(z=MARKING_LIFT) for mesh in furniture.markings)]
    if piece == CHECKPOINT:
        meshes += furniture.landmarks
    if piece in FLYING_CARS:
        car = car_mesh(load_car(CARS[0]), FLYING_CAR_PAINT).scaled(*[FLYING_CAR_SCALE] * 3)
        meshes.append(car.turned(FLYING_CAR_PITCH, "x").moved(*FLYING_CARS[piece]))
    if piece.key == "edges":
        meshes += [near.mesh for near in furniture.near]
        for prop in roadside_props(road):
            meshes.append(prop_mesh(prop.shape).scaled(*[prop.size] * 3).turned(prop.heading).moved(*prop.position))
    return merge(meshes)


def _sample_file(piece: Piece) -> TrackFile:
    half = 0.5 * SAMPLE_ROAD_LENGTH
    setting: dict[str, Any] = {piece.key: piece.value}
    first, middle, last = ControlPoint(0.0, -half), ControlPoint(0.0, 0.0, **setting), ControlPoint(0.0, half)
    points: tuple[ControlPoint, ...] = (first, middle, last)
    if piece == WALL_RIDE:
        corners = [ControlPoint(x, 0.0, radius=30.0, bank=80.0) for x in (31.0, -31.0)]
        points = (ControlPoint(31.0, -half), *corners, ControlPoint(-31.0, -half))
    elif piece == JUMP:
        points = (first, ControlPoint(0.0, 0.0, jump=2.5), last)
    elif piece == PILLARS:
        points = tuple(ControlPoint(0.0, y, DECK_HEIGHT, **setting) for y in (-half, half))
    elif piece.placing == "paint" and piece != TUNNEL:
        points = (ControlPoint(0.0, -half, **setting), middle, last)
    return TrackFile(name=piece.name, theme=THEME, width=9.0, verge=2.0, closed=False, points=points)
