import pytest
from msgspec.structs import replace

from game.online.protocol.boards import DeclinedError
from game.online.server.boards.examination import examine, ghost_alone
from game.online.server.boards.examiner import ProcessExaminer
from game.race.modes import RACE
from game.replay.contents import EmbeddedFile
from game.replay.file import decode, encode
from game.replay.playback import Ghost, Playback
from tests.helpers import car, track

from .laps import BOARD, driven_lap


def ghost_of(replay):
    return Ghost(Playback(replay, replay.config(track("tiny"))))


def test_a_lap_gives_its_own_board_and_time_and_a_ghost_that_cannot_be_sent_back():
    replay = driven_lap()
    lap = examine(encode(replay))
    sent, kept = ghost_of(replay), ghost_of(decode(lap.ghost, "ghost"))
    assert (lap.board, lap.track, lap.milliseconds / 1000) == (BOARD, "Tiny", sent.lap_time)
    assert (kept.splits, kept.at(5.0)) == (sent.splits, sent.at(5.0))
    with pytest.raises(DeclinedError):
        examine(lap.ghost)


@pytest.mark.soak
def test_the_ghost_of_a_lap_in_a_race_is_that_car_alone():
    replay = driven_lap(RACE, 2)
    alone = decode(encode(ghost_alone(replay, car("hatchback"))), "ghost")
    assert (alone.slots, ghost_of(alone).at(5.0)) == (1, ghost_of(replay).at(5.0))


def test_a_changed_time_a_changed_car_and_a_damaged_file_are_refused():
    replay = driven_lap()
    (driver,), (file,) = replay.drivers, replay.cars
    quicker = replace(replay, drivers=[replace(driver, splits=[split - 500 for split in driver.splits])])
    lighter = replace(replay, cars=[EmbeddedFile(file.name, file.text.replace("mass_kg = 1", "mass_kg = 2"))])
    for content, reason in ((encode(quicker), "time"), (encode(lighter), "built-in"), (encode(replay)[:-9], "cut")):
        with pytest.raises(DeclinedError, match=reason):
            examine(content)


def test_a_check_that_takes_too_long_is_ended():
    with pytest.raises(DeclinedError, match="too long"):
        ProcessExaminer(seconds=0.001).examine(encode(driven_lap()))
