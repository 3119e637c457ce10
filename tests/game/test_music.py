import numpy as np
import pytest
from msgspec.structs import replace

from game.audio.music import band
from game.audio.music.score import STEPS, chord_notes, load_scores, notes_of, pitch_class

SCORES = load_scores()


def test_there_are_several_pieces_for_each_mood():
    moods = [score.mood for score in SCORES.values()]
    assert moods.count("menu") >= 2 and moods.count("driving") >= 3


@pytest.mark.parametrize("name", SCORES)
def test_every_bar_is_full_and_its_melody_rests_on_its_chord(name):
    score = SCORES[name]
    consonant = []
    assert {len(pattern.replace(" ", "")) for pattern in score.patterns.values()} == {STEPS}
    for section in score.sections.values():
        bars = [bar.split() for bar in section.melody.strip().replace("\n", "|").split("|")]
        for bar, chord in zip(bars, map(chord_notes, section.chords.split()), strict=True):
            assert len(bar) == 8
            strong = [pitch_class(symbol)[0] for symbol in (bar[0], bar[4]) if symbol not in "-."]
            consonant += [any((note - tone) % 12 == 0 for tone in chord) for note in strong]
    assert np.mean(consonant) > 0.9
    notes = notes_of(score)
    last_tune, last_bass = ([note for note in notes if note.instrument == part][-1] for part in (score.lead, "bass"))
    final_chord = chord_notes(score.sections["ending"].chords.split()[-1])
    assert last_tune.pitch % 12 == final_chord[0] % 12 and last_bass.pitch % 12 in np.mod(final_chord, 12)


def test_the_band_plays_the_written_notes_and_ends_in_silence():
    score = replace(SCORES["flat-out"], form=["ending: lead"])
    sound = band.render(score)
    step = 15 / score.tempo * band.RATE  # samples in a sixteenth note
    assert np.abs(sound).max() < 0.9 and np.abs(sound[-10:]).max() < 1e-3
    for note in notes_of(score):
        played = sound[round(note.step * step) : round((note.step + note.steps) * step), 0]
        hertz = np.abs(np.fft.rfft(played)).argmax() * band.RATE / len(played)
        assert 69 + 12 * np.log2(hertz / 440) == pytest.approx(note.pitch, abs=0.2)
