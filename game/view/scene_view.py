"""A track with cars on it, drawn in the window. It does not care whether they are live or replayed."""

from collections.abc import Sequence
from math import inf

from panda3d.core import GraphicsOutput, NodePath, Vec3, Vec4

from game.race.entrant import Entrant
from game.session.session import Snapshot
from game.view.cameras.camera import Shot
from game.view.cars.car_view import DETAILED_RANGE, CarView
from game.view.cars.damage_view import DamageView
from game.view.effects.car_effects import Effects
from game.view.effects.dirt import Dirt
from game.view.effects.streaks import Streaks
from game.view.rendering.layers import CASTS_SHADOW, EVERY_CAMERA, FIRST_MIRROR_BIT, Layer, add_layer
from game.view.rendering.lighting import MAX_HEADLIGHT_CARS, NO_FADE_IN, haze_of
from game.view.rendering.llvmpipe_flush import add_llvmpipe_flush
from game.view.rendering.mirror import Mirror
from game.view.rendering.noise import noise_texture
from game.view.rendering.quality import NO_BUFFERS, NO_MULTISAMPLING, NO_SHADERS, NO_SHADOWS, Fault, Quality
from game.view.rendering.shaders import Shading, failed_programs
from game.view.rendering.sun import Sun
from game.view.rendering.viewports import FAR_PLANE, Viewports
from game.view.world.props_view import PropsView, WalkerView
from game.view.world.squares.props import FieldPropsView
from game.view.world.track_view import FLOOR_TILE_SIZE, TrackView
from input.native_text import native_text
from models.cars.damage import Part
from models.cars.spec import Car
from physics.prop_field import PropField
from physics.settings import VehicleSettings
from physics.snapshot import CarState, WalkerState

MIN_EFFECTS_RANGE = 55.0  # m from a camera within which a car leaves marks and smoke, at any quality
# However far away the editor's camera is, levels of detail are chosen as if it were no further than this.
OVERVIEW_LOD_DISTANCE = 2.0  # times the quality's detail range
SKY_SCALE = 2500.0  # m for each unit of the sky's mesh, when there is no shader to push it far away


