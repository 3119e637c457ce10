"""What is driven in each kind of online round. Players, the server's rivals and the lap checks all build it here."""

from collections.abc import Sequence

from game.online.protocol.messages import MAX_RACERS, Round
from game.race.config import RaceConfig
from game.race.entrant import Entrant
from game.race.modes import COUNTDOWN, PRACTICE, RACE, TIME_ATTACK
from models.formats.files import FileError
from models.tracks.track import Track


def room_for_cars(track: Track) -> int:
    """A sprint through a town may have a short grid."""
    return min(MAX_RACERS, track.max_cars or MAX_RACERS)


def round_config(round_: Round, track: Track, entrants: Sequence[Entrant], countdown: int = COUNTDOWN) -> RaceConfig:
    """Outside a race, `entrants` is the player alone, and there is room for those in sight. Raises FileError."""
    spare_slots = room_for_cars(track) - len(entrants)
    if round_.kind == "lobby":
        return RaceConfig(track, entrants, PRACTICE, spare_slots=spare_slots)
    if not track.route:
        raise FileError(f"{track.name} has no road to race on")
    if round_.kind == "race":
        return RaceConfig(track, entrants, RACE, round_.laps or RACE.usual_laps, countdown)
    return RaceConfig(track, entrants, TIME_ATTACK, countdown=countdown, spare_slots=spare_slots)
