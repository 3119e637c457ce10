"""Hands synthesised sounds to OpenAL. With no device, Panda3D gives silent ones and all of this still works."""

from time import perf_counter

from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from models.geometry.mesh import Array

from . import effects
from .engine_notes import Character, State, engine_loop
from .waves import wav_file

FOLDER = "/tandem-sounds"
GAIN, ONE_SHOT_LEVEL = 1.3, 0.25  # the first leaves a crash at full volume just room enough
SILENT = 0.002
FADE = 0.1  # s that a silenced loop plays on: OpenAL eases a change of volume, but a stop clicks


class Voice:
    """A loop that plays only while it can be heard."""

    def __init__(self, sound: AudioSound, fading: dict["Voice", float]) -> None:
        self.sound, self._fading, self._audible = sound, fading, False
        sound.set_loop(True)

    def set(self, volume: float, rate: float = 1.0) -> None:
        if volume > SILENT:
            self.sound.set_volume(volume)
            self.sound.set_play_rate(min(max(rate, 0.1), 6.0))
            if not self._audible and self._fading.pop(self, None) is None:
                self.sound.play()
        elif self._audible:
            self.sound.set_volume(0.0)
            self._fading[self] = perf_counter() + FADE
        self._audible = volume > SILENT


class Mixer:
    def __init__(self, manager: AudioManager) -> None:
        self._manager = manager
        self.engine_volume = self.effects_volume = 1.0
        self._files, self._disk = VirtualFileSystem.get_global_ptr(), VirtualFileMountRamdisk()
        self._files.mount(self._disk, FOLDER, 0)
        self._engine_rpm: dict[str, float] = {}
        self._fading: dict[Voice, float] = {}  # when each is to stop
        shots = effects.one_shots()
        for name, samples in (shots | effects.loops()).items():
            self._store(name, samples)
        self._one_shots = {name: self._load(name) for name in shots}

    def set_volumes(self, master: float, engine: float, effects: float) -> None:
        self.engine_volume, self.effects_volume = GAIN * master * engine, GAIN * master * effects

    def play(self, name: str, strength: float = 1.0, of_engine: bool = False) -> None:
        sound = self._one_shots[name]
        sound.set_volume(ONE_SHOT_LEVEL * strength * (self.engine_volume if of_engine else self.effects_volume))
        sound.play()

    def loop(self, name: str) -> Voice:
        return Voice(self._load(name), self._fading)

    def engine(self, character: Character, rpm: float, state: State, positional: bool = False) -> tuple[Voice, float]:
        """A voice, and the rpm it has at rate 1."""
        name = f"engine-{hash(character)}-{rpm:.0f}-{state}"
        if name not in self._engine_rpm:
            samples, self._engine_rpm[name] = engine_loop(character, rpm, state)
            self._store(name, samples)
        return Voice(self._load(name, positional), self._fading), self._engine_rpm[name]

    def stop_faded(self) -> None:
        now = perf_counter()
        for voice in [voice for voice, until in self._fading.items() if until < now]:
            voice.sound.stop()
            del self._fading[voice]

    def close(self) -> None:
        self._manager.stop_all_sounds()
        self._files.unmount(self._disk)

    def _store(self, name: str, samples: Array) -> None:
        self._files.write_file(Filename(f"{FOLDER}/{name}.wav"), wav_file(samples), False)

    def _load(self, name: str, positional: bool = False) -> AudioSound:
        return self._manager.get_sound(Filename(f"{FOLDER}/{name}.wav"), positional)
