import json
from contextlib import closing

import pytest

from game.cli import launch
from game.cli.commands import main
from game.replay.file import encode
from game.replay.making import make_replay
from game.saves.profile import Profile
from game.sharing.own_times import own_time
from game.sharing.shared_track import read_shared
from models.cars.spec import load_car
from models.catalogue import load_track
from tests.helpers import TINY
from tests.saves.runs import driven_laps


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY)
    (tmp_path / "laps.tandem").write_bytes(encode(make_replay(driven_laps())))


@pytest.fixture
def output(capsys):
    def run(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def plan_of(monkeypatch):
    """The drive that the window would open on."""

    def plan(*arguments):
        plans = []
        monkeypatch.setattr(launch, "launch", lambda *given: plans.append(given[4]) or 0)
        assert main(arguments) == 0
        return plans[0]

    return plan


def set_records(**by_car):
    with closing(Profile()) as profile:
        profile.settings.set(name="Ann")
        for car, milliseconds in by_car.items():
            profile.records.offer_lap(load_track("tiny.toml"), load_car(car), milliseconds)


def test_share_prints_a_code_alone_and_it_drives_as_its_file_does(output):
    (code,) = output("share", "tiny.toml", "--reverse", "--weather", "rain").split()
    by_code, by_file = (
        json.loads(output("simulate", "--track", *track, "--autopilot", "--seconds", "1", "--json"))
        for track in ([code], ["tiny.toml", "--reverse", "--weather", "rain"])
    )
    assert (by_code["track"], by_code["cars"]) == (by_file["track"], by_file["cars"])


def test_a_tracks_code_has_the_players_time_in_their_usual_car_or_else_their_best(output):
    def time_in(*options):
        time = read_shared(output("share", "tiny.toml", *options)).time
        return time and (time.driver, time.car_text, time.seconds)

    assert time_in() is None
    set_records(kart=19_000, racer=15_000)
    assert time_in() == ("Ann", "racer", 15.0)
    assert time_in("--car", "kart", "--name", "Bo") == ("Bo", "kart", 19.0)
    set_records(hatchback=21_000)
    assert time_in() == ("Ann", "hatchback", 21.0)


def test_a_code_that_is_passed_on_keeps_its_time_unless_the_road_is_changed(output):
    code = output("share", "laps.tandem").strip()
    assert output("share", code).strip() == code
    assert read_shared(output("share", code, "--reverse")).time is None


@pytest.mark.parametrize("option", ["--track", "--ghost"])
def test_a_laps_code_opens_on_the_start_line_against_its_ghost(output, plan_of, option):
    plan = plan_of(option, output("share", "laps.tandem", "--name", "Ann"))
    best = min(driven_laps().whole_laps()) / 1000
    assert plan.target == ("Ann", best) and plan.ghost.lap_time == best
    assert (plan.race.track.digest, plan.race.laps) == (driven_laps().config.track.digest, 1)


def test_a_codes_time_is_left_out_of_another_drive_on_its_track(output, plan_of):
    assert plan_of("--track", output("share", "laps.tandem"), "--weather", "rain").rival_time is None


def test_mistakes_get_one_line_and_status_2(output, capsys):
    code, lap = output("share", "tiny.toml").strip(), output("share", "laps.tandem").strip()
    for arguments, problem in (
        (["share", "playground"], "is an arena"),
        (["share", "tiny.toml", "--car", "kart"], "you have no time on Tiny"),
        (["share", "laps.tandem", "--reverse"], "a replay brings its own"),
        (["share", "gone.tandemcode"], "gone.tandemcode"),
        (["share", lap[5:]], "one starts with TandemCode"),
        (["--ghost", lap[5:]], "one starts with TandemCode"),
        (["--track", lap[:-9]], "the end of the code is missing"),
        (["--ghost", code], "no time to race"),
        (["--ghost", lap, "--track", "coast"], "another track"),
    ):
        assert main(arguments) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert problem in line and len(line) < 400


def test_a_record_is_never_sent_with_the_ghost_of_a_slower_lap():
    recording = driven_laps()
    track, car = recording.config.track, recording.config.entrants[0].car
    with closing(Profile()) as profile:
        for lap, milliseconds in enumerate(recording.whole_laps()):
            profile.records.offer_lap(track, car, milliseconds)
            assert own_time(profile.records, track, car, "", with_ghost=True).path is None
            profile.records.keep_ghost(recording, lap, lambda ghost: None)
            profile.storage.wait()
            time = own_time(profile.records, track, car, "", with_ghost=True)
            assert time.path.splits[-1] == time.milliseconds == milliseconds
