"""The world as the players see, hear and feel it while they drive."""

from panda3d.core import NodePath

from game.audio.mixer import Mixer
from game.audio.soundscape import Soundscape
from game.saves.choices import CameraName
from game.saves.settings import Settings
from game.session.drive import DriveSession
from game.session.rumble import Rumble
from game.session.session import Snapshot
from game.shell.graphics import Graphics
from game.shell.presenter import Presenter
from game.shell.workshop import Workshop
from game.view.cameras.trackside import Trackside
from game.view.follower import Follower
from game.view.guides.ghost_view import GhostView
from game.view.guides.racing_line import add_racing_line
from game.view.guides.see_through import SeeThroughCars
from game.view.guides.signposts import Signposts
from game.view.rendering.warm_up import add_warm_up_geometry
from game.view.world.track_view import TrackView

# Shaders compile during these first frames, before the clock starts.
WARM_UP_FRAMES = 3


class DriveView:
    """It takes over the session, and closes it."""

    def __init__(
        self,
        session: DriveSession,
        graphics: Graphics,
        mixer: Mixer,
        track_view: TrackView,
        view: CameraName,
        workshop: Workshop | None = None,
    ) -> None:
        """An online drive has a `workshop`, for the cars that join it."""
        config = session.config
        cars = session.plan.cameras
        self._session = session
        self._camera_setting = view
        sound = Soundscape(mixer, config, len(cars))
        self._presenter = Presenter(session, graphics, track_view, len(cars), sound, workshop)
        self.scene = scene = self._presenter.scene
        self.followers = [Follower(scene, viewport, car, view) for viewport, car in enumerate(cars)]
        self.frames = 0
        self.ghost_shown = False
        self.mirrors = [False] * len(cars)
        self._rumbles = [Rumble(session.inputs[car]) for car in cars]
        timekeeper = session.timekeeper
        rival = session.plan.ghost
        route = config.track.route
        self._ghost = None
        if timekeeper and timekeeper.has_ghost:
            self._ghost = GhostView(scene, (rival.entrant if rival else config.entrants[timekeeper.car]).car)
        # Three players leave a quarter of the window free, for following the leader.
        self._spare_view = Trackside(route.road) if route and len(scene.viewports.areas) > len(cars) else None
        self._signposts = Signposts(scene, config, cars, graphics.sign_font)
        self._see_through = SeeThroughCars(scene) if workshop else None
        self._racing_line: NodePath | None = None
        self._samples = add_warm_up_geometry(
            scene.root, track_view.root, track_view.lettering, scene.viewports.masks[0]
        )

    def follow(self, car: int) -> None:
        """Move a lone player's camera to another car."""
        self.followers[0].move_to(car)

    def poll(self, dt: float) -> Snapshot | None:
        return self._presenter.poll(dt)

    def draw(self, snapshot: Snapshot, dt: float, settings: Settings, shift: float = 0.0) -> None:
        """`shift` moves the picture right by that share of its width."""
        session = self._session
        pace = self._session.pace
        self.frames += 1
        if self.frames == WARM_UP_FRAMES:
            self._samples.remove_node()
        if settings.camera != self._camera_setting:
            self._camera_setting = self.followers[0].view = settings.camera
        shots = []
        for follower, rumble in zip(self.followers, self._rumbles, strict=True):
            car = follower.car
            looking_back = session.inputs[follower.car].level("look_back") > 0.5
            shots.append(follower.shot(snapshot, dt * pace, looking_back, settings.shake))
            strength = settings.rumble * pace if session.has_own_car(car) else 0.0
            rumble.update(snapshot.cars[car], snapshot.racers[car].scraping, dt, strength)
        if self._spare_view:
            leader = snapshot.order[0] if snapshot.order else 0
            shots.append(self._spare_view.watch(snapshot.cars[leader], snapshot.racers[leader].distance))
        self._presenter.present(snapshot, shots, dt, settings.field_of_view, session.plan.cameras, shift)
        self.mirrors = [follower.show_mirror(snapshot, settings.mirror) for follower in self.followers]
        self._signposts.update(snapshot)
        if self._see_through:
            self._see_through.update(snapshot, self.followers[0].car, shots[0].position)
        self._draw_racing_line(settings.racing_line or bool(session.plan.tips))
        self._draw_ghost(snapshot)

    def close(self) -> None:
        self._presenter.close()

    def _draw_racing_line(self, wanted: bool) -> None:
        config = self._session.config
        if wanted and not self._racing_line and config.track.route:
            self._racing_line = add_racing_line(
                self.scene.root, config.track.route, config.vehicles[self.followers[0].car]
            )
            self.scene.apply_shaders()
        elif self._racing_line and not wanted:
            self._racing_line.remove_node()
            self._racing_line = None

    def _draw_ghost(self, snapshot: Snapshot) -> None:
        timekeeper = self._session.timekeeper
        if not (self._ghost and timekeeper):
            return
        me = snapshot.cars[timekeeper.car]
        ghost = timekeeper.ghost if self._session.has_own_car(timekeeper.car) else None
        self.ghost_shown = bool(ghost)
        if ghost:
            self._ghost.update(ghost.at(snapshot.time - snapshot.racers[timekeeper.car].lap_start), me)
        elif self.frames <= WARM_UP_FRAMES:
            # On top of the player's car the ghost is fully faded, so this compiles its shader unseen.
            self._ghost.update(me, me)
        else:
            self._ghost.hide()
