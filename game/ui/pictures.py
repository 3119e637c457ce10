"""Small pictures of tracks and cars, made from their own meshes, so that a player's files get one too."""

from functools import lru_cache

import numpy as np

from models.cars.body import build_model, painted
from models.cars.shape import CarShape
from models.cars.spec import Car
from models.catalogue import build_track
from models.formats.files import Source
from models.geometry import curves
from models.geometry.mesh import Array, Mesh, merge, mix, rgb, sheet
from models.geometry.raster import rasterise, seen_from
from models.scenery.kit.nature import far_pine
from models.tracks.road import Road
from models.tracks.track import Track

SIZE = (224, 126)  # pixels
LIGHT = np.array([0.45, 0.3, 0.84])
ROAD_PIXELS, TREE_PIXELS, TREES = 8.0, 13.0, 60


def _lit(mesh: Mesh, normals: Array) -> Array:
    return np.asarray(mesh.colours[..., :3] * (0.62 + 0.5 * np.maximum(normals @ LIGHT, 0.0))[..., None])


def _fitted(seen: Array, subject: Array, fill: float) -> tuple[Array, float]:
    """`seen` in pixels, with `subject` in the middle of the picture; and the pixels to a metre."""
    low, high = subject.min(axis=0), subject.max(axis=0)
    scale = float(fill * (SIZE / (high - low + 1e-6)[:2]).min())
    return (seen - 0.5 * (low + high)) * scale + (0.5 * SIZE[0], 0.5 * SIZE[1], 0.0), scale


@lru_cache(maxsize=32)
def car_picture(car: Car, paint: str) -> Array:
    shape = CarShape(car)
    model, axle = build_model(shape, fine=False), 0.5 * car.settings.wheelbase
    wheels = model.wheel.copies(np.array([(shape.wheel_x, y, car.settings.wheel_radius) for y in (-axle, axle)]))
    mesh = painted(merge([model.shell, model.cabin, wheels.mirrored()]), paint)
    seen = seen_from(mesh.triangles, 2.15, 0.22)
    picture = rasterise(_fitted(seen, seen.reshape(-1, 3), 0.86)[0], _lit(mesh, mesh.smooth_normals(0.7)), SIZE)
    backdrop = mix(rgb("#8796b8"), rgb("#454f70"), np.linspace(0.0, 1.0, SIZE[1]))[:, None, :3]
    return mix(backdrop, picture[..., :3], picture[..., 3])


@lru_cache(maxsize=64)
def track_picture(source: Source) -> Array:
    """Raises FileError."""
    track = build_track(source)
    if track.route:
        subject = track.route.road.centre
        x, y = np.linalg.eigh(np.cov(subject[:, :2].T))[1][:, 1]
        heading = float(np.arctan2(y, x))  # its length across the picture
    else:
        subject, heading = np.array([(-120.0, -90.0, 0.0), (120.0, 110.0, 0.0)]), 0.0
    subject = seen_from(subject, heading, 0.62)
    scale = _fitted(subject, subject, 0.84)[1]
    land = _surroundings(track, scale)
    layers = [(land, _lit(land, land.normals()[:, None]), 0.0)]
    if track.route:
        surface = rgb(track.theme.asphalt) if track.route.road.surface.mean() < 1.0 else rgb("#8a6a4a")
        strips = (
            _strip(track.route.road, width / scale, colour)
            for width, colour in ((ROAD_PIXELS + 5, rgb("#ffffff")), (ROAD_PIXELS, surface))
        )
        layers += [
            (strip, strip.colours[..., :3], nearer) for strip, nearer in zip(strips, (1000.0, 1002.0), strict=True)
        ]
    triangles = [
        _fitted(seen_from(mesh.triangles, heading, 0.62), subject, 0.84)[0] - (0, 0, nearer)
        for mesh, _, nearer in layers
    ]
    picture = rasterise(np.concatenate(triangles), np.concatenate([colours for _, colours, _ in layers]), SIZE)
    distance = np.linspace(0.45, 0.0, SIZE[1])[:, None] ** 1.5 * 1.4
    return mix(rgb(track.theme.haze)[:3], picture[..., :3], picture[..., 3] * (1.0 - distance))


def _surroundings(track: Track, scale: float) -> Mesh:
    if not track.route:
        visuals = track.visuals(1.0, 1)
        floor = sheet([[(x, y, -0.1) for x in (-400, 400)] for y in (-400, 400)], rgb(track.theme.asphalt))
        return merge([*visuals.land, *visuals.landmarks, *visuals.markings, *[floor] * track.endless])
    road, theme, terrain, rng = track.route.road, track.theme, track.terrain, np.random.default_rng(0)
    xy = road.centre[rng.integers(0, len(road), TREES), :2] + rng.normal(0.0, 40.0 / scale, (TREES, 2))
    spots = np.column_stack([xy, terrain.height(xy)])
    spots = spots[spots[:, 2] > terrain.sea_level + 1.0]
    trees = [
        far_pine(rgb(code)).copies(spots[index :: len(theme.woods)], 0.5, TREE_PIXELS / 12.0 / scale)
        for index, code in enumerate(theme.woods)
    ]
    return merge([terrain.mesh(theme), *trees])


def _strip(road: Road, width: float, colour: Array) -> Mesh:
    edges = road.centre[:, None] + road.axes[:, 1, None] * np.array([[0.5 * width], [-0.5 * width]])
    return sheet(curves.closed(edges), colour, ~road.gap[:, None]).two_sided()
