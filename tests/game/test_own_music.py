"""The player's own music files: the decoder, its process, and the jukebox on an OpenAL with no device."""

import io
import json
import os
import shutil
import sys
import time

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from panda3d.core import AudioManager

from game.audio.music import jukebox, own_piece
from game.audio.music.band import RATE
from game.audio.music.decoder import decode_first_playable
from game.audio.music.jukebox import Jukebox
from game.audio.music.own_piece import OwnPiece
from game.audio.music.playlist import Playlist, music_files
from game.audio.music.rendered_piece import RenderedPiece
from game.audio.waves import wav_file
from tests.helpers import FAULTS, wait_for

SAMPLES = FAULTS / "music"
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such files")


def tone(seconds, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)


def decoded(path):
    """The rate and the samples; or the reason for refusing it, and no samples."""
    decode_first_playable([str(path)], output := io.BytesIO())
    answer, _, samples = output.getvalue().partition(b"\n")
    return json.loads(answer), np.frombuffer(samples, "<i2").reshape(-1, 2) / 32768


def seconds_in(path):
    rate, samples = decoded(path)
    return len(samples) / rate


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "music").mkdir()
    return tmp_path / "music"


@pytest.mark.parametrize(
    ("name", "seconds"),
    [("id3-tagged.flac", 1.5), ("opus-inside.ogg", 3), ("half.wav", 0.75), ("unstated-length.mp3", 2), ("tone.m4a", 2)],
)
def test_awkward_files_are_decoded_to_their_ends(name, seconds):
    assert seconds_in(SAMPLES / name) == pytest.approx(seconds, abs=0.1)


@pytest.mark.parametrize(
    ("kind", "rate", "channels"),
    [("MP3", 44100, 2), ("OGG", 22050, 1), ("FLAC", 192000, 6), ("WAV", 8000, 2)],
)
def test_a_file_gives_its_own_sound_in_stereo_whatever_its_ending(folder, kind, rate, channels):
    soundfile.write(path := folder / "song.flac", np.tile(tone(1, rate), (channels, 1)).T, rate, format=kind)
    found_rate, samples = decoded(path)
    assert (found_rate, len(samples)) == (rate, rate)
    assert np.abs(samples - tone(1, rate)[:, None])[2000:-2000].max() < 0.02


def test_samples_that_are_too_loud_or_not_numbers_do_not_wrap_round(folder):
    soundfile.write(path := folder / "hot.wav", [1.0, 7.0, -7.0, np.nan, np.inf], RATE, subtype="FLOAT")
    assert decoded(path)[1][:, 0] == pytest.approx([1, 1, -1, 0, 1], abs=1e-4)


@pytest.mark.parametrize("share", [0.5, 0.99])
def test_an_m4a_that_is_cut_short_is_refused_and_gives_no_noise(folder, share):
    whole = (SAMPLES / "tone.m4a").read_bytes()
    (path := folder / "cut.m4a").write_bytes(whole[: int(share * len(whole))])
    reason, samples = decoded(path)
    assert (reason, len(samples)) == ("it is cut short", 0)


def test_a_playlist_named_as_an_m4a_is_not_followed(folder):
    shutil.copy(SAMPLES / "tone.m4a", folder)
    (path := folder / "list.m4a").write_text("ffconcat version 1.0\nfile tone.m4a\n")
    assert "not recognised" in decoded(path)[0]


def test_hidden_files_and_endless_folders_are_left_out(folder):
    (deep := folder.joinpath(*"a" * 40)).mkdir(parents=True)
    for path in (folder / "._song.mp3", folder / "cover.jpg", folder / "a" / "song.MP3", deep / "lost.mp3"):
        path.touch()
    assert list(music_files(folder)) == [folder / "a" / "song.MP3"]


def play_through(playlist, stuck=None):
    """The next piece's name and its length in seconds. The decoder times out whenever the file `stuck` appears."""
    piece = OwnPiece(playlist)
    blocks = []

    def has_ended():
        if stuck and stuck.exists():
            stuck.unlink()
            piece.watch(own_piece.DECODER_TIMEOUT + 1)
        while block := piece.read():
            blocks.append(block)
        return block is not None

    try:
        wait_for(has_ended)
    finally:
        piece.close()
    return piece.name, sum(map(len, blocks)) / 4 / (piece.rate or 1)


@pytest.fixture
def in_order(monkeypatch):
    monkeypatch.setattr("random.shuffle", list.sort)


def test_a_thousand_bad_files_give_one_notice_and_the_good_one_plays(folder, in_order):
    for number in range(1000):
        (folder / f"{number:03}.flac").touch()
    (folder / "folder.flac").mkdir()
    shutil.copy(SAMPLES / "id3-tagged.flac", folder / "folder.flac")
    playlist = Playlist(folder, (notices := []).append)
    assert play_through(playlist) == ("id3-tagged.flac", 1.5)
    assert notices == ["000.flac, 001.flac, 002.flac and 997 more in your music folder cannot be played."]
    (folder / "007.flac").write_bytes(wav_file(tone(1), RATE))  # It was still being copied in.
    assert [path.name for path in playlist.upcoming(9)] == ["007.flac", "id3-tagged.flac"]


@only_on_linux
@pytest.mark.parametrize("name", ["id3-tagged.flac", "tone.m4a"])
def test_a_name_need_not_be_utf_8(folder, name):
    shutil.copy(SAMPLES / name, path := folder / os.fsdecode(b"caf\xe9-" + name.encode()))
    assert seconds_in(path) > 1


