"""A ghost in a few hundred bytes: where the car was and how it was turned, closely enough to race against."""

from math import ceil
from typing import Annotated

import msgspec
import numpy as np

from game.race.laps import SECTORS
from game.race.modes import ROLLING_START, TIME_TRIAL
from game.replay.contents import EmbeddedFile, Replay, ReplayEntrant
from game.replay.making import pack_pose_array
from game.replay.playback import PERIOD, Ghost, Playback
from game.replay.recording import CHANNELS, MAX_MINUTES, POSE_EVERY
from models.cars.spec import Car
from models.formats.files import between
from models.tracks.track import Track
from physics.snapshot import CarState

from . import wavelet

# How far each channel may be from the truth. Like the order of the channels, these are part of the code's format.
TOLERANCES = {
    "x": 0.15,  # m
    "y": 0.15,  # m
    "z": 0.08,  # m
    "qw": 0.02,  # about 2 degrees
    "qx": 0.02,
    "qy": 0.02,
    "qz": 0.02,
    "distance": 0.5,  # m, which is 0.02 s of the live gap at 90 km/h
}
LEAD_IN_SAMPLES = ROLLING_START // POSE_EVERY  # so that the ghost comes up to the line too
# The last samples are after the finish, where a replay may have none, so they carry on in a straight line.
RUN_OUT_SAMPLES = 2
MAX_MILLISECONDS = MAX_MINUTES * 60_000
MAX_NUMBER = 10**6  # of tolerances, which is further than any road reaches
MAX_NUMBERS = wavelet.stored_length(LEAD_IN_SAMPLES + round(MAX_MILLISECONDS / 1000 / PERIOD) + RUN_OUT_SAMPLES + 1)

Milliseconds = Annotated[int, between(1, MAX_MILLISECONDS)]
Numbers = Annotated[list[Annotated[int, between(-MAX_NUMBER, MAX_NUMBER)]], msgspec.Meta(max_length=MAX_NUMBERS)]

_NAMES = list(CHANNELS)
_POSE_FIELDS = [CarState._fields.index(name) for name in TOLERANCES if name != "distance"]
_KEPT_CHANNELS = [_NAMES.index(name) for name in TOLERANCES]
_POSITION = slice(0, 3)
_ROTATION = slice(3, 7)


class GhostPath(msgspec.Struct, frozen=True, array_like=True):
    splits: Annotated[list[Milliseconds], msgspec.Meta(min_length=SECTORS, max_length=SECTORS)]
    channels: Annotated[list[Numbers], msgspec.Meta(min_length=len(TOLERANCES), max_length=len(TOLERANCES))]

    def __post_init__(self) -> None:
        lengths = {len(numbers) for numbers in self.channels}
        if self.splits != sorted(set(self.splits)) or lengths != {wavelet.stored_length(_samples(self.splits))}:
            raise ValueError("the parts of its ghost do not match")

    def ghost(self, track: Track, car: Car, physics: int) -> Ghost:
        """Raises FileError."""
        samples = _samples(self.splits)
        pairs = zip(self.channels, TOLERANCES.values(), strict=True)
        kept = np.column_stack([wavelet.expand(numbers, tolerance, samples) for numbers, tolerance in pairs])
        kept = kept.clip(-MAX_NUMBER, MAX_NUMBER)
        kept[:, _ROTATION] /= np.linalg.norm(kept[:, _ROTATION], axis=1, keepdims=True).clip(min=1e-9)
        poses = np.zeros((samples, 1, len(CHANNELS)))
        poses[:, 0, _KEPT_CHANNELS] = kept
        poses[:, 0, _NAMES.index("speed")] = np.linalg.norm(np.gradient(kept[:, _POSITION], PERIOD, axis=0), axis=1)
        replay = Replay(
            physics=physics,
            platform="",
            track=EmbeddedFile(name=track.source.name, text=""),
            cars=[EmbeddedFile(name=car.source.name, text=car.source.text)],
            mode=TIME_TRIAL.name,
            laps=1,
            countdown=ROLLING_START,
            drivers=[ReplayEntrant(name="Ghost", car=0, paint=car.body.paint, slot=0, skill=None, splits=self.splits)],
            first_tick=0,
            last_tick=(samples - 1) * POSE_EVERY,
            poses=pack_pose_array(poses),
        )
        return Ghost(Playback(replay, replay.config(track)))


def path_of(ghost: Ghost) -> GhostPath:
    splits = [round(1000 * split) for split in ghost.splits]
    times = PERIOD * (np.arange(_samples(splits) - RUN_OUT_SAMPLES) - LEAD_IN_SAMPLES)
    poses = np.array([ghost.at(time) for time in times.tolist()])[:, _POSE_FIELDS]
    kept = np.column_stack([poses, ghost.reached(times)])
    kept = np.pad(kept, ((0, RUN_OUT_SAMPLES), (0, 0)), "reflect", reflect_type="odd")
    pairs = zip(kept.T, TOLERANCES.values(), strict=True)
    return GhostPath(splits, [wavelet.compress(signal, tolerance) for signal, tolerance in pairs])


def _samples(splits: list[int]) -> int:
    return LEAD_IN_SAMPLES + ceil(splits[-1] / 1000 / PERIOD) + RUN_OUT_SAMPLES
