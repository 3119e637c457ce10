from contextlib import closing, suppress
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.drivers.key_driver import KEY_PACES, on_keys
from game.race.entrant import Entrant
from game.race.headless import run
from game.race.penalties import SHORT_CUT, Offence
from game.race.time_trial import time_trial
from game.replay.making import make_replay
from game.replay.playback import Ghost, Playback
from game.replay.recording import RecordedRace, Recording
from game.sharing import wavelet
from game.sharing.shared_track import SharedTrack, read_shared, time_of_lap, time_of_record
from models.cars.spec import load_car, parse_car
from models.catalogue import ROADS, build_track, load_track
from models.formats.codes import read_code, write_code
from models.formats.files import FileError, Source
from tests.helpers import SAMPLES
from tests.saves.runs import driven_laps


def ghost_of(replay, recording):
    return Ghost(Playback(replay, replay.config(recording.config.track)))


@cache
def flying_lap():
    return ghost_of(make_replay(driven_laps()), driven_laps())


@cache
def lap_code():
    return SharedTrack(flying_lap().track.source, time_of_lap("Ann", flying_lap())).code()


def arrived(code):
    shared = read_shared(code)
    return shared.time.ghost(build_track(shared.source), shared.time.car())


def assert_the_same_lap(sent, received):
    assert received.track.digest == sent.track.digest
    assert received.splits == pytest.approx(sent.splits, abs=1e-9)
    times = np.arange(-2.0, sent.lap_time, 0.02)
    true, shown = (np.array([ghost.at(time)[:7] for time in times]) for ghost in (sent, received))
    assert np.linalg.norm(true[:, :3] - shown[:, :3], axis=1).max() < 0.25
    true, shown = (each[:, 3:] / np.linalg.norm(each[:, 3:], axis=1, keepdims=True) for each in (true, shown))
    assert np.degrees(2 * np.arccos(np.abs((true * shown).sum(axis=1)).clip(max=1.0))).max() < 5.0
    assert np.abs(sent.reached(times[times > 0]) - received.reached(times[times > 0])).max() < 0.6


@given(st.lists(st.floats(-1000, 1000), min_size=2, max_size=200), st.floats(0.01, 1))
def test_no_sample_of_any_signal_is_further_out_than_the_tolerance(signal, tolerance):
    numbers = wavelet.compress(np.array(signal), tolerance)
    assert len(numbers) == wavelet.stored_length(len(signal))
    assert np.abs(wavelet.expand(numbers, tolerance, len(signal)) - signal).max() <= tolerance * (1 + 1e-6)


def test_a_ghost_arrives_on_its_line_and_with_its_exact_times():
    time = read_shared(lap_code()).time
    assert (time.driver, time.seconds, time.car().name) == ("Ann", flying_lap().lap_time, flying_lap().entrant.car.name)
    assert_the_same_lap(flying_lap(), arrived(lap_code()))


@pytest.mark.soak
@pytest.mark.parametrize("name", ROADS)
def test_a_ghost_arrives_on_its_line_on_every_road(name):
    track, car = load_track(name), load_car("rally")
    recording = Recording(time_trial(track, Entrant("You", car, car.body.paint)), [0])
    with closing(RecordedRace(recording)) as race:
        race.set_driver(0, on_keys(KEY_PACES[1])(race.on_road[0]))
        run(race, until=lambda: race.racers[0].finish)
        race.record_past_the_last_split()
    sent = ghost_of(make_replay(recording, 0), recording)
    assert_the_same_lap(sent, arrived(SharedTrack(track.source, time_of_lap("", sent)).code()))


def test_a_time_with_no_ghost_gets_one_that_takes_exactly_that_long():
    time = time_of_record("", load_car("hatchback"), 21_345)
    assert time.driver == "A friend"
    assert arrived(SharedTrack(flying_lap().track.source, time).code()).lap_time == 21.345


def test_a_car_of_ones_own_travels_whole_and_a_cars_name_is_never_a_path():
    stock = load_car("kart")
    own = parse_car(Source("own.toml", stock.source.text.replace("final_drive = ", "final_drive = 1.5 # ")))
    time = read_shared(SharedTrack(flying_lap().track.source, time_of_record("", own, 9000)).code()).time
    assert time.car().digest == own.digest != stock.digest
    with pytest.raises(FileError, match="the code's car"):
        replace(time, car_text=stock.source.name).car()


def with_offences(replay, *laps, **changes):
    offences = tuple(Offence(SHORT_CUT, 5000, lap, 2, 0) for lap in laps)
    return replace(replay, drivers=[replace(replay.drivers[0], offences=offences)], **changes)


def test_the_best_lap_that_counted_is_shared_and_one_that_did_not_is_refused():
    recording = driven_laps()
    replay, (slow, fast) = make_replay(recording), recording.whole_laps()
    in_the_fast_lap = replay.last_tick - 500
    for spoilt in (with_offences(replay, 1), replace(replay, rewinds=(in_the_fast_lap,))):
        assert time_of_lap("", ghost_of(spoilt, recording)).milliseconds == slow > fast
    with pytest.raises(FileError, match="has a short cut in it"):
        time_of_lap("", ghost_of(with_offences(replay, 0, 1), recording))


def test_a_single_runs_time_includes_its_penalty():
    replay = with_offences(make_replay(driven_laps(), 0), 0, laps=1)
    assert time_of_lap("", ghost_of(replay, driven_laps())).milliseconds == driven_laps().whole_laps()[0] + 2000


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=3))
def test_changed_content_under_a_true_checksum_gives_a_ghost_or_a_message(changes):
    content = bytearray(read_code(lap_code()))
    for at, value in changes:
        content[at % len(content)] = value
    with suppress(FileError):
        time = read_shared(write_code(bytes(content))).time
        if time and time.path:
            ghost = time.ghost(flying_lap().track, time.car())
            assert np.isfinite([*ghost.at(3.0), ghost.delta(3.0, 50.0)]).all()


def test_a_ghost_with_the_largest_numbers_allowed_is_still_finite():
    time = read_shared(lap_code()).time
    wild = replace(time.path, channels=[[10**6] * len(numbers) for numbers in time.path.channels])
    wild = msgspec.msgpack.decode(msgspec.msgpack.encode(wild), type=type(wild))
    assert np.isfinite(wild.ghost(flying_lap().track, time.car(), time.physics).at(3.0)).all()


def test_a_code_of_format_1_opens_whole():
    shared = read_shared((SAMPLES / "code-1.tandemcode").read_text())
    track = build_track(shared.source)
    ghost = shared.time.ghost(track, shared.time.car())
    assert (track.name, track.digest, shared.time.driver) == ("First Flight", "ae32ad8cc8e9af75", "Zoë")
    assert (ghost.lap_time, *ghost.at(10.0)[:3]) == pytest.approx((56.562, 207.57, 125.15, 8.48), abs=0.01)
