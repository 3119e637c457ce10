"""The player's saved choices."""

import dataclasses
import random
from collections.abc import Sequence
from typing import Annotated, Any, Self

from msgspec import Struct
from msgspec.structs import asdict, force_setattr, replace

from game.drivers.skill import Level
from game.race.config import MAX_CARS, MAX_LAPS, DamageMode
from game.race.entrant import Entrant
from game.race.line_up import GridPlace, line_up
from input.bindings import DEFAULTS, Binding, Bindings, BindingSlots, PadControl, Response
from input.controls import PRESETS, Assists
from models.cars.setup import STOCK, Setup
from models.cars.spec import CARS, Car, Livery, load_car
from models.catalogue import ARENAS, ROADS
from models.formats.files import Colour, FileError, Share, between
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather
from models.tracks.track import Track

from . import settings_1, settings_2
from .choices import CameraName, MirrorChoice, QualityName
from .document import Document
from .json_file import Versioned
from .lenient import Json, as_json
from .services import Services
from .storage import Storage

# A window that is narrower or lower than this does not have its size saved.
MIN_WINDOW_SIZE = 200  # pixels

Pixels = Annotated[int, between(MIN_WINDOW_SIZE, 32_000)]


class Settings(Versioned, frozen=True, kw_only=True):
    format: int = 3
    quality: QualityName = "auto"
    full_screen: bool = False
    window_size: tuple[Pixels, Pixels] | None = None  # None for a size that suits the screen
    vsync: bool = True
    frame_cap: Annotated[int, between(0, 1000)] = 0  # 0 for none
    camera: CameraName = "chase"
    field_of_view: Annotated[int, between(35, 85)] = 52  # degrees, top to bottom
    shake: Share = 0.6  # the strength of camera shake and of blur
    mirror: MirrorChoice = "inside"
    miles: bool = False
    racing_line: bool = False

    volume: Share = 0.8
    engine_volume: Share = 1.0
    effects_volume: Share = 1.0
    music_volume: Share = 0.7

    anti_lock: bool = True
    traction_control: bool = True
    counter_steer: bool = True
    automatic_gears: bool = True
    damage: DamageMode = "looks"
    levelling: bool = True
    hill_hold: bool = True

    dead_zone: Annotated[float, between(0, 0.5)] = 0.1
    sensitivity: Annotated[float, between(0.5, 4)] = 1.0
    response_curve: Annotated[float, between(0.5, 3)] = 1.3
    rumble: Share = 0.8
    rebound: dict[str, BindingSlots] = {}  # noqa: RUF012 (msgspec copies it)
    # These are the bindings that the guided set-up learnt, by the pad's model.
    pads: dict[str, dict[PadControl, Binding]] = {}  # noqa: RUF012 (msgspec copies it)
    has_driven: bool = False
    services: Services = Services()  # that a town is fetched from

    name: str = ""  # online and in share codes; empty until the player has chosen one
    track: str = "coast"
    reverse: bool = False
    rain: bool = False
    time: TimeOfDay | None = None  # None for the track's own
    car: str = "hatchback"
    paint: Colour | None = None  # None for the car's own
    livery: Livery = "factory"
    setups: dict[str, Setup] = {}  # noqa: RUF012 (by the car's digest)
    rivals: Annotated[int, between(1, MAX_CARS - 1)] = 7
    level: Level = "easy"
    one_make: bool = False  # every rival drives the player's car
    grid: GridPlace = "back"
    laps: Annotated[int, between(1, MAX_LAPS)] = 3

    def __post_init__(self) -> None:
        # Built-in names are put in lower case. Any other name is a path, whose letter case matters.
        for key, built_in in (("track", (*ROADS, *ARENAS)), ("car", CARS)):
            if (name := getattr(self, key).lower()) in built_in:
                force_setattr(self, key, name)

    @classmethod
    def upgraded(cls, raw: Json, version: int) -> Json:
        return settings_2.upgraded(settings_1.upgraded(raw) if version < 2 else raw)

    @classmethod
    def defaults(cls) -> Json:
        return {"rebound": as_json(DEFAULTS)}

    def merged(self, later: Self) -> Self:
        """A setting that is not at its default in `later` was chosen more recently, so it wins."""
        chosen = _changes(later, Settings())
        chosen["rebound"] = self.rebound | {
            action: tuple(
                old if new == default else new
                for old, new, default in zip(self.bindings[action], slots, DEFAULTS[action], strict=True)
            )
            for action, slots in later.rebound.items()
        }
        # An empty set-up only says that the player was asked about that pad.
        chosen["pads"] = self.pads | {model: learnt or self.pads.get(model, {}) for model, learnt in later.pads.items()}
        chosen["setups"] = self.setups | {
            car: replace(self.setups.get(car, STOCK), **_changes(setup, STOCK)) for car, setup in later.setups.items()
        }
        return replace(self, **chosen)

    def setup_of(self, car: Car) -> Setup:
        """The player's set-up for `car`. One that was edited out of range in the file counts as the stock set-up."""
        setup = self.setups.get(car.digest, STOCK)
        return setup if setup.in_range else STOCK

    def line_up(self, track: Track, players: Sequence[Entrant], rivals: int) -> list[Entrant]:
        """A new field each time, with the rivals that these settings ask for."""
        return line_up(track, players, rivals, self.level, random.randrange(1 << 30), self.grid, self.one_make)

    def usual_car(self) -> Car:
        """The chosen car or, if its file cannot be used, the first of the built-in ones."""
        try:
            return load_car(self.car)
        except FileError:
            return load_car(CARS[0])

    def player(self, car: Car) -> Entrant:
        """The player as an entrant in `car`, with their paint, livery and set-up."""
        return self.with_setup_and_livery(Entrant("You", car, self.paint or car.body.paint))

    def with_setup_and_livery(self, player: Entrant) -> Entrant:
        """Gives `player` the saved livery, and the saved set-up for their car."""
        car = dataclasses.replace(player.car, livery=self.livery)
        return dataclasses.replace(player, car=car, setup=self.setup_of(car))

    @property
    def weather(self) -> Weather | None:
        """None for the track's own. Choosing a time of day chooses the weather too, so a wet track can be made dry."""
        if self.rain:
            return "rain"
        return "dry" if self.time else None

    @property
    def assists(self) -> Assists:
        return Assists._make(getattr(self, switch) for switch in Assists._fields)

    @property
    def assist_preset(self) -> str | None:
        """The name of the preset that the assists match, ignoring the gearbox. None if none matches."""
        switches = self.assists._replace(automatic_gears=True)
        return next((name for name, preset in PRESETS.items() if preset == switches), None)

    @property
    def response(self) -> Response:
        return Response(self.dead_zone, self.sensitivity, self.response_curve)

    @property
    def bindings(self) -> Bindings:
        return {action: self.rebound.get(action, slots) for action, slots in DEFAULTS.items()}


def _changes(chosen: Struct, defaults: Struct) -> dict[str, Any]:
    return {name: value for name, value in asdict(chosen).items() if value != getattr(defaults, name)}


class SettingsFile(Document[Settings]):
    def __init__(self, storage: Storage) -> None:
        super().__init__(storage, storage.config / "settings.json", Settings)
        self.music_folder = storage.data / "music"

    def set(self, **changes: Any) -> None:
        if any(getattr(self.value, name) != value for name, value in changes.items()):
            self.change(lambda settings: replace(settings, **changes))

    def set_sliders(self, car: Car, **steps: int) -> None:
        """Sets only these sliders of the car's set-up, since another copy of the game may have moved the others."""

        def slide(settings: Settings) -> Settings:
            return replace(settings, setups=settings.setups | {car.digest: replace(settings.setup_of(car), **steps)})

        self.change(slide)

    def set_assist_preset(self, name: str) -> None:
        """Sets the assists to a preset's, and leaves the gearbox as it is."""
        self.set(**{switch: on for switch, on in PRESETS[name]._asdict().items() if switch != "automatic_gears"})
