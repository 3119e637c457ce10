"""All that showing one kind of car's damage needs, made while the track loads so that no crash has to wait for it."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np
from panda3d.core import GeomNode

from game.view.rendering.geometry import CREASE_ANGLE, make_node, surface_vertices
from models.cars.body import build_model
from models.cars.crush import CrushField
from models.cars.damage import Damage
from models.cars.dentable import DentableMesh
from models.cars.marks import cracks_from_inside
from models.cars.parts import loose_parts
from models.cars.shape import CarShape
from models.cars.spec import Car
from models.geometry.material import Material
from models.geometry.mesh import Array, Mesh, merge, rgb
from physics.chassis import wheel_layout

FINE_EDGE = 0.26  # m; the longest edge of a triangle that is to be dented, on a fine model
COARSE_EDGE = 0.33  # m, on the others
MEDIUM_EDGE = 0.7  # m, on the model for the middle distance
KEPT_MODELS = 40  # An online game may have every built-in car in every livery.


class Body(NamedTuple):
    """The vertices of each of a car's meshes that damage changes, with the origin at the centre of mass."""

    shell: Array
    cabin: Array
    lamps: Array
    medium: Array
    distant: Array


class DamageKit:
    def __init__(self, car: Car, fine: bool) -> None:
        shape, loose = CarShape(car), loose_parts(car)
        model = build_model(shape, fine)
        edge = FINE_EDGE if fine else COARSE_EDGE

        def prepare(mesh: Mesh, max_edge: float, marked: bool = False) -> DentableMesh:
            return DentableMesh(shape, loose, mesh, mesh.smooth_normals(CREASE_ANGLE), max_edge, marked)

        shell, cabin = prepare(model.shell, edge, marked=True), prepare(model.cabin, edge, marked=True)
        others = prepare(model.tail_lamps, edge), prepare(model.medium, MEDIUM_EDGE), prepare(model.distant, inf)
        self._meshes = shell, cabin, *others
        self._origin = (0.0, car.settings.body_centre, -car.settings.centre_height)
        self.pieces = {
            part: surface_vertices(merge([shell.piece(part), cabin.piece(part)]).moved(*np.negative(each.centre)))
            for part, each in loose.items()
        }
        """The unpainted vertices of each part that comes off, about the middle of its box."""
        self.windscreen_cracks = surface_vertices(cracks_from_inside(shape))
        """As the driver sees them, in the frame of a `CarShape`."""
        hubs = [
            (np.copysign(shape.wheel_x, x), y - car.settings.body_centre, car.settings.wheel_radius)
            for x, y, _ in wheel_layout(car.settings)
        ]
        self._hubs = CrushField(shape, np.array(hubs))

    def dent(self, whole: Body, damage: Damage, paint: str) -> Iterator[GeomNode | None]:
        """A node for each of Body's meshes in turn, from their painted vertices. Each None is a chance to rest."""
        colour = rgb(paint, Material.PAINT)
        for mesh, vertices in zip(self._meshes, whole, strict=True):
            untouched, patches = mesh.dented(damage, colour)
            yield None
            rows = []  # of plain bytes, which numpy moves several times faster than records
            for patch, normals in patches:
                new = surface_vertices(patch.moved(*self._origin), normals)
                if vertices is whole.lamps:
                    new = new[new["made_of"][:, 0, 0] == Material.LAMP]  # A broken one must not glow with the brakes.
                rows.append(new.view(np.uint8))
                yield None
            yield make_node(np.concatenate([*rows, vertices.view(np.uint8)[untouched]]).view(vertices.dtype))

    def wheel_shifts(self, damage: Damage) -> list[list[float]]:
        """m along X and Y that each wheel has been pushed."""
        return list(self._hubs.wheel_offsets(damage)[:, :2].tolist())


@lru_cache(maxsize=KEPT_MODELS)
def damage_kit(car: Car, fine: bool) -> DamageKit:
    return DamageKit(car, fine)
