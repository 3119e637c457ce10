from contextlib import closing

from game.saves.championship import Season
from game.saves.document import Document
from game.saves.storage import Storage
from models.catalogue import CIRCUITS
from tests.helpers import car


def test_a_season_adds_up_and_saving_a_round_twice_counts_it_once():
    season = Season(car=car("rally").source.text)
    for index in range(len(CIRCUITS)):
        assert not season.over
        season = season.with_result(index, list(range(8))[::-1]).with_result(
            index, [index % 2, 1 - index % 2, *range(2, 8)]
        )
    assert season.over and season.standings()[:3] == [(0, 54), (1, 54), (2, 36)]


def test_two_copies_that_each_begin_a_season_keep_both(home):
    order, mine, theirs = list(range(8)), *(Season(car=car(name).source.text, key=name) for name in ("rally", "racer"))

    def save(season):
        with closing(Storage()) as storage:
            Document(storage, home / "championship.json", Season).change(lambda saved: saved.saving(season))
        return Document(Storage(), home / "championship.json", Season).value.unfinished()

    mine = mine.with_result(0, order)
    assert [save(mine), save(theirs)] == [[mine], [theirs, mine]]
    further = mine.with_result(1, order[::-1])
    assert save(further) == save(mine) == [further, theirs]
    assert save(Season(key=mine.key)) == [theirs]
