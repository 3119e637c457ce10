"""Shows a player their delivery in the world: a ring to stop in, a beam over the roofs, and arrows along the way."""

from math import dist, inf, sin, tau

import numpy as np
from panda3d.core import BitMask32, NodePath

from game.race.deliveries import DROP_RADIUS
from game.view.rendering.geometry import coloured, make_node, surface_vertices
from game.view.rendering.layers import EVERY_CAMERA, Layer, add_layer
from game.view.scene_view import SceneView
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, box, graded_sheet, merge, rgb, sheet
from models.towns.addresses import Address, way_to
from models.towns.site import Site
from physics.snapshot import CarState

COLOUR = "#4cc9ff"
RING_PROFILE = ((-2.0, 0.6), (0.3, 0.6), (2.2, 0.0))  # m above the address, and the opacity there
BEAM_PROFILE = ((5.0, 0.0), (9.0, 0.7), (70.0, 0.6), (170.0, 0.0))
BEAM_RADIUS = 0.7  # m
BEAM_WIDENING = 70.0  # m from the car, beyond which the beam keeps its width on screen
PARCEL_HEIGHT = 3.2  # m
PARCEL_BOB = 0.25  # m
PARCEL_SPIN = 70.0  # degrees a second
ARROW_STEP = 2  # points of the way, from one arrow to the next
ARROW_SHAPE = np.array([[-0.75 + 0.9j, 0.0, -0.75 - 0.9j], [-0.05 + 0.9j, 0.7, -0.05 - 0.9j]])  # m ahead, and left
ARROW_OPACITY = 0.75
OFF_THE_WAY = 18.0  # m, at which another way is found
CHECK_SECONDS = 0.7  # between looks at whether the car has left the way
MAX_GUIDED_DISTANCE = 900.0  # m; the search for a longer way would hold up a frame

PARCEL = merge(
    [
        box((1.3, 1.3, 1.1), (0.0, 0.0, 0.0), rgb("#c8955a")),
        box((1.34, 0.3, 1.14), (0.0, 0.0, -0.02), rgb(COLOUR, Material.LAMP)),
        box((0.3, 1.34, 1.14), (0.0, 0.0, -0.02), rgb(COLOUR, Material.LAMP)),
    ]
)


class DeliveryGuide:
    def __init__(self, scene: SceneView, site: Site, mask: BitMask32) -> None:
        """Only the camera with that `mask` sees it."""
        self._site = site
        self._film = add_layer(scene.root, Layer.GHOST, "film")
        self._parcel = scene.bodies.attach_new_node(make_node(surface_vertices(PARCEL)))
        for path in (self._film, self._parcel):
            path.hide(EVERY_CAMERA & ~mask)
        self._ring = self._add(_tube(DROP_RADIUS, RING_PROFILE, sides=32).two_sided())
        self._beam = self._add(_tube(BEAM_RADIUS, BEAM_PROFILE, sides=8))
        self._arrows = self._film.attach_new_node("arrows")
        self._address: Address | None = None
        self._way = np.zeros((0, 3))
        self._checked_at = -inf  # s since the start
        scene.apply_shaders()

    def _add(self, mesh: Mesh) -> NodePath:
        return self._film.attach_new_node(make_node(coloured(*mesh)))

    def update(self, address: Address | None, car: CarState, time: float) -> None:
        for path in (self._film, self._parcel):
            if bool(address) == path.is_stashed():
                (path.unstash if address else path.stash)()
        if not address:
            return
        x, y, z = address.position
        distance = dist(address.position, car[:3])
        width = max(1.0, distance / BEAM_WIDENING)
        self._ring.set_pos(x, y, z)
        self._beam.set_pos(x, y, z)
        self._beam.set_scale(width, width, 1.0)
        self._parcel.set_pos_hpr(x, y, z + PARCEL_HEIGHT + PARCEL_BOB * sin(3.0 * time), PARCEL_SPIN * time, 0.0, 0.0)
        is_new = address != self._address
        if is_new or abs(time - self._checked_at) > CHECK_SECONDS:
            self._address, self._checked_at = address, time
            if is_new or np.linalg.norm(self._way - car[:3], axis=1).min(initial=inf) > OFF_THE_WAY:
                self._paint(way_to(self._site, car[:3], address) if distance < MAX_GUIDED_DISTANCE else self._way[:0])

    def _paint(self, way: Array) -> None:
        self._way = way
        self._arrows.remove_node()
        self._arrows = self._add(_arrows(way)) if len(way) > ARROW_STEP else self._film.attach_new_node("arrows")


def _tube(radius: float, profile: tuple[tuple[float, float], ...], sides: int) -> Mesh:
    angles = np.linspace(0.0, tau, sides + 1)
    grid = [[(radius * np.cos(angle), radius * np.sin(angle), z) for angle in angles] for z, _ in profile]
    return graded_sheet(grid, np.array([[rgb(COLOUR, opacity=opacity)] for _, opacity in profile]))


def _arrows(way: Array) -> Mesh:
    """Each lies on the slope of the street, and points a little further along the way."""
    places, steps = way[1:-1:ARROW_STEP], (way[2:] - way[1:-1])[::ARROW_STEP]
    runs = np.maximum(np.hypot(steps[:, 0], steps[:, 1]), 1e-6)
    flat = ((steps[:, 0] + 1j * steps[:, 1]) / runs)[:, None, None] * ARROW_SHAPE
    rises = (steps[:, 2] / runs)[:, None, None] * ARROW_SHAPE.real
    grid = (places[:, None, None] + np.stack([flat.real, flat.imag, rises], axis=-1)).reshape(-1, 3, 3)
    return sheet(grid, rgb(COLOUR, opacity=ARROW_OPACITY), (np.arange(len(grid) - 1) % 2 == 0)[:, None])
