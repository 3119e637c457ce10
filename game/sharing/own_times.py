"""The player's own best on a track, as a time for a friend to beat."""

from game.saves.records import Records
from models.cars.spec import CARS, Car, load_car
from models.tracks.track import Track

from .shared_track import TimeToBeat, time_of_lap, time_of_record


def car_with_a_time(records: Records, track: Track, usual: Car) -> Car | None:
    """The `usual` car if it has a record there, and otherwise the built-in car with the best."""
    if records.get(track, usual).lap_ms:
        return usual
    timed = (car for car in map(load_car, CARS) if records.get(track, car).lap_ms)
    return min(timed, key=lambda car: records.get(track, car).lap_ms, default=None)


def own_time(records: Records, track: Track, usual: Car, signature: str, with_ghost: bool) -> TimeToBeat | None:
    """None if the player has no record there. A record whose own ghost is gone comes without one."""
    if not (car := car_with_a_time(records, track, usual)):
        return None
    milliseconds = records.get(track, car).lap_ms
    ghost = records.best_ghost(track, car) if with_ghost else None
    if ghost and round(1000 * ghost.lap_time) <= milliseconds:
        return time_of_lap(signature, ghost)
    return time_of_record(signature, car, milliseconds)
