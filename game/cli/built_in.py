"""Recognises built-in tracks and cars by what decides lap times, since a file may call itself anything."""

from models.cars.spec import CARS, Car, load_car
from models.catalogue import CIRCUITS, load_track
from models.tracks.track import Track


def built_in_track_name(track: Track) -> str | None:
    return next((known.name for known in map(load_track, CIRCUITS) if known.digest == track.digest), None)


def built_in_car_name(car: Car) -> str | None:
    return next((known.name for known in map(load_car, CARS) if known.digest == car.digest), None)
