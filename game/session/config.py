"""A race, and what the window needs to know besides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game.race.config import DamageMode, RaceConfig
from game.race.laps import clock_text
from game.race.placing import Placing
from game.replay.playback import Ghost
from input.player_input import PlayerInput
from models.cars.spec import Car
from models.catalogue import TrackChoice
from models.geometry.mesh import Point
from models.tracks.track import Track


class Player(NamedTuple):
    """Someone at the screen. They get a camera on `car`, and drive it unless the computer does."""

    car: int = 0
    input: PlayerInput | None = None  # None for every device


class LaterRound(NamedTuple):
    """What a restart does in a race that follows others, whose results stand."""

    restart_note: str
    on_restart: Callable[[], None] | None = None
    start_over: Callable[[], None] | None = None  # from the first round


class RivalTime(NamedTuple):
    """Someone else's time, which the player is out to beat."""

    name: str
    car: Car
    seconds: float


@dataclass(frozen=True)
class SessionConfig:
    race: RaceConfig
    players: Sequence[Player] = (Player(),)
    track_choice: TrackChoice | None = None  # for F5 to load again
    ghost: Ghost | None = None  # in place of the player's own
    rival_time: RivalTime | None = None  # It has a line in the result.
    on_result: Callable[[list[Placing]], None] | None = None  # called once, if the race is run to its end
    for_points: bool = False
    goal: str = ""  # shown at the start
    tips: Sequence[tuple[float, str]] = ()  # each shown from that many m along the road, with the racing line
    target: tuple[str, float] | None = None  # a name and a time, in place of the next medal
    score_targets: Sequence[tuple[str, float]] = ()  # names and scores, rising; the next one is shown
    carry_on: Callable[[], None] | None = None  # offered with the results, in place of racing again
    later_round: LaterRound | None = None
    is_daily: bool = False  # a run on a daily road, which has a result screen of its own
    to_editor: Callable[[], None] | None = None  # for a track that is being edited

    @property
    def cameras(self) -> list[int]:
        return [player.car for player in self.players]

    def against(self, rival: RivalTime, ghost: Ghost | None, remark: str = "") -> "SessionConfig":
        """The same drive, with that time as its goal. `remark` is shown after the goal."""
        goal = f"{rival.name} drove {clock_text(rival.seconds)}. Beat it! {remark}".strip()
        return replace(self, rival_time=rival, ghost=ghost, target=(rival.name, rival.seconds), goal=goal)

    def moved_to(self, track: Track) -> "SessionConfig":
        moved = replace(self, race=replace(self.race, track=track))
        return moved if track.digest == self.race.track.digest else replace(moved, ghost=None, rival_time=None)

    def with_damage(self, mode: DamageMode) -> "SessionConfig":
        return self if mode == self.race.damage else replace(self, race=replace(self.race, damage=mode))

    def free_drive_near(self, point: Point) -> "SessionConfig":
        """For a lone player to carry on from. Part of a lap is no race and no record."""
        (player,), track = self.players, self.race.track
        assert track.route
        start_at = track.route.safe_start_near(point) - track.route.road.length
        race = RaceConfig(track, [self.race.entrants[player.car]], start_at=start_at)
        return replace(self, race=race, players=[player._replace(car=0)])
