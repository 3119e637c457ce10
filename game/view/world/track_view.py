"""A track's fixed world as scene-graph nodes. It is built off the main task, and kept across restarts."""

from collections.abc import Callable

import numpy as np
from panda3d.core import NodePath, OmniBoundingVolume, TextFont

from game.race.laps import SECTORS
from game.view.cameras.obstacles import Obstacles
from game.view.rendering.geometry import add_lod_switch, coloured, group_by_cell, grouped, make_node, surface_vertices
from game.view.rendering.layers import CASTS_SHADOW, Layer, add_layer, make_transparent, place_in
from game.view.rendering.lighting import Lighting
from game.view.rendering.quality import Quality
from game.view.world.lettering import add_text
from game.view.world.squares.view import SquaresView
from models.arenas.arena import tiled_floor
from models.geometry import curves
from models.geometry.mesh import Array, Mesh, merge
from models.scenery.sky import sky_mesh
from models.scenery.visuals import GroundedMesh, TrackVisuals
from models.tracks.track import Track

# Meshes are cut along a map grid, so that each cell can be culled by itself.
SMALL_CELL_SIZE = 80.0  # m
LARGE_CELL_SIZE = 400.0  # m
# How far from the camera each kind of thing is drawn.
DETAILED_ROAD_RANGE = 0.6  # times the quality's detail range
DECAL_RANGE = 1.1  # times the quality's detail range
FAR_SCENERY_RANGE = 3.6  # times the quality's detail range
FAR_ROAD_RANGE = 4.6  # times the quality's detail range
GROUND_COVER_DISTANCE = 135.0  # m
MAX_MARKING_DISTANCE = 220.0  # m, for painted lines and stains
LETTERING_DISTANCE = 220.0  # m
FLOOR_TILE_SIZE = 10.0  # m
LAMPLIGHT_RADIUS = 7.5  # m round a street lamp


