"""Synthesises a score into a WAV file. Run as a module, it reads a score's name and a path, as JSON."""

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

VERSION = 1  # Raise it with any change that alters the sound, so that cached files are made again.
RATE = 24_000  # samples a second
REVERB_SECONDS = 2.5
RELEASE_SECONDS = 0.12
LOUDNESS = 0.16  # RMS
ACCENTS = (1.0, 0.72, 0.88, 0.72)  # the volume of each sixteenth note in a beat


def _harmonics(phase: Array, pitch: float, cutoff: Array | float, odd_only: bool = False) -> Array:
    """A sawtooth or a square, through a low-pass filter, with nothing high enough to alias."""
    total = np.zeros_like(phase)
    highest = min(18, int(0.45 * RATE / pitch))
    for order in range(1, highest + 1, 2 if odd_only else 1):
        total += np.sin(order * phase) / order / (1.0 + (order * pitch / cutoff) ** 2)
    return total


def _hiss(time: Array, smoothing: int = 1) -> Array:
    return np.diff(
        np.convolve(np.random.default_rng(1).standard_normal(len(time) + smoothing), np.ones(smoothing), "valid")
    )


def _pad(time: Array, hz: float) -> Array:
    voices = sum(_harmonics(2 * pi * hz * detune * time + 9.0 * detune, hz, 1300.0) for detune in (0.9955, 1.0, 1.0045))
    return np.asarray(voices * np.minimum(1.0, time / 0.25))


def _bass(time: Array, hz: float) -> Array:
    phase = 2 * pi * hz * time
    return np.asarray(np.sin(phase) + 0.9 * _harmonics(phase, hz, 260.0 + 1300.0 * np.exp(-time / 0.07)))


def _arp(time: Array, hz: float) -> Array:
    cutoff = 700.0 + 4500.0 * np.exp(-time / 0.05)
    return np.asarray(_harmonics(2 * pi * hz * time, hz, cutoff, odd_only=True) * np.exp(-time / 0.16))


def _keys(time: Array, hz: float) -> Array:
    """An electric piano, by frequency modulation."""
    phase = 2 * pi * hz * time
    tine = 0.12 * np.sin(7.0 * phase) * np.exp(-time / 0.05)
    return np.asarray((np.sin(phase + 1.5 * np.exp(-time / 0.35) * np.sin(phase)) + tine) * np.exp(-time / 0.9))


def _synth(time: Array, hz: float) -> Array:
    vibrato = 0.0011 * np.minimum(1.0, time / 0.4) ** 2 * np.sin(2 * pi * 5.5 * time) / 5.5
    phase = 2 * pi * hz * (time + vibrato)
    cutoff = 2300.0 + 2500.0 * np.exp(-time / 0.12)
    return np.asarray(0.6 * _harmonics(phase, hz, cutoff) + 0.4 * _harmonics(1.004 * phase, hz, cutoff, odd_only=True))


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
    reverb_send: float = 0.0  # share sent to the echo and the reverberation
    spread: float = 0.0  # how far its notes are panned to the left and right


INSTRUMENTS = {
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
    """Returns an array of shape (samples, 2)."""
    notes = notes_of(score)
    step = 15.0 / score.tempo * RATE  # samples in a sixteenth note

    @cache
    def sound(name: str, steps: int, pitch: int) -> Array:
        held = steps * step / RATE
        time = np.arange(round((held + RELEASE_SECONDS) * RATE)) / RATE
        envelope = np.minimum(1.0, time / 0.002) * np.clip((time[-1] - time) / RELEASE_SECONDS, 0.0, 1.0) ** 2
        instrument = INSTRUMENTS[name]
        pan = instrument.spread * np.sin(2.4 * pitch)
        hz = 440.0 * 2.0 ** ((pitch - 69) / 12)
        played = instrument.play(time, hz) * envelope * instrument.level
        return np.outer((1.0 - pan, 1.0 + pan), played).astype(np.float32)

    length = round(max(note.step + note.steps for note in notes) * step + REVERB_SECONDS * RATE)
    dry, sent = np.zeros((2, 2, length), np.float32)
    for note in notes:
        played = sound(note.instrument, note.steps, note.pitch) * ACCENTS[note.step % 4]
        start = round(note.step * step)
        dry[:, start : start + played.shape[1]] += played
        sent[:, start : start + played.shape[1]] += played * INSTRUMENTS[note.instrument].reverb_send
    mixed = dry + _reverb(sent, round(3.0 * step))
    mixed *= np.minimum(1.0, np.arange(mixed.shape[1])[::-1] / RATE)  # The last second fades out.
    return np.asarray(0.9 * np.tanh(mixed.T * (LOUDNESS / 0.9 / mixed.std())))


def _reverb(sent: Array, echo: int) -> Array:
    """Reverberation, and an echo every `echo` samples from side to side."""
    time = np.arange(round(REVERB_SECONDS * RATE)) / RATE
    response = 0.011 * np.random.default_rng(2).standard_normal((2, len(time))) * np.exp(-time / 0.42)
    for repeat in range(1, 5):
        response[repeat % 2, repeat * echo] += 0.5**repeat
    size = 1 << (sent.shape[1] + len(time)).bit_length()
    dulled = np.fft.rfft(response.astype(np.float32), size) / (1.0 + (np.fft.rfftfreq(size, 1 / RATE) / 3500.0) ** 2)
    return np.fft.irfft(np.fft.rfft(sent, size) * dulled, size)[:, : sent.shape[1]]


if __name__ == "__main__":
    name, target = json.load(sys.stdin)
    write_atomically(Path(target), wav_file(render(load_scores()[name]), RATE))
