import errno
import os
from contextlib import closing, contextmanager
from functools import cache

import pytest
from msgspec.structs import replace

from game.race.modes import TIME_TRIAL
from game.replay.recording import RecordedRace, Recording
from game.saves.championship import Season
from game.saves.document import Document
from game.saves.settings import Settings
from game.saves.storage import Storage
from tests.helpers import car, drive_until, race_config

ORDER = list(range(8))


def change(home, **changes):
    """One whole run of the game. Returns the settings it ended with, and what it told the player."""
    with closing(Storage()) as storage:
        document = Document(storage, home / "settings.json", Settings)
        if changes:
            document.change(lambda settings: replace(settings, **changes))
    return document.value, list(storage.notices)


@cache
def driven_laps():
    """Two laps of the tiny track. The first is the slower, as it starts from rest."""
    recording = Recording(race_config(mode=TIME_TRIAL), [0])
    with closing(RecordedRace(recording)) as race:
        drive_until(race, lambda: len(recording.whole_laps()) >= 2, deadline=120)
    return recording


def season(name, rounds=0):
    begun = Season(car=car(name).source.text, key=name)
    for index in range(rounds):
        begun = begun.with_result(index, ORDER)
    return begun


@contextmanager
def full_disk():
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        yield
