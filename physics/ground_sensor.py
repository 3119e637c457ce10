"""Gives each tyre the surface of the triangle that it stands on.

A wheel's own ray does not say which triangle it met, and asking it even for the body crashes. So a short second ray
is cast through the wheel's point of contact.
"""

from collections.abc import Sequence

import numpy as np

from .settings import StaticMesh
from .tyres import ASPHALT, SURFACES
from .vehicle import Vehicle
from .world import SURFACED, mesh_name

REACH = 0.05  # m that the ray starts above the point of contact, and ends below it


class GroundSensor:
    """It holds nothing that changes, so one serves every car. Raises ValueError."""

    def __init__(self, meshes: Sequence[StaticMesh]) -> None:
        # Bytes are several times quicker to index than an array.
        self._surfaces = {
            mesh_name(index): _checked_surfaces(mesh) for index, mesh in enumerate(meshes) if mesh.surfaces is not None
        }

    def update(self, car: Vehicle) -> None:
        """Just after its wheels have been read. A wheel in the air keeps its surface. Needs BULLET_LOCK."""
        cast, reach = car.chassis.world.ray_test_closest, car.up * REACH
        for tyre, load, point in zip(car.tyres, car.wheel_loads, car.chassis.contact_points(), strict=True):
            if not load:
                continue
            hit = cast(point + reach, point - reach, SURFACED)
            surface = ASPHALT
            if hit.has_hit():
                surface = SURFACES[self._surfaces[hit.get_node().name][hit.get_triangle_index()]]
            if surface is not tyre.surface:
                tyre.set_surface(surface)


def _checked_surfaces(mesh: StaticMesh) -> bytes:
    surfaces = np.asarray(mesh.surfaces)
    if surfaces.shape != (len(mesh.triangles),) or ((surfaces < 0) | (surfaces >= len(SURFACES))).any():
        raise ValueError("a mesh's surfaces must be an index into SURFACES for each triangle")
    return surfaces.astype(np.uint8).tobytes()
