"""Finding a real town: asking leave, typing its name, picking the match and its size, and fetching it."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import astuple

from game.saves.profile import Profile
from game.saves.services import SEARCH_CREDIT, what_is_sent
from game.screens.common.menu import LEFT, ListScreen, Menu, Row
from game.screens.common.text_page import TextScreen
from game.screens.common.tiles import Tile, TileChoice
from game.screens.options.services import ServicesScreen
from game.shell.screen import Ui
from game.towns.job import TownJob
from game.towns.library import SavedTown
from game.towns.orders import DEFAULT_SIZE, SIZES, Download, Place, Search
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.legible import legible
from game.ui.palette import INK, MUTED, WHITE

from .job import JobScreen
from .shelf import NAMELESS

MAX_SEARCH_LENGTH = 120  # characters
SEARCH_NOTE = "A town, a district or your own street. Nothing is sent until you have finished typing."
SIZE_NOTES = (
    "A few streets each way. It is the quickest to fetch.",
    "A village, or a neighbourhood.",
    "A small town, or a city's centre.",
    "The largest. In a city it takes longest to fetch and to load.",
)
SIZE_TILES = tuple(
    Tile(size, f"{size / 1000:g} km", icons.square_of(size / SIZES[-1]), note)
    for size, note in zip(SIZES, SIZE_NOTES, strict=True)
)
SENTENCES_TOP = 156.0  # canvas units


class ConsentScreen(Menu):
    title = "Before you search"
    width = 600.0
    top = 400.0

    def __init__(self, ui: Ui, profile: Profile, then: Callable[[], None]) -> None:
        super().__init__(ui)
        self._profile = profile
        self._then = then

    def rows(self) -> list[Row]:
        change = partial(ServicesScreen, self.ui, self._profile.settings)
        return [
            Row("That is fine", self._agree, note="You are asked again only if an address changes."),
            Row("Not now", self.back, note="The built-in town, made-up ones and map files need no internet."),
            Row("Use other services", lambda: self.ui.screens.push(change())),
        ]

    def decorate(self, pen: Pen) -> None:
        y = SENTENCES_TOP
        for sentence in what_is_sent(self._profile.settings.value.services):
            y += pen.text(sentence, LEFT + 14, y, 18, weight="Medium", wrap=self.width - 20).size[1] + 14

    def _agree(self) -> None:
        self._profile.towns.set(agreed_to=astuple(self._profile.settings.value.services))
        self.ui.screens.pop()
        self._then()


class MatchesScreen(ListScreen):
    width = 600.0
    row_height = 62.0

    @property
    def credits(self) -> Sequence[str]:
        return (SEARCH_CREDIT,)

    def draw_row(self, pen: Pen, index: int, row: Row, y: float) -> None:
        """A row's value goes under its label."""
        super().draw_row(pen, index, row._replace(label="", value=""), y)
        is_focused = index == self.focus
        fit = self.width - 28
        pen.text(row.label, LEFT + 14, y + (26 if row.value else 36), 20, INK if is_focused else WHITE, fit=fit)
        pen.text(row.value, LEFT + 14, y + 47, 15, INK if is_focused else MUTED, weight="Medium", fit=fit)


class SizeScreen(Menu):
    def __init__(self, ui: Ui, title: str, fetch: Callable[[float], None]) -> None:
        super().__init__(ui)
        self.title = title
        self._fetch = fetch
        self._size = DEFAULT_SIZE

    @property
    def credits(self) -> Sequence[str]:
        return (SEARCH_CREDIT,)

    def rows(self) -> list[Row]:
        note = f"A square of {self._size / 1000:g} km, with the place in its middle. Once built, it works offline."
        return [Row("Download and build it", partial(self._fetch, self._size), note=note), self._tiles.row]

    def decorate(self, pen: Pen) -> None:
        self._tiles.draw(self, pen, 0)

    def move(self, move: str) -> None:
        if move in ("left", "right"):
            self.focus = 1
        super().move(move)

    @property
    def _tiles(self) -> TileChoice[float]:
        return TileChoice("Size", SIZE_TILES, self._size, partial(setattr, self, "_size"))


class Finding:
    """`arrived` is given the town once it is saved."""

    def __init__(
        self, ui: Ui, profile: Profile, arrived: Callable[[SavedTown], None], import_map: Callable[[], None]
    ) -> None:
        self._ui = ui
        self._screens = ui.screens
        self._profile = profile
        self._arrived = arrived
        self._text = ""
        change = partial(ServicesScreen, ui, profile.settings)
        self._remedies = [
            Row("Import a map file instead", import_map, note="That needs no internet."),
            Row("Use other services", lambda: ui.screens.push(change())),
        ]

    def show(self) -> None:
        self._with_leave(self._ask)

    def _with_leave(self, then: Callable[[], None]) -> None:
        """Every request goes through this, so none is sent to an address that the player has not agreed to."""
        if self._profile.towns.value.agreed_to == astuple(self._profile.settings.value.services):
            then()
        else:
            self._screens.push(ConsentScreen(self._ui, self._profile, then))

    def _ask(self, note: str = SEARCH_NOTE) -> None:
        def problem_with(text: str) -> str:
            return "" if text else "Type the name of a place first."

        def search(text: str) -> None:
            self._text = text
            self._ask()  # Going back from the search leads here again.
            self._run("Searching", Search(text), self._show_matches)

        example = "Such as Kotka, or Baker Street, London"
        self._screens.push(
            TextScreen(self._ui, "Find your town", note, MAX_SEARCH_LENGTH, search, problem_with, self._text, example)
        )

    def _run(self, title: str, order: Search | Download, on_done: Callable[[TownJob], object], *more: Row) -> None:
        remedies = [*more, *self._remedies]
        make = partial(JobScreen, self._ui, self._profile, title, order, on_done, remedies, self._with_leave)
        self._with_leave(lambda: self._screens.push(make()))

    def _show_matches(self, job: TownJob) -> None:
        rows = [
            Row(legible(place.name, NAMELESS), partial(self._choose_size, place), _details_of(place))
            for place in job.places
        ]
        if rows:
            self._screens.push(MatchesScreen(self._ui, "Which one?", [*rows, Row("None of these", self._screens.pop)]))
        else:
            self._screens.pop()
            self._ask("No place of that name was found. Check its spelling, or try the nearest town.")

    def _choose_size(self, place: Place) -> None:
        title = legible(place.name, NAMELESS)

        def fetch(size: float) -> None:
            resize = Row("Choose another size", self._screens.pop)
            self._run(title, Download(place, size), lambda job: job.town and self._arrived(job.town), resize)

        self._screens.push(SizeScreen(self._ui, title, fetch))


def _details_of(place: Place) -> str:
    parts = (legible(place.kind).replace("_", " ").capitalize(), legible(place.description))
    return "  \N{MIDDLE DOT}  ".join(filter(None, parts))
