"""The screen that lies under all the others for as long as the player is in the game: the drive, or its loading."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.race.laps import clock_text
from game.screens.common.loading import LoadingBar
from game.screens.drive.driving import asks_for_the_map
from game.screens.setup.garage import GarageScreen
from game.shell.graphics import Graphics
from game.shell.screen import Screen, Status
from game.ui.canvas import Pen
from game.ui.chat_log import draw_chat_log
from game.ui.hud import MARGIN
from game.ui.palette import GLASS
from game.ui.prompts import pad_name
from game.ui.towns import minimap as town_minimap
from game.view.rendering.mirror import mirror_box

from . import words
from .banner import BANNER_TOP, Banner, Prompt
from .boards import SMALL_WIDTH, PeopleBoard
from .drive import OnlineDrive
from .game import OnlineGame
from .rounds import Rounds

BOARD_ROWS = 8
CHAT_WIDTH = 330.0  # canvas units
CHAT_HEIGHT = 110.0  # canvas units
MINIMAP_ROOM = 156.0  # canvas units
TOWN_MINIMAP_ROOM = town_minimap.HEIGHT + 10.0  # canvas units
CHAT_SECONDS = 10.0  # for which a line stays over the drive
PROMPT_SECONDS = 3.0  # after the start, for which the keys are still shown
WARNING_LAG = 1.5  # s behind the shared clock, which is half of what the lap checks put up with
READY_KEY = "tab"
READY_BUTTON = "dpad_right"  # In a round, where there is nothing to get ready for, it opens the chat.


class RoundExits(NamedTuple):
    each_frame: Callable[[float], None]
    menu: Callable[[], None]
    chat: Callable[[], None]
    town_map: Callable[[], None]
    closed: Callable[[], None]


class OnlineDrivingScreen(Screen):
    music = "driving"

    def __init__(self, game: OnlineGame, graphics: Graphics, rounds: Rounds, exits: RoundExits) -> None:
        self._game = game
        self._ui = game.ui
        self._loader = graphics.loader
        self._rounds = rounds
        self._exits = exits
        self._line_ages: dict[int, float] = {}  # s, by the number of each line of chat that is still shown
        self._lines_seen = game.view.lines_so_far

    @property
    def is_driving(self) -> bool:
        return bool(self._rounds.drive)

    def build(self, pen: Pen) -> None:
        game, drive = self._game, self._rounds.drive
        self._pen = pen
        self.uses_pointer = not drive or game.in_lobby or drive.session.is_watching
        heading = game.view.name if game.in_lobby and not game.is_roaming else game.round.track.title
        self._bar = None if drive else LoadingBar(pen, heading)
        self._board: PeopleBoard | None = None
        if drive:
            drive.build_tags(pen)
            drive.build_hud(pen)
        if drive and game.round.kind != "race":
            x = pen.width - MARGIN - SMALL_WIDTH if game.in_lobby else MARGIN
            self._board = PeopleBoard(pen.group(x, MARGIN + 54 if game.in_lobby else MARGIN), game, BOARD_ROWS, True)
        map_room = 0.0 if game.in_lobby else MINIMAP_ROOM
        self._chat = pen.group(MARGIN, pen.height - MARGIN - (TOWN_MINIMAP_ROOM if game.round.track.town else map_room))
        self._chat_shown: object = None
        self._banner = Banner(pen)

    def handle(self, dt: float) -> None:
        ui, drive = self._ui, self._rounds.drive
        keyboard = ui.devices.keyboard
        if ui.clock.stalled:
            keyboard.release_all()  # The release of a key may have been lost while the title bar was held.
        if not ui.window.focused:
            return
        pressed: set[str] = set()
        if drive:
            drive.read_input()
            pressed = {action for action, count in drive.session.input.presses.items() if count}
        # These keys give way to any action that the player has bound to them.
        spare = set() if pressed else {*keyboard.pressed, *(ui.devices.last_pad.pressed if ui.devices.last_pad else ())}
        if keyboard.chord & {"lalt", "ralt"}:
            spare.clear()
        if "pause" in pressed or spare & {"escape", "start"} or "mouse3" in ui.window.clicks:
            self._exits.menu()
        elif self._game.in_lobby and spare & {READY_KEY, READY_BUTTON}:
            self._toggle_ready()
        elif spare & {"enter", READY_BUTTON}:
            self._exits.chat()
        elif drive and asks_for_the_map(drive.session.input):
            self._exits.town_map()
        elif "restart" in pressed:
            self._rounds.restart()
        elif "mouse1" in ui.window.clicks and (pointer := ui.window.pointer) and self.uses_pointer:
            self._banner.click(pointer[0] / ui.canvas.scale, pointer[1] / ui.canvas.scale)

    def _toggle_ready(self) -> None:
        self._ui.mixer.play("accept")
        self._game.toggle_ready()

    def animate(self, dt: float) -> None:
        screens = self._ui.screens
        self._exits.each_frame(dt)
        if self not in screens.stack:
            return
        on_top = screens.top is self
        self._age_lines(dt)
        if drive := self._rounds.drive:
            if not (on_top and self._ui.window.focused):
                drive.release()
            drive.animate(dt, on_top, isinstance(screens.top, GarageScreen))
        if on_top and not screens.stale:
            self._update_signs(drive)

    def _age_lines(self, dt: float) -> None:
        view = self._game.view
        ages = {number: age + dt for number, age in self._line_ages.items() if age < CHAT_SECONDS}
        if view.lines_so_far != self._lines_seen:
            new = [line for line in view.lines if line.number >= self._lines_seen]
            self._lines_seen = view.lines_so_far
            ages |= {line.number: 0.0 for line in new}
            if any(line.member != view.me for line in new):
                self._ui.mixer.play("move")
        self._line_ages = ages

    def _update_signs(self, drive: OnlineDrive | None) -> None:
        view = self._game.view
        if self._bar:
            self._bar.show(self._loader.progress if view.track else view.fetched)
        if self._board:
            self._board.update()
        if (shown := (list(self._line_ages), view.muted)) != self._chat_shown:
            self._chat_shown = shown
            self._chat.clear()
            lines = [words.chat_line(line) for line in view.lines if line.number in self._line_ages]
            draw_chat_log(self._chat, lines, CHAT_WIDTH, CHAT_HEIGHT, GLASS)
        top = BANNER_TOP
        if drive and drive.view.mirrors[0]:
            _, y, _, height = mirror_box(self._pen.width, self._pen.height)
            top += round(y + height)
        if self._game.is_silent:
            self._banner.show("The connection is silent. Waiting for the server", [], top, alarm=True)
        elif drive and drive.run.drives and drive.seconds_behind > WARNING_LAG and not self._game.view.round_is_over:
            self._banner.show("This computer is falling behind. Try a lower quality", [], top, alarm=True)
        else:
            self._banner.show(self._headline(drive), self._prompts(drive), top)

    def _headline(self, drive: OnlineDrive | None) -> str:
        game = self._game
        if game.view.round_is_over:
            return "Back to the lobby in a moment"
        if not drive:
            return words.loading_text(game.view)
        if game.in_lobby:
            return game.lobby_wait
        session = drive.session
        if drive.waits_for_the_start:
            return words.start_wait(game.view) if drive.run.drives else "You watch this race, and drive the next"
        if session.is_watching:
            return f"Watching {drive.followed_name or 'the track'}" + (
                "" if session.finish else ". You drive next round"
            )
        if session.has_lost_contact:
            return "No contact, until you are up to speed"
        if session.seconds_to_deadline == 0.0 and game.round.kind == "time-attack":
            return "Time is up. Only laps under way still count"
        just_begun = not session.snapshot or session.snapshot.time < 0.0
        if just_begun and (last := self._rounds.last_lap):
            return f"Your last time was {clock_text(last)}"
        return ""

    def _prompts(self, drive: OnlineDrive | None) -> list[Prompt]:
        game = self._game
        pad = self._ui.devices.last_pad
        snapshot = drive.session.snapshot if drive else None
        under_way = drive and snapshot and snapshot.time > PROMPT_SECONDS and not drive.session.is_watching
        if drive and under_way and not game.in_lobby and not (drive.session.finish and game.round.kind != "race"):
            return []
        prompts = [Prompt(self._name_of("pause") or "Esc", "Lobby" if game.in_lobby else "Menu", self._exits.menu)]
        spare_button = pad_name(READY_BUTTON, pad)
        if game.in_lobby:
            meaning = "Not ready" if game.is_ready else "Get ready"
            prompts.append(Prompt(spare_button if pad else "Tab", meaning, self._toggle_ready))
        elif drive and drive.session.is_watching:
            prompts.append(Prompt("Left / Right", "Car", partial(drive.watch_next, 1)))
        elif drive and game.round.kind == "time-attack" and (restart := self._name_of("restart")):
            prompts.append(Prompt(restart, "Restart", self._rounds.restart))
        if not (pad and game.in_lobby):
            prompts.append(Prompt(spare_button if pad else "Enter", "Chat", self._exits.chat))
        return prompts

    def _name_of(self, action: str) -> str:
        """Of its first control on the device in use, if it has one."""
        on_pad = bool(self._ui.devices.last_pad)
        bindings = self._game.profile.settings.value.bindings[action]
        return next((self._ui.name_of(each) for each in bindings if each and (each.kind != "key") == on_pad), "")

    def close(self) -> None:
        self._exits.closed()

    def status(self) -> Status:
        view, drive = self._game.view, self._rounds.drive
        results = view.results.results if view.results else ()
        status: Status = {
            "round": self._game.round.kind,
            "loaded": bool(drive),
            "players": {member.name: {"ready": each.ready, "car": member.car.model} for member, each in view.people},
            "results": [[result.name, result.outcome, result.time, result.total] for result in results],
        }
        if drive and (snapshot := drive.session.snapshot):
            status |= {
                "time": snapshot.time,
                "cars": [car._asdict() for car in snapshot.cars],
                "racers": [racer._asdict() for racer in snapshot.racers],
                "drawn": [entrant.name for slot in drive.view.scene.cars if (entrant := snapshot.entrants[slot])],
                "asked": [controls._asdict() for controls in drive.session.sent.values()],
                "watching": drive.followed_name if drive.session.is_watching else None,
            }
        return status