class SceneView:
    def __init__(
        self,
        window: GraphicsOutput,
        track_view: TrackView,
        entrants: Sequence[Entrant | None],
        players: int,
        quality: Quality,
        damage: bool = False,
    ) -> None:
        """`entrants` has an item for every slot. `damage` says whether to get their cars ready for it."""
        self._expects_damage = damage
        self._slot_count = len(entrants)
        self.track_view = track_view
        self._window = window
        self._players = players
        self._renderer = native_text(window.get_gsg().get_driver_renderer)
        self.root = track_view.root.attach_new_node("show")
        self.bodies, self.crates, self.car_layer = (
            add_layer(self.root, Layer.BODIES, f"surface MOVING {kind}") for kind in ("", "CRATE", "CAR")
        )
        self.car_layer.set_shader_input("dirt", Vec4.zero())
        self.shadows = add_layer(self.root, Layer.SHADOWS, "film")
        self.cars: dict[int, CarView] = {}
        """By slot, like `car_settings`. An empty slot is left out."""
        self.car_settings: dict[int, VehicleSettings] = {}
        self.damage = DamageView(self.car_layer, self.cars, track_view.quality.detail_range)
        self._dirt: dict[int, Dirt] = {}
        self._walkers: dict[int, WalkerView] = {}
        self._effects = Effects(self.root, track_view.theme, quality)
        self._open_views(quality)
        add_llvmpipe_flush(self.root, self._renderer)
        track = track_view.track
        reach = track_view.quality.detail_range if track.props_are_spread_out else None
        self._props: PropsView | FieldPropsView
        if track_view.squares and isinstance(track.props, PropField):
            self._props = FieldPropsView(self.bodies, self.crates, track.props, track_view.squares, reach or inf)
        else:
            self._props = PropsView(self.bodies, self.crates, track.props, reach)
        for slot, entrant in enumerate(entrants):
            self.set_slot(slot, entrant)
        self._streaks = [Streaks(self.root, mask, track.theme, quality.smoke) for mask in self.viewports.masks]
        self._floors = []
        if floor := track_view.endless_floor():
            for mask in self.viewports.masks:
                self._floors.append(floor.copy_to(track_view.road))
                self._floors[-1].hide(EVERY_CAMERA & ~(mask | mask << FIRST_MIRROR_BIT))
        self.show_lettering(True)
        self.apply_shaders()

    def set_slot(self, slot: int, entrant: Entrant | None) -> None:
        """Removes all that belongs to the car in that slot, and adds the entrant's."""
        self.damage.start_afresh()
        if slot in self.cars:
            self.cars.pop(slot).remove()
            del self.car_settings[slot]
            del self._dirt[slot]
            self._effects.remove_car(slot)
            if walker := self._walkers.pop(slot, None):
                walker.remove()
        if entrant:
            car = self.add_car(entrant.car, entrant.paint)
            if self._expects_damage:
                car.prepare_for_damage()
            self.cars[slot] = car
            self.car_settings[slot] = entrant.car.settings
            self._dirt[slot] = Dirt(car.root, self.track_view.theme)
            self._effects.add_car(slot, entrant)
            if self.track_view.track.stunts:
                self._walkers[slot] = WalkerView(self.bodies, self.shadows, entrant.paint)
            car.choose_shadow(self._cars_cast_shadows, self._flat_shadow_opacity)
            self._shading.apply(car.shadow)

    def add_car(self, car: Car, paint: str) -> CarView:
        return CarView(self.car_layer, self.shadows, car, paint, self.track_view.quality)

    def set_quality(self, quality: Quality) -> None:
        """Shadows and multisampling change at once. The scenery changes when the next track is loaded."""
        self._close_views()
        self._open_views(quality)
        self.apply_shaders()

    def apply_shaders(self) -> None:
        """Gives every node its shader. Call it after adding anything to the scene."""
        self._shading.apply(self.track_view.root)

    def _open_views(self, quality: Quality) -> None:
        self.quality = quality
        track_view = self.track_view
        self.viewports = Viewports(self._window, track_view.root, self._players, quality)
        self._mirrors: dict[int, Mirror] = {}
        self._effects.set_quality(quality)
        theme = track_view.theme
        root = track_view.root
        # A shadow map cannot follow several cameras.
        has_maps = bool(quality.shadow_map) and self._players == 1
        self._sun = Sun(root, Vec3(*theme.to_sun), quality, self.viewports.cameras[0]) if has_maps else None
        maps = len(quality.shadow_reaches) if has_maps else 0
        # A single map is too coarse for the cars and the land, whose shadows would be blotchy.
        mapped = maps > 1
        self._cars_cast_shadows = mapped
        self._flat_shadow_opacity = theme.shadow_opacity if quality.shadow_map and not mapped else 0.0
        for car in self.cars.values():
            car.choose_shadow(mapped, self._flat_shadow_opacity)
        (track_view.land.show if mapped else track_view.land.hide)(CASTS_SHADOW)
        track_view.painted_shadows.set_shader_input("fade_in", self._sun.painted_fade_in if self._sun else NO_FADE_IN)
        if quality.shiny_cars:
            root.set_shader_input("noise", noise_texture("llvmpipe" not in self._renderer))
        # There are beams for the empty slots too, because a change in their number compiles every shader again.
        max_beams = MAX_HEADLIGHT_CARS if quality.per_pixel else self._players
        beams = min(self._slot_count, max_beams) if theme.time == "night" else 0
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
        if (post_processor := self.viewports.post_processor) and (failed or not post_processor.works()):
            return NO_MULTISAMPLING if self.quality.multisamples and not failed else NO_BUFFERS
        return None

    def use_fixed_pipeline(self) -> None:
        """The fixed pipeline draws most things well enough, but only a shader puts the sky far away."""
        self.track_view.sky.set_scale(SKY_SCALE)

    def _close_views(self) -> None:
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
            reach = (max(MIN_EFFECTS_RANGE, DETAILED_RANGE * self.track_view.quality.detail_range + 1.0) / zoom) ** 2
            close = [near or (car.x - x) ** 2 + (car.y - y) ** 2 < reach for near, car in zip(close, cars, strict=True)]
            self._streaks[index].update(shot, self._is_sheltered(shot))
            if self._floors:
                self._floors[index].set_pos(x - x % (2 * FLOOR_TILE_SIZE), y - y % (2 * FLOOR_TILE_SIZE), 0.0)
        if squares := self.track_view.squares:
            squares.follow([(shot.position.x, shot.position.y) for shot in shots], dt)
        self.damage.update(snapshot, shots)
        for slot, view in self.cars.items():
            car = cars[slot]
            view.update(car, close[slot])
            self._dirt[slot].gather(car, dt)
        lighting = self.track_view.lighting
        lighting.advance(dt)
        if self._shading.beams:
            lighting.aim_headlights(self._shading.beams, cars, self.car_settings, shots, snapshot.damage)
        self._effects.update(cars, close, snapshot.racers, lighting.clock, dt)
        if snapshot.props is not None:
            self._props.update(snapshot.props)
        if self._walkers:
            self._draw_walker(snapshot.walker, dt)
        if self._sun:
            self._sun.follow(shots[0])

    def scatter_shards(self, slot: int, car: CarState, parts: Sequence[Part]) -> None:
        """From those parts of the car in that slot, which have just broken."""
        self._effects.emit_shards(slot, car, parts)

    def show_lettering(self, shown: bool) -> None:
        """Shows or hides the text on signs. Behind a menu, it would be confused with the menu's own text."""
        if shown == (lettering := self.track_view.lettering).is_stashed():
            (lettering.unstash if shown else lettering.stash)()

    def show_mirror(self, viewport: int, car: int, state: CarState | None) -> None:
        """Shows what is behind that car at the top of the viewport. With no `state`, the mirror is hidden."""
        if state and viewport not in self._mirrors:
            self._mirrors[viewport] = Mirror(
                self._window, self.track_view.root, viewport, self.viewports.areas[viewport]
            )
        if state:
            self._mirrors[viewport].update(state, self.car_settings[car])
        elif mirror := self._mirrors.get(viewport):
            mirror.hide()

    def see_from_afar(self, distance: float) -> None:
        """Call after `draw`. Thins the haze and extends the draw distance for a camera that far from its target."""
        camera = self.viewports.cameras[0].node()
        theme = self.track_view.theme
        camera.set_lod_scale(min(1.0, OVERVIEW_LOD_DISTANCE * self.track_view.quality.detail_range / distance) ** 2)
        camera.get_lens().set_near_far(0.04 * distance, max(FAR_PLANE, 4.0 * distance))
        thinned = NodePath("state")
        thinned.set_shader_input("haze", haze_of(theme, 8.0 * distance), priority=1)
        camera.set_initial_state(thinned.get_state())

    def _is_sheltered(self, shot: Shot) -> bool:
        """Whether it is raining and the camera has a roof over it."""
        above = shot.position + Vec3(0.0, 0.0, 9.0)
        return self.track_view.theme.raining and self.track_view.obstacles.clear_share(shot.position, above) < 1.0

    def _draw_walker(self, walker: WalkerState, dt: float) -> None:
        above = Vec3(walker.x, walker.y, walker.z + 0.5)
        reach = 10.0  # m down that the ground is looked for, to put the shadow on it
        clear = self.track_view.obstacles.clear_share(above, above - Vec3(0, 0, reach)) if walker.on_foot else 0.0
        for car, view in self._walkers.items():
            view.update(walker._replace(on_foot=walker.left(car)), dt, above[2] - reach * clear)

    @property
    def is_open(self) -> bool:
        return not self.root.is_empty()

    def close(self) -> None:
        self._close_views()
        for path in (self.root, *self._floors):
            path.remove_node()
