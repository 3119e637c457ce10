"""The vote on the next track, as a row of pictures."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from game.online.protocol.content import built_in_tracks
from game.screens.common.menu import Row
from game.ui.canvas import Pen
from game.ui.gallery import PICTURE_WIDTH, Gallery, Thumbnail
from game.ui.palette import ACCENT, INK, PANEL
from game.ui.pictures import SIZE, track_picture
from models.catalogue import ARENAS
from models.formats.files import Source
from models.geometry.mesh import Array, mix, rgb
from models.tracks.reading import parse_track

from . import words
from .game import OnlineGame

FLAG_SQUARE = 28  # pixels


@cache
def _built_in_by_name() -> dict[str, Source]:
    return {parse_track(each)[0].name: each for each in built_in_tracks().values() if each.name not in ARENAS}


def _caption_and_picture(title: str, source: Source | None) -> tuple[str, Array]:
    """A track that this game has never seen gets a chequered flag."""
    if source := source or _built_in_by_name().get(title.removesuffix(", wet").removesuffix(", reversed")):
        return title, track_picture(source)
    rows, columns = np.indices(SIZE[::-1]) // FLAG_SQUARE
    return title, mix(rgb("#454f70"), rgb("#5a668c"), (rows + columns) % 2.0)[..., :3]


class TrackVote:
    """Always `close` it."""

    def __init__(self, game: OnlineGame) -> None:
        self._game = game
        self.gallery = Gallery()
        self._sources: dict[str, Source] = {}  # by title

    def remember(self, title: str, source: Source) -> None:
        """So that a track which is not built in has its picture."""
        offered = self._game.view.settings.tracks
        self._sources = {name: each for name, each in self._sources.items() if name in offered} | {title: source}

    def _town_named_in(self, title: str) -> Source | None:
        """A route that has not been sent yet is shown by the map of the town that is being roamed."""
        game = self._game
        return game.view.track if game.is_roaming and title.startswith(f"{game.round.track.title}, ") else None

    def row(self) -> Row:
        tracks, vote = self._game.view.settings.tracks, self._game.vote
        note = "Use Left and Right, or click a picture."
        if votes := self._votes():
            leader, count = votes.most_common(1)[0]
            tied = sum(each == count for each in votes.values()) > 1
            note += " The vote is tied." if tied else f" {tracks[leader]} leads, with {words.counted(count, 'vote')}."
        return Row("Vote", None, "Pick a track" if vote is None else tracks[vote], self._step, note)

    def _step(self, step: int) -> None:
        vote, count = self._game.vote, len(self._game.view.settings.tracks)
        if count:
            self._game.vote_for((min(step, 0) if vote is None else vote + step) % count)

    def _votes(self) -> Counter[int]:
        game = self._game
        others = [status.vote for member, status in game.view.people if member.id != game.view.me]
        return Counter(
            each for each in (game.vote, *others) if each is not None and each < len(game.view.settings.tracks)
        )

    def draw(self, pen: Pen, right: float, top: float, room: float) -> Iterator[tuple[float, Thumbnail]]:
        """As `Gallery.draw`. Until the player votes, the pictures are those around the leading track."""
        game, votes = self._game, self._votes()
        thumbnails = []
        for index, title in enumerate(game.view.settings.tracks):
            source = self._sources.get(title) or self._town_named_in(title)
            make = partial(_caption_and_picture, title, source)
            thumbnails.append(Thumbnail((title, source), make, partial(game.vote_for, index), index == game.vote))
        leader = votes.most_common(1)[0][0] if votes else 0
        for x, thumbnail in self.gallery.draw(pen, right, top, room, thumbnails, leader):
            yield x, thumbnail
            if count := votes[thumbnails.index(thumbnail)]:
                pen.disc(x + PICTURE_WIDTH - 15, top + 15, 14, PANEL)
                pen.disc(x + PICTURE_WIDTH - 15, top + 15, 12, ACCENT)
                pen.text(str(count), x + PICTURE_WIDTH - 15, top + 21, 16, INK, "centre", "Black")

    def close(self) -> None:
        self.gallery.close()
