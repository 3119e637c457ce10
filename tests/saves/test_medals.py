from contextlib import closing

from game.saves.medals import Medals, medal_won
from game.saves.storage import Storage
from tests.helpers import car, track, wait_for


def test_medals_come_from_a_real_lap_without_waiting_and_are_cached():
    with closing(Storage()) as storage, closing(Medals(storage)) as medals:
        assert medals.times(track("tiny"), car("rally")) == {}
        times = wait_for(lambda: medals.times(track("tiny"), car("rally")), 60)
    assert 12 < times["platinum"] < times["gold"] < times["silver"] < times["bronze"] < 30
    assert [medal_won(times, lap) for lap in (0, times["gold"], times["gold"] + 0.01, 99)] == [
        None,
        "gold",
        "silver",
        None,
    ]
    assert Medals(Storage()).times(track("tiny"), car("rally")) == times
