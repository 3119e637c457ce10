"""The game's own garage and track picker, as they are used from an online game."""

from collections.abc import Callable

from game.online.protocol.content import car_choice
from game.screens.common.menu import Row
from game.screens.setup.garage import GarageScreen
from game.screens.setup.race import SetupScreen
from game.screens.setup.track_picker import ROAD_KINDS, TrackPicker
from game.ui.gallery import Thumbnail
from models.cars.spec import Car
from models.catalogue import TrackChoice
from models.formats.files import FileError, Source
from models.tracks.track import Track

from .adding import TrackAdder
from .game import OnlineGame


class NoDemo:
    """The `Preview` of a menu that has an online drive behind it. It only remembers what is chosen."""

    def __init__(self, game: OnlineGame) -> None:
        self.car = game.profile.settings.value.usual_car()
        self.choice = TrackChoice("")
        self.track: Track | None = None
        self.problem = ""
        self.close_up = False

    def show(self, choice: TrackChoice, car: Car, paint: str) -> None:
        self.choice = choice
        self.car = car
        self.problem = ""


class OnlineGarageScreen(GarageScreen):
    """The player's car changes behind it as they choose."""

    interruptible = False

    def __init__(self, game: OnlineGame) -> None:
        super().__init__(game.ui, game.profile, NoDemo(game))
        self._game = game
        self._chosen = self._settings.value

    def first_row(self) -> Row:
        note = "Your choice holds from the next round." if self._game.round.kind == "race" else ""
        return super().first_row()._replace(note=note)

    def animate(self, dt: float) -> None:
        super().animate(dt)
        self._send_choice()

    def close(self) -> None:
        self._send_choice()
        super().close()

    def _send_choice(self) -> None:
        if (settings := self._settings.value) is not self._chosen:
            self._chosen = settings
            try:
                self._game.choose_car(car_choice(settings.player(self._demo.car)))
            except FileError as error:
                self.ui.notify(str(error))


class AddTrackScreen(SetupScreen):
    title = "Add a track"
    interruptible = False

    def __init__(self, game: OnlineGame, added: Callable[[str, Source], None]) -> None:
        self._picker = TrackPicker(game.profile, ROAD_KINDS, self._choose_track)
        super().__init__(game.ui, game.profile, NoDemo(game), self._picker.choice)
        self._adder = TrackAdder(game, added)

    def first_row(self) -> Row:
        note = self._demo.problem or "It gets your vote. Players who lack it are sent it."
        return Row("Checking the track" if self._adder.is_busy else "Add to the vote", self.start, note=note)

    def choices(self) -> list[Row]:
        # Its notes on records and medals do not hold online.
        rows = self._picker.rows(None, self._demo.problem)
        return [row._replace(note="") if row.label in ("Direction", "Conditions") else row for row in rows]

    def start(self) -> None:
        self._adder.add(self._track_choice, self.back)

    def handle(self, dt: float) -> None:
        try:
            self._adder.update()
        except FileError as error:
            self._demo.problem = str(error)
            self.ui.screens.redraw()
        if self.ui.screens.top is self:
            super().handle(dt)

    def _track_thumbnails(self) -> list[Thumbnail]:
        return self._picker.thumbnails()

    def _choose_track(self, chosen: TrackChoice) -> None:
        self._track_choice = chosen
        self._preview()

    def close(self) -> None:
        super().close()
        self._adder.close()
