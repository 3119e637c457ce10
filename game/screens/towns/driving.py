"""What a drive in a town adds to the pause menu and the results: the map, the traffic, and the way back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from game.race.config import MAX_CARS, RaceConfig
from game.race.modes import FREE_DRIVE, RACE, DeliveriesMode
from game.saves.profile import Profile
from game.screens.common.menu import Row
from game.screens.setup.race import StartDrive
from game.session.config import SessionConfig
from game.session.play import PlaySession
from game.shell.screen import Ui
from game.ui.legible import legible
from game.ui.towns.guidance import heading_of
from input.player_input import PlayerInput
from models.catalogue import build_track
from models.formats.codes import code_in
from models.towns.finding import with_route
from models.towns.graph import StreetPoint
from models.towns.route_path import RoutePath
from models.towns.starts import Whereabouts
from models.towns.track import TownTrack
from models.tracks.track import Track

from .big_map import BigMapScreen, MapExits
from .planner import PlannerScreen
from .route_edit import named

CarryOn = Callable[[SessionConfig, SessionConfig], None]
"""It starts the drive again in the same town. It is given the plan for any restart, and the one to drive now."""


def remember_route(profile: Profile, plan: SessionConfig) -> None:
    track, chosen = plan.race.track, plan.track_choice
    if isinstance(track, TownTrack) and (route := track.file.route) and chosen and not code_in(chosen.name):
        profile.towns.change(lambda choices: choices.with_route(chosen.name, route))


def with_best_score(profile: Profile, plan: SessionConfig) -> SessionConfig:
    """Someone who delivers alone is shown their best score."""
    best = _best_score(profile, plan)
    return replace(plan, score_targets=[("Best", best)]) if best else plan


def _best_score(profile: Profile, plan: SessionConfig) -> int:
    race = plan.race
    if not isinstance(race.mode, DeliveriesMode) or len(plan.players) > 1:
        return 0
    return profile.records.best_score(race.track, race.entrants[plan.cameras[0]].car, race.mode)


class TownDrive:
    """The session's track must be a town."""

    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        session: PlaySession,
        carry_on: CarryOn,
        drive: StartDrive,
        show_town: Callable[[str, list[PlayerInput]], None],
    ) -> None:
        track = session.config.track
        assert isinstance(track, TownTrack)
        self._ui = ui
        self._profile = profile
        self._session = session
        self._track = track
        self._carry_on = carry_on
        self._drive = drive
        self._show_town = show_town

    def show_map(self, car: int) -> None:
        exits = MapExits(self._jump, partial(self._plan_race, car)) if self._is_roaming else MapExits()
        self._ui.screens.push(BigMapScreen(self._ui, self._profile.settings.value, self._session, car, exits))

    def pause_rows(self) -> list[Row]:
        first = self._session.plan.cameras[0]
        if not self._is_roaming:
            return [Row("Map", partial(self.show_map, first))]
        return [
            Row("Map", partial(self.show_map, first), note="See where you are, and jump to any street."),
            Row("Plan a race", partial(self._plan_race, first), note="Click on the map to lay out a route."),
            Row(
                "Turn traffic off" if self._session.config.traffic else "Turn traffic on",
                self._switch_traffic,
                note="You carry on from the nearest street, and the score starts again.",
            ),
        ]

    def leaving_rows(self) -> list[Row]:
        plan = self._session.plan
        if not plan.track_choice:
            return []
        inputs = [player.input for player in plan.players if player.input]
        back = partial(self._show_town, plan.track_choice.name, inputs)
        return [Row(f"Back to {legible(self._track.town.name, 'the town')}", back, note="Another mode, route or car.")]

    def result_news(self) -> str:
        """How the deliveries went. It is empty after any other drive."""
        session = self._session
        config, snapshot = session.config, session.snapshot
        if not (isinstance(config.mode, DeliveriesMode) and snapshot):
            return ""
        counts = [
            f"{config.entrants[slot].name} delivered {snapshot.racers[slot].gates:.0f}."
            for slot in session.plan.cameras
        ]
        best = 0 if session.beat_the_record else _best_score(self._profile, session.plan)
        return " ".join([*counts, *([f"Your best score in this car is {best:,}."] if best else [])])

    @property
    def _is_roaming(self) -> bool:
        return self._session.config.mode is FREE_DRIVE and not self._track.route

    def _jump(self, point: StreetPoint) -> None:
        """Everyone at the screen goes together."""
        plan = self._session.plan
        there = tuple(Whereabouts(*point.position) for _ in plan.players)
        moved = replace(plan, race=replace(plan.race, start_near=there))
        self._carry_on(moved, moved)

    def _switch_traffic(self) -> None:
        plan, snapshot = self._session.plan, self._session.snapshot
        self._profile.towns.set(traffic=not plan.race.traffic)
        switched = replace(plan, race=replace(plan.race, traffic=not plan.race.traffic))
        cars = [snapshot.cars[slot] for slot in plan.cameras] if snapshot else []
        here = tuple(Whereabouts(car.x, car.y, car.z, heading_of(car)) for car in cars)
        self._carry_on(switched, replace(switched, race=replace(switched.race, start_near=here)))

    def _plan_race(self, car: int) -> None:
        planner = PlannerScreen(self._ui, self._track.town, self._profile.settings.value.miles, self._race)
        if snapshot := self._session.snapshot:
            planner.show_car(snapshot.cars[car], self._session.config.entrants[car].paint)
        self._ui.screens.push(planner)

    def _race(self, path: RoutePath) -> None:
        """The same people and cars race it, against the rivals of their last race."""
        plan, settings = self._session.plan, self._profile.settings.value
        known = self._profile.towns.value.routes_in(plan.track_choice.name) if plan.track_choice else ()
        route = named(self._track.town.site, path, known)
        people = [plan.race.entrants[slot] for slot in plan.cameras]
        chosen = plan.track_choice._replace(route=route) if plan.track_choice else None
        self._profile.towns.set(mode="race")

        def plan_on(track: Track) -> SessionConfig:
            rivals = min(settings.rivals, (track.max_cars or MAX_CARS) - len(people)) if len(people) == 1 else 0
            race = RaceConfig(track, settings.line_up(track, people, rivals), RACE, settings.laps, RACE.countdown)
            return SessionConfig(race, plan.players, chosen)

        self._drive(lambda: build_track(with_route(self._track.source, route)), plan_on)
