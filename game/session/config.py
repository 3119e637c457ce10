"""An event, and what the window needs to know besides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from game.race.config import RaceConfig
from game.replay.playback import Ghost
from input.player_input import PlayerInput
from models.catalogue import Track
from models.geometry.mesh import Point
from models.tracks.circuit import Circuit


@dataclass(frozen=True)
class SessionConfig:
    event: RaceConfig
    inputs: Sequence[PlayerInput] = ()  # none: one player, on every device
    track_name: str | None = None  # for F5 to load again
    ghost: Ghost | None = None  # in place of the player's own
    on_result: Callable[[list[int]], None] | None = None  # given the order, when the player finishes and on leaving
    carry_on: Callable[[], None] | None = None  # offered with the results, in place of racing again

    def event_on(self, track: Track, near: Point | None = None) -> RaceConfig:
        """From the grid or, given a point to start `near`, as a free drive: part of a lap is no race and no record."""
        if near is None or not isinstance(track, Circuit):
            return replace(self.event, track=track)
        return RaceConfig(track, self.event.entrants[:1], start_at=track.road.nearest(near) - track.length)
