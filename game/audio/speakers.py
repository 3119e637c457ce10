"""Finds another sound device when the one in use goes, as a headset does when it is unplugged.

On Windows and Linux, Panda3D's OpenAL is too old to move to another device. So it is shut down and started again, and
every sound is loaded afresh.
"""

import logging

from direct.showbase.ShowBase import ShowBase
from panda3d.core import AudioManager

from .mixer import Mixer
from .music.jukebox import Jukebox

CHECK_INTERVAL = 1.0  # s
RETRY_INTERVAL = 3.0  # s, while there is no device at all

log = logging.getLogger("tandem.sound")


class Speakers:
    def __init__(self, base: ShowBase, mixer: Mixer, jukebox: Jukebox) -> None:
        self._base = base
        self._mixer = mixer
        self._jukebox = jukebox
        self._wait = CHECK_INTERVAL
        # A computer that started with no sound is not searched, since each search can delay a frame.
        self._had_device = base.sfxManagerList[0].is_valid()

    def update(self, dt: float) -> None:
        self._wait -= dt
        if self._wait > 0.0 or not self._had_device:
            return
        self._wait = CHECK_INTERVAL
        if not self._mixer.has_device():
            self._reopen()
            self._wait = RETRY_INTERVAL

    def _reopen(self) -> None:
        old = self._base.sfxManagerList[0]
        if old.is_valid():
            log.info("The sound device has gone. Looking for another.")
        old.shutdown()  # This ends every manager, which is what closes the device.
        effects, music = AudioManager.create_AudioManager(), AudioManager.create_AudioManager()
        # ShowBase updates these on every frame, and shuts them down at the end.
        self._base.sfxManagerList[0] = effects
        self._base.musicManager = music
        self._mixer.move_to(effects)
        self._jukebox.move_to(music)
