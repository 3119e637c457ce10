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
from models.scenery.themes import Theme
from models.towns.file import is_town, parse_town, town_of
from models.tracks.road import Road
from models.tracks.track import Track
from physics.tyres import GRAVEL, SNOW, SURFACES

from .towns.pictures import town_picture

SIZE = (224, 126)  # pixels
TOWN_LINE_SCALE = 0.8  # pixels to the canvas unit of a line's width
LIGHT_DIRECTION = np.array([0.45, 0.3, 0.84])
CAR_VIEW_HEADING = 2.15  # rad
CAR_VIEW_PITCH = 0.22  # rad, downwards
CAR_FILL = 0.86  # of the picture
TRACK_VIEW_PITCH = 0.62  # rad, downwards
TRACK_FILL = 0.84  # of the picture
# The road and the trees are drawn at a fixed size in the picture, since at their true size they would not show.
ROAD_PIXELS = 8.0
TREE_PIXELS = 13.0
TREE_COUNT = 60
GRAVEL_COLOUR = "#8a6a4a"
SNOW_COLOUR = "#8fb4e0"
PINE_HEIGHT = 12.0  # m, of the `far_pine` mesh
# The road and its white border are moved towards the viewer, so that no hill or tree hides them.
BORDER_DEPTH_BIAS = 1000.0
ROAD_DEPTH_BIAS = 1002.0


def lit_colours(mesh: Mesh, normals: Array) -> Array:
    return np.asarray(mesh.colours[..., :3] * (0.62 + 0.5 * np.maximum(normals @ LIGHT_DIRECTION, 0.0))[..., None])


def _fit_to_picture(projected: Array, subject: Array, fill: float, size: tuple[int, int] = SIZE) -> tuple[Array, float]:
    """Convert `projected` to pixels, with `subject` centred in the picture. Also returns the pixels per metre."""
    low, high = subject.min(axis=0), subject.max(axis=0)
    scale = float(fill * (size / (high - low + 1e-6)[:2]).min())
    return (projected - 0.5 * (low + high)) * scale + (0.5 * size[0], 0.5 * size[1], 0.0), scale


def mesh_picture(mesh: Mesh, subject: Array, view: tuple[float, float], fill: float, size: tuple[int, int]) -> Array:
    """Rows of RGBA, framed on the points `subject`. `view` is a heading and a downward pitch, in radians."""
    triangles, _ = _fit_to_picture(seen_from(mesh.triangles, *view), seen_from(subject, *view), fill, size)
    return rasterise(triangles, lit_colours(mesh, mesh.normals()[:, None]), size)


def car_mesh(car: Car, paint: str) -> Mesh:
    shape = CarShape(car)
    model = build_model(shape, fine=False)
    axle_y = 0.5 * car.settings.wheelbase
    wheels = model.wheel.copies(np.array([(shape.wheel_x, y, car.settings.wheel_radius) for y in (-axle_y, axle_y)]))
    return painted(merge([model.shell, model.cabin, wheels.mirrored()]), paint)


@lru_cache(maxsize=32)
def car_picture(car: Car, paint: str) -> Array:
    mesh = car_mesh(car, paint)
    projected = seen_from(mesh.triangles, CAR_VIEW_HEADING, CAR_VIEW_PITCH)
    triangles, _ = _fit_to_picture(projected, projected.reshape(-1, 3), CAR_FILL)
    picture = rasterise(triangles, lit_colours(mesh, mesh.smooth_normals(0.7)), SIZE)
    backdrop = mix(rgb("#8796b8"), rgb("#454f70"), np.linspace(0.0, 1.0, SIZE[1]))[:, None, :3]
    return mix(backdrop, picture[..., :3], picture[..., 3])


@lru_cache(maxsize=64)
def track_picture(source: Source) -> Array:
    """Raises FileError."""
    if is_town(source):
        file = parse_town(source)
        return town_picture(town_of(file), SIZE, TOWN_LINE_SCALE, file.route) / 255.0
    track = build_track(source)
    if track.route:
        subject = track.route.road.centre
        # The view is turned so that the road's longest axis runs across the picture.
        x, y = np.linalg.eigh(np.cov(subject[:, :2].T))[1][:, 1]
        heading = float(np.arctan2(y, x))
    else:
        subject = np.array([(-120.0, -90.0, 0.0), (120.0, 110.0, 0.0)])
        heading = 0.0
    subject = seen_from(subject, heading, TRACK_VIEW_PITCH)
    _, scale = _fit_to_picture(subject, subject, TRACK_FILL)
    land = _surroundings(track, scale)
    layers = [(land, lit_colours(land, land.normals()[:, None]), 0.0)]
    if track.route:
        border = _road_strip(track.route.road, (ROAD_PIXELS + 5) / scale, rgb("#ffffff"))
        road = _road_strip(track.route.road, ROAD_PIXELS / scale, _surface_colours(track.route.road, track.theme))
        layers.append((border, border.colours[..., :3], BORDER_DEPTH_BIAS))
        layers.append((road, road.colours[..., :3], ROAD_DEPTH_BIAS))
    triangles = [
        _fit_to_picture(seen_from(mesh.triangles, heading, TRACK_VIEW_PITCH), subject, TRACK_FILL)[0]
        - (0, 0, depth_bias)
        for mesh, _, depth_bias in layers
    ]
    picture = rasterise(np.concatenate(triangles), np.concatenate([colours for _, colours, _ in layers]), SIZE)
    haze = np.linspace(0.45, 0.0, SIZE[1])[:, None] ** 1.5 * 1.4
    return mix(rgb(track.theme.haze)[:3], picture[..., :3], picture[..., 3] * (1.0 - haze))


def _surroundings(track: Track, scale: float) -> Mesh:
    if not track.route:
        visuals = track.visuals(1.0, 1)
        meshes = [*visuals.land, *visuals.landmarks, *visuals.markings]
        if track.endless:
            meshes.append(sheet([[(x, y, -0.1) for x in (-400, 400)] for y in (-400, 400)], rgb(track.theme.asphalt)))
        return merge(meshes)
    road = track.route.road
    theme = track.theme
    terrain = track.terrain
    rng = np.random.default_rng(0)
    xy = road.centre[rng.integers(0, len(road), TREE_COUNT), :2] + rng.normal(0.0, 40.0 / scale, (TREE_COUNT, 2))
    spots = np.column_stack([xy, terrain.height(xy)])
    spots = spots[spots[:, 2] > terrain.sea_level + 1.0]
    trees = [
        far_pine(rgb(code)).copies(spots[index :: len(theme.woods)], 0.5, TREE_PIXELS / PINE_HEIGHT / scale)
        for index, code in enumerate(theme.woods)
    ]
    return merge([terrain.mesh(theme), *trees])


def _surface_colours(road: Road, theme: Theme) -> Array:
    """One for each sample, as a column."""
    colours = {GRAVEL: GRAVEL_COLOUR, SNOW: SNOW_COLOUR}
    return np.array([rgb(colours.get(surface, theme.asphalt)) for surface in SURFACES])[road.surface, None]


def _road_strip(road: Road, width: float, colour: Array) -> Mesh:
    edges = road.centre[:, None] + road.axes[:, 1, None] * np.array([[0.5 * width], [-0.5 * width]])
    return sheet(curves.closed(edges), colour, ~road.gap[:, None]).two_sided()
