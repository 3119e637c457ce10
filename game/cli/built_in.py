"""Recognises built-in tracks and cars by their digests, since a file may give itself any name."""

from typing import get_args

from msgspec.structs import replace

from models.cars.spec import Car, built_in_name, load_car
from models.catalogue import CIRCUITS, ROADS, STAGES, find_track
from models.scenery.weather import Weather
from models.tracks.circuit import road_name, track_digest
from models.tracks.reading import parse_track
from models.tracks.track import Track


def built_in_track_name(track: Track) -> str | None:
    sources = [*map(find_track, ROADS), *(find_track(name, reverse=True) for name in (*CIRCUITS, *STAGES))]
    files = (replace(parse_track(source)[0], weather=weather) for source in sources for weather in get_args(Weather))
    return next((road_name(file) for file in files if track_digest(file) == track.digest), None)


def built_in_car_name(car: Car) -> str | None:
    return load_car(name).name if (name := built_in_name(car)) else None
