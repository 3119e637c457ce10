"""A track's fixed world as scene-graph nodes. It is built off the main task, and kept across restarts."""

from collections.abc import Callable
from math import degrees

import numpy as np
from panda3d.core import NodePath, OmniBoundingVolume, Point3, TextFont, TextNode, Vec3, Vec4

from game.race.laps import SECTORS
from models.arenas.arena import tiled_floor
from models.geometry.mesh import Array, Mesh, merge, rgb
from models.scenery.sky import sky_mesh
from models.scenery.visuals import TrackVisuals, bake_light
from models.tracks.track import Track

from .geometry import coloured, make_node, ranged, squares
from .materials import CASTS_SHADOW, Layer, add_layer, place_in
from .obstacles import Obstacles
from .quality import Quality

SMALL_SQUARE, LARGE_SQUARE = 80.0, 400.0  # m
ROAD_DETAIL, FAR_MARKINGS, FAR_SCENERY, FAR_ROAD = 0.6, 1.1, 3.6, 4.6  # times the quality's detail range
FLOOR_TILE = 10.0  # m


class TrackView:
    def __init__(self, track: Track, quality: Quality, progress: Callable[[float], None] = lambda _: None) -> None:
        self.track, self.quality, self.theme = track, quality, track.theme
        self.obstacles = Obstacles([mesh.triangles for mesh in track.meshes], floor=track.ground_plane)
        progress(0.25)
        visuals = track.visuals(quality.density, SECTORS)
        progress(0.55)
        self.root = NodePath("track_view")
        theme = track.theme
        self.root.set_shader_inputs(
            to_sun=Vec3(*theme.to_sun), sunlight=Vec3(*theme.sunlight), skylight=Vec3(*theme.skylight),
            haze=Vec4(Vec3(*rgb(theme.haze)[:3]), 1.0 / theme.visibility), fade_in=(0.0, 0.001),
        )  # fmt: skip
        self.road, self.scenery, self.land = (
            add_layer(self.root, layer, "BAKED") for layer in (Layer.ROAD, Layer.SCENERY, Layer.LAND)
        )
        self.land.hide(CASTS_SHADOW)
        for near, far in visuals.road:
            switch = ranged(self.road, far.centres().mean(axis=0), 0.0, ROAD_DETAIL * quality.detail_range)
            switch.node().add_switch(FAR_ROAD * quality.detail_range, ROAD_DETAIL * quality.detail_range)
            for mesh in (near, far):
                switch.attach_new_node(make_node(coloured(mesh.triangles, bake_light(mesh, theme, visuals.lamps))))
        self._add_land(merge(visuals.land))
        self._add_squares(self.scenery, merge(visuals.landmarks), LARGE_SQUARE)
        progress(0.75)
        self._add_switched(visuals.near, 0.0, quality.detail_range)
        self._add_switched(visuals.far, quality.detail_range, FAR_SCENERY * quality.detail_range)
        self._add_decals(visuals)
        sky = sky_mesh(theme, track.relief)
        self.sky = add_layer(self.root, Layer.SKY, "SKY")
        dome = self.sky.attach_new_node(make_node(coloured(*sky)))
        dome.set_two_sided(True)
        dome.node().set_bounds(OmniBoundingVolume())
        dome.node().set_final(True)
        self._signs = visuals.signs

    def add_lettering(self, font: TextFont) -> None:
        """On the main task, which owns the font."""
        for sign in self._signs:
            text = TextNode("sign")
            text.font, text.text, text.align = font, sign.text, TextNode.A_center
            text.set_text_color(Vec4(Vec3(*sign.colour[:3]), 1.0))
            path = ranged(self.root, sign.position, 0.0, 220.0).attach_new_node(text.generate())
            path.set_pos_hpr_scale(
                Point3(sign.position) - (0, 0, 0.35 * sign.size), (degrees(sign.heading), 0, 0), Vec3(sign.size)
            )
            place_in(path, Layer.GHOST)
            path.set_depth_write(False)
            path.set_light_off()
            path.hide(CASTS_SHADOW)
        self._signs = []

    def endless_floor(self) -> NodePath | None:
        """For a track with no edge. Move it under a camera in steps of twice FLOOR_TILE."""
        if not self.track.endless:
            return None
        outward = np.concatenate([np.arange(0, 241, FLOOR_TILE), (320, 450, 700, 1200, 2500, 5000, 11_000)])
        floor = tiled_floor(self.theme.asphalt, np.unique([-outward, outward]), plain_beyond=240.0)
        return NodePath(make_node(self._baked(floor)))

    def _baked(self, mesh: Mesh) -> Array:
        return coloured(mesh.triangles, bake_light(mesh, self.theme))

    def _add_squares(
        self, parent: NodePath, mesh: Mesh, size: float, within: float = 0.0, vertices: Array | None = None
    ) -> None:
        for _, square in squares(self._baked(mesh) if vertices is None else vertices, mesh.centres()[:, :2], size):
            holder = ranged(parent, square["vertex"][:, 0].mean(axis=0), 0.0, within) if within else parent
            holder.attach_new_node(make_node(square))

    def _add_land(self, land: Mesh) -> None:
        anchors = land.centres()[:, :2]
        if len(anchors):
            # The few huge facets round the edge join their neighbours, rather than cost a draw call each.
            anchors = anchors.clip(*np.percentile(anchors, (4, 96), axis=0))
        for _, square in squares(self._baked(land), anchors, LARGE_SQUARE):
            self.land.attach_new_node(make_node(square))

    def _add_switched(self, parts: list[tuple[Mesh, Array]], nearest: float, farthest: float) -> None:
        if not parts:
            return
        meshes, spots = zip(*parts, strict=True)
        vertices, anchors = self._baked(merge(meshes)), np.concatenate(spots)
        # In the order that a driver meets them, so that the nearer hide the farther.
        firsts = np.flatnonzero(np.diff(anchors[:, 0], prepend=np.inf))
        met = self.track.order_met(anchors[firsts]).repeat(np.diff(firsts, append=len(anchors)))
        order = np.argsort(met, kind="stable")
        vertices, anchors = vertices[order], anchors[order]
        for (x, y), square in squares(vertices, anchors, SMALL_SQUARE):
            # Both versions of a square switch at the same point, so that exactly one of them shows.
            z = float(self.track.terrain.height(np.array([x, y])))
            ranged(self.scenery, (x, y, z), nearest, farthest).attach_new_node(make_node(square))

    def _add_decals(self, visuals: TrackVisuals) -> None:
        paint = merge(visuals.markings)
        colours = bake_light(paint, self.theme)
        colours[..., 3] = 1.0
        markings = add_layer(self.root, Layer.MARKINGS, "DECAL")
        self._add_squares(
            markings, paint, SMALL_SQUARE, FAR_MARKINGS * self.quality.detail_range, coloured(paint.triangles, colours)
        )
        self.painted_shadows = add_layer(self.root, Layer.SHADOWS, "DECAL")
        shadows = merge(visuals.shadows)
        self._add_squares(
            self.painted_shadows, shadows, SMALL_SQUARE, FAR_MARKINGS * self.quality.detail_range, coloured(*shadows)
        )
