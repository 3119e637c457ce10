"""The towns that can be chosen, with their names and pictures. Those are cached, since a town is slow to open."""

import io
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game import __version__
from game.saves.profile import Profile
from game.saves.storage import write_atomically
from game.towns.library import SavedTown, TownLibrary
from game.ui.legible import legible
from game.ui.towns.pictures import town_picture
from models.catalogue import find_track
from models.formats.files import digest
from models.geometry.mesh import Array
from models.towns.file import parse_town, town_of
from models.towns.finding import TOWN

PICTURE_SIZE = (420, 280)  # pixels
PICTURE_UNIT = 1.2  # pixels to the canvas unit of a line's width
NAMELESS = "Your town"  # for a name that the typeface cannot show


class ShelvedTown(NamedTuple):
    name: str  # as for `find_track`
    caption: str  # for use until its own name is known
    detail: str
    saved: SavedTown | None = None


class Portrait(NamedTuple):
    title: str
    pixels: Array


def towns_on_the_shelf(profile: Profile) -> list[ShelvedTown]:
    """The built-in town, the player's own, the last that was made up, and any made-up ones with routes."""
    own = [
        ShelvedTown(str(town.path), legible(town.name, NAMELESS), _size_text(town), town)
        for town in TownLibrary(profile.storage).towns()
    ]
    choices = profile.towns.value
    made_up = [name for name in dict.fromkeys([choices.made_up, *choices.routes]) if name.startswith(f"{TOWN}:")]
    return [
        ShelvedTown(TOWN, "The built-in town", "Built in"),
        *own,
        *(ShelvedTown(name, name, "Made up") for name in made_up),
    ]


def portrait_of(profile: Profile, town: ShelvedTown) -> Portrait:
    """It may have to build the town, so keep it off the main task. Raises FileError."""
    path = _cache_path(profile, town)
    with suppress(OSError, ValueError, EOFError), path.open("rb") as file:
        title, pixels = (np.load(file, allow_pickle=False) for _ in Portrait._fields)
        if pixels.shape == (*PICTURE_SIZE[::-1], 3):
            return Portrait(str(title), pixels)
    built = town_of(parse_town(find_track(town.name)))
    portrait = Portrait(legible(built.name, NAMELESS), town_picture(built, PICTURE_SIZE, PICTURE_UNIT))
    content = io.BytesIO()
    for part in portrait:
        np.save(content, part)
    with suppress(OSError):
        write_atomically(path, content.getvalue())
    return portrait


def forget(profile: Profile, town: ShelvedTown) -> None:
    """Remove its picture and its routes, which show where it was as well as its file does."""
    with suppress(OSError):
        _cache_path(profile, town).unlink()
    profile.towns.change(lambda choices: choices.with_routes(town.name, ()))


def _cache_path(profile: Profile, town: ShelvedTown) -> Path:
    key = digest([ascii(town.name), town.saved.bytes if town.saved else __version__])
    return profile.storage.cache / "town-pictures" / f"{key}.npy"


def _size_text(town: SavedTown) -> str:
    return f"{town.size / 1000:.2g} km across" if town.size else "Cannot be read"
