"""Building a town from a map file: choosing the file, and then which part of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.saves.profile import Profile
from game.saves.ride_files import FolderEntry, browse, recent_downloads
from game.screens.common.file_list import FileListScreen
from game.screens.common.menu import Menu, Row, choice
from game.screens.common.text_page import TextScreen
from game.screens.common.tiles import Tile, TileChoice
from game.shell.screen import Ui
from game.towns.library import SavedTown
from game.towns.orders import ImportFile, is_map_file
from game.ui import icons
from game.ui.canvas import Pen
from game.ui.latest import Latest
from models.formats.files import FileError
from models.towns.sources.limits import parse_centre

from .finding import SIZE_TILES
from .job import JobScreen
from .receiving import ReceivedTown, is_town_file, receive_town

HEIGHT_SUFFIXES = (".hgt", ".hgt.zip")
WHOLE_FILE: Tile[float | None] = Tile(
    None, "Auto", icons.folded_map, "All of a small map, or the busiest part of a large one."
)
MAX_CENTRE_LENGTH = 60  # characters
CENTRE_NOTE = "Its latitude and longitude, in degrees. Leave it empty for the busiest part of the map."


class MapFilesScreen(FileListScreen):
    """It lists maps to build a town from, and towns that are built already."""

    title = "Import a file"
    where_to_get_one = (
        "Export a place from openstreetmap.org, download a region as .osm.pbf, or save a friend's .town file. "
        "It appears here once it is in Downloads, Desktop or Documents."
    )

    def __init__(self, ui: Ui, profile: Profile, arrived: Callable[..., None], folder: Path | None = None) -> None:
        """`arrived` is given the saved town, and any route that came with it."""
        super().__init__(ui, folder)
        self._profile = profile
        self._arrived = arrived
        self._receiving = Latest[ReceivedTown](self._worker)

    def recent_files(self) -> list[FolderEntry]:
        return recent_downloads(self.is_wanted)

    def is_wanted(self, path: Path) -> bool:
        return is_map_file(path) or is_town_file(path)

    def browsing(self, folder: Path) -> FileListScreen:
        return MapFilesScreen(self.ui, self._profile, self._arrived, folder)

    def open(self, path: Path) -> None:
        if not is_town_file(path):
            self.ui.screens.push(MapFileScreen(self.ui, self._profile, path, self._arrived))
        elif not self._receiving.is_busy:
            self._receiving.ask(partial(receive_town, self._profile.storage, path))

    def handle(self, dt: float) -> None:
        try:
            received = self._receiving.poll()
        except (FileError, OSError) as error:
            received = None
            self.ui.notify(f"That town cannot be opened: {error}.")
        if received:
            self._arrived(*received)
        else:
            super().handle(dt)


class MapFileScreen(Menu):
    width = 440.0

    def __init__(self, ui: Ui, profile: Profile, path: Path, arrived: Callable[[SavedTown], None]) -> None:
        super().__init__(ui)
        self.title = path.name
        self._profile = profile
        self._path = path
        self._arrived = arrived
        self._size: float | None = None
        self._centre_text = ""
        beside = browse(path.parent, lambda each: each.name.lower().endswith(HEIGHT_SUFFIXES))
        self._height_files = [entry.path for entry in beside if not entry.is_folder]
        self._heights: Path | None = None

    def rows(self) -> list[Row]:
        note = "Hills come from an SRTM file, such as N43E007.hgt.zip, in the same folder as the map."
        name = self._heights.name if self._heights else "None: level"
        return [
            Row("Build it", self._build_town, note="It is kept among your towns. Nothing is sent anywhere."),
            self._tiles.row,
            Row("Centre", self._ask_for_centre, self._centre_text[:24] or "The busiest part", note=CENTRE_NOTE),
            choice(
                "Heights", [None, *self._height_files], self._heights, partial(setattr, self, "_heights"), name, note
            ),
        ]

    def decorate(self, pen: Pen) -> None:
        self._tiles.draw(self, pen, 0)

    @property
    def _tiles(self) -> TileChoice[float | None]:
        sizes = [WHOLE_FILE, *(Tile[float | None](*tile) for tile in SIZE_TILES)]
        return TileChoice("Size", sizes, self._size, partial(setattr, self, "_size"))

    def _ask_for_centre(self) -> None:
        def problem_with(text: str) -> str:
            return (
                "" if not text or parse_centre(text) else "Give two numbers with a comma between, as in 43.737, 7.422"
            )

        keep = partial(setattr, self, "_centre_text")
        self.ui.screens.push(
            TextScreen(
                self.ui,
                "Centre",
                CENTRE_NOTE,
                MAX_CENTRE_LENGTH,
                keep,
                problem_with,
                self._centre_text,
                "43.737, 7.422",
            )
        )

    def _build_town(self) -> None:
        heights = str(self._heights) if self._heights else None
        order = ImportFile(str(self._path), parse_centre(self._centre_text), self._size, heights)
        remedies = [Row("Change the size, centre or heights", self.ui.screens.pop)]
        self.ui.screens.push(
            JobScreen(
                self.ui, self._profile, self.title, order, lambda job: job.town and self._arrived(job.town), remedies
            )
        )
