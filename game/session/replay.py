"""A replay as a session, with a playhead in place of a physics thread."""

from game.race.racer import standings
from game.replay.playback import Playback

from .session import Snapshot


class ReplaySession:
    def __init__(self, playback: Playback) -> None:
        self.playback, self.config = playback, playback.config
        self.time, self.speed, self.playing = playback.start, 1.0, True

    @property
    def pace(self) -> float:
        return self.speed * self.playing

    def seek(self, time: float) -> None:
        self.time = min(max(time, self.playback.start), self.playback.end)

    def poll(self, dt: float) -> Snapshot:
        self.seek(self.time + dt * self.pace)
        self.playing &= self.time < self.playback.end
        cars, distances = self.playback.at(self.time)
        racers = self.playback.racers(self.time, distances)
        props = self.playback.props(self.time) if self.config.track.props else None
        return Snapshot(self.time, cars, racers, standings(racers), props=props)

    def close(self) -> None:
        pass
