import csv
import json
import os
import subprocess
import sys

import pytest

from game.cli.commands import main
from game.cli.telemetry import HEADER
from models.cars.spec import load_car
from models.catalogue import find_track
from tests.helpers import ROOT, SAMPLES, TINY, run_python


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY)
    (tmp_path / "keys.csv").write_text(
        "time_s,throttle,brake,steer,handbrake\n0,0,0,1,0\n1,0,0,0,0\n2,0,1,0,0\n4,0,0,0,0\n"
    )
    return tmp_path


def report(capsys, command):
    assert main([*command.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_list(capsys):
    names = report(capsys, "list")
    assert (len(names["cars"]), len(names["circuits"]), names["arenas"]) == (8, 7, ["playground", "skidpad"])
    assert (len(names["stages"]), len(names["stunts"])) == (5, 5)


def test_a_daily_road_is_driven_in_its_own_car_unless_another_is_given(capsys):
    command = "simulate --track Daily:2027-01-04 --autopilot --seconds 0.1"
    assert report(capsys, command)["car"] == load_car("sports").digest
    assert report(capsys, f"{command} --car kart")["car"] == load_car("kart").digest


def test_simulate_reports_the_shape_of_the_road_and_reverses_it(capsys):
    forward, back = (
        report(capsys, f"simulate --track meadow --autopilot --seconds 1 {how}") for how in ("", "--reverse")
    )
    assert not forward["closed"] and forward["track"] != back["track"]
    assert forward["length_m"] == pytest.approx(back["length_m"], abs=6)
    assert main(["simulate", "--track", "meadow", "--autopilot", "--laps", "2"]) == 2


def test_simulate_follows_the_inputs_and_writes_a_row_a_tick(capsys, folder):
    assert report(capsys, "simulate --track skidpad --inputs keys.csv --telemetry t.csv")["ticks"] == 960
    with (folder / "t.csv").open() as file:
        rows = [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]
    assert [row["tick"] for row in rows] == list(range(1, 961))
    assert [rows[tick - 1]["steer_rad"] for tick in (48, 96, 288, 340)] == [0.3, 0.6, 0.3, 0.0]
    assert rows[-1]["speed_mps"] < -2 and (rows[-1]["throttle"], rows[-1]["brake"]) == (0, 1)


def test_simulate_ends_at_whichever_comes_first(capsys):
    assert report(capsys, "simulate --track tiny.toml --autopilot --laps 9 --seconds 2")["ticks"] == 480
    cars = report(capsys, "simulate --track tiny.toml --autopilot --laps 2 --seconds 900 --opponents 1")["cars"]
    assert [(len(car["laps_s"]), car["finished"], car["resets"]) for car in cars] == [(2, True, 0)] * 2


@pytest.mark.parametrize("assists", ["", "--no-assists"])
def test_a_simulated_replay_verifies_and_a_damaged_one_does_not(capsys, folder, assists):
    lap = report(capsys, f"simulate --track tiny.toml --autopilot --replay run.tandem {assists}")["cars"][0]["laps_s"][
        0
    ]
    (folder / "tiny.toml").unlink()
    assert main(["verify", "run.tandem"]) == 0
    said = capsys.readouterr().out
    assert f"{lap:06.3f}" in said and "custom track" in said and "driven by the computer" in said
    content = bytearray((folder / "run.tandem").read_bytes())
    content[900] ^= 1
    (folder / "run.tandem").write_bytes(content)
    assert main(["verify", "run.tandem"]) == 1


def test_built_in_things_go_by_their_true_names(capsys, folder):
    def verified(track, car):
        run = ["--inputs", "keys.csv", "--seconds", "0.5", "--replay", "run.tandem"]
        assert main(["simulate", "--track", str(track), "--car", str(car), *run]) == 0
        capsys.readouterr()
        assert main(["verify", "run.tandem"]) == 0
        return capsys.readouterr().out.splitlines()[1:]

    fake_pip = load_car("racer").source.text.replace("Kestrel", "Pip").replace('"racer"', '"hatchback"')
    (folder / "car.toml").write_text(fake_pip)
    (folder / "fake.toml").write_text(find_track("coast").text.replace("Sunny Coast", "Amber Forest"))
    said = verified("fake.toml", "car.toml")
    assert said == ["Sunny Coast (built-in track)", "You (Kestrel, built-in car): no lap"]
    assert main(["--track", "forest", "--ghost", "run.tandem"]) == 2
    assert "another track (Sunny Coast)" in capsys.readouterr().err

    (folder / "car.toml").write_text(fake_pip.replace("mass_kg = ", "mass_kg = 700 #"))
    assert verified("tiny.toml", "car.toml") == ["Tiny (custom track)", "You (Pip, custom car): no lap"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("--track nowhere", "no track called 'nowhere'; choose from"),
        ("--track missing.toml", "missing.toml"),
        ("--track coast --car keys.csv", "keys.csv"),
        ("--track coast --opponents 40", "from 0 to 39"),
        ("--track coast --window big", "1280x720"),
        ("--track playground --mode race", "needs a circuit"),
        ("--ghost keys.csv", "not a Tandem replay"),
        ("replay .", "."),
        ("verify missing", "missing"),
        ("simulate --track coast", "--inputs --autopilot"),
        ("simulate --track coast --autopilot --seconds nan", "expected a number"),
        ("simulate --track skidpad --autopilot", "needs a circuit"),
        ("simulate --track coast --inputs tiny.toml", "no column called"),
        ("simulate --track coast --inputs keys.csv --telemetry keys.csv", "would overwrite"),
        ("simulate --track coast --autopilot --replay no/such/folder", "cannot be written"),
        ("simulate --track coast --autopilot --telemetry keys.csv/t.csv", "cannot be written"),
        ("simulate --track coast --autopilot --telemetry both --replay both", "would overwrite"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(capsys, command, said):
    assert main(command.split()) == 2
    output = capsys.readouterr()
    assert said in output.err and output.err.count("\n") == 1 and not output.out


SHORT_RUN = ["simulate", "--track", "tiny.toml", "--inputs", "keys.csv", "--seconds", "0.1"]
CONTENTS = {
    "--telemetry": f"{HEADER}\n1,2,3\n".encode(),
    "--replay": (SAMPLES / "format-1" / "race.tandem").read_bytes(),
    "a track": TINY.encode(),
    "another table": b"tick,price\n1,2\n",
    "nothing": b"",
}


@pytest.mark.parametrize(("option", "name"), [("--telemetry", "old.csv"), ("--replay", "old.tandem")])
@pytest.mark.parametrize("kind", CONTENTS)
def test_an_output_replaces_only_a_file_of_its_own_kind(capsys, folder, option, name, kind):
    (folder / name).write_bytes(CONTENTS[kind])
    status = main([*SHORT_RUN, option, name])
    outcome = status, (folder / name).read_bytes() == CONTENTS[kind], "would overwrite" in capsys.readouterr().err
    assert outcome == ((0, False, False) if kind in (option, "nothing") else (2, True, True))


@pytest.mark.parametrize("command", ["--telemetry b.tandem replay b.tandem", "--track coast --telemetry b.tandem"])
def test_the_game_never_writes_telemetry_over_a_replay(folder, monkeypatch, command):
    monkeypatch.setattr("game.cli.launch.launch", lambda *_: 0)
    (folder / "b.tandem").write_bytes(CONTENTS["--replay"])
    assert main(command.split()) == 2 and (folder / "b.tandem").read_bytes() == CONTENTS["--replay"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdout")
def test_telemetry_can_go_down_a_pipe():
    command = [sys.executable, ROOT / "main.py", *SHORT_RUN, "--telemetry", "/dev/stdout"]
    lines = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout.splitlines()
    assert lines[0] == HEADER and lines[24].startswith("24,")


def test_a_run_of_no_ticks_gives_a_table_with_no_rows(folder):
    assert (
        main(["simulate", "--track", "skidpad", "--inputs", "keys.csv", "--seconds", "0", "--telemetry", "t.csv"]) == 0
    )
    assert (folder / "t.csv").read_text() == HEADER + "\n"


x11_only = pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")


def run_with_no_display(*arguments):
    env = os.environ | {"DISPLAY": "none"}  # with it unset, Panda3D tries :0, which may be somebody's screen
    command = [sys.executable, ROOT / "main.py", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


@x11_only
def test_with_no_display_it_says_so_in_one_sentence():
    result = run_with_no_display()
    assert result.returncode == 1 and "no display" in result.stderr and result.stderr.count("\n") == 1


@x11_only
def test_a_game_that_cannot_start_leaves_its_telemetry_file_alone(folder):
    (folder / "keep.csv").write_bytes(CONTENTS["--telemetry"])
    assert run_with_no_display("--track", "skidpad", "--telemetry", "keep.csv").returncode == 1
    assert (folder / "keep.csv").read_bytes() == CONTENTS["--telemetry"]


def test_the_example_in_the_docs_drives_without_a_window():
    result = run_python("""
import runpy, sys
from panda3d.core import load_prc_file_data
load_prc_file_data("", "window-type none\\naudio-library-name null")
sys.argv[1:] = ["2"]
runpy.run_module("docs.example", run_name="__main__")
""")
    assert result.returncode == 0, result.stderr
    assert float(result.stdout.split()[-2]) > 0.5
