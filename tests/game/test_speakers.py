"""OpenAL's file writer stands in for a headset: it gives its device up in the same way when a write fails."""

import sys

import pytest

from tests.helpers import run_python

UNPLUG_AND_PLUG_IN = """
import os, pathlib, shutil
import numpy as np
from direct.showbase.ShowBase import ShowBase
from game.audio.mixer import Mixer
from game.audio.music.jukebox import Jukebox
from game.audio.speakers import Speakers
from tests.helpers import FAULTS, wait_for

folder = pathlib.Path(os.environ["TANDEM_HOME"])
socket = folder / "socket" / "mix"

def plug_in():
    socket.parent.mkdir(parents=True)
    os.mkfifo(socket)
    return os.open(socket, os.O_RDONLY | os.O_NONBLOCK)

def frame(engine_volume):
    speakers.update(0.5)
    engine.set(engine_volume)
    jukebox.update("menu", 0.05)
    for manager in (*base.sfxManagerList, base.musicManager):
        manager.update()

def loudness(engine_volume):
    try:
        mix = os.read(headset, 1 << 20)[68:]
    except BlockingIOError:
        mix = b""
    frame(engine_volume)
    return np.abs(np.frombuffer(mix[: len(mix) // 4 * 4], np.float32)).max(initial=0)

headset = plug_in()
shutil.copytree(FAULTS / "music", folder / "music")
base = ShowBase(windowType="none")
mixer = Mixer(base.sfxManagerList[0])
jukebox = Jukebox(base.musicManager, folder / "music", folder, print)
speakers = Speakers(base, mixer, jukebox)
engine = mixer.loop("wind")
for _ in range(2):
    wait_for(lambda: loudness(1.0) > 0.1)
    manager = base.musicManager
    for _ in range(20):
        loudness(1.0)
    assert base.musicManager is manager, "a sound device was given up"
    shutil.rmtree(socket.parent)
    os.close(headset)
    wait_for(lambda: frame(1.0) or not base.musicManager.is_valid())
    headset = plug_in()
wait_for(lambda: loudness(1.0) > 0.1)
engine.set(0.0)
wait_for(lambda: mixer.stop_faded() or loudness(0.0) < 0.01 and engine.sound.status() != engine.sound.PLAYING)
jukebox.volume = 1.0
wait_for(lambda: loudness(0.0) > 0.01 and jukebox.playing)
jukebox.close()
print("heard")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a named pipe for OpenAL to write to")
def test_sound_and_music_come_back_after_a_headset_is_unplugged(home, tmp_path, monkeypatch):
    settings = tmp_path / "alsoft.conf"
    settings.write_text(f"[general]\nsample-type=float32\nfrequency=8000\n[wave]\nfile={home / 'socket' / 'mix'}\n")
    monkeypatch.setenv("ALSOFT_CONF", str(settings))
    monkeypatch.setenv("ALSOFT_DRIVERS", "wave")
    result = run_python(UNPLUG_AND_PLUG_IN)
    assert (result.returncode, result.stdout) == (0, "heard\n"), result.stderr
