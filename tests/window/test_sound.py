"""The real mix, as OpenAL writes it to a file."""

import os
import shutil

import numpy as np
import pytest

from game.audio.waves import RATE
from tests.helpers import FAULTS, wait_for

WAV_HEADER = 68  # bytes


@pytest.fixture
def recording(tmp_path):
    """What to add to the game's environment, and how to read the 50 ms levels and the peak afterwards."""
    mix = tmp_path / "mix.wav"
    settings = f"[general]\nsample-type=float32\nfrequency={RATE}\noutput-limiter=false\n[wave]\nfile={mix}\n"
    (tmp_path / "alsoft.conf").write_text(settings)

    def read():
        data, block = mix.read_bytes()[WAV_HEADER:], 2 * RATE // 20
        samples = np.frombuffer(data[: len(data) // (4 * block) * 4 * block], np.float32).reshape(-1, block)
        return 20 * np.log10(samples.std(axis=1) + 1e-9), np.abs(samples).max()

    return {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "alsoft.conf")}, read


@pytest.mark.soak
def test_a_crash_stands_ten_decibels_over_the_engine_without_clipping(play, home, tiny, recording):
    (home / "settings.json").write_text('{"volume": 1}')
    game = play("--track", tiny, "--mode", "free", "--car", "racer", **recording[0])
    game.on("DrivingScreen")
    game.xdotool("keydown", "w")
    hit = game.until(lambda now: now["cars"][0]["impact_speed"] > 8)["time"]
    game.until(lambda now: now["time"] > hit + 0.5)
    game.stop()
    levels, peak = recording[1]()
    loudest = levels.argmax()
    assert levels[loudest] > np.median(levels[loudest - 25 : loudest - 5]) + 10 > -25 and peak < 1


@pytest.mark.soak
def test_a_players_own_files_are_heard_and_without_them_the_title_has_music(play, home, recording):
    (music := home / "music").mkdir(parents=True)
    (home / "settings.json").write_text('{"frame_cap": 30}')  # This leaves a core free to render the music.
    shutil.copy(FAULTS / "music" / "id3-tagged.flac", song := music / "Caf\N{LATIN SMALL LETTER E WITH ACUTE}.FLAC")
    (music / "empty.flac").touch()
    game = play(PROBE_MUSIC="1", **recording[0])
    assert game.until(lambda now: now["music"])["music"] == song.name
    song.unlink()
    game.showing("empty.flac")
    game.until(lambda now: not now["music"])
    assert recording[1]()[0].max() > -50
    assert game.until(lambda now: now["music"], 60)["music"].startswith(("paddock", "blue-hour"))
    game.stop()


def test_the_engine_is_heard_again_after_a_headset_is_unplugged(play, tiny, tmp_path):
    """OpenAL's file writer stands in for the headset: it gives its device up in the same way when a write fails."""
    settings, socket = tmp_path / "alsoft.conf", tmp_path / "socket"
    settings.write_text(f"[general]\nsample-type=float32\nfrequency=8000\n[wave]\nfile={socket}\n")

    def plugged_in():
        os.mkfifo(socket)
        return os.fdopen(os.open(socket, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0)

    def is_heard(headset):
        mix = (headset.read() or b"")[WAV_HEADER:]
        return game.alive() and np.abs(np.frombuffer(mix[: len(mix) // 4 * 4], np.float32)).max(initial=0) > 0.01

    with plugged_in() as headset:
        game = play("--track", tiny, "--autopilot", ALSOFT_CONF=str(settings), ALSOFT_DRIVERS="wave")
        wait_for(lambda: is_heard(headset))
        socket.unlink()
        another = plugged_in()
    with another:
        wait_for(lambda: is_heard(another))
