import shutil
from contextlib import closing

from game.saves.championship import SeasonBook
from game.saves.document import Document
from game.saves.medals import Medals
from game.saves.records import Records
from game.saves.settings import Settings
from game.saves.storage import Storage
from tests.helpers import SAMPLES, car, track


def test_saved_data_of_format_1_still_opens_whole(home):
    shutil.copytree(SAMPLES / "format-1", home)
    with closing(Storage()) as storage:
        settings = Document(storage, home / "settings.json", Settings).value
        (season,) = Document(storage, home / "championship.json", SeasonBook).value.unfinished()
        records, medals = Records(storage), Medals(storage)
    assert not storage.notices
    assert (settings.camera, settings.dead_zone, settings.bindings["brake"][2].rest) == ("far", 0.2, 1.0)
    assert season.standings()[0] == (0, 10) and season.next_race(track("tiny")).entrants[0].car.name == "Marten"
    assert records.get(track("tiny"), car("hatchback")).lap_ms == 21_500
    assert medals._laps.value.seconds
