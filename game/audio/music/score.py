"""Reads a score: sections of chords and melody, patterns for the rest of the band, and the order to play them in.

A bar has one chord, eight steps of melody and sixteen of each pattern. A step is a note, `-` to hold the last one,
or `.` to rest. In a pattern, a digit is that note of the chord, counted upwards from 0, and `x` is all of it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from models.formats.files import Table, parse_toml, read_source

FOLDER = Path(__file__).with_name("scores")
Mood = Literal["menu", "driving"]
STEPS = 16  # sixteenth notes in a bar
SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
CHORDS = {
    "": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "m7": (0, 3, 7, 10), "maj7": (0, 4, 7, 11),
    "m7b5": (0, 3, 6, 10), "sus4": (0, 5, 7),
}  # fmt: skip
# Each instrument's chords are folded into the octave above its lowest MIDI note, so that its voices move little.
LOWEST_NOTES = {"bass": 33, "pad": 53, "arp": 57, "keys": 55}
DRUMS = ("kick", "snare", "hat")


class Section(Table, frozen=True):
    chords: str
    melody: str


class MusicScore(Table, frozen=True):
    title: str
    mood: Mood
    tempo: float  # beats a minute
    lead: str  # the instrument that has the melody
    patterns: dict[str, str]  # by instrument
    sections: dict[str, Section]
    form: list[str]  # Each entry is a section's name and, optionally after a colon, the only parts that play in it.


class Note(NamedTuple):
    instrument: str
    step: int
    steps: int
    pitch: int  # MIDI


def load_scores() -> dict[str, MusicScore]:
    return {path.stem: parse_toml(read_source(path), MusicScore, 1) for path in sorted(FOLDER.glob("*.toml"))}


def pitch_class(name: str) -> tuple[int, str]:
    """The semitones above C of the note that `name` begins with, and the rest of `name`."""
    accidental = {"#": 1, "b": -1}.get(name[1:2], 0)
    return SEMITONES[name[0].lower()] + accidental, name[1 + abs(accidental) :]


def chord_notes(name: str) -> list[int]:
    root, kind = pitch_class(name)
    return [root + interval for interval in CHORDS[kind]]


def _notes_in(steps: list[str]) -> Iterator[tuple[int, int, str]]:
    """Where each note begins, how many steps it lasts, and its symbol."""
    for start, symbol in enumerate(steps):
        if symbol not in "-.":
            length = next(
                (index for index, later in enumerate(steps[start + 1 :], 1) if later != "-"), len(steps) - start
            )
            yield start, length, symbol


def _accompany(instrument: str, pattern: str, chord: list[int], bar: int) -> Iterator[Note]:
    lowest = LOWEST_NOTES.get(instrument, 0)
    folded = sorted(lowest + (note - lowest) % 12 for note in chord)
    if instrument == "bass":
        folded = [lowest + (chord[0] - lowest) % 12 + note - chord[0] for note in chord[:3]]
    for step, steps, symbol in _notes_in(list(pattern.replace(" ", ""))):
        if symbol.isdigit():
            octave, index = divmod(int(symbol), len(folded))
            pitches = [folded[index] + 12 * octave]
        else:
            pitches = [0] if instrument in DRUMS else folded
        yield from (Note(instrument, bar * STEPS + step, steps, pitch) for pitch in pitches)


def notes_of(score: MusicScore) -> list[Note]:
    notes = []
    bar = 0
    for entry in score.form:
        name, _, only = entry.partition(":")
        section = score.sections[name]
        parts = only.replace("drums", " ".join(DRUMS)).split() or ["lead", *score.patterns]
        melody = section.melody.replace("|", " ").split() if "lead" in parts else []
        for step, steps, symbol in _notes_in(melody):
            semitones, octave = pitch_class(symbol)
            notes.append(Note(score.lead, bar * STEPS + 2 * step, 2 * steps, 12 * (int(octave) + 1) + semitones))
        for chord in map(chord_notes, section.chords.split()):
            for instrument in score.patterns.keys() & parts:
                notes += _accompany(instrument, score.patterns[instrument], chord, bar)
            bar += 1
        if "snare" in parts:  # A drum fill leads into the next section.
            notes += [Note("snare", bar * STEPS - back, 1, 0) for back in (1, 2, 3)]
    return sorted(set(notes))
