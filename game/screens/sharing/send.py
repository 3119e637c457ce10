"""The page that copies a code, and shows what a friend will get."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import NamedTuple

from game.race.laps import clock_text
from game.saves.profile import Profile
from game.screens.common.menu import Menu, Row, choice
from game.screens.common.player_name import ask_name, saved_name
from game.sharing.attachments import Attachment
from game.sharing.inbox import file_stem
from game.sharing.shared_track import NeedsAFileError, SharedTrack, TimeToBeat
from game.shell import clipboard
from game.shell.screen import Status, Ui
from game.ui.canvas import Pen
from game.ui.dial import distance_text
from game.ui.minimap import Minimap
from game.ui.palette import ACCENT, FAINT, MUTED, PANEL, WHITE
from models.formats.codes import CHAT_LENGTH, SUFFIX
from models.formats.files import FileError
from models.tracks.track import Track

from .send_town import SendTownScreen

CARD_WIDTH = 420.0  # canvas units
CARD_HEIGHT = 430.0  # canvas units
SHOWN_CHARACTERS = 34  # of the code


class ToSend(NamedTuple):
    track: Track
    time: TimeToBeat | None
    lap_file: Path | None = None  # the replay or ghost of that time, for a town that must go as a file


FindTime = Callable[[str, bool], ToSend]
"""Given the player's name and whether to include the ghost, gives what to send. It is called on a worker thread."""


class _Made(NamedTuple):
    track: Track
    time: TimeToBeat | None
    code: str
    car_name: str


class SendScreen(Menu):
    """It copies the code as soon as that is made, unless it is too long to post."""

    width = 400.0

    def __init__(self, ui: Ui, profile: Profile, worker: Executor, find: FindTime, with_ghost: bool | None) -> None:
        """`with_ghost` is None for someone else's code, which is passed on as it is."""
        super().__init__(ui)
        self._profile = profile
        self._worker = worker
        self._find = find
        self._with_ghost = with_ghost
        self._made: _Made | None = None
        self._advice = ""
        self._offers_a_file = False
        self._making: Future[_Made | ToSend] | None = None
        self.title = "Share"
        self._make()

    def rows(self) -> list[Row]:
        if not (made := self._made):
            return [Row("Cancel", self.back, note="Making the code.")]
        if self._offers_a_file:
            first = Row("Save as a file", self._save, note=self._advice)
            last = Row("Copy it anyway", self._copy_anyway, note="For a mail, or a page that takes long text.")
        else:
            first = Row("Done", self.back, note=self._advice)
            last = Row("Save as a file", self._save, note="To attach to a message.")
        rows = [first]
        if made.time and self._with_ghost is not None:
            about = "Your friend races your very lap. Without it, the code is shorter, and the computer sets your pace."
            text = "Included" if made.time.path else "Left out"
            rows.append(choice("Your ghost", (False, True), self._with_ghost, self._include_ghost, text, about))
            sign = Row("Signed", self._sign, made.time.signature or "No name", note="Your friend sees it by your time.")
            rows.append(sign)
        return [*rows, last]

    def decorate(self, pen: Pen) -> None:
        if not (made := self._made) or not made.track.route:
            return
        card = pen.group(pen.width - CARD_WIDTH - 40, 110)
        card.box(0, 0, CARD_WIDTH, CARD_HEIGHT, PANEL, 14)
        card.text(made.track.name, 24, 44, 26, weight="BlackItalic", fit=CARD_WIDTH - 130)
        length = distance_text(made.track.length, self._profile.settings.value.miles)
        card.text(length, CARD_WIDTH - 24, 44, 16, MUTED, "right")
        Minimap(card.group(40, 74), made.track.route.road, CARD_WIDTH - 80, 170)
        if time := made.time:
            card.text("TIME TO BEAT", 24, 286, 13, MUTED)
            card.text(clock_text(time.seconds), 24, 326, 38, ACCENT, weight="BlackItalic")
            card.text(time.signature, CARD_WIDTH - 24, 302, 19, WHITE, "right", fit=180)
            card.text(made.car_name, CARD_WIDTH - 24, 326, 16, MUTED, "right", "Medium", fit=180)
        else:
            card.text("Drive a lap, and your time goes into the code.", 24, 310, 16, MUTED, weight="Medium")
        card.box(20, 348, CARD_WIDTH - 40, 36, FAINT, 8)
        start = f"{made.code[:SHOWN_CHARACTERS]}\N{HORIZONTAL ELLIPSIS}"
        card.text(start, 32, 372, 15, weight="Medium", fit=CARD_WIDTH - 64)
        card.text(f"{len(made.code):,} characters", 24, 410, 14, MUTED, weight="Medium")

    def animate(self, dt: float) -> None:
        if not (self._making and self._making.done() and self.ui.screens.top is self):
            return
        making, self._making = self._making, None
        self.ui.screens.redraw()
        try:
            made = making.result()
        except FileError as error:
            self.ui.notify(f"It cannot be shared: {error}.")
            self.back()
            return
        if isinstance(made, ToSend):
            self.back()
            self.ui.screens.push(SendTownScreen(self.ui, self._profile.storage, made.track, made.lap_file))
            return
        self._made = made
        if len(made.code) <= CHAT_LENGTH:
            self._copy()
        else:
            self._offer_a_file(f"The code is too long for a chat message, which holds {CHAT_LENGTH:,} characters.")

    def status(self) -> Status:
        return super().status() | {"title": self.title}

    def _make(self) -> None:
        signature, with_ghost = saved_name(self._profile.settings), bool(self._with_ghost)

        def make() -> _Made | ToSend:
            """The latter for a town that no code can hold."""
            track, time, _ = found = self._find(signature, with_ghost)
            try:
                return _Made(track, time, SharedTrack(track.source, time).code(), time.car().name if time else "")
            except NeedsAFileError:
                return found

        self._making = self._worker.submit(make)

    def _include_ghost(self, included: bool) -> None:
        self._with_ghost = included
        self._make()

    def _sign(self) -> None:
        ask_name(self.ui, self._profile.settings, self._make)

    def _copy(self) -> None:
        assert self._made
        if clipboard.copy(self._made.code):
            self._finish("Code copied", "Paste it into a message. Your friend pastes it into Tandem, in any menu.")
        else:
            self._offer_a_file("There is no clipboard here.")

    def _copy_anyway(self) -> None:
        self._copy()
        self.focus = 0

    def _save(self) -> None:
        assert self._made
        storage = self._profile.storage
        attachment = Attachment(file_stem(self._made.track), SUFFIX, f"{self._made.code}\n".encode())
        storage.in_background("the code", lambda: storage.notices.append(f"Saved {attachment.save(storage)}"))
        advice = "Attach it to a message. Once your friend has downloaded it, it is under Share codes in their Tandem."
        self._finish("Saved in Downloads", advice)
        self.focus = 0

    def _finish(self, title: str, advice: str) -> None:
        self.title, self._advice, self._offers_a_file = title, advice, False

    def _offer_a_file(self, reason: str) -> None:
        self.title, self._advice, self._offers_a_file = "Send it as a file", reason, True
