"""A track with cars on it, drawn in the window. It does not care whether they are live or replayed."""

from collections.abc import Sequence

from panda3d.core import GraphicsOutput, NodePath, Vec3, Vec4

from game.race.config import Entrant
from game.session.session import Snapshot
from game.view.cameras.camera import Shot
from game.view.cars.car_view import DETAILED, CarView
from game.view.effects.car_effects import Effects
from game.view.effects.dirt import Dirt
from game.view.effects.streaks import Streaks
from game.view.rendering.layers import CASTS_SHADOW, EVERY_CAMERA, MIRRORS, Layer, add_layer
from game.view.rendering.lighting import MOST_BEAMS, haze_of
from game.view.rendering.llvmpipe_flush import add_llvmpipe_flush
from game.view.rendering.mirror import Mirror
from game.view.rendering.noise import noise_texture
from game.view.rendering.quality import NO_BUFFERS, NO_MULTISAMPLING, NO_SHADERS, NO_SHADOWS, Fault, Quality
from game.view.rendering.shaders import Shading, failed_programs
from game.view.rendering.sun import Sun
from game.view.rendering.viewports import FAR, Viewports
from game.view.world.props_view import PropsView, WalkerView
from game.view.world.track_view import FLOOR_TILE, TrackView
from input.native_text import native_text
from models.cars.spec import Car
from physics.snapshot import CarState, WalkerState

CLOSE = 55.0  # m within which a car always leaves marks and smoke
AS_IF_FROM = 2.0  # times the detail range
SKY_SCALE = 2500.0  # m for each unit of its mesh, where it must be a real dome


