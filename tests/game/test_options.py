"""Every option is obeyed or refused, with every command."""

import inspect
import shutil
from types import SimpleNamespace

import pytest

from game.cli import launch
from game.cli.arguments import OPTIONS, parse_arguments
from game.cli.commands import main
from game.replay.file import load_replay
from models.formats.files import FileError
from tests.helpers import SAMPLES, TINY

EXAMPLES = {
    "--track": "coast", "--car": "racer", "--opponents": "3", "--level": "hard", "--laps": "2", "--autopilot": "",
    "--mode": "race", "--ghost": "g.tandem", "--telemetry": "t.csv", "--quality": "low", "--window": "640x480",
    "--quit-after": "1", "--inputs": "keys.csv", "--seconds": "1", "--no-assists": "", "--replay": "r.tandem",
    "--address": "127.0.0.1:9", "--name": "Ann", "--headless": "", "--config": "s.toml", "--bind": "127.0.0.1",
    "--port": "9", "--public-address": "127.0.0.1", "--ask-router": "", "--access": "anyone", "--new-invite": "",
    "--wait-for": "2", "--rounds": "1", "--board": "1", "--remove": "Ann", "--ban": "Ann", "--clear": "",
    "--json": "", "--one-make": "", "--grid": "front", "--reverse": "", "--scale": "2",
    "--weather": "rain", "--time": "dusk", "--from": "5", "--damage": "full", "--route": "1", "--no-traffic": "",
    "--centre": "43.7,7.4", "--size": "2", "--heights": "N43E007.hgt", "--share-town": "",
}  # fmt: skip
RACE = (
    "--track --route --no-traffic --reverse --weather --time --car --opponents --level --one-make --grid --laps "
    "--autopilot --telemetry"
)
WINDOW = "--quality --window --quit-after"
TAKEN = {
    "": f"{RACE} {WINDOW} --damage --mode --ghost",
    "simulate": f"{RACE} --damage --inputs --seconds --no-assists --replay --json",
    "replay x": WINDOW,
    "edit": WINDOW,
    "join x": f"{WINDOW} --address --name --car --autopilot --headless --json",
    "server": "--config --name --bind --port --public-address --ask-router --access --new-invite --mode --track "
    "--route --share-town --reverse --weather --time --laps --opponents --level --wait-for --rounds --json",
    "share x": "--route --share-town --reverse --weather --time --car --name",
    "boards": "--config --port --board --remove --ban --clear --json",
    "verify x": "",
    "import x y": "--scale --from --centre --size --heights --name",
    "list": "--json",
}


@pytest.fixture(autouse=True)
def launched(tmp_path, monkeypatch):
    """What the window would have been opened with."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY)
    shutil.copy(SAMPLES / "format-1" / "race.tandem", tmp_path)
    seen = SimpleNamespace()
    signature = inspect.signature(launch.launch)
    monkeypatch.setattr(launch, "launch", lambda *given: vars(seen).update(signature.bind(*given).arguments) or 0)
    return seen


@pytest.mark.parametrize("command", TAKEN)
def test_each_option_is_kept_or_refused_on_either_side_of_the_command(command):
    for option in OPTIONS:
        given = f"{option} {EXAMPLES[option]}"
        required = []
        if command == "simulate" and option != "--track":
            required.append("--track coast")
        if command == "simulate" and option not in ("--inputs", "--autopilot"):
            required.append("--autopilot")
        rest = " ".join(required)
        for line in (f"{given} {command} {rest}", f"{command} {rest} {given}"):
            if option in TAKEN[command].split():
                assert getattr(parse_arguments(line.split()), option[2:].replace("-", "_")), line
            else:
                with pytest.raises(FileError, match=option):
                    parse_arguments(line.split())


def test_options_before_simulate_shape_the_run(tmp_path):
    line = "--car racer --opponents 3 --one-make --grid front simulate --track tiny.toml --autopilot --seconds 0.2"
    assert main([*line.split(), "--replay", "r"]) == 0
    entrants = load_replay(tmp_path / "r").config().entrants
    assert [entrant.car.name for entrant in entrants] == ["Kestrel"] * 4 and entrants[0].grid_slot == 0


def test_options_before_replay_shape_the_window(launched):
    assert main(["--window", "640x480", "--quit-after", "2", "replay", "race.tandem", "--quality", "low"]) == 0
    assert (launched.size, launched.quit_after, launched.quality) == ((640, 480), 2, "low")


def test_only_an_option_about_the_race_skips_the_title_menu(launched):
    assert main(["--quality", "low"]) == 0 and launched.plan is None
    assert main(["--opponents", "0"]) == 0 and len(launched.plan.race.entrants) == 1


@pytest.mark.parametrize("rivals", ["--mode race", "--opponents 2", "--mode free --opponents 2"])
def test_the_level_reaches_the_rivals(launched, rivals):
    def pace(level):
        assert main(f"--track tiny.toml {rivals} {level}".split()) == 0
        return launched.plan.race.entrants[1].skill.pace

    assert pace("--level easy") < pace("") == pace("--level medium") < pace("--level hard")


@pytest.mark.parametrize(
    "line",
    [
        "--track tiny.toml --opponents 0 --level hard",
        "--track skidpad --opponents 0",
        "--track tiny.toml --car racer --car racer",
        "--ghost race.tandem --mode race --laps 2 --level easy",
    ],
)
def test_options_that_agree_are_accepted(launched, line):
    assert main(line.split()) == 0 and launched.plan


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--level hard", "add --opponents"),
        ("--track tiny.toml --mode free --level hard", "add --opponents"),
        ("--ghost race.tandem --level hard", "add --opponents"),
        ("simulate --track tiny.toml --autopilot --level hard", "add --opponents"),
        ("--track skidpad --level hard", "--level needs a circuit"),
        ("--track skidpad --laps 2", "--laps needs a circuit"),
        ("simulate --track skidpad --inputs x --replay r", "--replay needs a circuit"),
        ("--track tiny.toml --mode free --laps 2", "a free drive has no --laps"),
        ("--ghost race.tandem --mode free", "a free drive has no --ghost"),
        ("--track tiny.toml --mode time-trial --opponents 2", "a time trial has no --opponents"),
        ("--car racer simulate --car rally --track coast --autopilot", "--car is given twice"),
        ("--laps 1 --laps 2", "--laps is given twice"),
        ("--car=", "--car is empty"),
        ("--autopilot simulate --track coast --inputs x", "exactly one of"),
        ("simulate --autopilot", "needs --track"),
        ("--telemetry t.csv replay race.tandem", "replay takes no --telemetry"),
        ("--seconds 5", "--seconds needs the command simulate"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(capsys, launched, line, said):
    assert main(line.split()) == 2 and not vars(launched)
    output = capsys.readouterr()
    assert said in output.err and output.err.count("\n") == 1 and not output.out
