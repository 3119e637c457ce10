"""A track's fixed world as scene-graph nodes. It is built off the main task, and kept across restarts."""

from collections.abc import Callable
from math import degrees

import numpy as np
from panda3d.core import NodePath, OmniBoundingVolume, Point3, TextFont, TextNode, Vec3, Vec4

from game.race.laps import SECTORS
from game.view.cameras.obstacles import Obstacles
from game.view.rendering.geometry import coloured, grouped, make_node, ranged, squares, surface_vertices
from game.view.rendering.layers import CASTS_SHADOW, Layer, add_layer, place_in, see_through
from game.view.rendering.lighting import Lighting
from game.view.rendering.quality import Quality
from models.arenas.arena import tiled_floor
from models.geometry import curves
from models.geometry.mesh import Array, Mesh, merge
from models.scenery.sky import sky_mesh
from models.scenery.visuals import Standing, TrackVisuals
from models.tracks.track import Track

SMALL_SQUARE, LARGE_SQUARE = 80.0, 400.0  # m
ROAD_DETAIL, FAR_MARKINGS, FAR_SCENERY, FAR_ROAD = 0.6, 1.1, 3.6, 4.6  # times the quality's detail range
GROUND_COVER, STAINS = 135.0, 220.0  # m within which they are drawn
FLOOR_TILE = 10.0  # m
POOL_RADIUS = 7.5  # m of a street lamp's light