class SceneView:
    def __init__(
        self, window: GraphicsOutput, track_view: TrackView, entrants: Sequence[Entrant], players: int, quality: Quality
    ) -> None:
        self.track_view, self._window, self._players = track_view, window, players
        self._renderer = native_text(window.get_gsg().get_driver_renderer)
        self.root = track_view.root.attach_new_node("show")
        self.bodies, self.crates, self._car_layer = (
            add_layer(self.root, Layer.BODIES, f"surface MOVING {kind}") for kind in ("", "CRATE", "CAR")
        )
        self._car_layer.set_shader_input("dirt", Vec4.zero())
        self.shadows = add_layer(self.root, Layer.SHADOWS, "film")
        self.builds = [entrant.car.settings for entrant in entrants]
        self.cars = [self.add_car(entrant.car, entrant.paint) for entrant in entrants]
        self._dirt = [Dirt(car.root, track_view.theme) for car in self.cars]
        self._effects = Effects(self.root, track_view.theme, entrants, quality)
        self._open(quality)
        add_llvmpipe_flush(self.root, self._renderer)
        track = track_view.track
        reach = track_view.quality.detail_range if track.props_are_spread_out else None
        self._props = PropsView(self.bodies, self.crates, track.props, reach)
        self._walkers = [WalkerView(self.bodies, self.shadows, entrant.paint) for entrant in entrants if track.stunts]
        self._streaks = [Streaks(self.root, mask, track.theme, quality.smoke) for mask in self.viewports.masks]
        self._floors = []
        if floor := track_view.endless_floor():
            for mask in self.viewports.masks:
                self._floors.append(floor.copy_to(track_view.road))
                self._floors[-1].hide(EVERY_CAMERA & ~(mask | mask << MIRRORS))
        self.show_lettering(True)
        self.reshade()

    def add_car(self, car: Car, paint: str) -> CarView:
        return CarView(self._car_layer, self.shadows, car, paint, self.track_view.quality)

    def set_quality(self, quality: Quality) -> None:
        """Shadows and multisampling change at once; scenery does with the next track."""
        self._shut()
        self._open(quality)
        self.reshade()

    def reshade(self) -> None:
        """After adding anything to it."""
        self._shading.apply(self.track_view.root)

    def _open(self, quality: Quality) -> None:
        track_view, self.quality = self.track_view, quality
        self.viewports = Viewports(self._window, track_view.root, self._players, quality)
        self._mirrors: dict[int, Mirror] = {}
        self._effects.set_quality(quality)
        theme, root = track_view.theme, track_view.root
        cast = bool(quality.shadow_map) and self._players == 1  # one map cannot follow several cameras
        self._sun = Sun(root, Vec3(*theme.to_sun), quality, self.viewports.cameras[0]) if cast else None
        maps = len(quality.shadow_reaches) * cast
        mapped = maps > 1  # in a lone, coarse map their shadows are blotchy
        for car in self.cars:
            car.choose_shadow(mapped, flat=theme.shadow_opacity * (bool(quality.shadow_map) and not mapped))
        (track_view.land.show if mapped else track_view.land.hide)(CASTS_SHADOW)
        track_view.painted_shadows.set_shader_input("fade_in", self._sun.painted_from if self._sun else (0.0, 0.001))
        if quality.shiny_cars:
            root.set_shader_input("noise", noise_texture("llvmpipe" not in self._renderer))
        beams = min(len(self.cars), MOST_BEAMS if quality.per_pixel else self._players) * (theme.time == "night")
        self._shading = Shading(quality, maps, beams, theme.raining)

    def fault(self) -> Fault | None:
        """What the driver has failed to draw. Ask once a few frames have been drawn at this quality."""
        failed = failed_programs()
        if any(not program & {"SHADOWS", "PER_PIXEL", "PATTERNS", "screen", "depth"} for program in failed):
            return NO_SHADERS
        if self.quality.shiny_cars and any("screen" not in program for program in failed):
            return NO_SHADOWS
        if self._sun and not self._sun.works(self._window.get_gsg()):
            return NO_SHADOWS
        if (picture := self.viewports.picture) and (failed or not picture.works()):
            return NO_MULTISAMPLING if self.quality.multisamples and not failed else NO_BUFFERS
        return None

    def do_without_shaders(self) -> None:
        """The fixed pipeline draws most things well enough, but only a shader puts the sky far away."""
        self.track_view.sky.set_scale(SKY_SCALE)

    def _shut(self) -> None:
        self.viewports.close()
        for mirror in self._mirrors.values():
            mirror.close()
        if self._sun:
            self._sun.close()

    def draw(
        self,
        snapshot: Snapshot,
        shots: Sequence[Shot],
        dt: float,
        field_of_view: float,
        shift: float = 0.0,
    ) -> None:
        """`shots` has one for each viewport."""
        cars = snapshot.cars
        close = [False] * len(cars)
        for index, shot in enumerate(shots):
            zoom = self.viewports.aim(index, shot, field_of_view, shift)
            x, y, _ = shot.position
            reach = (max(CLOSE, DETAILED * self.track_view.quality.detail_range + 1.0) / zoom) ** 2
            close = [near or (car.x - x) ** 2 + (car.y - y) ** 2 < reach for near, car in zip(close, cars, strict=True)]
            self._streaks[index].update(shot, self._is_sheltered(shot))
            if self._floors:
                self._floors[index].set_pos(x - x % (2 * FLOOR_TILE), y - y % (2 * FLOOR_TILE), 0.0)
        for view, dirt, car, near in zip(self.cars, self._dirt, cars, close, strict=True):
            view.update(car, near)
            dirt.gather(car, dt)
        lighting = self.track_view.lighting
        lighting.advance(dt)
        if self._shading.beams:
            lighting.aim_beams(self._shading.beams, cars, self.builds, shots)
        self._effects.update(cars, close, [racer.scraping for racer in snapshot.racers], lighting.clock, dt)
        if snapshot.props is not None:
            self._props.update(snapshot.props)
        if self._walkers:
            self._draw_walker(snapshot.walker, dt)
        if self._sun:
            self._sun.follow(shots[0])

    def show_lettering(self, shown: bool) -> None:
        """Hide it behind a menu, where it would be read with the menu's own."""
        if shown == (lettering := self.track_view.lettering).is_stashed():
            (lettering.unstash if shown else lettering.stash)()

    def show_mirror(self, viewport: int, car: int, state: CarState | None) -> None:
        """What is behind that car, at the top of the viewport; with no `state`, nothing."""
        if state and viewport not in self._mirrors:
            self._mirrors[viewport] = Mirror(
                self._window, self.track_view.root, viewport, self.viewports.areas[viewport]
            )
        if mirror := self._mirrors.get(viewport):
            mirror.update(state, self.builds[car])

    def see_from_afar(self, distance: float) -> None:
        """After `draw`, for a camera that far from what it looks at, which must be neither hazy nor left out."""
        camera, theme = self.viewports.cameras[0].node(), self.track_view.theme
        camera.set_lod_scale(min(1.0, AS_IF_FROM * self.track_view.quality.detail_range / distance) ** 2)
        camera.get_lens().set_near_far(0.04 * distance, max(FAR, 4.0 * distance))
        thinned = NodePath("state")
        thinned.set_shader_input("haze", haze_of(theme, 8.0 * distance), priority=1)
        camera.set_initial_state(thinned.get_state())

    def _is_sheltered(self, shot: Shot) -> bool:
        """From the rain."""
        above = shot.position + Vec3(0.0, 0.0, 9.0)
        return self.track_view.theme.raining and self.track_view.obstacles.clear_share(shot.position, above) < 1.0

    def _draw_walker(self, feet: WalkerState, dt: float) -> None:
        above, reach = Vec3(feet.x, feet.y, feet.z + 0.5), 10.0
        clear = self.track_view.obstacles.clear_share(above, above - Vec3(0, 0, reach)) if feet.on_foot else 0.0
        for car, view in enumerate(self._walkers):
            view.update(feet._replace(on_foot=feet.left(car)), dt, above[2] - reach * clear)

    @property
    def is_open(self) -> bool:
        return not self.root.is_empty()

    def close(self) -> None:
        self._shut()
        for path in (self.root, *self._floors):
            path.remove_node()