@only_on_linux
def test_pipes_loops_and_huge_files_are_named_and_passed_over(folder, in_order):
    os.mkfifo(folder / os.fsdecode(b"a-pip\xe9.ogg"))
    (folder / "b-loop.wav").symlink_to("b-loop.wav")
    (folder / "round-again").symlink_to(".")
    with (folder / "c-huge.flac").open("wb") as file:
        file.truncate(5_000_000_000)
    (folder / os.fsdecode(b"caf\xe9.wav")).write_bytes(wav_file(tone(1), RATE))
    assert play_through(Playlist(folder, (notices := []).append)) == (os.fsdecode(b"caf\xe9.wav"), 1)
    assert notices == ["a-pip.ogg, b-loop.wav, c-huge.flac in your music folder cannot be played."]


FAILING_DECODER = """
import os, pathlib, runpy, time, soundfile
open_file = soundfile.SoundFile.__init__
def fail(file, path):
    if "crash.wav" in str(path):
        os.write(2, b"its last words")
        os._exit(139)
    if "hang.wav" in str(path):
        pathlib.Path(os.fsdecode(path)).with_name("stuck").touch()
        time.sleep(1000)
    open_file(file, path)
soundfile.SoundFile.__init__ = fail
runpy.run_module("game.audio.music.decoder", run_name="__main__")
"""


def test_a_file_that_ends_or_stops_the_decoder_is_passed_over(folder, in_order, monkeypatch, caplog):
    monkeypatch.setattr(own_piece, "DECODER", [sys.executable, "-c", FAILING_DECODER])
    for name in ("1-crash.wav", "2-hang.wav", "3-good.wav"):
        (folder / name).write_bytes(wav_file(tone(1), RATE))
    assert play_through(Playlist(folder, (notices := []).append), folder / "stuck") == ("3-good.wav", 1)
    assert notices == ["1-crash.wav, 2-hang.wav in your music folder cannot be played."]
    assert "status 139:\nits last words" in caplog.text


@pytest.mark.parametrize("command", [[sys.executable, "-c", "import no_such_library"], ["no-such-program"]])
def test_with_no_decoder_the_files_are_named(folder, monkeypatch, command):
    monkeypatch.setattr(own_piece, "DECODER", command)
    shutil.copy(SAMPLES / "half.wav", folder)
    assert play_through(Playlist(folder, (notices := []).append)) == ("", 0)
    assert notices == ["half.wav in your music folder cannot be played."]


@pytest.mark.soak
@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.dictionaries(st.integers(0, 1500), st.integers(0, 255)))
def test_a_damaged_file_plays_or_is_named(tmp_path_factory, sample, changes):
    content = bytearray(sample.read_bytes())
    folder = tmp_path_factory.mktemp("music")
    for place, byte in changes.items():
        content[place] = byte
    (folder / sample.name).write_bytes(content)
    name, seconds = play_through(Playlist(folder, (notices := []).append))
    assert bool(name) != bool(notices) and seconds < 60


@pytest.mark.parametrize("kept", [0, 30, 5000])
def test_a_rendered_piece_that_is_cut_short_is_refused(folder, kept):
    (path := folder / "paddock.wav").write_bytes(wav_file(np.stack([tone(1), tone(1)], axis=1), RATE)[:kept])
    with pytest.raises(OSError, match="paddock"):
        RenderedPiece(path)


class Listener:
    """Runs a jukebox on the real OpenAL. Every score is already rendered, as a long silence."""

    def __init__(self, folder):
        self.manager = AudioManager.create_AudioManager()
        self.notices = []
        self.jukebox = Jukebox(self.manager, folder, folder.with_name("cache"), self.notices.append)
        self.jukebox.volume = 1.0
        folder.with_name("cache").mkdir()
        for _, path in [next(self.jukebox._rotations["menu"]) for _ in range(2)]:
            path.write_bytes(wav_file(np.zeros((30 * RATE, 2)), RATE))

    def until(self, *prefixes):
        def is_heard():
            self.jukebox.update("menu", 0.05)
            self.manager.update()
            time.sleep(0.005)
            return self.jukebox.playing.startswith(prefixes)

        wait_for(is_heard)


@pytest.fixture
def listener(folder, monkeypatch):
    monkeypatch.setenv("ALSOFT_DRIVERS", "null")
    monkeypatch.setattr(own_piece, "DECODER_TIMEOUT", 1e9)  # The jukebox's time runs fast here.
    listener = Listener(folder)
    yield listener
    listener.jukebox.close()
    listener.manager.shutdown()


def test_the_music_moves_on_from_a_file_that_is_cut_short(folder, listener, in_order):
    shutil.copy(SAMPLES / "half.wav", folder)
    shutil.copy(SAMPLES / "opus-inside.ogg", folder)
    listener.until("half.wav")
    listener.until("opus-inside.ogg")
    assert not listener.notices


def test_a_score_plays_when_none_of_the_players_files_will(folder, listener):
    (folder / "empty.flac").touch()
    listener.until("paddock", "blue-hour")
    assert wait_for(lambda: listener.notices) == ["empty.flac in your music folder cannot be played."]


def test_a_score_fills_a_long_search_and_then_gives_way(folder, listener, monkeypatch):
    monkeypatch.setattr(jukebox, "MAX_SEARCH_SECONDS", 0.0)
    shutil.copy(SAMPLES / "opus-inside.ogg", folder)
    listener.until("paddock", "blue-hour")
    listener.until("opus-inside.ogg")
