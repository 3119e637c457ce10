"""Plays a score into a file. Run as a module, it takes a score's name and a path, as JSON."""

import json
import sys
from collections.abc import Callable
from functools import cache
from math import pi
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.audio.waves import wav_file
from game.saves.storage import write_atomically
from models.geometry.mesh import Array

from .score import MusicScore, load_scores, notes_of

VERSION = 1  # raise it with any change that alters the sound, so that cached files are made again
RATE = 24_000  # samples a second
TAIL, RELEASE = 2.5, 0.12  # s
LOUDNESS = 0.16  # RMS


def _harmonics(phase: Array, pitch: float, cutoff: Array | float, odd_only: bool = False) -> Array:
    """A sawtooth or a square, through a low-pass filter, with nothing high enough to alias."""
    total = np.zeros_like(phase)
    for order in range(1, min(18, int(0.45 * RATE / pitch)) + 1, 1 + odd_only):
        total += np.sin(order * phase) / order / (1.0 + (order * pitch / cutoff) ** 2)
    return total


def _hiss(time: Array, smoothing: int = 1) -> Array:
    return np.diff(
        np.convolve(np.random.default_rng(1).standard_normal(len(time) + smoothing), np.ones(smoothing), "valid")
    )


def _pad(time: Array, hz: float) -> Array:
    voices = sum(_harmonics(2 * pi * hz * tune * time + 9.0 * tune, hz, 1300.0) for tune in (0.9955, 1.0, 1.0045))
    return np.asarray(voices * np.minimum(1.0, time / 0.25))


def _bass(time: Array, hz: float) -> Array:
    phase = 2 * pi * hz * time
    return np.asarray(np.sin(phase) + 0.9 * _harmonics(phase, hz, 260.0 + 1300.0 * np.exp(-time / 0.07)))


def _arp(time: Array, hz: float) -> Array:
    return np.asarray(
        _harmonics(2 * pi * hz * time, hz, 700.0 + 4500.0 * np.exp(-time / 0.05), True) * np.exp(-time / 0.16)
    )


def _keys(time: Array, hz: float) -> Array:
    """An electric piano, by frequency modulation."""
    phase = 2 * pi * hz * time
    tine = 0.12 * np.sin(7.0 * phase) * np.exp(-time / 0.05)
    return np.asarray((np.sin(phase + 1.5 * np.exp(-time / 0.35) * np.sin(phase)) + tine) * np.exp(-time / 0.9))


def _synth(time: Array, hz: float) -> Array:
    vibrato = 0.0011 * np.minimum(1.0, time / 0.4) ** 2 * np.sin(2 * pi * 5.5 * time) / 5.5
    phase, cutoff = 2 * pi * hz * (time + vibrato), 2300.0 + 2500.0 * np.exp(-time / 0.12)
    return np.asarray(0.6 * _harmonics(phase, hz, cutoff) + 0.4 * _harmonics(1.004 * phase, hz, cutoff, True))


def _kick(time: Array, _: float) -> Array:
    return np.asarray(np.sin(2 * pi * (48.0 * time - 3.2 * np.exp(-time / 0.028) + 3.2)) * np.exp(-time / 0.12))


def _snare(time: Array, _: float) -> Array:
    return np.asarray(
        0.4 * _hiss(time, 3) * np.exp(-time / 0.06) + 0.7 * np.sin(2 * pi * 190.0 * time) * np.exp(-time / 0.04)
    )


def _hat(time: Array, _: float) -> Array:
    return np.asarray(_hiss(time) * np.exp(-time / 0.018))


class Instrument(NamedTuple):
    play: Callable[[Array, float], Array]  # given the times and the pitch in Hz
    level: float
    room: float = 0.0  # share sent to the echo and the reverberation
    spread: float = 0.0  # how far its notes stand to the left and right


BAND = {
    "pad": Instrument(_pad, 0.05, 0.5, 0.7),
    "bass": Instrument(_bass, 0.16),
    "arp": Instrument(_arp, 0.15, 0.6, 0.6),
    "keys": Instrument(_keys, 0.09, 0.35, 0.4),
    "piano": Instrument(_keys, 0.34, 0.5),
    "synth": Instrument(_synth, 0.3, 0.45),
    "kick": Instrument(_kick, 0.5),
    "snare": Instrument(_snare, 0.26, 0.25),
    "hat": Instrument(_hat, 0.045, 0.05),
}


def render(score: MusicScore) -> Array:
    """(samples, 2)"""
    notes, step = notes_of(score), 15.0 / score.tempo * RATE  # samples in a sixteenth note

    @cache
    def sound(name: str, steps: int, pitch: int) -> Array:
        held = steps * step / RATE
        time = np.arange(round((held + RELEASE) * RATE)) / RATE
        envelope = np.minimum(1.0, time / 0.002) * np.clip((time[-1] - time) / RELEASE, 0.0, 1.0) ** 2
        instrument, side = BAND[name], BAND[name].spread * np.sin(2.4 * pitch)
        played = instrument.play(time, 440.0 * 2.0 ** ((pitch - 69) / 12)) * envelope * instrument.level
        return np.outer((1.0 - side, 1.0 + side), played).astype(np.float32)

    dry, sent = np.zeros((2, 2, round(max(note.step + note.steps for note in notes) * step + TAIL * RATE)), np.float32)
    for note in notes:
        played, start = sound(note.instrument, note.steps, note.pitch), round(note.step * step)
        played = played * (1.0, 0.72, 0.88, 0.72)[note.step % 4]  # the beat is leant on
        dry[:, start : start + played.shape[1]] += played
        sent[:, start : start + played.shape[1]] += played * BAND[note.instrument].room
    mixed = dry + _room(sent, round(3.0 * step))
    mixed *= np.minimum(1.0, np.arange(mixed.shape[1])[::-1] / RATE)
    return np.asarray(0.9 * np.tanh(mixed.T * (LOUDNESS / 0.9 / mixed.std())))


def _room(sent: Array, echo: int) -> Array:
    """Reverberation, and an echo every `echo` samples from side to side."""
    time = np.arange(round(TAIL * RATE)) / RATE
    response = 0.011 * np.random.default_rng(2).standard_normal((2, len(time))) * np.exp(-time / 0.42)
    for repeat in range(1, 5):
        response[repeat % 2, repeat * echo] += 0.5**repeat
    size = 1 << (sent.shape[1] + len(time)).bit_length()
    dulled = np.fft.rfft(response.astype(np.float32), size) / (1.0 + (np.fft.rfftfreq(size, 1 / RATE) / 3500.0) ** 2)
    return np.fft.irfft(np.fft.rfft(sent, size) * dulled, size)[:, : sent.shape[1]]


if __name__ == "__main__":
    name, target = json.load(sys.stdin)
    write_atomically(Path(target), wav_file(render(load_scores()[name]), RATE))
