"""Generates a day's road, as the text of an ordinary track file."""

from contextlib import suppress
from datetime import date
from functools import lru_cache

from models.formats.files import Source
from models.tracks.generating import GeneratorRandom
from models.tracks.schema import TrackFile, track_text

from .layout import lay_out
from .schedule import DAILY, plan_day
from .sights import place_sights


@lru_cache(maxsize=64)
def daily_source(day: date) -> Source:
    plan = plan_day(day)
    character = plan.character
    rng = GeneratorRandom(f"tandem daily road:{day}")
    walk = lay_out(plan.kind, character, rng)
    is_raised = plan.kind == "stunt course"
    file = TrackFile(
        name=plan.name,
        description=f"The daily road of {day}. {character.about}",
        theme=plan.theme,
        weather=plan.weather,
        time=plan.time,
        width=character.width,
        verge=character.verge,
        surface=character.surfaces[0],
        closed=plan.kind == "circuit",
        edges=character.edges,
        raised=is_raised,
        points=tuple(walk.points),
        landmarks=place_sights(walk, plan.theme, 0.5 * character.width + character.verge, is_raised, rng),
    )
    return Source(f"{DAILY}-{day}.toml", track_text(file))


def day_of_source(source: Source) -> date | None:
    """The date that `daily_source` puts in a source's name. Any file may have such a name, so it proves nothing."""
    with suppress(ValueError):
        return date.fromisoformat(source.name.removeprefix(f"{DAILY}-").removesuffix(".toml"))
    return None
