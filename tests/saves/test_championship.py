import json
from contextlib import closing

from msgspec.structs import replace

from game.saves.championship import Season
from game.saves.profile import Profile
from models.catalogue import CHAMPIONSHIP_TRACKS
from tests.helpers import car

from .runs import ORDER, season


def test_a_season_adds_up_and_saving_a_round_twice_counts_it_once():
    season = Season(car=car("rally").source.text)
    for index in range(len(CHAMPIONSHIP_TRACKS)):
        assert not season.over
        season = season.with_result(index, list(range(8))[::-1]).with_result(
            index, [index % 2, 1 - index % 2, *range(2, 8)]
        )
    assert season.over and season.standings()[:3] == [(0, 54), (1, 54), (2, 36)]


def run(act, *arguments):
    """One whole run of the game. Returns the seasons that the next run finds."""
    with closing(Profile()) as profile:
        act(profile, *arguments)
    with closing(Profile()) as profile:
        return profile.seasons.value


def test_two_copies_that_each_begin_a_season_keep_both():
    def save(season):
        return run(Profile.save_season, season).unfinished()

    mine, theirs = season("rally", 1), season("racer")
    assert [save(mine), save(theirs)] == [[mine], [theirs, mine]]
    further = mine.with_result(1, ORDER[::-1])
    assert save(further) == save(mine) == [further, theirs]
    assert run(Profile.give_up_season, mine).unfinished() == [theirs]


def test_a_finished_season_is_shown_once_and_outlives_the_next():
    run(Profile.save_season, season("rally", 6))
    run(Profile.save_season, season("racer"))
    shown = []
    for _ in range(2):
        book = run(lambda profile: shown.extend(profile.take_unshown_seasons() + profile.take_unshown_seasons()))
    assert [each.key for each in shown] == [each.key for each in book.finished()] == ["rally"]
    assert shown[0].finished_on and shown[0].place == 1


def test_a_copy_that_is_behind_cannot_undo_a_finished_season():
    finished = replace(season("rally", 6), shown=True)
    run(Profile.save_season, finished)
    for act in (Profile.save_season, Profile.give_up_season):
        assert run(act, season("rally", 5)).finished() == [finished]


def test_every_season_of_a_format_1_file_carries_on(home):
    def old(name, rounds):
        return {"format": 1, "car": car(name).source.text, "results": [ORDER] * rounds, "key": name, "waiting": []}

    home.mkdir()
    (home / "championship.json").write_text(json.dumps(old("rally", 2) | {"waiting": [old("racer", 1)]}))
    assert run(Profile.save_season, season("rally", 3)).unfinished() == [season("rally", 3), season("racer", 1)]
    assert json.loads((home / "championship.json").read_text())["format"] == 2
    (home / "championship.json").write_text(json.dumps({"format": 1, "car": "", "waiting": [old("racer", 1)]}))
    assert run(Profile.take_unshown_seasons).unfinished() == [season("racer", 1)]


def test_a_season_with_a_bad_result_is_left_whole_and_spoils_no_other(home):
    run(Profile.save_season, season("rally", 2))
    run(Profile.save_season, season("racer", 1))
    file = home / "championship.json"
    given = json.loads(file.read_text())
    given["seasons"]["rally"]["results"][1][0] = "first"
    file.write_text(json.dumps(given))
    assert run(Profile.save_season, season("racer", 2)).unfinished() == [season("racer", 2)]
    assert json.loads(file.read_text())["seasons"]["rally"] == given["seasons"]["rally"]
