"""A replay as a session, with a playhead in place of a physics thread."""

from game.race.racer import standings
from game.replay.playback import Playback

from .session import Snapshot


class ReplaySession:
    def __init__(self, playback: Playback) -> None:
        self.playback = playback
        self.config = playback.config
        self.time = playback.start
        self.speed = 1.0
        self.playing = True

    @property
    def pace(self) -> float:
        return self.speed if self.playing else 0.0

    def seek(self, time: float) -> None:
        self.time = min(max(time, self.playback.start), self.playback.end)

    def poll(self, dt: float) -> Snapshot:
        self.seek(self.time + dt * self.pace)
        if self.time >= self.playback.end:
            self.playing = False
        cars, distances = self.playback.at(self.time)
        racers = self.playback.racers(self.time, distances)
        props = self.playback.props(self.time) if self.config.track.props else None
        entrants = self.playback.entrants(self.time)
        damage, debris = self.playback.damage(self.time)
        return Snapshot(self.time, entrants, cars, racers, standings(racers), props=props, damage=damage, debris=debris)

    def close(self) -> None:
        pass
