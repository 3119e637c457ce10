"""What is saved, as the player meets it in the real window."""

import json
import shutil

import pytest

from tests.helpers import SAMPLES, car

ORDER = [1, 0, *range(2, 8)]


def save_season(home, rounds):
    home.mkdir(exist_ok=True)
    season = {"car": car("rally").source.text, "laps": 1, "results": [ORDER] * rounds}
    (home / "championship.json").write_text(json.dumps({"format": 2, "seasons": {"key": season}}))


def test_final_standings_are_shown_once_and_then_kept_among_the_records(play, home):
    save_season(home, 6)
    game = play()
    game.showing("Final standings")
    game.choose("Done")
    game.on("TitleScreen")
    game.stop()

    game = play()
    game.on("TitleScreen")
    game.choose("Records")
    game.showing("Place 2")
    game.choose("Championship, Marten")
    game.showing("Final standings")
    game.stop()


@pytest.mark.soak
@pytest.mark.parametrize("way_out", ["Continue", "Main menu", None])
def test_every_way_out_of_the_last_race_leads_to_the_final_standings(play, home, way_out):
    save_season(home, 5)
    game = play(PROBE_BOT="12")
    game.choose("Championship")
    game.choose("Round 6")
    game.on("ResultsScreen", 180)
    if way_out:
        game.choose(way_out)
    else:
        game.stop()
        game = play()
    game.showing("Final standings")
    game.choose("Done")
    game.on("TitleScreen")
    game.stop()


def test_records_of_0_2_0_are_listed_with_their_medals_and_can_be_watched(play, home):
    shutil.copytree(SAMPLES / "profile-0.2.0", home)
    game = play()
    game.showing("Final standings")
    game.choose("Done")
    game.choose("Records")
    texts = game.showing("0:17.223")["texts"]
    assert (texts.count("Earlier physics"), texts.count("Gold"), texts.count("949 points")) == (8, 1, 1)
    game.choose("Tiny, Pip")
    game.on("ViewerScreen")
    game.stop()


@pytest.mark.soak
def test_records_of_0_3_0_are_listed_and_counted_with_their_medals_and_can_be_watched(play, home):
    shutil.copytree(SAMPLES / "profile-0.3.0", home)
    game = play()
    game.choose("Trophies")
    assert {"1 platinum", "3 gold", "1 silver", "1 bronze", "9 / 132"} <= set(game.showing("platinum")["texts"])
    game.choose("Back")
    game.choose("Records")
    texts = game.showing("0:16.568")["texts"]
    assert (texts.count("Earlier physics"), texts.count("Gold"), texts.count("Platinum")) == (10, 3, 1)
    game.choose("Back Yard, Pip")
    game.on("ViewerScreen")
    game.stop()


def test_records_offers_only_the_ghosts_that_there_are_and_names_a_slower_one(play, home):
    shutil.copytree(SAMPLES / "profile-0.2.0", home)
    (home / "championship.json").unlink()
    (home / "records.json").write_text((home / "records.json").read_text().replace("17223", "17000"))
    game = play()
    game.choose("Records")
    game.choose("Red Canyon")
    now = game.showing("no ghost to watch")
    assert now["screen"] == "RecordsScreen" and "Select" not in now["texts"]
    game.choose("Thunder Oval", key="Down")
    assert "0:17.000" in game.showing("the best lap that has a ghost, 0:17.223")["texts"]
    game.stop()