class TrackView:
    def __init__(self, track: Track, quality: Quality, progress: Callable[[float], None] = lambda _: None) -> None:
        self.track = track
        self.quality = quality
        self.theme = track.theme
        self.obstacles = Obstacles([mesh.triangles for mesh in track.meshes], floor=track.ground_plane)
        progress(0.25)
        visuals = track.visuals(quality.density, SECTORS)
        progress(0.55)
        self.root = NodePath("track_view")
        self.lighting = Lighting(self.root, track.theme)
        # A longer draw distance gets larger cells, which keeps the number of draw calls down.
        self._cell_size = max(SMALL_CELL_SIZE, 0.42 * quality.detail_range)
        self.road, self.land = (add_layer(self.root, layer, "surface") for layer in (Layer.ROAD, Layer.LAND))
        self._add_road(visuals)
        self._add_land(merge(visuals.land), visuals.lamps)
        progress(0.75)
        self._add_scenery(visuals)
        self._add_decals(visuals)
        self.sky = add_layer(self.root, Layer.SKY, "sky")
        dome = self.sky.attach_new_node(make_node(surface_vertices(sky_mesh(track.theme, track.relief))))
        dome.set_two_sided(True)
        dome.node().set_bounds(OmniBoundingVolume())
        dome.node().set_final(True)
        self._signs = visuals.signs
        self.lettering = self.root.attach_new_node("lettering")
        self.squares: SquaresView | None = None
        if visuals.squares:
            self.squares = SquaresView(
                self.root, self.lettering, self.painted_shadows, visuals.squares, quality, track.theme
            )
            self.squares.build_all_round([track.start(0).position[:2]])

    def add_lettering(self, font: TextFont, respell: Callable[[str], str] = str) -> None:
        """Puts the text on the signs. Call it on the main task, which owns the font.

        `respell` turns a name from a map into letters that the font has.
        """
        if not (self._signs or self.squares):
            return
        lettering = self.lettering
        place_in(lettering, Layer.GHOST)
        make_transparent(lettering)
        lettering.set_depth_write(False)
        lettering.set_light_off()
        lettering.hide(CASTS_SHADOW)
        for sign in self._signs:
            add_text(add_lod_switch(lettering, sign.position, 0.0, LETTERING_DISTANCE), sign, font, self.theme)
        if self.squares:
            self.squares.set_font(font, respell)
        self._signs = []

    def endless_floor(self) -> NodePath | None:
        """For a track with no edge. Move it under a camera in steps of twice FLOOR_TILE_SIZE."""
        if not self.track.endless:
            return None
        outward = np.concatenate([np.arange(0, 241, FLOOR_TILE_SIZE), (320, 450, 700, 1200, 2500, 5000, 11_000)])
        floor = tiled_floor(self.theme.asphalt, np.unique([-outward, outward]), plain_beyond=240.0)
        return NodePath(make_node(surface_vertices(floor)))

    def _add_road(self, visuals: TrackVisuals) -> None:
        reach = self.quality.detail_range
        joined = round(self._cell_size / SMALL_CELL_SIZE) ** 2  # pieces of road that are drawn as one
        near, far = (
            [part for _, part in grouped(_lamplit(mesh, visuals.lamps), numbers // joined)]
            for mesh, numbers in (visuals.road, visuals.far_road)
        )
        for close, distant in zip(near, far, strict=True):
            switch = add_lod_switch(self.road, distant["vertex"][:, 0].mean(axis=0), 0.0, DETAILED_ROAD_RANGE * reach)
            switch.node().add_switch(FAR_ROAD_RANGE * reach, DETAILED_ROAD_RANGE * reach)
            switch.attach_new_node(make_node(close))
            switch.attach_new_node(make_node(distant))

    def _add_land(self, land: Mesh, lamps: Array) -> None:
        anchors = land.centres()[:, :2]
        if len(anchors):
            # The few huge facets round the edge join their neighbours, rather than cost a draw call each.
            anchors = anchors.clip(*np.percentile(anchors, (4, 96), axis=0))
        for cell in group_by_cell(_lamplit(land, lamps), anchors, LARGE_CELL_SIZE)[1]:
            self.land.attach_new_node(make_node(cell))

    def _add_scenery(self, visuals: TrackVisuals) -> None:
        scenery = add_layer(self.root, Layer.SCENERY, "surface SWAYS")
        reach = self.quality.detail_range
        landmarks = merge(visuals.landmarks)
        still = add_layer(self.root, Layer.SCENERY, "surface")
        for cell in group_by_cell(surface_vertices(landmarks), landmarks.centres(), LARGE_CELL_SIZE)[1]:
            still.attach_new_node(make_node(cell))
        self._add_standing(scenery, visuals.near, self._cell_size, 0.0, reach)
        self._add_standing(scenery, visuals.far, self._cell_size, reach, FAR_SCENERY_RANGE * reach)
        cover = add_layer(self.root, Layer.SCENERY, "surface SWAYS BLADES")
        cover.set_two_sided(True)
        cover.hide(CASTS_SHADOW)
        up = np.array([0.0, 0.0, 1.0])
        self._add_standing(cover, visuals.ground_cover, SMALL_CELL_SIZE, 0.0, GROUND_COVER_DISTANCE, normal=up)

    def _add_standing(
        self,
        layer: NodePath,
        parts: list[GroundedMesh],
        size: float,
        nearest: float,
        farthest: float,
        normal: Array | None = None,
    ) -> None:
        if not parts:
            return
        mesh = merge(part.mesh for part in parts)
        feet = np.concatenate([part.feet for part in parts])
        vertices = surface_vertices(mesh, normal, feet)
        if not self.quality.per_pixel and normal is None:
            # Sorted as a driver meets them, near things hide far ones, which a software renderer then need not shade.
            firsts = np.flatnonzero(np.diff(feet[:, 0], prepend=np.inf))
            met = self.track.order_met(feet[firsts, :2]).repeat(np.diff(firsts, append=len(feet)))
            order = np.argsort(met, kind="stable")
            vertices = vertices.view(np.uint8).take(order, axis=0).view(vertices.dtype)
            feet = feet[order]
        middles, groups = group_by_cell(vertices, feet, size)
        # A cell's near and far versions measure from the same point, so that exactly one of them shows.
        for middle, cell in zip(np.column_stack([middles, self.track.terrain.height(middles)]), groups, strict=True):
            add_lod_switch(layer, middle, nearest, farthest).attach_new_node(make_node(cell))

    def _add_decals(self, visuals: TrackVisuals) -> None:
        reach = DECAL_RANGE * self.quality.detail_range
        marking_reach = min(reach, MAX_MARKING_DISTANCE)
        paint = _lamplit(merge(visuals.markings), visuals.lamps)
        self._add_decal_layer(Layer.MARKINGS, "surface PAINTED_ON", paint, marking_reach)
        self._add_decal_layer(Layer.STAINS, "film STAINS", coloured(*merge(visuals.stains)), marking_reach)
        self.painted_shadows = self._add_decal_layer(Layer.SHADOWS, "film", coloured(*merge(visuals.shadows)), reach)

    def _add_decal_layer(self, layer: Layer, program: str, vertices: Array, max_distance: float) -> NodePath:
        path = add_layer(self.root, layer, program)
        for cell in group_by_cell(vertices, vertices["vertex"][:, 0], self._cell_size)[1]:
            add_lod_switch(path, cell["vertex"][:, 0].mean(axis=0), 0.0, max_distance).attach_new_node(make_node(cell))
        return path


def _lamplit(mesh: Mesh, lamps: Array) -> Array:
    """The mesh's vertices, with the light of the street lamps baked in."""
    vertices = surface_vertices(mesh)
    if not len(lamps):
        return vertices
    for group, near in curves.neighbourhoods(mesh.triangles[:, 0, :2], lamps[:, :2], 4.0 * LAMPLIGHT_RADIUS):
        squared = ((mesh.triangles[group, :, None] - lamps[near].astype(np.float32)) ** 2).sum(axis=3)
        vertices["made_of"][group, :, 1] = 255.0 * np.exp(-squared / LAMPLIGHT_RADIUS**2).max(axis=2)
    return vertices
