"""A ghost for any lap time: the best lap known, paced to take exactly that long."""

from contextlib import closing
from functools import lru_cache

from game.drivers.skill import FLAT_OUT
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.time_trial import time_trial
from models.cars.spec import Car
from models.formats.files import FileError
from models.tracks.track import Track

from .making import make_replay
from .playback import Ghost, Playback
from .recording import RecordedRace, Recording


def pacemaker(track: Track, car: Car, lap_time: float) -> Ghost:
    """The first call for a track and a car drives the lap, which takes about a second. Raises FileError."""
    ghost = Ghost(_best_lap(track, car))
    ghost.pace_to(lap_time)
    return ghost


@lru_cache(maxsize=1)
def _best_lap(track: Track, car: Car) -> Playback:
    config = time_trial(track, Entrant("Ghost", car, car.body.paint, skill=FLAT_OUT))
    recording = Recording(config, [0])
    with closing(RecordedRace(recording)) as race:
        if not run(race, until=lambda: race.racers[0].finish):
            raise FileError(f"{car.name} cannot get round {track.name}, so there is no ghost to race")
        race.record_past_the_last_split()
    return Playback(make_replay(recording, 0), config)
