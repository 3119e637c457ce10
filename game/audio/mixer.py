"""Hands synthesised sounds to OpenAL. With no device, Panda3D gives silent ones and all of this still works."""

from threading import Lock
from time import perf_counter
from weakref import WeakKeyDictionary

import numpy as np
from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from models.geometry.mesh import Array

from . import effects
from .engine_notes import EngineTimbre, State, engine_loop
from .waves import RATE, wav_file

FOLDER = "/tandem-sounds"
MASTER_GAIN = 1.3  # With any more, a crash at full volume would clip.
ONE_SHOT_LEVEL = 0.25  # share of full volume
SILENT_VOLUME = 0.002
# A silenced loop plays on for a moment, because OpenAL smooths a change of volume but a stop clicks.
STOP_DELAY = 0.1  # s
FULL_VOLUME_DISTANCE = 7.0  # m, within which a positional sound gets no louder
TEST_SOUND = "device-test"
TEST_SOUND_RATE = 1000  # samples a second
TEST_SOUND_SECONDS = 30  # s


class Voice:
    """A loop that plays only while it can be heard."""

    def __init__(self, sound: AudioSound, fading: dict["Voice", float]) -> None:
        self._fading = fading
        self.use(sound)

    def use(self, sound: AudioSound) -> None:
        """Replaces the sound. The voice is silent until the next `set`."""
        self.sound = sound
        self._audible = False
        self._fading.pop(self, None)
        sound.set_loop(True)

    def set(self, volume: float, rate: float = 1.0) -> None:
        if volume > SILENT_VOLUME:
            self.sound.set_volume(volume)
            self.sound.set_play_rate(min(max(rate, 0.1), 6.0))
            if not self._audible and self._fading.pop(self, None) is None:
                self.sound.play()
        elif self._audible:
            self.sound.set_volume(0.0)
            self._fading[self] = perf_counter() + STOP_DELAY
        self._audible = volume > SILENT_VOLUME


class Mixer:
    def __init__(self, manager: AudioManager) -> None:
        self._manager = manager
        self.engine_volume = self.effects_volume = 1.0
        self._files = VirtualFileSystem.get_global_ptr()
        self._disk = VirtualFileMountRamdisk()
        self._files.mount(self._disk, FOLDER, 0)
        self._engine_rpm: dict[str, float] = {}
        self._storing = Lock()
        self._fading: dict[Voice, float] = {}  # the time at which each silenced voice is to stop
        shots = effects.one_shots()
        for name, samples in (shots | effects.loops()).items():
            self._store(name, samples)
        self._store(TEST_SOUND, np.zeros(TEST_SOUND_SECONDS * TEST_SOUND_RATE), TEST_SOUND_RATE)
        self._one_shots = {name: self._load(name) for name in (*shots, TEST_SOUND)}
        # Each voice's sound name, and whether it is positional, for loading it again on another device.
        self._voices: WeakKeyDictionary[Voice, tuple[str, bool]] = WeakKeyDictionary()

    def has_device(self) -> bool:
        """Panda3D does not say when a device has gone. But from then on, OpenAL ends a sound as soon as it starts."""
        sound = self._one_shots[TEST_SOUND]
        sound.play()
        self._manager.update()
        is_playing = sound.status() == AudioSound.PLAYING
        sound.stop()
        return is_playing

    def move_to(self, manager: AudioManager) -> None:
        """Loads every sound again, after the old manager has been shut down."""
        self._manager = manager
        self._one_shots = {name: self._load(name) for name in self._one_shots}
        for voice, (name, positional) in self._voices.items():
            voice.use(self._load(name, positional))

    def set_volumes(self, master: float, engine: float, effects: float) -> None:
        self.engine_volume = MASTER_GAIN * master * engine
        self.effects_volume = MASTER_GAIN * master * effects

    def play(self, name: str, strength: float = 1.0, of_engine: bool = False) -> None:
        sound = self._one_shots[name]
        sound.set_volume(ONE_SHOT_LEVEL * strength * (self.engine_volume if of_engine else self.effects_volume))
        sound.play()

    def loop(self, name: str) -> Voice:
        return self._voice(name, positional=False)

    def engine(self, timbre: EngineTimbre, rpm: float, state: State, positional: bool = False) -> tuple[Voice, float]:
        """A voice, and the rpm it has at rate 1."""
        name = self.prepare_engine(timbre, rpm, state)
        return self._voice(name, positional), self._engine_rpm[name]

    def prepare_engine(self, timbre: EngineTimbre, rpm: float, state: State) -> str:
        """The slow part of `engine`, which any thread may do beforehand. Returns the sound's name."""
        name = f"engine-{hash(timbre)}-{rpm:.0f}-{state}"
        if name not in self._engine_rpm:
            samples, true_rpm = engine_loop(timbre, rpm, state)
            with self._storing:
                if name not in self._engine_rpm:
                    self._store(name, samples)
                    self._engine_rpm[name] = true_rpm
        return name

    def stop_faded(self) -> None:
        now = perf_counter()
        for voice in [voice for voice, until in self._fading.items() if until < now]:
            voice.sound.stop()
            del self._fading[voice]

    def close(self) -> None:
        self._manager.stop_all_sounds()
        self._files.unmount(self._disk)

    def _voice(self, name: str, positional: bool) -> Voice:
        voice = Voice(self._load(name, positional), self._fading)
        self._voices[voice] = name, positional
        return voice

    def _store(self, name: str, samples: Array, rate: int = RATE) -> None:
        self._files.write_file(Filename(f"{FOLDER}/{name}.wav"), wav_file(samples, rate), False)

    def _load(self, name: str, positional: bool = False) -> AudioSound:
        sound = self._manager.get_sound(Filename(f"{FOLDER}/{name}.wav"), positional)
        if positional:
            sound.set_3d_min_distance(FULL_VOLUME_DISTANCE)
        return sound
