"""Every town as a picture, under the three ways to get another."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from game.saves.profile import Profile
from game.screens.common.menu import LEFT, Menu, Row, draw_title
from game.shell.screen import Status, Ui
from game.towns.library import TownLibrary
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.credits import MAX_LINES
from game.ui.icons import Icon
from game.ui.palette import ACCENT, FAINT, INK, MUTED, PANEL, WHITE
from models.towns.finding import TOWN

from .question import ask_before_deleting
from .shelf import PICTURE_SIZE, Portrait, ShelvedTown, forget, portrait_of, towns_on_the_shelf

GAP = 18.0  # canvas units
ACTIONS_TOP = 134.0  # canvas units
ACTION_HEIGHT = 100.0  # canvas units
TOWNS_TOP = ACTIONS_TOP + ACTION_HEIGHT + GAP  # canvas units
MIN_CARD_WIDTH = 250.0  # canvas units
CAPTION_HEIGHT = 38.0  # canvas units
FOOT_HEIGHT = 100.0  # canvas units, for the note and the prompts
BORDER = 5.0  # canvas units
CROSS_SIZE = 30.0  # canvas units
IMPORT_NOTE = "An .osm, .osm.pbf or .town file. It needs no internet."
ACTION_ICONS: tuple[Icon, ...] = (icons.magnifier, icons.folded_map, icons.die)


class PickerExits(NamedTuple):
    choose: Callable[[str], object]
    find: Callable[[], None]
    import_map: Callable[[], None]
    make_up: Callable[[], None]
    deleted: Callable[[str], None]


class TownPickerScreen(Menu):
    title = "Towns"

    def __init__(self, ui: Ui, profile: Profile, exits: PickerExits) -> None:
        super().__init__(ui)
        self._profile = profile
        self._exits = exits
        self._towns = towns_on_the_shelf(profile)
        self._worker = ThreadPoolExecutor(1, "portraits")
        self._portraits: dict[ShelvedTown, Future[Portrait]] = {}
        self._pending: list[Future[Portrait]] = []
        self._shown = range(0)
        self._columns = 1
        self._spots: dict[int, tuple[float, float]] = {}  # the middle of each card that is in view

    @property
    def credits(self) -> Sequence[str]:
        saved = (self._towns[index].saved for index in self._shown if index < len(self._towns))
        return tuple(dict.fromkeys(line for town in saved if town for line in town.credits[:MAX_LINES]))

    def rows(self) -> list[Row]:
        exits = self._exits
        return [
            Row(
                "Find your town",
                exits.find,
                "Type where you live",
                note="Any place on Earth. It needs the internet once.",
            ),
            Row("Import a file", exits.import_map, "A map, or a friend's town", note=IMPORT_NOTE),
            Row("Make one up", exits.make_up, "A new one each time", note="A town that nobody has driven before."),
            *(
                Row(self._title_of(town), partial(exits.choose, town.name), town.detail, note=_note_on(town))
                for town in self._towns
            ),
        ]

    def prompts(self) -> list[tuple[str, str]]:
        town = self._town_in_focus
        return [*super().prompts(), *([("clear", "Delete")] if town and town.saved else [])]

    def build(self, pen: Pen) -> None:
        self._rows = self.rows()
        self._hotspots = []
        self._spots = {}
        self.focus = min(self.focus, len(self._rows) - 1)
        pen.plate(pen.box_outline(-4, -4, pen.width + 8, pen.height + 8, 1))
        draw_title(pen, self.title, self.width)
        room = pen.width - 2 * LEFT + GAP
        width = room / len(ACTION_ICONS) - GAP
        for index, icon in enumerate(ACTION_ICONS):
            card = self._card(pen, index, LEFT + index * (width + GAP), ACTIONS_TOP, width, ACTION_HEIGHT)
            is_focused = index == self.focus
            icon(card.group(52, 0.5 * ACTION_HEIGHT), INK if is_focused else ACCENT)
            card.text(self._rows[index].label, 98, 47, 20, INK if is_focused else WHITE, fit=width - 102)
            card.text(self._rows[index].value, 98, 71, 15, INK if is_focused else MUTED, weight="Medium")
        self._draw_towns(pen, room)
        pen.text(self._rows[self.focus].note, LEFT + 14, pen.height - 72, 16, MUTED, weight="Medium", fit=room - 40)
        self.draw_prompts(pen, LEFT + 14, pen.height - 30)

    def move(self, move: str) -> None:
        actions = len(ACTION_ICONS)
        last = actions + len(self._towns) - 1
        town = self.focus - actions
        if move in ("left", "right"):
            self._focus_on((self.focus + (1 if move == "right" else -1)) % (last + 1))
        elif move == "down":
            below = actions + self.focus * self._columns // actions if town < 0 else self.focus + self._columns
            self._focus_on(min(last, below))
        elif move == "up" and town >= 0:
            self._focus_on(self.focus - self._columns if town >= self._columns else town * actions // self._columns)
        elif move == "clear":
            self._ask_to_delete()
        elif move != "up":
            super().move(move)

    def animate(self, dt: float) -> None:
        if self.ui.screens.top is self and any(future.done() for future in self._pending):
            self.ui.screens.redraw()

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def status(self) -> Status:
        return super().status() | {"pictures_pending": len(self._pending)}

    def _row_spot(self, index: int) -> tuple[float, float]:
        x, y = self._spots.get(index, (-1.0, -1.0))
        return x * self.ui.canvas.scale, y * self.ui.canvas.scale

    @property
    def _town_in_focus(self) -> ShelvedTown | None:
        index = self.focus - len(ACTION_ICONS)
        return self._towns[index] if 0 <= index < len(self._towns) else None

    def _portrait_of(self, town: ShelvedTown) -> Portrait | None:
        future = self._portraits.get(town)
        return future.result() if future and future.done() and not future.exception() else None

    def _title_of(self, town: ShelvedTown) -> str:
        portrait = self._portrait_of(town)
        return portrait.title if portrait and not town.saved else town.caption

    def _card(self, pen: Pen, index: int, x: float, y: float, width: float, height: float) -> Pen:
        self.hotspot(x, y, width, height, partial(self.move, "accept"), partial(self._focus_on, index))
        self._spots[index] = x + 0.5 * width, y + 0.5 * height
        card = pen.group(x, y)
        card.box(0, 0, width, height, ACCENT if index == self.focus else FAINT, 12)
        return card

    def _draw_towns(self, pen: Pen, room: float) -> None:
        actions = len(ACTION_ICONS)
        self._columns = columns = max(1, int(room / (MIN_CARD_WIDTH + GAP)))
        width = room / columns - GAP
        inside = width - 2 * BORDER
        # The pictures are cropped a little if that makes room for another row.
        full_height = inside * PICTURE_SIZE[1] / PICTURE_SIZE[0] + BORDER + CAPTION_HEIGHT
        tall = pen.height - TOWNS_TOP - FOOT_HEIGHT + GAP
        lines = max(1, round(tall / (full_height + GAP)))
        height = min(full_height, tall / lines - GAP) if len(self._towns) > columns else full_height
        line = max(0, self.focus - actions) // columns
        self._first_visible = min(line, max(self._first_visible, line - lines + 1))
        first = self._first_visible * columns
        self._shown = range(first, min(len(self._towns), first + lines * columns))
        self._pending = []
        for place, index in enumerate(self._shown):
            town = self._towns[index]
            x, y = LEFT + place % columns * (width + GAP), TOWNS_TOP + place // columns * (height + GAP)
            card = self._card(pen, actions + index, x, y, width, height)
            self._draw_picture(card.group(BORDER, BORDER), town, inside, height - BORDER - CAPTION_HEIGHT)
            is_focused = actions + index == self.focus
            if is_focused and town.saved:
                self._draw_cross(pen, x + width - CROSS_SIZE - 2 * BORDER, y + 2 * BORDER)
            detail = card.text(
                town.detail, width - 12, height - 13, 14, INK if is_focused else MUTED, "right", "Medium"
            )
            fit = width - 34 - detail.size[0]
            card.text(self._title_of(town), 12, height - 12, 19, INK if is_focused else WHITE, fit=fit)
        if hidden := len(self._towns) - len(self._shown):
            pen.text(f"Scroll for {hidden} more", pen.width - LEFT, pen.height - 72, 16, MUTED, "right", "Medium")

    def _draw_cross(self, pen: Pen, x: float, y: float) -> None:
        """For the mouse, which might cross another town on its way to the prompt that deletes one."""
        pen.box(x, y, CROSS_SIZE, CROSS_SIZE, INK, 8)
        cross = pen.group(x + 0.5 * CROSS_SIZE, y + 0.5 * CROSS_SIZE)
        for slope in (-1, 1):
            cross.line([(-6, -6 * slope), (6, 6 * slope)], 2.5, WHITE)
        self.hotspot(x, y, CROSS_SIZE, CROSS_SIZE, partial(self.move, "clear"))

    def _draw_picture(self, pen: Pen, town: ShelvedTown, width: float, height: float) -> None:
        if town not in self._portraits:
            self._portraits[town] = self._worker.submit(portrait_of, self._profile, town)
        if not self._portraits[town].done():
            self._pending.append(self._portraits[town])
        if portrait := self._portrait_of(town):
            spare = max(0, round(0.5 * (PICTURE_SIZE[1] - PICTURE_SIZE[0] * height / width)))
            pen.picture(portrait.pixels[spare : PICTURE_SIZE[1] - spare], 0, 0, width, height)
        else:
            pen.box(0, 0, width, height, PANEL, 8)
            icons.folded_map(pen.group(0.5 * width, 0.5 * height), FAINT)

    def _ask_to_delete(self) -> None:
        if not ((town := self._town_in_focus) and town.saved):
            return
        note = "Its file and its routes go for good. Its records and replays stay."
        ask_before_deleting(self.ui, f"Delete {town.caption}?", "Delete it", note, partial(self._delete, town))

    def _delete(self, town: ShelvedTown) -> None:
        assert town.saved
        try:
            TownLibrary(self._profile.storage).delete(town.saved)
        except OSError as error:
            self.ui.notify(f"{town.caption} could not be deleted: {error.strerror or error}.")
            return
        forget(self._profile, town)
        self._towns = towns_on_the_shelf(self._profile)
        self._exits.deleted(town.name)


def _note_on(town: ShelvedTown) -> str:
    if town.saved:
        return f"Its file is {town.saved.path}"
    return "It comes with the game." if town.name == TOWN else f"A friend can drive it too, as {town.name}."
