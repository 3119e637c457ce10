"""One of a car's meshes, made ready to show any damage quickly. All is in the frame of a `CarShape`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from models.geometry.cutting import subdivided
from models.geometry.material import Material
from models.geometry.mesh import EMPTY, MATERIAL, Array, Mesh, merge, rgb, shade

from .crush import CrushField
from .damage import HEADLAMPS, TAIL_LAMPS, Damage, Part
from .marks import Marks, lay_marks
from .parts import LoosePart
from .shape import PAINT, CarShape

NO_PART = -1
PATCH_TRIANGLES = 1500  # dented in one go, which is a small part of a frame's work
TEAR_REACH = 0.15  # m by which a tear may stray, to follow an edge
UNDER_THE_SKIN = rgb("#62666f")
LAMP_SOCKET = rgb("#17181d")
FROSTED_GLASS = rgb("#55677c", Material.GLASS)
DEAD_LAMP_TONE = 0.42  # of its colour, for what is left of its lens
LENS_LEFT = 0.3  # share of a broken lamp's triangles
MAX_FROSTING = 0.55  # share of a cracked pane's colour
FULL_FACETS = 0.05  # m of crush from which a panel has lost its smooth shading
MAX_CREASE_SHADE = 0.45  # share of its brightness that a facet loses, if it has been turned far
FULL_CREASE_TURN = 0.55  # by which a facet's normal has moved, for that
LAMP_REACH = 0.5  # m from the nose or the tail, beyond which a lamp is not one that breaks
SIDE_WINDOW_FACING = 0.7  # X of a pane's normal


class Patch(NamedTuple):
    mesh: Mesh
    normals: Array  # (n, 3, 3), for its corners


class Dented(NamedTuple):
    untouched: Array  # for each triangle of the original mesh, whether it is still drawn as it was
    patches: Iterator[Patch]  # in place of the others; each is made only as it is asked for


class DentableMesh:
    def __init__(
        self, car: CarShape, loose: dict[Part, LoosePart], mesh: Mesh, normals: Array, max_edge: float, marked: bool
    ) -> None:
        """It is cut into triangles no longer than `max_edge`, in m. Only a `marked` one shows scratches and cracks."""
        corners, self._parents = subdivided(np.concatenate([mesh.triangles, normals], axis=2), max_edge)
        self._count = len(mesh.triangles)
        self._mesh = Mesh(np.ascontiguousarray(corners[..., :3], np.float32), mesh.colours[self._parents])
        self._normals = np.ascontiguousarray(corners[..., 3:], np.float32)
        self._flat_normals = self._mesh.normals()
        _, first, self._corners = np.unique(_keys(self._mesh.triangles), return_index=True, return_inverse=True)
        self._corners = self._corners.reshape(-1, 3)
        self._points = self._mesh.triangles.reshape(-1, 3)[first]
        self._field = CrushField(car, self._points)
        self._chance = np.random.default_rng(0).random(len(corners), np.float32)
        self._is_paint = (self._mesh.colours[:, 0] == PAINT).all(axis=1)
        self._parts = _lamps_and_windows(car, self._mesh)
        self._is_fitting = np.zeros(len(corners), bool)
        # The two halves of a quad have the same middle, so skin tears along the quads' edges and not in a saw's teeth.
        middles = 0.5 * (mesh.triangles.min(axis=1) + mesh.triangles.max(axis=1))[self._parents]
        centres = self._mesh.centres()
        centres += (middles - centres).clip(-TEAR_REACH, TEAR_REACH)
        for part, (fitting, skin, _, _) in loose.items():
            if skin is not None:
                inside = ((centres > skin[0]) & (centres < skin[1])).all(axis=1)
                self._parts[inside & (self._mesh.colours[:, 0, MATERIAL] == Material.PAINT)] = part
            bolted = np.isin(_keys(mesh.centres()), _keys(fitting.centres()))[self._parents]
            self._parts[bolted] = part
            self._is_fitting |= bolted
        self._marks: Marks | None = lay_marks(car, self._mesh, self._parts) if marked else None

    def dented(self, damage: Damage, paint: Array) -> Dented:
        offsets, crush = self._field.crushed(damage)
        # NO_PART picks the last of these.
        broken = np.array([*(damage.is_broken(part) for part in Part), False])[self._parts]
        moved = np.abs(offsets) @ np.ones(3, np.float32) > 0.0
        first, second, third = moved[self._corners.T]
        untouched = np.ones(self._count, bool)
        untouched[self._parents[broken | first | second | third]] = False
        redrawn = np.flatnonzero(~untouched[self._parents] & ~(broken & self._is_fitting))

        def patches() -> Iterator[Patch]:
            points = self._points + offsets
            if self._marks:
                yield self._shown_marks(self._marks, damage, points, broken)
            for start in range(0, len(redrawn), PATCH_TRIANGLES):
                yield self._patch(redrawn[start : start + PATCH_TRIANGLES], points, crush, broken, paint)

        return Dented(untouched, patches())

    def _patch(self, chosen: Array, points: Array, crush: Array, broken: Array, paint: Array) -> Patch:
        """Crumpled metal shows its facets, and those that have been turned furthest are darkest."""
        corners = self._corners[chosen]
        triangles = points.take(corners, axis=0)
        flat = Mesh(triangles, EMPTY.colours).normals()
        facet_crush = crush[corners] @ np.full(3, 1 / 3, np.float32)
        smooth = self._normals[chosen]
        normals = smooth + (flat[:, None] - smooth) * np.minimum(facet_crush / FULL_FACETS, 1.0)[:, None, None]
        turn = np.linalg.norm(flat - self._flat_normals[chosen], axis=1)
        colours = self._colours(chosen, broken[chosen], paint)
        colours[:, :3] *= (1.0 - MAX_CREASE_SHADE * np.minimum(turn / FULL_CREASE_TURN, 1.0))[:, None]
        return Patch(Mesh(triangles, colours[:, None].repeat(3, axis=1)), normals)

    def piece(self, part: Part) -> Mesh:
        """All of this mesh that comes off with that part, bent. Its skin gets an inside."""
        chosen = self._parts == part
        bent = Mesh((self._points + self._field.torn_off())[self._corners[chosen]], self._mesh.colours[chosen])
        skin = bent.only(~self._is_fitting[chosen])
        inside = Mesh(skin.triangles, np.broadcast_to(UNDER_THE_SKIN, skin.colours.shape)).flipped()
        return merge([bent, inside])

    def _colours(self, chosen: Array, broken: Array, paint: Array) -> Array:
        """One for each of the chosen triangles."""
        colours = self._mesh.colours[chosen, 0]
        colours[self._is_paint[chosen]] = paint
        whole, chance = colours[broken], self._chance[chosen[broken], None]
        material = whole[:, MATERIAL:]
        dead = shade(whole, DEAD_LAMP_TONE)
        dead[:, MATERIAL] = Material.MATTE
        lamp = np.where(chance < LENS_LEFT, dead, LAMP_SOCKET)
        glass = whole + (FROSTED_GLASS - whole) * (MAX_FROSTING * chance)
        bare = shade(UNDER_THE_SKIN, 0.7 + 0.5 * chance[:, 0])
        colours[broken] = np.where(material == Material.LAMP, lamp, np.where(material == Material.GLASS, glass, bare))
        return np.asarray(colours)

    def _shown_marks(self, marks: Marks, damage: Damage, points: Array, broken: Array) -> Patch:
        hosts = marks.decal.hosts
        torn_off = broken[hosts] & (self._mesh.colours[hosts, 0, MATERIAL] != Material.GLASS)
        shown = np.flatnonzero(marks.shown(damage) & ~torn_off)
        decal = marks.decal.only(shown)
        triangles = decal.on(points.take(self._corners[decal.hosts], axis=0))
        return Patch(Mesh(triangles, marks.colours[shown, None].repeat(3, axis=1)), self._normals[decal.hosts])


def _keys(points: Array) -> Array:
    """Points within about half a millimetre of each other have the same one."""
    return np.asarray(np.round(points.reshape(-1, 3) * 2000.0).astype(np.int64) @ (1 << 40, 1 << 20, 1))


def _lamps_and_windows(car: CarShape, mesh: Mesh) -> Array:
    """The Part of each triangle that is in one, and otherwise NO_PART."""
    x, y, _ = mesh.centres().T
    material = mesh.colours[:, 0, MATERIAL]
    parts = np.full(len(x), NO_PART)
    for (left, right), direction in ((HEADLAMPS, 1.0), (TAIL_LAMPS, -1.0)):
        lamps = (material == Material.LAMP) & (direction * y > car.end - LAMP_REACH)
        parts[lamps] = np.where(x[lamps] < 0.0, left, right)
    if not car.style.caged:
        glass = material == Material.GLASS
        at_the_side = np.abs(mesh.normals()[:, 0]) > SIDE_WINDOW_FACING
        sides = np.where(x < 0.0, Part.LEFT_WINDOW, Part.RIGHT_WINDOW)
        screens = np.where(y > car.cabin_y[1:3].mean(), Part.WINDSCREEN, Part.REAR_WINDOW)
        parts[glass] = np.where(at_the_side, sides, screens)[glass]
    return parts
