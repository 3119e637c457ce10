"""Which screen leads to which. Only this module holds all the game's parts; it hands each screen those it needs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.editor.model.document import TrackDocument
from game.race.config import DamageMode, RaceConfig
from game.race.modes import FREE_DRIVE, RACE, TIME_TRIAL, Mode
from game.race.placing import Placing
from game.race.race import AfterTick
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback, open_ghost, open_replay
from game.saves.championship import Season
from game.saves.profile import Profile
from game.screens.career.flow import CareerFlow
from game.screens.career.season import SeasonScreen
from game.screens.career.trophies import TrophiesScreen
from game.screens.common.demo import Demo
from game.screens.common.loading import LoadingScreen
from game.screens.common.menu import ListScreen, Row
from game.screens.daily.flow import DailyFlow
from game.screens.drive.driving import DriveExits, DrivingScreen
from game.screens.drive.pause import PauseScreen
from game.screens.drive.results import ResultsScreen
from game.screens.editor.flow import EditorFlow
from game.screens.editor.menus import EditorStartScreen, unsaved_work
from game.screens.editor.opening import EditorOpeningScreen
from game.screens.options.pad_setup import PadSetupScreen
from game.screens.options.pages import OptionsScreen
from game.screens.replays.library import RecordsScreen, ReplaysScreen
from game.screens.replays.viewer import ViewerScreen
from game.screens.setup.garage import GarageScreen
from game.screens.setup.join import JoinScreen
from game.screens.setup.race import ChallengeSetupScreen, DriveSetupScreen, SeasonSetupScreen, TrackAction
from game.screens.setup.rides import RideExits, RidesScreen
from game.screens.sharing.flow import SharingFlow
from game.screens.towns.driving import TownDrive, remember_route, with_best_score
from game.screens.towns.flow import TownFlow, TownLinks
from game.session.config import LaterRound, SessionConfig
from game.session.local import Pacer, on_own_thread
from game.session.play import PlaySession
from game.shell.graphics import Graphics
from game.shell.screen import Screen, Ui
from game.view.world.track_view import TrackView
from input.player_input import PlayerInput
from models.cars.spec import Car
from models.catalogue import CHAMPIONSHIP_TRACKS, TrackChoice, load_track
from models.formats.files import FileError
from models.towns.track import TownTrack
from models.tracks.track import Track

from .drive_menus import BOARD_NOTE, RESTART_ROUND, DriveMenus
from .title import TitleScreen

if TYPE_CHECKING:
    from game.screens.boards.flow import BoardsFlow
    from game.screens.online.flow import OnlineFlow

SEASON_RESTART_NOTE = "This race starts again. Your earlier rounds keep their points."


class Flow:
    def __init__(
        self,
        ui: Ui,
        profile: Profile,
        graphics: Graphics,
        after_tick: AfterTick | None = None,
        forced_damage: DamageMode | None = None,
    ) -> None:
        """`forced_damage` holds until the player picks another in the settings."""
        self._forced_damage = forced_damage
        self._saved_damage = profile.settings.value.damage
        self._ui = ui
        self._screens = ui.screens
        self._profile = profile
        self._graphics = graphics
        self.pacer: Pacer = on_own_thread
        self.after_tick = after_tick
        self._editor: EditorFlow | None = None
        self._online: OnlineFlow | None = None
        self.sharing = SharingFlow(ui, profile, self.load_and_drive)
        self._boards: BoardsFlow | None = None
        self._drive_menus = DriveMenus(ui, profile.records, self.sharing, self.boards, self._settings_row(), self.title)
        self._career = CareerFlow(ui, profile, self.load_and_drive, self.title)
        self._towns = TownFlow(
            ui, profile, TownLinks(self.load_and_drive, lambda: self._demo, self._host_town, self.sharing.share)
        )
        self._daily = DailyFlow(
            ui,
            profile,
            self.load_and_drive,
            self.title,
            lambda: self._demo,
            self._show_board,
        )

    def close(self) -> None:
        if self._editor:
            self._editor.close()
            self._editor = None
        if self._online:
            self._online.close()

    def online(self) -> "OnlineFlow":
        # The network's libraries are slow to import, and only online play needs them.
        from game.screens.online.flow import OnlineFlow

        if not self._online:
            self._online = OnlineFlow(
                self._ui, self._profile, self._graphics, self.title, lambda: self._demo, self._towns.pick_to_host
            )
        return self._online

    def boards(self) -> "BoardsFlow":
        # The network's libraries are slow to import, and a player may never open a board.
        from game.screens.boards.flow import BoardsFlow

        if not self._boards:
            self._boards = BoardsFlow(self._ui, self._profile, self.load_and_drive)
        return self._boards

    def _host_town(self, town: TrackChoice) -> None:
        self.online().host_town(town)

    def _back_to_town(self, name: str, inputs: Sequence[PlayerInput]) -> None:
        self.title()
        self._towns.show(name, inputs)

    def _show_board(self, track: Track, car: Car) -> None:
        self.boards().show(track, car)

    def edit(self, document: TrackDocument) -> None:
        self.close()
        self._editor = EditorFlow(
            self._ui,
            self._profile,
            self._graphics,
            document,
            self._driving_screen,
            self.title,
            self.sharing.share_as_author,
        )
        self._editor.show()

    def edit_track(self, name: str | None) -> None:
        """With no name, open a blank track, or the menu that offers unsaved work if there is any."""
        if name:
            read = partial(TrackDocument.open, self._profile.storage, name)
            self._screens.switch(lambda: EditorOpeningScreen(read, self.edit, self._could_not_load))
        elif not unsaved_work(self._profile):
            self.edit(TrackDocument(self._profile.storage))
        else:
            self.title()
            self._choose_what_to_edit()

    def _choose_what_to_edit(self) -> None:
        self._screens.push(EditorStartScreen(self._ui, self._profile, self._demo, self.edit))

    def title(self) -> None:
        self._screens.switch(self._title_screen)
        self.close()
        # This comes after the switch, because closing a race can finish a season.
        for season in self._profile.take_unshown_seasons():
            self._show_season(season)

    def update(self) -> None:
        """Call it every frame."""
        if self._online:
            self._online.update()
        self.sharing.update()
        self._offer_pad_setup()

    def _offer_pad_setup(self) -> None:
        """Offer to set up a pad that the game does not know."""
        ui = self._ui
        if self._screens.top.interruptible and ui.window.focused and (pad := ui.devices.pads.pad_needing_setup):
            self._screens.push(PadSetupScreen(ui, self._profile.settings, pad))

    def drive(self, plan: SessionConfig) -> None:
        self.load_and_drive(lambda: plan.race.track, lambda _: plan)

    def load_and_drive(self, find: Callable[[], Track], plan: Callable[[Track], SessionConfig]) -> None:
        planned: list[SessionConfig] = []

        def prepare() -> Track:
            # The plan is made here, on the loading thread, because making a ghost takes a second.
            track = find()
            planned.append(self._daily.counted(plan(track)))
            remember_route(self._profile, planned[0])
            return track

        self._load(prepare, lambda track_view: self._driving_screen(track_view, planned[0]))

    def watch(self, playback: Playback) -> None:
        self._load(lambda: playback.config.track, lambda track_view: self._viewer(track_view, playback, self.title))

    def _load(self, find: Callable[[], Track], then: Callable[[TrackView], Screen]) -> None:
        self._screens.switch(lambda: LoadingScreen(self._screens, self._graphics, find, then, self._could_not_load))

    def _could_not_load(self, error: FileError) -> None:
        self._ui.notify(str(error))
        self.title()

    def _title_screen(self) -> Screen:
        ui = self._ui
        profile = self._profile
        self._demo = demo = Demo(profile.settings, self._graphics, self.pacer, self._screens.redraw)

        def setup(mode: Mode, inputs: Sequence[PlayerInput] = ()) -> Screen:
            actions = [
                TrackAction("Share this track", self.sharing.share, "Copies a code for it, with your best time.")
            ]
            if mode is TIME_TRIAL:
                actions.append(TrackAction("Leaderboard", self._show_board, BOARD_NOTE))
            return DriveSetupScreen(ui, profile, demo, mode, inputs, self.load_and_drive, actions)

        def championship() -> Screen:
            if seasons := profile.seasons.value.unfinished():
                return self._season_screen(seasons[0])
            return SeasonSetupScreen(ui, profile, demo, self._start_round)

        def join() -> Screen:
            return JoinScreen(ui, profile.settings, lambda inputs: self._screens.push(setup(RACE, inputs)))

        def records() -> Screen:
            seasons = profile.seasons.value.finished()
            return RecordsScreen(ui, profile.records, profile.medals, seasons, self._watch_file, self._show_season)

        def drive_ride(path: Path) -> None:
            profile.settings.set(track=str(path), reverse=False)
            while len(self._screens.stack) > 1:
                self._screens.pop()
            self._screens.push(setup(TIME_TRIAL))

        rides = partial(RidesScreen, ui, profile, RideExits(drive_ride, lambda path: self.edit_track(str(path))))
        replay_actions = {
            "Watch": self._watch_file,
            "Race its ghost": self._race_file,
            "Share its lap": self.sharing.share_replay,
        }
        replays = partial(ReplaysScreen, ui, profile.records.replay_folder, replay_actions)
        challenges = partial(ChallengeSetupScreen, ui, profile, demo, self.load_and_drive)
        more = [
            self._opening_row(
                TIME_TRIAL.title, partial(setup, TIME_TRIAL), "Chase medals, and the ghost of your best lap."
            ),
            self._opening_row("Championship", championship, "Six circuits, for points."),
            self._opening_row(
                "Challenges", challenges, "Demolition, bowling, a long jump, drifting and a run on foot."
            ),
            self._opening_row(FREE_DRIVE.title, partial(setup, FREE_DRIVE), "Drift, jump and smash for a score."),
            self._opening_row("Split screen", join, "Two to four players, on a road or in the playground."),
            self._opening_row("Replays", replays, "Watch one, take a photo, or race its ghost."),
            self._opening_row("Records", records),
            self._opening_row("Trophies", partial(TrophiesScreen, ui, profile)),
        ]
        rows = [
            self._opening_row(RACE.title, partial(setup, RACE), "Against as many as 39 rivals."),
            Row("Drive a town", self._towns.show_last, note="Roam, deliver and race, in your own streets."),
            Row("Career", self._career.show, note="Lessons, races, rallies and stunts, for stars."),
            Row("Online", lambda: self.online().show(), note="Race your friends, wherever they are."),
            self._opening_row(
                "More", partial(ListScreen, ui, "More", more), "Other ways to drive, replays and records."
            ),
            self._opening_row(
                "Garage", partial(GarageScreen, ui, profile, demo), "Eight cars, their paint and their set-up."
            ),
            Row("Track editor", self._choose_what_to_edit, note="Draw a road, and drive it."),
            Row("Share codes", self.sharing.show_received, note="Paste a friend's track or lap, and beat their time."),
            self._opening_row("Import a ride", rides, "Drive your own ride, run or route, from its file."),
            self._settings_row(),
            Row("Quit", self._screens.quit),
        ]
        return TitleScreen(ui, demo, rows, self._daily.title_card(), self._towns.title_card())

    def _opening_row(self, label: str, make: Callable[[], Screen], note: str = "") -> Row:
        return Row(label, lambda: self._screens.push(make()), note=note)

    def _settings_row(self) -> Row:
        return self._opening_row("Settings", partial(OptionsScreen, self._ui, self._profile.settings, self._graphics))

    def _season_screen(self, season: Season) -> Screen:
        return SeasonScreen(self._ui, season, self._start_round, self._profile.give_up_season)

    def _show_season(self, season: Season) -> None:
        self._screens.push(self._season_screen(season))

    def _start_round(self, season: Season) -> None:
        index = len(season.results)
        garage = self._profile.settings.value.with_setup_and_livery

        def record(result: list[Placing]) -> None:
            self._profile.save_season(season.with_result(index, [placing.car for placing in result]))

        def carry_on() -> None:
            self.title()
            saved = self._profile.seasons.value.seasons.get(season.key)
            if saved and not saved.over:
                self._show_season(saved)

        self.load_and_drive(
            lambda: load_track(CHAMPIONSHIP_TRACKS[index]),
            lambda track: SessionConfig(
                season.next_race(track, garage),
                on_result=record,
                for_points=True,
                carry_on=carry_on,
                later_round=LaterRound(SEASON_RESTART_NOTE) if index else None,
            ),
        )

    def _driving_screen(self, track_view: TrackView, plan: SessionConfig, first: SessionConfig | None = None) -> Screen:
        """`first` is driven in place of `plan` until the first restart."""
        ui = self._ui
        profile = self._profile
        plan = plan.moved_to(track_view.track)
        driven = with_best_score(profile, first or plan).with_damage(self._damage_mode())
        session = PlaySession(driven, ui.devices, profile.records, profile.medals, self.pacer, self.after_tick)

        def restart() -> None:
            if plan.later_round and plan.later_round.on_restart:
                plan.later_round.on_restart()
            self._screens.switch(lambda: self._driving_screen(track_view, plan))

        def carry_on(from_now_on: SessionConfig, now: SessionConfig) -> None:
            self._screens.switch(lambda: self._driving_screen(track_view, from_now_on, now))

        town = None
        if isinstance(track_view.track, TownTrack):
            town = TownDrive(ui, profile, session, carry_on, self.load_and_drive, self._back_to_town)

        def pause(reason: str, focus_on: str = "") -> None:
            choices = partial(self._drive_menus.pause_rows, session, restart, town)
            self._screens.push(PauseScreen(ui, list(session.inputs.values()), reason, choices, focus_on))

        def reloaded(new: TrackView) -> None:
            """A lone player who is under way carries on from the same place."""
            place = session.lone_place()
            if place and session.config.mode.timed:
                ui.notify("Reloaded as a free drive. Restart for the grid.")
            onward = plan.moved_to(new.track).free_drive_near(place) if place else None
            self._screens.switch(lambda: self._driving_screen(new, plan, onward))

        # In a later round, the restart key opens the pause menu, which says what a restart does there.
        on_restart_key = partial(pause, "", RESTART_ROUND) if plan.later_round else restart
        results = partial(self._show_results, track_view, session, restart, town)
        exits = DriveExits(pause, results, on_restart_key, reloaded, town.show_map if town else None)
        return DrivingScreen(ui, profile.settings, self._graphics, track_view, session, exits)

    def _damage_mode(self) -> DamageMode:
        if (chosen := self._profile.settings.value.damage) != self._saved_damage:
            self._forced_damage = None
        return self._forced_damage or chosen

    def _show_results(
        self, track_view: TrackView, session: PlaySession, restart: Callable[[], None], town: TownDrive | None
    ) -> None:
        """Show the results over the drive, or over its replay if the player has just watched that."""
        plan = session.plan
        result = session.result
        recording = session.recording
        assert result

        def watch() -> None:
            assert recording
            back = partial(self._show_results, track_view, session, restart, town)
            save = partial(self._profile.records.save_replay, recording)
            self._screens.switch(
                lambda: self._viewer(track_view, Playback(make_replay(recording), plan.race), back, save)
            )

        choices = partial(self._drive_menus.result_rows, session, restart, watch, town)
        if plan.is_daily:
            self._screens.push(self._daily.result_screen(choices, plan.rival_time))
            return
        news = "That is your best score in this car." if session.beat_the_record else ""
        if town:
            news = f"{town.result_news()} {news}".strip()
        self._screens.push(ResultsScreen(self._ui, plan, result, session.placed, choices, news))

    def _viewer(
        self,
        track_view: TrackView,
        playback: Playback,
        leave: Callable[[], None],
        save: Callable[[], None] | None = None,
    ) -> Screen:
        settings = self._profile.settings
        save_photo = self._profile.save_photo
        return ViewerScreen(self._ui, settings, self._graphics, track_view, playback, leave, save, save_photo)

    def _race_file(self, path: Path) -> None:
        """Start a time trial against a replay's best lap, on the same track and in the same car."""
        settings = self._profile.settings.value
        ghosts: list[Ghost] = []

        def read() -> Track:
            ghosts.append(open_ghost(path))
            return ghosts[0].track

        def plan(track: Track) -> SessionConfig:
            you = settings.player(ghosts[0].entrant.car)
            return SessionConfig(RaceConfig(track, [you], TIME_TRIAL, None, TIME_TRIAL.countdown), ghost=ghosts[0])

        self.load_and_drive(read, plan)

    def _watch_file(self, path: Path) -> None:
        opened: list[Playback] = []

        def read() -> Track:
            opened.append(open_replay(path))
            return opened[0].config.track

        self._load(read, lambda track_view: self._viewer(track_view, opened[0], self.title))
