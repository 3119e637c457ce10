"""What could not be saved on a full disk is saved once there is room, with nothing more asked of the player."""

from contextlib import closing

import pytest

from game.saves import storage
from game.saves.profile import Profile
from tests.helpers import car, track, wait_for

from .runs import driven_laps, full_disk, season

SAVES = {
    "ghosts/*.tandem": lambda profile: profile.records.keep_ghost(driven_laps(), 0, lambda ghost: None),
    "replays/*.tandem": lambda profile: profile.records.save_replay(driven_laps()),
    "photos/*.png": lambda profile: profile.save_photo(b"picture"),
    "records.json": lambda profile: profile.records.offer_lap(track("tiny"), car("rally"), 12345),
    "settings.json": lambda profile: profile.settings.set(laps=5),
    "championship.json": lambda profile: profile.save_season(season("rally")),
}


@pytest.mark.parametrize("when", ["on closing", "while playing"])
def test_each_is_reported_once_and_saved_once(home, monkeypatch, when):
    def saved():
        return [len(list(home.glob(files))) for files in SAVES]

    monkeypatch.setattr(storage, "RETRY_INTERVAL_SECONDS", 600 if when == "on closing" else 0.01)
    with closing(Profile()) as profile:
        with full_disk():
            for save in SAVES.values():
                save(profile)
            profile.storage.retry()
            profile.storage.wait()
            assert not any(saved())
        if when == "while playing":
            wait_for(lambda: all(saved()))
    assert saved() == [1] * len(SAVES)
    assert sum("Could not save" in notice for notice in profile.storage.notices) == len(SAVES)
