"""Open places with no laps: the playground and the skidpad."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import pi

import numpy as np

from models.formats.files import Source, Table, parse_toml
from models.geometry.material import Material
from models.geometry.mesh import EMPTY, Array, Mesh, lathe, merge, rgb, shade, sheet
from models.scenery.scattering import add_scenery, dressed, plant
from models.scenery.terrain import Terrain, shape_land
from models.scenery.themes import THEMES, TimeOfDay
from models.scenery.visuals import TrackVisuals
from models.scenery.weather import Weather, in_conditions
from models.tracks.circuit import BARRIER_FRICTION
from models.tracks.road_mesh import LINE_PAINT
from models.tracks.track import Track
from physics.settings import Place, Prop, StaticMesh

from . import fairground, playground, skidpad
from .challenges import LAYOUTS

WALL_HEIGHT = 2.0  # m
WALL_THICKNESS = 1.5  # m
SKIDPAD_RADIUS = 12_000.0  # m
GRID_COLUMNS = 11
GRID_ROWS = 4
SLOT_WIDTH = 4.0  # m
SLOT_LENGTH = 8.0  # m


class ArenaFile(Table, frozen=True):
    """All that can be chosen about an arena."""

    weather: Weather = "dry"
    time: TimeOfDay | None = None


class Arena(Track):
    """A level, paved disc round the origin."""

    ground_plane = True

    def __init__(
        self, source: Source, description: str, radius: float, structures: Mesh = EMPTY, props: Sequence[Prop] = ()
    ) -> None:
        chosen = parse_toml(source, ArenaFile, 1)
        wet = chosen.weather == "rain"
        self.source = source
        self.digest = source.name
        self.name = source.name.title()
        if wet:
            self.digest += "-wet"
            self.name += ", wet"
        self.description = description
        self.radius = radius
        self.length = 2.0 * pi * radius
        self.props = props
        self.stunts = bool(props)
        self.endless = not props
        theme = replace(THEMES["parkland"], asphalt="#5c606e") if self.endless else fairground.THEME
        self.theme = in_conditions(theme, chosen.weather, chosen.time)
        self._structures = structures

    @cached_property
    def terrain(self) -> Terrain:
        return shape_land(np.array([(0.0, 0.0, -0.3)]), self.theme, self.radius + 10.0)

    @cached_property
    def _wall(self) -> Mesh:
        outer = self.radius + WALL_THICKNESS
        wall = lathe(
            [(outer, -1), (outer, WALL_HEIGHT), (self.radius, WALL_HEIGHT), (self.radius, -1)], 120, LINE_PAINT
        )
        stripe = np.arctan2(*wall.centres()[:, :2].T) // (pi / 30)
        wall.colours[stripe % 2 == 0] = playground.TEAL
        return wall

    @cached_property
    def meshes(self) -> list[StaticMesh]:
        if self.endless:
            return []
        return [StaticMesh(self._structures.triangles), StaticMesh(self._wall.triangles, BARRIER_FRICTION)]

    def start(self, slot: int) -> Place:
        row, column = divmod(slot % (GRID_ROWS * GRID_COLUMNS), GRID_COLUMNS)
        front_row_y = 0.0 if self.endless else -105.0
        return Place((_column_offset(column), front_row_y - SLOT_LENGTH * row, 0.0))

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        if self.endless:
            return TrackVisuals(markings=skidpad.markings(), landmarks=skidpad.balloons())
        visuals = TrackVisuals(
            land=[fairground.floor(), self.terrain.mesh(self.theme)],
            landmarks=[self._structures, self._wall, *fairground.decorations()],
        )
        if self.theme.time != "day":
            visuals.lamps = fairground.lamps()
        planted = dressed(plant(self, self.terrain, self.theme), self, self.terrain, density)
        add_scenery(visuals, planted, self, self.terrain, self.theme, density)
        return visuals

    def beside(self, along: Array, outside: Array, side: Array) -> tuple[Array, Array]:
        angle = along / self.radius
        return np.column_stack([np.cos(angle), np.sin(angle)]) * (self.radius + 2.0 + outside)[:, None], angle + pi

    def clearance(self, xy: Array) -> Array:
        return np.asarray(np.hypot(*xy.T) - self.radius - WALL_THICKNESS)

    def within_reach(self, xy: Array) -> Array:
        return self.clearance(xy) < 0.0

    def ground(self, xy: Array) -> Array:
        return np.maximum(self.terrain.height(xy), 0.0)


class ChallengeArena(Arena):
    def __init__(self, source: Source) -> None:
        self._layout = layout = LAYOUTS[source.name]()
        structures = merge([layout.structures, fairground.planters()])
        super().__init__(source, layout.description, fairground.RADIUS, structures, layout.props)
        self.challenge = layout.challenge
        self.name = self.name.replace("-", " ")
        self.max_cars = 1 if layout.challenge.on_foot else 4

    def start(self, slot: int) -> Place:
        (x, y, z), heading, _ = self._layout.start
        return Place((x + _column_offset(slot), y, z), heading)

    def visuals(self, density: float, sectors: int) -> TrackVisuals:
        visuals = super().visuals(density, sectors)
        visuals.markings += self._layout.paint
        return visuals


def _column_offset(column: int) -> float:
    """The X offset of a starting slot. The first is in the middle, and the rest alternate to its left and right."""
    side = 1 if column % 2 == 0 else -1
    return SLOT_WIDTH * ((column + 1) // 2) * side


def tiled_floor(colour: str, lines: Array, plain_beyond: float = np.inf) -> Mesh:
    """A floor cut at `lines` in both X and Y, and chequered as far as `plain_beyond` m from the origin."""
    x, y = np.meshgrid(lines, lines)
    chequered = np.maximum(np.abs(x[1:, 1:] + x[1:, :-1]), np.abs(y[1:, 1:] + y[:-1, 1:])) < 2.0 * plain_beyond
    alternating = (-1) ** np.indices((len(lines) - 1,) * 2).sum(axis=0)
    tone = 1.0 + 0.045 * chequered * alternating
    return sheet(np.dstack([x, y, np.zeros_like(x)]), shade(rgb(colour, Material.ASPHALT), tone))


def build_playground(source: Source) -> Arena:
    description = "Ramps, a half-pipe and walls of crates. Jump the car, or get out and run."
    return Arena(
        source,
        description,
        fairground.RADIUS,
        merge([playground.structures(), fairground.planters()]),
        playground.props(),
    )


def build_skidpad(source: Source) -> Arena:
    return Arena(source, "Flat asphalt to the horizon, for finding a car's limits.", SKIDPAD_RADIUS)
