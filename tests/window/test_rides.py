"""Bringing in a ride from the menus."""

import shutil

from tests.helpers import FAULTS, with_home


def test_a_downloaded_ride_is_found_and_driven_and_a_useless_file_is_shown_with_the_reason(play, tmp_path, home):
    downloads = tmp_path / "player" / "Downloads"
    downloads.mkdir(parents=True)
    (home / "tracks").mkdir(parents=True)
    (home / "tracks" / "a map.pdf").write_text("%PDF")
    game = play(**with_home(downloads.parent))
    game.choose("Import a ride")
    game.showing("Export a ride")
    shutil.copy(FAULTS / "imports" / "long-ride.gpx", downloads)
    game.showing("the first 30 km is used")
    game.press("Return")
    game.choose("Start at", "Left")
    game.showing("30.0 km to 35.8 km is used")
    game.choose("Drive it")
    game.on("DriveSetupScreen")
    assert "lat" not in (home / "tracks" / "long-ride-30-to-36-km.toml").read_text()
    game.choose("Track", "Left")
    game.showing("a map.pdf: not a kind of track file")
    game.press("Right")
    game.choose("Start")
    game.on("DrivingScreen")
    game.showing("5.8 KM TO GO")
    game.stop()
