"""The rows that choose a track: its kind, which one, which way round, and in what conditions."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from game.saves.profile import Profile
from game.saves.ride_files import entries_in
from game.saves.settings import Settings
from game.screens.common.menu import Row, choice
from game.sharing.inbox import Inbox
from game.ui.gallery import Thumbnail
from game.ui.pictures import track_picture
from models.catalogue import ARENAS, CHALLENGES, CIRCUITS, OPEN_ARENAS, STAGES, STUNTS, TrackChoice, find_track
from models.geometry.mesh import Array
from models.scenery.themes import TimeOfDay
from models.tracks.reading import parse_track
from models.tracks.track import Track


class TrackKind(NamedTuple):
    name: str
    about: str
    built_in: Sequence[str] = ()
    generator: str = ""
    reversible: bool = True
    in_laps: bool = True


ROAD_KINDS = (
    TrackKind("Circuit", "Laps of a race track.", CIRCUITS, "random"),
    TrackKind(
        "Rally stage",
        "One run from start to finish, on a narrow road, with pace notes.",
        STAGES,
        "stage",
        in_laps=False,
    ),
    TrackKind(
        "Stunt course",
        "Loops, leaps and walls. Only speed holds you on.",
        STUNTS,
        "stunt",
        reversible=False,
        in_laps=False,
    ),
)
FROM_FRIENDS = TrackKind("From friends", "The tracks in the share codes that you have opened.")
CONDITIONS = [(time, rain) for time in (None, *get_args(TimeOfDay)) for rain in (False, True)]
ARENA = TrackKind("Arena", "Open ground to play on.", OPEN_ARENAS, reversible=False)
CHALLENGE = TrackKind("Challenge", "A score to beat, against the clock.", CHALLENGES, reversible=False)
SPLIT_SCREEN_CHALLENGE = CHALLENGE._replace(built_in=tuple(name for name in CHALLENGES if name != "obstacle-run"))


def own_files(folder: Path, *suffixes: str) -> list[str]:
    return [str(path) for path in sorted(folder.glob("*")) if path.suffix.lower() in suffixes]


def own_tracks(folder: Path) -> list[str]:
    """List every file, so that one which cannot be used is shown with the reason."""
    return sorted(str(entry.path) for entry in entries_in(folder) if not entry.is_folder)


def _random_track_name(generator: str) -> str:
    return f"{generator}:{random.randrange(1000, 10_000)}"


def _caption_and_picture(name: str) -> tuple[str, Array]:
    source = find_track(name)
    caption = name.title().replace("-", " ") if name in ARENAS else parse_track(source)[0].name
    return caption, track_picture(source)


def conditions_row(settings: Settings, change: Callable[..., None]) -> Row:
    """`change` is given the new `time` and `rain`."""
    about = "Rain takes a fifth of the grip, and has its own records and medals."
    if settings.time:
        text = f"{settings.time.title()}, {settings.weather}"
    else:
        text = "Rain" if settings.rain else "As it comes"
    now = settings.time, settings.rain
    return choice("Conditions", CONDITIONS, now, lambda new: change(time=new[0], rain=new[1]), text, about)


class TrackPicker:
    def __init__(
        self,
        profile: Profile,
        kinds: Sequence[TrackKind],
        changed: Callable[[TrackChoice], None],
        reversible: bool = True,
    ) -> None:
        self._settings = profile.settings
        self._changed = changed
        self._reversible = reversible
        saved = profile.settings.value.track
        folder = profile.storage.data / "tracks"
        self._tracks = {kind: list(kind.built_in) for kind in kinds}
        for kind, names in self._tracks.items():
            if kind.generator:
                names.append(saved if saved.startswith(f"{kind.generator}:") else _random_track_name(kind.generator))
        if ROAD_KINDS[0] in kinds and (own := own_tracks(folder)):
            self._tracks[TrackKind("Your own", f"The files in {folder}")] = own
        if ROAD_KINDS[0] in kinds and (received := Inbox(profile.storage).tracks()):
            self._tracks[FROM_FRIENDS] = list(map(str, received))
        self._kind = next((kind for kind, names in self._tracks.items() if saved in names), kinds[0])
        self._name = saved if saved in self._tracks[self._kind] else self._kind.built_in[0]

    @property
    def in_an_arena(self) -> bool:
        return self._name in ARENAS

    @property
    def choice(self) -> TrackChoice:
        settings = self._settings.value
        reverse = settings.reverse and self._kind.reversible and self._reversible
        return TrackChoice(self._name, reverse, settings.weather, settings.time)

    @property
    def likely_in_laps(self) -> bool:
        """A guess from the kind of track, for use until the track has loaded."""
        return self._kind.in_laps

    def thumbnails(self) -> list[Thumbnail]:
        return [
            Thumbnail(name, partial(_caption_and_picture, name), partial(self._choose, name), name == self._name)
            for name in self._tracks[self._kind]
        ]

    def rows(self, loaded: Track | None, problem: str) -> list[Row]:
        kind = self._kind
        reverse = self._settings.value.reverse
        if loaded:
            title = loaded.name.removesuffix(", wet").removesuffix(", reversed")
        else:
            title = Path(self._name).name if problem else Path(self._name).stem.replace(":", " ").title()
        note = problem or (loaded.description if loaded else "")
        rows = []
        if len(self._tracks) > 1:
            rows.append(choice("Kind", list(self._tracks), kind, self._choose_kind, kind.name, kind.about))
        rows.append(choice("Track", self._tracks[kind], self._name, self._choose, title, note))
        if kind.generator and self._name not in kind.built_in:
            rows.append(Row("Another random track", self._choose_another_random))
        if kind.reversible and self._reversible:
            way = "Reversed" if reverse else "Forward"
            about = problem or "Each has its own records and medals."
            rows.append(
                choice("Direction", (False, True), reverse, lambda chosen: self._set(reverse=chosen), way, about)
            )
        return [*rows, conditions_row(self._settings.value, self._set)]

    def _choose_kind(self, kind: TrackKind) -> None:
        self._kind = kind
        self._choose(self._tracks[kind][0])

    def _choose(self, name: str) -> None:
        self._name = name
        self._settings.set(track=name)
        self._changed(self.choice)

    def _set(self, **changes: object) -> None:
        self._settings.set(**changes)
        self._changed(self.choice)

    def _choose_another_random(self) -> None:
        self._tracks[self._kind][-1] = name = _random_track_name(self._kind.generator)
        self._choose(name)
