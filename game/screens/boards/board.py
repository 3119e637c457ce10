"""A leaderboard: what the player can do on the left, and the table of laps on the right."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from game.online.protocol.boards import BoardEntry
from game.race.laps import clock_text
from game.replay.contents import Replay
from game.saves.profile import Profile
from game.saves.records import ghost_ms, is_solo_ghost, record_key
from game.screens.common.menu import LEFT, ListScreen, Menu, Row
from game.screens.common.player_name import name_screen, saved_name
from game.screens.sharing.consent import ask_before_sending
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.palette import ACCENT, COOL, MUTED
from models.cars.spec import Car
from models.formats.files import one_line
from models.towns.privacy import real_town_name
from models.tracks.track import Track

from .browser import Activity, BoardBrowser
from .table import BoardTable

NEWS_ABOVE_BOTTOM = 150.0  # canvas units
GHOST_LOOK_SECONDS = 0.5  # between looks for the player's best lap, which may still be on its way to the disk
ACTIVITIES: dict[Activity, str] = {
    "reading": "Asking the server\N{HORIZONTAL ELLIPSIS}",
    "sending": "The server is checking your lap. You need not wait for it here.",
    "fetching": "Fetching the ghost\N{HORIZONTAL ELLIPSIS}",
    "changing": "Telling the server\N{HORIZONTAL ELLIPSIS}",
}
NAME_NOTE = "Everyone on this server sees it, so a nickname is best."


class BoardExits(NamedTuple):
    race: Callable[[BoardEntry, Replay], None]
    drive: Callable[[], None]  # with no ghost from the board
    choose_server: Callable[[], None]
    on_answer: Callable[[str], None]  # It is given the server's name.


class BoardScreen(Menu):
    """It takes over the browser. Up and down go through the rows and then the table; left and right turn its pages."""

    title = "Leaderboard"
    width = 340.0

    def __init__(
        self, ui: Ui, profile: Profile, track: Track, car: Car, browser: BoardBrowser, exits: BoardExits
    ) -> None:
        super().__init__(ui)
        self._profile = profile
        self._track = track
        self._car = car
        self._browser = browser
        self._exits = exits
        self._entry_focus: int | None = None  # an index into the table, while the focus is there
        self._entry_spots: list[tuple[float, float]] = []
        self._is_solo = cache(is_solo_ghost)
        self._best_lap = self._find_best_lap()
        self._since_look = 0.0  # s
        self._own: BoardEntry | None = None  # as of the last answer
        browser.read()

    def rows(self) -> list[Row]:
        page = self._browser.page
        server = Row("Change server", self._exits.choose_server, note="Each server has boards and names of its own.")
        if not page:
            first = Row("Cancel", self.back) if self._browser.activity else Row("Try again", self._browser.read)
            return [first, server]
        rows = [self._send_row(), self._view_row(), Row("Name", self._rename, self._name, note=NAME_NOTE), server]
        if page.own:
            rows.append(Row("Remove my lap", self._confirm_removal, note="From this board. Your own record stays."))
        if entry := self._focused_entry:
            rows = [row._replace(note=self._race_note(entry)) for row in rows]
        return rows

    def highlights_whole_row(self) -> bool:
        return self._entry_focus is None

    def prompts(self) -> list[tuple[str, str]]:
        accept = "Race this ghost" if self._focused_entry else "Select"
        return [("accept", accept), *([("adjust", "Page")] if self._turns else []), ("back", "Back")]

    def decorate(self, pen: Pen) -> None:
        browser = self._browser
        table = BoardTable(pen, LEFT + self.width + 30)
        heading = self._track.name
        subheading = " \N{MIDDLE DOT} ".join(filter(None, [self._car.name, browser.server_name]))
        activity = ACTIVITIES[browser.activity] if browser.activity else ""
        self._entry_spots = []
        if not browser.page:
            table.draw_message(heading, subheading, activity or browser.news.text)
            return
        if browser.page.shown:
            self._draw_table(table, heading, subheading)
        else:
            table.draw_message(heading, subheading, "Nobody has sent a lap yet. The top place is there for the taking.")
        colour = ACCENT if browser.news.is_problem else COOL
        text, colour = (browser.news.text, colour) if browser.news.text else (activity, MUTED)
        pen.text(text, LEFT + 14, pen.height - NEWS_ABOVE_BOTTOM, 18, colour, wrap=self.width - 20)

    def handle(self, dt: float) -> None:
        was_sending = self._browser.activity == "sending"
        if self._browser.update() and self.ui.screens.top is self:
            self._take_answer(was_sending)
        if self.ui.screens.top is not self:
            return
        self._since_look += dt
        if self._since_look > GHOST_LOOK_SECONDS:
            self._since_look = 0.0
            if (best_lap := self._find_best_lap()) != self._best_lap:
                self._best_lap = best_lap
                self.ui.screens.redraw()
        super().handle(dt)

    def move(self, move: str) -> None:
        entry = self._focused_entry
        if move in ("up", "down"):
            rows = len(self.rows())
            place = self.focus if self._entry_focus is None else rows + self._entry_focus
            place = (place + (1 if move == "down" else -1)) % (rows + len(self._entries))
            if place < rows:
                self._focus_on(place)
            else:
                self._focus_on_entry(place - rows)
        elif move in ("left", "right", "adjust"):
            self._turn(-1 if move == "left" else 1)
        elif move in ("accept", "start") and entry:
            self.ui.mixer.play("accept")
            self._race(entry)
        else:
            super().move(move)

    def close(self) -> None:
        self._browser.close()

    def status(self) -> Status:
        return super().status() | {
            "entries": [[entry.rank, entry.name, entry.time] for entry in self._entries],
            "entry_focus": self._entry_focus,
            "entry_spots": self._entry_spots,
            "activity": self._browser.activity,
            "news": self._browser.news.text,
        }

    @property
    def _entries(self) -> tuple[BoardEntry, ...]:
        return self._browser.page.shown if self._browser.page else ()

    @property
    def _focused_entry(self) -> BoardEntry | None:
        return None if self._entry_focus is None else self._entries[self._entry_focus]

    @property
    def _turns(self) -> list[int]:
        return [way for way in (-1, 1) if self._browser.can_turn(way)]

    @property
    def _name(self) -> str:
        """The one that the player owns on this server, or else their usual one."""
        page = self._browser.page
        return (page and page.name) or saved_name(self._profile.settings)

    def _find_best_lap(self) -> Path | None:
        """One from a race may fail its check, so it is offered only if there is no other."""
        files = self._profile.records.ghost_files(record_key(self._track, self._car))
        return next(filter(self._is_solo, files), files[0]) if files else None

    def _draw_table(self, table: BoardTable, heading: str, subheading: str) -> None:
        assert self._browser.page
        areas = table.draw(heading, subheading, self._browser.page, self._entry_focus, self._turns)
        scale = self.ui.canvas.scale
        for index, (x, y, width, height) in enumerate(areas.entries):
            self.hotspot(x, y, width, height, partial(self.move, "accept"), partial(self._focus_on_entry, index))
            self._entry_spots.append(((x + width / 2) * scale, (y + height / 2) * scale))
        for way, area in areas.arrows.items():
            self.hotspot(*area, partial(self._turn, way))

    def _take_answer(self, was_sending: bool) -> None:
        browser = self._browser
        self.ui.screens.redraw()
        if self._entry_focus is not None:
            self._entry_focus = min(self._entry_focus, len(self._entries) - 1) if self._entries else None
        if browser.page:
            self._exits.on_answer(browser.server_name)
            if was_sending and browser.page.own != self._own:
                self.ui.mixer.play("record")
            self._own = browser.page.own
        if browser.is_name_refused:
            self._ask_name(self._send_as if was_sending else self._rename_to, "Pick another name", browser.news.text)

    def _send_row(self) -> Row:
        assert self._browser.page
        own = self._browser.page.own
        if self._browser.activity == "sending":
            return Row("Checking your lap\N{HORIZONTAL ELLIPSIS}")
        time = ghost_ms(self._best_lap) if self._best_lap else None
        if own and not (time and time < own.time):
            return self._next_rival_row(own)
        if not time:
            note = "You have none to send yet. It must be in this car, with no rewind or short cut."
            return Row("Drive a lap", self._exits.drive, note=note)
        note = (
            f"Sends this lap, its track and your name to {self._browser.server_name}. "
            "Anyone there can then race its ghost."
        )
        return Row("Send my best lap", self._send, clock_text(time / 1000), note=note)

    def _next_rival_row(self, own: BoardEntry) -> Row:
        """With nothing to send, the first row is the next lap to beat."""
        ahead = [entry for entry in self._entries if entry.time < own.time]
        rival = ahead[-1] if ahead else own
        label = f"Race {rival.name}" if ahead else "Race my own lap"
        note = f"Your best lap is on the board. {self._race_note(rival)}"
        return Row(label, partial(self._race, rival), clock_text(rival.time / 1000), note=note)

    def _view_row(self) -> Row:
        page = self._browser.page
        assert page
        if page.own and page.own not in page.shown:
            return Row("Go to my place", self._browser.read, note="With the drivers just ahead of you and just behind.")
        if self._browser.can_turn(-1):
            return Row("Go to the top", partial(self._browser.read, 1), note="The quickest laps.")
        return Row("Refresh", partial(self._browser.read, 1), note="Ask the server for the latest laps.")

    def _race_note(self, entry: BoardEntry) -> str:
        assert self._browser.page
        own = self._browser.page.own
        if entry == own:
            return "Race the ghost of the lap that you sent."
        note = f"Race the ghost of {entry.name} in a time trial."
        best = own.time if own else self._best_lap and ghost_ms(self._best_lap)
        if best and entry.time < best:
            return f"{note} It is {(best - entry.time) / 1000:.3f} s quicker than you."
        return note

    def _race(self, entry: BoardEntry) -> None:
        self._browser.fetch_ghost(entry, partial(self._exits.race, entry))
        self.ui.screens.redraw()

    def _turn(self, way: int) -> None:
        if self._browser.can_turn(way):
            self.ui.mixer.play("move")
            self._browser.turn(way)
            self.ui.screens.redraw()

    def _send(self) -> None:
        owner = f"The owner of {self._browser.server_name}"
        ask_before_sending(self.ui, real_town_name(self._track.source), owner, "Send the lap", self._send_named)

    def _send_named(self) -> None:
        if self._name:
            self._send_as(self._name)
        else:
            self._ask_name(self._send_as)

    def _send_as(self, name: str) -> None:
        if best_lap := self._find_best_lap():
            # Their usual name may be taken on this server, and the one that they pick here does not replace it.
            if not saved_name(self._profile.settings):
                self._profile.settings.set(name=name)
            self._browser.send(name, best_lap)

    def _rename(self) -> None:
        if not self._browser.activity:
            self._ask_name(self._rename_to)

    def _rename_to(self, name: str) -> None:
        if self._browser.page and self._browser.page.name:
            self._browser.rename(name)
        else:
            self._profile.settings.set(name=name)

    def _ask_name(self, then: Callable[[str], None], title: str = "Your name", note: str = NAME_NOTE) -> None:
        self.ui.screens.push(name_screen(self.ui, title, note, self._name, lambda name: then(one_line(name))))

    def _confirm_removal(self) -> None:
        def remove() -> None:
            self.ui.screens.pop()
            self.focus = 0
            self._browser.remove_own_entry()

        note = "You lose your place, and nobody can race its ghost. Your own record stays."
        rows = [Row("Keep it", self.ui.screens.pop, note=note), Row("Remove it", remove, note=note)]
        if not self._browser.activity:
            self.ui.screens.push(ListScreen(self.ui, "Remove your lap?", rows))

    def _focus_on(self, index: int) -> None:
        if self._entry_focus is not None:
            self._entry_focus = None
            self.ui.screens.redraw()
        super()._focus_on(index)

    def _focus_on_entry(self, index: int) -> None:
        # The pointer may be over a row of the page that an answer has just replaced.
        if index != self._entry_focus and index < len(self._entries):
            self._entry_focus = index
            self.ui.mixer.play("move", 0.6)
            self.ui.screens.redraw()
