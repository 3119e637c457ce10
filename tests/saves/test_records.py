from contextlib import closing

from game.saves.records import Records
from game.saves.storage import Storage
from tests.helpers import car, track


def test_only_a_better_lap_is_a_record_and_each_pairing_has_its_own():
    with closing(Storage()) as storage:
        records = Records(storage)
        assert [records.offer_lap(track("tiny"), car("rally"), time) for time in (900, 901, 900, 899)] == [
            True,
            False,
            False,
            True,
        ]
        assert (
            records.offer_lap(track("tiny"), car("racer"), 5000)
            and records.get(track("tiny"), car("rally")).lap_ms == 899
        )