class TrackView:
    def __init__(self, track: Track, quality: Quality, progress: Callable[[float], None] = lambda _: None) -> None:
        self.track, self.quality, self.theme = track, quality, track.theme
        self.obstacles = Obstacles([mesh.triangles for mesh in track.meshes], floor=track.ground_plane)
        progress(0.25)
        visuals = track.visuals(quality.density, SECTORS)
        progress(0.55)
        self.root = NodePath("track_view")
        self.lighting = Lighting(self.root, track.theme)
        # Fewer and larger pieces where they are drawn from further off, which keeps draw calls down.
        self._square = max(SMALL_SQUARE, 0.42 * quality.detail_range)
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
        self._signs, self.lettering = visuals.signs, self.root.attach_new_node("lettering")

    def add_lettering(self, font: TextFont) -> None:
        """On the main task, which owns the font."""
        if not self._signs:
            return
        lettering = self.lettering
        place_in(lettering, Layer.GHOST)
        see_through(lettering)
        lettering.set_depth_write(False)
        lettering.set_light_off()
        lettering.hide(CASTS_SHADOW)
        brightness = 0.6 if self.theme.time == "night" else 1.0
        for sign in self._signs:
            text = TextNode("sign")
            text.font, text.text, text.align = font, sign.text, TextNode.A_center
            text.set_text_color(Vec4(Vec3(*sign.colour[:3]) * brightness, 1.0))
            path = ranged(lettering, sign.position, 0.0, 220.0).attach_new_node(text.generate())
            path.set_pos_hpr_scale(
                Point3(sign.position) - (0, 0, 0.35 * sign.size), (degrees(sign.heading), 0, 0), Vec3(sign.size)
            )
        self._signs = []

    def endless_floor(self) -> NodePath | None:
        """For a track with no edge. Move it under a camera in steps of twice FLOOR_TILE."""
        if not self.track.endless:
            return None
        outward = np.concatenate([np.arange(0, 241, FLOOR_TILE), (320, 450, 700, 1200, 2500, 5000, 11_000)])
        floor = tiled_floor(self.theme.asphalt, np.unique([-outward, outward]), plain_beyond=240.0)
        return NodePath(make_node(surface_vertices(floor)))

    def _add_road(self, visuals: TrackVisuals) -> None:
        reach, joined = self.quality.detail_range, round(self._square / SMALL_SQUARE) ** 2
        near, far = (
            [part for _, part in grouped(_lamplit(mesh, visuals.lamps), numbers // joined)]
            for mesh, numbers in (visuals.road, visuals.far_road)
        )
        for close, distant in zip(near, far, strict=True):
            switch = ranged(self.road, distant["vertex"][:, 0].mean(axis=0), 0.0, ROAD_DETAIL * reach)
            switch.node().add_switch(FAR_ROAD * reach, ROAD_DETAIL * reach)
            switch.attach_new_node(make_node(close))
            switch.attach_new_node(make_node(distant))

    def _add_land(self, land: Mesh, lamps: Array) -> None:
        anchors = land.centres()[:, :2]
        if len(anchors):
            # The few huge facets round the edge join their neighbours, rather than cost a draw call each.
            anchors = anchors.clip(*np.percentile(anchors, (4, 96), axis=0))
        for square in squares(_lamplit(land, lamps), anchors, LARGE_SQUARE)[1]:
            self.land.attach_new_node(make_node(square))

    def _add_scenery(self, visuals: TrackVisuals) -> None:
        scenery, reach = add_layer(self.root, Layer.SCENERY, "surface SWAYS"), self.quality.detail_range
        landmarks = merge(visuals.landmarks)
        still = add_layer(self.root, Layer.SCENERY, "surface")
        for square in squares(surface_vertices(landmarks), landmarks.centres(), LARGE_SQUARE)[1]:
            still.attach_new_node(make_node(square))
        self._add_standing(scenery, visuals.near, self._square, 0.0, reach)
        self._add_standing(scenery, visuals.far, self._square, reach, FAR_SCENERY * reach)
        cover = add_layer(self.root, Layer.SCENERY, "surface SWAYS BLADES")
        cover.set_two_sided(True)
        cover.hide(CASTS_SHADOW)
        self._add_standing(cover, visuals.ground_cover, SMALL_SQUARE, 0.0, GROUND_COVER, np.array([0.0, 0.0, 1.0]))

    def _add_standing(
        self,
        layer: NodePath,
        parts: list[Standing],
        size: float,
        nearest: float,
        farthest: float,
        normal: Array | None = None,
    ) -> None:
        if not parts:
            return
        mesh, feet = merge(part.mesh for part in parts), np.concatenate([part.feet for part in parts])
        vertices = surface_vertices(mesh, normal, feet)
        if not self.quality.per_pixel and normal is None:
            # In the order that a driver meets them, so that the nearer hide the farther from a software renderer.
            firsts = np.flatnonzero(np.diff(feet[:, 0], prepend=np.inf))
            met = self.track.order_met(feet[firsts, :2]).repeat(np.diff(firsts, append=len(feet)))
            order = np.argsort(met, kind="stable")
            vertices, feet = vertices.view(np.uint8).take(order, axis=0).view(vertices.dtype), feet[order]
        middles, groups = squares(vertices, feet, size)
        # Both versions of a square switch at the same point, so that exactly one of them shows.
        for middle, square in zip(np.column_stack([middles, self.track.terrain.height(middles)]), groups, strict=True):
            ranged(layer, middle, nearest, farthest).attach_new_node(make_node(square))

    def _add_decals(self, visuals: TrackVisuals) -> None:
        reach, paint = FAR_MARKINGS * self.quality.detail_range, merge(visuals.markings)
        self._add_flat(Layer.MARKINGS, "surface PAINTED_ON", _lamplit(paint, visuals.lamps), min(reach, STAINS))
        self._add_flat(Layer.STAINS, "film STAINS", coloured(*merge(visuals.stains)), min(reach, STAINS))
        self.painted_shadows = self._add_flat(Layer.SHADOWS, "film", coloured(*merge(visuals.shadows)), reach)

    def _add_flat(self, layer: Layer, program: str, vertices: Array, within: float) -> NodePath:
        path = add_layer(self.root, layer, program)
        for square in squares(vertices, vertices["vertex"][:, 0], self._square)[1]:
            ranged(path, square["vertex"][:, 0].mean(axis=0), 0.0, within).attach_new_node(make_node(square))
        return path


def _lamplit(mesh: Mesh, lamps: Array) -> Array:
    vertices = surface_vertices(mesh)
    for group, near in (
        curves.neighbourhoods(mesh.triangles[:, 0, :2], lamps[:, :2], 4.0 * POOL_RADIUS) if len(lamps) else ()
    ):
        squared = ((mesh.triangles[group, :, None] - lamps[near].astype(np.float32)) ** 2).sum(axis=3)
        vertices["made_of"][group, :, 1] = 255.0 * np.exp(-squared / POOL_RADIUS**2).max(axis=2)
    return vertices
