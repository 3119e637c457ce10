"""Which day has what: its kind of road, its name, its car and its conditions. None of this needs the road laid out."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple, TypeVar

from models.formats.files import FileError
from models.scenery.themes import TimeOfDay
from models.scenery.weather import Weather
from models.tracks.generating import GeneratorRandom
from models.tracks.schema import ThemeName

from .characters import CHARACTERS, Character, RoadKind

T = TypeVar("T")
DAILY = "daily"
KINDS = tuple(CHARACTERS)
CONDITIONS: tuple[tuple[TimeOfDay, Weather], ...] = (
    ("day", "dry"), ("day", "dry"), ("day", "dry"), ("dusk", "dry"), ("day", "rain"), ("night", "dry"), ("day", "dry"),
    ("day", "dry"), ("day", "dry"), ("day", "rain"), ("dusk", "dry"), ("dusk", "rain"), ("night", "dry"),
)  # fmt: skip
NAMES: dict[ThemeName, str] = {
    "coast": "Seagull Coral Pelican Driftwood Lagoon Mistral Saltwater Lantern Oyster Marina Azure Dolphin Tamarisk",
    "forest": "Maple Badger Acorn Bracken Foxglove Chestnut Woodsmoke Hazel Amber Rowan Squirrel Bramble Copper",
    "alpine": "Ibex Glacier Edelweiss Marmot Frost Larch Eagle Crystal Chamois Icicle Gentian Polar Silver",
    "canyon": "Coyote Mesa Rattler Sundown Cactus Ochre Condor Mirage Sagebrush Bandit Cinder Mustang Adobe",
    "speedway": "Thunder Comet Jubilee Rocket Pennant Victory Piston Meteor Bunting Cyclone Laurel Dynamo Trophy",
    "harbour": "Anchor Neon Ferry Capstan Foghorn Cargo Admiral Lamplight Mariner Tugboat Beacon Compass Market",
    "parkland": "Heron Clover Willow Skylark Orchard Primrose Abbey Bluebell Kingfisher Poppy Linden Swallow Juniper",
}


class DayPlan(NamedTuple):
    day: date
    kind: RoadKind
    character: Character
    name: str
    theme: ThemeName
    car: str  # a built-in one
    time: TimeOfDay
    weather: Weather


def utc_now() -> datetime:
    return datetime.now(UTC)


def track_name(day: date) -> str:
    return f"{DAILY}:{day}"


def day_named(name: str) -> date | None:
    """The date in a track name, `daily` or `daily:YYYY-MM-DD`, or None for any other name. Raises FileError."""
    word, colon, written = name.partition(":")
    if word.lower() != DAILY:
        return None
    today = utc_now().date()
    if not colon:
        return today
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", written):
        raise FileError(f"{word}: needs a date as YYYY-MM-DD, as in {DAILY}:{today}; {DAILY} alone is today's road")
    try:
        return date.fromisoformat(written)
    except ValueError:
        raise FileError(f"{name}: the calendar has no such date; it is written as year, month, day") from None


def plan_day(day: date) -> DayPlan:
    number = day.toordinal()
    kind, character = _kind_and_character(number)
    theme, car = _theme_and_car(number)
    time, weather = _dealt(CONDITIONS, number, "conditions")
    if theme in ("alpine", "canyon") or kind == "stunt course":
        weather = "dry"  # Rain suits neither snow nor a desert, and stunts need all the grip that there is.
    if time == "night" and character.edges == "none":
        time = "dusk"  # With no barrier to catch the headlights, the road is hard to see.
    if theme == "harbour" and time == "day":
        time = "dusk"  # The town is at its best with its lamps lit.
    noun = character.nouns[_round(number) % len(character.nouns)]
    name = f"{_dealt(tuple(NAMES[theme].split()), number, theme)} {noun}"
    return DayPlan(day, kind, character, name, theme, car, time, weather)


def _kind_and_character(number: int) -> tuple[RoadKind, Character]:
    turn, place = divmod(number, len(KINDS))
    kind = KINDS[place]
    return kind, _dealt(CHARACTERS[kind], turn, kind)


def _round(number: int) -> int:
    """How many times that day's character has come before."""
    kind, _ = _kind_and_character(number)
    return number // len(KINDS) // len(CHARACTERS[kind])


def _theme_and_car(number: int) -> tuple[ThemeName, str]:
    """A character's themes and cars come in turn. An odd day passes over those of the days on either side."""
    _, character = _kind_and_character(number)
    neighbours = [_theme_and_car(number - 1), _theme_and_car(number + 1)] if number % 2 else []
    turn = _round(number)
    theme = _next_free(character.themes, turn, [theme for theme, _ in neighbours])
    # The cars skip a turn now and then, so that a theme does not always have the same one.
    return theme, _next_free(character.cars, turn + turn // 4, [car for _, car in neighbours])


def _next_free(options: tuple[T, ...], turn: int, taken: list[T]) -> T:
    """The option for that turn, or the first after it that is not taken, if there is one."""
    in_turn = [options[(turn + step) % len(options)] for step in range(len(options))]
    return next((option for option in in_turn if option not in taken), in_turn[0])


def _dealt(deck: tuple[T, ...], turn: int, seed: str) -> T:
    """The card for that turn. Each half of the deck is shuffled by itself, so no card comes back soon."""
    deal, place = divmod(turn, len(deck))
    rng = GeneratorRandom(f"tandem daily {seed}:{deal}")
    half = len(deck) // 2
    return [*rng.shuffled(deck[:half]), *rng.shuffled(deck[half:])][place]
